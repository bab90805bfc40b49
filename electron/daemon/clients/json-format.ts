// The package's main file loads its parts in a way that a bundler cannot follow.
import {
  createScanner,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from 'jsonc-parser/lib/esm/main.js';
import { parseJson } from '../../contract/json.ts';
import { lineEnd, lineEndingOf, lineStart, skipSpaceBack, splice, type Format } from './format.ts';

export interface Dialect {
  comments: boolean;
  trailingCommas: boolean;
}

/** jsonc-parser's own `modify` lays out the lines beside an edit again, so its tree only gives the offsets. */
export const jsonFormat = (dialect: Dialect): Format => ({
  language: 'json',
  // Claude Code keeps its history in the same file.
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
  const root = parseTree(text, errors, options);
  if (errors[0])
    throw new Error(`line ${text.slice(0, errors[0].offset).split(/\r\n|\n|\r/).length}: ${cause(text, errors[0])}`);
  return root ? getNodeValue(root) : {};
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
  return code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
}

function set(text: string, path: string[], value: unknown): string {
  let node = parseTree(text);
  if (!node) {
    const eol = lineEndingOf(text);
    return set(`${text}${/[^\r\n]$/.test(text) ? eol : ''}{}${eol}`, path, value);
  }
  for (const [depth, key] of path.entries()) {
    if (node.type !== 'object') return replace(text, node, nest(path.slice(depth), value));
    const child: Node | undefined = propertyOf(node, key)?.children?.[1];
    if (!child) return append(text, node, key, nest(path.slice(depth + 1), value));
    node = child;
  }
  return replace(text, node, value);
}

function remove(text: string, path: string[]): string {
  let object = parseTree(text);
  for (const key of path.slice(0, -1)) object = propertyOf(object, key)?.children?.[1];
  const property = propertyOf(object, path.at(-1)!);
  if (!property) return text;

  const siblings = object!.children!;
  const previous = siblings[siblings.indexOf(property) - 1];
  const ownComma = commaAfter(text, property);
  const earlierComma = ownComma === undefined && previous ? commaAfter(text, previous) : undefined;
  if (ownComma !== undefined) text = splice(text, ownComma, ownComma + 1);

  // What follows on the same line must not move up into a comment.
  const end = endOf(property);
  const keepsLine = startsLine(text, property) && text.slice(end, lineEnd(text, end)).trim() !== '';
  text = splice(text, keepsLine ? property.offset : skipSpaceBack(text, property.offset), end);
  if (earlierComma !== undefined) text = splice(text, earlierComma, earlierComma + 1);
  // An earlier key of the same name would count now.
  return siblings.filter((sibling) => keyOf(sibling) === path.at(-1)).length > 1 ? remove(text, path) : text;
}

function replace(text: string, node: Node, value: unknown): string {
  const indent = startsLine(text, node.parent!) ? indentAt(text, node.offset) : undefined;
  return splice(text, node.offset, endOf(node), render(text, value, indent));
}

function append(text: string, object: Node, key: string, value: unknown): string {
  const last = object.children?.at(-1);
  const close = endOf(object) - 1;
  const at = skipSpaceBack(text, close);
  const eol = lineEndingOf(text);
  const outer = indentAt(text, object.offset);
  const onOneLine = last && lineEnd(text, object.offset) > close;
  const indent = onOneLine
    ? undefined
    : last && startsLine(text, last)
      ? indentAt(text, last.offset)
      : outer + indentUnit(text);

  const trailingComma = last && commaAfter(text, last) !== undefined;
  const opening = indent === undefined ? ' ' : eol + indent;
  const closing = trailingComma ? ',' : !last && lineEnd(text, at) > close ? eol + outer : '';
  text = splice(text, at, at, `${opening}${JSON.stringify(key)}: ${render(text, value, indent)}${closing}`);
  return last && !trailingComma ? splice(text, endOf(last), endOf(last), ',') : text;
}

/** In the style of `text`; on one line when there is no indent. */
const render = (text: string, value: unknown, indent: string | undefined): string =>
  indent === undefined
    ? JSON.stringify(value)
    : JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', () => lineEndingOf(text) + indent);

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** Of two keys with one name, clients read the last. */
const propertyOf = (node: Node | undefined, key: string): Node | undefined =>
  node?.type === 'object' ? node.children?.findLast((property) => keyOf(property) === key) : undefined;

const keyOf = (property: Node): unknown => property.children?.[0]?.value;
const nest = (path: string[], value: unknown): unknown => path.reduceRight((inner, key) => ({ [key]: inner }), value);
const endOf = (node: Node): number => node.offset + node.length;
const indentUnit = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
const indentAt = (text: string, offset: number): string => /^[ \t]*/.exec(text.slice(lineStart(text, offset)))![0];
const startsLine = (text: string, { offset }: Node): boolean =>
  text.slice(lineStart(text, offset), offset).trim() === '';
