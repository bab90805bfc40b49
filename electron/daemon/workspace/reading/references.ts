import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { HomeswarmError, unlessThrown } from '../../../contract/errors.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { describeUnread, type Task } from '../../../contract/task.ts';
import { formatBytes, formatCount, plural } from '../../../contract/text.ts';
import { expandTilde } from '../../../platform/home.ts';
import { isDirectory, realPath, relativeTo, withSlashes } from '../../../platform/paths.ts';
import { runJob } from '../../../platform/workers/run-job.ts';
import { NeedsGrant } from '../grants/needs-grant.ts';
import { contains, labelOf, locate, rootOf, type Workspace } from '../workspace.ts';
import { formatOf, hasLogName, originalName } from './formats.ts';
import type { GlobRequest, Matches, Skipped, SkipReason } from './glob-job.ts';
import { lookAlike } from './look-alikes.ts';
import { joinOmissions, someNames, type Omissions } from './omissions.ts';
import { bytesOf, isNamed, type FileSource, type Listing, type Source } from './source.ts';

const GLOB_CHARACTER = /[*?[{]/;
/** As we print it, as compilers do with a column, and as editors and GitHub link to it. */
const LINE_RANGE = /^(.+?)(?::|#L)(\d+)(?:-L?(\d+)|:\d+)?$/;
/** `run:10-80` is a range of a file. */
const PRINTED = /^(git|run):(?![\d:-]+$)(.*)$/s;
const NEAREST_FILES = 3;

const WHY_SKIPPED: Record<SkipReason, string> = {
  ignored: 'is ignored by Git. Name it in full to have it read.',
  'secret-looking': 'looks as if it holds secrets. Name it in full to have it read.',
  binary: 'is binary, not text.',
  unreadable: 'cannot be opened.',
  linked: 'is a link to a folder. Name it to have it read.',
  'outside the workspace': 'is a link that leads out of the workspace.',
};

/** What only a caller can name, and never an agent. */
export interface Direct {
  outputOf: (command: string) => Listing;
  standardInput?: () => Promise<Listing>;
  /** The real path, if the client saved a tool's output there for one of these projects. */
  clientOutputAt: (path: string, projects: string[]) => string | undefined;
}

export interface Stored {
  scratch(key: string): string;
  task(id: string): Task;
  direct?: Direct;
}

interface Scope {
  workspace: Workspace;
  exclusions: string[];
  /** Files, by their real paths, that must not even be named. */
  hides: (path: string) => boolean;
  toChange: GlobRequest['toChange'];
}

type Found = { files: Source[]; skipped: Skipped[] } & Partial<Omissions>;

/** Turns what a caller wrote under `files` into sources, without reading any file whole. */
export async function listSources(
  references: string[],
  workspace: Workspace,
  stored: Stored,
  { hides = () => false, toChange = false }: Partial<Pick<Scope, 'hides' | 'toChange'>> = {},
): Promise<Listing> {
  const isExclusion = (reference: string): boolean =>
    /^!(?!\()/.test(reference) && !existsSync(locate(workspace, reference));
  const wanted = references.filter((reference) => !isExclusion(reference));
  const exclusions = references.filter(isExclusion).map((reference) => exclusionOf(reference.slice(1)));
  if (wanted.length === 0 && exclusions.length > 0)
    throw new HomeswarmError(
      'invalid',
      `"${references[0]}" only leaves files out. Name what to read too, such as ".".`,
    );
  const found: Found[] = [];
  const refusals: NeedsGrant[] = [];
  for (const reference of wanted) {
    try {
      found.push(await expand(reference, { workspace, exclusions, hides, toChange }, stored));
    } catch (error) {
      if (!(error instanceof NeedsGrant)) throw error;
      refusals.push(error);
    }
  }
  if (refusals.length > 0) throw NeedsGrant.together(refusals);
  const listing = listingOf(found, workspace, hides);
  // Only a diff can bring nothing without an error of its own.
  if (wanted.length > 0 && found.every(({ files }) => files.length === 0))
    throw new HomeswarmError('not_found', listing.notes.join(' '));
  return listing;
}

export function listingOf(found: Found[], workspace: Workspace, hides: Scope['hides'] = () => false): Listing {
  const sources = new Map<string, Source>();
  const skipped = new Map<string, Skipped>();
  for (const entry of found.flatMap(({ skipped }) => skipped))
    if (!hides(entry.path) && !skipped.get(entry.path)?.isMeant) skipped.set(entry.path, entry);
  for (const source of found.flatMap(({ files }) => files)) {
    if ('path' in source && hides(source.path)) continue;
    const key = `${source.label}:${'path' in source ? String(source.lines) : ''}`;
    if (!sources.has(key) || isNamed(source)) sources.set(key, source);
    if (!('path' in source)) continue;
    skipped.delete(source.path);
    // A link among a project's files may lead to a granted one.
    if (contains(workspace, source.path)) workspace.noteUse?.(source.path, 'read');
  }
  const { unread, notes } = joinOmissions(...found, describeSkipped([...skipped.values()]));
  const older = olderLogs([...sources.values()]).filter((path) => !hides(path) && contains(workspace, path));
  if (older.length > 0)
    notes.push(
      `Older parts of these logs were not asked for: ${someNames(older.map((path) => labelOf(workspace, path)))}.`,
    );
  return { sources: [...sources.values()], unread, notes: [...new Set(notes)] };
}

function describeSkipped(skipped: Skipped[]): Omissions {
  const unread = skipped.filter(({ isMeant }) => isMeant).map(({ label, reason }) => `${label} ${WHY_SKIPPED[reason]}`);
  const others = skipped.filter(({ isMeant }) => !isMeant);
  const reasons = [...new Set(others.map(({ reason }) => reason))].map((reason) => {
    const labels = others.filter((entry) => entry.reason === reason).map(({ label }) => label);
    return `${formatCount(labels.length)} ${reason} (${labels[0]}${labels.length > 1 ? ', …' : ''})`;
  });
  return {
    unread,
    notes: others.length > 0 ? [`Skipped ${plural(others.length, 'file')}: ${reasons.join(', ')}.`] : [],
  };
}

/** What is asked about may have happened before the log was last rotated. */
function olderLogs(sources: Source[]): string[] {
  const logs = sources.flatMap((source) =>
    'path' in source && !source.lines && hasLogName(source.path) ? source.path : [],
  );
  const asked = new Set(logs);
  const current = logs.filter((path) => basename(path) === originalName(path));
  return [...new Set(current.map((path) => dirname(path)))].flatMap((folder) =>
    (unlessThrown(() => readdirSync(folder)) ?? [])
      .filter((name) => asked.has(join(folder, originalName(name))) && !asked.has(join(folder, name)))
      .map((name) => join(folder, name)),
  );
}

/** Of a text file that is given by a range, only the range counts, and it is measured when it is read. */
export function refuseOverLimits(
  sources: Source[],
  maxBytes: number = LIMITS.inputBytes,
  maxFiles: number = LIMITS.inputFiles,
): void {
  const isText = (source: Source): boolean => 'text' in source || formatOf(source.path) === 'text';
  const whole = sources.filter((source) => !('lines' in source && isText(source)));
  for (const source of whole) {
    const [limit, noun] = isText(source) ? [LIMITS.streamedBytes, 'file'] : [LIMITS.fileBytes, 'document'];
    if (source.size <= limit) continue;
    const sizes = `${source.label} is ${formatBytes(source.size)}, and the limit for one ${noun} is ${formatBytes(limit)}.`;
    throw new HomeswarmError('too_large', `${sizes} Split it, or leave it out.`);
  }
  if (sources.length <= maxFiles && bytesOf(whole) <= maxBytes) return;
  const limit = `${plural(maxFiles, 'file')} and ${formatBytes(maxBytes)}`;
  const message = `The input is ${plural(sources.length, 'file')}, ${formatBytes(bytesOf(whole))}; the limit is ${limit}.`;
  throw new HomeswarmError('too_large', `${message} Name fewer or smaller files.`);
}

/** A full path is spelt as the real paths that it is held against. */
function exclusionOf(given: string): string {
  const pattern = expandTilde(pathOf(given));
  // On Windows, `/src` is no full path, and merely resolving a share sends the user's credentials to its server.
  const isFull = process.platform === 'win32' ? /^[a-z]:/i.test(pattern) : isAbsolute(pattern);
  return withSlashes(isFull ? realPath(pattern) : pattern);
}

/** In a `file:` address, `?` is a wildcard and `#` starts a range. */
function pathOf(reference: string): string {
  if (!/^file:\//i.test(reference)) return reference;
  const path = unlessThrown(() => fileURLToPath(reference.replace(/[?#]|%(?![\da-f]{2})/gi, encodeURIComponent)));
  if (path !== undefined) return path;
  throw new HomeswarmError('invalid', `"${reference}" is no address of a file on this machine. Give its path.`);
}

async function expand(given: string, scope: Scope, stored: Stored): Promise<Found> {
  const only = (source: Source): Found => ({ files: [source], skipped: [] });
  const [, kind, key = ''] = /^(scratch|task):(.*)$/s.exec(given) ?? [];
  if (kind) {
    const text = kind === 'scratch' ? stored.scratch(key) : resultOf(stored.task(key));
    return only({ label: given, text, size: Buffer.byteLength(text), showsSecrets: true });
  }
  const printed = await printedBy(given, scope, stored);
  if (printed) return { ...printed, files: printed.sources, skipped: [] };

  const reference = pathOf(given);
  const located = (path: string): string => locate(scope.workspace, path, scope.toChange ? 'write' : 'read');
  const existing = (path: string): string | undefined => {
    const found = lookAlike(located(path));
    return found && located(found);
  };
  // A name that exists is taken as it stands, since real ones hold brackets too: app/[id]/page.tsx.
  const [, name = reference, first, last = first] = LINE_RANGE.exec(reference) ?? [];
  const saved = stored.direct?.clientOutputAt(expandTilde(name), scope.workspace.own ?? []);
  const isSaved = saved !== undefined && !GLOB_CHARACTER.test(basename(saved));
  if (isSaved && !existsSync(saved))
    throw new HomeswarmError('not_found', `There is no file "${name}".`, { remedy: 'Check the path.' });
  if (isSaved)
    return only({ ...fileSource(scope, saved, name), ...(first && { lines: rangeOf(given, name, first, last!) }) });

  const segments = withSlashes(reference).split('/');
  // So is a full path, whose signs may stand above the workspace or be no wildcards at all: What now?.pdf.
  const isLiteral = isAbsolute(reference) && contains(scope.workspace, reference) && existsSync(reference);
  const firstGlob = segments.findIndex((segment, index) => {
    if (isLiteral || !GLOB_CHARACTER.test(segment)) return false;
    const prefix = index === segments.length - 1 ? name : segments.slice(0, index + 1).join(sep);
    return /[*?]/.test(segment) || !existing(prefix);
  });
  if (firstGlob !== -1) {
    const folder = firstGlob === 0 ? '.' : segments.slice(0, firstGlob).join(sep) + sep;
    return glob(given, scope, existing(folder) ?? located(folder), segments.slice(firstGlob).join('/'));
  }

  // A grant for one file does not cover its name with a range after it.
  const whole = first ? unlessThrown(() => existing(reference)) : existing(reference);
  if (whole) return isDirectory(whole) ? glob(given, scope, whole, '**') : only(fileSource(scope, whole, reference));
  const path = first && existing(name);
  if (!path) throw await missing(name, scope);
  return only({ ...fileSource(scope, path, name), lines: rangeOf(given, name, first, last!) });
}

function rangeOf(given: string, name: string, first: string, last: string): [number, number] {
  if (Number(first) >= 1 && Number(last) >= Number(first)) return [Number(first), Number(last)];
  throw new HomeswarmError('invalid', `"${given}" is not a range of lines. Write it like ${name}:10-80.`);
}

export const runsProgram = (reference: string): boolean => PRINTED.exec(reference)?.[1] === 'run';

/** A diff, a command's output or standard input. Undefined for any other reference. */
async function printedBy(reference: string, scope: Scope, { direct }: Stored): Promise<Listing | undefined> {
  if (reference === '-') return direct?.standardInput?.();
  const [, kind, command = ''] = PRINTED.exec(reference) ?? [];
  if (!kind) return undefined;
  if (scope.toChange) {
    const remedy = 'Name the files to change. To find them, give it to ask_files; to test an edit, use check.';
    throw new HomeswarmError('invalid', `"${reference}" is text to read, and no file to change.`, { remedy });
  }
  if (!direct) throw new HomeswarmError('refused', 'Only files of the workspace can be read.');
  if (kind === 'git') return (await import('./git-diff.ts')).diffListing({ reference, ...scope });
  if (command.trim() !== '') return direct.outputOf(command.trim());
  throw new HomeswarmError('invalid', '"run:" names no command.', { remedy: 'Write it like "run:npm test".' });
}

function fileSource({ workspace }: Scope, path: string, name: string): FileSource {
  const stats = statSync(path);
  if (!stats.isFile()) throw new HomeswarmError('invalid', `"${name}" is not a regular file. Name one that is.`);
  return { path, label: labelOf(workspace, path), size: stats.size, showsSecrets: true };
}

async function missing(name: string, { workspace, hides }: Scope): Promise<HomeswarmError> {
  const path = locate(workspace, name);
  const folder = rootOf(workspace, path)!;
  const limits = { seconds: 3, doing: 'Looking for it', remedy: '' };
  const found = await runJob('nearest', { folder, wanted: relativeTo(folder, path) }, limits).catch(() => []);
  const nearest = found.filter((each) => contains(workspace, each) && !hides(each)).slice(0, NEAREST_FILES);
  const remedy =
    nearest.length > 0 ? `Nearest: ${nearest.map((each) => labelOf(workspace, each)).join(', ')}` : 'Check the path.';
  return new HomeswarmError('not_found', `There is no file "${name}" (looked for ${path}).`, { remedy });
}

export const matchFiles = (reference: string, request: GlobRequest): Promise<Matches> =>
  runJob('glob', request, { seconds: 30, doing: `Matching "${reference}"`, remedy: 'Use a narrower pattern.' });

async function glob(reference: string, scope: Scope, base: string, pattern: string): Promise<Found> {
  if (/(^|[/{,])\.\.($|[/},])|[{,]\//.test(pattern)) {
    throw new HomeswarmError('invalid', `"${reference}" leaves its folder after a wildcard. Put the folder first.`);
  }
  const { workspace, exclusions, hides, toChange } = scope;
  const matches = await matchFiles(reference, { workspace, base, pattern, exclusions, toChange });
  if (matches.files.length > 0) return matches;
  const skipped = matches.skipped.filter(({ path }) => !hides(path));
  const causes = skipped.slice(0, NEAREST_FILES).map(({ label, reason }) => `${label} ${WHY_SKIPPED[reason]}`);
  const remedy = exclusions.length > 0 ? 'Check the pattern and the exclusions.' : 'Check the pattern.';
  const problem = `"${reference}" matches no file${causes.length > 0 ? ' that can be read' : ''} in ${base}.`;
  throw new HomeswarmError('not_found', problem, { remedy: causes.join(' ') || remedy });
}

function resultOf({ id, status, result, unread }: Task): string {
  if (result !== undefined) return [describeUnread({ unread }), result].filter(Boolean).join('\n\n');
  const remedy = status === 'pending' || status === 'running' ? 'Wait for it with wait_task first.' : 'Run it again.';
  throw new HomeswarmError('invalid', `Task ${id} is ${status} and has no result. ${remedy}`);
}
