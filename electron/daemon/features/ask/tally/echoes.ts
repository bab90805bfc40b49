import type { Choice } from './choice.ts';
import { code } from './describe.ts';
import { NothingFits, type Setting } from './setting.ts';
import { sharesWord } from './traces.ts';
import { stems } from './values.ts';

/** Two may be a comparison that the question makes in another language. */
const LEAST_ECHOED = 3;

type Chosen = Choice['where'][number];

/** A small model copies from the list of fields what the question never said. Such conditions are dropped. */
export function withoutEchoes(choice: Choice, setting: Setting): Choice {
  const { wording, survey } = setting;
  const isAsked = (value: unknown): boolean =>
    wording.phrases.includes(String(value)) || sharesWord(String(value), wording.words.join(' '));
  const phrases = choice.where.filter(({ field, op }) => /^(text|message)$/.test(field) && op === 'contains');
  const isInLonger = ({ value }: Chosen): boolean =>
    phrases.some((other) => other.value !== value && stems(String(other.value)).includes(stems(String(value))));

  function isEcho(condition: Chosen): boolean {
    const { field: name, op, value } = condition;
    const values = [value].flat();
    if (phrases.includes(condition))
      return phrases.length >= LEAST_ECHOED && condition !== phrases[0] && (isInLonger(condition) || !isAsked(value));
    if (name === choice.group_by && op === 'in' && values.length >= LEAST_ECHOED) return !values.some(isAsked);
    const profile = survey.fields.find(({ field }) => field.name === name);
    if (!profile || values.length !== 1) return false;
    const isSample = profile.field.from === 'pattern' && value === Number(profile.values[0]) && profile.distinct > 4;
    if (isSample && /^(=|in)$/.test(op) && wording.figures.length === 0)
      throw new NothingFits(`the question gives no figure for ${code(name)}`, name);
    return typeof value === 'string' && value.toLowerCase() === name.toLowerCase() && !wording.quoted.includes(value);
  }
  return { ...choice, where: choice.where.filter((condition) => !isEcho(condition)) };
}
