import { sum } from '../../../contract/sum.ts';
import type { Candidate } from './candidates.ts';
import { excerptOf, overlap } from './choose.ts';
import { charactersOf, type Excerpt } from './excerpt.ts';
import type { Part } from './parts.ts';
import { termsOf } from './terms.ts';
import { namesUsedIn, namesValuedIn } from './values.ts';
import type { Wanted } from './window.ts';

const PARTS_PER_FILE = 12;
/** Without indentation. */
const SPOT_CHARACTERS = 250;
const REACH = 6;
/** What a term counts for: a line further away, or only in the path or the name of the definition. */
const FADING = 0.75;
const IN_CONTEXT = 0.6;
/** What a line gains by giving a value to a name that the question's words make up, or by giving any. */
const NAMED = 0.8;
const VALUED = 0.2;
/** The share of its part's score that a line gets. */
const OF_PART = 0.3;
const WEAKEST = 0.4;

/** The names in so many of the best spots are looked up. */
const FOLLOWED = 12;
/** The share of a spot's score that goes to the value of a name in it, and what the question's words in that name add. */
const POINTED_AT = { least: 0.6, byName: 0.6 };
const REPEATED_PART = 0.8;

interface Spot {
  candidate: Candidate;
  line: number;
  score: number;
}

/** The lines that have the question's words, each with a score. */
export const spotsOf = (files: Candidate[][], wanted: Wanted): Spot[] =>
  files.flatMap((all) => all.slice(0, PARTS_PER_FILE).flatMap((each) => spotsIn(each, wanted)));

/** Fills `characters` with a few lines from each of many places, as suits a question that one line answers. */
export function chooseSpots(spots: Spot[], characters: number, wanted: Wanted): Excerpt[] {
  const ranked = apart(spots);
  const excerpts: Excerpt[] = [];
  let left = characters;
  for (const { candidate, line, score } of ranked) {
    if (!wanted.match && score < ranked[0]!.score * WEAKEST) break;
    const { label, text, part } = candidate;
    const isFree = (index: number): boolean => {
      const number = text.records[index]!.line;
      return !excerpts.some((other) => overlap(other, { label, firstLine: number, lastLine: number }));
    };
    if (!isFree(line)) continue;
    const [first, last] = around(text.lines, line, isFree);
    const excerpt = excerptOf(
      { ...candidate, score, part: { ...part, first, last, isStart: false } },
      4 * SPOT_CHARACTERS,
      wanted,
    );
    if ((left -= charactersOf(excerpt)) < 0 && excerpts.length > 0) break;
    const owner = part.chain.at(-1);
    excerpts.push(
      owner && (owner.first < first || owner.first > last) ? { ...excerpt, definition: owner.title } : excerpt,
    );
  }
  return excerpts;
}

/** Best first, without those beside a better one. Each further spot of a part counts for less. */
function apart(spots: Spot[]): Spot[] {
  const taken = new Map<Part, number[]>();
  return spots
    .toSorted((a, b) => b.score - a.score)
    .flatMap((spot) => {
      const lines = taken.get(spot.candidate.part) ?? [];
      if (lines.some((line) => Math.abs(line - spot.line) <= 2)) return [];
      taken.set(spot.candidate.part, [...lines, spot.line]);
      return { ...spot, score: spot.score * REPEATED_PART ** lines.length };
    })
    .sort((a, b) => b.score - a.score);
}

/**
 * A question has the words of the code that uses a setting, and wants the line that gives it its value. These are the names
 * that the best spots use, each with what such a line would score.
 */
export function namesNear(spots: Spot[], { worth }: Wanted): Map<string, number> {
  const scores = new Map<string, number>();
  for (const { candidate, line, score } of apart(spots).slice(0, FOLLOWED)) {
    const near = candidate.text.lines.slice(Math.max(0, line - REACH), line + REACH + 1);
    for (const [whole, ...pieces] of namesUsedIn(near.join('\n'))) {
      const share = pieces.filter((term) => worth.has(term)).length / (pieces.length || 1);
      scores.set(whole!, Math.max(scores.get(whole!) ?? 0, score * (POINTED_AT.least + POINTED_AT.byName * share)));
    }
  }
  return scores;
}

/** The lines that give these names a value. */
export function valuesOf(scores: Map<string, number>, files: Candidate[][]): Spot[] {
  return files.flatMap(([best]) => {
    if (!best) return [];
    const { text, standing } = best;
    return text.parts.flatMap((part) =>
      text.lines.slice(part.first, part.last + 1).flatMap((written, index) => {
        const line = part.first + index;
        const names = namesValuedIn(written, text.lines[line + 1]);
        const score = standing * Math.max(0, ...names.map(([whole]) => scores.get(whole!) ?? 0));
        return score > 0 ? { candidate: { ...best, part }, line, score } : [];
      }),
    );
  });
}

function spotsIn(candidate: Candidate, { worth, match }: Wanted): Spot[] {
  const { label, text, part, standing } = candidate;
  const wantedIn = (words: string): string[] => termsOf(words).filter((term) => worth.has(term));
  const context = wantedIn([label, ...part.chain.map(({ name }) => name)].join(' '));
  const lines = text.lines.slice(part.first, part.last + 1);
  const terms = lines.map(wantedIn);
  return lines.flatMap((line, index) => {
    if (match ? !match.test(line) : terms[index]!.length === 0) return [];
    const shares = new Map(context.map((term) => [term, IN_CONTEXT]));
    for (let near = Math.max(0, index - REACH); near <= index + REACH; near++)
      for (const term of terms[near] ?? [])
        shares.set(term, Math.max(shares.get(term) ?? 0, FADING ** Math.sqrt(Math.abs(near - index))));
    const held = sum([...shares].map(([term, share]) => share * worth.get(term)!));
    const names = namesValuedIn(line, lines[index + 1]);
    const named = Math.max(
      0,
      ...names.map((own) => {
        const asked = own.filter((term) => worth.has(term));
        return (sum(asked.map((term) => worth.get(term)!)) * asked.length) / own.length;
      }),
    );
    const own = held * (names.length > 0 ? 1 + VALUED : 1) + NAMED * named;
    return { candidate, line: part.first + index, score: own * standing + OF_PART * candidate.score };
  });
}

/** What a line names or describes mostly follows it, so the spot grows twice as fast downwards. */
function around(lines: string[], line: number, isFree: (index: number) => boolean): [number, number] {
  let [first, last, size] = [line, line, lines[line]!.trim().length];
  const fits = (index: number): boolean => {
    const grown = size + (lines[index]?.trim().length ?? Infinity) + 2;
    if (grown > SPOT_CHARACTERS || !isFree(index)) return false;
    size = grown;
    return true;
  };
  for (let grew = true; grew;) {
    const before = last - first;
    if (fits(last + 1)) last++;
    if (fits(first - 1)) first--;
    if (fits(last + 1)) last++;
    grew = last - first > before;
  }
  return [first, last];
}
