import { lettersOf, literalPattern } from '../../../contract/text.ts';
import type { Code } from '../../workspace/syntax/code.ts';
import { isJavaScript, type Language } from '../../workspace/syntax/language.ts';
import type { NameFaults } from '../../workspace/syntax/name-faults.ts';
import type { Splice } from '../../workspace/syntax/range.ts';
import { GO_PACKAGES, PYTHON_IMPORTS } from '../../workspace/syntax/standard-names.ts';
import { importsToRemove } from './sites/import-removals.ts';
import { hasTerm, hitsOf } from './sites/file.ts';
import { addedImport, extendedImport, importsIn } from './sites/imports.ts';

/** A Python block whose statements have all gone needs a `pass`. */
export function emptyBlocks(code: Code): Splice[] {
  let start = 0;
  return code.tokens.flatMap(({ text, parent, line }, index) => {
    const isCarriedOn = code.at(index - 1) === '\\' || /^[)\]}]$/.test(text);
    if (parent === undefined && code.startsLine(index) && !isCarriedOn) start = line;
    if (text !== ':' || parent !== undefined || !code.endsLine(index)) return [];
    const indent = code.indentOf(start);
    if (code.indentOf(code.tokens[index + 1]?.line ?? -1).length > indent.length) return [];
    const from = Math.min(code.lines[line]!.to, code.text.length);
    return [{ from, to: from, text: `${indent}${/\n([ \t]+)\S/.exec(code.text)?.[1] ?? '    '}pass\n` }];
  });
}

/** The imports that an edit needs, where the instruction or the standard library says which. Go also refuses unused ones. */
export async function importMends(code: Code, faults: NameFaults, instruction: string): Promise<Splice[]> {
  const statements = faults.undefined.flatMap((name) => importOf(name, code.language, instruction) ?? []);
  const described = faults.undefined.filter(
    (name) => isJavaScript(code.language) && !importOf(name, code.language, instruction),
  );
  const typing = statements.flatMap((each) => /^from typing import (\w+)$/.exec(each)?.[1] ?? []).sort();
  const merged = [
    ...statements.filter((each) => !each.startsWith('from typing ')),
    ...(typing.length > 0 ? [`from typing import ${typing.join(', ')}`] : []),
  ];
  const unused = code.language === 'go' ? await importsToRemove(code, faults.unusedImports) : [];
  return [
    ...[...new Set(merged)].map((each) => addedImport(code, each)),
    ...described.slice(0, 1).flatMap((name) => describedImport(code, name, instruction)),
    ...unused.filter((site) => site.kind === 'decided'),
  ];
}

/** The classes that the instruction gives by their full name, and that an edit of Java has come to use. */
export const javaImports = (code: Code, before: string, instruction: string): Splice[] =>
  [...new Map([...instruction.matchAll(/\b((?:[a-z]\w*\.){2,})([A-Z]\w+)/g)].map((each) => [each[0], each])).values()]
    .filter(([full, owner, name]) => {
      const isAtHand = owner === 'java.lang.' || code.text.includes(`package ${owner!.slice(0, -1)};`);
      return !isAtHand && hasTerm(code.text, name!) && !hasTerm(before, name!) && !code.text.includes(full);
    })
    .map(([full]) => addedImport(code, `import ${full};`));

/** The module that the instruction quotes nearest to a name. */
function moduleFor(name: string, instruction: string): string | undefined {
  const at = hitsOf(instruction, name).map(({ from }) => from);
  const distance = ({ index }: RegExpExecArray): number => Math.min(...at.map((from) => Math.abs(index - from)));
  const quoted = [...instruction.matchAll(/(?<![\w([=])(['"])([a-z@][\w./:@-]*)\1(?![\w)\]])/g)];
  return at.length > 0 ? quoted.sort((a, b) => distance(a) - distance(b))[0]?.[2] : undefined;
}

/** An import that the edit has given the name of another module, which the instruction quotes, is to load that module. */
export function movedImports(code: Code, before: string, instruction: string): Splice[] {
  return importsIn(code).flatMap((range) => {
    const [, name, source] =
      /^\w+ (?:\* as )?([\w$]+) (?:from |= require\()['"]([^'"]+)/d.exec(code.slice(range))?.indices ?? [];
    const own = name && code.slice(range).slice(...name);
    const module = own && !hasTerm(before, own) && moduleFor(own, instruction);
    return module && lettersOf(module) === lettersOf(own)
      ? [{ from: range.from + source![0], to: range.from + source![1], text: module }]
      : [];
  });
}

/** The import of a script's name from the module that the instruction quotes for it, in the file's own style. */
function describedImport(code: Code, name: string, instruction: string): Splice[] {
  const module = moduleFor(name, instruction);
  if (!module) return [];
  // A module's default export goes by the module's name.
  const isDefault = lettersOf(module) === lettersOf(name);
  const [like = "import '';"] = importsIn(code).map((range) => code.slice(range));
  const [quote, end] = [/['"]/.exec(like)?.[0] ?? "'", like.endsWith(';') ? ';' : ''];
  const [binding, source] = [isDefault ? name : `{ ${name} }`, quote + module + quote];
  const keyword = /^(const|let|var)\b/.exec(like)?.[0];
  const statement = (keyword ? `${keyword} ${binding} = require(${source})` : `import ${binding} from ${source}`) + end;
  return extendedImport(code, statement) ?? [addedImport(code, statement)];
}

function importOf(name: string, language: Language, instruction: string): string | undefined {
  const word = literalPattern(name);
  const spelled = (pattern: string): string | undefined => new RegExp(pattern).exec(instruction)?.[0];
  if (language === 'go') return GO_PACKAGES.has(name) ? `import "${GO_PACKAGES.get(name)}"` : undefined;
  if (isJavaScript(language))
    return spelled(
      `import (${word}|\\* as ${word}|\\{[\\w ,]*\\b${word}\\b[\\w ,]*\\}) from ['"][^'"]+['"];?|(const|var) (${word}|\\{ ?${word} ?\\}) = require\\(['"][^'"]+['"]\\);?`,
    );
  if (language !== 'python') return undefined;
  return (
    spelled(`from [\\w.]+ import ${word}\\b`) ??
    spelled(`\\bimport ([\\w.]+ as )?${word}(?=\`)`) ??
    PYTHON_IMPORTS.get(name)
  );
}
