import { setTimeout as sleep } from 'node:timers/promises';
import { HomeswarmError } from '../../contract/errors.ts';
import type { TaskUpdate, Usage } from '../../contract/task.ts';
import { formatCount } from '../../contract/text.ts';
import { DO_IT_YOURSELF, NoBackend, type Backend, type Backends, type Wish } from '../backends/backends.ts';
import {
  Fault,
  Overflow,
  type JsonSchema,
  type Message,
  type Reply,
  type ToolCall,
  type ToolSpec,
} from '../backends/driver.ts';
import { judge } from '../replies/judge.ts';
import { visibleSoFar } from '../replies/reasoning.ts';
import { forGrammar } from '../replies/schema.ts';
import { BadReply, describeFlaw, nextAttempt, type Attempt } from './retry.ts';
import { estimatePrompt, TooLong, wasCutByServer, type Sizing } from './sizing.ts';
import type { Slots } from './slots.ts';

const DEFAULT_MAX_TOKENS = 1024;
const DEFAULT_TEMPERATURE = 0.2;
const MAX_TRIES = 3;
const MAX_BUSY_TRIES = 10;
const HOST_WAIT_MS = 60 * 60_000;
const HOST_RECHECK_MS = 1000;
// A dead host is caught sooner, by its probes. These limits are for one that answers probes and nothing else.
const SILENCE_MS = { beforeFirstToken: 30 * 60_000, betweenTokens: 5 * 60_000 };

export interface ModelRequest {
  messages: Message[];
  backend?: string;
  /** Of the backends that `backend` allows, the one to use while it is usable. */
  preferred?: string;
  /** A limit that the caller chose. */
  maxTokens?: number;
  /** Without `maxTokens`: the room to start with, which grows once if the reply is cut. */
  expectedTokens?: number;
  temperature?: number;
  topP?: number;
  schema?: JsonSchema;
  tools?: ToolSpec[];
  /** This reply is the task's answer, so show it as it arrives. */
  live?: boolean;
}

export interface Completion {
  text: string;
  toolCalls: ToolCall[];
  backend: Backend;
}

/** The task on whose behalf a model is called. */
export interface Requester {
  signal: AbortSignal;
  isUrgent(): boolean;
  /** Nobody is blocked on a quick answer, so a host that is down is worth waiting for. */
  canWait(): boolean;
  /** The call is held up for this reason; without one, it no longer is. */
  held(reason?: string): void;
  started(backend: Backend): void;
  update(update: TaskUpdate): void;
  spent(usage: Usage): void;
}

/** The one path of every model call: choose, fit, queue, stream, check, and try again where that can help. */
export class ModelCalls {
  constructor(
    private readonly backends: Backends,
    private readonly sizing: Sizing,
    private readonly slots: Slots,
    private readonly isPaused: () => boolean,
  ) {}

  /** Prefers a backend that the prompt fits, and one that can see when there are images. */
  wishFor({ backend, preferred, messages }: Pick<ModelRequest, 'backend' | 'preferred' | 'messages'>): Wish {
    if (preferred) return { name: backend, prefer: ({ name }) => name === preferred };
    const estimate = estimatePrompt(messages);
    const hasImages = messages.some(({ images }) => images);
    const prefer = (candidate: Backend): boolean =>
      estimate <= this.sizing.promptRoom(candidate, 256) &&
      (!hasImages || candidate.model.abilities.includes('vision'));
    return { name: backend, prefer };
  }

  /** Waits for a usable backend when the requester can. */
  async backendFor(wish: Wish, requester: Requester): Promise<Backend> {
    for (let deadline = Date.now() + HOST_WAIT_MS; ;) {
      try {
        return await this.backends.choose(wish);
      } catch (error) {
        if (this.isPaused()) deadline = Date.now() + HOST_WAIT_MS;
        if (!(error instanceof NoBackend) || !requester.canWait() || Date.now() > deadline) throw error;
        requester.held(`Waiting for a host. ${error.message.replace(DO_IT_YOURSELF, '').trim()}`);
        // Whole seconds, so that all waiting tasks wake together and share one probe.
        await sleep(HOST_RECHECK_MS - (Date.now() % HOST_RECHECK_MS), undefined, { signal: requester.signal });
        requester.held();
      }
    }
  }

  async complete(request: ModelRequest, requester: Requester): Promise<Completion> {
    const { messages, maxTokens, expectedTokens = DEFAULT_MAX_TOKENS, temperature = DEFAULT_TEMPERATURE } = request;
    let attempt: Attempt = {
      messages,
      temperature,
      maxTokens: maxTokens ?? expectedTokens,
      capped: Boolean(maxTokens),
      grown: false,
    };
    let grammar = request.schema && forGrammar(request.schema);
    const wish = this.wishFor(request);
    const tries = { flawed: 0, broken: 0, busy: 0 };

    for (;;) {
      const backend = await this.backendFor(wish, requester);
      const promptTokens = await this.sizing.measure(backend, attempt.messages);
      const received = { text: '' };
      let reason: string;
      try {
        const reply = await this.#send(
          { ...request, ...attempt, schema: grammar },
          backend,
          promptTokens,
          requester,
          received,
        );
        this.#account(reply, attempt, backend, requester);
        // A call of a tool that was never offered is no answer.
        const verdict = await judge(
          request.tools ? reply : { ...reply, toolCalls: [] },
          attempt.messages.map(({ content }) => content).join('\n'),
          request.schema,
        );
        if (!verdict.flaw) return { text: verdict.text, toolCalls: verdict.toolCalls, backend };

        const contextLeft = backend.model.context - (reply.usage?.promptTokens || promptTokens);
        const next = ++tries.flawed < MAX_TRIES && nextAttempt(attempt, verdict, contextLeft);
        if (!next)
          throw new BadReply(
            `The reply of ${backend.name} ${describeFlaw(verdict, attempt, contextLeft)}`,
            verdict.text,
            verdict.flaw,
          );
        attempt = next;
        reason = `the reply was ${verdict.flaw}`;
      } catch (error) {
        if (error instanceof Overflow) throw this.#tooLong(error, backend, attempt);
        if (!(error instanceof Fault)) throw error;
        reason = error.message;
        // A host that cannot take a schema may still follow the instruction, and the reply is checked either way.
        if (error.kind === 'rejected' && grammar && /schema|grammar|format/i.test(reason)) grammar = undefined;
        else await this.#recover(error, backend, tries, requester, visibleSoFar(received.text));
      }
      if (request.live) requester.update({ type: 'restart', reason });
    }
  }

  #send(
    request: ModelRequest & Attempt,
    backend: Backend,
    promptTokens: number,
    requester: Requester,
    received: { text: string },
  ): Promise<Reply> {
    const { model, host } = backend;
    const { messages, temperature, topP, schema, tools, live } = request;
    // vLLM refuses a request whose prompt and max_tokens together pass the context. Others just stop there.
    const maxTokens = host.driver.refusesLongPrompts
      ? request.maxTokens
      : Math.min(request.maxTokens, Math.max(1, model.context - Math.ceil(promptTokens * 1.05)));
    const claim = {
      backend,
      tokens: promptTokens + maxTokens,
      signal: requester.signal,
      isUrgent: () => requester.isUrgent(),
    };

    return this.slots.use(claim, async (controller) => {
      requester.started(backend);
      const giveUp = (): void => controller.abort(new Fault('broken', `${backend.name} fell silent in mid-request.`));
      let silence = setTimeout(giveUp, SILENCE_MS.beforeFirstToken);
      let heard = false;
      let shown = 0;
      const onText = (piece: string): void => {
        if (!heard && piece) {
          heard = true;
          clearTimeout(silence);
          silence = setTimeout(giveUp, SILENCE_MS.betweenTokens);
          requester.held();
        }
        silence.refresh();
        received.text += piece;
        if (!live || !piece) return;
        const text = shown > 0 ? piece : visibleSoFar(received.text);
        shown += text.length;
        if (text) requester.update({ type: 'text', text });
      };
      try {
        const listener = {
          signal: controller.signal,
          onText,
          onProgress: (message: string) => requester.held(message),
        };
        return await host.driver.chat({ model, messages, maxTokens, temperature, topP, schema, tools }, listener);
      } catch (error) {
        // Known before the slot is given back, so that the next call is not sent into the same fault.
        if (error instanceof Fault && error.kind === 'pool_full') host.sharesCache = true;
        if (error instanceof Fault && error.kind === 'unreachable') host.markDown(error.message);
        throw error;
      } finally {
        clearTimeout(silence);
      }
    });
  }

  #account({ usage, text }: Reply, { messages }: Attempt, backend: Backend, requester: Requester): void {
    const estimate = estimatePrompt(messages);
    requester.spent(
      usage ?? { promptTokens: estimate, completionTokens: estimatePrompt([{ role: 'assistant', content: text }]) },
    );
    if (!usage?.promptTokens) return;
    if (!backend.host.driver.refusesLongPrompts && wasCutByServer(estimate, usage.promptTokens)) {
      const sizes = `read ${formatCount(usage.promptTokens)} of about ${formatCount(estimate)} tokens`;
      const remedy = 'Pass less, or have the user give its real context with `homeswarm hosts add --context`.';
      throw new HomeswarmError(
        'too_large',
        `${backend.name} ${sizes} and cut the rest, so its reply cannot be trusted. ${remedy}`,
      );
    }
    this.sizing.learn(backend, estimate, usage.promptTokens);
  }

  #tooLong({ sizes }: Overflow, backend: Backend, { messages }: Attempt): TooLong {
    const estimate = estimatePrompt(messages);
    if (sizes.context) Object.assign(backend.model, { context: sizes.context, contextAssumed: undefined });
    // A server that gives no count has still shown that the prompt is larger than its context.
    const tokens = sizes.promptTokens ?? Math.max(this.sizing.scaled(backend, estimate), 1.1 * backend.model.context);
    this.sizing.learn(backend, estimate, tokens);
    return new TooLong(backend, tokens, sizes.promptTokens !== undefined);
  }

  /** Returns when the call should be sent again. */
  async #recover(
    fault: Fault,
    { host }: Backend,
    tries: { broken: number; busy: number },
    requester: Requester,
    partial: string,
  ): Promise<void> {
    const pause = (ms: number): Promise<void> => sleep(ms, undefined, { signal: requester.signal });
    switch (fault.kind) {
      case 'interrupted':
        return;
      case 'unreachable':
      case 'pool_full':
      case 'busy':
        if (++tries.busy > MAX_BUSY_TRIES)
          throw new HomeswarmError('unavailable', `${fault.message} ${DO_IT_YOURSELF}`);
        if (fault.kind !== 'unreachable') await pause(Math.min(fault.retryAfterMs ?? 100 * 2 ** tries.busy, 60_000));
        return;
      case 'broken':
        // When the host has died, the fault is not this call's, and the work waits for a host like any other.
        await pause(100 * 2 ** tries.broken);
        await host.probe();
        if (host.up ? ++tries.broken < MAX_TRIES : ++tries.busy <= MAX_BUSY_TRIES) return;
        throw new BadReply(`The reply broke off ${MAX_TRIES} times. ${fault.message} Check the host's log.`, partial);
      case 'rejected':
        throw fault;
    }
  }
}
