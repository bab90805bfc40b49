import { getOrCreate } from '../../contract/maps.ts';
import { Fault, type Driver, type Endpoint } from './driver.ts';
import { toEdit } from './faults.ts';
import { requestJson } from './transport.ts';

export interface ModelListing {
  data?: { owned_by?: string }[] | null;
}

/** A server that is being identified. */
export interface UnknownServer {
  endpoint: Endpoint;
  /** Its answer, or undefined. Each path is asked once. */
  ask: <Answer>(path: string) => Promise<Answer | undefined>;
  /** The first request that failed. */
  failure?: unknown;
}

/** One kind of host: the driver for a server that is of this kind. Some answer 200 on any path, so the shape decides. */
export type Recognizer = (server: UnknownServer) => Promise<Driver | undefined>;

/** Tells what a server is by what it answers. The first kind that knows it counts. */
export async function identify(kinds: Recognizer[], endpoint: Endpoint, signal: AbortSignal): Promise<Driver> {
  const answers = new Map<string, Promise<unknown>>();
  const server: UnknownServer = {
    endpoint,
    ask<Answer>(path: string) {
      // A gateway may forbid the paths that it does not serve, which says nothing about the others.
      const note = (error: unknown): void => void (server.failure ??= error);
      const answer = getOrCreate(answers, path, () => requestJson(endpoint, path, signal).catch(note));
      return answer as Promise<Answer | undefined>;
    },
  };
  // These tell most servers apart, and asking them together spares a slow or dead host three waits.
  if (!endpoint.fingerprint) await Promise.all(['/props', '/api/tags', '/v1/models'].map(server.ask));
  for (const recognize of kinds) {
    const driver = await recognize(server);
    if (driver) return driver;
  }
  if (server.failure instanceof Error) throw server.failure;
  const problem = `${endpoint.url} is not Ollama, llama-server or an OpenAI-style server. Check the port.`;
  throw new Fault('rejected', problem, undefined, { plain: toEdit(endpoint.url, problem) });
}

export type Identify = (endpoint: Endpoint, signal: AbortSignal) => Promise<Driver>;
