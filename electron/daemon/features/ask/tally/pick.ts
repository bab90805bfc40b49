import * as z from 'zod';
import { unlessThrown } from '../../../../contract/errors.ts';
import { BadReply } from '../../../hosts/bad-reply.ts';
import { Late } from '../../../inference/answers/answer.ts';
import type { Prompt } from '../../../inference/job-model.ts';
import { shapedAs } from '../../../inference/replies/own-schema.ts';
import { estimatePrompt } from '../../../inference/sizing.ts';
import type { AskJob } from '../job.ts';

const REPLY_TOKENS = 15;

/** A small question to the model, whose reply is one of a few words. */
export interface Poll {
  /** The same for every item, and first, so that a server reads them once. */
  examples: string;
  key: string;
  options: string[];
}

export const replyTo = (job: AskJob, prompt: Prompt): Promise<string> =>
  job.ask!(prompt).catch((error: unknown) => {
    if (error instanceof Late || error instanceof BadReply) return '';
    throw error;
  });

/** Undefined when there is no time, or no usable reply. The first choice then stands, and the result states it. */
export async function filled<Form extends z.ZodObject>(
  job: AskJob,
  messages: Prompt['messages'],
  form: Form,
): Promise<z.output<Form> | undefined> {
  if (!job.hasTimeFor(estimatePrompt(messages), REPLY_TOKENS)) return undefined;
  const reply = await replyTo(job, { messages, ...shapedAs(form) });
  return unlessThrown(() => form.parse(JSON.parse(reply)));
}

export async function pick(job: AskJob, { examples, key, options }: Poll, item: string): Promise<string | undefined> {
  const content = `${examples}\n\n${item}`;
  return (await filled(job, [{ role: 'user', content }], z.object({ [key]: z.enum(options) })))?.[key];
}
