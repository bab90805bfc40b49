import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import type { Span } from './span.ts';

const SHORTEST = 20;
const FEWEST_LETTERS = 8;
/** Those for files that are all secret, and for what is found here with more care. A comment may not switch masking off. */
const UNUSED_RULES = /-(gcp|privatekey|basicauth|database-connection-string|filter-comments)$/;
/** What secretlint lacks: JSON Web Tokens, Google's keys, PyPI's, Stripe's, age's, Telegram's, Discord's, and the many like OpenAI's. */
const OTHER_FORMS =
  /(?<![\w-])(?:eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}|AIza[\w-]{35}(?![\w-])|GOCSPX-[\w-]{28}|pypi-AgE[\w-]{50,}|whsec_[A-Za-z\d+/]{32,}|AGE-SECRET-KEY-1[A-Z\d]{58}|(?:bot)?\d{8,10}:AA[\w-]{33}|(?<=\/api\/webhooks\/\d{17,20}\/)[\w-]{60,}|sk-(?=[\w-]{0,60}[A-Za-z\d]{20})[\w-]{32,})/g;

const [HEX, LETTER, CAPITAL, DIGIT, JOINER] = [1, 2, 4, 8, 16];
const IN_RUN = LETTER | DIGIT | JOINER;
/** Those bits for each ASCII character, and a last for what else a token or its address may hold. */
const KINDS = Uint8Array.from({ length: 128 }, (_, code) =>
  [/[\da-f-]/i, /[a-z]/i, /[A-Z]/, /\d/, /[_-]/, /[.:/+]/].reduce(
    (kinds, kind, bit) => kinds | (Number(kind.test(String.fromCharCode(code))) << bit),
    0,
  ),
);

function kindAt(text: string, index: number): number {
  const code = text.charCodeAt(index);
  return code < 128 ? KINDS[code]! : 0;
}

/** Loads secretlint's rules, and gives the function that finds the tokens whose form tells who issued them. */
export async function tokenFinder(): Promise<(text: string) => Span[]> {
  const { rules } = await import('@secretlint/secretlint-rule-preset-recommend');
  let found: (readonly [number, number])[] = [];
  // Its own runner indexes the lines of every text and keeps a profile of every call, which takes longer than reading.
  const context = {
    sharedOptions: {},
    createTranslator: () => () => undefined,
    report: ({ range }: { range: readonly [number, number] }) => found.push(range),
  } as unknown as SecretLintRuleContext;
  const scanners = rules
    .filter(({ meta }) => !UNUSED_RULES.test(meta.id))
    .map((rule) => rule.create(context, { enableIDScanRule: true }));

  return (text) => {
    const words = oddWordsIn(text);
    if (words.length === 0) return [];
    const content = words.map(({ start, end }) => text.slice(start, end)).join('\n');
    found = [...content.matchAll(OTHER_FORMS)].map(({ 0: token, index }) => [index, index + token.length]);
    for (const scanner of scanners) void scanner.file?.({ content, filePath: '', ext: '' } as SecretLintSourceCode);
    let [at, offset] = [0, 0];
    return found
      .sort(([a], [b]) => a - b)
      .map(([from, to]) => {
        while (from > offset + words[at]!.end - words[at]!.start) offset += words[at]!.end - words[at++]!.start + 1;
        const { start, end } = words[at]!;
        return { start: start + from - offset, end: Math.min(end, start + to - offset) };
      });
  };
}

/** The words that hold a long run which is no name. Only they are worth the rules' time, and most text is leapt over. */
function oddWordsIn(text: string): Span[] {
  const words: Span[] = [];
  for (let probe = SHORTEST - 1; probe < text.length; probe += SHORTEST) {
    let start = probe + 1;
    while (start > 0 && kindAt(text, start - 1) & IN_RUN) start--;
    if (probe - start + 1 < SHORTEST) {
      probe = start - 1;
      continue;
    }
    let end = probe + 1;
    while (end < text.length && kindAt(text, end) & IN_RUN) end++;
    if (isOdd(text, start, end)) {
      while (start > 0 && kindAt(text, start - 1)) start--;
      while (end < text.length && kindAt(text, end)) end++;
      // The letter of an escape, as in \n, is not the token's.
      words.push({ start: start + Number(text[start - 1] === '\\'), end });
    }
    probe = end;
  }
  return words;
}

/** Not a hash, a number, a name in snake or camel case, or a constant's. */
function isOdd(text: string, start: number, end: number): boolean {
  let [letters, capitals, some, all] = [0, 0, 0, HEX];
  for (let index = start; index < end; index++) {
    const kind = kindAt(text, index);
    if (kind & LETTER) letters++;
    if (kind & CAPITAL) capitals++;
    some |= kind;
    all &= kind;
  }
  if (all || letters < FEWEST_LETTERS) return false;
  return Boolean(some & DIGIT) || (capitals > letters / 5 && (capitals < letters || !(some & JOINER)));
}
