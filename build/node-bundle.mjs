// Changes to modules in the bundle. The first three shorten the start of every bridge.
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';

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

/** Runs listings.ts now, and bundles what it exports as data. */
export const precomputedListings = {
  name: 'precomputed-listings',
  setup(build) {
    build.onLoad({ filter: /contract[/\\]tools[/\\]listings\.ts$/ }, async ({ path }) => {
      const alone = await build.esbuild.build({ entryPoints: [path], bundle: true, format: 'esm', write: false });
      const values = await import(`data:text/javascript,${encodeURIComponent(alone.outputFiles[0].text)}`);
      return { contents: JSON.stringify(values), loader: 'json' };
    });
  },
};

/** In a bundle, `import()` of a CommonJS file gives only `default`. systeminformation loads each system's code that way. */
export const systemInformationImports = {
  name: 'systeminformation-imports',
  setup(build) {
    build.onLoad({ filter: /systeminformation[/\\]dist[/\\].*\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replaceAll('await import(', 'require('),
    }));
  },
};
