import babelTraverse, { type NodePath } from '@babel/traverse';
import { unlessThrown } from '../../../contract/errors.ts';
import { parseScript } from '../reading/parse-script.ts';
import type { Variable } from './variable.ts';

// A CommonJS package: its function is the default export, or the `default` of that, depending on who loads it.
const traverse = (babelTraverse as unknown as { default?: typeof babelTraverse }).default ?? babelTraverse;

export function variablesInScript(text: string, extension: string): Variable[] | undefined {
  const variables = new Map<number, Variable>();
  function visit(path: NodePath): void {
    const { name, start } = path.node as { name: string; start: number };
    const isTarget = path.isBindingIdentifier();
    if (!isTarget && !path.isReferencedIdentifier()) return;
    // Types have scopes of their own, which Babel does not follow.
    const isInType = path.findParent((outer) => outer.isTSType() || outer.isTSInterfaceBody() || outer.isFlow());
    // A function's name belongs to the scope around it.
    const binding = (
      path.key === 'id' && path.parentPath.isDeclaration() ? path.parentPath.parentPath : path
    ).scope.getBinding(name);
    if (!binding && (isInType || /^(TS(?!As|NonNull|Satisfies)|Label|Break|Continue)/.test(path.parent.type))) return;
    const isRequired =
      binding?.path.isVariableDeclarator() &&
      /^require\(/.test(text.slice(binding.path.node.init?.start ?? text.length));
    const property =
      path.parentPath.isAssignmentPattern() && path.key === 'left' ? path.parentPath.parent : path.parent;
    const block = binding?.scope.block;
    // `exports.parse = function parse() {}` names the function for the whole file.
    const isTop = block?.type === 'Program' || binding?.kind === 'local';
    variables.set(start, {
      name,
      from: start,
      to: start + name.length,
      binding: binding && (binding.kind === 'module' || isRequired ? 'import' : isTop ? 'top' : 'local'),
      scope: block && { from: block.start!, to: block.end! },
      declares: binding?.identifier.start === start,
      isShorthand: property.type === 'ObjectProperty' && property.shorthand,
      isReassigned:
        binding?.kind === 'const' &&
        binding.constantViolations.some((each) => !each.isVariableDeclarator() && isAssigned(each, path)),
    });
  }
  return unlessThrown(() => {
    traverse(parseScript(text, extension), { Identifier: visit, JSXIdentifier: visit });
    return [...variables.values()];
  });
}

const isAssigned = (assignment: NodePath, name: NodePath): boolean =>
  name.isDescendant(assignment) && name.key !== 'right';
