import { literalPattern } from '../../../../contract/text.ts';
import type { Item } from '../../../workspace/reading/items.ts';
import { fieldAfter, fieldBefore, messageOfRecord, rawReader, type Field } from './fields.ts';
import { unitOf } from './numbers.ts';
import { commonestFirst, profileOf, type Profile } from './profile.ts';
import type { Wording } from './question.ts';
import { subjectOf } from './subject.ts';
import { sharesWord } from './traces.ts';

const MOST_MESSAGES = 4;
const LINE_CHARACTERS = 400;
const GAP = String.raw`[\s|]`;
const VALUE = String.raw`[^\s|"'()[\]<>=,;]*[^\s|"'()[\]<>=,;:.]`;
const CLOCK = /\d:\d\d/;

/** A place in a log's message whose value varies. */
export interface Slot {
  profile: Profile;
  /** A line that has it, and its value there. */
  line: string;
  value: string;
  /** How many words beside it are among those that name what is wanted. */
  support: number;
  /** Only its position tells it. */
  isUnnamed: boolean;
  /** As in `sshd[812]`. It tells programs apart, and measures nothing. */
  isProcessId: boolean;
}

/** The slots of the messages that have the most of the question, and then of the commonest. */
export function slotsIn(sample: Item[], wanted: string, wording: Wording): Slot[] {
  const messages = sample.map(({ text }) => messageOfRecord(text));
  const asked = [...new Set(subjectOf(`${wording.words.join(' ')} ${wanted}`)), ...wording.words.filter(unitOf)];
  const worth = (message: string): number =>
    asked.filter((term) => sharesWord(term, message) || message.split(' ').includes(term)).length;
  const slots = commonestFirst(messages)
    .map(([message]) => ({ example: sample[messages.indexOf(message)]!, worth: worth(message) }))
    .sort((a, b) => b.worth - a.worth)
    .slice(0, MOST_MESSAGES)
    .flatMap(({ example }) => slotsOf(example, sample, wanted, wording));
  return slots.filter(
    ({ profile }, at) => slots.findIndex((each) => each.profile.field.key === profile.field.key) === at,
  );
}

function slotsOf(example: Item, sample: Item[], wanted: string, wording: Wording): Slot[] {
  const line = example.text.split('\n', 1)[0]!.slice(0, LINE_CHARACTERS);
  return [...line.matchAll(new RegExp(VALUE, 'g'))].flatMap(({ 0: value, index }) => {
    const [before, after] = [line.slice(0, index), line.slice(index + value.length)];
    const isProcessId = /\S\[$/.test(before) && after.startsWith(']:');
    const [best] = placesOf(before, value, after)
      .filter(({ field }) => rawReader(field)(example) === value)
      .flatMap(({ field, words, unit }): Slot[] => {
        const found = profileOf(field, sample, wording);
        if (!found) return [];
        const profile = unit ? { ...found, field: { ...found.field, unit } } : found;
        const support = words.filter((word) => sharesWord(word, wanted)).length;
        return [{ profile, line, value, support, isUnnamed: words.length === 0, isProcessId }];
      })
      .filter(({ profile, support }) => profile.share >= 0.5 || support > 0 || profile.field.unit)
      .sort(
        (a, b) =>
          b.support - a.support || Number(Boolean(b.profile.field.unit)) - Number(Boolean(a.profile.field.unit)),
      );
    // The figures up to a line's clock are its date.
    const isDate =
      best?.profile.field.type === 'number' && !CLOCK.test(before) && CLOCK.test(after) && best.support === 0;
    return best && best.profile.distinct > 1 && !isDate ? best : [];
  });
}

/** Every way to find a value of one line in others too, the surest first, with the words that it goes by. */
function placesOf(before: string, value: string, after: string): { field: Field; words: string[]; unit?: string }[] {
  const key = /(?<![\w.-])([A-Za-z][A-Za-z_.]*)(?:"? ?: ?| = |=| )[[("'<]?$/.exec(before)?.[1];
  const [, first, second] =
    (/^\d/.test(value) && /^ ([a-z]+)\b(?: (?:\([^)]{0,20}\) )?([a-z]{4,})\b)?/i.exec(after)) || [];
  const following = first ? [[first], ...(second ? [[first, second]] : [])] : [];
  const words = before.trimStart().split(new RegExp(`${GAP}+`));
  const lead = literalPattern(words.pop()!).replace(/\d+/g, String.raw`\d+`);
  const position = String.raw`^\s*(?:[^\s|]+${GAP}+){${words.length}}${lead}(${VALUE})`;
  const unit = first && unitOf(first);
  return [
    ...(key ? [{ field: { ...fieldAfter(key, true), name: `word after "${key}"` }, words: [key] }] : []),
    ...following.map((own) => ({
      field: { ...fieldBefore(own), name: `figure before "${own.join(' ')}"` },
      words: own,
      unit,
    })),
    {
      field: { name: `word ${words.length + 1} of the line`, from: 'pattern', key: position, type: 'text' },
      words: [],
    },
  ];
}
