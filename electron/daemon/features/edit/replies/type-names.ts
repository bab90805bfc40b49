import { PYTHON_BUILTINS, PYTHON_IMPORTS } from '../../../workspace/syntax/standard-names.ts';
import { Refusal } from '../../../workspace/writing/replacements.ts';
import { hasTerm } from '../sites/file.ts';
import type { Slot, Untyped } from '../sites/site.ts';
import type { Asking } from './question.ts';

const OFFERED_NAMES = 12;
/** TypeScript's own types that are no values. */
const LIBRARY_TYPE =
  /^(Record|Partial|Required|Readonly\w*|Pick|Omit|Exclude|Extract|NonNullable|ReturnType|Parameters|Awaited|\w+Like|(Async)?(Iterable(Iterator)?|Generator)|PropertyKey|NodeJS|\w+Init)$/;

const hasPart = (whole: string, part: string): boolean => new RegExp(`${part}(?!\\p{Ll})`, 'u').test(whole);

/** Holds a model's type to the names that exist. It may write `Environment` for the file's `BuildEnvironment`, or make a name up. */
export async function knownNames(
  { typeNames }: Untyped,
  { language, instruction }: Asking,
): Promise<(type: string, slot: Slot) => string> {
  const { builtin, browser, node } = (await import('globals')).default;
  const isStandard = (name: string): boolean =>
    language === 'python'
      ? /^(None|True|False)$/.test(name) || PYTHON_BUILTINS.test(name) || PYTHON_IMPORTS.has(name)
      : LIBRARY_TYPE.test(name) || [builtin, browser, node].some((names) => Object.hasOwn(names, name));
  return (type, { elsewhere }) => {
    if (elsewhere && /^(type|object|any|unknown)$/i.test(type) && !hasTerm(instruction, type)) return elsewhere;
    let unknown: string | undefined;
    // A model makes up a member of a class, as `Server.App` for `Server`.
    const own = type.replace(/(?<![\w.])([A-Z]\w*)\.([A-Z]\w*)/g, (whole, holder: string, member: string) =>
      language === 'python' && !typeNames.includes(member) && !hasTerm(instruction, whole) ? holder : whole,
    );
    const known = own.replace(/(?<![\w."'])[A-Z]\w*[a-z]\w*/g, (name) => {
      if (typeNames.includes(name) || hasTerm(instruction, name) || isStandard(name)) return name;
      const near = typeNames.filter((own) => hasPart(own, name) || hasPart(name, own));
      if (near.length !== 1) unknown = name;
      return near[0] ?? name;
    });
    if (!unknown) return known;
    if (elsewhere) return elsewhere;
    const offer = typeNames.length > 0 ? `. It has ${typeNames.slice(0, OFFERED_NAMES).join(', ')}` : '';
    throw new Refusal(`the file has no type ${unknown}${offer}`);
  };
}
