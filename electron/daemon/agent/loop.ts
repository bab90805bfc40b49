import { formatCount, formatDuration } from '../../contract/text.ts';
import type { SavedResults } from '../store/saved-results.ts';
import { MASK } from '../workspace/secrets/masks.ts';
import { AgentContext } from './context.ts';
import { LongOutputs } from './long-outputs.ts';
import { AgentStopped, type AgentRun } from './run.ts';
import { MASKED_NOTE } from './secrets.ts';
import { openCalls } from './state.ts';
import { Steps } from './steps.ts';

/** @limit Tool calls in one round. Further ones are dropped */
const MOST_CALLS_A_ROUND = 16;
// After this many unusable calls, a model with tool support is held to a schema too.
const FUMBLES = 2;

/** The one agent loop. Returns the answer; a limit or a repetition throws `AgentStopped`. */
export async function runAgentLoop({ savedResults }: { savedResults: SavedResults }, given: AgentRun): Promise<string> {
  const { limits, state } = given;
  given.signal.throwIfAborted();
  const controller = new AbortController();
  const timeUp = (): void => {
    const message = `The agent reached its time limit (${formatDuration(limits.seconds!)}). Narrow the task.`;
    controller.abort(new AgentStopped('seconds', message));
  };
  const timer = limits.seconds ? setTimeout(timeUp, (limits.seconds - state.seconds) * 1000) : undefined;
  const startedAt = Date.now() - state.seconds * 1000;
  const run: AgentRun = {
    ...given,
    signal: AbortSignal.any([given.signal, controller.signal]),
    save(state, beforeEffect) {
      state.seconds = (Date.now() - startedAt) / 1000;
      given.save?.(state, beforeEffect);
    },
  };
  try {
    return await loop(run, new LongOutputs(savedResults, state.savedOutputs));
  } catch (error) {
    run.signal.throwIfAborted();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

async function loop(run: AgentRun, outputs: LongOutputs): Promise<string> {
  const { state } = run;
  const context = new AgentContext(run, outputs.tool);
  const steps = new Steps(run, outputs, context);
  if (state.hits?.includes(MASK)) run.onEvent?.({ type: 'note', message: MASKED_NOTE });
  for (;;) {
    const last = state.messages.at(-1)!;
    if (last.role === 'assistant' && !last.toolCalls) return last.content;
    const calls = openCalls(state.messages);
    outputs.maxTokens = context.roomForResult(calls.length);
    for (const call of calls) await steps.perform(call);
    if (steps.fumbles >= FUMBLES) context.holdToSchema();

    refuseOverLimits(run);
    const move = await context.move(steps.justRepeated);
    const toolCalls = move.calls.slice(0, MOST_CALLS_A_ROUND).map((call) => steps.mended(call));
    if (move.calls.length > toolCalls.length) {
      const message = `The model made ${move.calls.length} calls at once. Only the first ${toolCalls.length} were run.`;
      run.onEvent?.({ type: 'note', message });
    }
    state.rounds++;
    state.messages.push({ role: 'assistant', content: move.text, ...(toolCalls.length > 0 && { toolCalls }) });
    if (toolCalls.length === 0) run.save?.(state, false);
  }
}

function refuseOverLimits({ state, limits: { rounds, tokens = Infinity } }: AgentRun): void {
  if (state.rounds >= rounds) {
    const message = `reached max_iterations (${rounds}) without an answer. Raise it, or narrow the task.`;
    throw new AgentStopped('rounds', message);
  }
  if (state.tokens >= tokens) {
    throw new AgentStopped('tokens', `The agent reached its limit of ${formatCount(tokens)} tokens. Narrow the task.`);
  }
}
