import { unlessThrown } from '../../../../contract/errors.ts';
import { parseScript } from '../../reading/parse-script.ts';
import type { Span } from './definition.ts';

/** As much of Babel's nodes as is needed here. */
interface Node {
  type: string;
  start: number;
  end: number;
  id?: Node | null;
  key?: Node;
  name?: string;
  property?: Node;
  left?: Node;
  right?: Node;
  init?: Node | null;
  value?: Node | null;
  arguments?: Node[];
  typeAnnotation?: Node | null;
}

const DECLARATION = /^(Function|Class|TS(Interface|TypeAlias|Enum|Module))Declaration$|^TSDeclareFunction$/;
const METHOD = /^(Class(Private)?|Object|TSDeclare)Method$|^TSMethodSignature$/;
const PROPERTY = /^(Class(Private)?|Object)Property$/;

const isFunction = (node?: Node | null): boolean => /(Function|Class)Expression$/.test(node?.type ?? '');

function nameOf(node: Node, isLocal: boolean): Node | null | undefined {
  const { type } = node;
  if (DECLARATION.test(type)) return node.id;
  if (METHOD.test(type) || (PROPERTY.test(type) && isFunction(node.value))) return node.key;
  if (type === 'AssignmentExpression' && isFunction(node.right))
    return (node.left?.property?.name === 'exports' && node.right?.id) || node.left;
  if (type === 'VariableDeclarator')
    return node.id?.type === 'Identifier' && (!isLocal || isFunction(node.init)) ? node.id : undefined;
  // Tests, routes and listeners are named by a string: test('adds', () => {}).
  const [first, last] = [node.arguments?.[0], node.arguments?.at(-1)];
  return first?.type === 'StringLiteral' && isFunction(last) ? first : undefined;
}

/** Undefined for a text that does not parse. */
export function spansOfScript(text: string, extension: string): Span[] | undefined {
  const program = unlessThrown(() => parseScript(text, extension).program);
  if (!program) return undefined;
  const spans: Span[] = [];
  const waiting: [node: Node, isLocal: boolean][] = [[program as Node, false]];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [node, isLocal] = next;
    const name = nameOf(node, isLocal);
    if (name) spans.push({ nameFrom: name.start, nameTo: name.typeAnnotation?.start ?? name.end, to: node.end });
    const holdsLocals = isLocal || /^(Block|For\w*)Statement$/.test(node.type);
    for (const inner of Object.values(node).flat() as (Node | null | undefined)[])
      if (typeof inner?.type === 'string') waiting.push([inner, holdsLocals]);
  }
  return spans;
}
