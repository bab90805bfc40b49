import type { Range } from '../../../workspace/syntax/range.ts';

/** Where a caller's regular expression matches in each text. It may take any time, so it runs in a worker. */
export const run = ({ pattern, texts }: { pattern: string; texts: string[] }): Range[][] =>
  texts.map((text) =>
    [...text.matchAll(new RegExp(pattern, 'gm'))]
      .map(({ 0: found, index }) => {
        const from = index + (found.trim() ? found.length - found.trimStart().length : 0);
        return { from, to: Math.min(text.length, Math.max(from + 1, index + found.trimEnd().length)) };
      })
      .filter(({ from, to }) => from < to),
  );
