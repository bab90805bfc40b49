import { LIMITS } from '../../../../contract/limits.ts';
import { sum } from '../../../../contract/sum.ts';
import { clip, formatCount, plural } from '../../../../contract/text.ts';
import { runJob } from '../../../../platform/workers/run-job.ts';
import { shownExcerpt } from '../findings.ts';
import type { Answer, AskJob } from '../job.ts';
import { alternativesTo, candidatesOf, doubtsIn, knownTo, leftOut } from './checks.ts';
import { count, limitsOf } from './count.ts';
import { code, counted, filterText } from './describe.ts';
import { loosened, refuseEmpty } from './empty.ts';
import { withEvent } from './event.ts';
import { chosenFor, planOf, type Chosen, type Plan } from './plan.ts';
import { wordingOf } from './question.ts';
import { detailsOf, figureSentence, gapText, rowsOf, shareSentence } from './result.ts';
import { NothingFits, type Setting } from './setting.ts';
import type { Survey } from './survey-job.ts';
import { sharesWord } from './traces.ts';

const EXAMPLES = 3;
const NAMED_FIELDS = 40;

/** Counts or lists records. Code finds what can be asked of them and computes the figure; the model only chooses. */
export async function tally(job: AskJob, mode: 'count' | 'list'): Promise<Answer> {
  const { question, match } = job;
  const plain: Plan = { query: { where: [] }, isList: mode === 'list' };
  if (match !== undefined && (!job.ask || question === '')) {
    const survey: Survey = { kind: 'text', fields: [], phrases: [], messages: [], present: [] };
    return answer(job, plain, { question, wording: wordingOf(question, job.terms), survey });
  }
  return tallyIn(job, await settingOf(job), plain);
}

/**
 * A question about records may pass for one that a line or a summary answers. Its query shows better what it is: this is
 * undefined unless that takes a total or makes groups. With `mustBeNamed`, they must be of a column that the question names.
 */
export async function tallyIfTotal(job: AskJob, mustBeNamed: boolean): Promise<Answer | undefined> {
  const setting = await settingOf(job);
  const chosen = await chosenFor(job, withoutMessages(setting)).catch(unlessNothingFits);
  const column = chosen?.choice.measure?.column ?? chosen?.choice.groupBy;
  if (!column || (mustBeNamed && !sharesWord(column.name, setting.wording.words.join(' ')))) return undefined;
  const total = await tallyIn(job, setting, { query: { where: [] }, isList: false }, chosen);
  // A second query may have come down to a count of lines, and the largest of one value is only what its line says.
  return total.isTotal || total.uncounted ? total : undefined;
}

async function settingOf(job: AskJob): Promise<Setting> {
  const { question, sources, match } = job;
  const wording = wordingOf(question, job.terms);
  job.report('Looking at the records');
  return { question, wording, survey: await runJob('tallySurvey', { sources, match, wording }, limitsOf(job)) };
}

const withoutMessages = (setting: Setting): Setting => ({ ...setting, survey: { ...setting.survey, messages: [] } });

function unlessNothingFits(error: unknown): undefined {
  if (!(error instanceof NothingFits)) throw error;
}

/**
 * Shown what the lines say, a model copies a message and forgets the question. So it first writes from the question alone,
 * and sees the messages only if its words are not the log's.
 */
async function tallyIn(job: AskJob, setting: Setting, plain: Plan, first?: Chosen): Promise<Answer> {
  // With no field there is no record, and nothing to choose.
  if (setting.survey.fields.length === 0) return answer(job, plain, setting);
  let wantsAmount = false;
  async function answerBy({ choice, columns }: Chosen): Promise<Answer> {
    wantsAmount ||= choice.measure !== undefined && choice.measure.kind !== 'distinct';
    const given = { ...setting, columns };
    return answer(job, ...(await planOf(job, await withEvent(job, choice, given), given, plain.isList)));
  }
  try {
    try {
      return await answerBy(first ?? (await chosenFor(job, withoutMessages(setting))));
    } catch (error) {
      if (!(error instanceof NothingFits) || setting.survey.messages.length === 0) throw error;
    }
    return await answerBy(await chosenFor(job, setting));
  } catch (error) {
    if (!(error instanceof NothingFits)) throw error;
    if (job.match !== undefined) return answer(job, plain, setting, error.message);
    return { ...(await noFigure(job, setting, error.message)), wantsAmount };
  }
}

async function answer(job: AskJob, plan: Plan, setting: Setting, unchosen?: string): Promise<Answer> {
  const { match, sources } = job;
  const { query, isList, among, unjudged = 0 } = plan;
  const { alone, near } = alternativesTo(query, setting);
  job.report('Counting');
  const result = await count(job, query, [...alone, ...near, among ?? []], isList ? LIMITS.listedRecords : EXAMPLES);
  const { files, matched, noun, kept, gaps, others } = result;
  if (result.total === 0) {
    const lead = 'No figure: there are no records to count.';
    return { lead, shown: { statements: [lead] }, details: [], citations: [], rows: [], files };
  }
  const looser = plan.isLoosened ? undefined : loosened(query, result, setting);
  if (looser) return answer(job, { ...plan, query: looser, isLoosened: true }, setting, unchosen);
  refuseEmpty(query, result, setting);

  const doubts = doubtsIn(query, setting);
  const unused = leftOut(query, setting, knownTo(job));
  const unreadable = sum(gaps.map((gap) => gap.unreadable));
  const isCut = isList && !query.measure && !query.groupBy && kept.length < matched;
  const isBound = unjudged > 0 && !query.measure && !query.groupBy;
  const first = [
    `${isBound ? 'At least ' : ''}${among ? shareSentence(result, query, among, match) : figureSentence(result, query, match)}`,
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
    isTotal: matched > 1 && Boolean(query.measure ?? query.groupBy),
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
  return { lead, shown, details, citations: [], rows, files, uncounted: setting.survey.kind };
}
