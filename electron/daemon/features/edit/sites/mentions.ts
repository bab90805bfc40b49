import { posix } from 'node:path';
import type { Code } from '../../../workspace/syntax/code.ts';
import type { Declaration } from '../../../workspace/syntax/declarations.ts';
import { isData, isJavaScript, isProse } from '../../../workspace/syntax/language.ts';
import { holds, rangeAt, type Range } from '../../../workspace/syntax/range.ts';
import { isStandardModule } from '../../../workspace/syntax/standard-names.ts';
import type { Variable } from '../../../workspace/syntax/variable.ts';
import { variablesOf } from '../../../workspace/syntax/variables.ts';
import { holdersAt } from '../members/holders.ts';
import { isCapitalised, type Value } from '../members/value.ts';
import { Values } from '../members/values.ts';
import type { StepOf } from '../plan/step.ts';
import { declarationAt, declaredAt, hasTerm, hitsOf, isInScope, moduleNamesOf, withDoc, type File } from './file.ts';
import { importsIn } from './imports.ts';
import { roleAt } from './roles.ts';
import { rubyLocals } from './ruby-locals.ts';
import type { Mention } from './site.ts';

/** Every place where an old name stands, with what it means there. A file's name or an address is no mention. */
export async function mentionsIn(file: File, { names, what }: StepOf<'rename'>): Promise<Mention[]> {
  const { code } = file;
  const parsed = await variablesOf(code.path, code.text);
  const variables =
    code.language === 'ruby'
      ? names.flatMap((pair) => [pair.old, pair.new].flatMap((name) => rubyLocals(file, name)))
      : parsed;
  const byPlace = new Map(variables?.map((each) => [each.from, each]));
  const imports = importsIn(code).map((each) => code.slice(each));
  const values = new Values(file, variables ?? []);
  const byName = new Map<string, Variable[]>();
  for (const each of variables ?? []) (byName.get(each.name) ?? byName.set(each.name, []).get(each.name)!).push(each);
  const named = (name: string): Variable[] => byName.get(name) ?? [];
  return names.flatMap(({ old, new: next }) => {
    const locals = named(old).filter(({ binding, declares }) => binding === 'local' && declares);
    const taken = names.some((other) => other.old === next) ? [] : named(next);
    const isDeclaredTwice = (owner: object | undefined): boolean =>
      !names.some((other) => other.old === next) &&
      file.declarations.some(({ name, parent }) => name === next && parent === owner);
    // In Ruby, `empty?` is another name than `empty`.
    const isLonger = ({ to }: Range): boolean =>
      code.language === 'ruby' && !code.literalAt(to) && /^[?!](?!=)/.test(code.text.slice(to, to + 2));
    // Nor is a Rust module the function or value that it is named after.
    const isModule = ({ from, to }: Range): boolean =>
      code.language === 'rust' &&
      !/^(any|class)$/.test(what) &&
      /^\p{Ll}/u.test(old) &&
      (code.at(code.indexAt(from) - 1) === 'mod' || /^::[^<]/.test(code.text.slice(to, to + 3)));
    const hits = hitsOf(code.text, old).filter(
      (hit) => !isInPath(file, hit, old) && !isLonger(hit) && !isModule(hit) && !isPackage(code, hit),
    );
    const isDeclared = file.declarations.some(({ name }) => name === old);
    const takers = new Map(
      locals.flatMap((local): [number | undefined, Declaration][] => {
        const around = declarationAt(file, local);
        const isParameter = around && code.tokens[code.indexAt(local.from)]!.parent === around.parameters;
        return isParameter ? [[local.scope?.from, around]] : [];
      }),
    );
    const source = sourceOf(file, named(old));
    const isForeignToModule =
      /^(python|typescript)$/.test(code.language) &&
      imports.length > 0 &&
      !isDeclared &&
      !named(old).some(({ binding }) => binding) &&
      !imports.some((each) => hasTerm(each, old) || /import \*$/m.test(each));
    return hits.map((hit): Mention => {
      const place = { ...hit, label: code.path, owner: holdersAt(file, hit.from)[0], isInScope: isInScope(file, hit) };
      const base = { ...place, kind: 'mention' as const, name: old, declares: false };
      const literal = code.literalAt(hit.from);
      const isText = literal && literal.to >= hit.to && (literal.kind !== 'string' || !isData(code.language));
      if (isText && !byPlace.has(hit.from)) {
        const around = declarationAt(file, hit);
        const hasLocal = around && locals.some((each) => holds(around, each));
        const localIn = hasLocal ? (around.kind === 'class' ? 'class' : 'function') : undefined;
        const role = literal.kind === 'string' ? 'string' : 'comment';
        // A compiled language looks a member up only by reflection.
        const mayLookUp =
          !/^(go|java|rust)$/.test(code.language) || /Field|Method/.test(code.line(code.lineOf(hit.from)));
        const isWholeString =
          role === 'string' && mayLookUp && code.slice(literal.whole ?? literal).slice(1, -1) === old;
        const receiver = /(\w+)(?:[.#]|::)$/.exec(code.text.slice(Math.max(0, hit.from - 100), hit.from))?.[1];
        return { ...base, role, receiver, isMarked: isMarked(file, hit, literal), localIn, isWholeString };
      }
      // Ruby's `@size` is two tokens.
      const index = code.indexAt(hit.from) + Number(/^[@#]\w/.test(old));
      const own =
        byPlace.has(hit.from) && code.literalAt(hit.from)
          ? inString(byPlace.get(hit.from)!)
          : roleAt(file, index, byPlace, parsed !== undefined);
      const variable = byPlace.get(hit.from);
      if (own.role === 'top' && !own.declares && !variable?.binding && isUseOf(file, locals, hit)) own.role = 'local';
      const declared = declaredAt(file, index);
      const head = declared ? code.text.slice(declared.from, hit.from) : '';
      const scope = variable?.binding !== 'import' && variable?.scope;
      const collides =
        (declared && isDeclaredTwice(declared.parent)) || (scope && taken.some((other) => clashes(other, scope, hit)));
      const tellsMethods = /^(java|rust)$/.test(code.language) && code.at(index - 1) !== ':';
      return {
        ...base,
        ...own,
        collides,
        isUnbound:
          code.language === 'go' &&
          own.role === 'top' &&
          variable?.binding !== 'import' &&
          code.tokens[index]!.parent !== undefined &&
          !isDeclared,
        isOfLibrary: own.root !== undefined && isStandardModule(code.language, own.root, imports),
        modules: own.declares && own.role === 'top' ? moduleNamesOf(code) : undefined,
        isInjected: code.language === 'python' && isInjected(file, declared ?? takers.get(variable?.scope?.from)),
        isGlobal: own.role === 'top' && isForeignToModule && !isExportedFrom(code, index),
        holder: holderOf(code, values, index, own),
        isPrivate: isJavaScript(code.language) && code.at(index - 1) === '#',
        isCallable: declared?.parameters !== undefined && !/property\b|\.setter\b|\b[gs]et $/.test(head),
        isOverride: /@[Oo]verride\b|\boverride /.test(head),
        isMethod: tellsMethods ? /^(\s*\(|::<)/.test(code.text.slice(hit.to, hit.to + 10)) : undefined,
        reach: own.declares ? reachOf(code, index, own.role) : undefined,
        namesFile:
          declared?.kind === 'class' &&
          code.language === 'java' &&
          declared.isPublic &&
          posix.parse(code.path).name === old,
        source:
          variable?.binding === 'import'
            ? source
            : /\b(std|core|alloc)::(\w+::)*$/.exec(code.text.slice(Math.max(0, hit.from - 40), hit.from))?.slice(1, 2),
        isOfInstance:
          isJavaScript(code.language) && (own.receiver === 'this' || isInClass(code, declarationAt(file, hit))),
      };
    });
  });
}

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

/**
 * Where the parser has lost its way, as in some of Go's `switch` and `range`, it skips names and ends scopes early. The
 * brackets still tell which local a bare name is.
 */
function isUseOf(file: File, locals: Variable[], hit: Range): boolean {
  const { code } = file;
  const reachOf = (local: Variable): Range | undefined => {
    const index = code.indexAt(local.from);
    const [open, around] = [code.tokens[index]!.parent, declarationAt(file, local)];
    if (open === undefined) return local.scope;
    if (open === around?.parameters) return around;
    const isStatement =
      code.at(open) === '{' &&
      !/^\W*(else )?(for|if|switch|while|match|try|catch)\b|=>|\|/.test(code.line(code.tokens[index]!.line));
    return isStatement ? code.rangeOf(open, code.tokens[open]!.partner ?? open) : local.scope;
  };
  const isOther = code.language === 'java' ? /^\s*\(/ : /^(!\s*[([{]|::)/;
  return (
    /^(go|rust|java)$/.test(code.language) &&
    !isOther.test(code.text.slice(hit.to, hit.to + 10)) &&
    locals.some((local) => local.from < hit.from && holds(reachOf(local) ?? local, hit))
  );
}

/** A fixture, or a test, which takes fixtures by their names. */
const isInjected = ({ code }: File, own: Declaration | undefined): boolean =>
  own !== undefined &&
  (own.name.startsWith('test') ||
    /^\s*@(pytest\.)?fixture\b/m.test(code.text.slice(own.from, code.lines[own.line]!.from)));

/** Where a member can be used, if not everywhere. */
function reachOf(code: Code, index: number, role: Mention['role']): Mention['reach'] {
  if (role !== 'member') return undefined;
  const { text, line, from } = code.tokens[index]!;
  const head = code.text.slice(code.lines[line]!.from, from);
  if (code.language === 'go') return isCapitalised(text) ? undefined : 'folder';
  const isRustField = code.language === 'rust' && head.trim() === '' && code.at(index + 1) === ':';
  return isRustField ? 'folder' : /\bprivate |#$/.test(head) && code.language !== 'ruby' ? 'file' : undefined;
}

/** A part of a Java package's name, such as `charset` in `java.nio.charset.Charset`. */
function isPackage(code: Code, { from, to }: Range): boolean {
  if (code.language !== 'java' || isCapitalised(code.text[from]!)) return false;
  const before = code.text.slice(code.lines[code.lineOf(from)]!.from, from).slice(-200);
  if (/^package /.test(before)) return true;
  return code.text[to] === '.' && /(^import (static )?|(?<![\w.])(javax?|com|org)\.)([a-z]\w*\.)*$/.test(before);
}

/** As in `export { name } from './a.js'`. */
function isExportedFrom(code: Code, index: number): boolean {
  const list = code.tokens[code.tokens[index]!.parent ?? -1];
  return list?.partner !== undefined && code.at(list.partner + 1) === 'from';
}

const isInClass = (code: Code, own: Declaration | undefined): boolean =>
  own !== undefined && (code.at(own.nameAt - 1) === 'class' || isInClass(code, own.parent));

function sourceOf({ code }: File, namesakes: Variable[]): string[] | undefined {
  const imported = namesakes.find(({ binding, declares }) => binding === 'import' && declares);
  const statement = imported && rangeAt(importsIn(code), imported.from);
  const path = statement && /^(?:from|use) ([\w:.]+)|["'](.+)["']/.exec(code.slice(statement))?.slice(1).join('');
  return path && !/^([.~#$]|@\/|(crate|super|self)\b)/.test(path) ? path.split(/\W+/) : undefined;
}

/** The new name would hide `other`, or be hidden by it. */
const clashes = (other: Variable, scope: Range, hit: Range): boolean =>
  holds(scope, other) && (!other.scope || holds(other.scope, hit));

function isInPath({ code }: File, hit: Range, name: string): boolean {
  if (name.includes('/') || (!code.literalAt(hit.from) && !isProse(code.language) && !isData(code.language)))
    return false;
  const [before, after] = [code.text.slice(Math.max(0, hit.from - 2), hit.from), code.text.slice(hit.to, hit.to + 6)];
  return /[\w.]\/$/.test(before) || /^(\/[\w.]|\.([cm]?[jt]sx?|py|go|rs|rb|java|md|json|html|css)\b)/.test(after);
}

function isMarked(file: File, hit: Range, literal: Range & { kind: string }): boolean {
  const { code } = file;
  if (literal.kind === 'string') {
    const open = code.tokens[code.indexAt(hit.from)]!.parent ?? 0;
    return literal.to - literal.from === hit.to - hit.from + 2 && code.at(open - 2) === '__all__';
  }
  const before = code.text.slice(code.lines[code.lineOf(hit.from)]!.from, hit.from).slice(-100);
  const after = code.text.slice(hit.to, hit.to + 2);
  const around = declarationAt(file, hit);
  const opensDoc =
    around?.name === code.slice(hit) && withDoc(around).from === hit.from - before.length && !/\w/.test(before);
  const isTagged = /([@:]param( \{.*\})?|\{@\w+|:type) $|[`#[+]$|\w\.$/.test(before);
  return opensDoc || isTagged || /^(\(|`)/.test(after) || (/^\s+$/.test(before) && /^(:| \()/.test(after));
}
