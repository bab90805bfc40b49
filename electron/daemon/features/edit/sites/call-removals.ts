import type { Code } from '../../../workspace/syntax/code.ts';
import type { Range } from '../../../workspace/syntax/range.ts';
import { isWord } from '../members/value.ts';
import { lastLineOfBlock } from './lines.ts';

/** A first and a last token. */
export type Span = [first: number, last: number];

/** The statement that is nothing but the call at a hit, perhaps after a flag and `&&`. Undefined where its value is used, or it is no call. */
export function callAt(code: Code, hit: Range): Span | undefined {
  const start = code.indexAt(hit.from);
  const from = Math.max(code.lines[code.lineOf(hit.from)]!.from, hit.from - 200);
  const lead = /(!?[\w$.]+ && )?(\b(await|defer|void) )?([\w$]+(\??\.|->|::))*$/.exec(
    code.text.slice(from, code.tokens[start]!.from),
  )![0];
  let first = code.indexAt(code.tokens[start]!.from - lead.length);
  // Rust's attribute would pass to the next statement.
  while (
    code.language === 'rust' &&
    code.at(first - 1) === ']' &&
    code.at(code.tokens[first - 1]!.partner! - 1) === '#'
  )
    first = code.tokens[first - 1]!.partner! - 1;
  const last = startsStatement(code, first) ? endOfCall(code, code.indexAt(hit.to - 1)) : undefined;
  return last === undefined ? undefined : [first, last];
}

/** It follows an `if`, `else` or loop that has no braces. */
export function isBareBody(code: Code, first: number): boolean {
  if (code.language === 'python' || code.language === 'ruby') return false;
  const opener = code.tokens[first - 1]?.partner ?? first;
  return code.at(first - 1) === 'else' || (code.at(first - 1) === ')' && /^(if|for|while)$/.test(code.at(opener - 1)));
}

function startsStatement(code: Code, first: number): boolean {
  const { parent } = code.tokens[first]!;
  const before = code.at(first - 1);
  if (parent !== undefined && (code.at(parent) !== '{' || code.language === 'python')) return false;
  if (first === 0 || before === ';' || isBareBody(code, first)) return true;
  if (before === ':') {
    const head = code.line(code.tokens[first - 1]!.line);
    return code.language === 'python'
      ? code.startsLine(first) || /^\s*(if|elif|else|for|while|except)\b(?!.*\blambda\b)/.test(head)
      : /^\s*(case|default)\b/.test(head);
  }
  // On one line, these braces may hold a value, as in JSX or a template.
  if (before === '{' && !code.startsLine(first)) return /^(\)|else)$/.test(code.at(first - 2));
  const endsBlockHead = code.language === 'ruby' && before === '|' && code.at(first - 2) !== '|';
  return code.startsLine(first) && !code.goesOn(first - 1) && (endsBlockHead || !/^([|>?,]|and|or)$/.test(before));
}

function endOfCall(code: Code, name: number): number | undefined {
  const { parent } = code.tokens[name]!;
  let isCalled = false;
  for (let index = name; ; index++) {
    index = Math.max(index, code.tokens[index]!.partner ?? 0);
    const [own, next] = [code.at(index), code.at(index + 1)];
    isCalled ||= own === ')';
    if (next === ';') return index + 1;
    if (next === '' || (code.tokens[index + 1]!.partner === parent && parent !== undefined)) return index;
    if (code.endsLine(index) && !code.goesOn(index) && own !== ',') return index;
    if (code.language === 'ruby' && next === 'do')
      return code.indexAt(code.lines[lastLineOfBlock(code, name)]!.to - 1) - 1;
    // Only a chain of calls may follow, or the arguments of a language that needs no brackets for them.
    const isChain = /^[.?!([]$/.test(next) || (/^[.:]$/.test(own) && isWord(next)) || (next === ':' && !isCalled);
    const hasBareArguments = /^(ruby|bash|perl|php|lua)$/.test(code.language) && !(index === name && next === '=');
    if (!isChain && !hasBareArguments) return undefined;
  }
}
