// node bench/large-reads.mjs [FILE]
// What the hook adds to a read in the real Claude Code: the time from a scripted model's call to the client's next
// request, with the hook and without. FILE is a large source file. It needs .ci/install-rig.
import { once } from 'node:events';
import { copyFileSync, existsSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { homeswarmOn, median, rigProgram, tempFolder, verdict } from './support/harness.mjs';

const ROUNDS = 10;
/** A model takes longer than this to write a call, and the client is idle meanwhile. */
const THINKING_MS = 300;
const file = process.argv[2] ?? 'node_modules/commander/lib/command.js';
const claude = rigProgram('clients/node_modules/@anthropic-ai/claude-code-linux-x64/claude');
if (!existsSync(claude)) {
  console.error('NOT RUN: there is no Claude Code. Run .ci/install-rig.');
  process.exit(1);
}

const project = tempFolder();
const reads = Array.from({ length: ROUNDS }, (_, round) => {
  const [large, small] = ['large', 'small'].map((name) => join(project, `${name}${round}${extname(file)}`));
  copyFileSync(file, large);
  writeFileSync(small, `// Round ${round}\n`);
  return [
    ['small', { file_path: small }],
    ['first', { file_path: large }],
    ['ranged', { file_path: large, offset: 100, limit: 100 }],
  ];
}).flat();

let times, step, sentAt;
const server = createServer(async (request, response) => {
  const arrivedAt = performance.now();
  if (!/^\/v1\/messages(\?|$)/.test(request.url)) return response.writeHead(404).end('{}');
  const { messages } = await json(request);
  if (step > 0) {
    const isShortened = JSON.stringify(messages.slice(-2)).includes('Homeswarm shortened');
    (times[reads[step - 1][0]] ??= []).push({ ms: arrivedAt - sentAt, isShortened });
  }
  await sleep(step === 0 ? 2000 : THINKING_MS);
  const input = reads[step++]?.[1];
  const [block, delta] = input
    ? [
        { type: 'tool_use', id: `toolu_${step}`, name: 'Read', input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(input) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text: 'Done.' },
      ];
  const events = [
    {
      type: 'message_start',
      message: { id: `msg_${step}`, role: 'assistant', content: [], usage: { input_tokens: 1 } },
    },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: input ? 'tool_use' : 'end_turn' }, usage: { output_tokens: 1 } },
    { type: 'message_stop' },
  ];
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  sentAt = performance.now();
});
server.on('connect', (_, socket) => socket.destroy());
await once(server.listen(0, '127.0.0.1'), 'listening');
const url = `http://127.0.0.1:${server.address().port}`;

const homeswarm = homeswarmOn();
async function session(flag) {
  homeswarm.cli('clients', 'add', 'claude-code', flag);
  [times, step] = [{}, 0];
  const api = { ANTHROPIC_BASE_URL: url, ANTHROPIC_AUTH_TOKEN: 'any', HTTPS_PROXY: url, NO_PROXY: '127.0.0.1' };
  const env = { ...homeswarm.env, ...api, PATH: '/usr/bin:/bin', CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' };
  const args = ['-p', 'Where is an unknown option reported?', '--model', 'opus', '--permission-mode', 'acceptEdits'];
  await execa(claude, args, { cwd: project, env, extendEnv: false, stdin: 'ignore' });
  return times;
}
const [without, hooked] = [await session('--no-large-reads'), await session('--large-reads')];
server.close().closeAllConnections();

// Each round is set against the same round, since requests grow with the conversation.
const added = (kind) => hooked[kind].map(({ ms }, round) => ms - without[kind][round].ms);
const answered = hooked.first.filter(({ isShortened }) => isShortened).length;
console.log(`${file}, ${statSync(file).size} bytes: ${answered} of ${ROUNDS} first reads were shortened`);
if (Math.min(median(added('small')), median(added('ranged'))) < -20) {
  console.error('NOT MEASURED: reads were much faster with the hook, so the load changed. Use a quieter machine.');
  process.exit(1);
}
const judge = (label, ms, target) => verdict(`${label}, ${target} ms`, `${Math.round(ms)} ms`, ms <= target);
judge('A small read that passes', median(added('small')), 20);
judge('A ranged read that passes', median(added('ranged')), 20);
judge('A read that is answered', median(added('first').slice(1)), 300);
judge('The first of a session, with a cold parser', added('first')[0], 300);
