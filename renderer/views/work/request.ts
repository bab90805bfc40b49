import type { InputOf } from '../../../electron/api/commands.ts';
import { unlessThrown } from '../../../electron/contract/errors.ts';

export const JOBS = {
  ask: {
    name: 'Ask',
    does: 'A model answers, and you see the lines that its answer rests on. With no files, it just replies.',
    label: 'Your question',
    example: 'Why did the build fail?',
    button: 'Ask',
  },
  find: {
    name: 'Find',
    does: 'Shows the passages that match best, word for word. It needs no model.',
    label: 'What to find',
    example: 'where a failed request is tried again',
    button: 'Find',
  },
  count: {
    name: 'Count',
    does: 'Counts, sums or lists the lines of a log or the rows of a table. Code does the counting, so it is exact.',
    label: 'What to count',
    example: 'How many requests failed, for each host?',
    button: 'Count',
  },
  extract: {
    name: 'Extract',
    does: 'A model reads everything, and fills a table that you can save.',
    label: 'What to extract',
    example: 'Every invoice that is mentioned',
    button: 'Extract',
  },
  edit: {
    name: 'Edit',
    does: 'Makes one precise change in many files. You see the diff first, and nothing is written until you apply it.',
    label: 'What to change',
    example: 'Rename fetchUser to loadUser',
    button: 'Propose the edit',
  },
};

export const FIELD_KINDS = { string: 'Text', number: 'Number', boolean: 'Yes or no', choice: 'One of…' };

export interface Field {
  key: number;
  name: string;
  kind: keyof typeof FIELD_KINDS;
  /** With commas between them. */
  choices: string;
}

/** What the user has filled in. Each job takes only its own part of it. */
export interface Request {
  job: keyof typeof JOBS;
  text: string;
  pattern: string;
  backend: string;
  perFile: boolean;
  listsThem: boolean;
  onlyComments: boolean;
  fields: Field[];
}

type Call = { [Name in 'spawn_task' | 'window.ask' | 'window.edit']: { name: Name; input: InputOf<Name> } };

const LONGEST_TEXT = 4000;
let lastKey = 0;

export const newField = (): Field => ({ key: ++lastKey, name: '', kind: 'string', choices: '' });

const namedFields = (fields: Field[]): Field[] =>
  fields.map((field) => ({ ...field, name: field.name.trim() })).filter(({ name }) => name);

const choicesOf = ({ choices }: Field): string[] =>
  [...new Set(choices.split(',').map((choice) => choice.trim()))].filter(Boolean);

/** What must be put right before it can run. */
export function problemWith({ job, text, pattern, fields }: Request, paths: string[]): string | undefined {
  if (paths.length === 0 && job !== 'ask') return 'Choose the files or folders to work on first.';
  const mayBeBlank = job === 'extract' || (pattern !== '' && (job === 'find' || job === 'count'));
  if (!text.trim() && !mayBeBlank) return `Fill in "${JOBS[job].label}" first.`;
  if (paths.length === 0) return undefined;
  if (text.length > LONGEST_TEXT)
    return 'That is too long. Keep it under 4,000 characters, and put the rest in a file.';
  if (!unlessThrown(() => new RegExp(pattern)))
    return 'The pattern for the lines is not a regular expression. Put \\ before a sign that is meant as it stands.';
  return job === 'extract' ? problemWithFields(namedFields(fields)) : undefined;
}

function problemWithFields(fields: Field[]): string | undefined {
  if (fields.length === 0) return 'Name at least one column of the table.';
  const twice = fields.find(({ name }, at) => fields.findIndex((other) => other.name === name) < at);
  if (twice) return `Two columns are named "${twice.name}". Give each its own name.`;
  if (fields.some(({ name }) => name.startsWith('_')))
    return 'A name cannot start with _, which marks the columns that say where a record is from.';
  const narrow = fields.find((field) => field.kind === 'choice' && choicesOf(field).length < 2);
  return narrow && `Give "${narrow.name}" two or more values to choose from, with commas between them.`;
}

function schemaOf(fields: Field[]): Record<string, unknown> {
  const typeOf = (field: Field): object =>
    field.kind === 'choice' ? { enum: choicesOf(field) } : { type: field.kind };
  return {
    type: 'object',
    properties: Object.fromEntries(fields.map((field) => [field.name, typeOf(field)])),
    required: fields.map(({ name }) => name),
    additionalProperties: false,
  };
}

/** The command that starts it. */
export function callFor(request: Request, paths: string[]): Call[keyof Call] {
  const { job, perFile } = request;
  const text = request.text.trim();
  // A search that names a model would wait for it.
  const backend = (job !== 'find' && request.backend) || undefined;
  if (paths.length === 0) return { name: 'spawn_task', input: { prompt: text, backend } };
  const common = { paths, backend, match: request.pattern || undefined };
  if (job === 'edit') {
    const only = request.onlyComments ? 'comments' : undefined;
    return { name: 'window.edit', input: { ...common, instruction: text, only } };
  }
  const fields = namedFields(request.fields);
  const own = {
    ask: { perFile },
    find: { mode: 'find' },
    count: { mode: request.listsThem ? 'list' : 'count' },
    extract: {
      perFile,
      schema: schemaOf(fields),
      question: text || `Extract ${fields.map(({ name }) => name).join(', ')}`,
    },
  } as const;
  return { name: 'window.ask', input: { ...common, question: text, ...own[job] } };
}
