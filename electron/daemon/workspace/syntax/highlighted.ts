import { refractor } from 'refractor';
import type { Language } from './language.ts';
import type { Literal } from './literal.ts';

type Node = ReturnType<typeof refractor.highlight>['children'][number];
type Kind = Literal['kind'] | undefined;

/** For a language that we have no parser of, a highlighter still tells comments and strings from code. */
export function highlightedLiterals(text: string, language: Language): Literal[] {
  const literals: Literal[] = [];
  let at = 0;
  function visit(node: Node, outer: Kind, whole?: Literal['whole']): void {
    if (node.type === 'text') {
      const last = literals.at(-1);
      if (outer && last?.kind === outer && last.to === at && last.whole === whole) last.to += node.value.length;
      else if (outer) literals.push({ kind: outer, from: at, to: at + node.value.length, whole });
      at += node.value.length;
    } else if (node.type === 'element') {
      const kind = outer === 'comment' ? outer : kindOf(node.properties.className as string[], outer);
      const own = kind === 'string' && !outer ? { from: at, to: at } : undefined;
      for (const child of node.children) visit(child, kind, own ?? whole);
      if (own) own.to = at;
    }
  }
  for (const node of refractor.highlight(text, language).children) visit(node, undefined);
  return literals;
}

function kindOf(classes: string[], outer: Kind): Kind {
  const has = (...names: string[]): boolean => names.some((name) => classes.includes(name));
  if (has('comment', 'doc-comment', 'shebang', 'hashbang')) return 'comment';
  if (has('interpolation', 'variable')) return undefined;
  return has('string', 'string-literal', 'template-string', 'char', 'regex', 'regex-literal') ? 'string' : outer;
}
