import * as z from 'zod';
import { shapedAs } from '../../../inference/replies/own-schema.ts';
import { estimateTokens } from '../../../workspace/reading/tokens.ts';
import { Refusal } from '../../../workspace/writing/replacements.ts';
import type { StepOf } from '../plan/step.ts';
import type { Prose } from '../sites/site.ts';
import { withOwnBytes, wordsOf } from './merge.ts';
import { answerTo, type Asking } from './question.ts';
import { wrapped } from './wrap.ts';

const LEAST_WIDTH = 72;
/** Given as little as a heading, a model may translate it in two ways at once. */
const SHORT_WORDS = 6;
const REPEAT = /(?<!\p{L})(\p{L}{3,} \p{L}{3,})(?!\p{L}).*\1/u;
const AS_TEXT = shapedAs(z.object({ text: z.string() }));
/** Code, addresses, placeholders and the marks of bold text, which mean the same in every language. */
const LITERAL =
  /\*\*|``[^`]+``|`[^`]+`|https?:\/\/[^\s)>]*[^\s)>.,]|\]\([^)]*\)|[$#]?\{[^{}]*\}|%(\(\w+\))?[sdvqwrf]\b|<\/?\w[^<>]*>|\\[A-Za-z]|\b[A-Z]?[a-z]+(?:_[a-z\d]+|[A-Z][a-z\d]+)+\b/g;

const TRANSLATIONS: [subject: string, reply: string][] = [
  [
    'Into French:\nReturns the **last** {@link Entry} of `queue`, or {@code null}.',
    '{"French":"Renvoie la **dernière** {@link Entry} de `queue`, ou {@code null}."}',
  ],
  ['Into Japanese:\nGetting Started', '{"Japanese":"はじめに"}'],
];

/** A paragraph in the model's words, with the marks and the line width that it had. */
export function reworded(asking: Asking, site: Prose, { language }: StepOf<'reword'>): Promise<string> {
  const plain = site.text
    .split(`\n${site.margin ?? ''}`)
    .join(' ')
    .replace(/\n\W*/g, ' ');
  // Unless it is marked as code, a name such as `New` gets translated.
  const name = language ? site.name : undefined;
  const source = name ? `\`${name}\`${plain.slice(name.length)}` : plain;
  const rules = language
    ? `Request: ${asking.instruction}\n\nTranslate the text that you get into ${language}, all of it. Keep code, names and links as they are. Reply with JSON: {"text":"…"}`
    : `Request: ${asking.instruction}\n\nYou get one passage. Apply the request to it and change nothing else. If the request does not apply to it, repeat it. Reply with JSON: {"text":"…"}`;
  // A straight quotation mark that a model copies ends the string of its JSON, and the rest is lost.
  const isCurled = Boolean(language) && !/[“”„]/.test(source) && curled(source) !== source;
  const subject = language ? `Into ${language}:\n${isCurled ? curled(source) : source}` : source;
  // With the language as the key of its reply, a model is less apt to hand the text back as it is.
  const otherwise = language
    ? {
        rules: `Request: ${asking.instruction}\n\nTranslate the text that you get, all of it. Keep code, names, links and marks as they are. Reply with JSON.`,
        examples: TRANSLATIONS,
        ...shapedAs(z.object({ [language]: z.string() })),
      }
    : undefined;
  let replies = 0;
  return answerTo(asking, { rules, subject, ...AS_TEXT, otherwise }, (reply) => {
    const given = Object.values(JSON.parse(reply) as Record<string, string>)[0]!
      .replace(/\s+/g, ' ')
      .trim();
    const bare = /^(\/\/|#)/.test(source) ? given : given.replace(/^(\/\/+|#+) /, '');
    const text = isCurled ? bare.replace(/[“”„]/g, '"') : bare;
    // A few words may well be the same in both languages, but a model is also lazy about them.
    if (language && text === source && ++replies === 1) throw new Refusal(`it is not in ${language}`);
    refuseLoss(source, text, asking.instruction, Boolean(language));
    const safe = withoutCloser(name ? text.replace(`\`${name}\``, () => name) : text, source, site.closer);
    return shareKept(source, text) > 0.6 ? inOwnLines(site, safe, asking.instruction) : laidOut(site, safe);
  });
}

const curled = (text: string): string => text.replace(/"([^"]*)"/g, '“$1”');

function shareKept(source: string, text: string): number {
  const kept = new Set(wordsOf(text));
  const words = wordsOf(source.replace(LITERAL, ' '));
  return words.filter((word) => kept.has(word)).length / words.length;
}

function refuseLoss(source: string, text: string, instruction: string, isTranslation: boolean): void {
  const lost = source
    .match(LITERAL)
    ?.find(
      (literal) => !text.includes(literal) && (isTranslation || !instruction.includes(literal.replaceAll('`', ''))),
    );
  if (lost) throw new Refusal(`it must keep ${lost.slice(0, 80)}`);
  const [before, after] = [estimateTokens(source), estimateTokens(text)];
  if (!text || after < (isTranslation ? 0.5 : 0.3) * before - 2) throw new Refusal('it leaves out part of the text');
  if (after > 3 * before + (isTranslation ? 10 : estimateTokens(instruction) + 20))
    throw new Refusal('it adds to the text');
  if (isTranslation && /".*"/.test(source) && !/["'`«‘「]|[“”„]/.test(text))
    throw new Refusal('it leaves out a quotation');
  if (isTranslation && wordsOf(source).length <= SHORT_WORDS && REPEAT.test(text) && !REPEAT.test(source))
    throw new Refusal('it says the same twice');
  if (isTranslation && text !== source && text.includes(source)) throw new Refusal('it adds to the text');
  if (isTranslation && wordsOf(source.replace(LITERAL, ' ')).length > 3 && shareKept(source, text) > 0.7)
    throw new Refusal('it is not translated');
}

function withoutCloser(text: string, source: string, closer?: string): string {
  if (text.endsWith('\\') && !source.endsWith('\\')) throw new Refusal('it ends in a backslash');
  if (!closer || !text.includes(closer[0]!)) return text;
  if (closer.length === 1)
    return source.includes('{') && source.includes(closer)
      ? text
      : text.replace(new RegExp(`(?<!\\\\)[${closer}]`, 'g'), `\\${closer}`);
  if (text.includes(closer)) throw new Refusal(`it holds ${closer}`);
  return /["']/.test(closer) && text.endsWith(closer[0]!) ? `${text} ` : text;
}

/** Where few words changed, the lines break where they did. */
function inOwnLines({ text: original, margin = '' }: Prose, text: string, instruction: string): string {
  const bare = original.replaceAll(`\n${margin}`, '\n');
  return withOwnBytes(bare, text, instruction, true).replaceAll('\n', `\n${margin}`);
}

function laidOut({ text: original, margin }: Prose, text: string): string {
  if (margin === undefined) return text;
  const width = Math.max(LEAST_WIDTH, ...original.split('\n').map(({ length }) => length));
  return wrapped(text, width - margin.length).join(`\n${margin}`);
}
