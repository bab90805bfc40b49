import { runJob } from '../../../platform/workers/run-job.ts';
import type { Range } from '../../workspace/syntax/range.ts';
import type { Draft } from './draft.ts';

/** Where a caller's regular expression matches in each file. */
export const matchesIn = (parameter: string, pattern: string, drafts: Draft[]): Promise<Range[][]> =>
  runJob(
    'match',
    { pattern, texts: drafts.map(({ text }) => text) },
    { seconds: 20, doing: `Looking for ${parameter}`, remedy: 'Give a simpler regular expression.' },
  );

export async function remainsOf(pattern: string | undefined, drafts: Draft[]): Promise<Map<Draft, Range[]>> {
  if (pattern === undefined) return new Map();
  const matches = await matchesIn('must_not_remain', pattern, drafts);
  return new Map(drafts.map((draft, at) => [draft, matches[at]!]));
}
