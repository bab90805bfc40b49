import { LIMITS } from '../../../../contract/limits.ts';
import { sum } from '../../../../contract/sum.ts';
import { clip, formatCount, plural } from '../../../../contract/text.ts';
import { runJob, type JobLimits } from '../../../../platform/workers/run-job.ts';
import { BadReply } from '../../../hosts/bad-reply.ts';
import { Late } from '../../../inference/answers/answer.ts';
import { estimatePrompt } from '../../../inference/sizing.ts';
import { secondsToRead } from '../../../workspace/reading/source.ts';
import { shownExcerpt } from '../findings.ts';
import type { Answer, AskJob } from '../job.ts';
import { alternativesTo, candidatesOf, doubtsIn, leftOut } from './checks.ts';
import { choiceIn, choicePrompt } from './choice.ts';
import type { Counted } from './count-job.ts';
import { code, counted, filterText } from './describe.ts';
import { refuseEmpty } from './empty.ts';
import { MESSAGE } from './fields.ts';
import { byMeaningIfNeeded, judge } from './judge.ts';
import { completeQueryOf } from './omissions.ts';
import type { Condition, Query } from './query.ts';
import { isName, wordingOf } from './question.ts';
import { detailsOf, figureSentence, gapText, rowsOf } from './result.ts';
import { reviewed } from './review.ts';
import { NothingFits, type Setting } from './setting.ts';

const EXAMPLES = 3;
const CHOICE_TOKENS = 80;
const NAMED_FIELDS = 40;

interface Plan {
  query: Query;
  isList: boolean;
  withShare?: boolean;
  /** Records that the model had no time to judge. */
  unjudged?: number;
}

function limitsOf({ sources, match, signal }: AskJob): JobLimits {
  signal.throwIfAborted();
  const remedy =
    match === undefined ? 'Name fewer files, or a range of lines.' : 'Simplify match, or name fewer files.';
  return { seconds: secondsToRead(sources), doing: 'Counting', remedy };
}

const count = (job: AskJob, query: Query, others: Condition[][] = [], keep = 0): Promise<Counted> =>
  runJob('tallyCount', { sources: job.sources, match: job.match, query, others, keep }, limitsOf(job));

/** Counts or lists records. Code finds what can be asked of them and computes the figure; the model only chooses. */
export async function tally(job: AskJob, mode: 'count' | 'list'): Promise<Answer> {
  const { question, sources, match } = job;
  const wording = wordingOf(question, job.terms);
  const plain: Plan = { query: { where: [] }, isList: mode === 'list' };
  if (match !== undefined && (!job.ask || question === ''))
    return answer(job, plain, { question, wording, survey: { kind: 'text', fields: [], phrases: [], present: [] } });

  job.report('Looking at the records');
  const survey = await runJob('tallySurvey', { sources, match, wording }, limitsOf(job));
  const setting = { question, wording, survey };
  // With no field there is no record, and nothing to choose.
  if (survey.fields.length === 0) return answer(job, plain, setting);
  return chosenAnswer(job, setting, plain, true);
}

async function chosenAnswer(job: AskJob, setting: Setting, plain: Plan, mayRetry: boolean): Promise<Answer> {
  try {
    return await answer(job, await planOf(job, setting, plain.isList), setting);
  } catch (error) {
    if (!(error instanceof NothingFits)) throw error;
    const { survey } = setting;
    // Only a field that code made of a word in some lines can have been a false lead.
    const fields = survey.fields.filter(({ field }) => field.name !== error.misfit || field.from !== 'pattern');
    if (mayRetry && fields.length < survey.fields.length)
      return chosenAnswer(job, { ...setting, survey: { ...survey, fields } }, plain, false);
    return job.match === undefined ? noFigure(job, setting, error.message) : answer(job, plain, setting, error.message);
  }
}

async function planOf(job: AskJob, setting: Setting, isList: boolean): Promise<Plan> {
  if (!job.ask) throw new NothingFits('there is no model to choose a filter, so none was chosen');
  const prompt = choicePrompt(job.question, setting.wording, setting.survey);
  const late = new NothingFits('there was no time for the model to choose a filter, so none was chosen');
  if (!job.hasTimeFor(estimatePrompt(prompt.messages), CHOICE_TOKENS)) throw late;
  job.report('The model is choosing a filter');
  const reply = await job.ask(prompt).catch((error: unknown) => {
    if (error instanceof BadReply) return '';
    throw error instanceof Late ? late : error;
  });
  const choice = choiceIn(reply);
  if (!choice) throw new NothingFits('the model chose no filter');
  const chosen = await completeQueryOf(job, choice, setting);
  const wanted = chosen.where.filter((each) => job.match === undefined || !restatesMatch(each, setting));
  const where = await byMeaningIfNeeded(job, wanted, setting);
  const plan = {
    query: await reviewed(job, { ...chosen, where }, setting),
    isList: isList || choice.select === 'list',
    withShare: choice.select === 'percent',
  };
  return where.some(({ kind }) => kind === 'means') ? withJudgement(job, plan, setting) : plan;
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
  const meant = plan.query.where.filter((each) => each.kind === 'means');
  const field = meant[0]!.field.from === 'text' && survey.kind === 'log' ? MESSAGE : meant[0]!.field;
  const { groups, matched } = await count(job, { where: rest, groupBy: field });
  const blank = sum(groups.filter(({ key }) => key.trim() === '').map((group) => group.count));
  const labels = await judge(
    job,
    groups.map(({ key }) => key).filter((key) => key.trim() !== ''),
  );
  if (labels.size === 0 && matched > blank)
    throw new NothingFits('only meaning can decide, and the model judged no record in time');
  const values = [...labels].flatMap(([key, isMeant]) => (isMeant ? key : []));
  const condition: Condition = {
    kind: 'means',
    field,
    meaning: meant.map(({ meaning }) => meaning).join(' and '),
    values,
  };
  const unjudged = matched - blank - sum(groups.map((group) => (labels.has(group.key) ? group.count : 0)));
  return { ...plan, query: { ...plan.query, where: [...rest, condition] }, unjudged };
}

async function answer(job: AskJob, plan: Plan, setting: Setting, unchosen?: string): Promise<Answer> {
  const { match, sources } = job;
  const { query, isList, withShare, unjudged = 0 } = plan;
  const { alone, near } = alternativesTo(query, setting);
  job.report('Counting');
  const result = await count(job, query, [...alone, ...near], isList ? LIMITS.listedRecords : EXAMPLES);
  const { files, matched, noun, kept, gaps, others } = result;
  if (result.total === 0) {
    const lead = 'No figure: there are no records to count.';
    return { lead, shown: { statements: [lead] }, details: [], citations: [], rows: [], files };
  }
  refuseEmpty(query, result, setting);

  const doubts = doubtsIn(query, setting);
  const unused = leftOut(query, setting, [match ?? '', ...sources.slice(0, 20).map(({ label }) => label)]);
  const unreadable = sum(gaps.map((gap) => gap.unreadable));
  const isCut = isList && !query.measure && !query.groupBy && kept.length < matched;
  const isBound = unjudged > 0 && !query.measure && !query.groupBy;
  const first = [
    `${isBound ? 'At least ' : ''}${figureSentence(result, query, match, withShare)}`,
    doubts.length > 0 &&
      `The data does not settle it, and this reads ${doubts.map(({ reading }) => reading).join(' and ')}`,
    unused.length > 0 && `This takes no account of ${unused.join(', ')} in the question`,
    unjudged > 0 && `${counted(unjudged, noun)} were not judged`,
    unreadable > 0 && `${plural(unreadable, 'value')} could not be read`,
    result.isOverfull && 'There are more values than can be held, so this covers only the first of them',
    isCut && `Only the first ${formatCount(kept.length)} are listed`,
  ];
  const otherReadings = await Promise.all(
    doubts.map(async ({ otherReading, other }) => {
      const read = await count(job, other);
      return `Reading ${otherReading}: ${read.matched > 0 ? figureSentence(read, other, match) : `no ${noun} passes`}.`;
    }),
  );
  const counts = [...alone, ...near].map((filter, at) => ({ filter, count: others[at]! }));
  const instead = counts
    .filter(({ count }, at) => count !== matched && (at < alone.length ? alone.length > 1 : count > 0))
    .map(({ filter, count }) => `${formatCount(count)} ${filterText(filter)}`);
  if (match !== undefined && query.where.length > 0)
    instead.unshift(`${formatCount(result.considered)} ${filterText([], match)}`);
  if (result.inAnyCase > result.considered) instead.push(`${formatCount(result.inAnyCase)} match in any case`);
  const notes = [
    ...otherReadings,
    ...gaps.map((gap) => gapText(gap, noun)),
    noun === 'entry' && 'An entry is a line, with the stack trace or indented lines that follow it.',
    result.occurrences > matched && `It occurs ${formatCount(result.occurrences)} times in them.`,
    sources.length > 1 &&
      matched > 0 &&
      `They are in ${formatCount(result.matchedFiles)} of ${plural(sources.length, 'file')}.`,
    instead.length > 0 && `Other counts: ${[...new Set(instead)].join('; ')}.`,
  ];
  const details = detailsOf(result, query);
  const statementsWith = (pattern: string): string[] => [
    `${first.filter(Boolean).join('. ')}.`,
    ...(unchosen ? [`Only ${pattern} was applied: ${unchosen}.`] : []),
    ...notes.filter((note) => note !== false),
  ];
  const rows = rowsOf(result, query, match, isList);
  const examples = kept
    .slice(0, EXAMPLES)
    .map(({ label, line, text, place }) => shownExcerpt({ label, firstLine: line, place, text: clip(text, 1000) }));
  const isTable = query.groupBy || (isList && !query.measure);
  return {
    lead: statementsWith('match').join('\n'),
    shown: { statements: statementsWith('the pattern'), ...(isTable ? { rows } : { excerpts: examples }) },
    details,
    alone: { by: 'command', printed: isList || query.groupBy ? details.join('\n') : String(matched) },
    citations: kept.slice(0, EXAMPLES).map(({ label, line, text }) => ({ path: label, line, quote: clip(text, 300) })),
    rows,
    files,
    isPartial: unjudged > 0,
  };
}

async function noFigure(job: AskJob, setting: Setting, cause: string): Promise<Answer> {
  const candidates = candidatesOf(setting, false).map((each) => [each]);
  const { files, others, total, noun } = await count(job, { where: [] }, candidates);
  const rows = candidates.map((filter, at) => ({ count: others[at]!, of: total, filter: filterText(filter) }));
  const fields = setting.survey.fields.filter(({ field }) => field.key).map(({ field }) => code(field.name));
  const lines = [
    `No figure: ${cause}.`,
    `There are ${counted(total, noun)}${fields.length > 0 ? `, with ${fields.slice(0, NAMED_FIELDS).join(', ')}` : ''}.`,
  ];
  const details = rows.filter((row) => row.count > 0).map((row) => `${formatCount(row.count)} ${row.filter}`);
  const lead = `${lines.join('\n')} To count by a regular expression, give match.`;
  const shown = { statements: lines, rows: rows.filter((row) => row.count > 0) };
  return { lead, shown, details, citations: [], rows, files, mayBeStated: setting.survey.kind === 'text' };
}
