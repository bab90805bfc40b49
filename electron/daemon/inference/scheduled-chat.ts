import { HomeswarmError } from '../../contract/errors.ts';
import { formatCount } from '../../contract/text.ts';
import { canSee, type Requirements } from '../hosts/backends.ts';
import { Overflow, type ChatListener, type ChatRequest, type Message, type Reply } from '../hosts/driver.ts';
import type { Backend } from '../hosts/host.ts';
import type { Attempt } from '../scheduler/attempt.ts';
import type { ScheduledRequest } from '../scheduler/scheduler.ts';
import { brokeOff } from './replies/judge.ts';
import { estimatePrompt, TooLong, type Sizing } from './sizing.ts';

export type Chat = Omit<ChatRequest, 'model'> & { backend?: string; preferred?: string };
export type ReplyListener = Omit<ChatListener, 'signal'>;

export const hasImages = (messages: Message[]): boolean => messages.some(({ images }) => images);

/** Prefers a backend that the prompt fits, and one that can see when there are images. */
export function requirementsOfChat(
  sizing: Sizing,
  { backend, preferred, messages }: Pick<Chat, 'backend' | 'preferred' | 'messages'>,
  estimate = estimatePrompt(messages),
): Requirements {
  if (preferred) return { name: backend, prefer: ({ name }) => name === preferred };
  const needsSight = hasImages(messages);
  const prefer = (candidate: Backend): boolean =>
    estimate <= sizing.promptRoom(candidate, 256) && (!needsSight || canSee(candidate));
  return { name: backend, prefer };
}

/** A chat request as the scheduler takes it: sized for whichever backend gets it, and never cut without a word. */
export function scheduledChat(
  sizing: Sizing,
  chat: Chat,
  listen: (attempt: Attempt) => ReplyListener,
): ScheduledRequest<Reply> {
  const { messages, tools, preferred } = chat;
  // The template writes the tools into the prompt.
  const sized: Message[] = tools ? [{ role: 'system', content: JSON.stringify(tools) }, ...messages] : messages;
  const estimate = estimatePrompt(sized);
  const needsSight = hasImages(messages);
  const callsTools = ({ model }: Backend): boolean => model.abilities.includes('tools');
  return {
    requirements: requirementsOfChat(sizing, chat, estimate),
    // Before the first reply nothing is cached anywhere.
    cachedOn: messages.some(({ role }) => role === 'assistant') ? preferred : undefined,
    maxTokens: chat.maxTokens,
    measure: (lead) => sizing.measure(lead, sized, estimate),
    suits: (backend, lead) =>
      estimate <= sizing.promptRoom(backend, Math.min(chat.maxTokens, backend.model.context / 2)) &&
      (!needsSight || canSee(backend)) &&
      (!tools || callsTools(backend) || !callsTools(lead)),
    isVoid: (reply) => brokeOff(reply) || !(reply.text || reply.reasoned || reply.toolCalls.length > 0),
    async run(attempt) {
      const { backend } = attempt.lease;
      const { model, host } = backend;
      // A server that may cut a prompt could do so to make room for the reply.
      const room =
        model.context - (host.driver.refusesLongPrompts ? 0 : Math.ceil(sizing.scaled(backend, estimate) * 1.05));
      const maxTokens = Math.min(chat.maxTokens, Math.max(1, room));
      const reply = await host.driver
        .chat({ ...chat, model, maxTokens }, listenerFor(attempt, listen(attempt)))
        .catch((error: unknown) => {
          throw error instanceof Overflow ? tooLong(sizing, error, backend, estimate) : error;
        });
      const counted = reply.usage?.promptTokens;
      if (!counted) return reply;
      const recount = (padded: Message[]): Promise<Reply> =>
        host.driver.chat(
          { ...chat, model, messages: padded, maxTokens: 1 },
          { signal: attempt.signal, onText: () => attempt.alive() },
        );
      const sent = { messages, estimate, counted };
      if (!host.driver.refusesLongPrompts && (await sizing.cuts.wasCut(backend.name, sent, recount)))
        throw cutByServer(backend, estimate, counted);
      sizing.learn(backend, estimate, counted);
      return reply;
    },
  };
}

function listenerFor(attempt: Attempt, listener: ReplyListener): ChatListener {
  return {
    signal: attempt.signal,
    onProgress: (message) => listener.onProgress?.(message),
    onText(text) {
      if (!text) return attempt.alive();
      attempt.heard(text);
      listener.onText(text);
    },
    onReasoning(text) {
      attempt.heard(text);
      listener.onReasoning?.(text);
    },
    onToolCall(piece) {
      attempt.heard(piece.arguments ?? '');
      listener.onToolCall?.(piece);
    },
  };
}

function cutByServer(backend: Backend, estimate: number, counted: number): HomeswarmError {
  const sizes = `read ${formatCount(counted)} of about ${formatCount(estimate)} tokens`;
  const remedy = 'Pass less, or have the user give its real context with `homeswarm hosts add --context`.';
  return new HomeswarmError('too_large', `${backend.name} ${sizes} and cut the rest, so its reply cannot be trusted.`, {
    remedy,
    plain: { mend: 'edit_host', subject: backend.host.name },
  });
}

function tooLong(sizing: Sizing, { sizes }: Overflow, backend: Backend, estimate: number): TooLong {
  if (sizes.context) Object.assign(backend.model, { context: sizes.context, contextAssumed: undefined });
  // A server that gives no count has still shown that the prompt is larger than its context.
  const tokens = sizes.promptTokens ?? Math.max(sizing.scaled(backend, estimate), 1.1 * backend.model.context);
  sizing.learn(backend, estimate, tokens);
  return new TooLong(backend, tokens, sizes.promptTokens !== undefined);
}
