import { getStaticTOMLValue, ParseError, parseTOML, type AST } from 'toml-eslint-parser';
import {
  characterAt,
  isTable,
  lineEnd,
  lineEndingOf,
  lineStart,
  skipSpaceBack,
  splice,
  type Format,
  type Table,
} from './format.ts';

export const tomlFormat: Format = {
  language: 'toml',
  /** @limit {bytes} A config in TOML */
  maxBytes: 1024 ** 2,
  parse,
  set,
  remove,
};

/** A header's table or a `key = value`, with its whole path from the root. */
interface Placed<Node> {
  node: Node;
  path: string[];
}

const programOf = (text: string): AST.TOMLProgram => parseTOML(text, { tomlVersion: '1.1' });

function parse(text: string): unknown {
  try {
    return getStaticTOMLValue(programOf(text));
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw new Error(`line ${error.lineNumber}: ${cause(text, error)}`, { cause: error });
  }
}

function cause(text: string, { message, index }: ParseError): string {
  if (/escape|code point/i.test(message)) return 'a backslash that must be written twice, or be in single quotes';
  if (/\r(?!\n)/.test(text)) return 'a line ends in CR alone, where TOML needs LF or CRLF';
  return /^Unexpected character/.test(message)
    ? `unexpected ${characterAt(text, index)}`
    : message.toLowerCase().replace(/\.$/, '');
}

function set(text: string, path: string[], value: unknown): string {
  const { tables, pairs } = outline(text);
  const existing = pairs.find((pair) => same(pair.path, path));
  if (existing) return splice(text, ...existing.node.value.range, inline(value));

  // Braces are closed to later headers, so whatever belongs in them goes in them.
  const braces = pairs.findLast((pair) => pair.node.value.type === 'TOMLInlineTable' && startsWith(path, pair.path));
  if (braces) {
    const { body, range } = braces.node.value as AST.TOMLInlineTable;
    const at = body.at(-1)?.range[1] ?? range[0] + 1;
    return splice(text, at, at, `${body.length > 0 ? ', ' : ''}${assignment(path.slice(braces.path.length), value)}`);
  }

  const parent = path.slice(0, -1);
  const addLine = (after: AST.TOMLNode, depth: number): string => {
    const at = lineEnd(text, after.range[1]);
    return splice(text, at, at, lineEndingOf(text) + assignment(path.slice(depth), value));
  };
  const sibling = pairs.findLast((pair) => startsWith(pair.path, parent) && depthOf(pair) <= parent.length);
  if (sibling && (!isTable(value) || depthOf(sibling) < parent.length - 1))
    return addLine(sibling.node, depthOf(sibling));
  if (isTable(value)) return appendTable(text, path, value);
  const table = tables.find((table) => same(table.path, parent));
  return table ? addLine(table.node, parent.length) : appendTable(text, parent, { [path.at(-1)!]: value });
}

function remove(text: string, path: string[]): string {
  const { tables, pairs } = outline(text);
  const node = [...tables, ...pairs].find((placed) => startsWith(placed.path, path))?.node;
  if (!node) return text;
  if (node.type === 'TOMLKeyValue' && node.parent.type === 'TOMLInlineTable') {
    return remove(cutFromBraces(text, node, node.parent), path);
  }
  const start = lineStart(text, node.range[0]);
  const end = lineEnd(text, ((node.type === 'TOMLTable' && node.body.at(-1)) || node).range[1]);
  // A table goes with the blank line above it, which undoes `appendTable` exactly.
  const above = (node.type === 'TOMLTable' ? /(\r?\n){1,2}$/ : /\r?\n$/).exec(
    text.slice(Math.max(0, start - 4), start),
  );
  const rest = above ? splice(text, start - above[0].length, end) : text.slice(end).replace(/^(\r?\n){1,2}/, '');
  return remove(rest, path);
}

function cutFromBraces(text: string, pair: AST.TOMLKeyValue, { body }: AST.TOMLInlineTable): string {
  const [start, end] = pair.range;
  const previous = body[body.indexOf(pair) - 1];
  if (previous && text.slice(previous.range[1], start).trim() === ',') return splice(text, previous.range[1], end);
  const comma = /^\s*,/.exec(text.slice(end))?.[0] ?? '';
  return splice(text, previous || !comma ? start : skipSpaceBack(text, start), end + comma.length);
}

function appendTable(text: string, path: string[], table: Table): string {
  const eol = lineEndingOf(text);
  const lines = tableLines(path, table).join(eol);
  if (text === '') return lines + eol;
  return text.endsWith('\n') ? text + eol + lines + eol : text + eol + eol + lines;
}

function tableLines(path: string[], table: Table): string[] {
  const fields = Object.entries(table);
  const pairs = fields.flatMap(([key, value]) => (isTable(value) ? [] : [assignment([key], value)]));
  const inner = fields.flatMap(([key, value]) => (isTable(value) ? ['', ...tableLines([...path, key], value)] : []));
  return pairs.length === 0 && inner.length > 0 ? inner.slice(1) : [`[${dotted(path)}]`, ...pairs, ...inner];
}

function outline(text: string): { tables: Placed<AST.TOMLTable>[]; pairs: Placed<AST.TOMLKeyValue>[] } {
  const pairsOf = (node: AST.TOMLKeyValue, parent: string[]): Placed<AST.TOMLKeyValue>[] => {
    const path = [...parent, ...getStaticTOMLValue(node.key)];
    const inner = node.value.type === 'TOMLInlineTable' ? node.value.body : [];
    return [{ node, path }, ...inner.flatMap((pair) => pairsOf(pair, path))];
  };
  const { body } = programOf(text).body[0];
  const tables = body.flatMap((node) =>
    node.type === 'TOMLTable' ? [{ node, path: node.resolvedKey.map(String) }] : [],
  );
  const pairs = [
    ...body.flatMap((node) => (node.type === 'TOMLKeyValue' ? pairsOf(node, []) : [])),
    ...tables.flatMap(({ node, path }) => node.body.flatMap((pair) => pairsOf(pair, path))),
  ];
  return { tables, pairs };
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (!isTable(value)) return JSON.stringify(value);
  return `{ ${Object.entries(value)
    .map(([key, inner]) => assignment([key], inner))
    .join(', ')} }`;
}

/** How much of a pair's path its header or braces give. */
const depthOf = ({ node, path }: Placed<AST.TOMLKeyValue>): number => path.length - node.key.keys.length;
const assignment = (path: string[], value: unknown): string => `${dotted(path)} = ${inline(value)}`;
const dotted = (path: string[]): string =>
  path.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key))).join('.');
const startsWith = (path: string[], prefix: string[]): boolean => prefix.every((key, index) => path[index] === key);
const same = (one: string[], other: string[]): boolean => one.length === other.length && startsWith(one, other);
