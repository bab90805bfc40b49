import { createScanner, parse as parseJsonc, printParseErrorCode, type ParseError } from 'jsonc-parser/lib/esm/main.js';
import { parseJson } from '../../contract/json.ts';
import { characterAt, lineEnd, lineEndingOf, lineStart, skipSpaceBack, splice, type Format } from './format.ts';
import { memberOf, outline, type JsonMember, type JsonValue } from './json-outline.ts';

export interface Dialect {
  comments: boolean;
  trailingCommas: boolean;
}

/** jsonc-parser's own `modify` lays out the lines beside an edit again, so it only gives the offsets. */
export const jsonFormat = (dialect: Dialect): Format => ({
  language: 'json',
  // Claude Code keeps its history in the same file.
  /** @limit {bytes} A config in JSON */
  maxBytes: 32 * 1024 ** 2,
  parse: (text) => parse(text, dialect),
  set,
  remove,
});

function parse(text: string, { comments, trailingCommas }: Dialect): unknown {
  const plain = parseJson(text);
  if (plain !== undefined) return plain;
  const errors: ParseError[] = [];
  const options = { disallowComments: !comments, allowTrailingComma: trailingCommas, allowEmptyContent: true };
  const root: unknown = parseJsonc(text, errors, options);
  if (errors[0])
    throw new Error(`line ${text.slice(0, errors[0].offset).split(/\r\n|\n|\r/).length}: ${cause(text, errors[0])}`);
  return root === undefined ? {} : root;
}

function cause(text: string, { error, offset, length }: ParseError): string {
  const code = printParseErrorCode(error);
  if (code === 'InvalidCommentToken') return 'a comment, which this client does not accept';
  if (code === 'InvalidEscapeCharacter' || code === 'InvalidUnicode') return 'a backslash that must be written twice';
  if (/^[}\]]/.test(text.slice(offset)) && text[skipSpaceBack(text, offset) - 1] === ',') {
    return 'a comma before the closing bracket, which this client does not accept';
  }
  if (text.slice(offset + length).trim() === '' && /Unexpected|Expected/.test(code) && code !== 'EndOfFileExpected') {
    return 'the file ends too early';
  }
  if (code === 'InvalidSymbol') return `unexpected ${characterAt(text, offset)}`;
  return code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
}

function set(text: string, path: string[], value: unknown): string {
  let node = outline(text, path);
  if (!node) {
    const eol = lineEndingOf(text);
    return set(`${text}${/[^\r\n]/.test(text.slice(-1)) ? eol : ''}{}${eol}`, path, value);
  }
  let member: JsonMember | undefined;
  for (const [depth, key] of path.entries()) {
    if (!node.members) return replace(text, member!, nest(path.slice(depth), value));
    member = memberOf(node, key);
    if (!member) return append(text, node, key, nest(path.slice(depth + 1), value));
    node = member.value;
  }
  return replace(text, member!, value);
}

function remove(text: string, path: string[]): string {
  const object = path.slice(0, -1).reduce((node, key) => memberOf(node, key)?.value, outline(text, path));
  const member = memberOf(object, path.at(-1)!);
  if (!member) return text;

  const siblings = object!.members!;
  const previous = siblings[siblings.indexOf(member) - 1];
  const ownComma = commaAfter(text, member);
  const earlierComma = ownComma === undefined && previous ? commaAfter(text, previous) : undefined;
  if (ownComma !== undefined) text = splice(text, ownComma, ownComma + 1);

  // What follows on the same line must not move up into a comment.
  const { end } = member.value;
  const keepsLine = startsLine(text, member) && text.slice(end, lineEnd(text, end)).trim() !== '';
  text = splice(text, keepsLine ? member.start : skipSpaceBack(text, member.start), end);
  if (earlierComma !== undefined) text = splice(text, earlierComma, earlierComma + 1);
  // An earlier key of the same name would count now.
  return siblings.filter(({ key }) => key === member.key).length > 1 ? remove(text, path) : text;
}

function replace(text: string, member: JsonMember, value: unknown): string {
  const indent = startsLine(text, member) ? indentAt(text, member.start) : undefined;
  return splice(text, member.value.start, member.value.end, render(text, value, indent));
}

function append(text: string, object: JsonValue, key: string, value: unknown): string {
  const last = object.members?.at(-1);
  const close = object.end - 1;
  const at = skipSpaceBack(text, close);
  const eol = lineEndingOf(text);
  const outer = indentAt(text, object.start);
  const inner = last && startsLine(text, last) ? indentAt(text, last.start) : outer + indentUnit(text);
  const indent = last && lineEnd(text, object.start) > close ? undefined : inner;

  const trailingComma = last && commaAfter(text, last) !== undefined;
  const opening = indent === undefined ? ' ' : eol + indent;
  const closing = trailingComma ? ',' : !last && lineEnd(text, at) > close ? eol + outer : '';
  text = splice(text, at, at, `${opening}${JSON.stringify(key)}: ${render(text, value, indent)}${closing}`);
  return last && !trailingComma ? splice(text, last.value.end, last.value.end, ',') : text;
}

/** In the style of `text`; on one line when there is no indent. */
const render = (text: string, value: unknown, indent: string | undefined): string =>
  indent === undefined
    ? JSON.stringify(value)
    : JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', () => lineEndingOf(text) + indent);

function commaAfter(text: string, { value }: JsonMember): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(value.end);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

const nest = (path: string[], value: unknown): unknown => path.reduceRight((inner, key) => ({ [key]: inner }), value);
const indentUnit = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
const indentAt = (text: string, offset: number): string => /^[ \t]*/.exec(text.slice(lineStart(text, offset)))![0];
const startsLine = (text: string, { start }: JsonMember): boolean =>
  text.slice(lineStart(text, start), start).trim() === '';
