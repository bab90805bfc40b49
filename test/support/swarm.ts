import { spawn } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import { execa, type Options } from 'execa';
import { expect, onTestFinished } from 'vitest';
import type { Run } from '../../electron/api/commands.ts';
import { findDaemon, stopDaemon } from '../../electron/api/connection.ts';
import { runOverHttp } from '../../electron/api/http-client.ts';
import { readAddress } from '../../electron/platform/home.ts';
import { scriptedBackend, type BackendOptions } from './scripted-backend.ts';
import { tempFolder } from './temp.ts';

export const CLI = resolve('dist/homeswarm.cjs');

export function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

// No test may probe default ports or ask the real Hugging Face and GitHub, so by default both are a closed port.
const LOOPBACK_ONLY = {
  HOMESWARM_DISCOVERY: 'off',
  HF_ENDPOINT: 'http://127.0.0.1:2',
  HOMESWARM_LLAMA_MIRROR: 'http://127.0.0.1:2',
};

/** The MCP SDK would hand on the real user's AppData. `.ci/windows` sets NODE_OPTIONS. */
function onWindows(USERPROFILE: string) {
  if (process.platform !== 'win32') return {};
  const { SystemRoot = '', ComSpec = '', NODE_OPTIONS = '' } = process.env;
  const [APPDATA, LOCALAPPDATA] = [join(USERPROFILE, 'AppData', 'Roaming'), join(USERPROFILE, 'AppData', 'Local')];
  return { SystemRoot, ComSpec, NODE_OPTIONS, USERPROFILE, APPDATA, LOCALAPPDATA };
}

type Files = Record<string, string | Uint8Array>;

/** One user's machine: an empty home folder, a project holding `files`, and the built command. */
export function newSwarm(files: Files = {}, variables: Record<string, string> = {}) {
  const userHome = tempFolder();
  const project = tempFolder(files);
  const home = variables.HOMESWARM_HOME ?? join(userHome, '.homeswarm');
  const env = { PATH: process.env.PATH ?? '', HOME: userHome, ...onWindows(userHome), ...LOOPBACK_ONLY, ...variables };
  onTestFinished(async () => {
    const daemon = await findDaemon(home);
    if (daemon) await stopDaemon(daemon);
  });

  const cli = (args: string[], options: Options = {}) =>
    execa(process.execPath, [CLI, ...args], { cwd: project, extendEnv: false, env, reject: false, ...options } as {
      reject: false;
    });

  /** As a command would start it. Going without the command spares most tests a process. */
  async function startFirstDaemon() {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    const options = { cwd: home, env: { ...env, HOMESWARM_HOME: home }, detached: true, stdio: 'ignore' } as const;
    const child = spawn(process.execPath, [CLI, 'serve', '--on-demand'], options);
    child.unref();
    while (child.exitCode === null && child.signalCode === null && !(await findDaemon(home))) await sleep(20);
  }

  /** Runs a command on the daemon, as the window would. */
  const run: Run = async (name, input, options) => {
    if (!existsSync(home)) await startFirstDaemon();
    if (!(await findDaemon(home))) await cli(['allow', 'list'], { reject: true });
    return runOverHttp(readAddress(home)!, { folders: [{ path: project, chosen: true }] })(name, input, options);
  };

  /** The official client, connected to a bridge of its own. */
  async function connect(args: string[] = ['--toolsets', 'all'], options: ConnectOptions = {}) {
    const { cwd = project, client = new Client({ name: 'test', version: '1' }), command = ['mcp'] } = options;
    const parameters = {
      command: process.execPath,
      args: [CLI, ...command, ...args],
      cwd,
      env: { ...env, ...options.env },
    };
    await client.connect(new StdioClientTransport(parameters));
    onTestFinished(() => client.close());
    return toolsOf(client);
  }

  async function addBackend(options: BackendOptions = {}, name = 'box') {
    const backend = await scriptedBackend(options);
    await run('hosts.add', { name, url: backend.url, apiKey: options.apiKey });
    return backend;
  }

  /** Windows has no sandbox, so there a program needs leave to run what a model has changed. */
  async function allowProgram(value: string) {
    await run('grants.add', { kind: 'run', value });
    if (process.platform === 'win32') await run('grants.add', { kind: 'unconfined', value });
  }

  async function killDaemon() {
    const { pid } = readAddress(home)!;
    process.kill(pid, 'SIGKILL');
    await expect.poll(async () => (await findDaemon(home))?.pid).not.toBe(pid);
  }

  return { userHome, home, project, env, cli, run, connect, addBackend, allowProgram, killDaemon };
}

interface ConnectOptions {
  cwd?: string;
  env?: Record<string, string>;
  client?: Client;
  /** In place of `mcp`. */
  command?: string[];
}

export function toolsOf(client: Client) {
  /** `text` is the result, and `notes` whatever came beside it. */
  async function call(name: string, input: Record<string, unknown> = {}, options?: RequestOptions) {
    const result = await client.callTool({ name, arguments: input }, undefined, options);
    const [text = '', notes = ''] = (result.content as { text: string }[]).map((item) => item.text);
    return { text, notes, isError: result.isError === true };
  }
  const textOf = (isError: boolean) => async (name: string, input?: Record<string, unknown>) => {
    const result = await call(name, input);
    expect(result.isError, result.text).toBe(isError);
    return result.text;
  };
  const text = textOf(false);
  const json = async (name: string, input?: Record<string, unknown>) => JSON.parse(await text(name, input));
  return { client, call, text, json, error: textOf(true) };
}

/** The usual start of a test: a project, a scripted host named `box`, and a connected client. */
export async function swarmWithBackend(options: BackendOptions & { files?: Files; args?: string[] } = {}) {
  const swarm = newSwarm(options.files);
  const [backend, tools] = await Promise.all([swarm.addBackend(options), swarm.connect(options.args)]);
  return { ...swarm, ...tools, backend };
}
