import { clip, literalPattern } from '../../../contract/text.ts';
import { scanRecords, type ScannedFile } from '../../workspace/reading/scan.ts';
import type { Source } from '../../workspace/reading/source.ts';

/** @limit {matches} One `search` */
const MOST_MATCHES = 200;

/** Lines that match a model's regular expression, as `path:line: text`. */
export async function run({
  sources,
  pattern,
}: {
  sources: Source[];
  pattern: string;
}): Promise<{ text: string; labels: string[]; files: ScannedFile[] }> {
  const expression = expressionOf(pattern);
  const matches: { label: string; text: string }[] = [];
  const files = await scanRecords(sources, ({ records }, { label }) => {
    for (const { line, text } of records) {
      for (const [index, own] of text.split('\n').entries())
        if (expression.test(own)) matches.push({ label, text: `${label}:${line + index}: ${clip(own.trim(), 200)}` });
    }
    return matches.length > MOST_MATCHES ? 'stop' : undefined;
  });
  const more = matches.length > MOST_MATCHES ? ['There are more. Narrow the search.'] : [];
  const shown = matches.slice(0, MOST_MATCHES);
  return {
    text: [...shown.map(({ text }) => text), ...more].join('\n'),
    labels: shown.map(({ label }) => label),
    files,
  };
}

/** A model that searches for `wait(` means those characters. */
function expressionOf(pattern: string): RegExp {
  try {
    return new RegExp(pattern, 'i');
  } catch {
    return new RegExp(literalPattern(pattern), 'i');
  }
}
