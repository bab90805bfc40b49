import type { Code } from '../../../workspace/syntax/code.ts';
import { holds, type Range } from '../../../workspace/syntax/range.ts';
import type { Variable } from '../../../workspace/syntax/variable.ts';
import { declarationAt, hitsOf, type File } from './file.ts';

/** Ruby has no parser here. A bare name is local in a method or block that takes it, assigns to it or hands it to a block. */
export function rubyLocals(file: File, name: string): Variable[] {
  const { code } = file;
  if (!/^[\p{Ll}_]/u.test(name)) return [];
  const bare = hitsOf(code.text, name).flatMap((hit) => {
    const [around, index] = [declarationAt(file, hit), code.indexAt(hit.from)];
    if (code.literalAt(hit.from) || index === around?.nameAt) return [];
    const method = /^(method|function)$/.test(around?.kind ?? '') ? around : undefined;
    const before = code.text.slice(code.lines[code.lineOf(hit.from)]!.from, hit.from);
    const after = code.text.slice(hit.to, code.lines[code.lineOf(hit.from)]!.to);
    const isParameter =
      method?.parameters !== undefined &&
      code.tokens[index]!.parent === method.parameters &&
      /^[(,*&]$/.test(code.at(index - 1));
    if (/((?<!\.)\.|[@:$])$/.test(before) || (/^[:(?!]/.test(after) && !isParameter)) return [];
    const declares =
      isParameter ||
      /^(, *\w+)* *(\|\|)?=(?![=~>])/.test(after) ||
      /(\bdo|\{) *\|[^|]*$|\brescue\b.*=> *$/.test(before);
    const scope = method ?? (declares ? restOfBlock(code, hit) : hit);
    return [{ ...hit, name, binding: 'local' as const, scope, declares, method }];
  });
  const declared = bare.filter(({ declares }) => declares);
  return bare.filter((each) =>
    declared.some(({ scope, from, method }) => from <= each.from && method === each.method && holds(scope, each)),
  );
}

/** From a line to the next one that is indented less. */
function restOfBlock(code: Code, { from }: Range): Range {
  const first = code.lineOf(from);
  const { length } = code.indentOf(first);
  let last = first;
  while (last + 1 < code.lines.length && (!code.line(last + 1).trim() || code.indentOf(last + 1).length >= length))
    last++;
  return code.spanOf(first, last);
}
