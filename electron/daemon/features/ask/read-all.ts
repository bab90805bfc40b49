import type { JobEstimate } from '../../../contract/findings.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { formatCount, formatDuration, plural } from '../../../contract/text.ts';
import { Late, READING_TOKENS, REPLY_TOKENS, type Inquiry } from '../../inference/answers/answer.ts';
import { markUnbacked } from '../../inference/evidence/claims.ts';
import { coverageOf } from '../../inference/parts/coverage.ts';
import type { Mapped } from '../../inference/parts/map.ts';
import { partTokensFor, planParts, type Plan } from '../../inference/parts/plan.ts';
import { nothingRead } from '../../workspace/reading/inputs.ts';
import { joinOmissions, omissionsOf } from '../../workspace/reading/omissions.ts';
import { bytesOf, isPlainText } from '../../workspace/reading/source.ts';
import { tokensOf } from '../../workspace/reading/tokens.ts';
import { sum } from '../../../contract/sum.ts';
import { UNCONFIRMED_SECONDS, type Work } from './clock.ts';
import { answerEach } from './each-file.ts';
import type { Answer, ModelJob } from './job.ts';
import { asRecords, extractFrom, isOnlyChoices } from './sweep/extract.ts';
import { MOST_ITEMS } from './sweep/prompts.ts';
import { mergeSummaries, summaryOf } from './sweep/summary.ts';
import { sweep } from './sweep/sweep.ts';

const BYTES_PER_TOKEN = 3.5;
/** Each call's instruction. */
const CALL_TOKENS = 100;
/** Tokens of reply, for each call and for each token that it reads. */
const WRITING = { file: [40, 0], item: [10, 0.2], finding: [10, 0.3], summary: [120, 0] } as const;

/** A job that is too long to start unasked. Its message is the result. */
export class Unconfirmed extends Error {
  constructor(
    message: string,
    readonly estimate: JobEstimate,
  ) {
    super(message);
  }
}

/** The seconds that this work will take, unless that needs the caller's word. */
async function admit(work: Work, { input, clock, model, probe }: ModelJob): Promise<number> {
  const seconds = await clock.estimate(work, probe);
  if (input.confirm || input.maxMinutes || seconds <= UNCONFIRMED_SECONDS) return seconds;
  const share = Math.floor((100 * 300) / seconds);
  const size = `${plural(input.sources.length, 'file')}, about ${formatCount(work.read)} tokens`;
  const canReadAll = bytesOf(input.sources) <= LIMITS.inputBytes;
  const lines = [
    `Not run yet, so this is no answer. Estimate: ${size}, about ${formatDuration(seconds)} on ${model.backend.name}.`,
    `To read only a part (${share < 1 ? 'under 1' : `about ${share}`}%), call again with max_minutes: 5, or narrow it with match or fewer files.`,
    canReadAll ? 'To read all of it, call again with confirm: true.' : 'It is too large to read whole.',
  ];
  throw new Unconfirmed(lines.join('\n'), { seconds, files: input.sources.length, canReadAll });
}

export async function answerPerFile(inquiry: Inquiry, job: ModelJob): Promise<Answer> {
  const { task, clock, model } = job;
  const { sources } = inquiry;
  const read = sum(sources.map(({ size }) => Math.min(size / BYTES_PER_TOKEN, READING_TOKENS) + CALL_TOKENS));
  const share = (part: number): Work => ({
    calls: sources.length * part,
    read: read * part,
    written: sources.length * part * REPLY_TOKENS,
  });
  await admit(share(1), job);
  const onDone = (count: number): void =>
    task.report(
      clock.withTime(
        `Read ${formatCount(count)} of ${plural(sources.length, 'file')}`,
        share(1 - count / sources.length),
      ),
    );
  return answerEach(inquiry, { batch: task, concurrency: 2 * model.slots, onDone });
}

/** The jobs that are about everything: records under a schema, or else a summary. */
export async function readAll(job: ModelJob): Promise<Answer> {
  const { input, task, clock, model, ask } = job;
  const { question, sources, match, schema, perFile } = input;
  const unit = perFile ? 'file' : isOnlyChoices(schema) ? 'item' : 'finding';
  const partTokens = partTokensFor(model.backend, input);
  const [perCall, perToken] = WRITING[schema ? unit : 'summary'];
  const workOf = (tokens: number, calls: number): Work => ({
    calls,
    read: tokens + calls * CALL_TOKENS,
    written: calls * perCall + tokens * perToken,
  });
  // Sizes alone can show that it is too long, before anything is read.
  const known = match ? [] : sources.filter((source) => isPlainText(source) && !('lines' in source));
  await admit(
    workOf(
      bytesOf(known) / BYTES_PER_TOKEN,
      sum(known.map(({ size }) => Math.ceil(size / BYTES_PER_TOKEN / partTokens))),
    ),
    job,
  );

  const items = schema && unit === 'item' ? MOST_ITEMS : undefined;
  const plan = await planParts(
    { sources, partTokens, query: schema ? question : '', match, items, keepsAll: input.confirm && !input.maxMinutes },
    task.signal,
  );
  if (plan.parts.length === 0 && !match) throw nothingRead(joinOmissions(input, omissionsOf(plan.files)));
  const { slots } = model;
  const sweeping = { task, clock, slots, seconds: await admit(workOf(tokensOf(plan.parts), plan.parts.length), job) };
  const alone: Answer['alone'] = { by: 'reading', read: plan.parts };
  if (schema) {
    const swept = await sweep(plan.parts, (part) => extractFrom(part, { question, schema, unit, ask }), sweeping);
    const { whole, ...covered } = coveredBy(plan, swept, job);
    const records = asRecords(swept.results, plan, whole, unit);
    return { ...records, ...covered, alone: records.rows.length > 0 ? alone : undefined };
  }
  const swept = await sweep(plan.parts, (part) => summaryOf(part, question, ask), sweeping);
  const summary = await mergeSummaries(swept.results, question, ask, partTokens, slots).catch((error: unknown) => {
    if (!(error instanceof Late)) throw error;
  });
  if (summary === undefined) {
    const lead = "No summary yet. These are the model's notes on the parts, which may be wrong:";
    const shown = { statements: [lead], reading: swept.results.join('\n\n') };
    return {
      lead,
      shown,
      details: swept.results,
      citations: [],
      rows: [],
      ...coveredBy(plan, swept, job),
      isPartial: true,
    };
  }
  const text = [question, ...[...swept.done.keys()].map(({ label, text }) => `${label}\n${text}`)].join('\n');
  const reading = summary && markUnbacked(summary.trim(), { kind: 'quote', text });
  const lead = summary ? `The model's summary, which may be wrong: ${reading}` : 'No summary.';
  return {
    lead,
    shown: summary ? { statements: [], reading } : { statements: [lead] },
    details: [],
    citations: [],
    rows: [{ summary }],
    alone: summary ? alone : undefined,
    ...coveredBy(plan, swept, job),
  };
}

function coveredBy(
  plan: Plan,
  swept: Mapped<unknown>,
  { input }: ModelJob,
): Pick<Answer, 'files' | 'coverage' | 'failure' | 'isPartial'> & { whole: Set<string> } {
  const { text, whole, failed, narrowed } = coverageOf(plan, swept, input);
  const coverage = input.match ? `${text} Only what matches ${input.match} is counted.` : text;
  return { files: plan.files, coverage, failure: failed ? '' : undefined, isPartial: narrowed, whole };
}
