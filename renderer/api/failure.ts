import { HomeswarmError, plainOf, type ErrorData } from '../../electron/contract/errors.ts';
import type { Mend, Plain } from '../../electron/contract/plain.ts';

/** What a cause alone does not tell. Most need none, since their button says it. */
const ADVICE: Partial<Record<Mend, string>> = {
  network_settings: 'Check the connection. If this network needs a proxy or a mirror, enter it under Settings.',
  hub_token: 'Such a model needs the token of a Hugging Face account that may use it.',
  pair_again: 'If Homeswarm was set up anew there, pair with it again.',
};

/** Anything that was thrown, or the failure that a task or a status holds, as a person is to read it. */
export function failureOf(failure: unknown): Plain {
  if (failure instanceof HomeswarmError) return plainOf(failure);
  if (typeof failure !== 'object' || !failure) return { text: String(failure) };
  // The desktop app's own errors are written for people.
  const { plain, message } = failure as Partial<ErrorData>;
  return plain ?? (message === undefined ? (failure as Plain) : { text: message });
}

/** Its cause and its advice, for where there is room for words alone. */
export function failureText(failure: unknown): string {
  const { text, mend } = failureOf(failure);
  return [text, mend && ADVICE[mend]].filter(Boolean).join(' ');
}
