import { runJob, type JobLimits } from '../../../../platform/workers/run-job.ts';
import { secondsToRead } from '../../../workspace/reading/source.ts';
import type { AskJob } from '../job.ts';
import type { Counted } from './count-job.ts';
import type { Condition, Query } from './query.ts';

export function limitsOf({ sources, match, signal }: AskJob): JobLimits {
  signal.throwIfAborted();
  const remedy =
    match === undefined ? 'Name fewer files, or a range of lines.' : 'Simplify match, or name fewer files.';
  return { seconds: secondsToRead(sources), doing: 'Counting', remedy };
}

/** One pass over the records. `others` are only counted, and `keep` of those that pass are returned. */
export const count = (job: AskJob, query: Query, others: Condition[][] = [], keep = 0): Promise<Counted> =>
  runJob('tallyCount', { sources: job.sources, match: job.match, query, others, keep }, limitsOf(job));
