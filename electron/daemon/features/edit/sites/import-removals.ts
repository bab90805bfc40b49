import type { Code } from '../../../workspace/syntax/code.ts';
import { mayNeedReact } from '../../../workspace/syntax/language.ts';
import { holds, rangeAt, type Range } from '../../../workspace/syntax/range.ts';
import { variablesOf } from '../../../workspace/syntax/variables.ts';
import { deletion, listDeletions } from './deletions.ts';
import { hasTerm } from './file.ts';
import { importsIn } from './imports.ts';
import type { Site } from './site.ts';

const lastWordOf = (text: string): string => /[\p{L}\p{N}_$]+(?=\W*$)/u.exec(text)?.[0] ?? '';

/** Takes names out of their imports, and a statement that has no other. An empty term means all that are unused. */
export async function importsToRemove(code: Code, terms: string[], reimported: string[] = []): Promise<Site[]> {
  if (terms.length === 0) return [];
  const statements = importsIn(code);
  const outside = code.tokens.filter(({ from }, index) =>
    code.at(index - 1) !== '.' || code.at(index - 2) === '.' ? !rangeAt(statements, from) : false,
  );
  // A name in quotes may be a type hint or an export.
  const used = new Set(outside.map(({ text }) => text.replace(/^["']|["']$/g, '')));
  if (mayNeedReact(code.language, code.text) && !terms.includes('React')) used.add('React');
  const variables = (await variablesOf(code.path, code.text)) ?? [];
  const imported = variables.filter(({ binding, declares }) => binding === 'import' && declares);
  for (const { name, from } of variables) if (code.literalAt(from) && !rangeAt(statements, from)) used.add(name);
  if (code.language === 'java')
    for (const [, name] of code.text.matchAll(/@(?:link|linkplain|see|throws)\s+(\w+)/g)) used.add(name!);
  for (const name of reimported) if (terms.some((term) => hasTerm(term, name))) used.delete(name);

  return statements.flatMap((statement): Site[] => {
    const text = code.slice(statement);
    const own: string[] =
      code.language === 'java'
        ? (text.match(/\w+(?=;)/g) ?? [])
        : imported.filter((each) => holds(statement, each)).map(({ name }) => name);
    if (code.language === 'rust' && hasTerm(text, 'self')) own.push('self');
    const named = terms
      .filter(
        (term) =>
          term && hasTerm(text, lastWordOf(term)) && term.split(/\W+/).every((word) => !word || hasTerm(text, word)),
      )
      .map(lastWordOf);
    // A term may be the module, and then all that comes from it goes.
    const meant = named.some((name) => own.includes(name)) || own.length === 0 ? named : named.length > 0 ? own : [];
    const unnamed =
      terms.includes('') && !isForItsEffect(code, statement)
        ? own.filter((name) => !used.has(name) && name !== 'self')
        : [];
    // A trait is used by its methods, without its name.
    const mayBeTraits = unnamed.filter(
      (name) => code.language === 'rust' && /^\p{Lu}\p{Ll}/u.test(name) && !meant.includes(name),
    );
    const unused = unnamed.filter((name) => !mayBeTraits.includes(name));
    const gone = [...new Set([...meant.filter((name) => !used.has(name)), ...unused])];
    const left = meant
      .filter((name) => used.has(name))
      .map((name): Site => ({ ...statement, kind: 'left', why: `${name} is still used, so its import stays` }));
    for (const name of mayBeTraits)
      left.push({ ...statement, kind: 'left', why: `${name} may be a trait that is in use` });
    if (gone.length === 0) return left;
    return [
      ...left,
      ...(own.every((name) => gone.includes(name)) ? [deletion(code, statement)] : fromList(code, statement, gone)),
    ];
  });
}

/** It is needed though nothing names it, or a Go path does not tell the name. */
function isForItsEffect(code: Code, statement: Range): boolean {
  const lines = code.slice(code.spanOf(code.lineOf(statement.from), code.lineOf(statement.to - 1)));
  if (code.language === 'go') return /(^|\s)[_.] "|[-.]\w+"/.test(lines);
  return /__future__|^\s*pub\b|\bas _\b|\bnoqa\b|unused-import/.test(lines) || code.path.endsWith('__init__.py');
}

function fromList(code: Code, statement: Range, names: string[]): Site[] {
  const [first, last] = [code.indexAt(statement.from), code.indexAt(statement.to - 1)];
  const indexes = Array.from({ length: last - first + 1 }, (_, at) => first + at);
  const bracket = indexes.find((index) => /^[({]$/.test(code.at(index)));
  const [open, close] =
    bracket === undefined
      ? [indexes.find((index) => code.at(index) === 'import') ?? first, last + 1]
      : [bracket, code.tokens[bracket]!.partner!];
  const items = code.itemsIn(open, close);
  const positions = new Set(items.flatMap(([, end], position) => (names.includes(code.at(end)) ? [position] : [])));
  const cut = (range: Range): Site[] => [{ ...range, kind: 'decided', text: '' }];
  // As in `import React, { useState }`, of which either half may go.
  const hasDefault = bracket !== undefined && code.at(first + 2) === ',';
  if (hasDefault && positions.size === items.length) return cut(code.rangeOf(first + 2, close));
  const head =
    hasDefault && names.includes(code.at(first + 1))
      ? cut({ from: code.tokens[first + 1]!.from, to: code.tokens[bracket]!.from })
      : [];
  return [...head, ...listDeletions(code, open, positions, close)];
}
