import { LIMITS } from '../../../../contract/limits.ts';
import { clip } from '../../../../contract/text.ts';
import { scanItems, type Item } from '../../../workspace/reading/items.ts';
import type { ScannedFile } from '../../../workspace/reading/scan.ts';
import type { Source } from '../../../workspace/reading/source.ts';
import { readerOf, Unreadable, type Field, type Value } from './fields.ts';
import { finderOf, keyOf, testerOf, type Condition, type Query } from './query.ts';
import { ownCopy, rankOf, Room, Total } from './totals.ts';

const KEPT_CHARACTERS = 2000;
const KEPT_EXTREMES = 10;

interface CountRequest {
  sources: Source[];
  match?: string;
  query: Query;
  /** Further filters, which are only counted. */
  others: Condition[][];
  /** How many of the matching records to return. */
  keep: number;
}

export interface Group {
  key: string;
  count: number;
  figure: Value;
}

export interface Gap {
  name: string;
  missing: number;
  unreadable: number;
  example?: string;
}

export interface Counted {
  files: ScannedFile[];
  /** What the records are called. */
  noun: 'line' | 'entry' | 'row' | 'object' | 'record';
  total: number;
  /** Those that `match` lets through, and would if it ignored case. */
  considered: number;
  inAnyCase: number;
  /** Those that pass every condition, and have the fields that are measured and grouped by. */
  matched: number;
  matchedFiles: number;
  /** How often the query's one phrase, or else `match`, occurs in them. */
  occurrences: number;
  figure: Value;
  /** The largest figure first, or the smallest if that is what was asked for. */
  groups: Group[];
  /** For the largest or smallest, in that order. */
  kept: Item[];
  others: number[];
  /** For each condition, the records that pass all the rest and that it could decide. */
  compared: number[];
  gaps: Gap[];
  /** There were more values than can be held. */
  isOverfull: boolean;
}

type Read = Value | Unreadable | undefined;

/** Computes a query over every record. */
export async function run({ sources, match, query, others, keep }: CountRequest): Promise<Counted> {
  const reader = shared((field: Field) => oncePerItem(readerOf(field)));
  const checker = shared((condition: Condition) => oncePerItem(checkerOf(condition, reader)));
  const [where, ...otherChecks] = [query.where, ...others].map((filter) => filter.map(checker));
  const { measure, groupBy, having, isAscending } = query;
  const watched = (field: Field): { gap: Gap; read: (item: Item) => Read } => ({
    gap: { name: field.name, missing: 0, unreadable: 0 },
    read: reader(field),
  });
  const tested = query.where.map(({ field }) => watched(field));
  const [measured, grouped] = [measure?.field, groupBy].map((field) => field && watched(field));
  const [pattern, anyCase] = match === undefined ? [] : [new RegExp(match, 'm'), new RegExp(match, 'mi')];
  const occurrencesIn = occurrenceCounter(query, pattern);
  const side = measure?.kind === 'min' ? -1 : 1;
  const ranksRecords = measure?.kind === 'max' || measure?.kind === 'min';

  const counts = { total: 0, considered: 0, inAnyCase: 0, occurrences: 0, others: others.map(() => 0) };
  const [room, whole, groups] = [new Room(), new Total(query), new Map<string, Total>()];
  const [kinds, labels] = [new Set<Item['kind'] | 'entry'>(), new Set<string>()];
  const kept: { item: Item; rank: number }[] = [];
  const compared = query.where.map(() => 0);
  let keptCharacters = 0;

  const files = await scanItems(sources, (item) => {
    counts.total++;
    kinds.add(item.kind === 'log' && item.text.includes('\n') ? 'entry' : item.kind);
    if (anyCase?.test(item.text)) counts.inAnyCase++;
    if (pattern && !pattern.test(item.text)) return;
    counts.considered++;
    otherChecks.forEach((checks, at) => void (checks.every((check) => check(item)) && counts.others[at]!++));
    const failures = where!.filter((check) => !check(item)).length;
    where!.forEach((check, at) => void (failures === Number(check(item) === false) && compared[at]!++));
    // A missing value matters only where nothing else rules the record out.
    if (where!.some((check) => check(item) === false)) return;
    const undecided = tested.filter((_, at) => where![at]!(item) === undefined);
    for (const { gap, read } of undecided) noteGap(gap, read(item));
    if (undecided.length > 0) return;
    const [value, group] = [measured ? measured.read(item) : 0, grouped ? grouped.read(item) : ''];
    if (!isValue(value)) return noteGap(measured!.gap, value);
    if (!isValue(group)) return noteGap(grouped!.gap, group);

    whole.add(value, room);
    labels.add(item.label);
    counts.occurrences += occurrencesIn(item.text);
    if (grouped) {
      const key = keyOf(group);
      if (!groups.has(key) && room.forKey(key)) groups.set(ownCopy(key), new Total(query));
      groups.get(key)?.add(value, room);
    }
    if (ranksRecords) {
      const rank = side * rankOf(value);
      if (kept.length === KEPT_EXTREMES && rank <= kept.at(-1)!.rank) return;
      kept.splice(kept.findLastIndex((other) => other.rank >= rank) + 1, 0, { item: keptCopy(item), rank });
      kept.length = Math.min(kept.length, KEPT_EXTREMES);
    } else if (kept.length < keep && keptCharacters < LIMITS.countedCharacters) {
      keptCharacters += item.text.length;
      kept.push({ item: keptCopy(item), rank: 0 });
    }
  });

  return {
    ...counts,
    compared,
    files,
    noun: nounOf(kinds),
    matched: whole.count,
    matchedFiles: labels.size,
    figure: whole.figure,
    groups: [...groups]
      .map(([key, { count, figure }]) => ({ key, count, figure }))
      .filter(({ figure }) => !having || testerOf(having)(figure))
      .sort((a, b) => (isAscending ? -1 : side) * (rankOf(b.figure) - rankOf(a.figure))),
    kept: kept.map(({ item }) => item),
    gaps: [...tested, measured, grouped].flatMap((each) => (each?.gap.missing || each?.gap.unreadable ? each.gap : [])),
    isOverfull: room.isSpent,
  };
}

const isValue = (read: Read): read is Value => read !== undefined && !(read instanceof Unreadable);

const keptCopy = (item: Item): Item => structuredClone({ ...item, text: clip(item.text, KEPT_CHARACTERS) });

function noteGap(gap: Gap, read: Read): void {
  if (read === undefined) return void gap.missing++;
  gap.unreadable++;
  gap.example ??= ownCopy(clip(read instanceof Unreadable ? read.text : keyOf(read), 40));
}

/** Undefined where the record cannot tell. Then it passes neither the condition nor its negation. */
function checkerOf(
  { or, ...condition }: Condition,
  reader: (field: Field) => (item: Item) => Read,
): (item: Item) => boolean | undefined {
  if (or) {
    const checks = [condition, ...or].map((each) => checkerOf(each, reader));
    return (item) => {
      const results = checks.map((check) => check(item));
      return results.includes(true) || (results.includes(undefined) ? undefined : false);
    };
  }
  const [read, test, not] = [reader(condition.field), testerOf(condition), condition.not ?? false];
  if (condition.kind === 'empty') return (item) => (read(item) === undefined) !== not;
  return (item) => {
    const value = read(item);
    // A line that names no program is not the kernel's, though an empty cell may hide any value.
    if (value === undefined && not && condition.field.from !== 'cell' && condition.field.type === 'text') return true;
    const passes = isValue(value) ? test(value) : undefined;
    return passes === undefined ? undefined : passes !== not;
  };
}

function occurrenceCounter({ where }: Query, pattern: RegExp | undefined): (text: string) => number {
  const phrases = where.flatMap((each) => (each.kind === 'contains' && !each.not ? each.phrases : []));
  if (phrases.length === 1) return finderOf(phrases[0]!);
  const everywhere = pattern && new RegExp(pattern, `${pattern.flags}g`);
  return (text) => (everywhere ? (text.match(everywhere)?.filter(Boolean).length ?? 0) : 0);
}

function nounOf(kinds: Set<Item['kind'] | 'entry'>): Counted['noun'] {
  if (kinds.has('table') || kinds.has('object'))
    return kinds.size > 1 ? 'record' : kinds.has('table') ? 'row' : 'object';
  return kinds.has('entry') ? 'entry' : 'line';
}

/** Equal descriptions get the same function, so that filters share their work. */
function shared<Given, Made>(make: (given: Given) => Made): (given: Given) => Made {
  const made = new Map<string, Made>();
  return (given) => {
    const key = JSON.stringify(given);
    if (!made.has(key)) made.set(key, make(given));
    return made.get(key)!;
  };
}

function oncePerItem<Result>(compute: (item: Item) => Result): (item: Item) => Result {
  let last: Item | undefined;
  let result: Result;
  return (item) => {
    if (item !== last) result = compute((last = item));
    return result;
  };
}
