import type { Parser, SyntaxNode } from '@lezer/common';
import type { Grammar } from '../reading/grammars.ts';
import type { Variable } from './variable.ts';

type Role = 'declares' | 'imports' | 'uses' | undefined;

interface Rules {
  functions: RegExp;
  classes?: RegExp;
  /** A definition's own name belongs to the scope around it. */
  named: RegExp;
  roleOf(node: SyntaxNode, text: string): Role;
}

const follows = (node: SyntaxNode, text: string, marks: RegExp): boolean =>
  marks.test(text.slice(Math.max(0, node.from - 40), node.from).trimEnd());

const hasSibling = (node: SyntaxNode, way: 'nextSibling' | 'prevSibling', name: string): boolean => {
  for (let other = node[way]; other; other = other[way]) if (other.name === name) return true;
  return false;
};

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
    functions: /^(FunctionDefinition|LambdaExpression|\w*ComprehensionExpression)$/,
    classes: /^ClassDefinition$/,
    named: /^(Function|Class)Definition$/,
    roleOf: pythonRole,
  },
  go: {
    functions: /^(FunctionDecl|MethodDecl|FunctionLiteral|MethodElem|FunctionType)$/,
    named: /^FunctionDecl$/,
    roleOf({ name, parent, prevSibling }) {
      if (name === 'DefName')
        return parent!.name === 'PackageClause' ? undefined : parent!.name === 'ImportSpec' ? 'imports' : 'declares';
      const isUse = /^(Variable|Type)Name$/.test(name) && parent!.name !== 'Key' && prevSibling?.name !== '.';
      return isUse ? 'uses' : undefined;
    },
  },
  rust: {
    functions: /^(FunctionItem|ClosureExpression)$/,
    classes: /^(Impl|Trait)Item$/,
    named: /^FunctionItem$/,
    roleOf(node, text) {
      if (node.name === 'BoundIdentifier') return /^Use/.test(node.parent!.name) ? 'imports' : 'declares';
      return node.name === 'Identifier' && !follows(node, text, /((?<!\.)\.|::)$/) ? 'uses' : undefined;
    },
  },
  java: {
    functions: /^(MethodDeclaration|ConstructorDeclaration|LambdaExpression)$/,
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
  names: Map<string, Role>;
  /** Those that Python's `global` and `nonlocal` leave to an outer scope. */
  shared: Set<string>;
}

/** A whole function counts as one scope, which is Python's rule and near enough for the others. */
export function variablesInTree(language: Grammar['language'], parser: Parser, text: string): Variable[] | undefined {
  const rules = RULES[language];
  if (!rules) return undefined;
  const found: { from: number; to: number; name: string; role: Role; scope: Scope }[] = [];
  let scope: Scope = { from: 0, to: text.length, kind: 'top', names: new Map(), shared: new Set() };
  const kindOf = (name: string): Scope['kind'] | undefined =>
    rules.functions.test(name) ? 'local' : rules.classes?.test(name) ? 'member' : undefined;
  parser.parse(text).iterate({
    enter({ name: type, from, to, node }) {
      const kind = kindOf(type);
      if (kind) scope = { from, to, kind, outer: scope, names: new Map(), shared: new Set() };
      const isGoImport = type === 'ImportSpec' && node.firstChild?.name === 'String';
      const role = isGoImport ? 'imports' : rules.roleOf(node, text);
      if (!role) return;
      const name = isGoImport ? packageNameOf(text.slice(from, to)) : text.slice(from, to);
      const own = role !== 'uses' && rules.named.test(node.parent!.name) ? scope.outer! : scope;
      if (node.parent!.name === 'ScopeStatement') own.shared.add(name);
      if (role !== 'uses' && !own.shared.has(name)) own.names.set(name, role);
      found.push({ from, to, name, role, scope: own });
    },
    leave({ name }) {
      if (kindOf(name)) scope = scope.outer!;
    },
  });
  return found.map(({ role, scope: start, ...place }): Variable => {
    let own: Scope | undefined = start;
    // Only in Java does a method see the members of its class by their bare names.
    const isSeen = (each: Scope): boolean => each === start || each.kind !== 'member' || language === 'java';
    while (own && !(own.names.has(place.name) && isSeen(own))) own = own.outer;
    const binding = own && (own.names.get(place.name) === 'imports' ? 'import' : own.kind);
    return { ...place, binding, scope: own && { from: own.from, to: own.to }, declares: role !== 'uses' };
  });
}

/** Of a quoted Go import path, such as "gopkg.in/yaml.v3" or "math/rand/v2". */
const packageNameOf = (path: string): string => /(\w+)(?:[./]v\d+)?["`]$/.exec(path)?.[1] ?? '';
