import * as z from 'zod';
import { unlessThrown } from '../../../../contract/errors.ts';
import type { Prompt } from '../../../inference/job-model.ts';
import { shapedAs } from '../../../inference/replies/own-schema.ts';
import { estimatePrompt } from '../../../inference/sizing.ts';
import type { AskJob } from '../job.ts';
import { replyTo } from './judge.ts';

const REPLY_TOKENS = 10;

/** A small question to the model, whose reply is one of a few words. */
export interface Poll {
  /** The same for every item, and first, so that a server reads them once. */
  examples: string;
  key: string;
  options: string[];
}

/** Undefined when there is no time, or no usable reply. The first choice then stands, and the result states it. */
export async function pick(job: AskJob, { examples, key, options }: Poll, item: string): Promise<string | undefined> {
  const prompt: Prompt = {
    messages: [{ role: 'user', content: `${examples}\n\n${item}` }],
    ...shapedAs(z.object({ [key]: z.enum(options) })),
  };
  if (!job.hasTimeFor(estimatePrompt(prompt.messages), REPLY_TOKENS)) return undefined;
  const reply = await replyTo(job, prompt);
  const picked = unlessThrown(() => (JSON.parse(reply) as Record<string, unknown>)[key]);
  return options.find((option) => option === picked);
}
