import type { Code } from '../../../workspace/syntax/code.ts';
import type { Range, Splice } from '../../../workspace/syntax/range.ts';

const IMPORT =
  /^(import\b(?!\s*[(.])|from \S+ import\b|(pub(\(\w+\))? )?use [\w:{\\]|using [\w.= ]+;|# ?include\b|require(_relative)?\b|(const|let|var) [^=]+= require\()/;

/** The import statements. In Go's list of imports, each line is one. */
export function importsIn(code: Code): Range[] {
  const found: Range[] = [];
  for (let index = 0; index < code.tokens.length; index++) {
    if (!code.startsLine(index)) continue;
    const { line, parent } = code.tokens[index]!;
    const isListed = code.language === 'go' && parent !== undefined && code.at(parent - 1) === 'import';
    // The names that `require` gives may take several lines.
    const close = code.at(index + 1) === '{' ? code.tokens[index + 1]!.partner : undefined;
    const head = code.slice(code.spanOf(line, close === undefined ? line : code.tokens[close]!.line));
    if (!isListed && !IMPORT.test(head.trimStart())) continue;
    const end = code.endOfStatement(index);
    found.push(code.rangeOf(index, end));
    index = end;
  }
  return found;
}

/** The names that an import may bring. A dotted path and Go's quoted one are taken apart. */
export const namesBroughtBy = (statement: string): string[] =>
  (statement.replace(/\bfrom\s+\S+|\brequire\(.*?\)/g, '').match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? []).filter(
    (word) => !/^(import|as|type|static|use|using|const|let|var)$/.test(word),
  );

/** Its module, and what it takes from there by name. The list ends at the offset `end`. */
function listOf(statement: string): { module: string; names: string[]; end: number } | undefined {
  const found =
    /^from (?<module>\S+) import \(?(?<list>[\w\s,]*\w)[\s,]*\)?$/d.exec(statement) ??
    /^(?:import (?:[\w$]+, )?|(?:const|let|var) )\{(?<list>[\w$\s,:]*[\w$])[\s,]*\} (?:from |= require\()['"](?<module>[^'"]+)/d.exec(
      statement,
    );
  if (!found) return undefined;
  const { module, list } = found.groups as { module: string; list: string };
  return { module, names: list.trim().split(/\s*,\s*/), end: found.indices!.groups!.list![1] };
}

/** Adds a statement's names to the list that the file already takes from its module. Undefined if there is none. */
export function extendedImport(code: Code, statement: string): Splice[] | undefined {
  const wanted = listOf(statement);
  if (!wanted || /^import [\w$]/.test(statement)) return undefined;
  const lists = importsIn(code).flatMap((range) => {
    const list = code.indentOf(code.lineOf(range.from)) === '' ? listOf(code.slice(range)) : undefined;
    return list?.module === wanted.module ? { ...list, from: range.from, at: range.from + list.end } : [];
  });
  if (!lists[0]) return undefined;
  const { from, at } = lists[0];
  const gap = /\n[ \t]*(?=[^,\n]*$)/.exec(code.slice({ from, to: at }))?.[0] ?? ' ';
  const missing = wanted.names.filter((name) => !lists.some(({ names }) => names.includes(name)));
  return missing.length > 0 ? [{ from: at, to: at, text: missing.map((name) => `,${gap}${name}`).join('') }] : [];
}

/** Where the first line may go: after what the system or the language needs to have first. */
export const startOf = (code: Code): number =>
  /^(#!(?!\[).*\n)?(#.*coding[:=].*\n)?(<\?(php|xml).*\n)?/.exec(code.text)![0].length;

/** Adds an import to the first group of them: in its place if that is sorted, and else at its end. */
export function addedImport(code: Code, statement: string): Splice {
  const imports = importsIn(code).filter(
    ({ from }) => code.language === 'go' || code.indentOf(code.lineOf(from)) === '',
  );
  const insertion = (line: number, text: string): Splice => {
    const from = Math.min(code.lines[line]?.from ?? Infinity, code.text.length);
    return { from, to: from, text: from > 0 && code.text[from - 1] !== '\n' ? `\n${text}` : `${text}\n` };
  };
  const ordinary = imports.filter((each) => !code.slice(each).includes('__future__'));
  if (statement.includes('__future__') || ordinary.length === 0) {
    const head = code.tokens.findIndex(
      ({ from, text, line }) =>
        code.literalAt(from)?.kind !== 'docstring' &&
        !/^(package |<\?|['"]use |from __future__ )/.test(code.line(line)) &&
        text,
    );
    const isFirst = head === 0 || code.tokens.length === 0;
    const last = code.tokens.at(head === -1 ? -1 : head - 1);
    if (isFirst) return insertion(firstLineOfCode(code), `${statement}\n`);
    return insertion(code.lineOf(last!.to - 1) + 1, `\n${statement}`);
  }
  const gap = ordinary.findIndex(
    (each, at) => at > 0 && /\n\s*\n/.test(code.text.slice(ordinary[at - 1]!.to, each.from)),
  );
  const group = gap === -1 ? ordinary : ordinary.slice(0, gap);
  const isListed = code.language === 'go' && !code.slice(group[0]!).startsWith('import');
  const text = isListed ? statement.replace(/^import\s+/, '') : statement;
  // Python sorts plain imports before those with `from`.
  const keyOf = (line: string): string => line.replace(/^from/, 'z');
  const keys = group.map((each) => keyOf(code.slice(each)));
  // One import shows no order, but gofmt wants one.
  const isSorted =
    (keys.length > 1 || code.language === 'go') && keys.every((key, at) => at === 0 || keys[at - 1]! <= key);
  const next = isSorted ? group[keys.findIndex((key) => key > keyOf(text))] : undefined;
  // One `var` may go on to require more.
  let last = code.indexAt(group.at(-1)!.to - 1);
  while (code.tokens[last + 1] && [last, last + 1].some((index) => code.at(index) === ','))
    last = code.endOfStatement(last + 1);
  const line = next ? code.lineOf(next.from) : code.tokens[last]!.line + 1;
  return insertion(line, code.indentOf(code.lineOf(group[0]!.from)) + text);
}

/** After a header comment, but before a comment that belongs to the first statement. */
export function firstLineOfCode(code: Code): number {
  let line = code.tokens[0]?.line ?? code.lines.length - 1;
  const top = code.lineOf(startOf(code));
  while (line > top && code.line(line - 1).trim()) line--;
  return Math.max(line, top);
}
