// What a name in code is, as far as its own file tells.
import type { Code } from '../../../workspace/syntax/code.ts';
import type { Declaration } from '../../../workspace/syntax/declarations.ts';
import { isData, isJavaScript, isProse } from '../../../workspace/syntax/language.ts';
import type { Variable } from '../../../workspace/syntax/variable.ts';
import { SELF } from '../members/holders.ts';
import { declarationAt, declaredAt, type File } from './file.ts';
import type { Mention } from './site.ts';

/** Python's own functions that hand their keywords on to their first argument. */
const FORWARDER = /^(partial|partialmethod|submit|to_thread|addCleanup)$/;
const MODIFIER = /^(public|private|protected|readonly)$/;

/** `variables` are by their place. Without `knowsVariables`, no parser has told them all. */
export function roleAt(
  file: File,
  index: number,
  variables: Map<number, Variable>,
  knowsVariables: boolean,
): Pick<Mention, 'role'> & Partial<Mention> {
  const { code } = file;
  const token = code.tokens[index]!;
  const variable = variables.get(token.from);
  const declared = declaredAt(file, index);
  const around = declarationAt(file, token);
  const open = token.parent;
  if (isPropertyParameter(code, index, around)) return { role: 'member', declares: true };
  const parameters =
    variable && around?.name === 'constructor' && around.parameters ? code.itemsIn(around.parameters) : [];
  if (parameters.some((item) => isPropertyOf(code, item, token.text)))
    return { role: 'member', isShorthand: variable!.isShorthand };
  if (variable?.binding === 'local') {
    const owner = /^(__init__|constructor|initialize)$/.test(around?.name ?? '') ? around!.parent : around;
    const callee = variable.declares && open !== undefined && open === around?.parameters ? owner?.name : undefined;
    return { role: 'local', declares: variable.declares, isShorthand: variable.isShorthand, callee };
  }
  // A constructor has its class's name.
  if (
    declared?.parent?.kind === 'class' &&
    declared.name === declared.parent.name &&
    /^(java|csharp|cpp)$/.test(code.language)
  )
    return { role: 'top' };
  if (variable && variable.binding !== 'member') {
    const declares = variable.declares && variable.binding !== 'import';
    const mayBeMember = !variable.binding && code.language === 'java';
    return { role: 'top', declares, isShorthand: variable.isShorthand, mayBeMember };
  }

  const before = /(?:([\p{L}\p{N}_$]*)(?:\??\.|->|::)#?|[@#])$/u.exec(
    code.text.slice(Math.max(0, token.from - 100), token.from),
  );
  const isChained = code.at(index - 1) === '.' && code.at(index - 2) !== '.';
  if (isChained || (before && code.at(index - 1) !== '.')) {
    const receiver = before?.[1];
    const isOwn = receiver === undefined ? !isChained : SELF.test(receiver);
    const isSet = !/^(java|csharp|cpp|rust)$/.test(code.language) && isAssigned(code, index);
    const declares = Boolean(declared) || (isOwn && (isSet || isField(code, index, around)));
    let root = index;
    while (code.at(root - 1) === '.' && /^[\p{L}_$]/u.test(code.at(root - 2))) root -= 2;
    const source = root < index && !SELF.test(code.at(root)) && variables.get(code.tokens[root]!.from);
    const isForeign = source && (source.binding === 'import' || (!source.binding && isJavaScript(code.language)));
    return {
      role: 'member',
      declares,
      receiver: receiver ?? (isChained ? '' : undefined),
      isForeign,
      root: isForeign ? code.at(root) : undefined,
    };
  }
  if (variable || declared?.kind === 'method') return { role: 'member', declares: variable?.declares ?? true };
  if (knowsVariables && !declared && isField(code, index, around)) return { role: 'member', declares: true };
  if (code.language === 'ruby' && /^\s*attr_(reader|writer|accessor) /.test(code.line(token.line)))
    return { role: 'member', declares: code.at(index - 1) === ':' };
  const next = index + (code.at(index + 1) === '?' ? 2 : 1);
  const hasValue = code.at(next) === ':' ? code.at(next + 1) !== ':' : isAssigned(code, index);
  const startsEntry =
    /^[(,{]$/.test(code.at(index - 1)) || (isJavaScript(code.language) && code.at(open ?? -1) === '{');
  if (open !== undefined && startsEntry && hasValue && open !== around?.parameters) {
    if (knowsVariables || code.language === 'ruby')
      return { role: 'key', ...calleesOf(code, open, around), isKeyword: code.at(open) === '(' };
  }
  const isBare = isProse(code.language) || isData(code.language) || !knowsVariables;
  const isSubscript = code.at(index - 1) === ':' && code.at(index - 2) === '[' && code.at(index + 1) === ']';
  return { role: 'top', declares: Boolean(declared), mayBeMember: !isSubscript && (isBare || !declared) };
}

/** Python may give a type first, as in `self.size: int = 0`. */
const isAssigned = (code: Code, index: number): boolean =>
  (code.at(index + 1) === '=' && !/^[=>~]$/.test(code.at(index + 2))) ||
  (code.language === 'python' && code.at(index + 1) === ':' && index > 1 && code.startsLine(index - 2));

/** It declares a field too, as in TypeScript's `constructor(private size)` and Java's `record Box(int size)`. */
function isPropertyParameter(code: Code, index: number, around: Declaration | undefined): boolean {
  const open = code.tokens[index]!.parent;
  if (!around || open === undefined || code.at(open) !== '(') return false;
  if (code.at(around.nameAt - 1) === 'record')
    return code.tokens[open]!.line === around.line && /^[,)]$/.test(code.at(index + 1));
  return around.name === 'constructor' && MODIFIER.test(code.at(index - 1)) && !MODIFIER.test(code.at(index));
}

function isPropertyOf(code: Code, [first]: [number, number], name: string): boolean {
  let at = first;
  while (MODIFIER.test(code.at(at))) at++;
  return at > first && code.at(at) === name;
}

/** The function or class that gets the keywords in these brackets. */
function calleesOf(code: Code, open: number, around?: Declaration): Pick<Mention, 'callee' | 'forwardedTo'> {
  const callee = code.at(open - 1);
  if (callee === 'new') return { callee: code.at(open - 3) };
  if (code.language !== 'python') return { callee };
  let holder = around;
  while (holder && holder.kind !== 'class') holder = holder.parent;
  if (callee === 'cls' || callee === '__class__') return { callee: holder?.name };
  return { callee, forwardedTo: FORWARDER.test(callee) ? code.at(code.itemsIn(open)[0]![1]) : undefined };
}

/** It opens an entry in the body of a type, unlike the types that the entry names. */
function isField(code: Code, name: number, around: Declaration | undefined): boolean {
  const index = code.at(name - 1) === '#' ? name - 1 : name;
  const { parent } = code.tokens[index]!;
  if (around?.kind !== 'class' || code.language === 'java' || parent === undefined) return false;
  if (code.at(parent) !== '{' || code.tokens[parent]!.parent !== code.tokens[around.nameAt]!.parent) return false;
  if (code.language === 'go')
    return (
      (code.startsLine(index) || /^[{;,]$/.test(code.at(index - 1))) &&
      !code.endsLine(index) &&
      code.at(index + 1) !== '.'
    );
  return (
    code.startsLine(index) ||
    MODIFIER.test(code.at(index - 1)) ||
    /^([{;,)]|pub|static|declare|override)$/.test(code.at(index - 1))
  );
}
