import type { SyntaxNode } from '@lezer/common';
import type { Grammar, Parser } from '../reading/grammars.ts';
import type { Range } from './range.ts';
import type { Variable } from './variable.ts';

type Role = 'declares' | 'imports' | 'uses' | undefined;

interface Rules {
  /** Functions, and the blocks that have variables of their own. */
  locals: RegExp;
  classes?: RegExp;
  /** A definition's own name belongs to the scope around it. */
  named: RegExp;
  roleOf(node: SyntaxNode, text: string): Role;
  /** The names inside a string that the language reads as code. */
  namesIn?(string: SyntaxNode, text: string): Range[];
}

/** On its own line, since the one before may end in a comment's full stop. */
const follows = (node: SyntaxNode, text: string, marks: RegExp): boolean =>
  marks.test(text.slice(Math.max(0, node.from - 40), node.from).replace(/ +$/, ''));

const hasSibling = (node: SyntaxNode, way: 'nextSibling' | 'prevSibling', name: string): boolean => {
  for (let other = node[way]; other; other = other[way]) if (other.name === name) return true;
  return false;
};

function isInside({ parent }: SyntaxNode, name: string): boolean {
  return parent !== null && (parent.name === name || isInside(parent, name));
}

const matchesIn = ({ from, to }: Range, text: string, pattern: RegExp): Range[] =>
  [...text.slice(from, to).matchAll(pattern)].map(({ 0: { length }, index }) => ({
    from: from + index,
    to: from + index + length,
  }));

function pythonRole(node: SyntaxNode): Role {
  if (node.name !== 'VariableName') return undefined;
  let own = node;
  while (/^(Tuple|Array|Parenthesized)Expression$/.test(own.parent!.name)) own = own.parent!;
  const parent = own.parent!.name;
  const [before, after] = [own.prevSibling?.name, own.nextSibling?.name];
  if (parent === 'ImportStatement')
    return before !== '.' && hasSibling(own, 'prevSibling', 'import') && after !== 'as' ? 'imports' : undefined;
  if (before === '.' || parent === 'KeywordPattern' || (parent === 'ArgList' && after === 'AssignOp')) return undefined;
  if (before === 'as' || /^(Function|Class|Type)Definition$|^(CapturePattern|TypeParam)$/.test(parent))
    return 'declares';
  if (parent === 'ParamList') return before === 'AssignOp' ? 'uses' : 'declares';
  if (parent === 'AssignStatement' || parent === 'NamedExpression')
    return after === 'TypeDef' || hasSibling(own, 'nextSibling', 'AssignOp') ? 'declares' : 'uses';
  let other = own.prevSibling;
  while (other && !/^(for|in|if)$/.test(other.name)) other = other.prevSibling;
  return other?.name === 'for' ? 'declares' : 'uses';
}

const RULES: Partial<Record<Grammar['language'], Rules>> = {
  python: {
    locals: /^(FunctionDefinition|LambdaExpression|\w*ComprehensionExpression)$/,
    classes: /^ClassDefinition$/,
    named: /^(Function|Class)Definition$/,
    roleOf: pythonRole,
    namesIn: (string, text) =>
      isInside(string, 'TypeDef') && !follows(string, text, /(Literal|Annotated)\[[^\]]*$/)
        ? matchesIn(string, text, /(?<![.\w])\w+/g)
        : [],
  },
  go: {
    locals: /^(Function(Decl|Literal|Type)|Method(Decl|Elem)|Block|(For|If|\w*Switch|Select)Statement)$/,
    named: /^FunctionDecl$/,
    roleOf({ name, parent, prevSibling }) {
      if (name === 'DefName')
        return parent!.name === 'PackageClause' ? undefined : parent!.name === 'ImportSpec' ? 'imports' : 'declares';
      const isUse = /^(Variable|Type)Name$/.test(name) && parent!.name !== 'Key' && prevSibling?.name !== '.';
      return isUse ? 'uses' : undefined;
    },
  },
  rust: {
    locals: /^(FunctionItem|Block|MatchArm|(Closure|For|If|While)Expression)$/,
    classes: /^(Impl|Trait)Item$/,
    named: /^FunctionItem$/,
    roleOf(node, text) {
      if (node.name === 'BoundIdentifier') return /^Use/.test(node.parent!.name) ? 'imports' : 'declares';
      const isBare = node.name === 'Identifier' && !follows(node, text, /((?<!\.)\.|::)$/);
      return isBare && node.parent!.name !== 'EnumVariant' ? 'uses' : undefined;
    },
    namesIn: (string, text) =>
      isInside(string, 'MacroInvocation')
        ? matchesIn(string, text, /(?<=(?<!\{)(\{\{)*\{)\w+(?=[:}])|\w+(?=\$[.\w?]*\})/g)
        : [],
  },
  java: {
    locals: /^((Method|Constructor)Declaration|LambdaExpression|Block|\w*ForStatement|CatchClause)$/,
    classes: /^(Class|Interface|Enum)Body$/,
    named: /^(Method|Constructor)Declaration$/,
    roleOf(node, text) {
      if (node.name === 'Definition') return 'declares';
      const isUse =
        node.name === 'Identifier' && node.parent!.name !== 'MethodName' && !follows(node, text, /(\.|::)$/);
      return isUse ? 'uses' : undefined;
    },
  },
};

interface Scope {
  from: number;
  to: number;
  kind: 'top' | 'local' | 'member';
  outer?: Scope;
  parameters?: Range | null;
  /** Each with the offset from which it is seen. */
  names: Map<string, { role: Role; seenFrom: number }>;
  /** Those that Python's `global` and `nonlocal` leave to an outer scope. */
  shared: Set<string>;
}

/** In `let size = size()`, the call is still of the outer one. In Python a local is one in all of its function. */
function seenFrom(node: SyntaxNode, scope: Scope, language: Grammar['language']): number {
  if (scope.kind !== 'local') return 0;
  if (language === 'python') return scope.parameters?.to ?? 0;
  let owner = node.parent!;
  while (owner.name.endsWith('Pattern')) owner = owner.parent!;
  if (/^(LetDeclaration|VarDecl|VarSpec)$/.test(owner.name)) return owner.to;
  // In `func (item item)`, the second is the type.
  if (language === 'go' && owner.name === 'Parameter') return owner.parent!.parent!.getChild('Block')?.from ?? 0;
  return language === 'java' ? node.from : 0;
}

export function variablesInTree(language: Grammar['language'], parser: Parser, text: string): Variable[] | undefined {
  const rules = RULES[language];
  if (!rules) return undefined;
  const found: (Range & { name: string; role: Role | 'quotes'; scope: Scope; isShorthand?: boolean })[] = [];
  let scope: Scope = { from: 0, to: text.length, kind: 'top', names: new Map(), shared: new Set() };
  const kindOf = (name: string): Scope['kind'] | undefined =>
    rules.locals.test(name) ? 'local' : rules.classes?.test(name) ? 'member' : undefined;
  parser.parse(text).iterate({
    enter({ name: type, from, to, node }) {
      const kind = kindOf(type);
      if (kind)
        scope = {
          from,
          to,
          kind,
          outer: scope,
          names: new Map(),
          shared: new Set(),
          parameters: node.getChild('ParamList'),
        };
      for (const range of (type === 'String' && rules.namesIn?.(node, text)) || [])
        found.push({ ...range, name: text.slice(range.from, range.to), role: 'quotes', scope });
      const isGoImport = type === 'ImportSpec' && node.firstChild?.name === 'String';
      const role = isGoImport ? 'imports' : rules.roleOf(node, text);
      if (!role) return;
      const name = isGoImport ? packageNameOf(text.slice(from, to)) : text.slice(from, to);
      const parent = node.parent!;
      const own = role !== 'uses' && rules.named.test(parent.name) ? scope.outer! : scope;
      if (parent.name === 'ScopeStatement') own.shared.add(name);
      if (role !== 'uses' && !own.shared.has(name))
        own.names.set(name, { role, seenFrom: own.names.get(name)?.seenFrom ?? seenFrom(node, own, language) });
      const isShorthand =
        /^(ShorthandFieldInitializer|FieldPattern)$/.test(parent.name) && !parent.getChild('FieldIdentifier');
      found.push({ from, to, name, role, scope: own, isShorthand });
    },
    leave({ name }) {
      if (kindOf(name)) scope = scope.outer!;
    },
  });
  return found.flatMap(({ role, scope: start, ...place }): Variable[] => {
    const declares = role === 'declares' || role === 'imports';
    const binds = (each: Scope): boolean =>
      each.names.has(place.name) &&
      (declares || each.names.get(place.name)!.seenFrom <= place.from) &&
      // Only in Java does a method see the members of its class by their bare names.
      (each.kind !== 'member' || language === 'java' || each === start);
    let own: Scope | undefined = start;
    while (own && !binds(own)) own = own.outer;
    if (!own && role === 'quotes') return [];
    const binding = own && (own.names.get(place.name)!.role === 'imports' ? 'import' : own.kind);
    return [{ ...place, binding, scope: own && { from: own.from, to: own.to }, declares }];
  });
}

/** Of a quoted Go import path, such as "gopkg.in/yaml.v3" or "math/rand/v2". */
const packageNameOf = (path: string): string => /(\w+)(?:[./]v\d+)?["`]$/.exec(path)?.[1] ?? '';
