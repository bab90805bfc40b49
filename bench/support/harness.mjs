import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

export const CLI = resolve('dist/homeswarm.cjs');

/** A real program that .ci/install-rig installed. */
export const rigProgram = (path) => join(process.env.HOMESWARM_RIG ?? join(homedir(), '.cache', 'homeswarm-rig'), path);

const cleanUps = [];
process.on('exit', () => cleanUps.reverse().forEach((cleanUp) => cleanUp()));

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];
export const median = (values) => percentile(values, 0.5);

export const spread = (values, digits = 1) =>
  `${median(values).toFixed(digits)} [${Math.min(...values).toFixed(digits)}-${Math.max(...values).toFixed(digits)}]`;

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Resident memory in MB (10^6 bytes). */
export const residentMb = (pid) => (Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) * 1024) / 1e6;

export function tempFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'homeswarm-bench-')));
  cleanUps.push(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs a script of this folder, and gives the addresses that it prints. */
export async function startServers(script, args, env = {}) {
  const child = spawn(process.execPath, [join(import.meta.dirname, script), ...args], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  cleanUps.push(() => child.kill());
  return String(await once(child.stdout, 'data'))
    .trim()
    .split(' ');
}

export const instantBackend = async (env) => (await startServers('instant-backend.mjs', [], env))[0];

/** The official client, connected and with its tools listed. */
export async function connect({ node = process.execPath, args, env, cwd }) {
  const client = new Client({ name: 'bench', version: '1' });
  const transport = new StdioClientTransport({ command: node, args, env, cwd, stderr: 'ignore' });
  await client.connect(transport);
  const listing = await client.listTools();
  async function call(name, input) {
    const result = await client.callTool({ name, arguments: input }, undefined, { timeout: 24 * 3600_000 });
    const text = result.content.map((item) => item.text).join('\n');
    if (result.isError) throw new Error(`${name}: ${text}`);
    return text;
  }
  return { call, listing, instructions: client.getInstructions(), pid: transport.pid, close: () => client.close() };
}

/** The `pid`, `url` and `token` of the daemon that is running in `home`. */
export const daemonIn = (home) => JSON.parse(readFileSync(join(home, 'daemon.json'), 'utf8'));

/** Runs a command over the API of the daemon that is running in `home`. */
export async function runCommand(home, command, input = {}, caller) {
  const { url, token } = daemonIn(home);
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const response = await fetch(`${url}/api/${command}`, {
    method: 'POST',
    headers,
    body: JSON.stringify({ input, caller }),
  });
  const { result, error } = JSON.parse((await response.text()).trim().split('\n').at(-1));
  if (error) throw new Error(error.message);
  return result;
}

/** A daemon with a home folder of its own, and the host at `url` if one is given. */
export function homeswarmOn(url, { node = process.execPath, hostOptions = [], variables } = {}) {
  const env = { HOME: tempFolder(), HOMESWARM_DISCOVERY: 'off', ...variables };
  const cli = (...args) => execFileSync(node, [CLI, ...args], { env });
  cli('hosts', ...(url ? ['add', 'box', url, ...hostOptions] : ['list']));
  cleanUps.push(() => cli('stop'));
  const daemonPid = daemonIn(join(env.HOME, '.homeswarm')).pid;
  return { node, args: [CLI, 'mcp'], env, daemonPid, cli };
}

export function verdict(label, value, met) {
  console.log(`${met ? 'met   ' : 'MISSED'}  ${label}: ${value}`);
}
