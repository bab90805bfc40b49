// Bundles everything that runs on Node into dist/. Chunks load on demand, so the bridge never pays for the daemon.
import { chmod, readdir, rm } from 'node:fs/promises';
import { build } from 'esbuild';
import { lazyBuiltins, smallValidator, systemInformationImports } from './node-bundle.mjs';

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
  external: ['@photostructure/sqlite', 'electron', '#stdio'],
  plugins: [lazyBuiltins, systemInformationImports],
  alias: smallValidator,
  // Bundled CommonJS packages expect these.
  define: { __filename: 'import.meta.filename', __dirname: 'import.meta.dirname' },
  banner: {
    js: "import{createRequire as $createRequire}from'node:module';const require=$createRequire(import.meta.url);",
  },
  logLevel: 'warning',
};
await build({
  ...forNode,
  splitting: true,
  entryPoints: {
    homeswarm: 'electron/cli/main.ts',
    main: 'electron/main.ts',
    worker: 'electron/daemon/workers/worker.ts',
  },
});
// One file that shares nothing loads faster than the bridge's share of the chunks.
await build({ ...forNode, entryPoints: { stdio: 'electron/cli/load-stdio.ts' } });
await build({
  ...forNode,
  entryPoints: { 'stdio-bundle': 'electron/cli/serve-stdio.ts' },
  // A script, whose compiled code load-stdio.ts can keep.
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  define: { 'import.meta.url': 'bundleUrl' },
  banner: { js: '"use strict";' },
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
await chmod('dist/homeswarm.js', 0o755);
