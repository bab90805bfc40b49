import { BadReply } from '../../../hosts/bad-reply.ts';
import type { Prompt } from '../../../inference/job-model.ts';
import { exampleTurns } from '../../../inference/lesson.ts';
import { TRIES, untilAccepted } from '../../../inference/replies/refusals.ts';
import type { Language } from '../../../workspace/syntax/language.ts';
import { Refusal } from '../../../workspace/writing/replacements.ts';
import type { Ask } from '../model.ts';

const BLOCKS = /^[ \t]*(`{3,})[^`\n]*\n([^]*?)^[ \t]*\1[ \t]*$/gm;

/** What every question about a site needs. */
export interface Asking {
  ask: Ask;
  instruction: string;
  language: Language;
  /** What went wrong with an earlier edit of the file. */
  lesson?: string;
  /** The caller has said by a pattern which places are to change. */
  meansAll: boolean;
  mustNotRemain?: string;
  /** The model has left a site that is to change, and is asked in another way. */
  insists?: boolean;
}

interface Question extends Omit<Prompt, 'messages'> {
  /** The same for all sites of a job. It comes first, so that a server reads it once. */
  rules: string;
  subject: string;
  examples?: [subject: string, reply: string][];
  /** For a reply in a code block. A small model may go on about it for minutes. */
  maxTokens?: number;
  /** For a second opinion. */
  temperature?: number;
  /** How to ask again, where a model would only repeat its reply to a complaint, or take that for its subject. */
  otherwise?: Pick<Question, 'rules' | 'examples' | 'schema' | 'problemsWith'>;
}

/** Asks until `accept` takes the reply and throws no `Refusal`. */
export function answerTo<Result>(
  { ask, lesson }: Asking,
  { otherwise, ...question }: Question,
  accept: (reply: string) => Result,
): Promise<Result> {
  let reply = '';
  async function attempt(tries: number, reason?: string): Promise<Result> {
    const { rules, subject, examples = [], ...shape } = { ...question, ...(reason && otherwise) };
    // What stands beside the subject, a model may take for a part of it.
    const messages: Prompt['messages'] = [
      { role: 'system', content: lesson ? `${rules}\n\n${lesson}` : rules },
      ...exampleTurns(examples),
      { role: 'user', content: subject },
    ];
    if (reason && !otherwise)
      messages.push(
        { role: 'assistant', content: reply },
        { role: 'user', content: `That was refused because ${reason}. Try again, with no explanation.` },
      );
    reply = await ask({ messages, ...shape, ...(tries === TRIES && { temperature: 0.4 }) }).catch((error: unknown) => {
      const isCut = shape.maxTokens && error instanceof BadReply && error.flaw === 'cut';
      const [block] = (isCut && error.partial.match(BLOCKS)) || [];
      if (block === undefined) throw isCut ? new Refusal('it is far too long') : error;
      return block;
    });
    return accept(reply);
  }
  return untilAccepted(attempt, (reason) => `the model's reply was refused, because ${reason}`);
}

export function fenced(code: string, language: Language): string {
  const fence = '`'.repeat(Math.max(2, ...(code.match(/`{3,}/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}${language === 'unknown' ? '' : language}\n${code}\n${fence}`;
}

/** Without the indent that all its lines share, and without blank lines at either end. */
export function dedented(text: string): string {
  const lines = text
    .replace(/^\s*\n/, '')
    .trimEnd()
    .split('\n');
  const depth = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines.map((line) => line.slice(depth)).join('\n');
}

/** The code of a reply: its last block, since a model may quote the old code first. */
export function codeIn(reply: string): string {
  const blocks = [...reply.matchAll(BLOCKS)];
  return blocks.at(-1)?.[2] ?? reply.replace(/^\s*```.*\n|```\s*$/g, '').replace(/^`([^`\n]+)`$/, '$1');
}
