import type { Span } from './span.ts';

/** More than an RSA key of 16,384 bits takes. */
const KEY_CHARACTERS = 2 ** 15;
/** Between two lines of a key may stand quotes, headers or a log's stamp. */
const LONGEST_GAP = 200;

const NAME = 'PRIVATE KEY';
const MARKER = /(BEGIN|END) [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)? ?----/g;
/** A full line of Base64, and all that follows it where the key is written on one line. */
const BODY = /(?<!\\)(?:[A-Za-z\d+/]|\\\/){40}(?:[A-Za-z\d+/=]+|\\+[nr/]| (?=[A-Za-z\d+/])){0,2000}/g;
const SHORT_LAST_LINE =
  /^.{0,20}\r?\n(?!.*----).{0,200}?(?<!\\)([A-Za-z\d+/=]{1,39})(?:\\[nr])*["'`]?[ +,;\\]*\r?(?:\n|$)/d;

/**
 * The lines of private keys, however they are indented, quoted or stamped. Either marker will do, since a diff or the
 * end of an output may show only one.
 */
export function privateKeysIn(text: string): Span[] {
  if (!text.includes(NAME)) return [];
  const markers = [...text.matchAll(MARKER)];
  return markers.flatMap(({ 0: marker, 1: kind, index }, at) => {
    const [before, after] = [markers[at - 1], markers[at + 1]];
    const end = index + marker.length;
    let lines: Span[] = [];
    if (kind === 'BEGIN') {
      const following = bodiesIn(text, end, Math.min(end + KEY_CHARACTERS, after?.index ?? Infinity));
      lines = whileClose(following, (line, last) => line.start - (last?.end ?? end));
    } else if (before?.[1] !== 'BEGIN') {
      const preceding = bodiesIn(text, Math.max(index - KEY_CHARACTERS, before?.index ?? 0), index).reverse();
      lines = whileClose(preceding, (line, last) => (last?.start ?? index) - line.end).reverse();
    }
    // Code that only names a marker may have a long name or path near it.
    if (!lines.some(({ start, end }) => [/\d/, /[a-z]/, /[A-Z]/].every((kind) => kind.test(text.slice(start, end)))))
      return [];
    const rest = lines.at(-1)!.end;
    const short = SHORT_LAST_LINE.exec(text.slice(rest, rest + 2 * LONGEST_GAP))?.indices![1];
    return short ? [...lines, { start: rest + short[0], end: rest + short[1] }] : lines;
  });
}

/** Where the last key of a text starts, if its end is still to come. */
export function openKeyIn(text: string): number | undefined {
  const from = Math.max(0, text.length - KEY_CHARACTERS);
  const last = text.includes(NAME, from) ? [...text.slice(from).matchAll(MARKER)].at(-1) : undefined;
  return last?.[1] === 'BEGIN' ? from + last.index : undefined;
}

const bodiesIn = (text: string, from: number, to: number): Span[] =>
  [...text.slice(from, to).matchAll(BODY)].map(({ 0: body, index }) => ({
    // A diff's sign is one of Base64's too.
    start: from + index + Number(body.startsWith('+') && text[from + index - 1] === '\n'),
    end: from + index + body.length,
  }));

function whileClose(lines: Span[], gapOf: (line: Span, last?: Span) => number): Span[] {
  const far = lines.findIndex((line, index) => gapOf(line, lines[index - 1]) > LONGEST_GAP);
  return far === -1 ? lines : lines.slice(0, far);
}
