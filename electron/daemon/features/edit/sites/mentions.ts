import type { Code } from '../../../workspace/syntax/code.ts';
import type { Declaration } from '../../../workspace/syntax/declarations.ts';
import { isData, isJavaScript } from '../../../workspace/syntax/language.ts';
import { holds, type Range } from '../../../workspace/syntax/range.ts';
import type { Variable } from '../../../workspace/syntax/variable.ts';
import { variablesOf } from '../../../workspace/syntax/variables.ts';
import { holdersAt } from '../members/holders.ts';
import { isCapitalised, type Value } from '../members/value.ts';
import { Values } from '../members/values.ts';
import type { StepOf } from '../plan/step.ts';
import { declarationAt, declaredAt, isInScope, type File } from './file.ts';
import { hitsOfName } from './name-hits.ts';
import { originsOf } from './origins.ts';
import { roleAt } from './roles.ts';
import { rubyLocals } from './ruby-locals.ts';
import type { Mention } from './site.ts';
import { inText } from './text-mentions.ts';
import { isInjected, traitsAt } from './traits.ts';

/** Every place where an old name stands, with what it means there. */
export async function mentionsIn(file: File, { names, what }: StepOf<'rename'>): Promise<Mention[]> {
  const { code } = file;
  const parsed = await variablesOf(code.path, code.text);
  const variables =
    code.language === 'ruby'
      ? names.flatMap((pair) => [pair.old, pair.new].flatMap((name) => rubyLocals(file, name)))
      : (parsed ?? []);
  const byPlace = new Map(variables.map((each) => [each.from, each]));
  const values = new Values(file, variables);
  return names.flatMap(({ old, new: next }) => {
    const namesakes = variables.filter(({ name }) => name === old);
    const locals = namesakes.filter(({ binding, declares }) => binding === 'local' && declares);
    const takers = takersOf(file, locals);
    const originAt = originsOf(file, old, namesakes);
    // A name that is itself renamed is free.
    const isFree = names.some((other) => other.old === next);
    const taken = isFree ? [] : variables.filter(({ name }) => name === next);
    const takenIn = new Set(
      isFree ? [] : file.declarations.filter(({ name }) => name === next).map(({ parent }) => parent),
    );
    return hitsOfName(code, old, what).map((hit): Mention => {
      const place = { ...hit, label: code.path, owner: holdersAt(file, hit.from)[0], isInScope: isInScope(file, hit) };
      const base = { ...place, kind: 'mention' as const, name: old, declares: false };
      const [literal, variable] = [code.literalAt(hit.from), byPlace.get(hit.from)];
      const isText = literal && literal.to >= hit.to && (literal.kind !== 'string' || !isData(code.language));
      if (isText && !variable) return { ...base, ...inText(file, hit, literal, locals) };
      // Ruby's `@size` is two tokens.
      const index = code.indexAt(hit.from) + Number(/^[@#]\w/.test(old));
      const own = variable && literal ? inString(variable) : roleAt(file, index, byPlace, parsed !== undefined);
      const declared = declaredAt(file, index);
      const scope = variable?.binding !== 'import' && variable?.scope;
      const tellsMethods = /^(java|rust)$/.test(code.language) && code.at(index - 1) !== ':';
      return {
        ...base,
        ...own,
        ...originAt(index, own, variable),
        ...(own.declares && traitsAt(file, index, own)),
        holder: holderOf(code, values, index, own),
        collides:
          (declared && takenIn.has(declared.parent)) || (scope && taken.some((other) => clashes(other, scope, hit))),
        isInjected: isInjected(file, declared ?? takers.get(variable?.scope?.from)),
        isPrivate: isJavaScript(code.language) && code.at(index - 1) === '#',
        isMethod: tellsMethods ? /^(\s*\(|::<)/.test(code.text.slice(hit.to, hit.to + 10)) : undefined,
      };
    });
  });
}

/** The functions that have one of these variables as a parameter, by where its scope starts. */
const takersOf = (file: File, locals: Variable[]): Map<number | undefined, Declaration> =>
  new Map(
    locals.flatMap((local) => {
      const around = declarationAt(file, local);
      const isParameter = around && file.code.tokens[file.code.indexAt(local.from)]!.parent === around.parameters;
      return isParameter ? [[local.scope?.from, around] as const] : [];
    }),
  );

/** A variable in a format string or a quoted hint. */
const inString = ({ binding }: Variable): Pick<Mention, 'role'> & Partial<Mention> => ({
  role: binding === 'local' || binding === 'member' ? binding : 'top',
});

/** What a name would be a member of. A keyword is a field of the class that is called. */
function holderOf(code: Code, values: Values, index: number, own: Partial<Mention>): Value | undefined {
  if (own.isKeyword) return isCapitalised(own.callee ?? '') ? { type: own.callee! } : undefined;
  if (own.role === 'key' || (own.isShorthand && own.role !== 'member'))
    return values.literalAt(code.tokens[index]!.parent);
  return own.role === 'member' || own.mayBeMember ? values.holderOf(index) : undefined;
}

/** The new name would hide `other`, or be hidden by it. */
const clashes = (other: Variable, scope: Range, hit: Range): boolean =>
  holds(scope, other) && (!other.scope || holds(other.scope, hit));
