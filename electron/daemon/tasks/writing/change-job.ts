import { diffArrays } from 'diff';
import type { FileChange } from '../../../contract/task.ts';
import { changeOf } from '../../workspace/writing/change.ts';

export interface ChangeRequest {
  label: string;
  original: string;
  content: string;
  /** Lines that were only copied badly go back to what they were. */
  mendCopies?: boolean;
}

export async function run(request: ChangeRequest): Promise<{ content: string; change: FileChange }> {
  const { label, original, mendCopies } = request;
  const content = mendCopies ? withOwnLines(original, request.content) : request.content;
  return { content, change: await changeOf(label, original, content) };
}

/** Without what models get wrong as they copy: the kind of a quote, a dash or a space, and spaces after the indent. */
const essenceOf = (line: string): string =>
  line
    .normalize('NFKC')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐–—]/g, '-')
    .trimEnd()
    .replace(/(?<=\S)\s+/g, ' ');

function withOwnLines(original: string, content: string): string {
  const [old, written] = [original.split('\n'), content.split('\n')];
  const runs: string[][] = [];
  let [oldAt, writtenAt] = [0, 0];
  for (const { count, added, removed } of diffArrays(old.map(essenceOf), written.map(essenceOf))) {
    if (added) runs.push(written.slice(writtenAt, writtenAt + count));
    else if (!removed) runs.push(old.slice(oldAt, oldAt + count));
    if (!added) oldAt += count;
    if (!removed) writtenAt += count;
  }
  return runs.flat().join('\n');
}
