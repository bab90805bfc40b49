import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, resolve } from 'node:path';
import { HomeswarmError } from '../../contract/errors.ts';
import { isDirectory } from '../permissions/workspace.ts';
import { usualProgramFolders } from './search-path.ts';
import { startWatched, type Command, type Watched } from './watchdog.ts';

type Variables = Record<string, string | undefined>;

export interface Program {
  words: string[];
  folder: string;
  /** The caller's PATH. */
  searchPath?: string;
  /** On top of the inherited variables. `undefined` takes one away. */
  env?: Variables;
}

/** cross-spawn's own quoting for batch files, without its spawn, which the watchdog does. */
interface CrossSpawn {
  _parse(command: string, args: string[], options: object): Command & { options: Partial<Command> };
}

/** Starts a program without a shell. All that it starts ends with it, and it ends with this process. */
export async function startProgram(
  { words: [name = '', ...args], folder, searchPath, env: own = {} }: Program,
  inherited: Variables = process.env,
): Promise<Watched> {
  if (!isDirectory(folder))
    throw new HomeswarmError('not_found', `${name} cannot run in ${folder}, which is not a folder. Name one that is.`);
  const { default: which } = await import('which');
  const ownPath = Object.entries(own).find(([key]) => /^path$/i.test(key))?.[1];
  const given = [ownPath, searchPath, process.env.PATH].flatMap((list) => list?.split(delimiter) ?? []);
  const folders = [
    ...new Set([...given, dirname(process.execPath), ...usualProgramFolders(process.platform, homedir(), process.env)]),
  ];
  // Resolved here, because Windows would look in the project first, and a model can write there.
  const PATH = folders.filter((entry) => isAbsolute(entry)).join(delimiter);
  const file = await which(/[/\\]/.test(name) ? resolve(folder, name) : name, { path: PATH, nothrow: true });
  if (!file)
    throw new HomeswarmError('not_found', `The program ${name} was not found. Install it, or give its full path.`);

  const variables = Object.entries({ ...inherited, ELECTRON_RUN_AS_NODE: undefined, ...own });
  const env = { ...Object.fromEntries(variables.filter(([key]) => !/^path$/i.test(key))), PATH };
  if (process.platform !== 'win32') return startWatched({ command: file, args, cwd: folder, env });

  refuseBatchTricks(file, args);
  const crossSpawn = (await import('cross-spawn')).default as unknown as CrossSpawn;
  const { command, args: quoted, options } = crossSpawn._parse(file, args, { cwd: folder, env });
  return startWatched({ ...options, command, args: quoted, cwd: folder, env });
}

/** A batch file, which npm and npx are on Windows, reads its arguments as shell text again, and no quoting survives that. */
export function refuseBatchTricks(file: string, args: string[]): void {
  const unsafe = /\.(cmd|bat)$/i.test(file) && args.find((word) => /["%\r\n]/.test(word));
  if (!unsafe) return;
  const cause = `${file} is a batch file, which cannot safely be given ", % or a line break`;
  throw new HomeswarmError('refused', `${cause}. Leave them out of: ${unsafe}`);
}
