// Bundles everything that runs on Node into dist/. Chunks load on demand, so the bridge never pays for the daemon.
import { chmod, cp, readdir, rm } from 'node:fs/promises';
import { build } from 'esbuild';
import {
  lazyBuiltins,
  precomputedListings,
  requireBanner,
  smallValidator,
  systemInformationImports,
} from './node-bundle.mjs';

// dist/renderer is Vite's.
const stale = (await readdir('dist').catch(() => [])).filter((name) => name !== 'renderer');
await Promise.all(stale.map((name) => rm(`dist/${name}`, { recursive: true })));
const forNode = {
  outdir: 'dist',
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  minifyWhitespace: true,
  minifySyntax: true,
  legalComments: 'linked',
  external: ['@photostructure/sqlite', 'electron', '#program'],
  plugins: [lazyBuiltins, precomputedListings, systemInformationImports],
  alias: smallValidator,
  // Bundled CommonJS packages expect these.
  define: { __filename: 'import.meta.filename', __dirname: 'import.meta.dirname' },
  banner: requireBanner,
  logLevel: 'warning',
};
await build({
  ...forNode,
  splitting: true,
  entryPoints: {
    program: 'electron/cli/program.ts',
    main: 'electron/main.ts',
    extension: 'electron/cli/extension/main.ts',
    worker: 'electron/daemon/main/worker.ts',
    // tinypool starts its threads from this path, relative to its own chunk.
    'entry/worker': 'node_modules/tinypool/dist/entry/worker.js',
  },
});
// Started for each confined program, so it is one file that holds nothing of the daemon.
await build({ ...forNode, entryPoints: { sandbox: 'electron/platform/sandbox/launcher.ts' } });
const asScript = { ...forNode, format: 'cjs', outExtension: { '.js': '.cjs' }, banner: { js: '"use strict";' } };
// A bridge starts from these two files alone, and never waits for Node's loader of ES modules.
await build({
  ...asScript,
  entryPoints: { homeswarm: 'electron/cli/main.ts' },
  define: { 'import.meta.dirname': '__dirname' },
});
await build({
  ...asScript,
  entryPoints: { 'stdio-bundle': 'electron/cli/serve-stdio.ts' },
  // load-stdio.ts runs it, and keeps its compiled code.
  define: { 'import.meta.url': 'bundleUrl' },
});
// A sandboxed preload is one CommonJS file.
await build({
  entryPoints: ['electron/preload.ts'],
  outfile: 'dist/preload.cjs',
  bundle: true,
  format: 'cjs',
  external: ['electron'],
  logLevel: 'warning',
});
// The PDF reader loads these by path. unpdf's build of PDF.js comes without them.
await cp('node_modules/pdfjs-dist/cmaps', 'dist/cmaps', { recursive: true });
// The sandbox's filter of system calls, and what makes Java use its proxy. Its part for Windows is not used.
for (const file of [
  'seccomp/x64/apply-seccomp',
  'seccomp/arm64/apply-seccomp',
  'java-proxy-agent/srt-proxy-agent.jar',
]) {
  await cp(`node_modules/@anthropic-ai/sandbox-runtime/vendor/${file}`, `dist/vendor/${file}`);
  await chmod(`dist/vendor/${file}`, 0o755);
}
await cp('node_modules/@anthropic-ai/sandbox-runtime/LICENSE', 'dist/vendor/LICENSE');
// What calls Windows' own functions.
for (const arch of ['x64', 'arm64'])
  await cp(`node_modules/koffi/build/koffi/win32_${arch}/koffi.node`, `dist/vendor/koffi/${arch}.node`);
await cp('node_modules/koffi/LICENSE.txt', 'dist/vendor/koffi/LICENSE');
await chmod('dist/homeswarm.cjs', 0o755);
