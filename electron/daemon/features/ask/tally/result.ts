import { clip, formatCount, plural } from '../../../../contract/text.ts';
import type { Item } from '../../../workspace/reading/items.ts';
import { nameOfPlace } from '../../../workspace/reading/record.ts';
import type { Row } from '../records.ts';
import type { Counted, Gap, Group } from './count-job.ts';
import { code, conditionText, counted, filterText, nounFor, rounded, valueText } from './describe.ts';
import { TEXT, type Value } from './fields.ts';
import { keyOf, type Condition, type Query } from './query.ts';

const GROUPS_IN_LEAD = 8;
const LINE_CHARACTERS = 300;
const MEASURE_NAMES = {
  sum: 'the sum of',
  avg: 'the average of',
  median: 'the median of',
  max: 'the largest',
  min: 'the smallest',
  distinct: 'the number of distinct values of',
};

const isEnd = ({ measure }: Query): boolean => measure?.kind === 'max' || measure?.kind === 'min';

function figureText(figure: Value, { measure }: Query): string {
  if (!measure || measure.kind === 'distinct') return valueText(figure);
  const isRounded = measure.kind === 'avg' && typeof figure === 'number';
  return valueText(isRounded ? rounded(figure) : figure, measure.field);
}

const groupText = ({ key, figure }: Group, query: Query): string => `${code(key)} ${figureText(figure, query)}`;

/** Its first line is enough to say what it is, unless it is a pretty-printed object. */
function itemText({ label, line, place, text, kind }: Item): string {
  const shown =
    kind === 'object' || kind === 'table' ? text.replace(/\s*\n\s*/g, ' ') : text.trim().replace(/\n[^]*/, ' …');
  return `${label}:${line}${place ? ` (${nameOfPlace(place, line)})` : ''}: ${clip(shown, LINE_CHARACTERS)}`;
}

/** The figure, and then exactly what it is the figure of. */
export function figureSentence(result: Counted, query: Query, match: string | undefined): string {
  const { total, matched, noun, groups, figure } = result;
  const { where, measure, groupBy, having } = query;
  if (groupBy && !having && groups.length === 1 && result.gaps.every(({ name }) => name !== groupBy.name))
    return `${figureSentence(result, { where, measure }, match)}. All have ${code(groupBy.name)} = ${code(groups[0]!.key)}`;
  const filter = filterText(where, match);
  const part = `${formatCount(matched)} of ${counted(total, noun)}`;
  if (!measure && !groupBy) return filter ? `${part} ${filter}` : `${counted(total, noun)} in all, with no filter`;
  const hasGaps = result.gaps.some(({ name }) => name === measure?.field.name || name === groupBy?.name);
  const those = [filter, hasGaps && 'have a value for it'].filter(Boolean).join(' and ');
  const scope = those ? `the ${part} that ${those}` : `all ${counted(total, noun)}`;
  const what = measure ? `${MEASURE_NAMES[measure.kind]} ${code(measure.field.name)}` : nounFor(2, noun);
  if (!groupBy)
    return `${figureText(figure, query)} is ${what} in ${scope}${isEnd(query) ? `, at ${itemText(result.kept[0]!)}` : ''}`;
  const texts = (some: Group[]): string => some.map((group) => groupText(group, query)).join(', ');
  const shown =
    groups.length > GROUPS_IN_LEAD ? `${texts(groups.slice(0, 5))}, …, ${texts(groups.slice(-1))}` : texts(groups);
  if (having)
    return `${plural(groups.length, 'value')} of ${code(groupBy.name)} ${conditionText({ ...having, field: { ...TEXT, name: what.replaceAll('`', '') } }).replace('have', 'with')}, in ${scope}${shown && `: ${shown}`}`;
  return `${shown}: ${what} for each ${code(groupBy.name)} (${plural(groups.length, 'value')}), in ${scope}`;
}

/** The last of the other counts is that of `among`. */
export function shareSentence(result: Counted, { where }: Query, among: Condition[], match?: string): string {
  const { matched, others, noun } = result;
  const [whole, base] = [others.at(-1)!, filterText(among, match)];
  const own = where.filter((each) => !among.some((other) => JSON.stringify(other) === JSON.stringify(each)));
  // It is a share only if every record of the part is in the whole.
  if (whole === 0 || own.length === 0 || own.length + among.length !== where.length)
    return figureSentence(result, { where }, match);
  const share = Number(((100 * matched) / whole).toFixed(2));
  return `${share}%: ${formatCount(matched)} of ${base ? `the ${counted(whole, noun)} that ${base}` : counted(whole, noun)} ${base && 'also '}${filterText(own)}`;
}

export function gapText({ name, missing, unreadable, example }: Gap, noun: Counted['noun']): string {
  const parts = [
    missing > 0 && `${counted(missing, noun)} with no ${code(name)}`,
    unreadable > 0 &&
      `${counted(unreadable, noun)} whose ${code(name)} cannot be read or compared, such as ${code(example!)}`,
  ];
  return `Left out: ${parts.filter(Boolean).join(', and ')}.`;
}

/** The groups that the first line has no room for, or else the records. */
export function detailsOf({ groups, kept }: Counted, query: Query): string[] {
  if (groups.length <= GROUPS_IN_LEAD) return kept.map(itemText);
  return groups.map(({ key, figure }) => `${clip(key, LINE_CHARACTERS)}: ${figureText(figure, query)}`);
}

export function rowsOf(result: Counted, query: Query, match: string | undefined, isList: boolean): Row[] {
  const { measure, groupBy } = query;
  const figureOf = (figure: Value): Row =>
    measure ? { [`${measure.kind}(${measure.field.name})`]: Array.isArray(figure) ? keyOf(figure) : figure } : {};
  if (groupBy)
    return result.groups.map(({ key, count, figure }) => ({
      [groupBy.name === 'count' ? 'value' : groupBy.name]: key,
      ...figureOf(figure),
      count,
    }));
  if (!isList || measure)
    return [
      { ...figureOf(result.figure), count: result.matched, of: result.total, filter: filterText(query.where, match) },
    ];
  return result.kept.map(({ label, line, text, names, cells }) => ({
    _file: label,
    _line: line,
    ...(cells ? Object.fromEntries(cells.map((cell, at) => [names![at] ?? `column ${at + 1}`, cell])) : { text }),
  }));
}
