import { createTwoFilesPatch, diffArrays, FILE_HEADERS_ONLY } from 'diff';
import type { FileChange } from '../../../contract/task.ts';
import { withoutSecrets } from '../secrets/masks.ts';

/** What is stored and shown of an edit, with the file's secrets masked. */
export async function changeOf(label: string, original: string, content: string): Promise<FileChange> {
  const [before, after] = [await withoutSecrets(original, label), await withoutSecrets(content, label)];
  const hunks = diffArrays(original.split(/\r?\n/), content.split(/\r?\n/));
  const countOf = (side: 'added' | 'removed'): number =>
    hunks.reduce((count, hunk) => count + (hunk[side] ? hunk.count : 0), 0);
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const diff = createTwoFilesPatch(`a/${label}`, `b/${label}`, before, after, undefined, undefined, options);
  return { path: label, added: countOf('added'), removed: countOf('removed'), diff };
}
