import type { Search } from './excerpt.ts';
import { hashOf, MATCHED, spelled } from './profile.ts';
import { termsOf, termsOfWord, UNSPACED, wordsOf } from './terms.ts';
import { termsOfName } from './values.ts';

/** A question has few of them, but a pasted report may have thousands. */
const MOST_TERMS = 400;
/** What a term weighs beside a word of the question. A capitalised word may be the name of a definition. */
const WEIGHTS = { match: 2, widened: 0.4, joined: 0.4, shortened: 0.5, capitalised: 0.5, unspaced: 0.3 };
const SHORTEST = 3;
const LONGEST_SHORTENED = 7;
/** Rarity does the rest, but in code these are rare too. */
const FILLERS = new Set(
  termsOf(
    'a an the of to in on at by for from with as and or that this these it its is are be was were do does did how what why where when which who would should could can i we you there than rather',
  ),
);
/** In backticks, called, or joined to another name. */
const MARKED = /(?<=`|\w(?:\.|::|#|->))\w+|\b\w+(?=`|\(|\.\w|::|#\w)/g;

const HYPHENATED = /(?<![\w-])\w+(?:-\w+){2,}/g;

export interface Term {
  text: string;
  hash: number;
  weight: number;
  /**
   * A spelling is a name exactly as a definition has it. A guess is how code might write the question's words, and is a
   * reason to show a part only in its name.
   */
  kind: 'word' | 'spelling' | 'guess';
}

export interface Query {
  terms: Term[];
  /** The question's terms in their order. */
  sequence: string[];
}

export function queryOf({ query, terms: more = [], match }: Pick<Search, 'query' | 'terms' | 'match'>): Query {
  const terms = new Map<string, Term>();
  const guesses: [term: string, weight: number][] = [];
  function add(text: string, weight: number, kind: Term['kind'] = 'word'): void {
    if (weight > (terms.get(text)?.weight ?? 0)) terms.set(text, { text, hash: hashOf(text), weight, kind });
  }
  function addText(text: string, weight: number): void {
    const words = wordsOf(text);
    const marked = new Set(text.match(MARKED));
    for (const name of text.match(HYPHENATED) ?? []) add(termsOfName(name)[0] ?? '', weight);
    const hasContent = termsOf(text).some((term) => !FILLERS.has(term));
    words.forEach((word, index) => {
      const own = termsOfWord(word);
      const isName = marked.has(word) || words.length === 1 || /_|.\p{Lu}\p{Ll}|\p{Ll}\p{Lu}/u.test(word);
      const isProper = index > 0 && /^\p{Lu}\p{Ll}/u.test(word);
      const isFiller = FILLERS.has(own[0] ?? '');
      // In a script without spaces, one word makes several terms.
      for (const term of own)
        if (!FILLERS.has(term) || !hasContent || (isName && own.length === 1))
          add(term, UNSPACED.test(term) ? weight * WEIGHTS.unspaced : weight);
      if (isName) add(spelled(word), weight, 'spelling');
      else if (isProper && !isFiller) add(spelled(word), weight * WEIGHTS.capitalised, 'spelling');
      if (!isFiller) for (const term of shortFormsOf(word)) guesses.push([term, weight * WEIGHTS.shortened]);
      // "exit code" may be written ExitCode, and --max-line-length max_line_length.
      for (const length of [2, 3]) {
        const run = words.slice(index, index + length);
        if (run.length === length && run.every((each) => /^[a-z]+$/i.test(each)))
          add(termsOfWord(run.join('_'))[0] ?? '', weight * WEIGHTS.joined, isFiller ? 'guess' : 'word');
      }
    });
  }
  if (match) add(MATCHED, WEIGHTS.match);
  addText(query, 1);
  for (const text of more) addText(text, WEIGHTS.widened);
  for (const [term, weight] of guesses) if (!terms.has(term)) add(term, weight, 'guess');
  const heaviest = [...terms.values()].sort((a, b) => b.weight - a.weight).slice(0, MOST_TERMS);
  return { terms: heaviest, sequence: termsOf(query) };
}

export const queryOfTerms = (texts: string[]): Query => ({
  terms: texts.map((text) => ({ text, hash: hashOf(text), weight: 1, kind: 'word' })),
  sequence: [],
});

/** Code keeps the start of a long word: `config`, `param`, `expr`. */
function shortFormsOf(word: string): string[] {
  if (!/^[A-Z]?[a-z]+$/.test(word)) return [];
  const forms: string[] = [];
  for (let length = SHORTEST; length <= Math.min(LONGEST_SHORTENED, word.length - 2); length++)
    forms.push(...termsOfWord(word.slice(0, length)));
  return forms.filter((form) => !FILLERS.has(form));
}
