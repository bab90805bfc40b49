import { HomeswarmError } from '../../contract/errors.ts';
import { getOrCreate } from '../../contract/maps.ts';
import { sum } from '../../contract/sum.ts';
import type { Usage } from '../../contract/task.ts';
import { sha256 } from '../../platform/ids.ts';
import type { Backends, Requirements } from '../hosts/backends.ts';
import { Fault, Overflow, type Embeddings, type EmbedRequest, type Reply } from '../hosts/driver.ts';
import type { Backend } from '../hosts/host.ts';
import type { Hosts } from '../hosts/hosts.ts';
import type { Attempt } from '../scheduler/attempt.ts';
import { Backoff } from '../scheduler/backoff.ts';
import type { Outcome } from '../scheduler/hedged-request.ts';
import type { ScheduledRequest, Scheduler } from '../scheduler/scheduler.ts';
import { estimateTokens } from '../workspace/reading/tokens.ts';
import { brokeOff } from './replies/judge.ts';
import { withoutLargeBounds } from './replies/schema.ts';
import { scheduledChat, type Chat, type ReplyListener } from './scheduled-chat.ts';
import { TooLong, type Sizing } from './sizing.ts';

/** @limit {tokens} A reply without `max_tokens` */
const DEFAULT_MAX_TOKENS = 16_384;
const REMEMBERED_CONVERSATIONS = 1000;
/** @limit Open requests */
const MOST_OPEN_REQUESTS = 512;

/** A relayed request has no task to report to, and never waits for a host. */
const NO_TASK = { isUrgent: () => false, canWait: () => false, held() {}, started() {}, update() {}, spent() {} };

/** Someone who asks for inference and nothing else: a program on /v1, or a paired machine. */
export interface Outsider {
  client: string;
  signal: AbortSignal;
  /** It gets only this machine's own models, and waits behind all of the owner's calls. */
  guest?: boolean;
  only?: Requirements['only'];
}

export type RelayedChat = Omit<Chat, 'maxTokens' | 'preferred'> & { maxTokens?: number };
export type RelayedEmbedding = Omit<EmbedRequest, 'model'> & { backend: string };

export interface RelayedReply {
  reply: Reply;
  reasoning: string;
  usage: Usage;
  backend: Backend;
}

export interface RelayListener extends ReplyListener {
  /** Called once, before the first piece. Until then the call can still move to another backend. */
  onStart(backend: Backend): void;
}

/** Passes requests through the queue as they are: a reply is neither judged nor asked for again, and nothing is stored. */
export class Relay {
  /** Where each conversation was last answered, and so has its prompt cached. */
  readonly #homes = new Map<string, string>();
  readonly #clients = new Map<string, { open: number; backoff: Backoff }>();

  constructor(private readonly deps: { hosts: Hosts; backends: Backends; sizing: Sizing; scheduler: Scheduler }) {}

  /** The usable backends, once every host has been probed. */
  async models(): Promise<Backend[]> {
    const { hosts, backends } = this.deps;
    await hosts.probed();
    return backends.all((backend) => !backends.problemWith(backend, true));
  }

  /** Without a listener nobody sees the reply before its end, so a host may even die in the middle of it. */
  async chat(request: RelayedChat, outsider: Outsider, listener?: RelayListener): Promise<RelayedReply> {
    const { messages, maxTokens = DEFAULT_MAX_TOKENS } = request;
    const reasonings = new Map<Attempt, string>();
    const begin = (attempt: Attempt): RelayListener | undefined => {
      attempt.signal.throwIfAborted();
      if (listener && !attempt.committed) {
        attempt.commit();
        listener.onStart(attempt.lease.backend);
      }
      return listener;
    };
    // One such bound in one tool would have llama.cpp refuse every request of that program.
    const tools = request.tools?.map((tool) => ({ ...tool, parameters: withoutLargeBounds(tool.parameters) }));
    const scheduled = scheduledChat(this.deps.sizing, { ...request, tools, maxTokens }, (attempt) => ({
      onProgress: (message) => listener?.onProgress?.(message),
      onText: (text) => begin(attempt)?.onText(text),
      onToolCall: (piece) => begin(attempt)?.onToolCall?.(piece),
      onReasoning(text) {
        reasonings.set(attempt, (reasonings.get(attempt) ?? '') + text);
        begin(attempt)?.onReasoning?.(text);
      },
    }));
    const run = async (attempt: Attempt): Promise<Reply> => {
      const reply = await scheduled.run(attempt);
      if (brokeOff(reply))
        throw new Fault('broken', `The reply of ${attempt.lease.backend.name} broke off before its end.`);
      begin(attempt);
      return reply;
    };

    // A conversation is known by what came before its first reply.
    const firstReplyAt = messages.findIndex(({ role }) => role === 'assistant');
    const opening = sha256(
      JSON.stringify([request.backend, firstReplyAt === -1 ? messages : messages.slice(0, firstReplyAt)]),
    );
    const cachedOn = firstReplyAt === -1 ? undefined : this.#homes.get(opening);
    const { result, attempt, usage } = await this.#send({ ...scheduled, cachedOn, run }, outsider);
    const { backend } = attempt.lease;
    this.#homes.delete(opening);
    this.#homes.set(opening, backend.name);
    if (this.#homes.size > REMEMBERED_CONVERSATIONS) this.#homes.delete(this.#homes.keys().next().value!);
    return { reply: result, reasoning: reasonings.get(attempt) ?? '', usage, backend };
  }

  async embed(
    { backend: name, input, dimensions }: RelayedEmbedding,
    outsider: Outsider,
  ): Promise<Required<Embeddings> & { backend: Backend }> {
    const estimate = sum(input.map((text) => estimateTokens(text)));
    const run = async ({ lease: { backend }, signal }: Attempt): Promise<Embeddings & { usage: Usage }> => {
      const { host, model } = backend;
      if (!host.driver.embed) throw new Fault('rejected', `${backend.name} gives no embeddings. Name another model.`);
      const { vectors, promptTokens = estimate } = await host.driver
        .embed({ model, input, dimensions }, signal)
        .catch((error: unknown) => {
          throw error instanceof Overflow ? new TooLong(backend, error.sizes.promptTokens) : error;
        });
      if (vectors.length !== input.length)
        throw new Fault('broken', `${backend.name} gave ${vectors.length} vectors for ${input.length} inputs.`);
      if (dimensions && vectors[0]!.length !== dimensions)
        throw new HomeswarmError(
          'invalid',
          `${backend.name} gives only ${vectors[0]!.length} dimensions. Leave out "dimensions".`,
        );
      return { vectors, usage: { promptTokens, completionTokens: 0 } };
    };
    const scheduled = {
      requirements: { name, anyAbility: true, prefer: ({ model }: Backend) => model.abilities.includes('embedding') },
      maxTokens: 0,
      measure: () => estimate,
      // Vectors of different models cannot be compared.
      suits: ({ model }: Backend, lead: Backend) => model.name === lead.model.name,
      run,
    };
    const { result, attempt, usage } = await this.#send(scheduled, outsider);
    return { vectors: result.vectors, promptTokens: usage.promptTokens, backend: attempt.lease.backend };
  }

  async #send<Result extends { usage?: Usage }>(
    scheduled: ScheduledRequest<Result>,
    outsider: Outsider,
  ): Promise<Outcome<Result>> {
    const { client, signal, guest } = outsider;
    const own = getOrCreate(this.#clients, client, () => ({ open: 0, backoff: new Backoff() }));
    if (own.open >= MOST_OPEN_REQUESTS)
      throw new Fault(
        'busy',
        `${MOST_OPEN_REQUESTS} requests are open already, which is the limit. Send fewer at once.`,
      );
    own.open++;
    const requester = { ...NO_TASK, client, signal, guest, backoff: own.backoff };
    const requirements = { ...scheduled.requirements, only: reachOf(outsider) };
    try {
      return await this.deps.scheduler.send({ ...scheduled, requirements }, requester);
    } finally {
      own.open--;
    }
  }
}

function reachOf({ guest, only }: Outsider): Requirements['only'] {
  if (!guest) return only;
  return (backend) => backend.host.place === 'this machine' && !backend.model.cloud && (only?.(backend) ?? true);
}
