import type { Expr, ExprCall } from 'pgsql-ast-parser';
import type { Sign } from '../fields.ts';
import type { Clause, Column, Comparison, Literal } from './choice.ts';

/** OR between several ANDs multiplies them. */
const MOST_CLAUSES = 16;
/** They change neither which records pass nor, by much, a figure. */
const HARMLESS = /^(lower|upper|trim|round|coalesce|ifnull|time|datetime|timestamp)$/;
const NAMED_PARTS: [RegExp, Column['part']][] = [
  [/^(year|%y|y{4})$/, 'year'],
  [/^(month|monthname|%m|mm)$/, 'month'],
  [/^(%y-%m|y{4}-mm)$/, 'year and month'],
  [/^(day|date|dayofmonth|%d|dd|%y-%m-%d|y{4}-mm-dd)$/, 'day'],
  [/^(dow|dayname|dayofweek|weekday|%w|%a)$/, 'weekday'],
  [/^(hour|%h|hh24|%y-%m-%d %h(:00)*)$/, 'hour'],
  [/^(minute|(%y-%m-%d )?%h:%[mi](:%s)?)$/, 'minute'],
];
const TURNED = { '<': '>', '<=': '>=', '>': '<', '>=': '<=', '=': '=' } as const;

/** The SQL is valid, and asks for more than filters, groups and totals. */
export class Beyond extends Error {}

export function beyond(): never {
  throw new Beyond();
}

export function bare(expr: Expr): Expr {
  if (expr.type === 'cast' && !/^date$/.test('name' in expr.to ? expr.to.name : '')) return bare(expr.operand);
  return expr.type === 'call' && HARMLESS.test(expr.function.name) && expr.args[0] ? bare(expr.args[0]) : expr;
}

export function literalOf(wrapped: Expr): Literal | undefined {
  const expr = bare(wrapped);
  if (expr.type === 'string' || expr.type === 'integer' || expr.type === 'numeric') return expr.value;
  if (expr.type === 'boolean') return String(expr.value);
  if (expr.type === 'cast') return literalOf(expr.operand);
  if (expr.type === 'call' && expr.function.name === 'date' && expr.args.length === 1) return literalOf(expr.args[0]!);
  if (expr.type === 'unary' && expr.op === '-') return product(-1, literalOf(expr.operand));
  if (expr.type === 'binary' && expr.op === '*') return product(literalOf(expr.left), literalOf(expr.right));
  return undefined;
}

const product = (one?: Literal, other?: Literal): number | undefined =>
  typeof one === 'number' && typeof other === 'number' ? one * other : undefined;

const partCalled = (name: string): Column['part'] => NAMED_PARTS.find(([names]) => names.test(name.toLowerCase()))?.[1];

/** Each dialect has its own way to take the year of a date: `YEAR(d)`, `strftime('%Y', d)`, `date_trunc('year', d)`. */
function calledColumn({ function: { name }, args }: ExprCall): Column {
  const [operand, ...others] = args.filter((each) => literalOf(each) === undefined);
  const column = columnOf(operand ?? beyond());
  const format = /strftime|date_(format|trunc|part)|to_char/.test(name) && args.map(literalOf).find(Boolean);
  const part = others.length === 0 ? partCalled(format ? String(format) : name) : undefined;
  return part ? { ...column, part } : { name: column.name, isPiece: true };
}

export function columnOf(wrapped: Expr): Column {
  const expr = bare(wrapped);
  if (expr.type === 'ref') return { name: expr.name };
  if (expr.type === 'keyword' && expr.keyword === 'user') return { name: expr.keyword };
  if (expr.type === 'cast') return { ...columnOf(expr.operand), part: 'day' };
  if (expr.type === 'extract') return { ...columnOf(expr.from), part: partCalled(expr.field.name) ?? beyond() };
  if (expr.type === 'substring') return { name: columnOf(expr.value).name, isPiece: true };
  if (expr.type === 'binary' && /^[-+*/]$/.test(expr.op)) return joined(expr.left, expr.op as Sign, expr.right);
  return expr.type === 'call' ? calledColumn(expr) : beyond();
}

function joined(left: Expr, sign: Sign, right: Expr): Column {
  const [one, other] = [columnOf(left), columnOf(right)];
  if ([one, other].some(({ by, part, isPiece }) => by ?? part ?? isPiece)) beyond();
  return { ...one, by: { sign, column: other } };
}

/** Without a factor, as in `100.0 *`. The result says what its figure is, and in which unit. */
export function unscaled(wrapped: Expr): Expr {
  const expr = bare(wrapped);
  if (expr.type !== 'binary' || (expr.op !== '*' && expr.op !== '/')) return expr;
  if (literalOf(expr.right) !== undefined) return unscaled(expr.left);
  return expr.op === '*' && literalOf(expr.left) !== undefined
    ? unscaled(expr.right)
    : { ...expr, left: unscaled(expr.left) };
}

function comparisonOf(expr: Expr, not: boolean): Comparison {
  const valuesIn = (...all: Expr[]): Literal[] => all.map((each) => literalOf(each) ?? beyond());
  if (expr.type === 'ternary')
    return {
      column: columnOf(expr.value),
      op: 'between',
      values: valuesIn(expr.lo, expr.hi),
      not: not !== expr.op.startsWith('NOT'),
    };
  if (expr.type === 'unary' && expr.op.startsWith('IS')) {
    const [column, word] = [columnOf(expr.operand), expr.op.split(' ').at(-1)!.toLowerCase()];
    const test = word === 'null' ? { op: 'null' as const, values: [] } : { op: '=' as const, values: [word] };
    return { column, ...test, not: not !== expr.op.includes('NOT') };
  }
  if (expr.type !== 'binary') return { column: columnOf(expr), op: '=', values: ['true'], not };
  const isTurned = literalOf(expr.left) !== undefined;
  const [left, right] = isTurned ? [expr.right, expr.left] : [expr.left, expr.right];
  const isDenied = not !== /^(!=|NOT)/.test(expr.op);
  // One column is greater than another where their difference is above 0.
  const isBetweenColumns = bare(right).type === 'ref';
  const column = isBetweenColumns ? joined(left, '-', right) : columnOf(left);
  const given = isBetweenColumns || right.type === 'null' ? [] : right.type === 'list' ? right.expressions : [right];
  const values = isBetweenColumns ? [0] : valuesIn(...given);
  if (values.every((value) => value === '')) return { column, op: 'null', values: [], not: isDenied };
  if (expr.op.endsWith('LIKE')) return { column, op: 'like', values, not: isDenied };
  if (/^(!?=|(NOT )?IN)$/.test(expr.op)) return { column, op: '=', values, not: isDenied };
  const op = Object.hasOwn(TURNED, expr.op) ? (expr.op as keyof typeof TURNED) : beyond();
  return { column, op: isTurned ? TURNED[op] : op, values, not };
}

/** A condition as clauses that must all hold. */
export function clausesOf(expr: Expr | null | undefined, not = false): Clause[] {
  if (!expr) return [];
  if (expr.type === 'unary' && expr.op === 'NOT') return clausesOf(expr.operand, !not);
  if (expr.type !== 'binary' || (expr.op !== 'AND' && expr.op !== 'OR')) return [[comparisonOf(expr, not)]];
  const [left, right] = [clausesOf(expr.left, not), clausesOf(expr.right, not)];
  if ((expr.op === 'AND') !== not) return [...left, ...right];
  if (left.length * right.length > MOST_CLAUSES) beyond();
  return left.flatMap((one) => right.map((other) => [...one, ...other]));
}
