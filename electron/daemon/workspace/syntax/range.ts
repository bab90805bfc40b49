/** Offsets into a text whose lines end in LF. */
export interface Range {
  from: number;
  to: number;
}

/** `text` takes the place of the range. */
export interface Splice extends Range {
  text: string;
}

export const holds = (outer: Range, inner: Range): boolean => outer.from <= inner.from && inner.to <= outer.to;

/** The first item that passes a test which all later ones pass too, or else the length. */
export function firstIndex<Item>(items: Item[], test: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle]!)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Of ranges that are in order and apart, the index of the first that ends after `offset`. */
export const indexAfter = (ranges: Range[], offset: number): number => firstIndex(ranges, ({ to }) => to > offset);

export function rangeAt<Own extends Range>(ranges: Own[], offset: number): Own | undefined {
  const next = ranges[indexAfter(ranges, offset)];
  return next && next.from <= offset ? next : undefined;
}

/** What is left of `whole` without the `holes`, which are in order. */
export const around = (whole: Range, holes: Range[]): Range[] =>
  [...holes, { from: whole.to }].map(({ from }, at) => ({ from: holes[at - 1]?.to ?? whole.from, to: from }));
