// Where the expressions that start at a token end.
import type { Code } from '../../../workspace/syntax/code.ts';
import { NOT, operatorsOf, PREFIX } from './operators.ts';

const VALUE = /^[\p{L}\p{N}_$"'`]/u;
const KEYWORD = /^(return|case|if|else|while|for|yield|throw|switch)$/;
const WORDY_KEYWORD = /^(when|elif|elsif|unless|until|in|is|and|or|not|raise|assert|def)$/;
const SIGN = /^([-+!~&*]|await|typeof|void)$/;
/** An operator is looked for in so many characters beside a token. */
const NEAR = 40;

export const textBefore = (code: Code, offset: number): string => {
  const index = code.indexAt(offset);
  // Comments in between do not count.
  const end = code.tokens[index]?.from === offset ? (code.tokens[index - 1]?.to ?? 0) : offset;
  return code.text.slice(Math.max(0, end - NEAR), end) + (end < offset ? ' ' : '');
};

export const textAfter = (code: Code, offset: number): string => {
  const start = Math.max(offset, code.tokens[code.indexAt(offset)]?.from ?? offset);
  const next = code.text.slice(start, start + NEAR);
  // A new line that starts like a statement goes on with nothing.
  const isApart =
    code.lineOf(start) > code.lineOf(offset) && /^(\w|[-*&[(]\S)/.test(next) && !/^(and |or |&&|&\.)/.test(next);
  return isApart ? '' : (start > offset ? ' ' : '') + next;
};

/** The last token of a string with code in it, of brackets, or else the token itself. */
function lastOf(code: Code, index: number): number {
  const { from, partner = index } = code.tokens[index]!;
  const whole = code.literalAt(from)?.whole;
  return whole?.from === from ? code.indexAt(whole.to - 1) : Math.max(index, partner);
}

const isKeyword = ({ language }: Code, word: string): boolean =>
  KEYWORD.test(word) || (/^(python|ruby)$/.test(language) && WORDY_KEYWORD.test(word));

const isValue = (code: Code, index: number): boolean =>
  (code.tokens[index]?.partner ?? -1) > index ||
  (VALUE.test(code.at(index)) && !isKeyword(code, code.at(index))) ||
  code.literalAt(code.tokens[index]?.from ?? -1)?.kind === 'string';

const endsValue = (code: Code, index: number): boolean =>
  /^[)\]]$/.test(code.at(index)) || (isValue(code, index) && !/^[([{]$/.test(code.at(index)));

/** `new`, and the marks of Ruby's symbols and instance variables, are a part of the value. */
const isMark = (code: Code, index: number): boolean =>
  code.at(index) === 'new'
    ? /^\p{L}/u.test(code.at(index + 1)) && code.language !== 'go'
    : code.language === 'ruby' &&
      /^[@:]$/.test(code.at(index)) &&
      code.touches(index + 1) &&
      code.at(index - 1) !== ':';

/** The last token of the member, call, subscript or mark that goes on from the value before `index`. */
function postfixAt(code: Code, index: number): number | undefined {
  const [own, next] = [code.at(index), code.at(index + 1)];
  const name =
    own === '.'
      ? index + 1
      : /^(::|[?&]\.|->)$/.test(own + next) && code.touches(index + 1) && (own !== '-' || code.touches(index))
        ? index + 2
        : 0;
  if (name && next !== own.replace(':', '')) {
    const first = code.at(name) === '#' ? name + 1 : name;
    if (code.at(first) === '<') return code.angleOf(first);
    return /^[\p{L}\p{N}_$([]/u.test(code.at(first)) ? lastOf(code, first) : undefined;
  }
  const isSpacedCall = own === '(' && !code.startsLine(index) && code.language !== 'ruby' && code.at(index - 1) !== ')';
  if (!own || (!code.touches(index) && !isSpacedCall)) return undefined;
  if (own === '(' || own === '[' || (own === '{' && code.language === 'go')) return lastOf(code, index);
  if (own === '<' && /^\p{Lu}/u.test(code.at(index - 1))) return code.angleOf(index);
  const isSuffix = own === '!' ? next !== '=' : own === '?' && /^(ruby|rust)$/.test(code.language);
  return isSuffix ? index : undefined;
}

/** A value with each of the members and calls that follow it, shortest first. It binds more tightly than any operator. */
export function operandEnds(code: Code, first: number): number[] {
  const start = isMark(code, first) ? first + 1 : first;
  if (!isValue(code, start)) return [];
  const ends = [lastOf(code, start)];
  for (let last; (last = postfixAt(code, ends.at(-1)! + 1)) !== undefined;) ends.push(last);
  return ends;
}

/** A cast in a language that puts it first, as in `(int) size`. */
const isCast = (code: Code, close: number): boolean =>
  /^(java|csharp|cpp)$/.test(code.language) &&
  code.at(close) === ')' &&
  !/^[\p{L}_]/u.test(code.at((code.tokens[close]!.partner ?? 0) - 1).replace(/^return$/, '')) &&
  isValue(code, close + 1) &&
  code.at(close + 1) !== '{';

/** Each expression that starts at a token and has no operator looser than `least`, by its last token, shortest first. */
export function expressionEnds(code: Code, first: number, least: number): number[] {
  const ends: number[] = [];
  for (let at = first; at < code.tokens.length;) {
    while (SIGN.test(code.at(at)) || (code.at(at) === 'not' && NOT >= least)) at++;
    while (code.tokens[at] && isCast(code, lastOf(code, at))) at = lastOf(code, at) + 1;
    const last = operandEnds(code, at).at(-1);
    if (last === undefined) break;
    ends.push(last);
    const [strength = -1, length = 0] = operatorsOf(code).binaryAt(textAfter(code, code.tokens[last]!.to)) ?? [];
    if (strength < least) break;
    at = code.indexAt(code.tokens[last + 1]!.from + length - Number(!code.touches(last + 1)));
  }
  return ends;
}

/** Whether a token is inside an operand that starts earlier. With `withSigns`, those before an operand are a part of it. */
export function continuesOperand(code: Code, index: number, withSigns: boolean): boolean {
  const [before, { text, from }] = [code.at(index - 1), code.tokens[index]!];
  if (index === 0) return false;
  if ((code.literalAt(from)?.whole?.from ?? from) < from || isMark(code, index - 1)) return true;
  if (
    before === '#' ||
    (before === text && text === '&' && code.touches(index)) ||
    (before === '.' && code.at(index - 2) !== '.')
  )
    return true;
  if (code.touches(index) && /^(::|->)$/.test(code.at(index - 2) + before)) return true;
  const followsValue = endsValue(code, index - 1) || (/^[!?>]$/.test(before) && code.touches(index - 1));
  if (followsValue && postfixAt(code, index) !== undefined) return true;
  if (!withSigns) return false;
  const isBinary = followsValue && !code.startsLine(index) && /^[-+&*]$/.test(text);
  return isBinary || isCast(code, index - 1) || operatorsOf(code).before(textBefore(code, from)) === PREFIX;
}
