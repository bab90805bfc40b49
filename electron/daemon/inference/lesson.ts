import type { Prompt } from './job-model.ts';

/** A small model follows examples better than rules. */
export interface Lesson<Form> {
  rule: string;
  examples: [request: string, form: Form][];
}

/** Each example is a turn of its own: given them in one message, a small model may answer an example in place of the request. */
export const exampleTurns = (examples: [request: string, reply: string][]): Prompt['messages'] =>
  examples.flatMap(([request, reply]) => [
    { role: 'user', content: request },
    { role: 'assistant', content: reply },
  ]);

/** The lesson comes first, so that a server reads it once for all jobs. It may be saved, so it holds no text of the user's. */
export function taught({ rule, examples }: Lesson<object | string>, request: string): Prompt['messages'] {
  const turns = exampleTurns(
    examples.map(([example, form]) => [example, typeof form === 'string' ? form : JSON.stringify(form)]),
  );
  return [
    { role: 'system', content: rule },
    ...turns.with(-1, { ...turns.at(-1)!, endsLesson: true }),
    { role: 'user', content: request },
  ];
}
