import * as z from 'zod';
import { describeError, HomeswarmError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import { head } from '../../contract/text.ts';
import { readArguments } from '../../contract/tool-arguments.ts';
import type { ToolResult } from '../../contract/tool-listing.ts';
import { refuseIfUsersOwn } from '../tasks/picked-files.ts';
import type { Tasks } from '../tasks/tasks.ts';
import type { Grants } from '../workspace/grants/grants.ts';
import { pathsToAskFor } from '../workspace/grants/paths-to-ask.ts';
import { estimateTokens } from '../workspace/reading/tokens.ts';
import { chargeCall, taskConcerned, type LedgerDeps } from './ledger.ts';
import { listingOf } from './listing.ts';
import { operationsUsing, type Tool, type ToolAnswer, type ToolCall } from './operation.ts';
import { forAssistant } from './task-results.ts';

const CANCELLED = new HomeswarmError('cancelled', 'The call was cancelled.');

interface Deps extends LedgerDeps {
  tools: Record<string, Tool<unknown>>;
  /** The tools that a client is not shown unless it asks, by what they are for. */
  families: Record<string, string[]>;
  /** By the key of their caller. */
  openCalls: Map<string, AbortController>;
  grants: Grants;
  tasks: Tasks;
}

const { command, streaming, tool } = operationsUsing<Deps>();

export const toolCallOperations = {
  /** Runs every tool the same way: check the arguments, call its handler, word the result and keep it short. */
  'tools.call': streaming<{ message: string }>()(
    { name: z.string(), arguments: z.record(z.string(), z.unknown()).default({}) },
    async ({ name, arguments: input }, call) => {
      const { caller, openCalls, logger } = call;
      const { key, client } = caller;
      const start = performance.now();
      const controller = new AbortController();
      const passOn = (): void => controller.abort(call.signal.reason);
      call.signal.addEventListener('abort', passOn);
      if (key) openCalls.set(key, controller);
      let failure: string | undefined;
      let result: ToolResult = { texts: [] };
      try {
        return (result = withinLimit(await runTool(name, input, { ...call, signal: controller.signal }), call));
      } catch (error) {
        call.signal.throwIfAborted();
        if (!(error instanceof HomeswarmError)) logger.error({ err: error, tool: name }, 'tool threw');
        const described = describeError(error);
        failure = described.code;
        return (result = withinLimit(
          { texts: [forAssistant(described)], isError: true, needs: pathsToAskFor(error) },
          call,
        ));
      } finally {
        call.signal.removeEventListener('abort', passOn);
        if (key && openCalls.get(key) === controller) openCalls.delete(key);
        // After the answer has gone out, so that the caller does not wait for the bookkeeping.
        const ms = Math.round(performance.now() - start);
        setImmediate(() => {
          logger.info({ tool: head(name, 64), client, error: failure, ms }, 'tool call');
          chargeCall(call, taskConcerned({ arguments: input }, key), input, result);
        });
      }
    },
  ),
  /** A client has been given this list of tools, which its model reads whether or not it calls one. */
  'tools.listed': command({ text: z.string() }, ({ text }, { overheads, events }) => {
    overheads.add('toolLists', estimateTokens(text));
    events.emit({ type: 'changed', topic: 'ledger' });
  }),
  /** Cancels the open call with this key, and the task that it started. Does nothing once the call has answered. */
  'calls.cancel': command({ key: z.string() }, ({ key }, { openCalls }) => openCalls.get(key)?.abort(CANCELLED)),
};

export const moreTools = {
  more_tools: tool({
    description:
      'Other tools: sessions (chat), scratch (keep text), hosts and models (set up), swarms (review), teams (agents). ' +
      'No arguments lists them; tool gives its schema; with arguments runs it.',
    input: { tool: z.string().optional(), arguments: z.record(z.string(), z.unknown()).optional() },
    run: ({ tool: name, arguments: input }, call): ToolAnswer | Promise<ToolAnswer> => {
      if (name && input) return runTool(name, input, call);
      if (name) return JSON.stringify({ ...listingOf(name, toolNamed(name, call)), _meta: undefined });
      if (Object.keys(input ?? {}).length > 0)
        throw new HomeswarmError('invalid', 'arguments needs tool, the name of the tool to run.');
      return Object.entries(call.families)
        .map(([purpose, names]) => `${purpose}: ${names.join(', ')}`)
        .join('\n');
    },
  }),
};

async function runTool(name: string, given: Record<string, unknown>, call: Deps & ToolCall): Promise<ToolResult> {
  const named = toolNamed(name, call);
  const checked = readArguments(named.input, given, name);
  if (typeof checked.task_id === 'string') refuseIfUsersOwn(call.tasks.find(checked.task_id));
  const usual = async (input: object): Promise<ToolAnswer> => {
    const output = await named.run(input as typeof checked, call);
    return named.answer ? named.answer(output, call, checked) : (output as ToolAnswer);
  };
  try {
    const answer = await (call.policy.runTool?.(name, checked, call, usual) ?? usual(checked));
    return typeof answer === 'string' ? { texts: [answer] } : answer;
  } catch (error) {
    call.grants.report(error, call.caller);
    if (!named.failure || call.signal.aborted) throw error;
    return { ...named.failure(error, call, checked), needs: pathsToAskFor(error) };
  }
}

function toolNamed(name: string, { tools }: Deps): Tool<unknown> {
  if (Object.hasOwn(tools, name)) return tools[name]!;
  throw new HomeswarmError('not_found', `There is no tool "${name}". more_tools with no arguments lists them.`);
}

function withinLimit({ texts: [first = '', ...notes], ...rest }: ToolResult, call: ToolCall): ToolResult {
  if (call.policy.wholeResults) return { texts: [first, ...notes], ...rest };
  const { text, note } =
    first.length > LIMITS.resultCharacters ? call.shorten(first) : { text: first, note: undefined };
  const beside = [note, ...notes].filter(Boolean).join('\n');
  return { texts: beside ? [text, beside] : [text], ...rest };
}
