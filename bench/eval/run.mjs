// Scores a backend on seeded jobs, through Homeswarm and with one plain prompt that is cut to the context.
// Each input is one and a half contexts long. The published scores are for seed 100 and a context of 1,024 tokens, or
// 4,096 with `--kinds agents`. The agent's instructions were tuned once on those jobs.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { CLI, connect, tempFolder } from '../support/harness.mjs';
import { agentJob } from './agent-jobs.mjs';
import { codeJob, reviewJob } from './colony-jobs.mjs';
import { KINDS as FILE_KINDS } from './jobs.mjs';

// A job may bring its own two ways of doing it, as `ours` and `plain`.
const KINDS = { ...FILE_KINDS, agents: agentJob, review: reviewJob, code: codeJob };

const { values: options } = parseArgs({
  options: {
    backend: { type: 'string' },
    kinds: { type: 'string', default: Object.keys(KINDS).join() },
    jobs: { type: 'string', default: '3' },
    seed: { type: 'string', default: '100' },
    verbose: { type: 'boolean' },
  },
});
const kinds = options.kinds.split(',');
const jobCount = Number(options.jobs);

function fail(message) {
  console.error(message);
  process.exit(1);
}
if (!kinds.every((kind) => kind in KINDS) || !(jobCount >= 1))
  fail(`--jobs takes a number, and --kinds some of: ${Object.keys(KINDS)}`);

const hosts = JSON.parse(execFileSync(process.execPath, [CLI, 'hosts', 'list', '--json']));
const backends = hosts.flatMap((host) =>
  (host.models ?? []).map((model) => ({ ...model, name: `${host.name}/${model.name}` })),
);
const backend = backends.find(({ name }) => name === options.backend);
if (!backend)
  fail(`Give --backend one of: ${backends.map(({ name }) => name).join(', ') || '(none; see `homeswarm hosts list`)'}`);

const log = (text) => options.verbose && console.log(text);

/** A client in a new folder that holds the job's files. */
async function workOn({ files }, work) {
  const folder = tempFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const client = await connect({
    args: [CLI, 'mcp', '--workspace', folder, '--patience', '86400'],
    env: process.env,
    cwd: folder,
  });
  async function call(name, input) {
    const text = await client
      .call(name, input.task_id ? input : { ...input, backend: backend.name })
      .catch((error) => `FAILED ${error.message}`);
    log(`--- ${name}\n${text}`);
    return text;
  }
  const saved = () => {
    try {
      return JSON.parse(readFileSync(join(folder, 'out.json'), 'utf8'));
    } catch {
      return [];
    }
  };
  return work({ call, folder, saved, log, backend: backend.name }).finally(client.close);
}

const succeeded = (text) => (text.startsWith('FAILED') ? '' : text);

const withHomeswarm = (job) =>
  workOn(job, async ({ call, folder, saved }) => {
    const { question, instruction, schema, perFile: per_file } = job;
    const files = Object.keys(job.files);
    if (instruction) return call('edit_files', { instruction, files }).then(() => job.score(folder));
    const text = await call('ask_files', {
      question,
      files,
      schema,
      per_file,
      output_path: schema && 'out.json',
      confirm: true,
    });
    return job.score(schema ? saved() : succeeded(text));
  });

/** As much of the input as fits beside the reply, which is what a server that truncates would give the model. */
const withPlainPrompt = (job) =>
  workOn(job, async ({ call, folder, saved }) => {
    const text = { type: 'string' };
    const item = job.instruction
      ? { properties: { _file: text, content: text } }
      : { properties: { ...(job.perFile && { _file: text }), ...job.schema?.properties } };
    const structured = job.instruction || job.schema;
    const schema = structured && {
      type: 'array',
      items: { type: 'object', ...item, required: Object.keys(item.properties), additionalProperties: false },
    };
    const task = job.instruction
      ? `${job.instruction} Give the whole new content of each file.`
      : `${job.question}${job.perFile ? ' Answer for each file.' : structured ? '' : ' Answer in one sentence.'}`;
    const all = Object.entries(job.files)
      .map(([name, content]) => `File ${name}:\n${content}`)
      .join('\n');
    const replyShare = job.instruction ? 0.6 : structured ? 0.3 : 0.1;
    let reply;
    // Shrink until the prompt leaves the reply its share, by the server's own count.
    for (
      let length = backend.context * (1 - replyShare) * 3.3;
      !reply || reply.includes('Nothing was cut') || (structured && reply.includes('end of the context'));
      length *= 0.8
    ) {
      if (length < backend.context / 2) break;
      reply = await call('delegate_task', {
        prompt: `${all.slice(0, length)}\n\n${task}`,
        schema,
        output_path: schema && 'out.json',
        temperature: 0,
      });
    }
    // Here a reply that was cut off still counts, as it would on a server that does not check.
    if (!job.instruction) return job.score(schema ? saved() : reply);
    for (const { _file, content } of saved()) if (_file in job.files) writeFileSync(join(folder, _file), content);
    return job.score(folder);
  });

// One and a half contexts are enough to tell reading all from reading the start, and keep a run short.
const tokens = Math.min(backend.context * 1.5, 50_000);
const percent = (scores) => `${Math.round((100 * scores.reduce((sum, score) => sum + score)) / scores.length)}%`;
const rows = [];
for (const kind of kinds) {
  const scores = { ours: [], plain: [] };
  for (let index = 0; index < jobCount; index++) {
    const job = KINDS[kind]({ seed: Number(options.seed) + index, tokens, place: (index + 0.5) / jobCount });
    scores.ours.push(await (job.ours ? workOn(job, job.ours) : withHomeswarm(job)));
    scores.plain.push(await (job.plain ? workOn(job, job.plain) : withPlainPrompt(job)));
    console.log(
      `${kind} ${index + 1}/${jobCount}: Homeswarm ${percent(scores.ours.slice(-1))}, plain ${percent(scores.plain.slice(-1))}`,
    );
  }
  rows.push({ kind, jobs: jobCount, Homeswarm: percent(scores.ours), plain: percent(scores.plain) });
}
console.log(
  `\n${backend.name}, context ${backend.context}, seed ${options.seed}, inputs of about ${tokens} tokens (logs: 2 MB)`,
);
console.table(rows);
