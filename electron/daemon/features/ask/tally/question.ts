import { quantityOf, unitOf, type Quantity } from './numbers.ts';

const MOST_WORDS = 40;
const LONGEST_PHRASE_WORDS = 5;
const QUOTED =
  /"([^"]+)"|`([^`]+)`|(\[[^\]\s]+\])|«\s([^»]+)\s»|[„“«「『]([^“”»」』]+)[“”»」』]|(?<![\p{L}\p{N}])['‘](.+?)['’](?![\p{L}\p{N}])/gu;
const UNSPACED = String.raw`[\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}]`;
const LETTER = String.raw`(?:(?!${UNSPACED})[\p{L}\p{M}\p{N}_])`;
/** A path, an address or a figure is one word. */
const WORD = new RegExp(String.raw`${UNSPACED}+|[/@#]?${LETTER}+(?:(?:[./:@-]+|,(?=\d))${LETTER}+)*`, 'gu');

interface Figure {
  text: string;
  /** "1.234" has two. */
  readings: Quantity[];
}

/** What a question spells out, in any language. */
export interface Wording {
  quoted: string[];
  /** The question's own words, and those with the model's terms. */
  asked: string[];
  words: string[];
  /** Quoted text, runs of the question's words, and the model's terms. */
  phrases: string[];
  figures: Figure[];
}

function wordsIn(text: string): { word: string; at: number }[] {
  const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });
  return [...text.matchAll(WORD)].flatMap(({ 0: word, index }) =>
    new RegExp(UNSPACED, 'u').test(word)
      ? [...segmenter.segment(word)].map((part) => ({ word: part.segment, at: index + part.index }))
      : { word, at: index },
  );
}

export function wordingOf(question: string, terms: string[]): Wording {
  const quoted = [...question.matchAll(QUOTED)].map((groups) => groups.slice(1).join('')).filter((text) => text.trim());
  const found = wordsIn(question).slice(0, MOST_WORDS);
  const runs = found.flatMap(({ at }, first) =>
    found.slice(first, first + LONGEST_PHRASE_WORDS).map((last) => question.slice(at, last.at + last.word.length)),
  );
  const given = terms.map((term) => term.trim()).filter(Boolean);
  const words = [...found, ...wordsIn(given.join(' ')).slice(0, MOST_WORDS)].map(({ word }) => word);
  const figures = [...question.matchAll(/(?<![A-Za-z\d_.:/])(?:(?<=^|\s)-)?\d+(?:[.,'’]\d+)*(?![.:/]?\d)/g)].map(
    ({ 0: text, index }) => {
      const unit = unitOf(wordsIn(question.slice(index + text.length, index + text.length + 20))[0]?.word ?? '');
      // 5xx
      if (/^xx/i.test(question.slice(index + text.length))) return { text, readings: [{ value: Number(text) * 100 }] };
      const values = (['.', ','] as const).flatMap((mark) => quantityOf(text, mark)?.value ?? []);
      return { text, readings: [...new Set(values)].map((value) => ({ value, unit })) };
    },
  );
  return {
    quoted,
    asked: wordsIn(question).map(({ word }) => word),
    words: [...new Set(words)],
    phrases: [...new Set([...quoted, ...runs, ...given.slice(0, MOST_WORDS), ...words])],
    figures,
  };
}

/** A figure, an identifier or a word in capitals: nothing that a filter may silently leave out. */
export const isName = (word: string): boolean => /\d|\w[._/@]\w\w|\p{Ll}\p{Lu}|^\p{Lu}{3,}s?$/u.test(word);
