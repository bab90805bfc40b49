// Lets a coding model do each task twice, with Homeswarm and without, and counts the tokens that it writes and reads.
//   node bench/eval/paired.mjs --url URL --socket PATH --out FOLDER --data CHECKOUTS --data SWE_QA/repos
// Give each run to a fresh agent that uses nothing but this socket. A run is TASK.without, TASK.with or TASK.asked,
// where the user also asks for Homeswarm. It may have a suffix, as in TASK.with.2. Its first call explains the rest:
//   curl --unix-socket PATH http://paired/RUN/start
// Commands of the agent run unconfined, in a copy of the checkout. Express needs its `npm install` beforehand.
// Tokens are counted with gpt-tokenizer, each once and without the model's reasoning. A program judges each outcome.
import { appendFileSync, cpSync, existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { globbySync } from 'globby';
import { encode } from 'gpt-tokenizer';
import { connect, homeswarmOn, runCommand, tempFolder } from '../support/harness.mjs';
import { hooksOn } from '../support/read-hook.mjs';
import { TASKS } from './paired-tasks.mjs';
import { USUAL_TOOLS, usualTools } from './paired-tools.mjs';

const text = { type: 'string' };
const { values: options } = parseArgs({
  options: { url: text, socket: text, out: text, data: { ...text, multiple: true, default: [] } },
});
if (!options.url || !options.socket || !options.out) throw new Error('Give --url, --socket and --out.');
mkdirSync(options.out, { recursive: true });

const tokensOf = (text) => encode(text, { disallowedSpecial: new Set() }).length;

function copyOf({ from, files, prepare = {} }) {
  const root = options.data.map((folder) => resolve(folder, from)).find((folder) => existsSync(folder));
  if (!root) throw new Error(`Give --data, the folder that holds ${from}.`);
  const folder = tempFolder();
  for (const path of files ? globbySync(files, { cwd: root }) : ['.'])
    cpSync(realpathSync(join(root, path)), join(folder, path), { recursive: true, verbatimSymlinks: true });
  const read = (base, path) => readFileSync(join(base, path), 'utf8');
  for (const [path, change] of Object.entries(prepare)) writeFileSync(join(folder, path), change(read(root, path)));
  return { folder, file: (path) => ({ root, path, before: read(root, path), after: read(folder, path) }) };
}

/** As a user has it who added the client with --large-reads and allowed the project's tests. */
async function homeswarmIn(folder, prompt) {
  const homeswarm = homeswarmOn(options.url, { variables: { PATH: process.env.PATH } });
  const args = [...homeswarm.args, '--workspace', folder, '--patience', '3600'];
  homeswarm.cli('allow', 'run', 'npm test');
  const client = await connect({ ...homeswarm, args, cwd: folder });
  const hooks = hooksOn(client, 'paired');
  await hooks.ask(prompt);
  const [, head, body] = readFileSync('resources/skill/SKILL.md', 'utf8').split(/^---$/m);
  const listed = client.listing.tools;
  const shown = listed.map(({ name, description, inputSchema }) => JSON.stringify({ name, description, inputSchema }));
  return {
    shorten: hooks.read,
    description: `\nTools of the MCP server homeswarm. ${client.instructions}\n${shown.join('\n')}\nskill {}: loads this skill:${head}`,
    tools: {
      skill: () => body,
      ...Object.fromEntries(listed.map(({ name }) => [name, (input) => client.call(name, input)])),
    },
    async end() {
      await client.close();
      return (await runCommand(join(homeswarm.env.HOME, '.homeswarm'), 'daemon.status')).savedTokens;
    },
  };
}

async function start(name) {
  const [taskName, arm] = name.split('.');
  const task = TASKS.find((each) => each.name === taskName);
  if (!task || !['with', 'without', 'asked'].includes(arm)) throw new Error(`No run is named ${name}.`);
  const { folder, file } = copyOf(task);
  const homeswarm = arm === 'without' ? undefined : await homeswarmIn(folder, task.prompt);
  const tools = { ...usualTools(folder, homeswarm?.shorten), ...homeswarm?.tools };
  const offered = homeswarm?.description ?? '';
  const result = { run: name, offered: tokensOf(offered), written: 0, read: 0, calls: [] };
  const startedAt = Date.now();

  async function call(tool, body) {
    const input = JSON.parse(body || '{}');
    result.written += tokensOf(JSON.stringify(input));
    result.calls.push(tool);
    if (tool === 'answer') return finish(input.text);
    if (!Object.hasOwn(tools, tool)) throw new Error(`No tool is named ${tool}.`);
    const output = await (async () => tools[tool](input))().catch(({ message }) => `Error: ${message}`);
    result.read += tokensOf(output);
    appendFileSync(join(options.out, `${name}.txt`), `>>> ${tool} ${JSON.stringify(input)}\n${output}\n`);
    return output;
  }

  async function finish(answer) {
    runs.delete(name);
    const seconds = Math.round((Date.now() - startedAt) / 1000);
    const ledger = await homeswarm?.end();
    const outcome = task.judge({ answer, folder, file }) || 'right';
    appendFileSync(join(options.out, `${name}.txt`), `>>> answer\n${answer}\n`);
    console.log(JSON.stringify({ ...result, seconds, ledger, outcome }));
    return 'The task has ended.';
  }

  const how = `Call a tool by posting its JSON input to http://paired/${name}/TOOL. The tools:`;
  return {
    call,
    opening: `${how}\n${USUAL_TOOLS}${offered}\nThe project is ${folder}. The user says:\n${task.prompt}${arm === 'asked' ? ' Use Homeswarm for this.' : ''}`,
  };
}

const runs = new Map();

async function respond(request) {
  const [, name, tool] = request.url.split('/');
  if (tool === 'start') return runs.set(name, await start(name)).get(name).opening;
  if (!runs.has(name)) throw new Error(`${name} has not been started.`);
  return runs.get(name).call(tool, await textOf(request));
}

createServer(async (request, response) =>
  response.end(`${await respond(request).catch(({ message }) => `Error: ${message}`)}\n`),
).listen(options.socket);
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit());
