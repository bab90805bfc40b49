import { literalPattern } from '../../../contract/text.ts';
import type { Code } from '../../workspace/syntax/code.ts';
import { isJavaScript, type Language } from '../../workspace/syntax/language.ts';
import type { NameFaults } from '../../workspace/syntax/name-faults.ts';
import type { Splice } from '../../workspace/syntax/range.ts';
import { GO_PACKAGES, PYTHON_IMPORTS } from '../../workspace/syntax/standard-names.ts';
import { importsToRemove } from './sites/import-removals.ts';
import { addedImport } from './sites/imports.ts';

/** A Python block whose statements have all gone needs a `pass`. */
export function emptyBlocks(code: Code): Splice[] {
  let start = 0;
  return code.tokens.flatMap(({ text, parent, line }, index) => {
    if (parent === undefined && code.startsLine(index) && /^\w/.test(text)) start = line;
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
  const typing = statements.flatMap((each) => /^from typing import (\w+)$/.exec(each)?.[1] ?? []).sort();
  const merged = [
    ...statements.filter((each) => !each.startsWith('from typing ')),
    ...(typing.length > 0 ? [`from typing import ${typing.join(', ')}`] : []),
  ];
  const unused = code.language === 'go' ? await importsToRemove(code, faults.unusedImports) : [];
  return [
    ...[...new Set(merged)].map((each) => addedImport(code, each)),
    ...unused.filter((site) => site.kind === 'decided'),
  ];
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
