import { setTimeout as sleep } from 'node:timers/promises';
import { hasReason, HomeswarmError, plainOf } from '../../../../contract/errors.ts';
import type { ModelInfo } from '../../../../contract/host.ts';
import { placeOf } from '../../../../platform/address.ts';
import type { AgentListener, AgentModel } from '../../../agent/model.ts';
import { BadReply } from '../../../hosts/bad-reply.ts';
import { Fault, Overflow, type ChatRequest, type Message, type Reply } from '../../../hosts/driver.ts';
import { OpenAiChat } from '../../../hosts/drivers/openai-chat.ts';
import type { Backend } from '../../../hosts/host.ts';
import { CutCheck } from '../../../inference/cut-check.ts';
import { judge } from '../../../inference/replies/judge.ts';
import { nextTry, type Try } from '../../../inference/retry.ts';
import { estimatePrompt, TooLong } from '../../../inference/sizing.ts';
import { MAX_TRIES, retryDelay } from '../../../scheduler/retry-limits.ts';
import type { Member } from '../format/member.ts';
import { variableOf } from '../format/values.ts';
import type { MemberInstance } from '../member-instance.ts';
import { spendingAt } from '../prices.ts';
import { respond } from './responses.ts';

/** Until the endpoint refuses a prompt, and so shows that it holds less. */
const ASSUMED_CONTEXT = 128_000;

/** The endpoint that the file names. It is no host of the fleet, so it takes no slot and no other work goes to it. */
export function openAiModel(instance: MemberInstance, settings: NonNullable<Member['openai']>): AgentModel {
  const { url, keyVariable, price, reasoning_effort: effort } = settings;
  const { name, model: modelName = '', temperature } = instance.member;
  const endpoint = { url, apiKey: variableOf(instance.environment, keyVariable)?.trim() || undefined };
  const model: ModelInfo = { name: modelName, context: ASSUMED_CONTEXT, slots: 1, abilities: ['chat', 'tools'] };
  const chat = new OpenAiChat(endpoint, '');
  const cuts = new CutCheck();

  function send(request: ChatRequest, signal: AbortSignal): Promise<Reply> {
    if (settings.api_version === 'responses') return respond(endpoint, request, effort, signal);
    // Reasoning models refuse max_tokens.
    const passed = { max_tokens: undefined, reasoning_effort: effort, ...request.passed };
    return chat.chat({ ...request, passed }, { signal, onText: () => undefined });
  }

  async function sendPatiently(request: ChatRequest, signal: AbortSignal): Promise<Reply> {
    for (const faults: Fault[] = []; ;) {
      try {
        return await send(request, signal);
      } catch (error) {
        if (error instanceof Overflow) {
          model.context = Math.min(error.sizes.context ?? Infinity, Math.floor(0.8 * estimatePrompt(request.messages)));
          const tooLong = new TooLong({ name, model, host: { record: {} } } as Backend);
          throw Object.assign(tooLong, { message: `The task is too long for ${modelName}. Give ${name} less.` });
        }
        if (!(error instanceof Fault)) throw error;
        if (error.kind === 'rejected')
          throw new HomeswarmError(
            error.code,
            hasReason(error, 'bad_key') ? `${error.problem} Set ${keyVariable} to it.` : error.message,
            { plain: { text: plainOf(error).text } },
          );
        faults.push(error);
        const delay = retryDelay(faults);
        if (delay === undefined)
          throw new HomeswarmError(error.code, `${name} gave up after ${faults.length} tries. ${error.message}`, {
            plain: { text: `${name} gave up after ${faults.length} tries. ${plainOf(error).text}` },
          });
        await sleep(delay, undefined, { signal });
      }
    }
  }

  /** Pays for a reply, and refuses one to a prompt that the server has cut. */
  async function charge(request: ChatRequest, reply: Reply, listener: AgentListener): Promise<void> {
    const { messages } = request;
    const estimate = estimatePrompt(messages);
    const { promptTokens, completionTokens } = reply.usage ?? {
      promptTokens: estimate,
      completionTokens: estimatePrompt([{ role: 'assistant', content: reply.text, toolCalls: reply.toolCalls }]),
    };
    instance.spend(spendingAt(price, promptTokens, completionTokens));
    listener.onTokens(promptTokens + completionTokens);
    const recount = (padded: Message[]): Promise<Reply> =>
      sendPatiently({ ...request, messages: padded, passed: { max_tokens: 1 } }, listener.signal);
    const sent = { messages, estimate, counted: promptTokens };
    if (placeOf(url) === 'cloud' || !(await cuts.wasCut(url, sent, recount))) return;
    const remedy = 'Raise its context, or add it as a host and use provider: local.';
    throw new HomeswarmError('too_large', `${url} cut the prompt of ${name}, so the reply is unsound. ${remedy}`);
  }

  return {
    usesTools: true,
    room: () => Math.floor(0.85 * model.context),
    async complete({ messages, tools, schema }, listener) {
      // No limit is sent, so there is none to raise.
      let current: Try = { messages, temperature: temperature ?? 0, maxTokens: 0, capped: false, grown: true };
      for (let tries = 1; ; tries++) {
        if (price?.input || price?.output) instance.budgetLeft();
        // Reasoning models refuse a temperature, so one is sent only where the file gives one.
        const sampling = { temperature: temperature === undefined ? undefined : current.temperature, maxTokens: 0 };
        const request = { model, messages: current.messages, tools, schema, ...sampling };
        const reply = await sendPatiently(request, listener.signal);
        await charge(request, reply, listener);
        const verdict = await judge(reply, messages.at(-1)!.content, schema);
        const { flaw, text, toolCalls } = verdict;
        if (!flaw) return { text, toolCalls };
        const next = tries < MAX_TRIES && nextTry(current, verdict, 0);
        if (!next)
          throw new BadReply(`The reply of ${modelName} was ${flaw}. Try again, or narrow the task.`, text, flaw);
        current = next;
      }
    },
  };
}
