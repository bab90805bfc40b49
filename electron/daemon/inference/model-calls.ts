import { sum } from '../../contract/sum.ts';
import type { Backends, Requirements } from '../hosts/backends.ts';
import { BadReply } from '../hosts/bad-reply.ts';
import {
  Fault,
  UNREADABLE_CALL,
  UnreadableCall,
  type JsonSchema,
  type Message,
  type Reply,
  type ToolCall,
  type ToolSpec,
} from '../hosts/driver.ts';
import type { Backend } from '../hosts/host.ts';
import type { Attempt } from '../scheduler/attempt.ts';
import type { Requester } from '../scheduler/requester.ts';
import { MAX_TRIES } from '../scheduler/retry-limits.ts';
import type { Scheduler } from '../scheduler/scheduler.ts';
import { judge, ranOutOfRoom, type ProblemFinder } from './replies/judge.ts';
import { LiveAnswer } from './replies/live-answer.ts';
import { hasFallenIntoLoop } from './replies/loops.ts';
import { withMisplacedAnswer } from './replies/misplaced.ts';
import { startedInReasoning, visibleSoFar } from './replies/reasoning.ts';
import { forGrammar } from './replies/schema.ts';
import { describeFlaw, nextTry, PLAIN_FLAWS, type Try } from './retry.ts';
import { hasImages, requirementsOfChat, scheduledChat, type Chat, type ReplyListener } from './scheduled-chat.ts';
import { estimatePrompt, TooLong, type Sizing } from './sizing.ts';

const DEFAULT_MAX_TOKENS = 1024;
const DEFAULT_TEMPERATURE = 0.2;
const LOOP_CHECK_TOKENS = 256;

export interface ModelRequest {
  messages: Message[];
  backend?: string;
  /**
   * Of the backends that `backend` allows, the one that leads the pool while it is usable. Once `messages` hold a reply
   * the call stays on it, since its prompt is cached there: pass the backend of the last `Completion`.
   */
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
  /** The caller weeds out repetition itself, so a reply that loops and then ends is passed on. */
  mayRepeat?: boolean;
  /** Checks a reply against a schema of our own, which saves starting a worker. */
  problemsWith?: ProblemFinder;
}

export interface Completion {
  text: string;
  toolCalls: ToolCall[];
  backend: Backend;
}

/** Thrown through the driver, which hangs up. */
class Looping extends Fault {
  constructor(readonly text: string) {
    super('interrupted', 'The reply repeats itself.');
  }
}

/** The one path of every task's model calls: choose, fit, queue, stream, check, and try again where that can help. */
export class ModelCalls {
  /** Backends whose last reply began inside a block of reasoning that the template had opened. */
  readonly #startInReasoning = new Set<string>();

  constructor(
    private readonly backends: Backends,
    private readonly sizing: Sizing,
    private readonly scheduler: Scheduler,
  ) {}

  requirementsFor(request: Pick<ModelRequest, 'backend' | 'preferred' | 'messages'>): Requirements {
    return requirementsOfChat(this.sizing, request);
  }

  /** The backend that leads the pool, and so the one to size work for. Waits for one when the requester can. */
  async backendFor(requirements: Requirements, requester: Requester): Promise<Backend> {
    return (await this.scheduler.poolFor(requirements, requester))[0]!;
  }

  /** Has the model load while a program runs whose output it will need. The call that follows tells of any failure. */
  warmUp({ backend: name }: Pick<ModelRequest, 'backend'>): void {
    const backend = this.backends.best({ name });
    if (backend?.model.loaded === false) backend.host.driver.warmUp?.(backend.model);
  }

  poolOf({ backend, preferred }: Pick<ModelRequest, 'backend' | 'preferred'>): Backend[] {
    return this.backends.poolFor(this.requirementsFor({ backend, preferred, messages: [] }));
  }

  /** How many calls the pool of a request can run at once. */
  slotsFor(request: Pick<ModelRequest, 'backend' | 'preferred'>): number {
    return sum(this.poolOf(request).map(({ model }) => model.slots)) || 1;
  }

  async complete(request: ModelRequest, requester: Requester): Promise<Completion> {
    const { messages, maxTokens, expectedTokens = DEFAULT_MAX_TOKENS, temperature = DEFAULT_TEMPERATURE } = request;
    let current: Try = {
      messages,
      temperature,
      maxTokens: maxTokens ?? expectedTokens,
      capped: Boolean(maxTokens),
      grown: false,
    };
    let grammar = request.schema && forGrammar(request.schema);
    const tools = request.tools?.map((tool) => ({ ...tool, parameters: forGrammar(tool.parameters) }));
    const avoid: string[] = [];
    let leastContext: number | undefined;

    for (let tries = 1; ;) {
      const prompt = current.messages.map(({ content }) => content).join('\n');
      let reason: string;
      try {
        const chat = { ...request, ...current, schema: grammar, tools, leastContext };
        const { reply, reasoning, backend } = await this.#send(chat, prompt, avoid, requester);
        // A call of a tool that was never offered is no answer.
        const offered = request.tools ? reply : { ...reply, toolCalls: [] };
        const verdict = await judge(
          withMisplacedAnswer(offered, reasoning, request),
          prompt,
          request.schema,
          request.mayRepeat,
          request.problemsWith,
        );
        if (!verdict.flaw) {
          this.credit(backend.name, request, requester);
          return { text: verdict.text, toolCalls: verdict.toolCalls, backend };
        }

        const promptTokens = reply.usage?.promptTokens || this.sizing.scaled(backend, estimatePrompt(current.messages));
        const contextLeft = backend.model.context - promptTokens;
        const next = tries++ < MAX_TRIES && nextTry(current, verdict, contextLeft);
        if (!next) {
          const message = `The reply of ${backend.name} ${describeFlaw(verdict, current, contextLeft)}`;
          const text = `The reply of ${backend.name} ${PLAIN_FLAWS[verdict.flaw]}`;
          throw new BadReply(message, verdict.text, verdict.flaw, { plain: { text } });
        }
        // More room mends a cut reply where it is. Any other flaw may be the model's own.
        if (next.maxTokens === current.maxTokens) avoid.push(backend.name);
        current = next;
        reason = `the reply was ${verdict.flaw}`;
      } catch (error) {
        // A part of a task is split when it is too long. A whole one can only wait for the host that it fitted.
        if (error instanceof TooLong && request.live && !leastContext && requester.canWait()) {
          leastContext = Math.max(error.promptTokens ?? 0, error.backend.model.context + 1);
          if (await this.backends.hasOneFor({ name: request.backend, leastContext })) continue;
        }
        // A host that cannot take a schema may still follow the instruction, and the reply is checked either way.
        const refused = error instanceof Fault && error.kind === 'rejected';
        if (!refused || !grammar || !/schema|grammar|format/i.test(error.message)) throw error;
        grammar = undefined;
        reason = error.message;
      }
      if (request.live) requester.update({ type: 'restart', reason });
    }
  }

  /** Has the result name a backend that worked for it, unless no other could have. */
  credit(backendName: string, { backend: wanted }: Pick<ModelRequest, 'backend'>, requester: Requester): void {
    const known = this.backends.matching(wanted).filter(({ model }) => model.abilities.includes('chat'));
    const hadChoice = known.some(({ name }) => name !== backendName) || (!wanted && this.backends.hasUnseenHost());
    if (!hadChoice) return;
    const backend = known.find(({ name }) => name === backendName);
    const missed = backend && this.backends.missedBy(backend, known);
    const warning =
      missed &&
      `${backendName} stood in for the much larger ${missed.name}, which is not usable, so check this result.`;
    requester.credit?.(backendName, warning);
  }

  /** A reply that falls into a loop is ended early. */
  async #send(
    chat: Chat & Pick<ModelRequest, 'live' | 'mayRepeat'> & Pick<Requirements, 'leastContext'>,
    prompt: string,
    avoid: string[],
    requester: Requester,
  ): Promise<{ reply: Reply; reasoning: string; backend: Backend }> {
    let partial = '';
    const heard = new Map<Attempt, { reasoning: string; live?: LiveAnswer }>();
    const listenerFor = (attempt: Attempt): ReplyListener => {
      let received = '';
      const isHeld = this.#startInReasoning.has(attempt.lease.backend.name);
      const isShown = chat.live && !attempt.isBackup;
      const own = { reasoning: '', live: isShown ? new LiveAnswer(prompt, isHeld, requester) : undefined };
      heard.set(attempt, own);
      let checkAt = chat.mayRepeat ? Infinity : LOOP_CHECK_TOKENS;
      return {
        onProgress: (message) => attempt.isBackup || requester.held(message),
        onReasoning: (piece) => void (own.reasoning += piece),
        onText(piece) {
          if (!received) requester.held();
          partial = received += piece;
          if (attempt.tokens >= checkAt) {
            if (hasFallenIntoLoop(received, prompt)) throw new Looping(received);
            checkAt = attempt.tokens + LOOP_CHECK_TOKENS;
          }
          own.live?.add(piece);
        },
      };
    };
    const scheduled = scheduledChat(this.sizing, chat, listenerFor);
    const run = (attempt: Attempt): Promise<Reply> =>
      scheduled.run(attempt).catch((error: unknown) => {
        if (error instanceof UnreadableCall)
          return { text: '', reasoned: false, toolCalls: [{ id: 'call_0', ...UNREADABLE_CALL }], finish: 'stop' };
        if (!(error instanceof Looping)) throw error;
        return { text: error.text, reasoned: false, toolCalls: [], finish: 'looping' };
      });
    const onRetry = (reason: string): unknown => chat.live && requester.update({ type: 'restart', reason });
    const requirements = {
      ...scheduled.requirements,
      mustSee: hasImages(chat.messages),
      leastContext: chat.leastContext,
    };
    const { result: reply, attempt } = await this.scheduler.send(
      { ...scheduled, requirements, avoid, run, onRetry, partial: () => visibleSoFar(partial, prompt) },
      requester,
    );
    const { backend } = attempt.lease;
    const { reasoning = '', live } = heard.get(attempt) ?? {};
    if (!ranOutOfRoom(reply)) live?.end();
    if (startedInReasoning(reply.text, prompt)) this.#startInReasoning.add(backend.name);
    else if (reply.finish === 'stop') this.#startInReasoning.delete(backend.name);
    if (attempt.isBackup && chat.live) {
      onRetry(`${backend.name} was quicker`);
      requester.update({ type: 'text', text: visibleSoFar(reply.text, prompt) });
    }
    return { reply, reasoning, backend };
  }
}
