import { MIB } from './machine.mjs';
import { padded, times } from './stand-ins.mjs';

/** A server that lists the tools of the JSON file TOOLS, in one message of at least BYTES. */
const SERVER = `require('node:readline').createInterface(process.stdin).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const hello = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } };
  const [result, bytes] = method === 'initialize' ? [hello] : [{ tools: require(process.env.TOOLS) }, process.env.BYTES];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }).padEnd(bytes));
});`;

async function add({ run, write }, { tools = [{ name: 'a' }], bytes = 0, args = [], ...spec }) {
  const env = { TOOLS: write('tools.json', JSON.stringify(tools)), BYTES: String(bytes) };
  const program = { command: process.execPath, args: [write('server.cjs', SERVER), ...args], env };
  const status = await run('servers.add', { name: 'a', ...program, ...spec });
  if (status.problem) throw new Error(status.problem);
  return `${status.tools.length} tools`;
}

async function imported({ run, write }, name, config, dryRun = false) {
  const found = await run('servers.import', { from: write(name, config), dryRun, environment: {} });
  const { problem } = found.find((server) => server.problem) ?? {};
  if (problem) throw new Error(problem);
  return `${found.length} servers`;
}

const config = (count, more) => ({
  mcpServers: Object.fromEntries(times(count, (index) => [`s${index}`, { command: 'true', ...more }])),
});
const importing = (machine, ...servers) => imported(machine, 'mcp.json', JSON.stringify(config(...servers)));

export default [
  ['stored servers', '100 tool servers', (machine, past) => importing(machine, 100 + past)],
  ['name', '64 letters', (machine, past) => add(machine, { name: 'a'.repeat(64 + past) })],
  ['arguments', '1000', (machine, past) => add(machine, { args: Array(999 + past).fill('a') })],
  [
    'imported arguments',
    '1,000 arguments',
    (machine, past) => importing(machine, 1, { args: Array(1000 + past).fill('a') }),
  ],
  [
    'settings of a server',
    '1.0 MB',
    (machine, past) => importing(machine, 1, { env: { A: 'a'.repeat(MIB - 200 + 200 * past) } }),
  ],
  [
    'tools',
    '1,000 tools',
    (machine, past) => add(machine, { tools: times(1000 + past, (index) => ({ name: `t${index}` })) }),
  ],
  ['message', '8.0 MB', (machine, past) => add(machine, { bytes: 8 * MIB + past })],
  [
    'items of a message',
    '100,000 items',
    (machine, past) => add(machine, { tools: Array(past ? 4e6 : 100_000).fill(0) }).catch((error) => error.message),
  ],
  ['time limit', '86400', (machine, past) => add(machine, { timeoutSeconds: 86_400 + past })],
  ['JSON config', '32 MB', (machine, past) => imported(machine, 'mcp.json', padded(config(1), 32 * MIB + past))],
  [
    'TOML config',
    '1.0 MB',
    (machine, past) => imported(machine, 'config.toml', '[mcp_servers.a]\ncommand = "true"\n'.padEnd(MIB + past, '\n')),
  ],
  [
    'servers of an import',
    '1,000 servers',
    (machine, past) => imported(machine, 'mcp.json', JSON.stringify(config(1000 + past)), true),
  ],
  [
    'file of variables',
    '1.0 MB',
    (machine, past) => importing(machine, 1, { envFile: machine.write('vars', '\n'.repeat(MIB + past)) }),
  ],
];
