import type { TaskSummary, Usage } from '../../../electron/contract/task.ts';

export interface Bucket extends Usage {
  start: number;
}

/** Tokens in each of the `count` steps up to `now`. A task's tokens are spread evenly over the time that it ran. */
export function bucketsOf(tasks: Iterable<TaskSummary>, now: number, stepMs: number, count: number): Bucket[] {
  const first = (Math.floor(now / stepMs) - count + 1) * stepMs;
  const buckets = Array.from({ length: count }, (_, index) => ({
    start: first + index * stepMs,
    promptTokens: 0,
    completionTokens: 0,
  }));
  for (const { startedAt, finishedAt, promptTokens, completionTokens } of tasks) {
    if (startedAt === undefined || finishedAt === undefined) continue;
    const begin = Math.min(startedAt, finishedAt - 1);
    for (let index = Math.max(0, Math.floor((begin - first) / stepMs)); index < count; index++) {
      const bucket = buckets[index]!;
      const overlap = Math.min(finishedAt, bucket.start + stepMs) - Math.max(begin, bucket.start);
      if (overlap <= 0) break;
      bucket.promptTokens += (promptTokens * overlap) / (finishedAt - begin);
      bucket.completionTokens += (completionTokens * overlap) / (finishedAt - begin);
    }
  }
  return buckets;
}

/** The least of 1, 2, 4, 6, 8, 10, 20, 40… that holds `value`, for the top of an axis. */
export function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return power * [1, 2, 4, 6, 8, 10].find((factor) => factor * power >= value)!;
}
