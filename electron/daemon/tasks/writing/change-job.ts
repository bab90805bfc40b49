import { diffArrays, FILE_HEADERS_ONLY, formatPatch, structuredPatch } from 'diff';
import type { FileChange } from '../../../contract/task.ts';

export interface ChangeRequest {
  label: string;
  original: string;
  content: string;
  /** Lines that were only copied badly go back to what they were. */
  mendCopies?: boolean;
}

export function run({ label, original, content: given, mendCopies }: ChangeRequest): {
  content: string;
  change: FileChange;
} {
  const content = mendCopies ? withOwnLines(original, given) : given;
  const patch = structuredPatch(`a/${label}`, `b/${label}`, original, content, undefined, undefined, { context: 3 });
  const lines = patch.hunks.flatMap((hunk) => hunk.lines);
  const [added, removed] = ['+', '-'].map((sign) => lines.filter((line) => line.startsWith(sign)).length);
  return {
    content,
    change: { path: label, added: added!, removed: removed!, diff: formatPatch(patch, FILE_HEADERS_ONLY) },
  };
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
