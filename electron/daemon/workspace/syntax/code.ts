import { languageOf, type Language } from './language.ts';
import type { Literal } from './literal.ts';
import { literalsOf } from './literals.ts';
import { around, indexAfter, rangeAt, type Range } from './range.ts';

/** A word, a string or one other character. Comments are left out. */
export interface Token extends Range {
  text: string;
  line: number;
  /** For a bracket, the index of the one that it pairs with. */
  partner?: number;
  /** The index of the bracket that it stands in. */
  parent?: number;
}

const TOKEN = /[\p{L}\p{M}\p{N}_$]+|\S/gu;
const MOST_TYPE_TOKENS = 60;
const OPENERS = new Map(Object.entries({ ')': '(', ']': '[', '}': '{' }));

/** A file's text as far as all languages are alike: lines, comments, strings, words and brackets. */
export class Code {
  readonly language: Language;
  /** Each with its line break. */
  readonly lines: Range[] = [];
  readonly tokens: Token[] = [];

  private constructor(
    readonly path: string,
    readonly text: string,
    readonly literals: Literal[],
  ) {
    this.language = languageOf(path);
    let from = 0;
    for (const { length } of text.split('\n')) this.lines.push({ from, to: (from += length + 1) });
    around({ from: 0, to: text.length }, literals).forEach((part, index) => {
      for (const { 0: word, index: at } of text.slice(part.from, part.to).matchAll(TOKEN))
        this.#add(part.from + at, part.from + at + word.length);
      const next = literals[index];
      if (next && next.kind !== 'comment') this.#add(next.from, next.to);
    });
    this.#pairBrackets();
  }

  static async of(path: string, text: string): Promise<Code> {
    return new Code(path, text, (await literalsOf(path, text)) ?? []);
  }

  #add(from: number, to: number): void {
    this.tokens.push({ from, to, text: this.text.slice(from, to), line: this.lineOf(from) });
  }

  #pairBrackets(): void {
    const open: number[] = [];
    this.tokens.forEach((token, index) => {
      const last = this.tokens[open.at(-1) ?? -1];
      if (last && last.text === OPENERS.get(token.text)) [last.partner, token.partner] = [index, open.pop()];
      token.parent = open.at(-1);
      if (/^[([{]$/.test(token.text)) open.push(index);
    });
  }

  slice({ from, to }: Range): string {
    return this.text.slice(from, to);
  }

  lineOf(offset: number): number {
    return indexAfter(this.lines, offset);
  }

  /** Without the last line break. */
  spanOf(first: number, last = first): Range {
    return { from: this.lines[first]!.from, to: this.lines[last]!.to - 1 };
  }

  /** Empty past either end. */
  line(index: number): string {
    return this.lines[index] ? this.slice(this.spanOf(index)) : '';
  }

  indentOf(line: number): string {
    return /^[ \t]*/.exec(this.line(line))![0];
  }

  literalAt(offset: number): Literal | undefined {
    return rangeAt(this.literals, offset);
  }

  /** The index of the token at `offset`, or else of the next. */
  indexAt(offset: number): number {
    return indexAfter(this.tokens, offset);
  }

  /** A token's text. Empty past either end. */
  at(index: number): string {
    return this.tokens[index]?.text ?? '';
  }

  /** Whether no space stands before a token. */
  touches(index: number): boolean {
    return index > 0 && this.tokens[index - 1]?.to === this.tokens[index]?.from;
  }

  /** The token that closes the angle bracket at `index`, or with a `step` of -1, opens it. */
  angleOf(index: number, step: 1 | -1 = 1): number | undefined {
    let depth = 0;
    for (let at = index; Math.abs(at - index) < MOST_TYPE_TOKENS && !/^;?$/.test(this.at(at)); at += step) {
      if (this.at(at) === '<') depth++;
      if (this.at(at) === '>' && !/^[=-]$/.test(this.at(at - 1))) depth--;
      if (depth === 0) return at;
    }
    return undefined;
  }

  startsLine(index: number): boolean {
    return index === 0 || this.lineOf(this.tokens[index - 1]!.to - 1) < this.tokens[index]!.line;
  }

  endsLine(index: number): boolean {
    return index === this.tokens.length - 1 || this.startsLine(index + 1);
  }

  /** The last token of what starts at a token: the rest of its line, the brackets that open there, and lines that go on. */
  endOfStatement(first: number): number {
    for (let index = first; ; index++) {
      index = Math.max(index, this.tokens[index]!.partner ?? 0);
      const isLast = index === this.tokens.length - 1;
      if (isLast || (this.endsLine(index) && !this.goesOn(index))) return index;
    }
  }

  /** Whether the line that ends with a token is carried on by the next. */
  goesOn(index: number): boolean {
    if (['yaml', 'ini', 'markdown', 'text', 'markup', 'unknown'].includes(this.language)) return false;
    const [last, next] = [this.at(index), this.at(index + 1)];
    if (last === '\\' || (last === '+' && this.at(index - 1) !== '+') || /^[=%&.]$/.test(last))
      return this.at(index - 1) !== '.';
    const isInside = this.tokens[index]!.parent !== undefined || this.language !== 'python';
    return isInside && /^[.%+?]$/.test(next) && this.at(index + 2) !== next && !/^[;,{}]$/.test(last);
  }

  /** The items between a bracket and its partner, each as its first and last token. */
  itemsIn(open: number, close = this.tokens[open]!.partner ?? open): [first: number, last: number][] {
    const items: [number, number][] = [];
    let angles = 0;
    for (let first = open + 1, index = first; index <= close; index++) {
      const { text, partner = 0 } = this.tokens[index] ?? { text: '' };
      // Type arguments touch their name, as comparisons seldom do.
      if (text === '<' && this.touches(index) && /^\p{Lu}/u.test(this.at(index - 1))) angles++;
      else if (text === '>' && angles > 0) angles--;
      else if (index === close || (text === ',' && angles === 0)) {
        if (first < index) items.push([first, index - 1]);
        first = index + 1;
      } else index = Math.max(index, partner);
    }
    return items;
  }

  rangeOf(first: number, last: number): Range {
    return { from: this.tokens[first]!.from, to: this.tokens[last]!.to };
  }
}
