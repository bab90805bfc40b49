// node bench/eval/large-reads.mjs CHECKOUT [--split tuned|unseen] [--verbose]
// How often a shortened read holds the lines that a question's answer cites, and its share of the size. It needs no
// model. CHECKOUT is one of SWE-QA-Bench, laid out as find-code-cases.mjs says.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { connect, homeswarmOn, median } from '../support/harness.mjs';
import { hooksOn, numbered } from '../support/read-hook.mjs';
import { codeCases } from './find-code-cases.mjs';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { split: { type: 'string' }, verbose: { type: 'boolean' } },
});
if (positionals.length !== 1) {
  console.error('Give the folder of a checkout of SWE-QA-Bench, and perhaps --split tuned or --split unseen.');
  process.exit(1);
}

/** The lines that an answer cites after it names the file, and before it names another. */
function citedIn(answer, file) {
  const ranges = [];
  let isOwn = false;
  for (const [, name, first, last = first] of answer.matchAll(
    /([\w./-]+\.py)\b|(?:\blines? |(?<=\.py`?):)(\d+)(?:[-–](\d+))?/gi,
  )) {
    if (name) isOwn = `/${file}`.endsWith(`/${name}`);
    else if (isOwn && Number(first) <= Number(last)) ranges.push([Number(first), Number(last)]);
  }
  return ranges;
}

const linesOf = ([first, last]) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
const cases = codeCases(positionals[0])
  .map((each) => ({ ...each, lines: readFileSync(join(each.root, each.file), 'utf8').split('\n') }))
  .filter(({ lines }) => lines.length >= 350 && lines.join('\n').length >= 16_000)
  .map((each) => ({ ...each, cited: citedIn(each.answer, each.file).filter(([, last]) => last <= each.lines.length) }))
  .filter(({ cited }) => cited.length > 0)
  .map((each, position) => ({ ...each, split: position % 2 ? 'unseen' : 'tuned' }))
  .filter(({ split }) => split === (options.split ?? split));

const client = await connect(homeswarmOn());
for (const own of cases) {
  const hooks = hooksOn(client, own.id);
  await hooks.ask(own.question);
  const text = await hooks.read(join(own.root, own.file), own.lines);
  own.isShortened = text !== undefined;
  if (!own.isShortened) continue;
  const shown = new Set([...text.matchAll(/^(\d+)\t/gm)].map(([, line]) => Number(line)));
  const wanted = own.cited.map((range) => linesOf(range).filter((line) => own.lines[line - 1].trim() !== ''));
  const shareOf = (lines, has = (line) => shown.has(line)) => lines.filter(has).length / Math.max(1, lines.length);
  const startLines = numbered(own.lines).slice(0, text.length).split('\n').length;
  own.size = text.length / numbered(own.lines).length;
  own.first = shareOf(wanted[0]);
  own.all = shareOf([...new Set(wanted.flat())]);
  own.start = shareOf(wanted[0], (line) => line <= startLines);
  if (options.verbose)
    console.log(
      own.id,
      own.file,
      own.cited.join(' '),
      [own.size, own.first, own.all].map((each) => each.toFixed(2)).join(' '),
    );
}
await client.close();

const percent = (share) => `${Math.round(100 * share)}%`;
for (const split of new Set(cases.map(({ split }) => split))) {
  const all = cases.filter((each) => each.split === split);
  const own = all.filter(({ isShortened }) => isShortened);
  const count = (test) => `${own.filter(test).length} (${percent(own.filter(test).length / own.length)})`;
  const sizes = own.map(({ size }) => size);
  console.log(`\n${split}: ${own.length} of ${all.length} reads were shortened`);
  console.log(`  The first cited range, whole: ${count(({ first }) => first === 1)}`);
  console.log(`  At least half of it: ${count(({ first }) => first >= 0.5)}`);
  console.log(`  Every cited line: ${count(({ all }) => all === 1)}`);
  console.log(`  The first range in as much of the file's start: ${count(({ start }) => start === 1)}`);
  console.log(`  Size: median ${percent(median(sizes))}, at most ${percent(Math.max(...sizes))}`);
}
