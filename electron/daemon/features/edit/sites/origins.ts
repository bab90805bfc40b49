// Where a name comes from, if not from the files that are edited.
import type { Code } from '../../../workspace/syntax/code.ts';
import { rangeAt, type Range } from '../../../workspace/syntax/range.ts';
import { isStandardModule } from '../../../workspace/syntax/standard-names.ts';
import type { Variable } from '../../../workspace/syntax/variable.ts';
import { hasTerm, type File } from './file.ts';
import { importsIn } from './imports.ts';
import type { Mention } from './site.ts';

type Origin = Pick<Mention, 'source' | 'isGlobal' | 'isOfLibrary'>;

/** For each token that is this name. `namesakes` are the file's variables of it. */
export function originsOf(
  file: File,
  name: string,
  namesakes: Variable[],
): (index: number, own: Partial<Mention>, variable?: Variable) => Origin {
  const { code, declarations } = file;
  const statements = importsIn(code);
  const imports = statements.map((each) => code.slice(each));
  const source = sourceOf(code, statements, namesakes);
  const isForeignToModule =
    /^(python|typescript)$/.test(code.language) &&
    imports.length > 0 &&
    !declarations.some((each) => each.name === name) &&
    !namesakes.some(({ binding }) => binding) &&
    !imports.some((each) => hasTerm(each, name) || /import \*$/m.test(each));
  return (index, { role, root }, variable) => {
    const { from } = code.tokens[index]!;
    const path = /\b(std|core|alloc)::(\w+::)*$/.exec(code.text.slice(Math.max(0, from - 40), from));
    return {
      source: variable?.binding === 'import' ? source : path?.slice(1, 2),
      isGlobal: role === 'top' && isForeignToModule && !isExportedFrom(code, index),
      isOfLibrary: root !== undefined && isStandardModule(code.language, root, imports),
    };
  };
}

function sourceOf(code: Code, imports: Range[], namesakes: Variable[]): string[] | undefined {
  const imported = namesakes.find(({ binding, declares }) => binding === 'import' && declares);
  const statement = imported && rangeAt(imports, imported.from);
  const path = statement && /^(?:from|use) ([\w:.]+)|["'](.+)["']/.exec(code.slice(statement))?.slice(1).join('');
  return path && !/^([.~#$]|@\/|(crate|super|self)\b)/.test(path) ? path.split(/\W+/) : undefined;
}

/** As in `export { name } from './a.js'`. */
function isExportedFrom(code: Code, index: number): boolean {
  const list = code.tokens[code.tokens[index]!.parent ?? -1];
  return list?.partner !== undefined && code.at(list.partner + 1) === 'from';
}
