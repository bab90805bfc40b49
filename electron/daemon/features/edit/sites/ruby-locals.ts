import { holds } from '../../../workspace/syntax/range.ts';
import type { Variable } from '../../../workspace/syntax/variable.ts';
import { declarationAt, hitsOf, type File } from './file.ts';

/** Ruby has no parser here. A bare name is local in a method that takes it, assigns to it or hands it to a block. */
export function rubyLocals(file: File, name: string): Variable[] {
  const { code } = file;
  if (!/^[\p{Ll}_]/u.test(name)) return [];
  const bare = hitsOf(code.text, name).flatMap((hit) => {
    const [method, index] = [declarationAt(file, hit), code.indexAt(hit.from)];
    if (!method || !/^(method|function)$/.test(method.kind) || code.literalAt(hit.from) || index === method.nameAt)
      return [];
    const before = code.text.slice(code.lines[code.lineOf(hit.from)]!.from, hit.from);
    const after = code.text.slice(hit.to, code.lines[code.lineOf(hit.from)]!.to);
    const isParameter =
      method.parameters !== undefined &&
      code.tokens[index]!.parent === method.parameters &&
      /^[(,*&]$/.test(code.at(index - 1));
    if (/((?<!\.)\.|[@:$])$/.test(before) || (/^[:(?!]/.test(after) && !isParameter)) return [];
    const declares =
      isParameter ||
      /^(, *\w+)* *(\|\|)?=(?![=~>])/.test(after) ||
      /(\bdo|\{) *\|[^|]*$|\brescue\b.*=> *$/.test(before);
    return [{ ...hit, name, binding: 'local' as const, scope: method, declares }];
  });
  const declared = bare.filter(({ declares }) => declares);
  return bare.filter((each) => declared.some(({ scope, from }) => from <= each.from && holds(scope, each)));
}
