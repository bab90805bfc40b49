// node bench/eval/find-code.mjs CHECKOUT [--split tuned|unseen] [--backend URL] [--verbose]
// How often ask_files' find mode has the right file among its first five, beside BM25 and grep. With no backend it has
// no model. CHECKOUT is one of SWE-QA-Bench, laid out as find-code-cases.mjs says.
import { parseArgs } from 'node:util';
import { connect, homeswarmOn, verdict } from '../support/harness.mjs';
import { bm25, grep } from './find-code-baselines.mjs';
import { codeCases, isSource, rankOf } from './find-code-cases.mjs';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { split: { type: 'string' }, backend: { type: 'string' }, verbose: { type: 'boolean' } },
});
const splits = options.split ? [options.split] : ['tuned', 'unseen'];
if (positionals.length !== 1 || !splits.every((split) => ['tuned', 'unseen'].includes(split))) {
  console.error('Give the folder of a checkout of SWE-QA-Bench, and perhaps --split tuned or --split unseen.');
  process.exit(1);
}
const cases = codeCases(positionals[0]).filter(({ split }) => splits.includes(split));
const homeswarm = homeswarmOn(options.backend);
const labelsIn = (result) => [...result.matchAll(/^(\S.*?):\d+-\d+(?= |$)/gm)].map(([, label]) => label);

for (const root of new Set(cases.map(({ root }) => root))) {
  const client = await connect({ ...homeswarm, cwd: root });
  const ways = {
    find: async (question) => labelsIn(await client.call('ask_files', { files: ['.'], question, mode: 'find' })),
    'BM25, Python files': bm25(root, (path) => path.endsWith('.py')),
    'BM25, source files': bm25(root, isSource),
    grep: grep(root),
  };
  for (const own of cases.filter((each) => each.root === root)) {
    own.ranks = {};
    for (const [name, way] of Object.entries(ways)) own.ranks[name] = rankOf(own.file, await way(own.question));
    if (options.verbose) console.log(own.id, own.file, own.ranks);
  }
  await client.close();
}

const KINDS = { 'whose file is source': ({ file }) => isSource(file), 'with those about tests and docs': () => true };
for (const [split, kind] of splits.flatMap((split) => Object.keys(KINDS).map((kind) => [split, kind]))) {
  const own = cases.filter((each) => each.split === split && KINDS[kind](each));
  const within = (name, places) => own.filter(({ ranks }) => ranks[name] <= places).length;
  const share = (name, places) => `${within(name, places)} (${Math.round((100 * within(name, places)) / own.length)}%)`;
  console.log(`\n${own.length} questions, ${split}, ${kind}`);
  const names = Object.keys(own[0].ranks);
  console.table(
    Object.fromEntries(names.map((name) => [name, { first: share(name, 1), 'first five': share(name, 5) }])),
  );
  const target = options.backend ? 90 : 85;
  verdict(
    `The right file among the first five, ${target}%`,
    share('find', 5),
    100 * within('find', 5) >= target * own.length,
  );
}
