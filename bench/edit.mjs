// node bench/edit.mjs
// Homeswarm's own time for a rename that touches 20 of 1,000 files. The model answers at once.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeFile } from '../test/support/samples.mjs';
import { connect, homeswarmOn, instantBackend, tempFolder, timed, verdict } from './support/harness.mjs';

const FILES = 1000;
const EVERY = 50;
const RUNS = 3;

const folder = tempFolder();
const homeswarm = homeswarmOn(await instantBackend());
const client = await connect({ ...homeswarm, args: [...homeswarm.args, '--workspace', folder], cwd: folder });
const files = Array.from({ length: FILES }, (_, index) => ({
  path: join(folder, 'src', `module${index}.js`),
  original: codeFile(index).replaceAll('oldLog', index % EVERY ? 'log' : 'fox'),
}));
mkdirSync(join(folder, 'src'));

const seconds = [];
for (let run = 0; run < RUNS; run++) {
  for (const { path, original } of files) writeFileSync(path, original);
  const ms = await timed(() => client.call('edit_files', { instruction: 'Rename fox to cat', files: ['src/*.js'] }));
  seconds.push(ms / 1000);
  for (const { path, original } of files) {
    if (readFileSync(path, 'utf8') !== original.replaceAll('fox', 'cat')) throw new Error(`${path} is wrong.`);
  }
}
const figures = `${seconds.map((each) => each.toFixed(2)).join(', ')} s, the first with a cold worker`;
verdict('a rename in 20 of 1,000 files under 5 s', figures, Math.max(...seconds) < 5);
process.exit();
