import type { Caller } from '../../contract/caller.ts';
import type { ParsedInputOf } from '../../contract/commands/index.ts';
import { HomeswarmError } from '../../contract/errors.ts';
import type { Core } from '../core.ts';
import { estimateTokens } from '../inputs/tokens.ts';
import type { Workspace } from '../permissions/workspace.ts';
import type { ActiveTask } from '../queue/active-task.ts';
import type { Outcome } from '../queue/tasks.ts';
import { costAlone } from '../work/cost-alone.ts';
import type { Prepared } from '../work/start.ts';
import { checkpointOf } from './checkpoints.ts';
import { runAgentLoop } from './loop.ts';
import { fleetModel } from './model.ts';
import { readingTools } from './reading-tools.ts';
import { checkReport } from './report.ts';
import { startTurn } from './state.ts';
import { followedBy } from './transcript.ts';
import { writingTools } from './writing-tools.ts';

const BRIEF = 'Do the task with the tools, one step at a time. Never guess what a file holds. End with a brief report.';
const LIMITS = { seconds: 3600, tokens: 2_000_000 };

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

/** The task of `spawn_agent_task`. After a restart it goes on from its last step. */
export async function runAgent(core: Core, input: AgentInput, task: ActiveTask): Promise<Outcome> {
  const { prompt, systemPrompt, maxIterations: rounds, workspace, servers, readOnly, ...settings } = input;
  const { stored, save } = checkpointOf(core.database, task.id);
  const state = stored ?? startTurn(prompt);
  const downstream = await core.downstream.tools(servers);
  task.note(...downstream.notes);
  const writing = writingTools({
    workspace,
    journal: core.journal,
    taskId: task.id,
    instruction: prompt,
    onChange: (change) => (task.record.changes ??= []).push(change),
  });
  const own = servers.length > 0 ? [] : [...readingTools({ workspace }), ...writing];
  const answer = await runAgentLoop(core, {
    model: await fleetModel(core, { ...settings, preferred: task.record.backend }, task),
    system: [systemPrompt, BRIEF].filter(Boolean).join('\n\n'),
    tools: [...own, ...downstream.tools].filter((tool) => !(readOnly && tool.hasEffects)),
    limits: { rounds, ...LIMITS },
    needsTool: true,
    state,
    save,
    ...followedBy(task, state.steps),
  });
  await checkReport(answer, prompt, workspace, task);
  const read = state.steps.filter(({ isError }) => !isError).map(({ result }) => estimateTokens(result));
  task.aloneTokens = costAlone(
    read.reduce((total, tokens) => total + tokens, 0),
    0,
  );
  return { result: answer };
}
