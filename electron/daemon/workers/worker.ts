import { parentPort } from 'node:worker_threads';
import { describeError, type ErrorData } from '../../contract/errors.ts';
import { jobs, type JobName } from './jobs.ts';

export type JobReply = { output: unknown } | { error: ErrorData };

async function answer(name: JobName, input: never): Promise<JobReply> {
  try {
    const job = await jobs[name]();
    return { output: await job.run(input) };
  } catch (error) {
    return { error: describeError(error) };
  }
}

parentPort?.on('message', ({ name, input }: { name: JobName; input: never }) => {
  void answer(name, input).then((reply) => parentPort?.postMessage(reply));
});
