import { readFileSync } from 'node:fs';
import { parse } from '@babel/parser';
import babelTraverse, { type NodePath } from '@babel/traverse';

// A CommonJS package: its function is the default export, or the `default` of that, depending on who loads it.
const traverse = (babelTraverse as unknown as { default?: typeof babelTraverse }).default ?? babelTraverse;

export interface Documented {
  name: string;
  /** The constant that it is, or is a part of. */
  constant: string;
  comment: string;
  /** Missing when only running the code could tell. */
  value?: unknown;
}

const nameOf = (declarator: NodePath | null) =>
  (declarator?.node as { id: { name: string } } | undefined)?.id.name ?? '';

/** Each constant, property and listed string of a source file that has a doc comment. */
export function documentedIn(file: string) {
  const found: Documented[] = [];
  function note(commented: NodePath, name: string, value: NodePath) {
    const comment = commented.node.leadingComments?.at(-1)?.value;
    if (!comment?.startsWith('*')) return;
    const constant = nameOf(value.findParent((path) => path.isVariableDeclarator()));
    found.push({ name, constant, comment: comment.replace(/^\s*\*|\s+$/gm, '').trim(), value: value.evaluate().value });
  }
  traverse(parse(readFileSync(file, 'utf8'), { sourceType: 'module', plugins: ['typescript'] }), {
    VariableDeclarator(path) {
      const statement = path.findParent((parent) => parent.isExportDeclaration()) ?? path.parentPath;
      if (path.node.init && !path.getFunctionParent()) note(statement, nameOf(path), path.get('init') as NodePath);
    },
    ObjectProperty: (path) => note(path, (path.node.key as { name: string }).name, path.get('value')),
    StringLiteral: (path) => note(path, path.node.value, path),
  });
  return found;
}

export const partsOf = (file: string, constant: string) =>
  documentedIn(file).filter((part) => part.constant === constant && part.name !== constant);
