import { posix } from 'node:path';
import { clip, literalPattern } from '../../../../contract/text.ts';
import type { Code } from '../../../workspace/syntax/code.ts';
import type { Declaration } from '../../../workspace/syntax/declarations.ts';
import type { Literal } from '../../../workspace/syntax/literal.ts';
import { firstIndex, holds, type Range } from '../../../workspace/syntax/range.ts';

const SHOWN = { lines: 20, characters: 900 };

/** What every finder of sites is given. */
export interface File {
  code: Code;
  declarations: Declaration[];
  /** The declarations that the step is limited to. Undefined when it names none. */
  scopes?: Declaration[];
  scopeNames: string[];
  /** The lines that the caller's `match` found. */
  matched?: Range[];
}

/** A declaration's comment counts as part of it. */
export const withDoc = ({ from, to, doc }: Declaration): Range => ({ from: Math.min(from, doc?.from ?? from), to });

export const isInScope = ({ scopes }: File, range: Range): boolean =>
  scopes?.some((scope) => holds(withDoc(scope), range)) ?? true;

/** A function of `utils.py` is `utils.name` elsewhere. */
export const moduleNamesOf = ({ path, language, tokens }: Code): string[] =>
  language === 'go' ? [tokens[1]?.text ?? ''] : [posix.parse(path).name, posix.basename(posix.dirname(path))];

/** The innermost. Declarations are in order, so it is the last that starts before, or one around that. */
export function declarationAt({ declarations }: File, range: Range): Declaration | undefined {
  const next = firstIndex(declarations, ({ from, doc }) => Math.min(from, doc?.from ?? from) > range.from);
  let own: Declaration | undefined = declarations[next - 1];
  while (own && !holds(withDoc(own), range)) own = own.parent;
  return own;
}

/** The declaration whose name is this token. */
export function declaredAt({ declarations }: File, index: number): Declaration | undefined {
  const own = declarations[firstIndex(declarations, ({ nameAt }) => nameAt >= index)];
  return own?.nameAt === index ? own : undefined;
}

export function isDocComment(file: File, comment: Literal): boolean {
  const doc = declarationAt(file, comment)?.doc;
  const isMarked = /^(\/\*\*\s|\/\/!)/.test(file.code.slice(comment));
  const isOfPackage = file.code.language === 'go' && file.code.text.startsWith('\npackage ', comment.to);
  return comment.kind === 'docstring' || isMarked || isOfPackage || (doc !== undefined && holds(doc, comment));
}

/** Nobody writes such a name by chance, so wherever it stands it means the same thing. */
export const isDistinctive = (name: string): boolean => /\p{Ll}\p{Lu}|\p{L}_+\p{L}|^_|\p{Lu}{2}\p{Ll}/u.test(name);

/** Scripts that are written without spaces have no edges between words. */
const WORD = '[\\w$\\u00C0-\\u052F]';

/** Finds a term, but not inside a longer word. */
export function patternOf(term: string, flags = ''): RegExp {
  const edge = (character: string, look: string): string =>
    new RegExp(WORD).test(character) ? `(${look}${WORD})` : '';
  const body = term.split(/\s+/).map(literalPattern).join('\\s+');
  return new RegExp(edge(term[0]!, '?<!') + body + edge(term.at(-1)!, '?!'), `g${flags}`);
}

export const hasTerm = (text: string, term: string, flags?: string): boolean => patternOf(term, flags).test(text);

export const hitsOf = (text: string, term: string, flags?: string): Range[] =>
  [...text.matchAll(patternOf(term, flags))].map(({ 0: { length }, index }) => ({ from: index, to: index + length }));

/** Enough of a declaration for a model to tell what it does: its start, and its end, where it returns. */
export function shownOf(code: Code, range: Range): string {
  const indent = code.indentOf(code.lineOf(range.from));
  const lines = code
    .slice(range)
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
  if (lines.length > SHOWN.lines) lines.splice(SHOWN.lines - 6, lines.length - SHOWN.lines, '…');
  return clip(lines.join('\n'), SHOWN.characters);
}
