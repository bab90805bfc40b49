/** One line shown to the model, standing for `count` lines of the log from `line` to `lastLine`. */
export interface Entry {
  line: number;
  lastLine: number;
  count: number;
  text: string;
}

const TIME =
  /\d{4}[-/]\d\d[-/]\d\d(T(?=\d))?|\d\d\/[A-Z][a-z]{2}\/\d{4}:?|\b[A-Z][a-z]{2} +\d\d?(?= \d\d:)|\d\d:\d\d:\d\d([.,]\d+)?(Z| ?[+-]\d\d:?\d\d)?|\b1\d{9}(\d{3}|\.\d+)?\b/g;
const SEPARATORS = /([\s,;=:"'()[\]{}|/]+)/;
const LONGEST_FOLDED_LINE = 2000;
/** Up to this many alike are simply shown, and a value seen no more often than this is rare. */
const FEW = 3;
/** A word with no more variants than this, such as a level or a method, says what kind of line it is. */
const KIND_VARIANTS = 12;

interface Row {
  index: number;
  /** Ids of its words, then the id of the whole line without its times. */
  values: Int32Array;
}

export function looksLikeLog(label: string, lines: string[]): boolean {
  if (/\.(csv|tsv|sql)$/i.test(label)) return false;
  const sample = lines.slice(0, 200);
  return (
    /\.(log|out)(\.\d+)?$/i.test(label) || sample.filter((line) => line.search(TIME) !== -1).length > sample.length / 2
  );
}

/**
 * Folds lines that differ only in times, ids and other values that change all the time. Every line is counted in
 * exactly one entry, and one with a rare word or value, an extreme number or one of `terms` is not hidden among others.
 */
export function fold(lines: string[], terms: string[] = []): Entry[] {
  const vocabulary = new Vocabulary();
  const shapes = new Map<string, Row[]>();
  lines.forEach((text, index) => {
    const timeless = text.replace(TIME, '');
    const pieces = text.length > LONGEST_FOLDED_LINE ? [text] : timeless.split(SEPARATORS);
    const words = pieces.filter((_, place) => place % 2 === 0);
    const punctuation = pieces.filter((_, place) => place % 2 === 1).map((piece) => piece.replace(/\s+/g, ' '));
    const wanted = terms.filter((term) => words.some((word) => matchesTerm(word, term)));
    const values = Int32Array.from([...words, words.join(' ')], (word) => vocabulary.idOf(word));
    append(shapes, `${punctuation.join('\0')}\n${wanted.join()}`, { index, values });
  });
  return [...shapes.values()]
    .flatMap((rows) => partition(rows, vocabulary))
    .map((rows) => ({
      line: rows[0]!.index + 1,
      lastLine: rows.at(-1)!.index + 1,
      count: rows.length,
      text: lines[rows[0]!.index]!,
    }))
    .sort((a, b) => a.line - b.line);
}

const matchesTerm = (word: string, term: string): boolean =>
  word.length >= term.length &&
  (/\d/.test(term)
    ? word
        .toLowerCase()
        .split(/[^a-z\d]+/)
        .includes(term)
    : word.toLowerCase().includes(term));

class Vocabulary {
  readonly #ids = new Map<string, number>();
  readonly words: string[] = [];

  idOf(word: string): number {
    let id = this.#ids.get(word);
    if (id === undefined) this.#ids.set(word, (id = this.words.push(word) - 1));
    return id;
  }
}

interface Column {
  place: number;
  counts: Map<number, number>;
  /** Most of its values hold a digit. */
  numeric: boolean;
}

/** Splits rows of one shape into groups that each read as one kind of line. */
function partition(rows: Row[], vocabulary: Vocabulary): Row[][] {
  if (rows.length <= FEW) return rows.map((row) => [row]);
  const width = rows[0]!.values.length - 1;
  const columns = Array.from({ length: width + 1 }, (_, place) => columnOf(rows, place, vocabulary));
  const varying = columns
    .slice(0, width)
    .filter(({ counts }) => counts.size > 1)
    .sort((a, b) => a.counts.size - b.counts.size);
  const wordy = varying.filter(({ numeric }) => !numeric);
  // Many changing words mean different messages, and not one message with a name in it.
  const telling =
    varying.find((column) => tellsKind(column, rows.length)) ??
    (wordy.length > Math.min(2, width / 3) ? wordy[0] : undefined);
  if (telling) {
    const groups = new Map<number, Row[]>();
    for (const row of rows) append(groups, row.values[telling.place]!, row);
    return [...groups.values()].flatMap((group) => partition(group, vocabulary));
  }

  const tests = [...varying, { ...columns[width]!, numeric: true }].map((column) =>
    rarityTest(column, rows.length, vocabulary),
  );
  const rare = new Set(rows.filter((row) => tests.some((isRare) => isRare(row))));
  const common = rows.filter((row) => !rare.has(row));
  return [...(common.length > 0 ? [common] : []), ...[...rare].map((row) => [row])];
}

function columnOf(rows: Row[], place: number, { words }: Vocabulary): Column {
  const counts = new Map<number, number>();
  for (const { values } of rows) counts.set(values[place]!, (counts.get(values[place]!) ?? 0) + 1);
  let withDigits = 0;
  for (const [id, count] of counts) if (/\d/.test(words[id]!)) withDigits += count;
  return { place, counts, numeric: withDigits > rows.length / 2 };
}

/** Status codes are few and one dominates. Worker numbers are few too, but even, and say nothing. */
function tellsKind({ counts, numeric }: Column, total: number): boolean {
  if (counts.size > KIND_VARIANTS) return false;
  return !numeric || Math.max(...counts.values()) > 0.6 * total;
}

function rarityTest({ place, counts, numeric }: Column, total: number, { words }: Vocabulary): (row: Row) => boolean {
  // Among values that are all different, such as request ids, being different means nothing.
  const repeats = counts.size <= total / 20;
  const numbers = numeric
    ? [...counts.keys()]
        .map((id) => parseFloat(words[id]!))
        .filter(Number.isFinite)
        .sort((a, b) => a - b)
    : [];
  const usualTop = numbers.length >= 0.99 * counts.size ? numbers[Math.floor(numbers.length * 0.95)] : undefined;
  return ({ values }) => {
    const word = words[values[place]!]!;
    const count = counts.get(values[place]!)!;
    const isWord = !/\d/.test(word) && !/^[a-f]{6,}$/.test(word);
    const extreme =
      usualTop !== undefined &&
      /^-?[\d.]+[a-z%]{0,2}$/i.test(word) &&
      (parseFloat(word) > 3 * usualTop + 1 || (parseFloat(word) < 0 && count <= FEW));
    return extreme || (isWord ? count <= FEW : repeats && count === 1);
  };
}

function append<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = map.get(key);
  if (list) list.push(value);
  else map.set(key, [value]);
}
