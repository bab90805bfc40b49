/** For each of Homeswarm's own schemas, known by one of its fields, the reply of a model that finds nothing. Any edit renames fox to cat. */
const REPLIES = {
  does: { does: 'rename', also: 'nothing' },
  names: { names: [{ old: 'fox', new: 'cat' }], what: 'any', in: [], except: [] },
  findings: { findings: [] },
  guesses: { form: 'sentence', guesses: [] },
  kind: { kind: 'fact', words: [] },
  order: { order: 'run something', reply: 'a report of work done' },
  stated: { answer: '', stated: false, quote: '', where: '' },
};

export function emptyReplyTo({ response_format: format }) {
  const fields = format.json_schema?.schema?.properties ?? {};
  return JSON.stringify(Object.entries(REPLIES).find(([field]) => field in fields)?.[1] ?? {});
}
