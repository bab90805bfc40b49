import type { JsonSchema, Message } from '../../../hosts/driver.ts';
import type { Prompt } from '../../../inference/job-model.ts';
import type { Part } from '../../../inference/parts/part.ts';
import { messageAbout } from '../../../inference/shared-text.ts';
import { framed } from '../../../workspace/reading/passage.ts';

/** How many records one reply may hold. A part that fills it is read again in halves. */
export const MOST_ITEMS = 12;

/** Line numbers stay out of the prompt: code finds them from the values, and a moved part stays remembered. */
function about(part: Part, instruction: string): Message[] {
  const { label, image } = part;
  const subject = image ? `The image is the file ${label}.` : framed(part, false);
  return [messageAbout(subject, instruction, image ? [image] : undefined)];
}

/** Nests a caller's schema in one of ours. Its definitions move to the top, where its references look for them. */
function around(given: JsonSchema, wrap: (inner: JsonSchema) => JsonSchema): JsonSchema {
  const { $schema, $defs, definitions, ...inner } = given;
  return { $schema, $defs, definitions, ...wrap(inner) };
}

export function recordsPrompt(part: Part, question: string, given: JsonSchema): Prompt {
  const schema = around(given, (inner) => {
    const data = inner.type === 'array' ? (inner.items ?? {}) : inner;
    const properties = { records: { type: 'array', items: data, maxItems: MOST_ITEMS } };
    return { type: 'object', properties, required: ['records'], additionalProperties: false };
  });
  const instruction =
    `Task: ${question}\n\n` +
    'Use only the file above, and leave out whatever the task does not ask for. Reply with JSON on one line. ' +
    '"records": [] if there is nothing to extract. Each record follows this JSON Schema:\n' +
    describeRecord(given);
  return { messages: about(part, instruction), schema };
}

export function valuePrompt(part: Part, question: string, schema: JsonSchema): Prompt {
  const instruction = `Task: ${question}\n\nUse only the file above. Reply with JSON on one line that follows this JSON Schema:\n${JSON.stringify(schema)}`;
  return { messages: about(part, instruction), schema };
}

/** The reply has a key for each item, so that none can be left out or joined with another. */
export function itemsPrompt(part: Part, items: string[], question: string, given: JsonSchema): Prompt {
  const keys = items.map((_, index) => String(index + 1));
  const schema = around(given, (inner) => {
    const record = inner.type === 'array' ? inner.items : inner;
    // A table's title is no row, but a text's is a line like any other.
    const value = part.header ? record : { anyOf: [record, { type: 'null' }] };
    const properties = Object.fromEntries(keys.map((key) => [key, value]));
    return { type: 'object', properties, required: keys, additionalProperties: false };
  });
  const instruction =
    `Task: ${question}\n\nReply with JSON on one line that has a record for each numbered item` +
    `${part.header ? '' : ', or null for one that the task is not about'}. Each record follows this JSON Schema:\n${describeRecord(given)}`;
  const text = items.map((item, index) => `${keys[index]}. ${item}`).join('\n');
  return { messages: about({ ...part, text }, instruction), schema };
}

const describeRecord = (given: JsonSchema): string =>
  JSON.stringify(
    given.type === 'array' ? { ...given, type: undefined, items: undefined, ...(given.items as object) } : given,
  );
