import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { HomeswarmError } from '../../contract/errors.ts';
import { isDirectory } from '../paths.ts';
import { firstProgram, usualProgramFolders } from './search-path.ts';
import { onDrive, refuseShare } from './shares.ts';
import { startWatched, type Command, type Watched } from './watchdog.ts';

export interface Program {
  words: string[];
  folder: string;
  /** The caller's PATH. */
  searchPath?: string;
  /** On top of the inherited variables. `undefined` takes one away. */
  env?: NodeJS.ProcessEnv;
}

/** cross-spawn's own quoting for batch files, without its spawn. */
interface CrossSpawn {
  _parse(command: string, args: string[], options: object): Command & { options: Partial<Command> };
}

/** Starts a program without a shell. All that it starts ends with it, and it ends with this process. */
export async function startProgram(program: Program, inherited?: NodeJS.ProcessEnv): Promise<Watched> {
  return startCommand(await commandOf(program, inherited));
}

/** Finds the program's file, and works out its variables. */
export async function commandOf(
  { words: [name = '', ...args], folder, searchPath, env: own = {} }: Program,
  inherited: NodeJS.ProcessEnv = process.env,
): Promise<Command & { cwd: string }> {
  if (!isDirectory(folder))
    throw new HomeswarmError('not_found', `${name} cannot run in ${folder}, which is not a folder. Name one that is.`);
  const ownPath = Object.entries(own).find(([key]) => /^path$/i.test(key))?.[1];
  const given = [ownPath, searchPath, process.env.PATH].flatMap((list) => list?.split(delimiter) ?? []);
  const folders = [
    ...new Set([...given, dirname(process.execPath), ...usualProgramFolders(process.platform, homedir(), process.env)]),
  ].filter((entry) => isAbsolute(entry));
  const PATH = folders.join(delimiter);
  // Resolved here, because Windows would look in the project first, and a model can write there.
  const file = await firstProgram(
    /[/\\]/.test(name) ? [resolve(folder, name)] : folders.map((entry) => join(entry, name)),
  );
  if (!file)
    throw new HomeswarmError('not_found', `The program ${name} was not found. Install it, or give its full path.`, {
      reason: 'no_program',
    });

  const variables = Object.entries({ ...inherited, ELECTRON_RUN_AS_NODE: undefined, ...own });
  const env = { ...Object.fromEntries(variables.filter(([key]) => !/^path$/i.test(key))), PATH };
  if (process.platform === 'win32') refuseBatchTricks(file, args);
  return { command: file, args, cwd: folder, env };
}

/** Starts a command as it is given. On Windows that may be a batch file or a script. */
export async function startCommand(given: Command): Promise<Watched> {
  if (process.platform !== 'win32') return startWatched(given);
  const cwd = given.cwd && (await onDrive(given.cwd));
  refuseShare({ ...given, cwd });
  // cross-spawn cannot examine an app alias, and would hand it to cmd.exe.
  if (/\.exe$/i.test(given.command)) return startWatched({ ...given, cwd });
  const crossSpawn = (await import('cross-spawn')).default as unknown as CrossSpawn;
  const { command, args, options } = crossSpawn._parse(given.command, given.args, { cwd, env: given.env });
  // A client may have left COMSPEC out, and Windows would look for a bare cmd.exe in the project first.
  const cmd = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'cmd.exe');
  return startWatched({ ...given, ...options, command: command === 'cmd.exe' ? cmd : command, args });
}

/** A batch file, which npm and npx are on Windows, reads its arguments as shell text again, and no quoting survives that. */
export function refuseBatchTricks(file: string, args: string[]): void {
  const unsafe = /\.(cmd|bat)$/i.test(file) && args.find((word) => /["%\r\n]/.test(word));
  if (!unsafe) return;
  const cause = `${file} is a batch file, which cannot safely be given ", % or a line break`;
  throw new HomeswarmError('refused', `${cause}. Leave them out of: ${unsafe}`);
}
