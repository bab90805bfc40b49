// node bench/masking.mjs [--list] REPOSITORY…
// Reads every file of each repository with and without masking, and says what that costs and which lines it changes.
// Times are CPU time, as medians of five searches and nine bare readings, which only list the files and cut them into
// lines. --list prints the changed lines.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { requireBanner } from '../build/node-bundle.mjs';
import { median, verdict } from './support/harness.mjs';

const ROUNDS = 9;
const { values, positionals } = parseArgs({ options: { list: { type: 'boolean' } }, allowPositionals: true });
if (positionals.length === 0) {
  console.error('Give the folders of some repositories.');
  process.exit(1);
}

const scratch = mkdtempSync(join(tmpdir(), 'homeswarm-bench-'));
// Inside the package, where the code finds its worker and its grammars.
const outfile = join(import.meta.dirname, '../dist/bench-masking.mjs');
const contents =
  "export { run as list } from './glob-job.ts'; export { scanRecords } from './scan.ts';" +
  "export { run as find } from '../search/find-job.ts';";
const stdin = { contents, resolveDir: join(import.meta.dirname, '../electron/daemon/workspace/reading') };
await build({ stdin, outfile, bundle: true, format: 'esm', platform: 'node', banner: requireBanner });
const { list, scanRecords, find } = await import(pathToFileURL(outfile));
rmSync(outfile);

/** CPU time, which other programs on the machine disturb less than they do the clock. */
async function cpuMs(work) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

async function linesOf(source) {
  const lines = [];
  await scanRecords([source], ({ records }) => {
    for (const { line, text } of records) text.split('\n').forEach((own, at) => lines.push([line + at, own]));
  });
  return lines;
}

for (const base of positionals.map((folder) => realpathSync(folder))) {
  const listing = () => list({ workspace: { folders: [base], home: scratch }, base, pattern: '**' });
  const { files } = await listing();
  const shown = files.map((file) => ({ ...file, showsSecrets: true }));
  const times = { listing: [], plain: [], masked: [], plainSearch: [], maskedSearch: [] };
  const search = (sources) => {
    rmSync(join(scratch, 'search-index'), { recursive: true, force: true });
    return find({ search: { sources, query: 'how errors are reported', characters: 3000 }, home: scratch });
  };
  for (let round = 0; round < ROUNDS; round++) {
    times.listing.push(await cpuMs(listing));
    times.plain.push(await cpuMs(() => scanRecords(shown, () => undefined)));
    times.masked.push(await cpuMs(() => scanRecords(files, () => undefined)));
    if (round % 2 === 1) continue;
    times.plainSearch.push(await cpuMs(() => search(shown)));
    times.maskedSearch.push(await cpuMs(() => search(files)));
  }
  const [listed, plain, masked, plainSearch, maskedSearch] = Object.values(times).map((all) => Math.round(median(all)));

  let [total, changed] = [0, 0];
  for (const [index, file] of files.entries()) {
    const [before, after] = [await linesOf(shown[index]), await linesOf(file)];
    if (before.length !== after.length) throw new Error(`Masking changed the number of lines of ${file.label}.`);
    const others = before.filter(([, text], at) => text !== after[at][1]);
    total += before.length;
    changed += others.length;
    if (values.list)
      for (const [line, text] of others) console.log(`${file.label}:${line}: ${text.trim().slice(0, 160)}`);
  }
  for (const [what, before, after] of [
    ['listing and bare reading', listed + plain, listed + masked],
    ['a first search', listed + plainSearch, listed + maskedSearch],
  ]) {
    const added = Math.round((100 * (after - before)) / before);
    verdict(
      `${basename(base)}: masking adds 20% at most to ${what}`,
      `${added}% (${before} ms, ${after} ms)`,
      added <= 20,
    );
  }
  console.log(`  ${changed} of ${total} lines in ${files.length} files are changed.`);
}
rmSync(scratch, { recursive: true });
