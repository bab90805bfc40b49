import { stemmer } from 'stemmer';

/** Quick and rough. Only a word that is not ASCII is then cut by Unicode's classes. */
const WORD = /[\w\u00AA-\u1FFF\u2C00-\u2FFF\u3005-\uFEFE\uFF10-\uFF19\uFF21-\uFFFF]+/g;
export const UNSPACED =
  /([\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+)/u;
const ASCII_PIECE = /[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;
const PIECE = /\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+|\p{N}+/gu;
/** Longer ones are encoded data. */
const LONGEST_WORD = 120;
/** Stands in for a stemmer in other scripts, whose languages also change a word at its end. */
const FOREIGN_STEM = 5;
const REMEMBERED_WORDS = 50_000;
/** A longer one seldom comes again, and may be a whole sentence of Chinese. */
const LONGEST_REMEMBERED = 40;

export const wordsOf = (text: string): string[] => text.match(WORD) ?? [];

const stemOf = perWord((piece) => {
  const lower = piece.toLowerCase();
  return /[^ -\u024F]/.test(lower) && /^\p{L}+$/u.test(lower) ? lower.slice(0, FOREIGN_STEM) : stemmer(lower);
});

function termsOfName(name: string, piece: RegExp): string[] {
  if (name.length > LONGEST_WORD) return [];
  const pieces = name.match(piece) ?? [];
  return pieces.length > 1 ? [stemmer(pieces.join('').toLowerCase()), ...pieces.map(stemOf)] : pieces.map(stemOf);
}

/** Where a script has no spaces, each pair of characters counts as a word, and so does each Chinese character. */
function termsOfRun(run: string): string[] {
  const characters = [...run];
  const pairs = characters.slice(1).map((character, index) => characters[index] + character);
  return pairs.length === 0 ? characters : [...pairs, ...characters.filter((one) => /\p{sc=Han}/u.test(one))];
}

/** The stems of one of `wordsOf`. A name of several parts gives the whole first, the same for `userId` and `user_id`. */
export function termsOfWord(word: string): string[] {
  if (/^\w+$/.test(word)) return termsOfName(word, ASCII_PIECE);
  const plain = word
    .normalize('NFKD')
    .replace(/[\u0300-\u036F]/g, '')
    .replaceAll('ß', 'ss')
    .normalize('NFC');
  return plain
    .split(UNSPACED)
    .flatMap((run, index) =>
      index % 2 ? termsOfRun(run) : run.split(/[^\p{L}\p{M}\p{N}_]+/u).flatMap((name) => termsOfName(name, PIECE)),
    );
}

/** Remembers what `compute` gives for each word, since a text repeats few words many times. */
export function perWord<T>(compute: (word: string) => T): (word: string) => T {
  const known = new Map<string, T>();
  return (word) => {
    if (word.length > LONGEST_REMEMBERED) return compute(word);
    let value = known.get(word);
    if (value !== undefined) return value;
    if (known.size === REMEMBERED_WORDS) known.clear();
    // A copy, since a slice would keep the whole text alive.
    const own = word.length > 12 ? Buffer.from(word, 'utf16le').toString('utf16le') : word;
    known.set(own, (value = compute(own)));
    return value;
  };
}

const rememberedTerms = perWord(termsOfWord);

/** The words of a question or of code, in order and with repeats, in the form in which they are compared. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const word of wordsOf(text)) for (const term of rememberedTerms(word)) terms.push(term);
  return terms;
}
