import { diffArrays } from 'diff';
import { literalPattern } from '../../../../contract/text.ts';
import type { Swap } from '../plan/step.ts';
import type { Lines } from '../sites/site.ts';

/** What an example has in the place of any expression, as in `len(x)`. */
const PLACEHOLDER = /^([a-z]|foo|bar|baz|expr|obj|arr|args?|val|\.\.\.|…)$/i;
const STRING = String.raw`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'`;
const inBrackets = (inner: string): string => String.raw`[([{](?:${STRING}|[^()[\]{}"']${inner})*[)\]}]`;
const GROUP = inBrackets(`|${inBrackets(`|${inBrackets('')}`)}`);
/** It binds more tightly than any operator, so it means the same wherever it is put. */
const OPERAND = String.raw`(?:[\w$]+|${STRING})(?:\.[\w$]+|(?=[([])${GROUP})*`;
const ARGUMENT = String.raw`(?:${STRING}|${GROUP}|[^()[\]{}"',])+?`;

const piecesOf = (text: string): string[] => text.trim().match(/[\w$]+|\.\.\.|\s+|[^]/g) ?? [];

const partsOf = (example: string): string[] =>
  piecesOf(example)
    .map((piece) => (PLACEHOLDER.test(piece) ? '\0' : piece))
    .join('')
    .split('\0')
    .map((part) => part.trim());

/** What of an example the code must hold: its text between the placeholders. */
export function fixedPartsOf(example: string): string[] {
  const worded = partsOf(example)
    .filter((part) => /\p{L}/u.test(part))
    // The files may quote in another way.
    .map((part) => part.replace(/(?<=[([])["']$/, ''));
  return worded.length > 0
    ? worded
    : partsOf(example)
        .filter((part) => /[^\s.,()]/.test(part))
        .slice(0, 1);
}

/** Whether a site has all the fixed text of one of the instruction's examples. A model changes whatever it is shown. */
export function hasFormOf({ text }: Lines, swaps: Swap[], instruction: string): boolean {
  const solid = (code: string): string => code.replace(/[\s(),]/g, '').replaceAll("'", '"');
  const quoted = [...instruction.matchAll(/`([^`]+)`/g)]
    .map(([, span]) => span!)
    .filter((span) => partsOf(span).length > 1);
  const forms = [...swaps.map(({ old }) => old), ...quoted];
  return swaps.length === 0 || forms.some((form) => partsOf(form).every((part) => solid(text).includes(solid(part))));
}

/** The site as the instruction's own examples change it. Undefined when they do not cover all that was found there. */
export function byExample(site: Lines, swaps: Swap[]): string | undefined {
  const splices = swaps
    .flatMap((swap) => {
      const whole = matchesOf(site, swap);
      const core = whole.length > 0 ? undefined : coreOf(swap);
      return core ? matchesOf(site, core) : whole;
    })
    .sort((a, b) => a.from - b.from);
  const overlap = splices.some(({ from }, at) => from < (splices[at - 1]?.to ?? 0));
  const covers = site.hits.every((hit) => splices.some(({ from, to }) => from < hit.to && hit.from < to));
  if (splices.length === 0 || overlap || !covers) return undefined;
  const result = splices.reduceRight(
    (text, { from, to, text: next }) => text.slice(0, from) + next + text.slice(to),
    site.text,
  );
  return splices.some(({ isNested }) => isNested) ? undefined : result;
}

function matchesOf({ text, hits }: Lines, swap: Swap): { from: number; to: number; text: string; isNested: boolean }[] {
  const [old, next] = [piecesOf(swap.old), piecesOf(swap.new)];
  const holes = [...new Set(old.filter((piece) => PLACEHOLDER.test(piece) && next.includes(piece)))];
  const isArgumentIn = (pieces: string[], hole: string): boolean =>
    new RegExp(`[(,[{] ?${literalPattern(hole)} ?[,)\\]}]`).test(pieces.join(''));
  const body = old.map((piece, at) => {
    const hole = holes.indexOf(piece);
    if (/^["']$/.test(piece) && holes.length > 0) return `["']`;
    if (hole === -1)
      return piece.trim()
        ? literalPattern(piece)
        : /\w\s+\w/.test(old.slice(at - 1, at + 2).join(''))
          ? '\\s+'
          : '\\s*';
    if (old.indexOf(piece) < at) return `\\k<h${hole}>`;
    const isQuoted = (pieces: string[]): boolean =>
      new RegExp(`(["'])${literalPattern(piece)}\\1`).test(pieces.join(''));
    if (isQuoted(old) && isQuoted(next)) return `(?<h${hole}>[^"'\\\\]*)`;
    const isArgument = isArgumentIn(old, piece);
    // As all the arguments on both sides, the dots may stand for none.
    const isAlone = [swap.old, swap.new].every((example) => example.includes(`(${piece})`));
    return `(?<h${hole}>${isArgument ? (/\w/.test(piece) ? ARGUMENT : `${ARGUMENT}(?:,${ARGUMENT})*?${isAlone ? '|' : ''}`) : OPERAND})`;
  });
  const edge = (piece: string | undefined, look: string): string => (/^[\w$]/.test(piece ?? '') ? look : '');
  // An operator is not a part of a longer one.
  const sign = (piece: string | undefined, look: string): string =>
    /^[=!<>&|+*-]$/.test(piece ?? '') && !/\w/.test(swap.old) ? look : '';
  const pattern =
    edge(old[0], holes.includes(old[0]!) ? '(?<![\\w$.)\\]])' : '(?<![\\w$])') +
    sign(old[0], '(?<![=!<>&|+*-])') +
    body.join('') +
    edge(old.at(-1), '(?![\\w$])') +
    sign(old.at(-1), '(?![=&|+*-])');
  return [...text.matchAll(new RegExp(pattern, 'g'))]
    .map(({ 0: { length }, index: from, groups = {} }) => ({
      from,
      to: from + length,
      text: next.map((piece, at) => bracketed(groups[`h${holes.indexOf(piece)}`], next, at) ?? piece).join(''),
      isNested: Object.values(groups).some((inner) => hits.some((hit) => inner.includes(text.slice(hit.from, hit.to)))),
    }))
    .filter(({ from, to }) => hits.some((hit) => from < hit.to && hit.from < to));
}

/** An argument that comes to stand among operators keeps its meaning. Arithmetic binds more tightly than a comparison. */
function bracketed(value: string | undefined, example: string[], at: number): string | undefined {
  if (!value || /^["']$/.test(example[at - 1] ?? '') || new RegExp(`^${OPERAND}$`).test(value)) return value;
  const [before, after] = [
    example.slice(0, at).join('').trimEnd(),
    example
      .slice(at + 1)
      .join('')
      .trimStart(),
  ];
  const isAlone = /(^|[(,[{])$/.test(before) && /^([,)\]}]|$)/.test(after) && before + after !== '';
  const isCompared = /([(,[{=<>]|\w)$/.test(before) && /^([,)\]}=<>!]|\w|$)/.test(after);
  const isArithmetic = !/[=<>?:&|]|\b(and|or|not|in|is|if|lambda)\b/.test(
    value.replace(new RegExp(`${STRING}|${GROUP}`, 'g'), ''),
  );
  return isAlone || (isCompared && isArithmetic) ? value : `(${value})`;
}

/** The one word that an example exchanges or drops, wherever it has it. */
function coreOf({ old, new: next }: Swap): Swap | undefined {
  const runs: Swap[] = [{ old: '', new: '' }];
  for (const { value, added, removed } of diffArrays(piecesOf(old), piecesOf(next)))
    if (added || removed) runs.at(-1)![added ? 'new' : 'old'] += value.join('');
    else runs.push({ old: '', new: '' });
  const [first, ...rest] = runs.filter((run) => run.old !== run.new);
  const isOne = first && rest.every((run) => run.old === first.old && run.new === first.new);
  return isOne && /^\.?[\w$]{2,}$/.test(first.old) && /^\.?[\w$]*$/.test(first.new) ? first : undefined;
}
