import type { Source } from '../reading/source.ts';
import type { Part } from './parts.ts';
import { profileOf } from './profile.ts';
import type { Query } from './query.ts';
import type { Hits, Ranking } from './ranking.ts';
import type { Text } from './symbols/definition.ts';
import { parsedDefinitions, roughDefinitions } from './symbols/definitions.ts';
import { termsOf } from './terms.ts';
import { cutTexts, readTexts } from './text.ts';

const MOST_PARTS = 40;
const PHRASE = 0.3;

/** A part that may be shown. */
export interface Candidate {
  label: string;
  text: Text & { parts: Part[] };
  part: Part;
  score: number;
  /** How much a file of its kind is meant. */
  standing: number;
}

interface Context {
  query: Query;
  ranking: Ranking;
  worth: Map<string, number>;
  match?: RegExp;
}

/** A file's best parts as they are now, best first. */
export async function candidatesIn(
  { source, standing, isParsed }: { source: Source; standing: number; isParsed: boolean },
  context: Context,
): Promise<Candidate[]> {
  const [{ label }, { ranking, match }] = [source, context];
  const definitionsOf = isParsed ? parsedDefinitions : roughDefinitions;
  const texts = await cutTexts((await readTexts(source)).texts ?? [], (text) => definitionsOf(label, text), match);
  return rankParts({ label, texts, hits: ranking.hitsIn(profileOf(texts, match), label), standing }, context);
}

/** Only here is it seen whether words stand in the question's order. */
export function rankParts(
  {
    label,
    texts,
    hits,
    standing,
  }: { label: string; texts: (Text & { parts: Part[] })[]; hits: Hits; standing: number },
  { query, ranking, worth }: Context,
): Candidate[] {
  const all = texts.flatMap((text) => text.parts.map((part) => ({ label, text, part })));
  const { file, parts } = ranking.score(hits, standing);
  const candidates = parts.slice(0, MOST_PARTS).map(({ index, score }) => {
    const { text, part } = all[index]!;
    const terms = termsOf(text.lines.slice(part.first, part.last + 1).join('\n'));
    const inOrder = worthOfPhrases(query.sequence, terms, worth) * PHRASE * standing;
    return { label, text, part, standing, score: score + inOrder };
  });
  // What the file as a whole has earned is shared out among its parts.
  return candidates
    .map((candidate) => ({ ...candidate, score: (candidate.score * file) / parts[0]!.score }))
    .sort((a, b) => b.score - a.score);
}

/** Counts each pair of neighbours in the question that are neighbours in the text too. */
function worthOfPhrases(sequence: string[], terms: string[], worth: Map<string, number>): number {
  const pairs = new Set(sequence.slice(1).map((term, index) => `${sequence[index]} ${term}`));
  let total = 0;
  for (let at = 1; at < terms.length; at++) {
    const [one, other] = [worth.get(terms[at - 1]!), worth.get(terms[at]!)];
    if (one && other && pairs.delete(`${terms[at - 1]} ${terms[at]}`)) total += Math.sqrt(one * other);
  }
  return total;
}
