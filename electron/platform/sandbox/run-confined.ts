import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { HomeswarmError, messageOf } from '../../contract/errors.ts';
import { realPath } from '../paths.ts';
import {
  describeFailure,
  runProgram,
  type Program,
  type ProgramResult,
  type Runnable,
} from '../processes/run-program.ts';
import { hasOwnNode } from '../processes/own-node.ts';
import { findProgram } from '../processes/search-path.ts';
import { commandOf } from '../processes/start-program.ts';
import { startWatched, type Command, type Watched } from '../processes/watchdog.ts';
import {
  PATTERN_CHARACTERS,
  PLAN_VARIABLE,
  startedMarkOf,
  temporaryFolderOf,
  VARIABLE_PREFIX,
  type Confinement,
  type Plan,
} from './plan.ts';

/** What sets the sandbox up never comes from the user's PATH, which may lead into a project. */
const SYSTEM_PATH = '/usr/bin:/bin:/usr/sbin:/sbin:/usr/local/bin:/run/current-system/sw/bin';
const PROXY_VARIABLE = /^(https?|all|no)_proxy$/i;
const TRIAL_SECONDS = 30;

/** Decides, once the program is found, what it may touch and which variables it gets. */
export type Confine = (command: Command, temporaryFolder: string) => Promise<Confinement & Pick<Command, 'env'>>;

/** Like `runProgram`. It throws when the sandbox cannot be set up, and never runs the program without it. */
export async function runConfined(
  program: Runnable,
  confine: Confine,
  seconds: number,
  signal: AbortSignal,
): Promise<ProgramResult> {
  const runFolder = realPath(await mkdtemp(join(tmpdir(), 'homeswarm-')));
  const start = async (given: Program): Promise<Watched> => {
    const command = await commandOf(given);
    const temporary = temporaryFolderOf(runFolder);
    for (const folder of [temporary, dirname(startedMarkOf(runFolder))]) await mkdir(folder);
    const { env, ...confinement } = await confine(command, temporary);
    const words = [command.command, ...command.args];
    const plan: Plan = { ...confinement, ...(await linuxPrograms()), words, folder: command.cwd, runFolder };
    return startWatched(launchOf(plan, { ...env, TMPDIR: temporary }));
  };
  try {
    const result = await runProgram(program, seconds, signal, start);
    if (result.timedOut || existsSync(startedMarkOf(runFolder))) return result;
    throw new HomeswarmError('failed', `The sandbox did not start: ${describeFailure(result)}.`);
  } finally {
    // What a program has made unremovable is left to the system.
    await rm(runFolder, { recursive: true, force: true }).catch(() => undefined);
  }
}

function launchOf(plan: Plan, variables: Command['env']): Command {
  const given = Object.entries(variables);
  const env = {
    ...Object.fromEntries(given.map(([name, value]) => [VARIABLE_PREFIX + name, value])),
    // The library's proxy goes through the user's.
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => PROXY_VARIABLE.test(name))),
    [PLAN_VARIABLE]: JSON.stringify(plan),
    PATH: SYSTEM_PATH,
    HOME: plan.runFolder,
    TMPDIR: plan.runFolder,
    ELECTRON_RUN_AS_NODE: '1',
  };
  const launcher = createRequire(import.meta.url).resolve('#sandbox');
  // The library protects files below its current folder by putting empty ones there, so that is not the project.
  return { command: process.execPath, args: [launcher], cwd: plan.runFolder, env };
}

async function linuxPrograms(): Promise<Pick<Plan, 'bwrapPath' | 'socatPath'>> {
  if (process.platform !== 'linux') return {};
  const [bwrapPath, socatPath] = await Promise.all(['bwrap', 'socat'].map((name) => findProgram(name, [SYSTEM_PATH])));
  return { bwrapPath, socatPath };
}

let works = false;
let trial: Promise<string | undefined> | undefined;

/**
 * The cause and any remedy, or undefined when programs can be confined. A lack is looked into anew each time, since
 * the user may mend it.
 */
export async function whyNoSandbox(folder = '/'): Promise<string | undefined> {
  const lack = works ? undefined : await (trial ??= trySandbox().finally(() => (trial = undefined)));
  works = !lack;
  if (lack || process.platform !== 'linux' || folder.search(PATTERN_CHARACTERS) < 0) return lack;
  return `The sandbox cannot open ${folder} for writing, since its path has one of * ? [ ]. Rename it.`;
}

async function trySandbox(): Promise<string | undefined> {
  if (process.platform !== 'linux' && process.platform !== 'darwin') return 'This system has no sandbox.';
  if (!hasOwnNode) return 'There is no sandbox inside Claude Desktop until the Homeswarm app or Node.js is installed.';
  if (!Object.values(await linuxPrograms()).every(Boolean))
    return "There is no sandbox until the system's packages bubblewrap and socat are installed.";
  const nothing: Confine = () =>
    Promise.resolve({ hidden: [], readable: [], writable: [], readOnly: [], hosts: [], env: {} });
  try {
    const program = { words: ['/bin/sh', '-c', ':'], folder: '/' };
    const result = await runConfined(program, nothing, TRIAL_SECONDS, new AbortController().signal);
    return result.passed ? undefined : `The sandbox does not work: ${describeFailure(result)}.`;
  } catch (error) {
    const remedy = ' It needs user namespaces, which containers and Ubuntu 24.04 or later restrict.';
    return messageOf(error) + (process.platform === 'linux' ? remedy : '');
  }
}
