import type { SyntaxNode, Tree } from '@lezer/common';
import { unlessThrown } from '../../../contract/errors.ts';
import { grammarFor, isScript, syntaxExtensionOf } from '../reading/grammars.ts';
import { languageOf } from './language.ts';
import type { Literal } from './literal.ts';
import { around, type Range } from './range.ts';

const TREE_STRINGS = /^((Raw|Format)?String|StringLiteral|TextBlock|Char(acter)?(Literal)?|Rune|SystemLibString)$/;

/** In order. Undefined for a language that we do not know. */
export async function literalsOf(path: string, text: string): Promise<Literal[] | undefined> {
  const language = languageOf(path);
  if (language === 'unknown') return undefined;
  if (language === 'text') return [];
  if (language === 'markdown')
    return [...text.matchAll(/^<!--[^]*?(?:-->|$(?![^]))/gm)].map(({ 0: { length }, index }) => ({
      kind: 'comment',
      from: index,
      to: index + length,
    }));
  const extension = syntaxExtensionOf(path);
  const grammar = grammarFor(extension);
  const parsed = grammar
    ? inTree((await grammar.load()).parser.parse(text), language === 'python')
    : isScript(extension) && (await inScript(text, extension));
  return (parsed || (await import('./highlighted.ts')).highlightedLiterals(text, language)).sort(
    (a, b) => a.from - b.from,
  );
}

const partsOf = (whole: Range, expressions: Range[]): Literal[] =>
  around(whole, expressions).map((part) => ({ ...part, kind: 'string', whole }));

function inTree(tree: Tree, hasDocstrings: boolean): Literal[] {
  const literals: Literal[] = [];
  tree.iterate({
    enter({ name, from, to, node }) {
      if (name.endsWith('Comment')) literals.push({ kind: 'comment', from, to });
      else if (hasDocstrings && name === 'String' && isDocstring(node)) literals.push({ kind: 'docstring', from, to });
      else if (TREE_STRINGS.test(name)) {
        const expressions = node
          .getChildren('FormatReplacement')
          .map((each) => ({ from: each.from + 1, to: each.to - 1 }));
        literals.push(...partsOf({ from, to }, expressions));
        return expressions.length > 0;
      } else return true;
      return false;
    },
  });
  return literals;
}

function isDocstring({ parent: statement, from, to }: SyntaxNode): boolean {
  if (statement?.name !== 'ExpressionStatement' || statement.from !== from || statement.to !== to) return false;
  let before = statement.prevSibling;
  while (before?.name === 'Comment') before = before.prevSibling;
  return !before || (before.name === ':' && /^(Function|Class)Definition$/.test(statement.parent!.parent!.name));
}

interface Node {
  type: string;
  start: number;
  end: number;
  quasis?: Node[];
}

/** Undefined for a text that does not parse. */
async function inScript(text: string, extension: string): Promise<Literal[] | undefined> {
  const { parseScript } = await import('../reading/parse-script.ts');
  const file = unlessThrown(() => parseScript(text, extension));
  if (!file) return undefined;
  const literals = file.comments!.map(({ start, end }): Literal => ({ kind: 'comment', from: start!, to: end! }));
  const seen = new Set<Node>();
  for (const node of seen.add(file.program as Node)) {
    const whole = { from: node.start, to: node.end };
    if (node.type === 'InterpreterDirective') literals.push({ ...whole, kind: 'comment' });
    else if (/^(String|Directive|RegExp)Literal$/.test(node.type)) literals.push(...partsOf(whole, []));
    else if (node.type === 'JSXText' && text.slice(node.start, node.end).trim()) literals.push(...partsOf(whole, []));
    else if (node.quasis) {
      const expressions = node.quasis
        .slice(1)
        .map(({ start }, at) => ({ from: node.quasis![at]!.end + 2, to: start - 1 }));
      literals.push(...partsOf(whole, expressions));
    }
    for (const inner of Object.values(node).flat() as (Node | null | undefined)[])
      if (typeof inner?.type === 'string') seen.add(inner);
  }
  return literals;
}
