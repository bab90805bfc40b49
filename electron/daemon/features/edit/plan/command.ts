// The English here is the model's, in which it has restated the instruction. The caller may write in any language.
import { hasTerm, isDistinctive } from '../sites/file.ts';
import { asSpelled } from './spans.ts';
import type { Kind } from './step.ts';

/** Stands in `words` for a piece of code. */
export const CODE = '§';

const KINDS: [words: RegExp, kind: Command['kind']][] = [
  [/^(keep|skip|leave|ignore|preserve|retain|exclude|do not|don't)\b/, 'keep'],
  [/^[^§]*\b(whitespace|trailing (spaces|blanks)|indent(ation)?|tabs)\b/, 'spacing'],
  [
    /^rename\b|^(change|name)( \w+)? (variable|parameter|field|constant)s? §|^(prefix|suffix|prepend)\b.*\b(method|function|name)/,
    'rename',
  ],
  [
    /^(convert|change) (\w+ )?(attribute|variable|constant|name|method|function|field)s? §.* to (upper|snake|camel|pascal).*case$/,
    'rename',
  ],
  [/^(remove|delete|drop|strip)\b/, 'remove'],
  [/^translate\b|^(fix|correct)\b.*\b(spelling|typos?|grammar)\b/, 'reword'],
  [/^(document|describe|comment|explain)\b/, 'document'],
  [/^(add|write|insert|put)\b((?! (to|for|of) ).)*(comments?\b(?! §)|doc(string)?s?\b|documentation)/, 'document'],
  [/^annotate\b|^(add|write|complete)\b((?! (to|for|of) )[^§])*\b(type|hint|annotation|signature)s?\b/, 'types'],
  [/^(insert|add|import|put|prepend|append)\b|^call\b.* (before|after|at|first|last)\b/, 'insert'],
  [/^(rewrite|reword|edit|update|shorten|change|improve)( [\w-]+){0,2} (comment|docstring)s?\b/, 'reword'],
  [/^((?!and )[\w§]+ ){1,3}(keep|stay|remain)s?\b/, 'keep'],
];

/** In backticks, or else a word that may be a name. */
const PIECE = /(`+)(.+?)\1(?!`)|(?<![\w$])[@:*]?[\w$]+(?:(?:\.|::|#)[\w$]+)*[*:]?(?:\(\))?/g;
/** A scope follows `in` or `from`, or another preposition once the command has said what it is about. */
const BEFORE_SCOPE =
  /(?:\b(?:in(?! place)|inside|within|(?<!imports? )from)|§.* (?:(?<!instead |place )of|on))(?: the| all| each| both)?(?: [a-z]+)? (?:§(?:,| and|, and) )*$/;

export interface Piece {
  /** As the instruction spells it, if it has it. */
  text: string;
  isAsked: boolean;
  /** It says where, and not what. */
  isScope: boolean;
  /** The command's words up to here. */
  before: string;
}

/** One change that an instruction asks for, or something that it spares. */
export interface Command {
  kind: Kind | 'keep';
  line: string;
  /** The line in lower case, with a mark in place of each piece. */
  words: string;
  pieces: Piece[];
}

export function commandOf(line: string, instruction: string): Command {
  const pieces: Piece[] = [];
  let [words, end] = ['', 0];
  for (const { 0: whole, 2: quoted, index } of line.matchAll(PIECE)) {
    if (quoted === undefined && !isBareCode(whole, instruction)) continue;
    words += line.slice(end, index).toLowerCase();
    const given = quoted?.trim() ?? whole;
    const spelled = asSpelled(given, instruction) ?? asSpelled(given.replace(/\(\)$/, ''), instruction);
    pieces.push({
      text: spelled ?? given,
      isAsked: Boolean(spelled),
      isScope: BEFORE_SCOPE.test(words),
      before: words,
    });
    [words, end] = [words + CODE, index + whole.length];
  }
  words += line.slice(end).toLowerCase();
  return { kind: KINDS.find(([pattern]) => pattern.test(words))?.[1] ?? 'change', line, words, pieces };
}

const isBareCode = (word: string, instruction: string): boolean =>
  !/doc(string)?s?$|^(snake|camel|pascal|upper|screaming)\w*case$/i.test(word) &&
  (isDistinctive(word) || /^[@:*]|[*)]$|\w(\.|::|#)\w/.test(word)) &&
  hasTerm(instruction, word.replace(/\(\)$/, ''));

export const subjectsOf = ({ pieces }: Command): string[] =>
  pieces.flatMap(({ text, isScope }) => (isScope ? [] : text));

/** A model leaves a plain name bare, as in "in the queue struct". Whether it is one, the files tell later. */
export const scopesOf = ({ pieces, line }: Command): string[] => [
  ...pieces.flatMap(({ text, isScope }) => (isScope ? text : [])),
  ...(line
    .replace(/`[^`]*`/g, CODE)
    .match(/(?<=\b(?:in|of) (?:the )?)(\w+(?= (?:class|struct|function|method)\b)|[A-Z]\w+)/g) ?? []),
];

/** The entry of a table whose words come first in a text. */
export function firstIn<Value>(text: string, table: [words: RegExp, value: Value][]): Value | undefined {
  const found = table.map(([words, value]) => ({ at: text.search(words), value })).filter(({ at }) => at !== -1);
  return found.sort((a, b) => a.at - b.at)[0]?.value;
}
