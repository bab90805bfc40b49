import { planned } from '../../test/support/edit-model.mjs';

/** For each of Homeswarm's own schemas, known by one of its fields, the reply of a model that finds nothing. */
const REPLIES = {
  findings: { findings: [] },
  guesses: { form: 'sentence', guesses: [] },
  kind: { kind: 'fact', words: [] },
  order: { order: 'run something', reply: 'a report of work done' },
  stated: { answer: '', stated: false, quote: '', where: '' },
};

/** Any edit renames fox to cat. */
export function emptyReplyTo({ response_format: format, messages }) {
  if (!format) return planned({ messages }, 'rename `fox` to `cat`') ?? 'An answer.';
  const fields = format.json_schema?.schema?.properties ?? {};
  return JSON.stringify(Object.entries(REPLIES).find(([field]) => field in fields)?.[1] ?? {});
}
