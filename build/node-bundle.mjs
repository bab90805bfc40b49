// Changes to modules in the bundle. The first three shorten the start of every bridge.
import { readFile, rm } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

/** Bundled CommonJS packages expect `require`. */
export const requireBanner = {
  js: "import{createRequire as $createRequire}from'node:module';const require=$createRequire(import.meta.url);",
};

/** Importing a built-in module runs all of its lazy getters. For node:http on Node 22 and later that loads all of fetch. */
export const lazyBuiltins = {
  name: 'lazy-builtins',
  setup(build) {
    build.onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace: 'builtin' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule(${JSON.stringify(path)});`,
    }));
  },
};

/** The MCP SDK validates only elicitation forms, which we never send, so its small validator does in place of Ajv. */
export const smallValidator = {
  '@modelcontextprotocol/server/_shims': fileURLToPath(new URL('mcp-shims.mjs', import.meta.url)),
};

let listings;

/** Runs listings.ts now, and bundles what it exports as data. */
export const precomputedListings = {
  name: 'precomputed-listings',
  setup(build) {
    build.onLoad({ filter: /daemon[/\\]main[/\\]listings\.ts$/ }, async ({ path }) => ({
      contents: JSON.stringify(await (listings ??= exportsOf(path, build.esbuild))),
      loader: 'json',
    }));
  },
};

/** What a TypeScript module of ours exports. */
export async function exportsOf(path, esbuild) {
  const outfile = resolve(`dist/${basename(path, '.ts')}-${process.pid}.mjs`);
  // Defining the tools runs nothing that is loaded on demand.
  const onlyStatic = {
    name: 'only-static',
    setup: (build) =>
      build.onResolve({ filter: /./ }, ({ kind }) => (kind === 'dynamic-import' ? { external: true } : undefined)),
  };
  await esbuild.build({
    entryPoints: [path],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    banner: requireBanner,
    plugins: [onlyStatic],
  });
  return import(pathToFileURL(outfile)).finally(() => rm(outfile));
}

/** In a bundle, `import()` of a CommonJS file gives only `default`. systeminformation loads each system's code that way. */
export const systemInformationImports = {
  name: 'systeminformation-imports',
  setup(build) {
    build.onLoad({ filter: /systeminformation[/\\]dist[/\\].*\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replaceAll('await import(', 'require('),
    }));
  },
};
