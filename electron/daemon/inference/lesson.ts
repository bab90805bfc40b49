import type { Prompt } from './job-model.ts';

/** A small model follows examples better than rules. */
export interface Lesson<Form> {
  rule: string;
  examples: [request: string, form: Form][];
}

/**
 * The lesson comes first, so that a server reads it once for all jobs. Each example is a turn of its own: given them in one
 * message, a small model may answer an example in place of the request.
 */
export const taught = ({ rule, examples }: Lesson<object>, request: string): Prompt['messages'] => [
  { role: 'system', content: rule },
  ...examples.flatMap(([example, form]): Prompt['messages'] => [
    { role: 'user', content: example },
    { role: 'assistant', content: JSON.stringify(form) },
  ]),
  { role: 'user', content: request },
];
