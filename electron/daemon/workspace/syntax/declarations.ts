import { chainsOf } from '../search/symbols/definition.ts';
import { parsedDefinitions } from '../search/symbols/definitions.ts';
import type { Code } from './code.ts';
import { isJavaScript } from './language.ts';
import type { Range } from './range.ts';

/** It reaches from its decorators to its last line. */
export interface Declaration extends Range {
  name: string;
  /** A `block` only holds others, as a test or Rust's `impl` does. */
  kind: 'function' | 'method' | 'class' | 'constant' | 'block';
  parent?: Declaration;
  /** The line that names it, and the token. */
  line: number;
  nameAt: number;
  /** The token that opens its parameters. */
  parameters?: number;
  isPublic: boolean;
  /** Its docstring, or the comment above it. */
  doc?: Range;
}

const TYPE = /\b(class|struct|interface|trait|enum|type|module|record|object|union|protocol)\s+$/;
const FUNCTION = /\b(def|func|fn|fun|function|sub)\b/;
const FUNCTION_VALUE = /^(?::[^=]+)?\s*[=:]\s*(?:async\s*)?(?:function\b|[(<]|[\w$]+\s*=>)/;

export async function declarationsOf(code: Code): Promise<Declaration[]> {
  const definitions = await parsedDefinitions(code.path, { kind: 'text', records: [], lines: code.text.split('\n') });
  const made = new Map<object | undefined, Declaration>();
  const exported = exportsOf(code);
  for (const chain of chainsOf(definitions)) {
    const own = chain.at(-1)!;
    const line = code.line(own.first);
    const column = Math.max(0, line.indexOf(own.title) + own.title.length - own.name.length);
    const name = /[\p{L}\p{N}_$#]+$/u.exec(own.name)?.[0] ?? own.name;
    const nameFrom = code.lines[own.first]!.from + column + own.name.length - name.length;
    if (code.literalAt(nameFrom)?.kind === 'comment' || code.indexAt(nameFrom) === code.tokens.length) continue;
    const parent = made.get(chain.at(-2));
    const head = line.slice(0, column);
    const first = firstDecoratorLine(code, own.first);
    const range = code.spanOf(first, own.last);
    const nameAt = code.indexAt(nameFrom + name.length - 1);
    const parameters = parametersAfter(code, nameAt, own.first);
    const kind = own.isHeading ? 'block' : kindOf(code, head, line.slice(column + own.name.length), nameAt, parent);
    const declaration: Declaration = { ...range, name, kind, parent, line: own.first, nameAt, isPublic: false };
    if (kind === 'function' || kind === 'method') declaration.parameters = parameters;
    declaration.isPublic = isPublic(code, declaration, line.slice(0, column + own.name.length), exported);
    declaration.doc =
      code.language === 'python'
        ? docstringOf(code, declaration)
        : (commentAbove(code, first) ?? commentAbove(code, own.first) ?? docBeforeGap(code, first));
    made.set(own, declaration);
  }
  return [...made.values()];
}

/** A doc block documents what follows it, across a blank line too. A file's first may be its header, unless its tags say otherwise. */
function docBeforeGap(code: Code, line: number): Range | undefined {
  const above = line > 1 && !code.line(line - 1).trim() ? commentAbove(code, line - 1) : undefined;
  const text = above ? code.slice(above).trim() : '';
  const isHeader = (): boolean => code.indexAt(above!.from) === 0 && !/@(param|returns?)\b/.test(text);
  return /^\/\*\*\s/.test(text) && !isHeader() && !/@(module|file|typedef|license)\b/.test(text) ? above : undefined;
}

function kindOf(code: Code, head: string, rest: string, nameAt: number, parent?: Declaration): Declaration['kind'] {
  if (code.literalAt(code.tokens[nameAt]!.from) || /\b(impl|mod|namespace)\b/.test(head)) return 'block';
  const group = code.language === 'go' ? code.tokens[nameAt]!.parent : undefined;
  if (TYPE.test(head) || (group !== undefined && code.at(group - 1) === 'type')) return 'class';
  if (!FUNCTION.test(head) && !/^\??\s*[(<]/.test(rest) && !(isJavaScript(code.language) && FUNCTION_VALUE.test(rest)))
    return /^\s*=\s*class\b/.test(rest) ? 'class' : 'constant';
  const isInType =
    parent?.kind === 'class' || (code.language === 'rust' && /\bimpl\b/.test(code.line(parent?.line ?? -1)));
  const isMember = /^\s*func \(/.test(head) || (code.at(nameAt - 1) === '.' && code.at(nameAt - 2) !== 'exports');
  return isInType || isMember ? 'method' : 'function';
}

function parametersAfter(code: Code, nameAt: number, line: number): number | undefined {
  for (let index = nameAt + 1; code.tokens[index]?.line === line; index++) {
    if (code.at(index) === '(') return index;
    if (code.at(index) === '=' && code.at(index + 1) === '>') break;
    index = Math.max(index, code.tokens[index]!.partner ?? 0);
  }
  return undefined;
}

function firstDecoratorLine(code: Code, line: number): number {
  const mark = ['rust', 'php'].includes(code.language)
    ? /^\s*#\[/
    : code.language === 'csharp'
      ? /^\s*\[/
      : /^\s*(@|template\b)/;
  if (code.language === 'ruby') return line;
  for (let first = line; ;) {
    let index = code.indexAt(code.lines[first]!.from) - 1;
    const above = commentAbove(code, first);
    if (index < 0 || code.tokens[index]!.line !== (above ? code.lineOf(above.from) : first) - 1) return first;
    // A long Java signature has its type on the line before its name.
    const isSignature = code.language === 'java' && !/^[;,{}]$/.test(code.at(index));
    while (!code.startsLine(index) || (code.tokens[index]!.partner ?? index) < index)
      index = Math.min(index - 1, code.tokens[index]!.partner ?? index);
    if (!isSignature && !mark.test(code.line(code.tokens[index]!.line))) return first;
    first = code.tokens[index]!.line;
  }
}

function isPublic(
  code: Code,
  { name, kind, parent, line, from }: Declaration,
  head: string,
  exported: Set<string>,
): boolean {
  if (parent && parent.kind !== 'block' && (parent.kind !== 'class' || !parent.isPublic)) return false;
  if (code.language === 'go') return /^\p{Lu}/u.test(name);
  if (code.language === 'rust') return /^\s*pub\b/.test(head);
  if (['java', 'csharp'].includes(code.language))
    return /\bpublic\b/.test(head) || /\binterface\b/.test(code.line(parent?.line ?? -1));
  if (/\b(private|protected|internal|local)\b/.test(head) || /^[_#]/.test(name)) return false;
  if (code.language === 'ruby') {
    const sections = code.text.slice(parent?.from ?? 0, from).match(/^[ \t]*(private|protected|public)$/gm) ?? [];
    return !sections.some((each) => !each.endsWith('public') && each.search(/\S/) <= code.indentOf(line).length);
  }
  if (!isJavaScript(code.language) || kind === 'method' || /\bexports?\b/.test(head)) return true;
  return exported.has(name);
}

/** The names that a script exports apart from their declarations. */
function exportsOf({ text }: Code): Set<string> {
  const lists = [...text.matchAll(/\b(?:export (?:default )?|exports(?:\.\w+)? = )(\{[^}]*|[\w$]+)/g)];
  return new Set(lists.flatMap(([, list]) => list!.match(/[\w$]+/g) ?? []));
}

/** The token that opens the body: Python's colon, or a brace. */
export function bodyOf(code: Code, { nameAt, to }: Declaration): number | undefined {
  const opener = code.language === 'python' ? ':' : '{';
  for (let index = nameAt; (code.tokens[index]?.from ?? to) < to; index++) {
    if (code.at(index) === opener) return index;
    index = Math.max(index, code.tokens[index]!.partner ?? 0);
  }
  return undefined;
}

function docstringOf(code: Code, declaration: Declaration): Range | undefined {
  const literal = code.literalAt(code.tokens[(bodyOf(code, declaration) ?? -2) + 1]?.from ?? -1);
  return literal?.kind === 'docstring' ? literal : undefined;
}

export function commentAbove(code: Code, line: number): Range | undefined {
  let first = line;
  while (first > 0) {
    const comment = code.literalAt(code.lines[first - 1]!.from + code.indentOf(first - 1).length);
    if (comment?.kind !== 'comment') break;
    first = code.lineOf(comment.from);
  }
  return first < line ? code.spanOf(first, line - 1) : undefined;
}
