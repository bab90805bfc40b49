import { join } from 'node:path';
import { HomeswarmError } from '../../../contract/errors.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { plural } from '../../../contract/text.ts';
import { withSlashes } from '../../../platform/paths.ts';
import { looksSecret } from '../grants/rules.ts';
import { repositoryOf } from '../sandbox/project-files.ts';
import { contains, labelOf, searchedFolders, type Workspace } from '../workspace.ts';
import { joinOmissions, someNames, type Omissions } from './omissions.ts';
import { excluder } from './patterns.ts';
import type { Printed } from './printed-job.ts';
import { printedListing } from './printed.ts';
import { diffTooLarge, Repository } from './repository.ts';
import type { Listing } from './source.ts';

/** To see whether a submodule is dirty, Git would start again inside it, under that one's config. */
const NO_PROGRAMS = ['--no-ext-diff', '--no-textconv', '--ignore-submodules=dirty', '--submodule=short'];
/** Windows allows a command line of 32,767. */
const PATH_CHARACTERS = 20_000;

interface Request {
  reference: string;
  workspace: Workspace;
  exclusions: string[];
}

/** `git:diff` or `git:staged`, as one source for each changed file. With no change there is only a note. */
export async function diffListing(request: Request): Promise<Listing> {
  const { reference, workspace } = request;
  if (reference !== 'git:diff' && reference !== 'git:staged') {
    const remedy = 'Use git:diff or git:staged. For any other, give the command, as in "run:git diff main".';
    throw new HomeswarmError('invalid', `"${reference}" is no diff that Homeswarm knows.`, { remedy });
  }
  const folders = workspace.own?.length ? workspace.own : searchedFolders(workspace).slice(0, 1);
  const inRepositories = [...new Map(folders.map((folder) => [repositoryOf(folder), folder]))].filter(([top]) => top);
  if (inRepositories.length === 0) {
    const problem = `${reference} needs a Git repository, and the workspace (${folders.join(', ') || 'there is none'}) is in none.`;
    throw new HomeswarmError('not_found', problem, { remedy: 'Name files instead.' });
  }
  const diffs = [];
  for (const [, folder] of inRepositories) diffs.push(await diffOf(await Repository.around(folder), request));
  const patches = diffs.flatMap(({ patches }) => patches);
  const note =
    patches.length > 0
      ? "Lines of a diff are numbered from that diff's start; its @@ lines give those of the file."
      : `${reference} holds no change that can be read. git:diff is what is not staged, and git:staged what is.`;
  return printedListing(patches, joinOmissions({ notes: [note] }, ...diffs));
}

async function diffOf(repository: Repository, request: Request): Promise<Omissions & { patches: Printed[] }> {
  const { reference, workspace, exclusions } = request;
  const isStaged = reference === 'git:staged';
  const command = isStaged ? ['diff-index', '--cached', await repository.base()] : ['diff-files'];
  const pathOf = (name: string): string => join(repository.top, name);
  const label = (name: string): string => labelOf(workspace, pathOf(name));
  const isExcluded = excluder(exclusions);
  const isWanted = (name: string): boolean => ![label(name), withSlashes(pathOf(name))].some(isExcluded);
  const isOpen = (name: string): boolean => contains(workspace, pathOf(name));
  const isSecret = (name: string): boolean => looksSecret(withSlashes(pathOf(name)));

  // --name-only would also list the files that were merely touched.
  const counts = await repository.list(...command, ...NO_PROGRAMS, '--numstat', '--no-renames', '-z');
  const changed = [...new Set(counts.map((line) => line.replace(/^\S+\t\S+\t/, '')))];
  const [inside, outside] = [changed.filter(isOpen).filter(isWanted), changed.filter((name) => !isOpen(name))];
  const shown = new Set(inside.filter((name) => !isSecret(name)));
  const hidden = changed.filter((name) => !shown.has(name));
  for (const name of shown) workspace.noteUse?.(pathOf(name), 'read');

  let text = '';
  for (const names of batchesOf([...shown])) {
    // Where a file became a folder, its name also stands for what is now in it.
    const below = hidden.filter((other) => names.some((name) => other.startsWith(`${name}/`)));
    const paths = [
      ...names.map((name) => `:(top,literal)${name}`),
      ...below.map((name) => `:(top,literal,exclude)${name}`),
    ];
    text += await repository.read(...command, ...NO_PROGRAMS, '--patch', '--find-renames', '--', ...paths);
    if (Buffer.byteLength(text) > LIMITS.printedBytes) throw diffTooLarge();
  }

  const secret = inside.filter(isSecret).map(label);
  const others = isStaged
    ? []
    : await repository.list(
        'ls-files',
        '-z',
        '--others',
        '--exclude-standard',
        '--directory',
        '--no-empty-directory',
        '--full-name',
        ':/',
      );
  const untracked = others
    .filter((name) => isOpen(name))
    .filter(isWanted)
    .map(label);
  const leftOut = [
    secret.length > 0 && `${plural(secret.length, 'secret-looking file')} (${someNames(secret)})`,
    outside.length > 0 && `${plural(outside.length, 'file')} outside the workspace`,
    untracked.length > 0 && `what Git does not track (${someNames(untracked)})`,
  ].filter(Boolean);
  return {
    patches: [...patchesByName(text)].map(([name, text]) => ({
      label: `${label(name)} (${reference})`,
      text,
      origin: name,
    })),
    unread: [],
    notes: leftOut.length > 0 ? [`${reference} leaves out ${leftOut.join('; ')}.`] : [],
  };
}

function batchesOf(names: string[]): string[][] {
  const batches: string[][] = [];
  let room = 0;
  for (const name of names) {
    if (room <= 0) {
      batches.push([]);
      room = PATH_CHARACTERS;
    }
    batches.at(-1)!.push(name);
    room -= `:(top,literal)${name} `.length;
  }
  return batches;
}

/** The names only label the text, so one that Git quotes keeps its escapes. */
function patchesByName(diff: string): Map<string, string> {
  const patches = new Map<string, string>();
  for (const patch of diff.split(/(?<=\n)(?=diff --(?:git|cc|combined) |\* Unmerged path )/).filter(Boolean)) {
    const header = patch.slice(0, patch.indexOf('\n'));
    const name = header.replace(/^diff --git .*? "?b\/|^diff --\w+ "?|^\* Unmerged path |"$/g, '');
    patches.set(name, (patches.get(name) ?? '') + patch);
  }
  return patches;
}
