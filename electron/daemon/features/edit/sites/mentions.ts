import type { Code } from '../../../workspace/syntax/code.ts';
import { bodyOf, type Declaration } from '../../../workspace/syntax/declarations.ts';
import { isData, isJavaScript, isProse } from '../../../workspace/syntax/language.ts';
import { holds, rangeAt, type Range } from '../../../workspace/syntax/range.ts';
import type { Variable } from '../../../workspace/syntax/variable.ts';
import { variablesOf } from '../../../workspace/syntax/variables.ts';
import type { StepOf } from '../plan/step.ts';
import { declarationAt, declaredAt, hitsOf, isInScope, withDoc, type File } from './file.ts';
import { importsIn } from './imports.ts';
import { ownerOf, SELF, typeOf } from './receivers.ts';
import { rubyLocals } from './ruby-locals.ts';
import type { Mention } from './site.ts';

/** Python's own functions that hand their keywords on to their first argument. */
const FORWARDER = /^(partial|partialmethod|submit|to_thread|addCleanup)$/;

/** Every place where an old name stands, with what it means there. A file's name or an address is no mention. */
export async function mentionsIn(file: File, { names, what }: StepOf<'rename'>): Promise<Mention[]> {
  const { code } = file;
  const parsed = await variablesOf(code.path, code.text);
  const variables =
    code.language === 'ruby'
      ? names.flatMap((pair) => [pair.old, pair.new].flatMap((name) => rubyLocals(file, name)))
      : parsed;
  const byPlace = new Map(variables?.map((each) => [each.from, each]));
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
    const hits = hitsOf(code.text, old).filter((hit) => !isInPath(file, hit, old) && !isLonger(hit) && !isModule(hit));
    const isDeclared = file.declarations.some(({ name }) => name === old);
    const source = sourceOf(file, named(old));
    return hits.map((hit): Mention => {
      const base = { ...hit, kind: 'mention' as const, name: old, isInScope: isInScope(file, hit), declares: false };
      const literal = code.literalAt(hit.from);
      const isText = literal && literal.to >= hit.to && (literal.kind !== 'string' || !isData(code.language));
      if (isText && !byPlace.has(hit.from)) {
        const around = declarationAt(file, hit);
        const isBesideLocal = around && locals.some((each) => holds(around, each));
        const role = literal.kind === 'string' ? 'string' : 'comment';
        const isWholeString = role === 'string' && code.slice(literal.whole ?? literal).slice(1, -1) === old;
        return { ...base, role, isMarked: isMarked(file, hit, literal), isBesideLocal, isWholeString };
      }
      const own = inCode(file, hit, byPlace, parsed !== undefined);
      const variable = byPlace.get(hit.from);
      if (own.role === 'top' && !own.declares && !variable?.binding && isUseOf(file, locals, hit)) own.role = 'local';
      const declared = declaredAt(file, code.indexAt(hit.from));
      const scope = variable?.binding !== 'import' && variable?.scope;
      const collides =
        (declared && isDeclaredTwice(declared.parent)) || (scope && taken.some((other) => clashes(other, scope, hit)));
      const index = code.indexAt(hit.from);
      const receiver = own.receiver ? byPlace.get(code.tokens[index - 2]?.from ?? -1) : undefined;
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
        owner: ownerOf(code, declarationAt(file, hit)),
        receiverType: receiver && typeOf(code, receiver, named(receiver.name)),
        isMethod: tellsMethods ? /^(\(|::<)/.test(code.text.slice(hit.to, hit.to + 3)) : undefined,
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

function inCode(
  file: File,
  hit: Range,
  variables: Map<number, Variable>,
  knowsVariables: boolean,
): Pick<Mention, 'role'> & Partial<Mention> {
  const { code } = file;
  const index = code.indexAt(hit.from);
  const variable = variables.get(hit.from);
  const declared = declaredAt(file, index);
  const around = declarationAt(file, hit);
  const open = code.tokens[index]!.parent;
  if (variable?.binding === 'local') {
    const owner = /^(__init__|constructor|initialize)$/.test(around?.name ?? '') ? around!.parent : around;
    const callee = variable.declares && open !== undefined && open === around?.parameters ? owner?.name : undefined;
    return { role: 'local', declares: variable.declares, isShorthand: variable.isShorthand, callee };
  }
  // An enum's variant is parsed like a variable.
  if (code.language === 'rust' && !declared && isField(file, index, around)) return { role: 'member', declares: true };
  if (variable && variable.binding !== 'member') {
    const declares = variable.declares && variable.binding !== 'import';
    const mayBeMember = !variable.binding && code.language === 'java';
    return { role: 'top', declares, isShorthand: variable.isShorthand, mayBeMember };
  }

  const before = /(?:([\p{L}\p{N}_$]*)(?:\??\.|->|::)|[@#])$/u.exec(
    code.text.slice(Math.max(0, hit.from - 100), hit.from),
  );
  const isAssigned = code.at(index + 1) === '=' && code.at(index + 2) !== '=';
  const receiver = before?.[1];
  const isOwn = !receiver || SELF.test(receiver);
  let holder = around;
  while (holder && holder.kind !== 'class') holder = holder.parent;
  const isRival =
    isOwn &&
    holder &&
    !isInScope(file, hit) &&
    file.declarations.some(({ name, parent }) => parent === holder && name === code.at(index));
  if (before && !(code.at(index - 1) === '.' && code.at(index - 2) === '.')) {
    let root = index;
    while (code.at(root - 1) === '.' && /^[\p{L}_$]/u.test(code.at(root - 2))) root -= 2;
    const source = root < index && !SELF.test(code.at(root)) && variables.get(code.tokens[root]!.from);
    const isForeign = source && (source.binding === 'import' || (!source.binding && isJavaScript(code.language)));
    return { role: 'member', declares: Boolean(declared) || (isOwn && isAssigned), receiver, isForeign, isRival };
  }
  if (variable || declared?.kind === 'method') return { role: 'member', declares: variable?.declares ?? true, isRival };
  if (knowsVariables && !declared && isField(file, index, around)) return { role: 'member', declares: true, isRival };
  const hasColon = code.at(index + 1) === ':' && code.at(index + 2) !== ':';
  const isKey = open !== undefined && /^[(,{]$/.test(code.at(index - 1)) && (isAssigned || hasColon);
  if (isKey && open !== around?.parameters && (knowsVariables || code.language === 'ruby')) {
    return { role: 'key', ...calleesOf(code, open, holder), isKeyword: code.at(open) === '(' };
  }
  const isBare = isProse(code.language) || isData(code.language) || !knowsVariables;
  const isSubscript = code.at(index - 1) === ':' && code.at(index - 2) === '[' && code.at(index + 1) === ']';
  return { role: 'top', declares: Boolean(declared), mayBeMember: !isSubscript && (isBare || !declared), isRival };
}

/** The function or class that gets the keywords in these brackets. */
function calleesOf(code: Code, open: number, holder: Declaration | undefined): Pick<Mention, 'callee' | 'forwardedTo'> {
  const callee = code.at(open - 1);
  if (callee === 'new') return { callee: code.at(open - 3) };
  if (code.language !== 'python') return { callee };
  if (callee === 'cls' || callee === '__class__') return { callee: holder?.name };
  return { callee, forwardedTo: FORWARDER.test(callee) ? code.at(code.itemsIn(open)[0]![1]) : undefined };
}

/** It opens an entry in the body of a type, unlike the types that the entry names. */
function isField({ code }: File, index: number, around: Declaration | undefined): boolean {
  if (around?.kind !== 'class' || code.language === 'java') return false;
  const { parent } = code.tokens[index]!;
  if (parent === undefined || parent !== bodyOf(code, around)) return false;
  if (code.language === 'go') return (code.startsLine(index) || code.at(index - 1) === ',') && !code.endsLine(index);
  return (
    code.startsLine(index) ||
    /^([{;,)]|pub|public|private|protected|readonly|static|declare|override)$/.test(code.at(index - 1))
  );
}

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
