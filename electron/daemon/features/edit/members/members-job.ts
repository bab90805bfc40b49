import { Code } from '../../../workspace/syntax/code.ts';
import { declarationsOf } from '../../../workspace/syntax/declarations.ts';
import { variablesOf } from '../../../workspace/syntax/variables.ts';
import { declaredAt } from '../sites/file.ts';
import { roleAt } from '../sites/roles.ts';
import { anonymousAt, basesOf, holdersAt, typeNameOf } from './holders.ts';
import { typeAt } from './spelled-types.ts';
import { isWord, type Value } from './value.ts';
import { Values } from './values.ts';

export interface Type {
  name: string;
  bases: string[];
  /** What it holds, if it is a list or map under another name. */
  element?: Value;
  /** Every type that has these methods is one of its kind, as with Go's interfaces. */
  methods?: string[];
}

export interface Member {
  label: string;
  /** Empty for a name at the top of a file. */
  owner: string;
  name: string;
  value?: Value;
  parameters?: (Value | undefined)[];
  /** A namesake in a base is the same member. In Go and Java, a field only hides it. */
  overrides: boolean;
}

/** The types that a file declares or adds to, and their members. */
export async function run({ label, text }: { label: string; text: string }): Promise<[Type[], Member[]]> {
  const code = await Code.of(label, text);
  const file = { code, declarations: await declarationsOf(code), scopeNames: [] };
  const variables = await variablesOf(label, text);
  const byPlace = new Map(variables?.map((each) => [each.from, each]));
  const values = new Values(file, variables ?? []);
  const types = file.declarations.flatMap((each): Type[] => {
    const name = typeNameOf(code, each);
    if (!name) return [];
    const isGoType = code.language === 'go' && each.kind === 'class';
    const element = isGoType ? typeAt(code, each.nameAt + 1)?.element : undefined;
    const methods = isGoType && code.at(each.nameAt + 1) === 'interface' ? [] : undefined;
    return [{ name, bases: basesOf(code, each), element, methods }];
  });
  const interfaces = new Map(types.flatMap(({ name, methods }) => (methods ? [[name, methods]] : [])));
  const members: Member[] = [];
  code.tokens.forEach(({ text: name, from }, index) => {
    const anonymous = anonymousAt(code, index);
    if (anonymous) types.push({ name: anonymous[0], bases: [anonymous[1]] });
    if (!isWord(name) || code.literalAt(from)) return;
    const { role, declares } = roleAt(file, index, byPlace, variables !== undefined);
    const declaration = declaredAt(file, index);
    if (!declares || role === 'local' || /^(class|block)$/.test(declaration?.kind ?? '')) return;
    const owner = role === 'member' ? holdersAt(file, from)[0] : '';
    if (owner === undefined) return;
    interfaces.get(owner)?.push(name);
    members.push({
      label,
      owner,
      name,
      value: values.declaredAt(index),
      parameters: values.parametersAt(index),
      overrides: declaration?.parameters !== undefined || !/^(go|java|rust)$/.test(code.language),
    });
  });
  return [types, members];
}
