import { readFileSync } from 'node:fs';
import { HomeswarmError } from '../../../contract/errors.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { formatBytes, plural } from '../../../contract/text.ts';
import { extensionOf, IMAGE_TYPES } from './formats.ts';
import type { Progress } from './lines.ts';
import { passageOf, type Passage } from './passage.ts';
import type { Block } from './record.ts';
import { joined, newProgress, recordsOf } from './records.ts';
import { isImage, type FileSource, type Source } from './source.ts';

/** All of a source, in memory. */
export interface Document extends Progress {
  label: string;
  /** One for each page, sheet or slide, or else just one. */
  passages: Passage[];
}

/** Reads a source whole. */
export async function run(source: Source): Promise<Document> {
  const { label } = source;
  const progress = newProgress();
  if ('path' in source && isImage(source))
    return { label, ...progress, passages: [{ label, text: '', firstLine: 1, image: imageOf(source) }] };
  const passages: Passage[] = [];
  for await (const block of joined(withinLimits(source, progress), Infinity)) passages.push(passageOf(label, block));
  return { label, ...progress, passages: passages.length > 0 ? passages : [{ label, text: '', firstLine: 1 }] };
}

async function* withinLimits(source: Source, progress: Progress): AsyncGenerator<Block> {
  let characters = 0;
  for await (const block of recordsOf(source, progress)) {
    for (const { text } of block.records) characters += text.length + 1;
    if (characters > LIMITS.fileBytes || progress.lineCount > LIMITS.fileLines) {
      const limit = `${formatBytes(LIMITS.fileBytes)} and ${plural(LIMITS.fileLines, 'line')}`;
      const remedy = 'Name a range of its lines, or search it with ask_files.';
      throw new HomeswarmError('too_large', `${source.label} is over the limit for reading a file whole: ${limit}.`, {
        remedy,
        plain: { text: `${source.label} is too large to read whole. Find and Count can search it.` },
      });
    }
    yield block;
  }
}

function imageOf({ label, path, size }: FileSource): string {
  if (size > LIMITS.imageBytes)
    throw new HomeswarmError('too_large', `${label} is over ${formatBytes(LIMITS.imageBytes)}. Scale it down.`);
  return `data:${IMAGE_TYPES[extensionOf(path)]};base64,${readFileSync(path).toString('base64')}`;
}
