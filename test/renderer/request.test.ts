import { expect, test } from 'vitest';
import { callFor, newField, problemWith, type Field, type Request } from '../../renderer/views/work/request.ts';

const BLANK = { text: '', pattern: '', backend: '', perFile: false, listsThem: false, onlyComments: false };
const extracting = (...fields: Partial<Field>[]): Request => ({
  ...BLANK,
  job: 'extract',
  fields: fields.map((field) => ({ ...newField(), ...field })),
});

test('columns become a schema, and blank rows are left out', () => {
  const request = extracting(
    { name: ' paid ', kind: 'boolean' },
    {},
    { name: 'state', kind: 'choice', choices: 'a, b,,a' },
  );
  expect(problemWith(request, ['x'])).toBeUndefined();
  expect(callFor(request, ['x']).input).toMatchObject({
    question: 'Extract paid, state',
    schema: { properties: { paid: { type: 'boolean' }, state: { enum: ['a', 'b'] } }, required: ['paid', 'state'] },
  });
});

test.for<[Request, string]>([
  [extracting({}), 'at least one column'],
  [extracting({ name: 'a' }, { name: 'a ' }), 'Two columns are named "a"'],
  [extracting({ name: '_file' }), 'cannot start with _'],
  [extracting({ name: 'a', kind: 'choice', choices: 'one' }), 'two or more values'],
  [{ ...extracting(), job: 'edit', pattern: 'x' }, 'Fill in "What to change"'],
  [{ ...extracting(), job: 'ask', text: 'x'.repeat(4001) }, 'too long'],
])('what cannot run is named: %#', ([request, problem]) => {
  expect(problemWith(request, ['x'])).toContain(problem);
});

test('a job takes nothing that was ticked for another', () => {
  const all = {
    ...extracting({ name: 'a' }),
    text: 'x',
    backend: 'box',
    perFile: true,
    listsThem: true,
    onlyComments: true,
  };
  expect(callFor({ ...all, job: 'find' }, ['p']).input).toEqual({ paths: ['p'], question: 'x', mode: 'find' });
  expect(callFor({ ...all, job: 'count' }, ['p']).input).toEqual({
    paths: ['p'],
    question: 'x',
    mode: 'list',
    backend: 'box',
  });
  expect(callFor({ ...all, job: 'ask' }, [])).toEqual({ name: 'spawn_task', input: { prompt: 'x', backend: 'box' } });
});
