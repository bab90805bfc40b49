import * as z from 'zod';
import { HomeswarmError } from '../../../contract/errors.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { describeUnread } from '../../../contract/task.ts';
import { whyProtected } from '../../workspace/grants/protected-files.ts';
import { readSource } from '../../workspace/reading/inputs.ts';
import { omissionsOf, type Omissions } from '../../workspace/reading/omissions.ts';
import { positionIn } from '../../workspace/reading/passage.ts';
import { listSources, type Stored } from '../../workspace/reading/references.ts';
import type { Listing, Source } from '../../workspace/reading/source.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { hashOf } from '../../workspace/writing/journal.ts';
import { search } from './search.ts';
import { agentTool, type AgentTool, type ToolContext } from './tool.ts';

const SUGGESTED_FILES = 15;
/** @limit {lines} One `read_file` */
const LINES_AT_ONCE = 2000;

export interface FileAccess {
  workspace: Workspace;
  /** Resolves when the user allows an agent this sensitive file, by its real path. Without it, none is allowed. */
  allow?: (path: string, why: string, context: ToolContext) => Promise<void>;
  /** Whether the user has opened this file to agents, secrets and all. */
  isOpened?: (path: string) => boolean;
  /** Files, by their real paths, that are left out of every listing and search. */
  hides?: (path: string) => boolean;
  /** The hash of each file as the agent last saw it, by its real path. */
  seen?: Map<string, string | undefined>;
  /** Hears of the files from which a search showed lines. */
  onFound?: (labels: string[]) => void;
  /** Hears of text that the agent asked for and could not be given. */
  onUnread?: (omissions: Pick<Omissions, 'unread'>) => void;
}

export async function allowProtected(
  { workspace, allow }: FileAccess,
  path: string,
  use: 'read' | 'write',
  context: ToolContext,
): Promise<void> {
  const why = whyProtected(workspace, path, use);
  if (!why) return;
  if (!allow) throw new HomeswarmError('refused', `${why} This agent may not use it.`);
  await allow(path, why, context);
}

const refuseStored = (): never => {
  throw new HomeswarmError('refused', 'Only files of the workspace can be read.');
};
export const NOTHING_STORED: Stored = { scratch: refuseStored, task: refuseStored };

export async function sourcesOf(access: FileAccess, reference: string, context: ToolContext): Promise<Source[]> {
  return (await listingOf(access, reference, context)).sources;
}

async function listingOf(access: FileAccess, reference: string, context: ToolContext): Promise<Listing> {
  const listing = await listSources([reference], access.workspace, NOTHING_STORED, { hides: access.hides });
  for (const source of listing.sources)
    if ('path' in source) await allowProtected(access, source.path, 'read', context);
  // That an agent names a file opens none of its secrets. The user has just allowed a protected one.
  const isOpen = (path: string): boolean =>
    Boolean(whyProtected(access.workspace, path, 'read') ?? access.isOpened?.(path));
  const sources = listing.sources.map((source) => ({
    ...source,
    showsSecrets: source.showsSecrets && 'path' in source && isOpen(source.path),
    // An agent may go on to change what it reads.
    asWritten: true,
  }));
  return { ...listing, sources };
}

/** Both the agent and its caller are told. */
function withUnread(access: FileAccess, text: string, unread: string[]): string {
  access.onUnread?.({ unread });
  return [describeUnread({ unread }), text].filter(Boolean).join('\n');
}

/** `list_files`, `search` and `read_file`. They change nothing, and stay inside the workspace. */
export function readingTools(access: FileAccess): AgentTool[] {
  const glob = z.string().default('**');
  return [
    agentTool(
      { name: 'list_files', description: 'List the files that match a glob.', masksSecrets: true },
      { glob },
      (input, context) => listFiles(access, input.glob || '**', context),
    ),
    agentTool(
      {
        name: 'search',
        description: 'Find every line with a word or regular expression, or the best passages for several words.',
        masksSecrets: true,
      },
      { pattern: z.string(), glob },
      async ({ pattern, glob }, context) => {
        const { sources, unread } = await listingOf(access, glob || '**', context);
        const { text, labels, files } = await search(sources, pattern, access.workspace.home);
        access.onFound?.(labels);
        return withUnread(access, text, [...unread, ...omissionsOf(files).unread]);
      },
    ),
    agentTool(
      { name: 'read_file', description: 'Read a file.', masksSecrets: true },
      { path: z.string(), from_line: z.number().default(1) },
      async (input, context) => {
        const [source, another] = await sourcesOf(access, input.path, context);
        if (!source) throw new HomeswarmError('refused', `${input.path} may not be read.`);
        if (another) throw new HomeswarmError('invalid', `${input.path} is more than one file. Use list_files.`);
        if ('path' in source && source.size <= LIMITS.editedFileBytes)
          access.seen?.set(source.path, hashOf(source.path));
        return numberedLines(access, source, input.from_line);
      },
    ),
  ];
}

/** Told only that nothing matches, a small model tries the same again. It does better with names to choose from. */
async function listFiles(access: FileAccess, glob: string, context: ToolContext): Promise<string> {
  const labelsOf = async (reference: string): Promise<string[]> =>
    (await sourcesOf(access, reference, context)).map(({ label }) => label);
  try {
    const { sources, unread } = await listingOf(access, glob, context);
    return [...sources.map(({ label }) => label), describeUnread({ unread })].filter(Boolean).join('\n');
  } catch (error) {
    if (!(error instanceof HomeswarmError && error.code === 'not_found')) throw error;
    const labels = await labelsOf('{*,*/*}').catch(() => Promise.reject(error));
    const topFirst = labels.toSorted((a, b) => Number(a.includes('/')) - Number(b.includes('/')));
    const some = topFirst.slice(0, SUGGESTED_FILES).join(', ');
    throw new HomeswarmError('not_found', `${error.message} Some files that are there: ${some}`);
  }
}

/** Only the lines that are wanted leave the worker that reads a large file. */
async function numberedLines(access: FileAccess, source: Source, fromLine: number): Promise<string> {
  const [start = 1, end = Infinity] = ('lines' in source && source.lines) || [];
  const first = Math.max(start, Math.floor(fromLine));
  const next = first + LINES_AT_ONCE;
  const document = await readSource({ ...source, lines: [first, Math.min(Math.max(end, first), next)] });
  if (document.passages[0]!.image)
    throw new HomeswarmError('invalid', `${source.label} is an image, and read_file gives only text.`);
  const lines = document.passages.flatMap((passage) => {
    const { place, header, firstLine, text } = passage;
    const numbered = text.split('\n').map((line, index) => {
      const number = positionIn(passage, index).line;
      return number < next ? `${number}: ${line}` : `(The file goes on. Read it with from_line ${next}.)`;
    });
    const columns = header && header.line < firstLine ? [`${header.line}: ${header.text}`] : [];
    return [...(place ? [`(${place.name})`] : []), ...columns, ...numbered];
  });
  return withUnread(access, lines.join('\n'), omissionsOf([document]).unread);
}
