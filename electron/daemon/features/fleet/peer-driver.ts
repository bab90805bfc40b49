import { messageOf, plainOf, systemCodeOf } from '../../../contract/errors.ts';
import type { ModelInfo } from '../../../contract/host.ts';
import type { Plain } from '../../../contract/plain.ts';
import {
  Fault,
  Overflow,
  type ChatListener,
  type ChatRequest,
  type Driver,
  type Embeddings,
  type EmbedRequest,
  type Endpoint,
  type Reply,
} from '../../hosts/driver.ts';
import { whatBroke, whyUnreachable } from '../../hosts/unreachable.ts';
import { ask, Declined, type Remote } from './ask.ts';
import { PinnedAgent } from './pinned-tls.ts';
import type { UpdateOf } from './protocol.ts';

export const remoteOf = ({ url, apiKey, fingerprint }: Endpoint): Remote => ({
  url,
  apiKey,
  agent: new PinnedAgent(fingerprint),
});

/** A paired Homeswarm, as a host. */
export class PeerDriver implements Driver {
  readonly kind = 'homeswarm';
  /** Its own queue refuses them, or notices that its server cut one. */
  readonly refusesLongPrompts = true;
  readonly #remote: Remote;

  constructor(endpoint: Endpoint) {
    this.#remote = remoteOf(endpoint);
  }

  listModels(signal: AbortSignal): Promise<ModelInfo[]> {
    return ask(this.#remote, 'models', {}, { signal }).catch(this.#failure(signal));
  }

  chat(request: ChatRequest, listener: ChatListener): Promise<Reply> {
    const { model, messages, maxTokens, temperature, topP, schema, tools, passed } = request;
    const { signal } = listener;
    const onUpdate = ({ text = '', reasoning, toolCall, progress }: UpdateOf<'chat'>): void => {
      if (progress) listener.onProgress?.(progress);
      if (reasoning) listener.onReasoning?.(reasoning);
      if (toolCall) listener.onToolCall?.(toolCall);
      listener.onText(text);
    };
    const body = { model: model.name, messages, maxTokens, temperature, topP, schema, tools, passed };
    return ask(this.#remote, 'chat', body, { signal, onUpdate }).catch(this.#failure(signal));
  }

  embed({ model, input, dimensions }: EmbedRequest, signal: AbortSignal): Promise<Embeddings> {
    return ask(this.#remote, 'embed', { model: model.name, input, dimensions }, { signal }).catch(
      this.#failure(signal),
    );
  }

  #failure(signal: AbortSignal): (error: unknown) => never {
    return (error) => {
      signal.throwIfAborted();
      throw peerFault(error, this.#remote.url);
    };
  }
}

export function peerFault(error: unknown, url: string): Fault | Overflow {
  if (error instanceof Fault) return error;
  if (error instanceof Declined) {
    if (error.code === 'too_large') return new Overflow();
    const plain = plainOf(error);
    if (error.code === 'invalid') return new Fault('rejected', error.message, undefined, { plain });
    // It is paused, has revoked us or has lost the model. The probe that follows `unreachable` learns which.
    const isGone = ['refused', 'unavailable', 'not_found'].includes(error.code);
    return new Fault(isGone ? 'unreachable' : 'broken', error.message, undefined, { plain });
  }
  const cause = whyUnreachable(systemCodeOf(error), url);
  const plain: Plain = {
    text: `${url} ${whatBroke(error) ?? 'does not answer as a Homeswarm does'}.`,
    mend: 'open_hosts',
  };
  if (!cause) return new Fault('broken', `${url} failed: ${messageOf(error)}`, undefined, { plain });
  return new Fault('unreachable', `Nothing answers at ${url}. ${cause} Check that Homeswarm runs there and shares.`);
}
