import { expect, test } from 'vitest';
import type { Received } from '../../../support/scripted-backend.ts';
import { swarmWithBackend } from '../../../support/swarm.ts';
import { codeFiles, fieldsOf, linesIn, reading } from './support.ts';

const READING = "The model's reading, which may be wrong: ";
const uses = Array.from(
  { length: 6 },
  (_, n) =>
    `export function expireCache${n}(cache, config) {\n  // Remote inventories expire from the cache.\n  return cache.age${n} > config.cache_limit;\n}\n`,
);
const files = {
  ...codeFiles(40),
  'src/cache.js': uses.join('\n'),
  'src/setup.js':
    "export function setup(app) {\n  app.add('cache_limit', 45);\n  app.add('format', 'png', 'html');\n}\n",
  'src/ids.js': 'export const BUILD_ID = 12345678901234567891;\nexport const WAIT_MS = 10_000;\n',
};

/** A model that copies `first`, which is JSON, from the excerpts, and says `again` when it is shown one place. */
const copying =
  (form: string, first: string, again: string, { kind = 'fact', guesses = [] as string[] } = {}) =>
  (request: Received) => {
    const fields = fieldsOf(request);
    if (fields.includes('form')) return JSON.stringify({ form, guesses });
    if (fields.includes('value')) return `{"value": ${first}}`;
    if (fields.includes('sql')) return '{"sql":"SELECT SUM(ram) FROM log WHERE colour = 3"}';
    return reading(() => again, kind)(request);
  };

test('a value is found where it is given, though the question has the words of its uses', async () => {
  const { text, backend } = await swarmWithBackend({ files, script: copying('number', '45', '45 days') });
  const result = await text('ask_files', { question: 'When do remote inventories expire?', files: ['src'] });
  expect(result).toMatch(new RegExp(`^${READING}45\nsrc/setup.js:1-`));
  const [first] = backend.requests.filter((request) => fieldsOf(request).includes('value'));
  expect(linesIn(first!)).toContain("  app.add('cache_limit', 45);");
});

test('a value counts only where a line holds it and a second reading agrees', async () => {
  const { text, backend } = await swarmWithBackend({ files });
  let asked = 0;
  const firstLine = async (question: string, ...model: Parameters<typeof copying>) => {
    backend.script = copying(...model);
    const result = await text('ask_files', { question: question + '?'.repeat(++asked), files: ['src'] });
    return result
      .split('\n')[0]!
      .replace(READING, '')
      .replace(/^No answer.*/, 'none');
  };
  expect(await firstLine('Cache limit', 'number', '6379', '6379')).toBe('none');
  expect(await firstLine('Cache limit', 'number', '45', '')).toBe('none');
  expect(await firstLine('Cache limit', 'number', '45', 'version 1.0.9')).toBe('none');
  expect(await firstLine('The format', 'name', '"html"', 'png')).toBe('png');
  expect(await firstLine('What is cache_limit', 'name', '"cache_limit"', '45')).toBe('45');
  expect(await firstLine('The build id', 'number', '12345678901234567891', 'BUILD_ID')).toBe('12345678901234567891');
  expect(await firstLine('The wait', 'number', '"10,000 ms"', '10000')).toBe('10,000 ms');
  expect(await firstLine('The wait', 'number', '"WAIT_MS"', 'WAIT_MS')).toBe('export const WAIT_MS = 10_000;');
  expect(await firstLine('Where is the build id', 'path', '"src/ids.js"', '')).toBe('src/ids.js');
  expect(await firstLine('The pause', 'number', '10000', '10000', { guesses: ['wait_ms'] })).toBe('10000');
  expect(await firstLine('The formats', 'name', '"there are two of them"', 'They are png and html.')).toBe(
    'They are png and html.',
  );
});

test('a figure that passed for a count is taken from a log only where all such lines give the same', async () => {
  const line = (n: number) => `2024-03-05 10:00:00 INFO Total memory: 64172 MB, upload took ${100 + (n % 7)} ticks\n`;
  const log = Array.from({ length: 200 }, (_, n) => line(n)).join('');
  const { text, backend } = await swarmWithBackend({ files: { 'a.log': log } });
  backend.script = copying('number', '64172', '64172 MB', { kind: 'count' });
  expect(await text('ask_files', { question: 'How much memory?', files: ['a.log'] })).toMatch(`${READING}64172\n`);
  backend.script = copying('number', '100', '100', { kind: 'count' });
  expect(await text('ask_files', { question: 'The longest upload?', files: ['a.log'] })).toMatch(/^No figure/);
  const stating = copying('number', '64172', '64172', { kind: 'count' });
  backend.script = (request) =>
    fieldsOf(request).includes('sql') ? '{"sql":"SELECT COUNT(*) FROM log WHERE colour = 3"}' : stating(request);
  expect(await text('ask_files', { question: 'How many memory checks?', files: ['a.log'] })).toMatch(/^No figure/);
});

test('a fact about a log is not given as the total of its one line', async () => {
  const log = `${'2024-03-05 10:00:00 INFO idle\n'.repeat(300)}2024-03-05 10:00:09 INFO Process mailer has died\n`;
  const { text, backend } = await swarmWithBackend({ files: { 'a.log': log } });
  const otherwise = copying('name', '"mailer"', 'mailer');
  backend.script = (request) =>
    fieldsOf(request).includes('sql')
      ? JSON.stringify({ sql: "SELECT MAX(timestamp) FROM log WHERE message LIKE '%died%'" })
      : otherwise(request);
  expect(await text('ask_files', { question: 'Which process died?', files: ['a.log'] })).toMatch(`${READING}mailer\n`);
});
