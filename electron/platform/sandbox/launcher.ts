// Runs one program in the system's sandbox. The library keeps one policy, one proxy and its own signal handlers for a
// whole process, so each run has a process of its own, which is ended like any program.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { constants } from 'node:os';
import { dirname, join } from 'node:path';
import { SandboxManager, type SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import { realPath } from '../paths.ts';
import { closingPorts, localServersAmong, thoseListening } from './loopback.ts';
import {
  PATTERN_CHARACTERS,
  PLAN_VARIABLE,
  startedMarkOf,
  temporaryFolderOf,
  VARIABLE_PREFIX,
  type Plan,
} from './plan.ts';
import { shownOnLinux } from './readable.ts';
import { scriptOf } from './script.ts';

const onLinux = process.platform === 'linux';
const vendor = join(import.meta.dirname, 'vendor');
const applyPath = join(vendor, 'seccomp', process.arch, 'apply-seccomp');

/** These act on the shells and programs that set the sandbox up, or are set by the library. */
const SET_INSIDE = /^(PATH|TMPDIR|BASH_ENV|ENV|GCONV_PATH|(LD|DYLD|SOCAT)_\w+)$/;

/** A pattern that matches the path, and next to nothing else. */
const asPattern = (path: string): string => path.replace(PATTERN_CHARACTERS, '?');

function configOf(plan: Plan): SandboxRuntimeConfig {
  const allowUnixSockets = [temporaryFolderOf(plan.runFolder)];
  return {
    network: { allowedDomains: plan.hosts, deniedDomains: [], allowLocalBinding: true, allowUnixSockets },
    // Given later, once the proxy's socket is there to be shown.
    filesystem: { denyRead: [], allowWrite: [], denyWrite: [] },
    // It would search our current folder, which is empty, for files to protect. The plan names them.
    ripgrep: { command: 'true' },
    seccomp: { applyPath },
    javaAgentJarPath: join(vendor, 'java-proxy-agent', 'srt-proxy-agent.jar'),
    bwrapPath: plan.bwrapPath,
    socatPath: plan.socatPath,
  };
}

async function portsInUse(): Promise<number[]> {
  const { networkConnections } = await import('systeminformation/network-connections');
  const listening = (await networkConnections()).filter(({ state }) => state === 'LISTEN');
  const ports = listening.map(({ localPort }) => Number(localPort));
  if (!ports.includes(SandboxManager.getProxyPort()!)) throw new Error('netstat did not list the ports in use.');
  return ports;
}

async function run(plan: Plan): Promise<number> {
  // Without it the library goes on, and leaves sockets such as Docker's open.
  if (onLinux && !existsSync(applyPath)) throw new Error(`${applyPath} is missing.`);
  const env: NodeJS.ProcessEnv = { PATH: process.env.PATH };
  const variables: string[] = [];
  for (const [key, value] of Object.entries(process.env)) {
    if (!key.startsWith(VARIABLE_PREFIX)) continue;
    const name = key.slice(VARIABLE_PREFIX.length);
    if (SET_INSIDE.test(name)) variables.push(name);
    env[SET_INSIDE.test(name) ? key : name] = value;
  }
  // The library adds to it.
  if (env.JAVA_TOOL_OPTIONS) process.env.JAVA_TOOL_OPTIONS = env.JAVA_TOOL_OPTIONS;

  // With no host to reach, Linux needs no proxy, which is most of the time that a start takes.
  if (onLinux && plan.hosts.length === 0) SandboxManager.updateConfig(configOf(plan));
  else await SandboxManager.initialize(configOf(plan));
  const allowed = localServersAmong(plan.hosts);
  const writable = [...plan.writable, temporaryFolderOf(plan.runFolder), dirname(startedMarkOf(plan.runFolder))];
  const readable = [...plan.readable, plan.runFolder, vendor];
  const { paths, links } = onLinux
    ? shownOnLinux(readable, writable, plan.hidden)
    : { paths: [...readable, ...readable.map(realPath)], links: [] };
  const filesystem = {
    denyRead: plan.hidden.map(asPattern),
    allowRead: paths.map(asPattern),
    allowWrite: writable,
    // The library would share the last two with every other sandbox of the machine.
    denyWrite: [...plan.readOnly, '/tmp/claude', '/private/tmp/claude'].map(asPattern),
  };
  const script = scriptOf(plan, {
    variables,
    links,
    relayed: onLinux ? await thoseListening(allowed) : [],
    proxyToken: SandboxManager.getProxyAuthToken(),
  });
  const wrapped = await SandboxManager.wrapWithSandbox(script, undefined, { filesystem });
  const command = onLinux ? wrapped : closingPorts(wrapped, await portsInUse(), allowed);
  // Given a socket for its input, as here, bash takes itself for a remote shell and reads ~/.bashrc at the top level.
  const child = spawn('/bin/sh', ['-c', `exec ${command}`], { env: { ...env, SHLVL: '2' }, stdio: 'inherit' });
  const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  return code ?? 128 + constants.signals[signal];
}

const plan = JSON.parse(process.env[PLAN_VARIABLE]!) as Plan;
// The daemon may be gone, and then nobody else would.
process.once('SIGTERM', () => {
  try {
    rmSync(plan.runFolder, { recursive: true, force: true });
  } finally {
    process.exit(128 + constants.signals.SIGTERM);
  }
});
process.exit(
  await run(plan).catch((error: Error) => {
    console.error(error.message);
    return 1;
  }),
);
