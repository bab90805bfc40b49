import { formatCount } from '../../contract/text.ts';
import type { Flaw } from '../hosts/bad-reply.ts';
import type { Message } from '../hosts/driver.ts';
import type { Verdict } from './replies/judge.ts';

/** What is sent, and what may change from one try to the next. */
export interface Try {
  messages: Message[];
  maxTokens: number;
  temperature: number;
  /** The caller chose `maxTokens`, so a longer answer is not wanted. */
  capped: boolean;
  grown: boolean;
}

// The same sampling would mostly give the same bad reply.
const warmer = (current: Try): Try => ({ ...current, temperature: Math.max(current.temperature, 0.6) });

/** The next try after a flawed reply, when one can help. `contextLeft` is the room that the prompt leaves. */
export function nextTry(current: Try, verdict: Verdict, contextLeft: number): Try | undefined {
  const canGrow = !current.grown && current.maxTokens < contextLeft;
  const grown = (maxTokens: number): Try => ({
    ...current,
    maxTokens: Math.min(maxTokens, contextLeft),
    grown: true,
  });
  switch (verdict.flaw) {
    case 'cut':
      return canGrow && !current.capped ? grown(4 * current.maxTokens) : undefined;
    case 'all reasoning':
      // Some models also end their turn in mid-thought, with room to spare.
      return canGrow ? warmer(grown(current.maxTokens + 4096)) : undefined;
    case 'empty':
    case 'looping':
      return warmer(current);
    case 'invalid': {
      const last = current.messages.at(-1)!;
      const content = `${last.content}\n\nAn earlier reply was refused because ${verdict.problems!.join('; ')}. Avoid that.`;
      return { ...warmer(current), messages: [...current.messages.slice(0, -1), { ...last, content }] };
    }
    case 'broken off':
      return current;
    default:
      return undefined;
  }
}

/** What went wrong with a reply, for a person. */
export const PLAIN_FLAWS: Record<Flaw, string> = {
  cut: 'was cut off, since it ran too long. Ask for less at once.',
  'all reasoning': 'was all reasoning and no answer. Try another model.',
  empty: 'was empty. Try again, or try another model.',
  looping: 'repeated itself over and over. Try again, or try another model.',
  invalid: 'did not have the fields that were asked for. Ask for fewer, or try another model.',
  'broken off': 'broke off before its end. Check its host, and try again.',
  filtered: "was stopped by its host's content filter. Try another model.",
};

/** What went wrong with a reply, and what the caller can do. */
export function describeFlaw({ flaw, problems }: Verdict, current: Try, contextLeft: number): string {
  const otherModel = 'Try another backend, or do it yourself.';
  return {
    cut: `was cut off at ${describeLimit(current, contextLeft)}`,
    'all reasoning': `was all reasoning and no answer. ${otherModel}`,
    empty: `was empty. ${otherModel}`,
    looping: `repeated itself over and over. ${otherModel} If you want that, end the prompt with how many times.`,
    invalid: `does not match the schema: ${problems?.join('; ')}. Try another backend, or a simpler schema if you gave one.`,
    'broken off': 'broke off before its end. Check the host, and try again.',
    filtered: `was stopped by the host's content filter. ${otherModel}`,
  }[flaw!];
}

function describeLimit({ maxTokens, capped }: Try, contextLeft: number): string {
  if (maxTokens >= contextLeft) return 'the end of the context. Send less input or ask for less.';
  const count = formatCount(maxTokens);
  // Teams, ask_files and edit_files have no such parameter.
  return capped
    ? `max_tokens (${count}). Raise max_tokens or ask for less.`
    : `${count} tokens. Ask for less, or give a higher max_tokens if this tool takes it.`;
}
