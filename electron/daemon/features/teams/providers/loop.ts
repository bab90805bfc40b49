import { randomUUID } from 'node:crypto';
import { HomeswarmError } from '../../../../contract/errors.ts';
import type { AgentStep } from '../../../../contract/task.ts';
import type { Reply } from '../../../../contract/team.ts';
import { describeFailures } from '../../../agent/failures.ts';
import { runAgentLoop } from '../../../agent/loop.ts';
import { fleetModel, interactiveRequester, type AgentModel } from '../../../agent/model.ts';
import { AgentStopped, BRIEF, type AgentEvent } from '../../../agent/run.ts';
import { startTurn, type AgentState } from '../../../agent/state.ts';
import type { AgentTool } from '../../../agent/tools/tool.ts';
import type { MemberInstance, Provider } from '../member-instance.ts';
import { FAILED_TASK } from '../seen.ts';
import { History } from '../sessions/history.ts';
import type { Block, TeamEvent } from '../sessions/log.ts';
import { runHooks } from '../tools/hooks.ts';
import { toolboxOf, type Toolbox } from '../tools/toolbox.ts';
import { openAiModel } from './openai.ts';

/** A `local` or `openai` member: our agent loop and tools, round either kind of model. */
export class LoopProvider implements Provider {
  #history?: History;
  #toolbox?: Toolbox;
  #backend?: string;

  constructor(private readonly instance: MemberInstance) {}

  async answer(task: string, signal: AbortSignal, summary: Partial<TeamEvent>): Promise<Reply> {
    const { instance } = this;
    const { session, member } = instance;
    const id = instance.conversationId ?? randomUUID();
    if (this.#history?.id !== id) this.#history = new History(id, session.folder, session.secrets);
    const history = this.#history;
    const earlier = history.state;
    instance.remember(id);
    const tools = await (this.#toolbox ??= toolboxOf(instance))();
    instance.log({ type: 'system', subtype: 'init', session_id: id, tools: tools.map(({ name }) => name) });

    const model = await this.#model(signal);
    const run = (state: AgentState): Promise<string> =>
      runAgentLoop(session.deps, {
        model,
        system: this.#systemPrompt(tools),
        tools,
        state,
        signal,
        limits: { rounds: member.limits.maxTurns },
        needsTool: !earlier && tools.some(({ hasEffects }) => hasEffects),
        held: (reason) => instance.report(reason),
        onEvent: (event) => this.#tell(event),
        save: (current) => history.save(current),
      }).catch((error: unknown) => {
        throw error instanceof AgentStopped && error.reason === 'rounds' ? instance.overLimit('turn') : error;
      });

    let state = startTurn(await this.#afterHooks(task, !earlier, signal), earlier);
    for (let objections = 0; ; objections++) {
      const text = await run(state);
      this.#say('assistant', { type: 'text', text });
      const fields = { stop_hook_active: objections > 0, last_assistant_message: text };
      const { objection } = await runHooks(instance, 'Stop', undefined, fields, signal);
      summary.num_turns = state.rounds;
      if (!objection) return { text, notes: whatHappened(instance, state.steps, tools) };
      state = { ...startTurn(objection, state), rounds: state.rounds, steps: state.steps };
    }
  }

  #systemPrompt(tools: AgentTool[]): string {
    const { name, description, prompt, directories } = this.instance.member;
    const others = directories.length > 1 && `You may also use the files in ${directories.slice(1).join(', ')}.`;
    return [prompt ?? `You are ${name}: ${description}`, tools.length > 0 && BRIEF, others]
      .filter(Boolean)
      .join('\n\n');
  }

  async #afterHooks(prompt: string, isNew: boolean, signal: AbortSignal): Promise<string> {
    const started = isNew && (await runHooks(this.instance, 'SessionStart', 'startup', { source: 'startup' }, signal));
    const { objection, context } = await runHooks(this.instance, 'UserPromptSubmit', undefined, { prompt }, signal);
    if (objection)
      throw new HomeswarmError('refused', `A hook of ${this.instance.name} refused the task: ${objection}`);
    return [...(started ? started.context : []), ...context, prompt].join('\n\n');
  }

  async #model(signal: AbortSignal): Promise<AgentModel> {
    const { instance } = this;
    const { session, member } = instance;
    if (member.openai) return openAiModel(instance, member.openai);
    const requester = interactiveRequester({
      signal,
      held: (reason) => instance.report(reason),
      started: ({ name }) => (this.#backend = name),
      spent(usage) {
        instance.spend({ ...usage, costUsd: 0 });
        session.task.spent(usage);
      },
    });
    const settings = { backend: member.model, preferred: this.#backend, temperature: member.temperature };
    return fleetModel(session.deps, settings, requester);
  }

  #tell(event: AgentEvent): void {
    const { instance } = this;
    if (event.type === 'note') instance.session.note(`${instance.name}: ${event.message}`);
    if (event.type === 'call') {
      this.#say('assistant', { type: 'tool_use', id: event.id, name: event.tool, input: event.arguments });
      instance.report(event.tool);
    }
    if (event.type === 'step') {
      const { result: content, isError: is_error = false } = event.step;
      this.#say('user', { type: 'tool_result', tool_use_id: event.id, content, is_error });
    }
  }

  #say(type: 'assistant' | 'user', block: Block): void {
    this.instance.log({ type, message: { content: [block] } });
  }
}

/** Small models report work that they have not done, so the caller also hears what code saw. */
function whatHappened(instance: MemberInstance, steps: AgentStep[], tools: AgentTool[]): string[] {
  // `Seen` tells of every failed task of a connection, also where a later one succeeds.
  const notes = describeFailures(steps.filter(({ result }) => !result.startsWith(FAILED_TASK)));
  const writes = ({ name }: AgentTool): boolean => name === 'edit_file' || name === 'write_file';
  const wasCalled = ({ name }: AgentTool): boolean => steps.some(({ tool }) => tool === name);
  const mayHaveWritten = tools.some((tool) => tool.hasEffects && !writes(tool) && wasCalled(tool));
  return tools.some(writes) && !mayHaveWritten && !instance.hasChangedFiles
    ? [...notes, 'No file was changed.']
    : notes;
}
