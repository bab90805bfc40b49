// Scores mode `answer`, and the model's part in `find`, with a real model on public data:
//   node bench/eval/answer.mjs --url http://127.0.0.1:8080 --part unseen --ci LOGDX --code SWE_QA_BENCH --logs LOGHUB \
//     --repos CHECKOUTS
// CHECKOUTS holds hugo, gson, rails, express, ky and semver (dtolnay's). Questions whose data is not given are left out.
// --only asks just the questions that match a regular expression.
import { basename, dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { encode } from 'gpt-tokenizer';
import { connect, homeswarmOn, median, runCommand, timed } from '../support/harness.mjs';
import { TUNED } from './answer-cases.mjs';
import { codeCases, rankOf } from './find-code-cases.mjs';
import { logCases, QUESTIONS } from './log-cases.mjs';
import { setsIn } from './sets.mjs';

const text = { type: 'string' };
const { values: options } = parseArgs({
  options: {
    url: text,
    ci: text,
    code: text,
    logs: text,
    repos: text,
    kinds: { ...text, default: 'cause,fact,none,find' },
    part: { ...text, default: 'tuned' },
    only: text,
    verbose: { type: 'boolean' },
  },
});
if (!options.url) throw new Error('Give --url, the address of an OpenAI-style server.');
const kinds = options.kinds.split(',');
const homeswarm = homeswarmOn(options.url);
const home = join(homeswarm.env.HOME, '.homeswarm');

async function ask(root, input) {
  const client = await connect({
    ...homeswarm,
    args: [...homeswarm.args, '--workspace', root, '--patience', '3600'],
    cwd: root,
  });
  let result;
  const ms = await timed(async () => (result = await client.call('ask_files', input).catch(({ message }) => message)));
  await client.close();
  const [{ promptTokens }] = (await runCommand(home, 'tasks.list', { limit: 1 })).tasks;
  const first = result.split('\n').find((line) => line && !line.startsWith('NOT READ'));
  if (options.verbose) console.log(result);
  return { result, first, read: promptTokens, seconds: ms / 1000, cost: encode(result).length };
}

function report(kind, outcomes) {
  const verdicts = [...new Set(outcomes.map(({ verdict }) => verdict))];
  const shares = verdicts.map(
    (verdict) => `${outcomes.filter((outcome) => outcome.verdict === verdict).length} ${verdict}`,
  );
  const spread = (field) =>
    `median ${median(outcomes.map((each) => each[field])).toFixed(0)}, most ${Math.max(...outcomes.map((each) => each[field])).toFixed(0)}`;
  console.log(
    `== ${kind}: of ${outcomes.length}, ${shares.join(', ')}. Model read: ${spread('read')}. Caller read: ${spread('cost')}. Seconds: ${spread('seconds')}.`,
  );
}

async function score(kind, all, judge) {
  const cases = all.filter(({ name = '', input }) => new RegExp(options.only ?? '').test(`${name} ${input.question}`));
  if (!kinds.includes(kind) || cases.length === 0) return;
  const outcomes = [];
  for (const each of cases) {
    const outcome = await ask(each.root, each.input);
    outcomes.push({ ...outcome, verdict: judge(outcome, each) });
    console.log(
      `[${outcomes.at(-1).verdict}] ${each.name ?? ''} ${each.input.question} (${outcome.read} tokens)\n    ${outcome.first}`,
    );
    if (each.rootCause) console.log(`    Truth: ${each.rootCause}`);
  }
  report(kind, outcomes);
}

const hasNoAnswer = ({ first }) => /^No (answer|figure)/.test(first);

const failures = (options.ci ? logCases(options.ci, options.part === 'tuned' ? 'dev' : 'stress') : []).map(
  (each, index) => ({
    ...each,
    root: dirname(each.path),
    input: { question: QUESTIONS[index % QUESTIONS.length], files: [basename(each.path)] },
  }),
);
// An exit code or a step's name is a signal, but no cause.
await score('cause', failures, (outcome, { signals, mustMention }) => {
  const telling = signals.filter(({ type }) => !['exit_code', 'step_name', 'job_name'].includes(type));
  const names = [
    ...mustMention,
    ...telling.flatMap(({ value, aliases = [], file }) => [value, ...aliases, file]),
  ].filter(Boolean);
  if (hasNoAnswer(outcome)) return 'no answer';
  return names.some((name) => outcome.first.toLowerCase().includes(name.toLowerCase()))
    ? 'names a signal'
    : 'names none';
});

const sets = await setsIn('answers', options.part);
const questions = [...(options.part === 'tuned' ? TUNED : []), ...sets.flatMap(({ cases }) => cases)]
  .filter(([{ data }]) => options[data])
  .map(([{ data, root, files }, question, pattern]) => ({
    root: join(options[data], root),
    input: { question, files },
    pattern,
  }));
await score(
  'fact',
  questions.filter(({ pattern }) => pattern),
  (outcome, { pattern }) => (hasNoAnswer(outcome) ? 'no answer' : pattern.test(outcome.first) ? 'right' : 'wrong'),
);
await score(
  'none',
  questions.filter(({ pattern }) => !pattern),
  (outcome) => (hasNoAnswer(outcome) ? 'told so' : 'answered'),
);

const searches = (options.code ? codeCases(options.code) : [])
  .filter(({ split }) => split === options.part)
  .map((each) => ({
    ...each,
    name: each.id,
    input: { question: each.question, files: ['.'], mode: 'find', max_minutes: 5 },
  }));
await score('find', searches, ({ result }, { file }) => {
  const labels = [...result.matchAll(/^(\S+):\d+-\d+(?: \(|$)/gm)].map(([, label]) => label);
  return rankOf(file, labels) <= 5 ? 'among the first five' : 'missed';
});
process.exit();
