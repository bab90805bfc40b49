import { sum } from '../../../../contract/sum.ts';
import type { Counted } from './count-job.ts';
import { code, counted, filterText, nounFor } from './describe.ts';
import { asOnePhrase, type Condition, type Phrase, type Query } from './query.ts';
import { NothingFits, type Setting } from './setting.ts';

/** A phrase that no line holds, or none with the field that is compared, may be worded otherwise there, so its words are looked for in any order and form. */
export function loosened(
  query: Query,
  { others, considered, matched, compared }: Counted,
  { wording, survey }: Setting,
): Query | undefined {
  const isApart = matched === 0 && query.where.some(({ field }, at) => field.type === 'number' && compared[at] === 0);
  const where = query.where.flatMap((condition, at): Condition[] => {
    if (condition.kind !== 'contains' || condition.or || condition.phrases.length > 1) return [condition];
    const [{ text, at: anchor }] = condition.phrases as [Phrase];
    const isMissed = condition.not ? others[at] === considered : isApart || others[at] === 0;
    if (anchor || wording.quoted.includes(text) || !isMissed) return [condition];
    // The longest part that the lines do hold stays whole, so that a figure stays beside its word.
    const run = survey.present.findLast(
      (each) =>
        each.includes(' ') &&
        text.includes(each) &&
        !survey.present.some((other) => other !== each && other.includes(each) && text.includes(other)),
    );
    // So does a quotation, with its marks.
    const quoted = wording.quoted.filter((each) => text.includes(each) && !run?.includes(each));
    const kept = [...(run ? [run] : []), ...quoted];
    const words = kept
      .reduce((rest, each) => rest.replace(each, ' '), text)
      .split(/[ ,:]+/)
      .filter(Boolean)
      .filter((word) => !/^(the|an?|to|of|is|was|were|be|been|in|on|for|by)$/i.test(word));
    const pieces = [...words.map(rootsOf), ...kept.map((each) => [each])];
    const all = pieces.map((piece): Condition => ({ ...condition, phrases: piece.map((each) => ({ text: each })) }));
    if (all.length === 0 || pieces.join() === text) return [condition];
    return asOnePhrase(all);
  });
  const isSame = where.length === query.where.length && where.every((each, at) => each === query.where[at]);
  return isSame ? undefined : { ...query, where };
}

/** What a word's forms start with: "expir" for "expired", and "deni" or "deny" for "denied". */
function rootsOf(word: string): string[] {
  const root = /^([a-z]{4,}?)(?:ed|ing|es|e|(?<!s)s)$/i.exec(word)?.[1] ?? word;
  return root !== word && root.endsWith('i') ? [root, root.replace(/i$/, 'y')] : [root];
}

/** A word that no record holds shows only that it was the wrong word, unless the caller asked for it in quotes. */
export function refuseEmpty({ where, measure, groupBy }: Query, result: Counted, { wording }: Setting): void {
  const { considered, others, matched, noun, gaps } = result;
  where.forEach((condition, at) => {
    const words =
      condition.kind === 'contains'
        ? condition.phrases.map(({ text }) => text)
        : condition.kind === 'is' && condition.field.type === 'text'
          ? condition.values
          : [];
    const isGuess = words.some((word) => !wording.quoted.includes(String(word)));
    const left = sum(
      gaps.filter(({ name }) => name === condition.field.name).map((gap) => gap.missing + gap.unreadable),
    );
    if (isGuess && others[at] === (condition.not ? considered - left : 0))
      throw new NothingFits(`none of the ${counted(considered, noun)} ${filterText([{ ...condition, not: false }])}`);
  });
  // 0 would say that records were compared and failed. Of two fields that never meet, the figure is the likelier mistake.
  const uncompared = where.filter(
    ({ field }, at) => matched === 0 && result.compared[at] === 0 && gaps.some(({ name }) => name === field.name),
  );
  const { name } = (uncompared.find(({ field }) => field.type === 'number') ?? uncompared[0])?.field ?? {};
  if (name) throw new NothingFits(`the ${nounFor(2, noun)} in question have no ${code(name)} that can be compared`);
  const hasGuess = where.some(
    (each) => each.kind === 'contains' && !each.not && each.phrases.some(({ text }) => !wording.quoted.includes(text)),
  );
  const phraseCount = where.filter(({ kind }) => kind === 'contains').length;
  if (matched === 0 && hasGuess && phraseCount > 1)
    throw new NothingFits(`no ${nounFor(2, noun)} ${filterText(where)}`);
  if (matched === 0 && (groupBy ?? measure))
    throw new NothingFits(
      `no ${nounFor(2, noun)} ${[filterText(where), `have a value for ${code((measure?.field ?? groupBy)!.name)}`].filter(Boolean).join(' and ')}`,
    );
}
