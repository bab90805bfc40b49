import { HomeswarmError } from '../../../../contract/errors.ts';
import { literalPattern } from '../../../../contract/text.ts';
import { estimateTokens } from '../../../workspace/reading/tokens.ts';
import { isData, isProse, lineCommentOf } from '../../../workspace/syntax/language.ts';
import { isPlaceholder } from '../../../workspace/writing/placeholders.ts';
import { Refusal } from '../../../workspace/writing/replacements.ts';
import type { Step } from '../plan/step.ts';
import { hasTerm } from '../sites/file.ts';
import { indented } from '../sites/insertions.ts';
import type { Gap, Lines } from '../sites/site.ts';
import { bracketsOf, STRINGS, withOwnBytes, wordsOf } from './merge.ts';
import { answerTo, codeIn, dedented, fenced, type Asking } from './question.ts';

const KEYWORDS =
  /^(var|let|const|function|def|new|return|for|while|in|of|if|else|not|and|or|is|do|end|then|self|this|true|false|null|nil|none|undefined|lambda|range)$/i;

const IMPORTS = /^(?:(?:import\b|from \S+ import\b|use \w+::|.*\brequire[( ]).*\n\s*)+(?=\S)/;
/** What a statement starts with, before its value. */
const HEAD = /^(?:return |(?:(?:export|const|let|var|mut) )*[\w$.]+ :?= )/;

/** The temperature of each further opinion. */
const OPINIONS = [0.7, 0.65, 0.6];
/** Room for new lines that the instruction only describes. */
const NEW_LINES_TOKENS = 400;

/** With the request beside the code, a model changes more: also what it should leave. */
const BY_EXAMPLES = {
  rules:
    'You get a request and a few lines of a file. Reply with those lines as the request changes them, in one code block.',
  examples: (
    [
      [
        'Use sum(xs) in place of the reduce calls that add up numbers. Other reduce calls stay.',
        'python',
        'return reduce(lambda a, b: a + b, sizes, 0) / len(sizes)',
        'return sum(sizes) / len(sizes)',
      ],
      ['Mach aus jedem then ein await.', 'javascript', 'if (ready) {', 'if (ready) {'],
      [
        'Test for an empty list with isEmpty rather than with its size, and sort the imports.',
        'java',
        'while (jobs.size() != 0 && !stopped) {',
        'while (!jobs.isEmpty() && !stopped) {',
      ],
    ] as const
  ).map(([request, language, old, next]): [string, string] => [
    `${request}\n${fenced(old, language)}`,
    fenced(next, language),
  ]),
};

const mostTokensFor = (original: string, instruction: string): number =>
  3 * estimateTokens(original) + estimateTokens(instruction) + 20;

/** The site as the model changes it, held to what may change. */
export function changedLines(asking: Asking, site: Lines, step: Step, temperature?: number): Promise<string> {
  const { instruction, language } = asking;
  const shown = dedented(site.indent + site.text);
  const rules = `Request: ${instruction}\n\nYou get an excerpt of a file. Apply the request to it and change nothing else. Do not complete the excerpt${site.mayVanish ? '' : ' or add imports'}. If the request does not apply to it, repeat it. Reply with one code block and no explanation.`;
  const subject = fenced(shown, language);
  // A model may quote the old code first.
  const maxTokens = 2 * mostTokensFor(site.text, instruction);
  return answerTo(
    asking,
    {
      ...(asking.insists ? { ...BY_EXAMPLES, subject: `${instruction}\n${subject}` } : { rules, subject }),
      maxTokens,
      ...(temperature && { temperature }),
    },
    (reply) => {
      const margin = (site.indent + site.text).slice(0, (site.indent + site.text).indexOf(shown.split('\n')[0]!));
      const written = indented(dedented(codeIn(reply)), margin).trimStart();
      if (step.kind === 'spacing') return respaced(site.text, written);
      const asked = 'find' in step ? [step.find].flat().join(' ') : '';
      const text = withOwnBytes(site.text, inOwnStyle(site, written, asking, asked), instruction + asked);
      refuseRemains(site, text, asking);
      refuseDamage(site, text, asking, step);
      return text;
    },
  );
}

/**
 * Where the model knows what is wanted, it writes the same when it is sampled. Where it guesses, each reply differs. This is
 * a text that it gave twice, if there is one.
 */
export async function agreedLines(asking: Asking, site: Lines, step: Step, first: string): Promise<string | undefined> {
  const solid = (text: string): string => text.replace(/\s/g, '');
  const texts = [first];
  for (const temperature of OPINIONS) {
    const text = await changedLines(asking, site, step, temperature).catch((error: unknown) => {
      if (!(error instanceof HomeswarmError && error.code === 'bad_reply')) throw error;
    });
    if (text === undefined) break;
    if (text === site.text) continue;
    const same = texts.find((other) => solid(other) === solid(text));
    if (same !== undefined) return same;
    texts.push(text);
  }
  return undefined;
}

/** Lines that the model writes beside what it is shown. */
export function newLines(asking: Asking, { shown, indent }: Gap): Promise<string> {
  const rules = `Request: ${asking.instruction}\n\nYou get the code next to which new lines go. Reply with only the new lines, in one code block. Do not repeat the code.`;
  const maxTokens = NEW_LINES_TOKENS + mostTokensFor(shown, asking.instruction);
  return answerTo(asking, { rules, subject: fenced(shown, asking.language), maxTokens }, (reply) => {
    const known = new Set(shown.split('\n').map((line) => line.trim()));
    const lines = dedented(codeIn(reply)).split('\n');
    const isEcho = (line?: string): boolean => line !== undefined && known.has(line.trim());
    const echoes = lines.some((line) => isEcho(line) && /\w/.test(line));
    const text = dedented((echoes ? lines.filter((line) => !isEcho(line)) : lines).join('\n'));
    if (!text) throw new Refusal('it has no new line');
    if (bracketsOf(text) !== bracketsOf('')) throw new Refusal('its brackets do not pair');
    return `${indented(text, indent)}\n`;
  });
}

function respaced(original: string, written: string): string {
  const solid = (text: string): string => text.replace(/("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\s+/g, '$1');
  if (solid(original) !== solid(written)) throw new Refusal('it changed more than spacing');
  return written;
}

/** Models like to add a comment, close what is open, change the quotes and end a line in their own way. */
function inOwnStyle({ text, hits }: Lines, written: string, { language, instruction }: Asking, asked: string): string {
  const mark = lineCommentOf(language);
  let result =
    /\b(import|use|require)\b/.test(text) || hits.length === 0 ? written : written.replace(IMPORTS, '').trimStart();
  if (mark && !text.includes(mark) && !instruction.includes(`${mark} `))
    result = result.replace(new RegExp(`^[ \\t]*${mark} .*\\n\\s*|\\s+${mark} [^"'\`\\n]*$`, 'gm'), '');
  if (!/["']/.test(asked))
    for (const [own, quote, words] of text.matchAll(/(["'])([^"'\\\n]*)\1/g)) {
      const other = quote === '"' ? `'${words}'` : `"${words}"`;
      // Inside another string, the other quote is needed.
      if (!text.includes(other)) result = result.replace(STRINGS, (each) => (each === other ? own : each));
    }
  if (isData(language) || isProse(language) || result === '') return result;
  while (bracketsOf(result) !== bracketsOf(text) && /[([{]$/.test(text) && /[)\]}][;,]?$/.test(result))
    result = result.replace(/\s*(\.\.\.\s*)?[)\]}][;,]?$/, '');
  const head = HEAD.exec(text)?.[0] ?? '';
  const lacksHead = head && !hasTerm(result, wordsOf(head).at(-1)!) && !HEAD.test(result);
  if (lacksHead && hits[0] && hits[0].from >= head.length) result = head + result;
  if (/[;,?]/.test(asked) || /[{}:]$/.test(result) || text.endsWith('}')) return result;
  const tail = /\??[;,]?$/.exec(text)![0];
  return result.replace(tail.startsWith('?') ? /\??[;,]?$/ : /[;,]$/, '') + tail;
}

/** Where the caller's pattern is just the site's term, a reply that keeps the term is not the change. */
function refuseRemains({ term }: Lines, text: string, { mustNotRemain = '' }: Asking): void {
  const banned = mustNotRemain.split('|').map((each) => each.replace(/\\b|\\(?=\W)/g, ''));
  const kept = banned.find((each) => term && each.includes(term.replace(/\($/, '')) && hasTerm(text, each));
  if (kept) throw new Refusal(`it must do without ${kept}`);
}

function refuseDamage(site: Lines, text: string, { instruction, language }: Asking, step: Step): void {
  const original = site.text;
  if (text === original || (text === '' && site.mayVanish)) return;
  const linesOf = (each: string): string[] => each.split('\n').map((line) => line.trim());
  const [old, now] = [linesOf(original), linesOf(text)];
  const placeholder = now.find((line) => !old.includes(line) && isPlaceholder(line) && !old.some(isPlaceholder));
  if (placeholder) throw new Refusal(`it holds "${placeholder.slice(0, 60)}", which is not part of the file`);
  const mark = lineCommentOf(language);
  if (mark && old.every((line) => line.startsWith(mark)) && !now.every((line) => line.startsWith(mark)))
    throw new Refusal('it adds code to a comment');
  const timesIn = (lines: string[], line: string): number => lines.filter((other) => other === line).length;
  if (
    now.some(
      (line) => /\w/.test(line) && timesIn(now, line) > Math.max(1, timesIn(old, line)) && now.length > old.length,
    )
  )
    throw new Refusal('it repeats a line');
  if (!isProse(language) && bracketsOf(text) !== bracketsOf(original))
    throw new Refusal('it opens or closes other brackets than the excerpt does');
  if (estimateTokens(text) > mostTokensFor(original, instruction))
    throw new Refusal('it adds far more than was asked for');

  if (
    language === 'python' &&
    /\bf(["'])(?:(?!\1)[^{]|\{[^}"']*\})*\{(?:(?!\1)[^}])*\1/.test(text.replaceAll('{{', ''))
  )
    throw new Refusal('an f-string holds its own kind of quote');
  refuseTurnedTest(original, text);
  const marksOf = (each: string): string[] => each.match(/(?<![%\d])[./=-]/g) ?? [];
  const inStrings = (original.match(STRINGS) ?? []).filter((each) => !instruction.includes(each.slice(1, -1)));
  const dropped = marksOf(inStrings.join('')).find(
    (mark) => text.split(mark).length <= inStrings.join('').split(mark).length - 1,
  );
  if (dropped && step.kind === 'change' && !isData(language))
    throw new Refusal(`it drops a "${dropped}" from a string`);

  const [before, after, mentioned] = [original, text, `${instruction} ${site.term ?? ''}`].map(
    (each) => new Set(wordsOf(each)),
  ) as [Set<string>, Set<string>, Set<string>];
  const isContent = (word: string): boolean => /^\D./.test(word) && !KEYWORDS.test(word);
  const lost = [...before].filter((word) => isContent(word) && !after.has(word) && !mentioned.has(word));
  const gained = [...after].filter((word) => !before.has(word));
  if (step.kind === 'remove' && gained.length > 0) throw new Refusal(`it adds ${gained[0]}, and was only to remove`);
  // Another construct does without some of the old one's words, as a map does without the loop's `push` and `length`.
  const spare =
    step.kind === 'remove'
      ? before.size / 2
      : gained.filter((word) => mentioned.has(word) || site.hits.length === 0).length +
        (step.kind === 'change' && step.span === 'block' && gained.length > 0 ? 2 : 0);
  if (text === '' || lost.length > spare)
    throw new Refusal(`it drops ${lost.slice(0, 3).join(', ') || 'the whole excerpt'}`);
  if (step.kind !== 'change' || step.span === 'block' || site.place !== 'code' || isData(language) || isProse(language))
    return;
  // One call may take the place of another, but what they work on stays.
  const isCalled = (word: string): boolean =>
    new RegExp(`${literalPattern(word)}(\\.\\w+)*!?\\(|\\.${literalPattern(word)}`).test(original);
  const operand = site.hits[0] && lost.find((word) => !isCalled(word));
  if (operand) throw new Refusal(`it drops ${operand}`);
  const isBeside = site.hits[0] && text.endsWith(original.slice(site.hits[0].from));
  const swapped = isBeside && [...before].find((word) => !after.has(word) && !mentioned.has(word));
  if (swapped)
    throw new Refusal(
      `it changes ${swapped}, and leaves ${original.slice(site.hits[0]!.from, site.hits[0]!.to)} as it is`,
    );
}

const NOT_FOUND = /\)\s*(===?\s*-1|<\s*0)(?![\w.])/;
const FOUND = /\)\s*(!==?|>)\s*-1(?![\w.])/;

/** A search gives -1 for "not found". What takes the place of a test for that needs a "not", which models forget. */
function refuseTurnedTest(original: string, text: string): void {
  if (!/index|find|search/i.test(original) || NOT_FOUND.test(original) === FOUND.test(original)) return;
  const isNegative = (code: string): boolean =>
    (Number(NOT_FOUND.test(code)) + (code.match(/!(?!=)|\b(not|unless)\b/g)?.length ?? 0)) % 2 === 1;
  if (isNegative(text) !== isNegative(original))
    throw new Refusal(`it ${isNegative(original) ? 'lacks a negation' : 'adds a negation'}, and so means the opposite`);
}
