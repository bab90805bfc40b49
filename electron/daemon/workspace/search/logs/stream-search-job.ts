import { scanRecords } from '../../reading/scan.ts';
import type { Source } from '../../reading/source.ts';
import type { Found, Search } from '../excerpt.ts';
import { choose } from './choose.ts';
import { Collector } from './collector.ts';
import { Question } from './question.ts';
import { evidenceFor, failureOf, scored } from './scores.ts';
import { Selection } from './selection.ts';
import { Shortlist } from './shortlist.ts';

/** Searches logs, tables and long texts in one pass, with no index and in bounded memory. */
export async function run({ sources, query, terms, match, characters, isBrief }: Search): Promise<Found> {
  const question = new Question(query, terms);
  const shortlist = new Shortlist((hit) => failureOf(hit) + 2 * evidenceFor(hit, question));
  const wanted = { question, shortlist, match: match ? new RegExp(match, 'm') : undefined };
  let current: { source: Source; collector: Collector } | undefined;
  let count = 0;
  const files = await scanRecords(sources, (block, source) => {
    if (current?.source !== source) {
      current?.collector.end();
      current = { source, collector: new Collector(source.label, count++, wanted) };
    }
    current.collector.add(block);
  });
  current?.collector.end();
  const selection = new Selection(characters);
  // A value is found by the question's words, and failures would crowd it out.
  const asked = isBrief && !match ? shortlist.hits.filter((hit) => hit.terms !== 0) : [];
  const hits = asked.length > 0 ? asked.map((hit) => ({ ...hit, mark: undefined })) : shortlist.hits;
  choose(scored(hits, question, Boolean(match)), selection);
  return { excerpts: selection.excerpts(), files };
}
