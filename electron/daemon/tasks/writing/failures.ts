import { literalPattern } from '../../../contract/text.ts';
import type { ProgramResult } from '../../../platform/processes/run-program.ts';

const FAILURE = /error|fail|not ok|panic|exception|assert|✖|✗|×/i;
const COUNT = /(?<!\S)(\d+) (?:errors?|fail\w*|problems?)|fail\w{0,10}:? (\d+)/gi;
const EXCERPT_CHARACTERS = 1200;

/** Line numbers, test numbers and timings move without meaning anything. */
const essenceOf = (line: string): string =>
  line.replace(/:\d+(:\d+)?|\(\d+,\d+\)|\bline \d+|(?<=ok )\d+|[\d.]+ ?m?s\b|\d{4}-\d\d-\d\dT[\w:.]+/g, '').trim();

const failureLines = (output: string): string[] =>
  output
    .split(/\r?\n/)
    .filter((line) => FAILURE.test(line))
    .map((line) => line.slice(-500));

const failuresCounted = (output: string): number =>
  [...output.matchAll(COUNT)].reduce((total, [, before, after]) => total + Number(before ?? after), 0);

/** What fails after the edits and did not before, as the check put it. Undefined when nothing does. */
export function newFailure(before: ProgramResult, after: ProgramResult): string | undefined {
  if (after.passed) return undefined;
  if (after.timedOut) return 'The check ran out of time.';
  if (before.passed) return excerptOf(after.output) || 'The check failed and printed nothing.';
  const known = new Map<string, number>();
  for (const essence of failureLines(before.output).map(essenceOf)) known.set(essence, (known.get(essence) ?? 0) + 1);
  const fresh = failureLines(after.output).filter((line) => {
    const essence = essenceOf(line);
    const left = known.get(essence) ?? 0;
    known.set(essence, left - 1);
    return left <= 0;
  });
  // A count of failures that has gone down is a new line too, and no new failure.
  const countRose = failuresCounted(after.output) > failuresCounted(before.output);
  const telling = fresh.filter((line) => countRose || line.search(COUNT) === -1);
  return telling.length > 0 ? telling.join('\n').slice(0, EXCERPT_CHARACTERS) : undefined;
}

/** From the first sign of failure on, or else the end. */
function excerptOf(output: string): string {
  const start = output.search(FAILURE);
  const from = start === -1 ? Math.max(0, output.length - EXCERPT_CHARACTERS) : output.lastIndexOf('\n', start) + 1;
  return output.slice(from, from + EXCERPT_CHARACTERS).trim();
}

/** Whether a check's output names a file, by its path or its own name. */
export function mentions(output: string, label: string): boolean {
  const name = literalPattern(label.split('/').at(-1)!);
  return new RegExp(`(?<![\\w.-])${name}(?!\\w)`).test(output);
}
