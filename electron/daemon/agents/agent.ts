import type { Caller } from '../../contract/caller.ts';
import type { ParsedInputOf } from '../../contract/commands/index.ts';
import { HomeswarmError, messageOf } from '../../contract/errors.ts';
import { parseJson } from '../../contract/json.ts';
import type { AgentStep } from '../../contract/task.ts';
import { clip } from '../../contract/text.ts';
import type { Message, ToolCall } from '../backends/driver.ts';
import type { Core } from '../core.ts';
import { splitText } from '../inputs/split.ts';
import { estimateTokens } from '../inputs/tokens.ts';
import type { Workspace } from '../permissions/workspace.ts';
import type { ActiveTask } from '../queue/active-task.ts';
import { estimatePrompt } from '../queue/sizing.ts';
import type { Outcome } from '../queue/tasks.ts';
import { costAlone } from '../work/cost-alone.ts';
import type { Prepared } from '../work/start.ts';
import { printedCalls } from './printed-calls.ts';
import { workspaceTools, type AgentTool } from './workspace-tools.ts';

const BRIEF =
  'You answer questions about a project. Look at its files with the tools first, then answer briefly, citing path:line.';
const NUDGE = 'You have made this call already. Use its result: answer now, or try something else.';
const DROPPED = '(This result was dropped to make room.)';

export type AgentInput = ParsedInputOf<'tasks.agent'> & { workspace: Workspace };

export async function prepareAgent(
  core: Core,
  given: ParsedInputOf<'tasks.agent'>,
  caller: Caller,
): Promise<Prepared<AgentInput>> {
  const workspace = core.grants.workspaceOf(caller);
  if (workspace.folders.length === 0) {
    throw new HomeswarmError(
      'refused',
      'There is no workspace to explore. The user can add one with `homeswarm allow folder DIR`.',
    );
  }
  const { name } = await core.backends.choose({
    name: given.backend,
    prefer: ({ model }) => model.abilities.includes('tools'),
  });
  return { kind: 'agent', title: given.prompt, backend: name, input: { ...given, workspace } };
}

/** The agent loop. Its tools only read, so after a restart it simply starts again. */
export async function runAgent({ modelCalls, sizing }: Core, input: AgentInput, task: ActiveTask): Promise<Outcome> {
  const { prompt, systemPrompt, maxIterations, workspace, ...settings } = input;
  const backend = await modelCalls.backendFor(
    { name: input.backend, prefer: ({ name }) => name === task.record.backend },
    task,
  );
  const tools = workspaceTools(workspace);
  const specs = tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
  // A template without tool support drops the tools and says nothing, so such a model is told of them in words.
  const native = backend.model.abilities.includes('tools');
  const inWords = `To use a tool, reply with only {"name": …, "arguments": {…}}. The tools:\n${specs.map((spec) => JSON.stringify(spec)).join('\n')}`;
  const messages: Message[] = [
    { role: 'system', content: [systemPrompt, BRIEF, !native && inWords].filter(Boolean).join('\n\n') },
    { role: 'user', content: prompt },
  ];
  const transcript: AgentStep[] = (task.record.transcript = []);
  const results: { message: Message; call: string }[] = [];
  const timesCalled = new Map<string, number>();
  let readTokens = 0;

  for (let round = 1; round <= maxIterations; round++) {
    const room = sizing.promptRoom(backend, Math.min(1024, backend.model.context / 4)) - estimateTokens(inWords);
    while (results.length > 1 && estimatePrompt(messages) > room) {
      const dropped = results.shift()!;
      dropped.message.content = DROPPED;
      timesCalled.delete(dropped.call);
    }
    const reply = await modelCalls.complete(
      { ...settings, messages, preferred: backend.name, tools: native ? specs : undefined },
      task,
    );
    const isValid = (name: string, given: unknown): boolean =>
      tools.some((tool) => tool.name === name && tool.accepts(given));
    const calls = reply.toolCalls.length > 0 ? reply.toolCalls : printedCalls(reply.text, specs, isValid);
    if (calls.length === 0) {
      if (readTokens === 0) task.note('The agent read no file, so its answer rests on nothing in the project.');
      else task.aloneTokens = costAlone(readTokens, 0);
      return { result: reply.text };
    }

    // Servers refuse a history that holds arguments which are not JSON.
    const toolCalls = calls.map((call) => ({ ...call, arguments: JSON.stringify(parseJson(call.arguments) ?? {}) }));
    messages.push(native ? { role: 'assistant', content: '', toolCalls } : { role: 'assistant', content: reply.text });
    for (const call of toolCalls) {
      const times = (timesCalled.get(call.name + call.arguments) ?? 0) + 1;
      timesCalled.set(call.name + call.arguments, times);
      if (times > 2)
        throw new HomeswarmError(
          'bad_reply',
          `The agent kept repeating ${call.name} ${clip(call.arguments, 200)}. Try ask_files, or a stronger model.`,
        );
      task.report(`Step ${round}: ${call.name}`);
      const step =
        times === 2 ? { result: NUDGE, isError: true } : await perform(call, tools, room / (2 + calls.length));
      if (!step.isError) readTokens += estimateTokens(step.result);
      transcript.push({ tool: call.name, arguments: parseJson(call.arguments), ...step, at: Date.now() });
      messages.push(
        native
          ? { role: 'tool', content: step.result, toolCallId: call.id }
          : { role: 'user', content: `Result of ${call.name}:\n${step.result}` },
      );
      results.push({ message: messages.at(-1)!, call: call.name + call.arguments });
    }
  }
  throw new HomeswarmError(
    'bad_reply',
    `reached max_iterations (${maxIterations}) without an answer. Raise it, or narrow the task.`,
  );
}

/** A failure goes back to the model as text. */
async function perform(
  call: ToolCall,
  tools: AgentTool[],
  maxTokens: number,
): Promise<Pick<AgentStep, 'result' | 'isError'>> {
  const tool = tools.find(({ name }) => name === call.name);
  if (!tool)
    return {
      result: `There is no tool ${call.name}. Use one of: ${tools.map(({ name }) => name).join(', ')}.`,
      isError: true,
    };
  try {
    const output = await tool.run(parseJson(call.arguments));
    const [start = ''] = splitText(output, maxTokens);
    return { result: start.length < output.length ? `${start}\n(Cut here. Ask for the rest, or for less.)` : output };
  } catch (error) {
    return { result: messageOf(error), isError: true };
  }
}
