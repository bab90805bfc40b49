import type { OutputOf, Run } from '../../electron/api/commands.ts';
import { HomeswarmError } from '../../electron/contract/errors.ts';
import { ConnectionLost, readFrames } from '../../electron/contract/wire.ts';

// Storage belongs to one origin, port included. A cookie would be sent to every server on localhost.
const TOKEN_KEY = 'homeswarm.token';
const CALLER = { client: 'homeswarm-window' };

export class SignedOut extends HomeswarmError {
  constructor() {
    super('refused', 'This browser is not signed in.');
  }
}

export const runInBrowser: Run = async (name, input, { onUpdate, signal } = {}) => {
  const token = localStorage.getItem(TOKEN_KEY);
  if (!token) throw new SignedOut();
  try {
    const headers = { authorization: `Bearer ${token}` };
    const response = await post(`api/${name}`, { input, caller: CALLER }, { headers, signal });
    if (response.status === 401) throw new SignedOut();
    return (await readFrames(textOf(response), onUpdate)) as OutputOf<typeof name>;
  } catch (error) {
    signal?.throwIfAborted();
    throw error;
  }
};

/** Trades the code of a sign-in link for this browser's token. */
export async function signIn(code: string): Promise<void> {
  localStorage.setItem(TOKEN_KEY, (await readFrames(textOf(await post('sign-in', { code })))) as string);
}

function post(path: string, body: object, options?: RequestInit): Promise<Response> {
  return fetch(path, { method: 'POST', body: JSON.stringify(body), ...options }).catch((error: unknown) => {
    throw new ConnectionLost(error);
  });
}

// Safari cannot iterate over a stream.
async function* textOf(response: Response): AsyncIterable<string> {
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) yield chunk.value;
}
