import { answerFrom, Late, READING_TOKENS, REPLY_TOKENS, type Inquiry } from '../../inference/answers/answer.ts';
import { BadReply } from '../../hosts/bad-reply.ts';
import { JobModel, type Prompt } from '../../inference/job-model.ts';
import { partTokensFor } from '../../inference/parts/plan.ts';
import { deriveRequester } from '../../scheduler/requester.ts';
import { NO_MODEL, type ActiveTask } from '../../tasks/active-task.ts';
import { declineIfUnable } from '../../tasks/decline.ts';
import type { TaskDeps } from '../../tasks/deps.ts';
import type { Outcome } from '../../tasks/tasks.ts';
import { hasLogName } from '../../workspace/reading/formats.ts';
import { holdsRows } from '../../workspace/reading/rows.ts';
import { isImage, type Source } from '../../workspace/reading/source.ts';
import { answerWith } from './answer.ts';
import { Clock, UNCONFIRMED_SECONDS } from './clock.ts';
import { askedIn, creditFor } from './credit.ts';
import { deliver } from './deliver.ts';
import { findExcerpts, outlineFiles } from './find.ts';
import { INTENT_TOKENS, intentOf, type Intent } from './intent.ts';
import type { Answer, AskInput, AskJob, ModelJob } from './job.ts';
import { needsModel, requirementsFor } from './prepare.ts';
import { answerPerFile, readAll, Unconfirmed } from './read-all.ts';
import { overviewOf } from './tally/overview.ts';
import { isStatedFigure } from './tally/stated.ts';
import { tally, tallyIfTotal } from './tally/tally.ts';

/** What a search may spend on a model, unless the caller gives it more. */
const FIND_SECONDS = 1.5;
const READINGS = { perFile: 1, usual: 2, thorough: 8 };
/** A line that states what could not be counted is among the first matches. */
const STATED_TOKENS = 300;
/** A timer cannot wait for ever. */
const LONGEST_DEADLINE_SECONDS = 20 * 24 * 3600;

/** Files are read when the task runs. After a restart they are read again, and only new calls go to the model. */
export async function runAsk(deps: TaskDeps, input: AskInput, task: ActiveTask): Promise<Outcome> {
  // A long job that was stored by its size alone has only its estimate to give.
  if (input.sources.length === 0) return { result: 'Not run, so this is no answer. Ask again.' };
  try {
    const answer = await answerOf(deps, input, task);
    const result = await deliver(deps, task, answer, input);
    task.earn(creditFor(answer, input), askedIn(input));
    return { result };
  } catch (error) {
    if (!(error instanceof Unconfirmed)) throw error;
    task.record.findings = { statements: [], estimate: error.estimate };
    return { result: error.message };
  }
}

export async function answerOf(deps: TaskDeps, input: AskInput, task: ActiveTask): Promise<Answer> {
  const { question, sources, match, mode, schema, perFile, confirm, maxMinutes } = input;
  const modelJob = await modelJobOf(deps, input, task);
  // Only a model call would mark it as running.
  if (!modelJob) task.started({ name: task.record.backend });
  if (schema) return readAll(modelJob!);
  const job: AskJob = {
    ...{ question, sources, match, terms: [], ask: modelJob?.ask, slots: modelJob?.model.slots ?? 1 },
    hasTimeFor: (read, written) => modelJob?.clock.hasTimeFor(read, written) ?? false,
    report: (step) => task.report(step),
    signal: task.signal,
  };
  if (mode === 'outline') return outlineFiles(job);
  const intent = sources.every(isImage) ? undefined : await intentIfTime(job, mode === 'find');
  job.terms = intent?.words ?? [];
  const kind = mode ?? (perFile ? 'fact' : kindOf(intent, input));
  const isTally = kind === 'count' || kind === 'list';
  if (!mode) declineIfUnable(deps, input, modelJob!.model.backend, isTally ? 'counts' : 'answers');
  task.report('Searching the files');
  if (kind === 'find') return findExcerpts(job, deps.home);
  const mayBeTotal = !mode && !perFile && kind !== 'why' && intent && sources.every(holdsRecords);
  const counted = isTally
    ? await tally(withinUnconfirmedTime(deps, job, modelJob), kind)
    : mayBeTotal
      ? await tallyIfTotal(job, kind === 'summary')
      : undefined;
  // A line may simply state the figure, and "Which file was sent?" passes for a list.
  const mayBeInLog = counted?.uncounted === 'log' && (kind === 'list' || counted.wantsAmount);
  if (counted && (mode || kind === 'summary' || !(counted.uncounted === 'text' || mayBeInLog))) return counted;
  if (kind === 'summary') return (sources.every(holdsRows) && (await overviewOf(job))) || readAll(modelJob!);

  const { ask, clock, model } = modelJob!;
  const room = Math.min(READING_TOKENS, partTokensFor(model.backend, input));
  const readings = confirm || maxMinutes ? READINGS.thorough : READINGS.usual;
  const report = (step: string): void =>
    task.report(clock.withTime(step, { calls: 1, read: room, written: REPLY_TOKENS }));
  const inquiry: Inquiry = {
    ...job,
    home: deps.home,
    room,
    readings,
    ask,
    report,
    isAboutCause: intent?.kind === 'why',
  };
  if (perFile || sources.some(isImage))
    return answerPerFile({ ...inquiry, readings: confirm ? READINGS.usual : READINGS.perFile }, modelJob!);
  if (counted?.uncounted !== 'log' || kind === 'list') return answerWith(await answerFrom(inquiry), match);
  const stated = await answerFrom({ ...inquiry, form: 'number', room: Math.min(room, STATED_TOKENS), readings: 1 });
  return (await isStatedFigure(job, stated)) ? answerWith(stated, match) : counted;
}

/** Labelling by meaning learns its length only as it goes, so it stops where a longer job would have asked first. */
function withinUnconfirmedTime(deps: TaskDeps, job: AskJob, modelJob?: ModelJob): AskJob {
  if (!modelJob || modelJob.input.confirm || modelJob.input.maxMinutes) return job;
  const clock = new Clock(deps.speeds, modelJob.model, UNCONFIRMED_SECONDS);
  return { ...job, hasTimeFor: (read, written) => clock.hasTimeFor(read, written) };
}

const holdsRecords = (source: Source): boolean => holdsRows(source) || hasLogName(source.label);

/** A fact about a table, such as its highest price, rests on all its rows. */
function kindOf(intent: Intent | undefined, { sources }: AskInput): Intent['kind'] {
  const kind = intent?.kind ?? 'fact';
  return intent && kind === 'fact' && sources.every(holdsRows) ? 'count' : kind;
}

/** A search goes on without the model's words when they are late or unusable. */
async function intentIfTime(job: AskJob, isOptional: boolean): Promise<Intent | undefined> {
  if (!job.ask || job.question === '' || !job.hasTimeFor(INTENT_TOKENS.read, INTENT_TOKENS.written)) return undefined;
  job.report('The model reads the question');
  return intentOf(job.question, job.sources, job.ask).catch((error: unknown) => {
    job.signal.throwIfAborted();
    if (isOptional || error instanceof Late || error instanceof BadReply) return undefined;
    throw error;
  });
}

/** Undefined when the job goes without a model. */
async function modelJobOf(deps: TaskDeps, input: AskInput, task: ActiveTask): Promise<ModelJob | undefined> {
  const { mode, maxMinutes, question } = input;
  if (!needsModel(input) && (task.record.backend === NO_MODEL || question === '')) return undefined;
  const requirements = requirementsFor(input);
  const backend = needsModel(input)
    ? await deps.modelCalls.backendFor(requirements, task)
    : deps.backends.best(requirements);
  const isQuick = mode === 'find' && !maxMinutes;
  if (!backend || (isQuick && (!deps.speeds.knowsReading(backend) || deps.speeds.isCold(backend)))) return undefined;

  const limit = maxMinutes ? Math.min(maxMinutes * 60, LONGEST_DEADLINE_SECONDS) : isQuick ? FIND_SECONDS : undefined;
  const deadline = limit === undefined ? undefined : AbortSignal.timeout(Math.ceil(limit * 1000));
  const requester = deadline ? deriveRequester(task, { signal: AbortSignal.any([task.signal, deadline]) }) : task;
  const model = new JobModel(deps, requester, backend, input.backend);
  const ask = (prompt: Prompt): Promise<string> =>
    model.ask(prompt).catch((error: unknown) => {
      throw deadline?.aborted && !task.signal.aborted ? new Late() : error;
    });
  const probe = (content: string): Promise<unknown> =>
    deps.modelCalls
      .complete({ messages: [{ role: 'user', content }], backend: backend.name, maxTokens: 24 }, requester)
      .catch(() => task.signal.throwIfAborted());
  return { input, task, model, clock: new Clock(deps.speeds, model, limit), ask, probe };
}
