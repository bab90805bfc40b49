import { head } from '../../../../contract/text.ts';
import { scanItems, type Item } from '../../../workspace/reading/items.ts';
import type { Source } from '../../../workspace/reading/source.ts';
import { FILE, MESSAGE, TEXT, type Field } from './fields.ts';
import { messagesIn } from './messages.ts';
import { phrasesIn, type Candidate } from './phrases.ts';
import { fieldsIn, profileOf, type Profile } from './profile.ts';
import { finderOf, KEY_CHARACTERS } from './query.ts';
import type { Wording } from './question.ts';

const SAMPLED_ITEMS = 4000;
const SAMPLED_CHARACTERS = 4_000_000;
const LINE_CHARACTERS = 1000;
/** The first records with each of the question's phrases are sampled, however rare they are. */
const SAMPLED_HITS = 5;

/** What a query over some sources can be made of. */
export interface Survey {
  kind: Item['kind'];
  fields: Profile[];
  phrases: Candidate[];
  /** Patterns of what the lines say. */
  messages: string[];
  /** The question's phrases that some record holds. */
  present: string[];
}

/** Looks for the question's phrases in every record, and for fields in an even sample. */
export async function run(request: { sources: Source[]; match?: string; wording: Wording }): Promise<Survey> {
  const { sources, match, wording } = request;
  const pattern = match === undefined ? undefined : new RegExp(match, 'm');
  const sought = wording.phrases.map((text) => ({
    text,
    find: finderOf({ text, anywhere: wording.quoted.includes(text) }),
    count: 0,
  }));
  // Most records hold few of the words, which rules out every phrase that starts with another.
  const starts = new Map<string, typeof sought>();
  for (const each of sought) {
    const word = each.text.toLowerCase().split(' ', 1)[0]!;
    starts.set(word, [...(starts.get(word) ?? []), each]);
  }
  let even: Item[] = [];
  const rare: Item[] = [];
  let [seen, stride, size] = [0, 1, 0];
  await scanItems(sources, (item) => {
    if ((pattern && !pattern.test(item.text)) || item.text.trim() === '') return;
    const lower = item.text.toLowerCase();
    let isRare = false;
    for (const [word, phrases] of starts)
      if (lower.includes(word))
        for (const each of phrases) if (each.find(item.text) > 0 && ++each.count <= SAMPLED_HITS) isRare = true;
    // Scattered, since records often repeat with a period.
    const isEven = Math.imul(++seen, 0x9e3779b1) >>> 0 < 2 ** 32 / stride;
    if (isRare) rare.push(sampled(item));
    else if (isEven) {
      even.push(sampled(item));
      size += Math.min(item.text.length, LINE_CHARACTERS * (item.cells?.length ?? 1));
      if (even.length < SAMPLED_ITEMS && size < SAMPLED_CHARACTERS) return;
      [even, stride, size] = [even.filter((_, at) => Math.imul(at + 1, 0x9e3779b1) >= 0), stride * 2, size / 2];
    }
  });
  const sample = [...rare, ...even];
  const kind = sample[sample.length >> 1]?.kind ?? 'text';
  const hasLines = sample.some(({ cells }) => !cells);
  const captured: Field[] = /\((?!\?)|\(\?<\w/.test(match ?? '')
    ? [{ name: 'match', from: 'pattern', key: match, type: 'text' }]
    : [];
  const candidates = [
    ...captured,
    ...fieldsIn(sample, wording),
    ...(kind === 'log' ? [MESSAGE] : []),
    ...(sources.length > 1 ? [FILE] : []),
    ...(hasLines ? [TEXT] : []),
  ];
  const profiles = candidates.flatMap((field) => profileOf(field, sample, wording) ?? []);
  const counts = new Map(sought.map(({ text, count }) => [text, count]));
  return {
    kind,
    fields: oneForEachName(profiles.filter((profile) => isUseful(profile, kind))),
    phrases: hasLines ? phrasesIn(sample, wording, counts) : [],
    messages: messagesIn(sample, wording),
    present: sought.filter(({ count }) => count > 0).map(({ text }) => text),
  };
}

const sampled = (item: Item): Item =>
  structuredClone({
    ...item,
    text: head(item.text, LINE_CHARACTERS),
    cells: item.cells?.map((cell) => (typeof cell === 'string' ? head(cell, KEY_CHARACTERS) : cell)),
  });

/** A pattern that a few lines happen to fit is no field, and nor is a word that is always followed by the same. */
function isUseful({ field, share, distinct, isAsked, named }: Profile, kind: Item['kind']): boolean {
  if (field.name === 'component' && field.from === 'start' && distinct < 2) return false;
  if (field.from === 'start') return share >= (field.name === 'level' && kind === 'log' ? 0.2 : 0.5);
  if (field.from !== 'pattern' || field.name === 'match') return true;
  if (distinct < 2) return false;
  if (kind === 'log' && field.name === 'duration') return true;
  return kind === 'log' ? isAsked || named.length > 0 || share >= 0.05 : share >= 0.3;
}

/** Of two ways to find a field, the one that more records fit. The record's own text and file keep their names. */
function oneForEachName(profiles: Profile[]): Profile[] {
  const rank = ({ field, share }: Profile): number => (field.from === 'cell' ? 3 : field.key ? share : 2);
  return profiles.flatMap((profile) => {
    const namesakes = profiles.filter(({ field }) => field.name.toLowerCase() === profile.field.name.toLowerCase());
    if (namesakes.reduce((best, next) => (rank(next) > rank(best) ? next : best)) !== profile) return [];
    // `user=ann` shows that the word after "user" is a field too.
    const isKnown = profile.field.isGuess && namesakes.some(({ field }) => !field.isGuess);
    return isKnown ? { ...profile, field: { ...profile.field, isGuess: false } } : profile;
  });
}
