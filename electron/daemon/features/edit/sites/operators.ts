// How tightly operators bind. A pattern's holes and the brackets around its result follow from that.
import { literalPattern } from '../../../../contract/text.ts';
import type { Code } from '../../../workspace/syntax/code.ts';

/** Each row binds more tightly than the one before. */
const USUAL = [
  '=> ? if else',
  '|| ?? or',
  '&& and',
  'not',
  '|',
  '^',
  '&',
  '== != === !== =~ <=>',
  '< > <= >= in is instanceof as',
  '<< >> >>>',
  '+ -',
  '* / % //',
  '**',
];
/** In these languages, comparisons bind less tightly than the operators on bits. */
const BITS_FIRST = [...USUAL.slice(0, 4), ...USUAL.slice(7, 9), ...USUAL.slice(4, 7), ...USUAL.slice(9)];
const GO = [...USUAL.slice(0, 4), '== != < > <= >=', '+ - | ^', '* / % << >> & &^'];

/** It has the same place in every language. */
export const NOT = USUAL.indexOf('not');
/** A sign before an operand, such as `!`, and what follows one, such as a member or a call. */
export const PREFIX = 20;
const POSTFIX = 21;

const SIGNS = [...new Set([...USUAL, ...GO].flatMap((row) => row.split(' ')))]
  .filter((sign) => sign !== 'not')
  .sort((a, b) => b.length - a.length)
  // Without spaces, these belong to a type or a block's parameters.
  .map((sign) =>
    /^(\w+|[<>]+|[?&|])$/.test(sign) ? `(?<=\\s)${literalPattern(sign)}(?=\\s|$)` : literalPattern(sign),
  );
const BINARY = `(?:(?<=\\s)(?:not in|is not)\\b|${SIGNS.join('|')})(?![=>])`;
const VALUE_END = String.raw`(?<=[\p{L}\p{N}_$)\]"'\x60][?!]?)(?<!\b(?:return|case|yield|if|else|while|in|and|or|not|def))`;
const STARTS_WITH_BINARY = new RegExp(String.raw`^\s*(?!\+\+|--)(${BINARY})`, 'u');
const ENDS_WITH_BINARY = new RegExp(String.raw`${VALUE_END}\s*(${BINARY})\s*$`, 'u');
const EACH_BINARY = new RegExp(String.raw`${VALUE_END}\s*(?!\+\+|--)(${BINARY})`, 'gu');
const SIGN_BEFORE = String.raw`(?:[!~]|(?<![-+&*])[-+&*]|\b(?:await|typeof|void) )`;
const ENDS_WITH_PREFIX = new RegExp(`(?:${SIGN_BEFORE}|\\bnew )$`);
const STARTS_WITH_PREFIX = new RegExp(`^${SIGN_BEFORE}`);

class Operators {
  readonly #rows: string[][];

  constructor(rows: string[]) {
    this.#rows = rows.map((row) => row.split(' '));
  }

  /** The strength of the operator that a text starts with, where it follows a value, and how long it is. */
  binaryAt(text: string): [strength: number, length: number] | undefined {
    const found = STARTS_WITH_BINARY.exec(text);
    const strength = found && this.#strengthOf(found[1]!);
    return found && strength !== undefined ? [strength!, found[0].length] : undefined;
  }

  /** How tightly the start of a text binds the value before it. */
  #after(text: string): number | undefined {
    return /^([[(]|\s*[?&]?\.(?!\.))/.test(text) ? POSTFIX : this.binaryAt(text)?.[0];
  }

  /** How tightly the end of a text binds the value after it. */
  before(text: string): number | undefined {
    const binary = ENDS_WITH_BINARY.exec(text)?.[1];
    if (binary) return this.#strengthOf(binary);
    return /\bnot $/.test(text) ? NOT : ENDS_WITH_PREFIX.test(text) ? PREFIX : undefined;
  }

  /** The strength of an expression's loosest operator. Undefined if it has none, or is a statement. */
  of(expression: string): number | undefined {
    const outer = outermost(expression);
    if (/;|\n(?!\s*[-+*/%.?:&|<>=!])(?<![-+*/%?:&|<>=]\n)|(^|\s)(\S?=|return)\s/.test(outer.replace(/[=!<>]=+/g, '~')))
      return undefined;
    const all = [...outer.matchAll(EACH_BINARY)].flatMap(([, sign]) => this.#strengthOf(sign!) ?? []);
    const own = /^not /.test(outer) ? NOT : STARTS_WITH_PREFIX.test(outer) ? PREFIX : Infinity;
    const least = all.reduce((one, other) => Math.min(one, other), own);
    return least === Infinity ? undefined : least;
  }

  /** Whether an expression of this strength would lose an operand to the text on either side of it. */
  isTorn(strength: number | undefined, before: string, after: string): boolean {
    if (strength === undefined) return false;
    const [left = -1, right = -1] = [this.before(before), this.#after(after)];
    // The order does not matter in a row of `&&` or of `||`, nor is it open in one of prefixes.
    const isFree = strength <= NOT || strength === PREFIX;
    return right > strength || left > strength || (left === strength && !isFree);
  }

  #strengthOf(sign: string): number | undefined {
    const own = sign.replace(/^not | not$/, '');
    const strength = this.#rows.findIndex((row) => row.includes(own));
    return strength === -1 ? undefined : strength;
  }
}

const OPERATORS = { usual: new Operators(USUAL), bitsFirst: new Operators(BITS_FIRST), go: new Operators(GO) };

export const operatorsOf = ({ language }: Code): Operators =>
  OPERATORS[language === 'go' ? 'go' : /^(python|ruby|rust)$/.test(language) ? 'bitsFirst' : 'usual'];

/** The code outside all brackets and strings. */
export function outermost(text: string): string {
  // The text at each depth. Brackets that never close keep theirs.
  const open = [''];
  for (const piece of text.replace(/(["'`])(?:\\.|(?!\1).)*\1/gs, '_').split(/([()[\]{}])/)) {
    if (/^[([{]$/.test(piece)) open.push(piece);
    else if (/^[)\]}]$/.test(piece) && open.length > 1) open.splice(-2, 2, `${open.at(-2)}_`);
    else open[open.length - 1] += piece;
  }
  return open.join('').trim();
}
