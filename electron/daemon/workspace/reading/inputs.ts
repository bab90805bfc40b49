import { describeError, HomeswarmError, messageOf } from '../../../contract/errors.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { runJob } from '../../../platform/workers/run-job.ts';
import type { Workspace } from '../workspace.ts';
import type { Document } from './document-job.ts';
import { extensionOf } from './formats.ts';
import { joinOmissions, omissionsOf, type Omissions } from './omissions.ts';
import { framed, type Passage } from './passage.ts';
import { listSources, refuseOverLimits, type Stored } from './references.ts';
import { bytesOf, isCheap, isPlainText, secondsToRead, type Source } from './source.ts';

export interface Gathered extends Omissions {
  /** Every document, each marked with its name. */
  text: string;
  passages: Passage[];
  sources: Source[];
  images?: string[];
}

interface Gathering {
  /** First sees the bytes of whole text files, and may refuse. */
  checkSize?: (bytes: number) => void;
  /** The file that the model is to write. It needs to see files of that kind as they are written. */
  outputPath?: string;
}

/** Reads everything that `references` names. */
export async function gather(
  references: string[],
  workspace: Workspace,
  stored: Stored,
  { checkSize, outputPath }: Gathering = {},
): Promise<Gathered> {
  const listing = await listSources(references, workspace, stored);
  checkSize?.(bytesOf(listing.sources.filter((source) => !('lines' in source) && isPlainText(source))));
  refuseOverLimits(listing.sources, LIMITS.fileBytes, LIMITS.promptFiles);
  const documents: Document[] = [];
  let characters = 0;
  for (const source of listing.sources) {
    const asWritten = outputPath !== undefined && extensionOf(outputPath) === extensionOf(source.label);
    const document = await readSource({ ...source, asWritten }).catch((error: unknown) => {
      if (!('isMatched' in source) || describeError(error).code === 'too_large') throw error;
      listing.unread.push(messageOf(error));
    });
    if (!document) continue;
    documents.push(document);
    for (const { text } of document.passages) characters += text.length;
    // Ranges and packed files do not show their length beforehand.
    if (characters > LIMITS.fileBytes) refuseOverLimits([{ label: '', text: '', size: characters }], LIMITS.fileBytes);
  }
  const passages = documents.flatMap(({ passages }) => passages);
  const omissions = joinOmissions(listing, omissionsOf(documents));
  if (
    omissions.unread.length + omissions.notes.length > 0 &&
    passages.every(({ text, image }) => !image && text.trim() === '')
  )
    throw nothingRead(omissions);
  const text = passages.map((passage) => framed(passage)).join('\n\n');
  const images = passages.flatMap(({ image }) => image ?? []);
  return {
    text,
    passages,
    sources: listing.sources,
    images: images.length > 0 ? images : undefined,
    ...omissions,
  };
}

/** With no text at all, any answer would be made up. */
export function nothingRead({ unread, notes }: Omissions): HomeswarmError {
  const causes = unread.length > 0 ? unread.slice(0, 5) : ['The files hold no text.', ...notes];
  return new HomeswarmError('invalid', ['Nothing could be read.', ...causes].join(' '));
}

export async function readSource(source: Source): Promise<Document> {
  if (isCheap(source)) return (await import('./document-job.ts')).run(source);
  const limits = { doing: `Reading ${source.label}`, remedy: 'Split it, or leave it out.' };
  return runJob('document', source, { ...limits, seconds: secondsToRead([source]) });
}
