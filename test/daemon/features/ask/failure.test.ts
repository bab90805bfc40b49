import { expect, test } from 'vitest';
import { decisiveLines } from '../../../../electron/daemon/inference/answers/failure.ts';
import { swarmWithBackend } from '../../../support/swarm.ts';
import { fieldsOf, isReading, reading } from './support.ts';

const END = '##[error]Process completed with exit code 1.';

// The lines that should be picked start with "!".
test.each([
  ['FAIL a.test.ts', '!  ● adds', '!    expect(received).toBe(expected)', '!    Expected: 3', '!    Received: 4'],
  ['!--- FAIL: TestParse (0.00s)', '!    parse_test.go:41: Parse("") = nil, want ErrEmpty', 'FAIL'],
  ['E   AssertionError: Script returned code: 1', '-- stderr --', '!ERROR: too many 502 responses'],
  ['Traceback (most recent call last):', '  File "a.py", line 3', '!ModuleNotFoundError: No module named x'],
  ["!thread 'main' panicked at src/a.rs:1:2:", '!index out of bounds', 'stack backtrace:'],
  [
    '!a.StartException: cannot start',
    'Caused by: a.BeanException: no bean',
    '!Caused by: a.BindException: port in use',
  ],
  ['!##[group]Run make lint', 'one', '!two', '!These files need formatting', '!src/a.js', 'make: *** [lint] Error 1'],
])('the lines that say what failed and why are picked: %s', (...marked) => {
  const text = [...marked.map((line) => line.replace(/^!/, '')), END].join('\n');
  const noise = { label: 'ci.log', firstLine: 90, text: 'Error: printed by a test that passed', score: 0.6 };
  expect(decisiveLines([{ label: 'ci.log', firstLine: 1, text, score: 1 }, noise]).map((line) => line.text)).toEqual(
    marked.flatMap((line) => (line.startsWith('!') ? line.slice(1) : [])),
  );
});

test("the first line holds the log's own words for a failure, whatever the model makes of them", async () => {
  const files = { 'ci.log': `Installing\nFAILED test_a.py::test_pay\nE   KeyError: 'currency'\n${END}\n` };
  const { text, backend } = await swarmWithBackend({ files });
  const firstLine = async (question: string, words: string[], answer: string): Promise<string> => {
    Object.assign(backend, { requests: [], script: reading(() => answer, 'why', words) });
    return (await text('ask_files', { question, files: ['ci.log'] })).split('\n')[0]!;
  };
  const said = "The log says `FAILED test_a.py::test_pay` (ci.log:2), `E KeyError: 'currency'` (:3).";
  expect(await firstLine('Why?', ['error'], 'A test failed.')).toBe(
    `${said} The model's reading, which may be wrong: A test failed.`,
  );
  expect(await firstLine('Why did it fail?', ['fail'], '')).toBe(said);
  expect(backend.requests.filter(isReading)).toHaveLength(1);
  expect(await firstLine('Why did installing fail?', ['install'], '')).toMatch(/^No answer/);
});

test.each([
  ['no failure', ''],
  ['a failure of something else', '10:09:00 FATAL the certificate has lapsed\n'],
])('a cause is not asked for in a log with %s, where the subject only occurs', async (_, end) => {
  const log = `10:00:00 INFO a block is stored in memory\n${'10:00:01 INFO tick\n'.repeat(99)}${end}`;
  const script = reading(() => '', 'why', ['memory']);
  const { text, backend } = await swarmWithBackend({ files: { 'app.log': log }, script });
  await text('ask_files', { question: 'Why did it run out of memory?', files: ['app.log'] });
  expect(fieldsOf(backend.requests.find(isReading)!)).toContain('quote');
});
