// HOMESWARM_LLAMA_SERVER=PROGRAM node bench/runtime.mjs MODEL.gguf [--rounds 3] [--first 0] [--hand-set "FLAGS"]
//   [--only writing,reading]
// With --only, just those kinds of work are compared, and only with the hand-set server.
// Homeswarm's own runtime against llama-server's defaults, a hand-set llama-server and Ollama's defaults, on the same
// file. Each of the others does the tool calls as a host of Homeswarm's, and gets plain prompts directly.
// Each round has fresh input. The published figures are from two rounds, after Homeswarm had measured the machine once,
// against `-np 1 -c 8192 -fa on` and conda-forge's Ollama with a template that turns reasoning off (--ollama-template).
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { connect, homeswarmOn, median, runCommand, spread, tempFolder, timed, verdict } from './support/harness.mjs';
import { llamaServer, ollama, serve, startLlamaServer, unusedPort } from './support/real-servers.mjs';
import { jobsOf, ROUNDS } from './support/real-work.mjs';

const COPYING = ['editing', 'extraction', 'rewriting'];
const MIX = ['answering', 'choosing', 'editing', 'extraction', 'translation', 'writing'];
/** One slot for one caller. On a CPU, other batch sizes and attention gained nothing beyond the noise. */
const HAND_SET = '-np 1 -c 8192 -fa on';

const text = (value) => ({ type: 'string', default: value });
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string' },
    rounds: text('3'),
    first: text('0'),
    'hand-set': text(HAND_SET),
    'ollama-template': { type: 'string' },
  },
});
const file = resolve(positionals[0] ?? '');
if (!file.endsWith('.gguf') || !existsSync(file)) throw new Error('Give the path of a GGUF chat model.');
const rounds = Array.from({ length: Number(options.rounds) }, (_, index) => Number(options.first) + index);
if (!(rounds.at(-1) < ROUNDS)) throw new Error(`There is input for rounds 0 to ${ROUNDS - 1}.`);

// A shared machine's speed may drift by a third within a minute, so a small difference shows only over many rounds.
const only = options.only?.split(',');

const project = tempFolder();
const endings = [];

async function contender(label, url, variables) {
  const homeswarm = homeswarmOn(url, { variables });
  const client = await connect({ ...homeswarm, args: [...homeswarm.args, '--patience', '3600'], cwd: project });
  endings.push(client.close);
  const home = join(homeswarm.env.HOME, '.homeswarm');
  const run = (name, input) => runCommand(home, name, input);
  const lastTask = async () => (await run('tasks.list', { limit: 1 })).tasks[0];

  /** Gives the tokens written. A reply that reaches its limit fails, and has taken its time all the same. */
  async function work(job) {
    if (job.prompt && url) {
      const messages = [{ role: 'user', content: job.prompt }];
      const thinking = { chat_template_kwargs: { enable_thinking: false } };
      const body = JSON.stringify({ model: 'model', messages, max_tokens: job.tokens, temperature: 0, ...thinking });
      const response = await fetch(`${url}/v1/chat/completions`, { method: 'POST', body });
      return (await response.json()).usage.completion_tokens;
    }
    const call = job.prompt ? ['delegate_task', { prompt: job.prompt, max_tokens: job.tokens, temperature: 0 }] : job;
    const earlier = await lastTask();
    const result = await client.call(...call).catch(({ message }) => message);
    const { id, completionTokens } = (await lastTask()) ?? {};
    if (id === earlier?.id || !completionTokens) throw new Error(`${label} did no work. ${result}`);
    return completionTokens;
  }
  await work({ prompt: 'Say hello.', tokens: 4 });
  return { label, work, run, lastTask, home, seconds: {}, tokens: {} };
}

async function llamaServerWith(label, flags) {
  const { url, stop } = await startLlamaServer(['-m', file, ...flags]);
  endings.push(stop);
  return contender(label, url);
}

async function ollamaDefaults() {
  const address = `127.0.0.1:${await unusedPort()}`;
  const env = { HOME: tempFolder(), OLLAMA_HOST: address, OLLAMA_NO_CLOUD: '1', OLLAMA_KEEP_ALIVE: '-1' };
  endings.push(await serve(ollama, ['serve'], env, `http://${address}/api/version`));
  // Ollama cannot use a file's own template, and one that lets the model reason would be unfair to it.
  const template = options['ollama-template'] && `TEMPLATE """${readFileSync(options['ollama-template'], 'utf8')}"""`;
  writeFileSync(join(env.HOME, 'Modelfile'), `FROM ${file}\n${template ?? ''}\n`);
  await execa(ollama, ['create', 'model'], { env, extendEnv: false, cwd: env.HOME });
  return contender('Ollama', `http://${address}`);
}

/** As from its second load on, when it has measured this machine. */
async function ownRuntime() {
  const models = tempFolder();
  symlinkSync(file, join(models, 'model.gguf'));
  const ours = await contender('Homeswarm', undefined, {
    HOMESWARM_MODELS: models,
    HOMESWARM_LLAMA_SERVER: llamaServer,
  });
  await ours.work({ prompt: `${readFileSync('LICENSE', 'utf8')}\nWhich licence is this?`, tokens: 4 });
  await ours.run('models.stop', {});
  await ours.work({ prompt: 'Say hello.', tokens: 4 });
  return ours;
}

async function compare(ours, defaults, handSet, onOllama) {
  const all = [
    ours,
    ...(only ? [] : [{ ...defaults, kinds: MIX }]),
    { ...handSet, kinds: [...COPYING, 'writing', 'reading'] },
    ...(only ? [] : [{ ...onOllama, kinds: MIX }]),
  ];
  for (const round of rounds) {
    for (const [turn, [kind, job]] of Object.entries(jobsOf(round, project)).entries()) {
      if (only && !only.includes(kind)) continue;
      // Each does only the work on which it is compared.
      const takers = all.filter(({ kinds }) => kinds?.includes(kind) ?? true);
      for (const index of takers.keys()) {
        const { work, seconds, tokens } = takers[(index + turn + round) % takers.length];
        const ms = await timed(async () => (tokens[kind] = (tokens[kind] ?? 0) + (await work(job))));
        (seconds[kind] ??= []).push(ms / 1000);
      }
      const times = takers.map(({ label, seconds }) => `${label} ${seconds[kind].at(-1).toFixed(1)}`);
      console.log(`Round ${round}, ${kind}: ${times.join(', ')}`);
    }
  }
  const total = (values) => values.reduce((sum, value) => sum + value);
  const cellsOf = (kind) =>
    all
      .filter(({ seconds }) => seconds[kind])
      .map(({ label, seconds, tokens }) => [label, `${total(seconds[kind]).toFixed(0)} s, ${tokens[kind]} written`]);
  console.table(Object.keys(ours.seconds).map((kind) => ({ kind, ...Object.fromEntries(cellsOf(kind)) })));

  const timeOf = ({ seconds }, kinds, round) => total(kinds.map((kind) => seconds[kind][round]));
  const against = (other, wanted, label, target) => {
    if (!other || !wanted.every((kind) => ours.seconds[kind])) return;
    // Servers round differently, so a model may take another course on one. That is other work, and shows no speed.
    const kinds = wanted.filter((kind) => Math.abs(Math.log2(other.tokens[kind] / ours.tokens[kind])) <= 1);
    for (const kind of wanted.filter((each) => !kinds.includes(each)))
      console.log(`Left out against ${other.label}: ${kind}, where one wrote over twice as much as the other.`);
    if (kinds.length === 0) return;
    const ratios = rounds.map((_, round) => timeOf(other, kinds, round) / timeOf(ours, kinds, round));
    verdict(`${label}, ${target} times as fast as ${other.label}`, spread(ratios, 2), median(ratios) >= target);
  };
  against(handSet, COPYING, 'Work that copies', 1.5);
  against(defaults, MIX, 'The whole mix', 1.25);
  against(onOllama, MIX, 'The whole mix', 1.25);
  against(handSet, ['writing'], 'Free writing', 0.97);
  against(handSet, ['reading'], 'Plain reading', 0.97);
}

/** Another job comes between the two questions. The server's log says how many tokens it had to read. */
async function secondQuestion({ work, lastTask, home }) {
  const files = ['commander/suggestSimilar.js'];
  await work(['delegate_task', { prompt: 'Name the function that this exports.', files, max_tokens: 8 }]);
  await work({ prompt: 'Name a river.', tokens: 4 });
  await work(['delegate_task', { prompt: 'Which distance does it use?', files, max_tokens: 8 }]);
  const logs = join(home, 'logs');
  const log = readFileSync(
    join(
      logs,
      readdirSync(logs).find((name) => name.startsWith('llama-server')),
    ),
    'utf8',
  );
  const [, read] = [...log.matchAll(/prompt eval time.*?(\d+) tokens/g)].at(-1);
  const share = 1 - read / (await lastTask()).promptTokens;
  verdict('A second question about a file, 90% from the cache', `${(100 * share).toFixed(0)}%`, share >= 0.9);
}

/** The figure includes the whole of the next call, which writes one token. */
async function cancel({ work, run }) {
  const seconds = [];
  for (const round of [1, 2, 3]) {
    const prompt = `${round}. ${readFileSync(join(project, 'commander/option.js'), 'utf8')}\nSummarise this.`;
    const { id } = await run('spawn_task', { prompt });
    await sleep(2000 + 700 * round);
    const next = () => work({ prompt: `Say ${round}.`, tokens: 1 });
    seconds.push((await timed(() => run('cancel_task', { task_id: id }).then(next))) / 1000);
  }
  verdict('From a cancel to the next answer, under 5 s', spread(seconds), Math.max(...seconds) < 5);
}

try {
  console.log(`${file} on ${cpus().length} x ${cpus()[0].model}`);
  const defaults = only ? undefined : await llamaServerWith('defaults', []);
  const handSet = await llamaServerWith('hand-set', options['hand-set'].split(' '));
  const onOllama = only ? undefined : await ollamaDefaults();
  const ours = await ownRuntime();
  await compare(ours, defaults, handSet, onOllama);
  if (!only) await secondQuestion(ours);
  if (!only) await cancel(ours);
} finally {
  for (const end of endings.reverse()) await end();
}
process.exit();
