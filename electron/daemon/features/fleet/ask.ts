import { once } from 'node:events';
import type { ClientRequest, IncomingMessage } from 'node:http';
import { request } from 'node:https';
import type * as z from 'zod';
import { HomeswarmError } from '../../../contract/errors.ts';
import type { Plain } from '../../../contract/plain.ts';
import { clip } from '../../../contract/text.ts';
import { ConnectionLost, readFrames } from '../../../contract/wire.ts';
import type { PinnedAgent } from './pinned-tls.ts';
import {
  OPEN_ROUTES,
  ROUTE_PREFIX,
  ROUTES,
  type RequestOf,
  type ResultOf,
  type Route,
  type UpdateOf,
} from './protocol.ts';

const MOST_CHARACTERS = { fromStranger: 4096, fromPeer: 256 * 2 ** 20 };

/** Another Homeswarm, and how to reach it. */
export interface Remote {
  url: string;
  agent: PinnedAgent;
  apiKey?: string;
}

/** The other machine said no, in these words. */
export class Declined extends HomeswarmError {}

export function post({ url, agent, apiKey }: Remote, path: string, signal: AbortSignal, headers = {}): ClientRequest {
  const token = apiKey ? { authorization: `Bearer ${apiKey}` } : {};
  const sent = request(url + path, { method: 'POST', headers: { ...headers, ...token }, agent, signal });
  // A failure after the headers is heard on the response too.
  return sent.on('error', () => undefined);
}

export async function ask<Name extends Route>(
  remote: Remote,
  route: Name,
  body: RequestOf<Name>,
  { signal, onUpdate }: { signal: AbortSignal; onUpdate?: (update: UpdateOf<Name>) => void },
): Promise<ResultOf<Name>> {
  const schemas: { result: z.ZodType; update?: z.ZodType } = ROUTES[route];
  const sent = post(remote, ROUTE_PREFIX + route, signal).end(JSON.stringify(body));
  const [response] = (await once(sent, 'response', { signal })) as [IncomingMessage];
  const chunks = upTo(route in OPEN_ROUTES ? MOST_CHARACTERS.fromStranger : MOST_CHARACTERS.fromPeer, response);
  try {
    const result = await readFrames(chunks, (update) => onUpdate?.(schemas.update!.parse(update) as UpdateOf<Name>));
    return schemas.result.parse(result) as ResultOf<Name>;
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof HomeswarmError && !(error instanceof ConnectionLost))
      throw new Declined(error.code, clip(error.message, 1000), { plain: wordsOf(error) });
    throw new Error("Its answer broke off, or is not a Homeswarm's.", { cause: error });
  }
}

/** Its words alone, since no other machine may put a button in this one's window. */
function wordsOf({ details: { plain } }: HomeswarmError): Plain | undefined {
  return typeof plain?.text === 'string' ? { text: clip(plain.text, 1000) } : undefined;
}

async function* upTo(characters: number, response: IncomingMessage): AsyncIterable<string> {
  for await (const chunk of response.setEncoding('utf8') as AsyncIterable<string>) {
    if ((characters -= chunk.length) < 0) throw new Error('the answer is too long');
    yield chunk;
  }
}
