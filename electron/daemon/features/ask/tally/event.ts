import { termsOf, wordsOf } from '../../../workspace/search/terms.ts';
import type { AskJob } from '../job.ts';
import { fieldOf } from './columns.ts';
import { count } from './count.ts';
import { knownFilterOf } from './resolve.ts';
import type { Setting } from './setting.ts';
import type { Choice, Clause, Column, Comparison } from './sql/choice.ts';
import { subjectOf } from './subject.ts';
import { sharesWord } from './traces.ts';

/** The words of a message that the question has too and the query makes no use of, if they are most of what they share. */
function passedOver(message: string, { where, measure, groupBy }: Choice, { wording, survey }: Setting): string[] {
  const asked = new Set(subjectOf(wording.words.join(' ')));
  const used = termsOf(
    [
      ...where.flat().flatMap(({ column, values }) => [column.name, ...values]),
      ...[measure?.column, groupBy].map((column) => column?.name ?? ''),
      ...survey.fields.flatMap(({ field }) => (field.isGuess ? [] : field.name)),
    ].join(' '),
  );
  const shared = new Map(
    wordsOf(message).flatMap((word) => {
      const [term = ''] = termsOf(word);
      return asked.has(term) && /\D/.test(term) ? [[term, word] as const] : [];
    }),
  );
  const unused = [...shared].filter(([term]) => !used.includes(term)).map(([, word]) => word);
  return unused.length > 1 && unused.length > shared.size / 2 ? unused : [];
}

/**
 * A model may answer from the columns that it was shown, and pass over the event that the question names. Code then filters
 * by that message's words, and keeps of the rest only what the question accounts for.
 */
export async function withEvent(job: AskJob, choice: Choice, setting: Setting): Promise<Choice> {
  const { wording, survey } = setting;
  if (job.match !== undefined || choice.where.flat().some(({ op }) => op === 'like')) return choice;
  const words = passedOver(survey.messages[0] ?? '', choice, setting);
  if (words.length === 0) return choice;

  const asked = wording.words.join(' ');
  const isTime = (column: Column): boolean => fieldOf({ name: column.name }, setting)?.type === 'time';
  const isAsked = ({ column, values }: Comparison): boolean =>
    isTime(column) ||
    values.some((value) => sharesWord(String(value), asked) || wording.phrases.includes(String(value))) ||
    (wording.figures.length > 0 && values.every((value) => typeof value === 'number') && values.length === 1);
  const event = words.map((word): Clause => [{ column: { name: 'message' }, op: 'like', values: [word], not: false }]);
  const where = [...event, ...choice.where.filter((clause) => clause.some(isAsked))];
  if ((await count(job, { where: knownFilterOf(where, setting) })).matched === 0) return choice;
  // The model is asked to point at the value in those lines.
  const meant = (column: Column): Column =>
    column.part || sharesWord(column.name, asked) ? column : { ...column, isPiece: true };
  const { measure, groupBy } = choice;
  return {
    ...choice,
    where,
    measure: measure && { ...measure, column: meant(measure.column) },
    groupBy: groupBy && meant(groupBy),
  };
}
