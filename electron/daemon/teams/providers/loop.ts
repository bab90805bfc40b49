import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { HomeswarmError } from '../../../contract/errors.ts';
import type { AgentStep, FileChange } from '../../../contract/task.ts';
import type { Reply } from '../../../contract/team.ts';
import { clip } from '../../../contract/text.ts';
import { BRIEF } from '../../agents/agent.ts';
import { runAgentLoop } from '../../agents/loop.ts';
import { fleetModel, type AgentModel } from '../../agents/model.ts';
import { AgentStopped, type AgentEvent } from '../../agents/run.ts';
import { startTurn, type AgentState } from '../../agents/state.ts';
import type { AgentTool } from '../../agents/tool.ts';
import type { Provider, Seat } from '../seat.ts';
import { checkId } from '../sessions/folder.ts';
import type { Block, TeamEvent } from '../sessions/log.ts';
import { runHooks } from '../tools/hooks.ts';
import { toolsOf } from '../tools/toolbox.ts';
import { openAiModel } from './openai.ts';

/** A `local` or `openai` member: our agent loop and tools, round either kind of model. */
export class LoopProvider implements Provider {
  #history?: { id: string; state: AgentState };
  #backend?: string;

  constructor(private readonly seat: Seat) {}

  async answer(task: string, signal: AbortSignal, summary: Partial<TeamEvent>): Promise<Reply> {
    const { seat } = this;
    const { session, member } = seat;
    const earlier = this.#earlier();
    if (!earlier) seat.remember(randomUUID());
    const changes: FileChange[] = [];
    const tools = await toolsOf(seat, task, (change) => {
      changes.push(change);
      (session.task.record.changes ??= []).push(change);
    });
    seat.log({
      type: 'system',
      subtype: 'init',
      session_id: seat.conversationId,
      tools: tools.map(({ name }) => name),
    });

    const model = await this.#model(signal);
    const run = (state: AgentState): Promise<string> =>
      runAgentLoop(session.core, {
        model,
        system: this.#systemPrompt(tools),
        tools,
        state,
        signal,
        limits: { rounds: member.limits.maxTurns },
        needsTool: !earlier && tools.some(({ hasEffects }) => hasEffects),
        held: (reason) => seat.report(reason),
        onEvent: (event) => this.#tell(event),
        save: (current) => this.#save(current),
      }).catch((error: unknown) => {
        throw error instanceof AgentStopped && error.reason === 'rounds' ? seat.overLimit('turn') : error;
      });

    let state = startTurn(await this.#afterHooks(task, !earlier, signal), earlier);
    for (let objections = 0; ; objections++) {
      const text = await run(state);
      this.#say('assistant', { type: 'text', text });
      const fields = { stop_hook_active: objections > 0, last_assistant_message: text };
      const { objection } = await runHooks(seat, 'Stop', undefined, fields, signal);
      summary.num_turns = state.rounds;
      if (!objection) return { text, notes: whatHappened(state.steps, changes, tools) };
      state = { ...startTurn(objection, state), rounds: state.rounds, steps: state.steps };
    }
  }

  #earlier(): AgentState | undefined {
    const { conversationId: id, session } = this.seat;
    if (!id) return undefined;
    return this.#history?.id === id ? this.#history.state : session.folder.readJson(historyFile(id));
  }

  #save(state: AgentState): void {
    const { conversationId, session } = this.seat;
    this.#history = { id: conversationId!, state: { ...state, messages: [...state.messages], steps: [] } };
    session.folder.write(historyFile(conversationId!), JSON.stringify(session.secrets.hide(this.#history.state)));
  }

  #systemPrompt(tools: AgentTool[]): string {
    const { name, description, prompt, directories } = this.seat.member;
    const others = directories.length > 1 && `You may also use the files in ${directories.slice(1).join(', ')}.`;
    return [prompt ?? `You are ${name}: ${description}`, tools.length > 0 && BRIEF, others]
      .filter(Boolean)
      .join('\n\n');
  }

  async #afterHooks(prompt: string, isNew: boolean, signal: AbortSignal): Promise<string> {
    const started = isNew && (await runHooks(this.seat, 'SessionStart', 'startup', { source: 'startup' }, signal));
    const { objection, context } = await runHooks(this.seat, 'UserPromptSubmit', undefined, { prompt }, signal);
    if (objection)
      throw new HomeswarmError('refused', `A hook of ${this.seat.member.name} refused the task: ${objection}`);
    return [...(started ? started.context : []), ...context, prompt].join('\n\n');
  }

  async #model(signal: AbortSignal): Promise<AgentModel> {
    const { seat } = this;
    const { session, member } = seat;
    if (member.openai) return openAiModel(seat, member.openai);
    return fleetModel(
      session.core,
      { backend: member.model, preferred: this.#backend, temperature: member.temperature },
      {
        signal,
        isUrgent: () => true,
        canWait: () => false,
        held: (reason) => seat.report(reason),
        started: ({ name }) => (this.#backend = name),
        update: () => undefined,
        spent(usage) {
          seat.spend({ ...usage, costUsd: 0 });
          session.task.spent(usage);
        },
      },
    );
  }

  #tell(event: AgentEvent): void {
    const { seat } = this;
    if (event.type === 'note') seat.session.note(`${seat.member.name}: ${event.message}`);
    if (event.type === 'call') {
      this.#say('assistant', { type: 'tool_use', id: event.id, name: event.tool, input: event.arguments });
      seat.report(event.tool);
    }
    if (event.type === 'step') {
      const { result: content, isError: is_error = false } = event.step;
      this.#say('user', { type: 'tool_result', tool_use_id: event.id, content, is_error });
    }
  }

  #say(type: 'assistant' | 'user', block: Block): void {
    this.seat.log({ type, message: { content: [block] } });
  }
}

const historyFile = (id: string): string => join('history', `${checkId(id)}.json`);

/** Small models report work that they have not done, so the caller also hears what code saw. */
function whatHappened(steps: AgentStep[], changes: FileChange[], tools: AgentTool[]): string[] {
  const lastOfEach = new Map(steps.map((step) => [step.tool, step]));
  const failed = [...lastOfEach.values()].filter(({ tool, isError }) => isError && !succeeded(steps, tool));
  const notes = failed.map(({ tool }) => {
    return `Every call of ${tool} failed: ${clip(steps.find((step) => step.tool === tool)!.result, 300)}`;
  });
  if (changes.length > 0) return [...notes, `Changed: ${[...new Set(changes.map(({ path }) => path))].join(', ')}.`];
  const couldWrite = tools.some(({ name }) => name === 'edit_file' || name === 'write_file');
  const acted = tools.some(
    ({ name, hasEffects }) => hasEffects && steps.some(({ tool }) => tool === name) && !name.endsWith('_file'),
  );
  return couldWrite && !acted ? [...notes, 'No file was changed.'] : notes;
}

const succeeded = (steps: AgentStep[], name: string): boolean =>
  steps.some(({ tool, isError }) => tool === name && !isError);
