// The share of a failed CI job's critical signals that `find` shows with no model, beside the tail, grep and BM25.
//   node bench/eval/find-logs.mjs LOGDX --split stress
// LOGDX is a checkout of that data set. Each case is asked in English, German and Chinese.
import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { parseArgs, stripVTControlCharacters } from 'node:util';
import { build } from 'esbuild';
import MiniSearch from 'minisearch';
import { tempFolder } from '../support/harness.mjs';
import { holds, logCases, QUESTIONS, SPLITS } from './log-cases.mjs';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    split: { type: 'string', default: 'dev' },
    characters: { type: 'string', default: '8000' },
    methods: { type: 'string', default: 'tail,grep,bm25,find' },
    verbose: { type: 'boolean' },
  },
});
const characters = Number(options.characters);
if (positionals.length !== 1 || !(options.split in SPLITS) || !(characters > 0)) {
  console.error(
    'Usage: node bench/eval/find-logs.mjs LOGDX_CHECKOUT [--split dev|stress] [--characters N] [--verbose]',
  );
  process.exit(1);
}

const outfile = join(tempFolder(), 'search.cjs');
await build({
  entryPoints: ['electron/daemon/workspace/search/logs/stream-search-job.ts'],
  outfile,
  bundle: true,
  platform: 'node',
  logLevel: 'error',
  // The readers of documents are large, and no log needs them.
  external: ['./pdf.ts', './word.ts', './excel.ts', './powerpoint.ts', './notebook.ts', './html.ts'],
});
const { run } = createRequire(import.meta.url)(outfile);

/** The baselines get their lines without colours and timestamps too. */
const linesOf = (path) =>
  readFileSync(path, 'utf8')
    .split('\n')
    .map((raw, index) => ({
      line: index + 1,
      text: stripVTControlCharacters(raw.replaceAll('^[[', '\u001B[')).replace(/^\uFEFF?\d{4}-[\d-]+T[\d:.]+Z /, ''),
    }));

/** As many of the first as fit. */
function fitting(lines) {
  let size = 0;
  return [...new Set(lines)].filter(({ text }) => (size += text.length + 1) <= characters);
}

const around = (lines, index) => lines.slice(Math.max(0, index - 2), index + 4);

/** Each takes a log, and gives what answers a question with lines. */
const METHODS = {
  tail: (path) => {
    const lines = fitting(linesOf(path).reverse());
    return () => lines;
  },
  grep: (path) => {
    const lines = linesOf(path);
    const isFailure = ({ text }) => /error|fail|fatal|exception|panic/i.test(text);
    const found = fitting(lines.flatMap((line, index) => (isFailure(line) ? around(lines, index) : [])).reverse());
    return () => found;
  },
  bm25: (path) => {
    const lines = linesOf(path);
    const index = new MiniSearch({ idField: 'line', fields: ['text'] });
    index.addAll(lines);
    return (query) => fitting(index.search(query, { prefix: true }).flatMap(({ id }) => around(lines, id - 1)));
  },
  find: (path) => async (query) => {
    const { excerpts } = await run({
      sources: [{ label: 'raw.log', path, size: statSync(path).size }],
      query,
      characters,
    });
    return excerpts.flatMap(({ text, firstLine, lineNumbers }) =>
      text.split('\n').map((line, index) => ({ line: lineNumbers?.[index] ?? firstLine + index, text: line })),
    );
  },
};

const cases = logCases(positionals[0], options.split);
const total = cases.flatMap(({ signals }) => signals).length;
console.log(`${cases.length} logs, ${total} critical signals, ${characters} characters, ${QUESTIONS.length} wordings`);
for (const method of options.methods.split(',')) {
  const held = QUESTIONS.map(() => 0);
  for (const { name, path, signals } of cases) {
    const ask = METHODS[method](path);
    for (const [index, question] of QUESTIONS.entries()) {
      const lines = await ask(question);
      const missed = signals.filter((signal) => !holds(lines, signal));
      held[index] += signals.length - missed.length;
      if (options.verbose)
        for (const { value, file, evidence_lines: ranges } of missed)
          console.log(`  ${name}, wording ${index + 1}, lines ${ranges}: ${(value ?? file).slice(0, 100)}`);
    }
  }
  const share = held.reduce((a, b) => a + b) / (total * QUESTIONS.length);
  console.log(`${method.padEnd(5)} ${(100 * share).toFixed(1)}%  (${held.join(', ')} of ${total})`);
}
