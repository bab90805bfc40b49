/** Where a secret stands in a text. It never holds a line break. */
export interface Span {
  start: number;
  end: number;
}

/** In order, with those that overlap joined. */
export function merged(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else result.push({ start, end });
  }
  return result;
}
