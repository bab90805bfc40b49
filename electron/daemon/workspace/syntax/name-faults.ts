import { isJavaScript, languageOf, type Language } from './language.ts';
import { GO_PACKAGES, PYTHON_BUILTINS } from './standard-names.ts';
import type { Variable } from './variable.ts';
import { variablesOf } from './variables.ts';

/** What an edit did to a file's names. Faults that the file had before are not the edit's. */
export interface NameFaults {
  undefined: string[];
  /** Names that were undefined, and are now used less or not at all. */
  replaced: string[];
  reassigned: string[];
  unusedImports: string[];
  /** Variables that Go will not compile. */
  unusedLocals: string[];
}

const namesOf = (variables: Variable[], test: (variable: Variable) => unknown): Set<string> =>
  new Set(variables.filter(test).map(({ name }) => name));

/** Undefined where the language does not let us tell. */
export async function nameFaults(path: string, before: string, after: string): Promise<NameFaults | undefined> {
  const language = languageOf(path);
  const [old, now] = [await variablesOf(path, before), await variablesOf(path, after)];
  if (!old || !now || (language === 'python' && /^from \S+ import \*/m.test(after))) return undefined;
  const gained = (find: (variables: Variable[]) => Set<string>): string[] => {
    const known = find(old);
    return [...find(now)].filter((name) => !known.has(name));
  };
  const unbound = (variables: Variable[]): Set<string> => namesOf(variables, ({ binding }) => !binding);
  const unused = (variables: Variable[]): Set<string> => {
    const used = namesOf(variables, ({ declares }) => !declares);
    return namesOf(variables, ({ binding, name }) => binding === 'import' && !used.has(name));
  };
  const wasBound = namesOf(old, ({ binding }) => binding);
  const dropped = new Map<string, number>();
  for (const [variables, sign] of [
    [old, 1],
    [now, -1],
  ] as const)
    for (const { name, binding } of variables) if (!binding) dropped.set(name, (dropped.get(name) ?? 0) + sign);
  const mayComeFromOutside = await outsideNames(language);
  return {
    undefined: gained(unbound).filter((name) => wasBound.has(name) || !mayComeFromOutside(name)),
    replaced: [...unbound(old)].filter((name) => dropped.get(name)! > 0 && !mayComeFromOutside(name)),
    reassigned: gained((variables) => namesOf(variables, ({ isReassigned }) => isReassigned)),
    unusedLocals:
      language === 'go' ? gained((variables) => unusedInGo(variables, variables === old ? before : after)) : [],
    unusedImports:
      language === 'java'
        ? gained((variables) => unusedInJava(variables === old ? before : after)).filter((name) =>
            before.includes(name),
          )
        : gained(unused).filter((name) => wasBound.has(name)),
  };
}

/** Its imports are types, and so no variables. A name in a comment may be a link, which needs its import too. */
function unusedInJava(text: string): Set<string> {
  const imports = /^import .*\.(\w+);/gm;
  const used = new Set(text.replace(imports, '').match(/\w+/g));
  return new Set([...text.matchAll(imports)].map(([, name]) => name!).filter((name) => !used.has(name)));
}

function unusedInGo(variables: Variable[], text: string): Set<string> {
  const keyOf = ({ name, scope }: Variable): string => `${name} ${scope?.from}`;
  const used = new Set(variables.filter(({ declares }) => !declares).map(keyOf));
  // A parameter may go unused.
  const isAssigned = ({ to }: Variable): boolean => /^(, *\w+)* *:=/.test(text.slice(to, to + 200));
  return namesOf(variables, (each) => each.declares && each.name !== '_' && !used.has(keyOf(each)) && isAssigned(each));
}

async function outsideNames(language: Language): Promise<(name: string) => boolean> {
  if (language === 'python') return (name) => PYTHON_BUILTINS.test(name);
  // In the other languages a name may come from another file of the package.
  if (!isJavaScript(language)) return (name) => language !== 'go' || !GO_PACKAGES.has(name);
  const { builtin, browser, node, jest, mocha } = (await import('globals')).default;
  return (name) =>
    name === 'arguments' || [builtin, browser, node, jest, mocha].some((names) => Object.hasOwn(names, name));
}
