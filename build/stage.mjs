// What every package that is not an Electron app starts from.
import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { zipSync } from 'fflate';

export const manifest = JSON.parse(readFileSync('package.json', 'utf8'));

/** Copies the built product into a new folder. */
export function stage(folder) {
  if (!existsSync('dist/renderer/index.html')) throw new Error('There is no build. Run `npm run build` first.');
  for (const name of [...manifest.files, 'LICENSE', 'README.md']) cpSync(name, join(folder, name), { recursive: true });
  // npm before 11 runs `prepare` whatever it is told, so the copy has no scripts.
  writeJson(join(folder, 'package.json'), { ...manifest, scripts: {}, devDependencies: {} });
  return folder;
}

/** For a package that runs on whatever Node the user has: an older one has no SQLite of its own. */
export function addSqlite(folder) {
  const parts = {
    '@photostructure/sqlite': ['package.json', 'LICENSE', 'dist/index.cjs', 'prebuilds'],
    'node-gyp-build': ['package.json', 'LICENSE', 'index.js', 'node-gyp-build.js'],
  };
  for (const [name, files] of Object.entries(parts)) {
    for (const path of files.map((file) => join('node_modules', name, file)))
      cpSync(path, join(folder, path), { recursive: true });
  }
}

export const writeJson = (path, value) => writeFileSync(path, `${JSON.stringify(value, null, 2)}\n`);

/** With the folder's files at the top of the archive. */
export function zipFolder(folder, archive) {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const entryOf = (path) => [readFileSync(path), { os: 3, attrs: statSync(path).mode << 16 }];
  const entries = paths.map((path) => [relative(folder, path).replaceAll(sep, '/'), entryOf(path)]);
  writeFileSync(archive, zipSync(Object.fromEntries(entries)));
}
