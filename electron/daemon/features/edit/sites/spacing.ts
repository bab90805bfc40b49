import type { StepOf } from '../plan/step.ts';
import type { File } from './file.ts';
import { linesToChange } from './lines.ts';
import type { Site } from './site.ts';

/** Blanks inside a string are part of its value, and stay. */
export function spacingIn(file: File, { what }: StepOf<'spacing'>): Site[] {
  const { code } = file;
  if (what === 'other') return linesToChange(file, { find: [], span: 'line' });
  const isInString = (offset: number): boolean => {
    const literal = code.literalAt(offset);
    return literal?.kind === 'string' && literal.from < offset;
  };
  const lines = code.lines.map((_, line) => ({ ...code.spanOf(line), text: code.line(line) }));
  if (what === 'trailing')
    return lines.flatMap(({ from: start, to, text }): Site[] => {
      const from = start + text.trimEnd().length;
      if (from === to) return [];
      return [
        isInString(from)
          ? { kind: 'left', from, to, why: 'the blanks are part of a string' }
          : { kind: 'decided', from, to, text: '' },
      ];
    });
  const indents = lines
    .map(({ from, text }) => ({ from, width: /^ +(?=\S)/.exec(text)?.[0].length ?? 0 }))
    .filter(({ from, width }) => width > 0 && !isInString(from));
  // A level is the smallest indent, leaving aside the one space before the stars of a comment.
  const level = indents.reduce((least, { width }) => (width > 1 ? Math.min(least, width) : least), 8);
  return indents
    .filter(({ width }) => width >= level)
    .map(({ from, width }) => ({
      kind: 'decided',
      from,
      to: from + width - (width % level),
      text: '\t'.repeat(width / level),
    }));
}
