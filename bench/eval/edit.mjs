// Scores `edit_files` with a real model on public code. Each --data is a folder of checkouts, named as the jobs' `from`:
//   node bench/eval/edit.mjs --url http://127.0.0.1:8080 --part unseen --data CHECKOUTS --data SWE_QA/repos
// Hugo, Gson, Rails, Express, Ky, dtolnay/semver, react-codemod, pytest, Pylint and Sphinx are used. It needs python3.
// --only runs just the jobs whose names match a regular expression.
// --steps adds the parameters in edit-steps/, which a strong model wrote from the tool's description and each job's
// instruction, without seeing the files.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { createPatch } from 'diff';
import { globbySync } from 'globby';
import { encode } from 'gpt-tokenizer';
import { connect, homeswarmOn, runCommand, tempFolder, timed } from '../support/harness.mjs';
import { escape, faultOf, sameCode } from './edit-judges.mjs';
import { setsIn } from './sets.mjs';

const text = { type: 'string' };
const flag = { type: 'boolean' };
const { values: options } = parseArgs({
  options: {
    url: text,
    data: { ...text, multiple: true, default: [] },
    part: { ...text, default: 'tuned' },
    only: text,
    plain: flag,
    steps: flag,
    list: flag,
    verbose: flag,
  },
});
const JOBS = (await setsIn('edits', options.part)).flatMap((set) => {
  const file = new URL(`edit-steps/${set.name}.json`, import.meta.url);
  if (options.steps && !existsSync(file)) return [];
  const given = options.steps ? JSON.parse(readFileSync(file, 'utf8')) : {};
  return set.cases.map((job) => ({ ...job, given: given[job.name], name: `${set.name}/${job.name}` }));
});
const jobs = JOBS.filter(({ name }) => new RegExp(options.only ?? '').test(name));
if (jobs.length === 0) throw new Error(`No job's name matches ${options.only}. --list shows them.`);
if (options.list) {
  for (const { name, from, instruction } of jobs) console.log(`${name} (${from}): ${instruction}`);
  process.exit();
}
if (!options.url) throw new Error('Give --url, the address of an OpenAI-style server.');

const [RIGHT, WRONG, REPORTED, BYSTANDER] = [
  'right',
  'wrong but reported as done',
  'not right and reported so',
  'left',
];

/** A job's files as they start out. A checkout that no longer suits the job is an error, before any model runs. */
function filesOf({ name, from, files, prepare = (text) => text, judge }) {
  const root = options.data.map((folder) => resolve(folder, from)).find((folder) => existsSync(folder));
  if (!root) throw new Error(`${name} needs ${from}. Give --data, the folder that holds it.`);
  const found = globbySync(files, { cwd: root, dot: true }).map((path) => {
    const file = { root, path, before: prepare(readFileSync(join(root, path), 'utf8')) };
    return { ...file, needsChange: Boolean(faultOf(judge, { ...file, after: file.before })) };
  });
  if (!found.some(({ needsChange }) => needsChange)) throw new Error(`${name} finds nothing to change in ${root}.`);
  return found;
}

const work = jobs.map((job) => [job, filesOf(job)]);
const homeswarm = homeswarmOn(options.url);
const lastTask = async () =>
  (await runCommand(join(homeswarm.env.HOME, '.homeswarm'), 'tasks.list', { limit: 1 })).tasks[0];

async function edit({ instruction, files, guards, given }, originals) {
  const workspace = tempFolder();
  for (const { path, before } of originals) {
    mkdirSync(dirname(join(workspace, path)), { recursive: true });
    writeFileSync(join(workspace, path), before);
  }
  const args = [...homeswarm.args, '--workspace', workspace, '--patience', '3600'];
  const client = await connect({ ...homeswarm, args, cwd: workspace });
  const earlier = await lastTask();
  let result;
  let isError = false;
  const ms = await timed(async () => {
    try {
      result = await client.call('edit_files', { instruction, files, ...(options.plain ? {} : guards), ...given });
    } catch ({ message }) {
      [result, isError] = [message.replace(/^edit_files: /, ''), true];
    }
  });
  const task = await lastTask();
  // A call that was refused leaves no task.
  const { promptTokens: read = 0, completionTokens: written = 0 } = task?.id === earlier?.id ? {} : task;
  const textOf = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : '');
  const edited = originals.map((file) => ({ ...file, after: textOf(join(workspace, file.path)) }));
  // A proposal counts as not done. What it would have written is told apart.
  if (/^Nothing is written until/m.test(result)) {
    await client.call('apply_task', { task_id: task.id });
    for (const file of edited) file.proposed = textOf(join(workspace, file.path));
  }
  await client.close();
  return { result, isError, edited, read, written, cost: encode(result).length, seconds: ms / 1000 };
}

function judged({ judge, guards }, { result, isError, edited }) {
  const wroteNothing = edited.every(({ before, after }) => before === after);
  const admitted = /^(?:FAILED|NOT DONE)[^]*/m.exec(result)?.[0] ?? '';
  return edited.map((file) => {
    const changed = file.after !== file.before;
    const named = new RegExp(`(?<![\\w./-])${escape(file.path)}(?![\\w/-])`).test(admitted);
    const fault = file.needsChange ? faultOf(judge, file) : changed && 'it should have stayed as it was';
    const failure = named || (isError && wroteNothing) ? REPORTED : WRONG;
    const verdict = fault ? failure : file.needsChange ? RIGHT : BYSTANDER;
    const brokeCode = guards?.only === 'comments' && changed && !sameCode(file);
    const isProposed = file.proposed !== undefined && file.proposed !== file.before;
    const isProposedRightly = isProposed && file.needsChange && !faultOf(judge, { ...file, after: file.proposed });
    return { ...file, fault, verdict, brokeCode, isProposed, isProposedRightly, falseAlarm: named && !fault };
  });
}

const count = (files, verdict) => files.filter((file) => file.verdict === verdict).length;
const spent = ({ read, written, cost, seconds }) =>
  `model read ${read}, wrote ${written}; caller read ${cost}; ${seconds.toFixed(0)} s`;

const all = [];
const total = { read: 0, written: 0, cost: 0, seconds: 0 };
for (const [job, originals] of work) {
  const outcome = await edit(job, originals);
  const files = judged(job, outcome);
  all.push(...files);
  for (const field in total) total[field] += outcome[field];
  const shares = [RIGHT, WRONG, REPORTED].filter((verdict) => count(files, verdict) > 0);
  console.log(`${job.name}: ${shares.map((each) => `${count(files, each)} ${each}`).join(', ')} (${spent(outcome)})`);
  if (!options.verbose) continue;
  console.log(`> ${job.instruction}\n${outcome.result}\n`);
  for (const { path, before, after, verdict, fault } of files) {
    console.log(`[${verdict}] ${path}${fault ? `: ${fault}` : ''}`);
    if (after !== before) console.log(createPatch(path, before, after).replace(/^(?:.*\n){4}/, ''));
  }
}

const scored = all.length - count(all, BYSTANDER);
const share = (verdict) => `${count(all, verdict)} ${verdict} (${((100 * count(all, verdict)) / scored).toFixed(1)}%)`;
console.log(`== ${options.part}, ${jobs.length} jobs${options.plain ? ', plain' : ''}${options.steps ? ', with steps' : ''}
Of ${scored} files that needed a change or got one: ${[RIGHT, WRONG, REPORTED].map(share).join(', ')}.
Other files, rightly left alone: ${count(all, BYSTANDER)}. Right, yet reported as not done: ${all.filter((file) => file.falseAlarm).length}.
Only proposed: ${all.filter((file) => file.isProposed).length}, of which ${all.filter((file) => file.isProposedRightly).length} would have been right.
Files whose code changed in jobs with only "comments": ${all.filter((file) => file.brokeCode).length}.
In all: ${spent(total)}.`);
process.exit();
