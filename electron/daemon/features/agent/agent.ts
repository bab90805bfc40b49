import type { Caller } from '../../../contract/caller.ts';
import { HomeswarmError } from '../../../contract/errors.ts';
import type { Sampling } from '../../../contract/parameters.ts';
import type { FileChange } from '../../../contract/task.ts';
import { checkpointOf } from '../../agent/checkpoints.ts';
import type { AgentDeps } from '../../agent/deps.ts';
import { addFirstHits, noteFound } from '../../agent/first-hits.ts';
import { runAgentLoop } from '../../agent/loop.ts';
import { fleetModel } from '../../agent/model.ts';
import { checkReport, showChanges } from '../../agent/report.ts';
import { BRIEF } from '../../agent/run.ts';
import { lastWords, startTurn, type AgentState } from '../../agent/state.ts';
import { assembleTools, type ToolChoice, type ToolScope } from '../../agent/tools/assemble.ts';
import { followedBy } from '../../agent/transcript.ts';
import { whyUndone } from '../../agent/verdict.ts';
import { BadReply } from '../../hosts/bad-reply.ts';
import type { ActiveTask } from '../../tasks/active-task.ts';
import { costOfTokens } from '../../tasks/cost-alone.ts';
import type { Outcome, Prepared } from '../../tasks/tasks.ts';
import type { ToolServers } from '../../tool-servers/tool-servers.ts';
import { searchedFolders, type Workspace } from '../../workspace/workspace.ts';

export type AgentTaskDeps = AgentDeps & { toolServers: ToolServers };

const LIMITS = {
  /** @limit {seconds} One agent's task */
  seconds: 3600,
  /** @limit {tokens} One agent's task */
  tokens: 2_000_000,
};

interface Given extends Sampling {
  prompt: string;
  systemPrompt?: string;
  backend?: string;
  /** Only the tools of these MCP servers. Without any: the built-in tools and those of every server. */
  servers: string[];
  sealedServers?: string;
  readOnly: boolean;
  /** The built-in tools only read the workspace. */
  onlyExplores?: boolean;
  maxIterations: number;
}

export type AgentInput = Given & { workspace: Workspace; searchPath?: string };

export async function prepareAgent(deps: AgentTaskDeps, given: Given, caller: Caller): Promise<Prepared<AgentInput>> {
  const servers = deps.toolServers.including(given.sealedServers);
  for (const name of given.servers) servers.get(name);
  const workspace = deps.grants.workspaceOf(caller);
  if (searchedFolders(workspace).length === 0 && servers.names.length === 0) {
    throw new HomeswarmError(
      'refused',
      'There is no workspace to explore. The user can add one with `homeswarm allow read DIR`, or `homeswarm allow folder DIR` to write too.',
    );
  }
  const { name } = await deps.backends.choose({
    name: given.backend,
    prefer: ({ model }) => model.abilities.includes('tools'),
  });
  const input = { ...given, workspace, searchPath: caller.searchPath };
  return { kind: 'agent', title: given.prompt, backend: name, input };
}

/** The task of `spawn_agent_task`. After a restart it goes on from its last step. */
export async function runAgent(deps: AgentTaskDeps, input: AgentInput, task: ActiveTask): Promise<Outcome> {
  const { prompt, searchPath, backend, maxTokens, temperature, topP } = input;
  const workspace = deps.grants.workspaceFor(task.id, input.workspace);
  const { stored, save } = checkpointOf(deps.database, task.id);
  const state: AgentState & { changes?: FileChange[] } = stored ?? startTurn(prompt);
  if (state.changes) showChanges(task, state.changes);
  const toolServers = await deps.toolServers.including(input.sealedServers).tools(input.servers);
  task.note(...toolServers.notes);
  const onChange = (change: FileChange): void =>
    showChanges(task, (state.changes = [...(state.changes ?? []), change]));
  const onFound = (labels: string[]): void => noteFound(state, labels);
  const scope: ToolScope = { task, workspace, searchPath, seen: new Map(), onChange, onFound };
  const own = assembleTools(deps, scope, builtInsFor(input));
  const tools = [...own, ...assembleTools(deps, scope, toolServers.tools)].filter(
    (tool) => !(input.readOnly && tool.hasEffects),
  );
  if (tools.length === 0) {
    const remedy = 'Check `homeswarm servers list`, or leave out mcp_servers and read_only.';
    throw new HomeswarmError('unavailable', `The agent has no tool to work with. ${remedy}`);
  }

  const model = await fleetModel(deps, { backend, maxTokens, temperature, topP, preferred: task.record.backend }, task);
  if (!stored && own.length > 0) await addFirstHits(state, prompt, workspace, model);
  const answer = await runAgentLoop(deps, {
    model,
    system: [input.systemPrompt, BRIEF].filter(Boolean).join('\n\n'),
    tools,
    limits: { rounds: input.maxIterations, ...LIMITS },
    needsTool: true,
    state,
    save,
    ...followedBy(task, state.steps),
  }).catch((error: unknown) => {
    task.record.partial = lastWords(state);
    throw error;
  });
  const { citations, notes } = await checkReport(answer, { prompt, workspace }, state, task);
  if (citations.length > 0) task.record.citations = citations;
  task.note(...notes);
  // The server that this drop-in replaces lets its agents answer without a tool.
  const ending = { prompt, answer, isBacked: citations.length > 0, mayUseNoTool: input.onlyExplores };
  const undone = await whyUndone(ending, { model, state, tools, signal: task.signal });
  if (undone) throw new BadReply(`${undone}\nName the files or narrow the task, or use a stronger model.`, answer);
  task.earn({ tokens: costOfTokens(state.readTokens), files: [] }, [prompt, workspace.folders]);
  return { result: answer };
}

function builtInsFor({ workspace, servers, onlyExplores }: AgentInput): ToolChoice[] {
  if (servers.length > 0 || searchedFolders(workspace).length === 0) return [];
  return onlyExplores || workspace.folders.length === 0 ? ['read'] : ['read', 'write', 'run', 'fetch'];
}
