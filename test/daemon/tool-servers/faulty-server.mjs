// A stdio MCP server with a tool for each way to go wrong. Its first argument may name a way not to start.
import { spawn } from 'node:child_process';
import { appendFileSync, writeSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [mode] = process.argv.slice(2);
const { PID_FILE, EXTRA_TOOLS = 0 } = process.env;
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const text = (text) => ({ content: [{ type: 'text', text }] });
const never = new Promise(() => {});

// Its child does not leave when asked to.
if (PID_FILE) {
  const script = 'process.on("SIGTERM", () => {}); setTimeout(() => {}, 600_000)';
  // On Windows Node itself would end a child that is not detached.
  const child = spawn(process.execPath, ['-e', script], { stdio: 'ignore', detached: process.platform === 'win32' });
  appendFileSync(PID_FILE, `${process.pid}\n${child.pid}\n`);
}

let failsToList = false;
const tools = {
  echo: ({ text: given }) => text(given),
  surroundings: () => text(JSON.stringify({ env: process.env, cwd: process.cwd() })),
  fail: () => ({ ...text('No such note.'), isError: true }),
  picture: () => ({ content: [{ type: 'image', data: '', mimeType: 'image/png' }] }),
  slow: () => never,
  freeze() {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  },
  crash() {
    writeSync(2, `Fatal: the key ${process.env.NOTES_KEY} is wrong\n`);
    process.exit(3);
  },
  large: ({ megabytes }) => text('fifteen letters\n'.repeat(megabytes * 65_536)),
  scatter: () => ({ content: Array(100_001).fill(0) }),
  learn({ stumbles }) {
    failsToList = stumbles;
    tools.learned = () => text('new');
    send({ method: 'notifications/tools/list_changed' });
    return text('ok');
  },
};
for (let index = 0; index < EXTRA_TOOLS; index++) tools[`filler_${index}`] = () => text(`filler ${index}`);

const PAGE = 100;
const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: { listChanged: true } },
    serverInfo: { name: 'faulty', version: '1' },
  }),
  ping: () => ({}),
  'tools/list'({ cursor = 0 }) {
    if (failsToList) return ((failsToList = false), {});
    const names = Object.keys(tools);
    const end = Number(cursor) + PAGE;
    const listed = (name) => ({ name, description: `Does the job of ${name}.`, inputSchema: { type: 'object' } });
    return { tools: names.slice(cursor, end).map(listed), nextCursor: end < names.length ? String(end) : undefined };
  },
  'tools/call': ({ name, arguments: input }) => tools[name](input),
};

if (mode === 'exits') tools.crash();
else if (mode === 'silent') setInterval(() => {}, 1000);
else if (mode === 'babbles') setInterval(() => process.stdout.write('y\n'.repeat(10_000)), 1);
else {
  console.log('A banner, as many servers print one');
  createInterface(process.stdin).on('line', async (line) => {
    const { id, method, params = {} } = JSON.parse(line);
    if (id !== undefined) send({ id, result: await methods[method](params) });
  });
}
