import type { Range } from '../../../workspace/syntax/range.ts';
import { isInScope, type File } from './file.ts';

/** A parameter goes from its function and from the calls of that, by name or by position. */
export function argumentsIn(file: File, hits: Range[], remove: (open: number, position: number) => void): void {
  const { code, declarations } = file;
  const isNamedBy = ([first]: [number, number], index: number): boolean =>
    first === index || (first + 1 === index && code.at(first) === '*');
  for (const hit of hits) {
    const index = code.indexAt(hit.from);
    const open = code.tokens[index]!.parent;
    if (open === undefined) continue;
    const items = code.itemsIn(open);
    const position = items.findIndex(([first, last]) => first <= index && index <= last);
    const owner = declarations.find(({ parameters }) => parameters === open);
    const isMeant = isInScope(file, hit) || file.scopeNames.includes(code.at(open - 1));
    if (position === -1 || !isMeant) continue;
    const [first, last] = items[position]!;
    const isParameter = owner && (isNamedBy(items[position]!, index) || last === index);
    const isPassed = code.at(open) !== '[' && first === index && (/^[=:]$/.test(code.at(index + 1)) || first === last);
    const isStatement = code.at(open) === '{' && items.length === 1 && code.at(index + 1) === '=';
    if ((!isParameter && !isPassed) || isStatement) continue;
    remove(open, position);
    if (!isParameter) continue;
    // Python's `*` may not come last.
    const before = items[position - 1];
    if (before && before[0] === before[1] && code.at(before[0]) === '*' && position === items.length - 1)
      remove(open, position - 1);
    if (items.slice(0, position).some(([start]) => code.at(start) === '*')) continue;
    const passedAt = position - (/^&?(mut )?(self|cls)$/.test(code.slice(code.rangeOf(...items[0]!))) ? 1 : 0);
    code.tokens.forEach(({ text }, at) => {
      const given = text === owner.name && code.at(at + 1) === '(' && at + 1 !== open && code.itemsIn(at + 1)[passedAt];
      if (given && code.at(given[0] + 1) !== '=' && !declarations.some(({ parameters }) => parameters === at + 1))
        remove(at + 1, passedAt);
    });
  }
}
