import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { HomeswarmError } from '../../contract/errors.ts';
import { usualProgramFolders } from './search-path.ts';

const KEPT_CHARACTERS = 200_000;

export interface Program {
  words: string[];
  folder: string;
  /** The caller's PATH. */
  searchPath?: string;
}

export interface ProgramResult {
  passed: boolean;
  timedOut: boolean;
  /** The end of both streams. */
  output: string;
}

/** Runs a program without a shell, and ends all that it started when it is done, late or cancelled. */
export async function runProgram(
  { words: [name = '', ...args], folder, searchPath }: Program,
  seconds: number,
  signal: AbortSignal,
): Promise<ProgramResult> {
  const [{ execa }, { default: which }] = await Promise.all([import('execa'), import('which')]);
  const given = [searchPath, process.env.PATH].flatMap((list) => list?.split(delimiter) ?? []);
  const folders = [
    ...new Set([...given, dirname(process.execPath), ...usualProgramFolders(process.platform, homedir(), process.env)]),
  ];
  // Resolved here, because Windows would look in the project first, and a model can write there.
  const PATH = folders.filter((entry) => isAbsolute(entry)).join(delimiter);
  const file = await which(/[/\\]/.test(name) ? resolve(folder, name) : name, { path: PATH, nothrow: true });
  if (!file)
    throw new HomeswarmError('not_found', `The program ${name} was not found. Install it, or give its full path.`);
  signal.throwIfAborted();

  const inherited = Object.entries(process.env).filter(([key]) => !/^(path|electron_run_as_node)$/i.test(key));
  const env = { ...Object.fromEntries(inherited), PATH, CI: 'true', NO_COLOR: '1' };
  const detached = process.platform !== 'win32';
  const child = execa(file, args, {
    cwd: folder,
    env,
    extendEnv: false,
    stdin: 'ignore',
    all: true,
    buffer: false,
    reject: false,
    detached,
  });
  let output = '';
  child.all.setEncoding('utf8').on('data', (chunk: string) => (output = (output + chunk).slice(-KEPT_CHARACTERS)));

  const endTree = (): void => {
    if (child.pid === undefined) return;
    try {
      if (detached) process.kill(-child.pid, 'SIGKILL');
      else if (child.exitCode === null)
        void execa('taskkill', ['/pid', String(child.pid), '/t', '/f'], { reject: false });
    } catch {
      // All of it has ended already.
    }
    // Something that left the tree may still hold the pipes open.
    setTimeout(() => [child.stdout, child.stderr].forEach((stream) => stream.destroy()), 1000).unref();
  };
  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    endTree();
  }, seconds * 1000);
  signal.addEventListener('abort', endTree);
  child.once('exit', endTree);
  const { exitCode } = await child;
  clearTimeout(timer);
  signal.removeEventListener('abort', endTree);
  signal.throwIfAborted();
  return { passed: exitCode === 0 && !timedOut, timedOut, output: stripVTControlCharacters(output) };
}
