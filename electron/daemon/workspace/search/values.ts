import { termsOfWord } from './terms.ts';

const LINE_CHARACTERS = 400;
const NAME = String.raw`(?<![\w-])([A-Za-z_][\w-]*)`;
/** As after the name in `LIMIT: int = 5`, `"limit": 5`, `add('limit', 5)` and `limit ?? 5`. */
const GIVES = String.raw`(?:['"]\s*,|['"]?\s*(?::[\w <>[\]|&]{1,30})?(?::?=|:|\?\?|\|\|=?)|, default:)\s*`;
/** 0, 1 and an empty text mostly start a counter or a buffer. A brace after a quoted name opens its description. */
const LITERAL = String.raw`(?:-?(?![01]\b(?![.,]\d))\d|['"\`][^'"\`]|:\w|(?<=['"][,:]\s*)[{(]|true\b|false\b)`;
const GIVEN_VALUE = new RegExp(NAME + GIVES + LITERAL, 'gi');
/** A constant, or a name of several words. */
const TELLING_NAME = /(?<![\w-])(?:[A-Z]{3,}|_*[A-Za-z]\w*(?:[_-][A-Za-z]|(?<=[a-z])[A-Z])[\w-]*)(?!\w)/g;

/** The terms of a name, of which the first is the same for `max-size`, `max_size` and `maxSize`. */
export const termsOfName = (name: string): string[] => termsOfWord(name.replaceAll('-', '_'));

/** The names to which a line gives a value, as terms. The value may stand on the next line. */
export function namesValuedIn(line: string, next = ''): string[][] {
  const own = line.slice(0, LINE_CHARACTERS);
  return [...`${own}\n${next.trim().slice(0, 4)}`.matchAll(GIVEN_VALUE)]
    .filter(({ index }) => index < own.length)
    .map(([, name]) => termsOfName(name!))
    .filter((terms) => terms.length > 0);
}

/** The names in a text that may be given a value elsewhere, as terms. */
export const namesUsedIn = (text: string): string[][] =>
  [...new Set(text.match(TELLING_NAME))].map(termsOfName).filter((terms) => terms.length > 0);
