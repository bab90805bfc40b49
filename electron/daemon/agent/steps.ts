import { randomBytes } from 'node:crypto';
import { messageOf } from '../../contract/errors.ts';
import { parseJson } from '../../contract/json.ts';
import { isRecord } from '../../contract/record.ts';
import type { AgentStep } from '../../contract/task.ts';
import { clip } from '../../contract/text.ts';
import { UNREADABLE_CALL, type ToolCall, type ToolSpec } from '../hosts/driver.ts';
import { estimateTokens } from '../workspace/reading/tokens.ts';
import { MASK } from '../workspace/secrets/masks.ts';
import { repairArguments, requiredOf, signatureOf, toolNamed } from './arguments.ts';
import type { LongOutputs } from './long-outputs.ts';
import { AgentStopped, type AgentRun } from './run.ts';
import { MASKED_NOTE, refuseMask, shownOutput } from './secrets.ts';
import { CUT_OFF, promptIndex } from './state.ts';
import type { AgentTool } from './tools/tool.ts';

export const NUDGE = 'You have made this call already. Use its result: answer now, or try something else.';
const UNREADABLE = 'unreadable_arguments';
const RECORDED_CHARACTERS = 2000;
// A shorter result, or one word, may well be the next argument, as a path or an address is.
const SHORTEST_ECHO = 100;

type Input = Record<string, unknown>;
type Outcome = Pick<AgentStep, 'result' | 'isError'>;

/** Carries out a model's calls, and records each before the next begins. */
export class Steps {
  /** Calls that named no tool, or lacked arguments. */
  fumbles = 0;
  readonly #tools: AgentTool[];

  constructor(
    private readonly run: AgentRun,
    private readonly outputs: LongOutputs,
    private readonly context: { offered: ToolSpec[] },
  ) {
    this.#tools = [...run.tools, outputs.tool];
  }

  /** The tool whose last call was a repetition. */
  get justRepeated(): string | undefined {
    const last = this.run.state.steps.at(-1);
    return last?.result === NUDGE ? last.tool : undefined;
  }

  /** The call as the history keeps it. Servers refuse a history whose arguments are not JSON. */
  mended({ name, arguments: text }: Omit<ToolCall, 'id'>): ToolCall {
    const tool = toolNamed(this.#tools, name);
    const input = tool ? repairArguments(tool, text) : parseJson(text);
    return {
      // Mistral's template takes only ids of nine letters and digits.
      id: randomBytes(5).toString('hex').slice(1),
      name: tool?.name ?? clip(name, 80),
      arguments: JSON.stringify(isRecord(input) ? input : { [UNREADABLE]: clip(text, 200) }),
    };
  }

  async perform(call: ToolCall): Promise<void> {
    const { run } = this;
    const { id, name: tool } = call;
    const input = JSON.parse(call.arguments) as Input;
    const earlier = this.#sameAs(call);
    if (earlier.some(({ result }) => result === NUDGE)) {
      const remedy = 'Narrow the task, or use a stronger model.';
      throw new AgentStopped('repetition', `The agent kept repeating ${described(call)}. ${remedy}`);
    }
    run.onEvent?.({ type: 'call', id, tool, arguments: input });
    // A failure may pass, so it is worth one more try.
    const isRetry = earlier.length === 1 && earlier[0]!.isError && earlier[0]!.result !== CUT_OFF;
    const lastAnswer = run.state.steps.findLast((step) => step.tool === tool && !step.isError);
    const isRepeat = (earlier.length > 0 && !isRetry) || echoes(input, lastAnswer);
    const outcome = isRepeat ? { result: NUDGE, isError: true } : await this.#outcomeOf(call, input);
    const step = { tool, arguments: input, ...outcome, at: Date.now() };
    run.state.messages.push({ role: 'tool', content: step.result, toolCallId: id });
    run.state.steps.push({ ...step, result: clip(step.result, RECORDED_CHARACTERS) });
    if (!step.isError) run.state.readTokens += estimateTokens(step.result);
    run.state.running = undefined;
    run.save?.(run.state, false);
    run.onEvent?.({ type: 'step', id, step });
  }

  /** The steps like this call that the model can still see, since another step last changed something. */
  #sameAs({ name, arguments: input }: ToolCall): AgentStep[] {
    const { state } = this.run;
    const visible = state.messages.slice(promptIndex(state)).filter(({ role }) => role === 'tool').length;
    let same: AgentStep[] = [];
    for (const step of state.steps.slice(state.steps.length - visible)) {
      if (step.tool === name && JSON.stringify(step.arguments) === input) same.push(step);
      else if (!step.isError && this.#named(step.tool)?.hasEffects) same = [];
    }
    return same;
  }

  #named(name: string): AgentTool | undefined {
    return this.#tools.find((tool) => tool.name === name);
  }

  async #outcomeOf(call: ToolCall, input: Input): Promise<Outcome> {
    const { run, outputs } = this;
    const { signal, state } = run;
    if (state.running === call.id) {
      run.onEvent?.({ type: 'note', message: `${described(call)} was cut off by a restart, and was not run again.` });
      return { result: CUT_OFF, isError: true };
    }
    const tool = this.#named(call.name);
    const problem = tool ? problemWith(tool, input) : this.#unknown(call.name);
    if (!tool || problem) {
      this.fumbles++;
      return { result: problem!, isError: true };
    }
    signal.throwIfAborted();
    if (tool.hasEffects) {
      state.running = call.id;
      run.save?.(state, true);
    }
    try {
      refuseMask(tool, input);
      const output = await tool.run(input, { signal, held: (reason) => run.held(reason) });
      return { result: (tool === outputs.tool ? output : await this.#shown(tool, input, output)) || '(No output.)' };
    } catch (error) {
      signal.throwIfAborted();
      return { result: await this.#shown(tool, input, messageOf(error)), isError: true };
    }
  }

  async #shown(tool: AgentTool, input: Input, output: string): Promise<string> {
    const shown = await shownOutput(tool, input, output);
    if (shown.includes(MASK)) this.run.onEvent?.({ type: 'note', message: MASKED_NOTE });
    return this.outputs.fit(shown);
  }

  #unknown(name: string): string {
    const cause =
      name === UNREADABLE_CALL.name ? 'Your call could not be read, so it was not run' : `There is no tool ${name}`;
    return `${cause}. Use one of: ${this.context.offered.map((tool) => tool.name).join(', ')}.`;
  }
}

/** A small model hands a colleague's answer back to it as the next task, and can go on so until its limit. */
function echoes(input: Input, last?: AgentStep): boolean {
  const plain = (text: string): string => text.replace(/\s+/g, ' ').trim();
  const result = plain(last?.result ?? '');
  const least = Math.max(SHORTEST_ECHO, result.length / 2);
  const texts = Object.values(input).flatMap((value) => (typeof value === 'string' ? plain(value) : []));
  return texts.some((text) => text.length >= least && text.includes(' ') && result.startsWith(text));
}

const described = (call: ToolCall): string => `${call.name} ${clip(call.arguments, 200)}`;

function problemWith(tool: ToolSpec, input: Input): string | undefined {
  const remedy = `so it was not run. Call ${signatureOf(tool)}.`;
  if (UNREADABLE in input) return `The call's arguments are not a JSON object, ${remedy}`;
  const missing = requiredOf(tool).filter((name) => !(name in input));
  return missing.length > 0 ? `The call lacks ${missing.join(' and ')}, ${remedy}` : undefined;
}
