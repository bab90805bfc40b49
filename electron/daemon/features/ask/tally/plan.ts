import { unlessThrown } from '../../../../contract/errors.ts';
import { sum } from '../../../../contract/sum.ts';
import { BadReply } from '../../../hosts/bad-reply.ts';
import { Late } from '../../../inference/answers/answer.ts';
import { estimatePrompt } from '../../../inference/sizing.ts';
import type { AskJob } from '../job.ts';
import { knownTo } from './checks.ts';
import { count } from './count.ts';
import { MESSAGE } from './fields.ts';
import { withForgottenNames, withoutUnasked } from './grounding.ts';
import { byMeaningIfNeeded, judge, meaningInPlaceOf } from './judge.ts';
import { withPointedField } from './pointing.ts';
import type { Condition, Query } from './query.ts';
import { isName } from './question.ts';
import { filterOf, queryOf } from './resolve.ts';
import { refuseOtherSubject } from './review.ts';
import { NothingFits, type Setting } from './setting.ts';
import { settled } from './settle.ts';
import type { Choice } from './sql/choice.ts';

const SQL_TOKENS = 50;

export interface Plan {
  query: Query;
  isList: boolean;
  /** The count is given as a share of the records that pass these. */
  among?: Condition[];
  /** Records that the model had no time to judge. */
  unjudged?: number;
  /** Its phrases were not found, and have been replaced by their words. */
  isLoosened?: boolean;
}

export interface Chosen {
  choice: Choice;
  /** The names that the model was given for the fields. */
  columns: Setting['columns'];
}

export async function chosenFor(job: AskJob, setting: Setting): Promise<Chosen> {
  if (!job.ask) throw new NothingFits('there is no model to choose a filter, so none was chosen');
  // Loading the parser would slow every start.
  const [{ sqlPrompt, SQL_REPLY }, { choiceIn }] = await Promise.all([
    import('./sql/prompt.ts'),
    import('./sql/read.ts'),
  ]);
  const { columns, ...prompt } = sqlPrompt(job.question, setting.survey, job.sources[0]!.label);
  const late = new NothingFits('there was no time for the model to choose a filter, so none was chosen');
  if (!job.hasTimeFor(estimatePrompt(prompt.messages), SQL_TOKENS)) throw late;
  job.report('The model is choosing a filter');
  const reply = await job.ask(prompt).catch((error: unknown) => {
    if (error instanceof BadReply) return '';
    throw error instanceof Late ? late : error;
  });
  const sql = unlessThrown(() => SQL_REPLY.parse(JSON.parse(reply)).sql) ?? '';
  return { choice: choiceIn(sql), columns };
}

/** The plan, and the setting with any field that was found for it. */
export async function planOf(job: AskJob, written: Choice, given: Setting, isList: boolean): Promise<[Plan, Setting]> {
  const setting = await withPointedField(job, written, given);
  const { choice, meant } = await meaningInPlaceOf(job, written, setting);
  const placed = await settled(job, withoutUnasked(queryOf(choice, setting), setting), setting);
  const chosen = withForgottenNames(placed, setting, knownTo(job));
  const wanted = chosen.where.filter((each) => job.match === undefined || !restatesMatch(each, setting));
  const query = { ...chosen, where: meant ? [...wanted, meant] : await byMeaningIfNeeded(job, wanted, setting) };
  await refuseOtherSubject(job, query, setting);
  const plan = {
    query,
    isList: isList || Boolean(choice.isList),
    among: choice.among && filterOf(choice.among, setting),
  };
  return [query.where.some(({ kind }) => kind === 'means') ? await withJudgement(job, plan, setting) : plan, setting];
}

/** The caller's `match` already says which lines are meant. A looser word for the same must not narrow it. */
function restatesMatch(condition: Condition, { wording }: Setting): boolean {
  if (condition.kind !== 'contains' || condition.field.from !== 'text' || condition.not) return false;
  return !condition.phrases.some(
    ({ text }) => wording.quoted.includes(text) || (wording.phrases.includes(text) && text.split(' ').some(isName)),
  );
}

/** The model labels each distinct value among the records that pass the other conditions, the commonest first. */
async function withJudgement(job: AskJob, plan: Plan, { survey }: Setting): Promise<Plan> {
  const rest = plan.query.where.filter(({ kind }) => kind !== 'means');
  const meant = plan.query.where.find((each) => each.kind === 'means')!;
  const field = meant.field.from === 'text' && survey.kind === 'log' ? MESSAGE : meant.field;
  const { groups, matched } = await count(job, { where: rest, groupBy: field });
  const blank = sum(groups.filter(({ key }) => key.trim() === '').map((group) => group.count));
  const labels = await judge(
    job,
    groups.map(({ key }) => key).filter((key) => key.trim() !== ''),
  );
  if (labels.size === 0 && matched > blank)
    throw new NothingFits('only meaning can decide, and the model judged no record in time');
  const values = [...labels].flatMap(([key, isMeant]) => (isMeant ? key : []));
  const condition: Condition = { ...meant, field, values };
  const unjudged = matched - blank - sum(groups.map((group) => (labels.has(group.key) ? group.count : 0)));
  return { ...plan, query: { ...plan.query, where: [...rest, condition] }, unjudged };
}
