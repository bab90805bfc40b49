import type { SyntaxNode } from '@lezer/common';
import type { Parser } from '../../reading/grammars.ts';
import type { Span } from './definition.ts';

/** The node that names a definition, where this one is any. */
type Namer = (node: SyntaxNode) => SyntaxNode | null | undefined;

const child =
  (...names: string[]): Namer =>
  (node) =>
    names.map((name) => node.getChild(name)).find(Boolean);

const atTop =
  (namer: Namer): Namer =>
  (node) =>
    node.parent?.type.isTop ? namer(node) : undefined;

const withBody =
  (namer: Namer): Namer =>
  (node) =>
    node.lastChild?.name.endsWith('List') ? namer(node) : undefined;

/** C wraps a function's name in what it returns. */
const declared: Namer = (node) => {
  const own = child('FunctionDeclarator')(node);
  const wrapped = child('PointerDeclarator', 'ReferenceDeclarator')(node);
  return own ? own.firstChild : wrapped && declared(wrapped);
};

const each = (names: string, namer: Namer): Record<string, Namer> =>
  Object.fromEntries(names.split(' ').map((name) => [name, namer]));

const NAMERS = {
  python: {
    ...each('FunctionDefinition ClassDefinition TypeDefinition', child('VariableName')),
    AssignStatement: atTop(({ firstChild }) => (firstChild?.name === 'VariableName' ? firstChild : undefined)),
  },
  go: {
    ...each('FunctionDecl TypeSpec', child('DefName')),
    ...each('MethodDecl MethodElem', child('FieldName')),
    ...each('ConstSpec VarSpec', (node) => {
      const declaration = node.parent?.name === 'SpecList' ? node.parent.parent : node.parent;
      return declaration?.parent?.type.isTop ? node.getChild('DefName') : undefined;
    }),
  },
  rust: {
    ...each('FunctionItem ModItem ConstItem StaticItem MacroDefinition', child('BoundIdentifier', 'Identifier')),
    ...each('StructItem UnionItem EnumItem TypeItem TraitItem', child('TypeIdentifier')),
    ImplItem: (node) => {
      const type = (node.getChild('WhereClause') ?? node.getChild('DeclarationList'))?.prevSibling;
      return type?.name === 'GenericType' ? type.firstChild : type;
    },
  },
  java: {
    ...each('ClassDeclaration RecordDeclaration InterfaceDeclaration EnumDeclaration', child('Definition')),
    ...each('MethodDeclaration ConstructorDeclaration AnnotationTypeDeclaration', child('Definition', 'Identifier')),
    ...each('FieldDeclaration ConstantDeclaration', (node) => node.getChild('VariableDeclarator')?.firstChild),
  },
  cpp: {
    ...each('FunctionDefinition FieldDeclaration', declared),
    ...each('StructSpecifier UnionSpecifier ClassSpecifier EnumSpecifier', withBody(child('TypeIdentifier'))),
    Declaration: (node) => (node.parent?.name === 'CompoundStatement' ? undefined : declared(node)),
    NamespaceDefinition: child('Identifier'),
    TypeDefinition: (node) => node.getChildren('TypeIdentifier').at(-1),
  },
  php: {
    ...each('FunctionDefinition MethodDeclaration', child('Name')),
    ...each('ClassDeclaration InterfaceDeclaration TraitDeclaration EnumDeclaration', child('Name')),
  },
  css: each('RuleSet MediaStatement KeyframesStatement', (node) => node.lastChild?.prevSibling),
} satisfies Record<string, Record<string, Namer>>;

export function spansOfTree(language: keyof typeof NAMERS, parser: Parser, text: string): Span[] {
  const namers: Record<string, Namer> = NAMERS[language];
  const spans: Span[] = [];
  const cursor = parser.parse(text).cursor();
  while (cursor.next()) {
    const name = Object.hasOwn(namers, cursor.name) && namers[cursor.name]!(cursor.node);
    if (name) spans.push({ nameFrom: name.from, nameTo: name.to, to: cursor.to });
  }
  return spans;
}
