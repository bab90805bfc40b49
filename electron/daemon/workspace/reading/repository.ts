import { homedir } from 'node:os';
import { delimiter, isAbsolute } from 'node:path';
import { HomeswarmError } from '../../../contract/errors.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { formatBytes } from '../../../contract/text.ts';
import { isInside, realPath } from '../../../platform/paths.ts';
import { describeFailure, runUtility, type ProgramResult } from '../../../platform/processes/run-program.ts';
import { findProgram, usualProgramFolders } from '../../../platform/processes/search-path.ts';

const GIT_SECONDS = 60;
/** With no protocol allowed, a partial clone cannot start ssh or a helper to fetch what it lacks. */
const VARIABLES = { GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '', LC_ALL: 'C' };

/**
 * Reads a repository with no grant and no sandbox, so nothing that its config names may run. Use only plumbing that
 * leaves the index alone, since writing it starts a hook.
 */
export class Repository {
  top = '';
  readonly #settings = ['core.fsmonitor=', 'core.quotePath=false'];

  private constructor(
    private readonly program: string,
    private readonly folder: string,
  ) {}

  static async around(folder: string): Promise<Repository> {
    const onPath = (process.env.PATH ?? '')
      .split(delimiter)
      .filter((each) => isAbsolute(each) && !isInside(folder, each));
    const program = await findProgram('git', [
      ...onPath,
      ...usualProgramFolders(process.platform, homedir(), process.env),
    ]);
    if (!program)
      throw new HomeswarmError('unavailable', 'Git was not found.', { remedy: 'Install it, or name files.' });
    const repository = new Repository(program, folder);
    repository.top = realPath((await repository.read('rev-parse', '--show-toplevel')).replace(/\n$/, ''));
    await repository.#switchOffFilters();
    return repository;
  }

  async read(...args: string[]): Promise<string> {
    const result = await this.#run(args);
    if (result.passed) return result.stdout;
    throw new HomeswarmError(
      'failed',
      `Git cannot read ${this.folder}: ${describeFailure(result).replace(/\.$/, '')}.`,
      {
        remedy: 'Name files instead.',
      },
    );
  }

  /** For a command that was given `-z`. */
  async list(...args: string[]): Promise<string[]> {
    return [...new Set((await this.read(...args)).split('\0').filter(Boolean))];
  }

  /** The last commit, or before the first one the empty tree. */
  async base(): Promise<string> {
    if ((await this.#run(['rev-parse', '--verify', '--quiet', 'HEAD'])).passed) return 'HEAD';
    return (await this.read('hash-object', '-t', 'tree', '--no-filters', '--stdin')).trim();
  }

  /** Git has no switch for all of them. */
  async #switchOffFilters(): Promise<void> {
    const keys = await this.list('config', '--list', '--name-only', '-z');
    for (const name of new Set(keys.flatMap((key) => /^filter\.(.*)\.\w+$/s.exec(key)?.[1] ?? []))) {
      // Such a name would not reach Git as it is.
      if (/[^ -~]|["=]/.test(name)) {
        throw new HomeswarmError('refused', `The Git config of ${this.top} has a filter that cannot be switched off.`, {
          remedy: 'Give the filter a name of plain letters, or use "run:git diff".',
        });
      }
      this.#settings.push(...['clean=', 'smudge=', 'process=', 'required=false'].map((key) => `filter.${name}.${key}`));
    }
  }

  async #run(args: string[]): Promise<ProgramResult> {
    // The daemon may have been started from a hook of another repository.
    const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_/i.test(name));
    const enough = new AbortController();
    let bytes = 0;
    const result = await runUtility(this.program, [...this.#settings.flatMap((setting) => ['-c', setting]), ...args], {
      cwd: this.folder,
      env: { ...Object.fromEntries(inherited), ...VARIABLES },
      seconds: GIT_SECONDS,
      keepsCodes: true,
      enough: enough.signal,
      onOutput: (text) => (bytes += Buffer.byteLength(text)) > LIMITS.printedBytes && enough.abort(),
    });
    if (enough.signal.aborted) throw diffTooLarge();
    return result;
  }
}

export const diffTooLarge = (): HomeswarmError =>
  new HomeswarmError('too_large', `The diff is over the limit of ${formatBytes(LIMITS.printedBytes)}.`, {
    remedy: 'Leave out its largest files, as with "!*.lock".',
  });
