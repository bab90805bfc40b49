import type { SyntaxNode, Tree } from '@lezer/common';

const MOST_ERRORS = 1000;
const NO_TARGET = /^(CallExpression|BinaryExpression|String|FormatString|Number)$/;

function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling)
    if (child.name !== 'Comment') children.push(child);
  return children;
}

function wrongTarget(statement: SyntaxNode): SyntaxNode | undefined {
  const children = childrenOf(statement);
  const end = children.findLastIndex(({ name }) => name === 'AssignOp');
  return children.slice(0, Math.max(0, end)).find(({ name }) => NO_TARGET.test(name));
}

/** One that is passed by position after one by name, or a name that is passed twice. */
function wrongArgument(list: SyntaxNode, text: string): SyntaxNode | undefined {
  const children = childrenOf(list);
  const keywords = new Set<string>();
  return children.find((child, at) => {
    if (!/^[(,]$/.test(children[at - 1]?.name ?? '') || /^[)*]/.test(text[child.from]!)) return false;
    const next = children[at + 1];
    if (next?.name !== 'AssignOp' || text[next.from] !== '=') return keywords.size > 0;
    const { size } = keywords;
    return keywords.add(text.slice(child.from, child.to)).size === size;
  });
}

/** A generator needs brackets of its own beside another argument. Only its targets may have a comma. */
function bareGenerator(list: SyntaxNode): SyntaxNode | undefined {
  const marks = childrenOf(list).filter(({ name }) => /^(for|in|,)$/.test(name));
  if (!marks.some(({ name }) => name === 'for')) return undefined;
  return marks.find(
    ({ name }, at) => name === ',' && marks.slice(0, at).findLast((each) => each.name !== ',')?.name !== 'for',
  );
}

/** What Python refuses and its grammar for editors lets pass. */
export function pythonErrors(tree: Tree, text: string): { what: string; at: number }[] {
  const errors: { what: string; at: number }[] = [];
  const note = (what: string, node?: SyntaxNode): void => {
    if (node && errors.length < MOST_ERRORS) errors.push({ what, at: node.from });
  };
  for (const node of childrenOf(tree.topNode))
    if (/\n[ \t]+$/.test(`\n${text.slice(Math.max(0, node.from - 200), node.from)}`)) note('unexpected indent', node);
  tree.iterate({
    enter: ({ name, node }) => {
      if (name === 'AssignStatement') note('assignment to an expression', wrongTarget(node));
      if (name === 'ArgList') note('misplaced or repeated argument', wrongArgument(node, text));
      if (name === 'ArgList') note('a generator without its brackets', bareGenerator(node));
    },
  });
  return errors;
}
