import type { Hit, Log } from './hit.ts';
import { isPassed } from './marks.ts';
import type { Question } from './question.ts';

/** With this much evidence a record is surely what was asked for, and with half as much it may be chance. */
const SURE = 1.2;
const PASSED_SHARE = 0.3;
/** Over this many lines, half of the gain from being near the job's end is lost. */
const NEAR_LINES = 300;

/** How likely it is that this is what went wrong: about 1 for a cause in the step that failed. */
export function failureOf({ mark, log, step, burst, entry, message }: Hit): number {
  if (!mark) return 0;
  if (mark.role === 'verdict') return mark.weight;
  let score = mark.weight;
  if (log.hasFailedStep && !step.hasFailed) score *= 0.3;
  // Tests that pass print errors too.
  if (log.hasFailedTest && !burst?.hasFailedTest && mark.role !== 'summary') score *= 0.8;
  if (log.verdicts.length === 0) return score / (1 + 0.01 * Math.log2(message.count + (message.isCountExact ? 0 : 1)));
  const verdict = log.verdicts.find((line) => line >= entry.first);
  if (verdict === undefined) return score * 0.5;
  const distance = Math.max(0, verdict - (burst?.lastLine ?? entry.last));
  return score * (0.75 + (0.25 * NEAR_LINES) / (NEAR_LINES + distance));
}

export const isOfFailedJob = ({ verdicts, hasFailedTest }: Log): boolean => verdicts.length > 0 || hasFailedTest;

export function evidenceFor({ terms, log, entry }: Hit, question: Question): number {
  const { exact, words: all } = question.evidenceOf(terms);
  // Tests that pass have names such as "should fail with an error".
  const words = all > 0 && isPassed(entry.lines[0]!.body) ? PASSED_SHARE * all : all;
  // A failed job's log is full of words such as "build" and "test", and is nearly always asked why it failed.
  return exact + (isOfFailedJob(log) ? Math.min(0.48, 0.3 * words) : words);
}

export interface Scored {
  hit: Hit;
  score: number;
  /** It is there for the question's words or the caller's pattern, more than for being a failure. */
  isAsked: boolean;
}

/** Failures lead, unless the question's words single out other records. */
export function scored(hits: Hit[], question: Question, hasMatch: boolean): Scored[] {
  const evidences = hits.map((hit) => evidenceFor(hit, question));
  const best = Math.max(0, ...evidences);
  const sureness = Math.min(1, Math.max(0, (2 * best) / SURE - 0.8));
  return hits.map((hit, index) => {
    const evidence = evidences[index]!;
    const share = evidence / (best || 1);
    const asked = (hasMatch ? SURE : 0) + 1.8 * Math.min(evidence, SURE) * share;
    const doubt = isOfFailedJob(hit.log) ? 0.2 : 0.6;
    const failure = failureOf(hit) * (1 - doubt * sureness * (1 - share));
    const both = hasMatch || evidence >= SURE / 3 ? 0.3 * Math.min(asked, failure) : 0;
    return { hit, score: Math.max(asked, failure) + both, isAsked: asked > failure };
  });
}
