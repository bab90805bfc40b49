import { parse, type Expr, type ExprCall, type SelectFromStatement, type Statement } from 'pgsql-ast-parser';
import { unlessThrown } from '../../../../../contract/errors.ts';
import { code } from '../describe.ts';
import { MEASURES } from '../query.ts';
import { NothingFits } from '../setting.ts';
import type { Choice, Clause, Column, Figure } from './choice.ts';
import { bare, Beyond, beyond, clausesOf, columnOf, literalOf, unscaled } from './conditions.ts';

/** The parser's time grows faster than its input. */
export const SQL_CHARACTERS = 500;
/** A string, a name in quotes of either kind, or a bare word. */
const PIECE = /'(?:[^']|'')*'|"([^"]*)"|`([^`]*)`|[\p{L}_][\p{L}\p{M}\p{N}_]*/gu;

/** The statement is never run. It is the form in which a model is best at saying what a question asks. */
export function choiceIn(sql: string): Choice {
  const [statement] = sql.length <= SQL_CHARACTERS ? (unlessThrown(() => parse(inParsersDialect(sql))) ?? []) : [];
  if (!statement) throw new NothingFits('the model chose no filter');
  try {
    return choiceOf(statement);
  } catch (error) {
    if (!(error instanceof Beyond)) throw error;
    throw new NothingFits(`the model's query needs more than filters, groups and one total: ${code(sql)}`);
  }
}

/** Other dialects allow any letters in a bare name, backticks around one, and double quotes around a value. */
const inParsersDialect = (sql: string): string =>
  sql.replace(PIECE, (piece, double: string | undefined, ticked: string | undefined, at: number) => {
    if (double !== undefined)
      return /(=|like)\s*$/i.test(sql.slice(0, at)) ? `'${double.replaceAll("'", "''")}'` : piece;
    return ticked !== undefined || /^(?!').*[^ -~]/.test(piece) ? `"${ticked ?? piece}"` : piece;
  });

/** Whether a column can have this name without quotes, as `order` and `end` cannot. */
export const isFreeName = (name: string): boolean =>
  unlessThrown(() => {
    const [{ columns }] = parse(inParsersDialect(`SELECT ${name}, 1`)) as [SelectFromStatement];
    return columns!.length === 2 && columnOf(columns![0]!.expr).name === name;
  }) ?? false;

const isTotal = (expr: Expr): expr is ExprCall =>
  expr.type === 'call' && (expr.function.name === 'count' || MEASURES.some((kind) => kind === expr.function.name));

const hasTotal = (wrapped: Expr, expr = bare(wrapped)): boolean =>
  isTotal(expr) || expr.type === 'select' || (expr.type === 'binary' && (hasTotal(expr.left) || hasTotal(expr.right)));

function totalOf({ function: { name }, args: [operand], distinct, filter, over }: ExprCall, outer: Clause[]): Figure {
  const where = [...outer, ...clausesOf(filter)];
  const value = over ? beyond() : operand && bare(operand);
  if (value?.type === 'case' && !value.value && value.whens.length === 1) {
    const [{ when, value: then }] = value.whens as [(typeof value.whens)[number]];
    const passing = [...where, ...clausesOf(when)];
    if (distinct || literalOf(then) === undefined)
      return totalOf({ type: 'call', function: { name }, args: [then], distinct }, passing);
    return { where: passing, among: name === 'avg' ? where : undefined };
  }
  if (name === 'count')
    return distinct ? { where, measure: { kind: 'distinct', column: columnOf(value ?? beyond()) } } : { where };
  const kind = MEASURES.find((each) => each === name)!;
  return { where, measure: { kind, column: columnOf(unscaled(value ?? beyond())) } };
}

function figureOf(wrapped: Expr, where: Clause[]): Figure {
  const expr = unscaled(wrapped);
  if (expr.type === 'select') {
    const inner = choiceOf(expr);
    return inner.groupBy || inner.isList ? beyond() : inner;
  }
  if (isTotal(expr)) return totalOf(expr, where);
  if (expr.type !== 'binary' || expr.op !== '/') beyond();
  const [part, whole] = [figureOf(expr.left, where), figureOf(expr.right, where)];
  if (whole.measure) beyond();
  if (!part.measure) return { where: part.where, among: whole.where };
  return part.measure.kind === 'sum' && part.where.length === whole.where.length
    ? { ...part, measure: { ...part.measure, kind: 'avg' } }
    : beyond();
}

const conjunctsOf = (expr: Expr | null | undefined): Expr[] =>
  expr?.type === 'binary' && expr.op === 'AND'
    ? [...conjunctsOf(expr.left), ...conjunctsOf(expr.right)]
    : expr
      ? [expr]
      : [];

/** `price = (SELECT MAX(price) …)` asks for the record with the largest. */
function extremeIn(expr: Expr): Figure | undefined {
  if (expr.type !== 'binary' || expr.op !== '=' || expr.right.type !== 'select') return undefined;
  const figure = figureOf(expr.right, []);
  const { kind, column } = figure.measure ?? beyond();
  return /^m(ax|in)$/.test(kind) && column.name === columnOf(expr.left).name ? figure : beyond();
}

/** Counting the rows of a query that lists values counts those values. */
function aroundQuery(outer: SelectFromStatement, inner: Choice): Choice {
  const expr = bare(outer.columns![0]!.expr);
  if (outer.where || outer.groupBy || !isTotal(expr)) beyond();
  const { name } = expr.function;
  if (name !== 'count')
    return inner.groupBy && /^m(ax|in)$/.test(name) ? { ...inner, isAscending: name === 'min' } : beyond();
  if (!inner.groupBy || inner.having) return { ...inner, isList: false };
  return { where: inner.where, measure: { kind: 'distinct', column: inner.groupBy }, shown: [] };
}

function choiceOf(select: Statement): Choice {
  if (select.type !== 'select' || !select.columns?.length || (select.from?.length ?? 0) > 1) beyond();
  const { columns, having, distinct, limit } = select;
  const [from] = select.from ?? [];
  if (from?.type === 'statement') return aroundQuery(select, choiceOf(from.statement));
  if (limit?.offset) beyond();
  const meant = (expr: Expr): Expr =>
    (expr.type === 'integer'
      ? columns[expr.value - 1]
      : columns.find(({ alias }) => expr.type === 'ref' && alias?.name === expr.name)
    )?.expr ?? expr;

  const extreme = conjunctsOf(select.where).map(extremeIn).find(Boolean);
  const where = conjunctsOf(select.where).flatMap((each) => extremeIn(each)?.where ?? clausesOf(each));
  const selected = columns.map(({ expr }) => expr);
  const [order] = select.orderBy ?? [];
  const test = having && (having.type === 'binary' && hasTotal(meant(having.left)) ? having : beyond());
  const totals = [test?.left, order?.by, ...selected].flatMap((expr) =>
    expr && hasTotal(meant(expr)) ? meant(expr) : [],
  );
  const figures = totals.map((expr) => figureOf(expr, where));
  // Beside a count, a sum or a share is the point. The sentence gives the count too.
  const figure = (select.groupBy ? undefined : figures.find(({ measure, among }) => measure ?? among)) ?? figures[0];
  const shown = selected
    .flatMap((expr) => (isTotal(expr) ? expr.args.filter(({ type }) => type === 'ref') : hasTotal(expr) ? [] : expr))
    .map(columnOf)
    .filter(({ name }) => name !== '*');
  const isAscending = order !== undefined && order.order !== 'DESC';
  const groupBy = groupOf(select.groupBy?.map(meant).map(columnOf) ?? (distinct && !figure ? shown : []), where);
  if (groupBy) {
    const [bound] = test ? clausesOf({ ...test, left: { type: 'ref', name: '' } }).flat() : [];
    if (bound?.not || figure?.among?.length) beyond();
    const isByFigure = order !== undefined && hasTotal(meant(order.by));
    return {
      where,
      ...figure,
      among: undefined,
      groupBy,
      having: bound,
      isAscending: isByFigure && isAscending,
      shown,
    };
  }
  if (extreme) return figure ? beyond() : { ...extreme, where, shown };
  if (figure) return { ...figure, shown };
  if (!order || !limit) return { where, isList: true, shown };
  return { where, measure: { kind: isAscending ? 'min' : 'max', column: columnOf(meant(order.by)) }, shown };
}

/** A column that a condition holds to one value makes no groups. */
function groupOf(columns: Column[], where: Clause[]): Column | undefined {
  const isFixed = ({ name, part }: Column): boolean =>
    where.some(
      ([only, other]) =>
        !other &&
        only!.op === '=' &&
        !only!.not &&
        only!.values.length === 1 &&
        only!.column.name === name &&
        only!.column.part === part,
    );
  const [group, another] = columns.filter((column) => !isFixed(column));
  if (!another) return group;
  // The year and month of one time, or its day too.
  if (!columns.every(({ name, part }) => name === group!.name && part)) beyond();
  return columns.at(-1);
}
