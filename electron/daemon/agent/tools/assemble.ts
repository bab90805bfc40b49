import type { ActiveTask } from '../../tasks/active-task.ts';
import type { Grants } from '../../workspace/grants/grants.ts';
import type { AgentDeps } from '../deps.ts';
import { fetchUrlTool, httpPostTool, runProgramTool } from './granted-tools.ts';
import { readingTools } from './reading-tools.ts';
import type { AgentTool } from './tool.ts';
import { writingTools, type WriteAccess } from './writing-tools.ts';

/** A group of built-in tools, or a tool of the caller's own. */
export type ToolChoice = 'read' | 'write' | 'run' | 'fetch' | 'post' | AgentTool;

export type GrantGate = Pick<Grants, 'require' | 'list' | 'report'>;

/** Where an agent works, and for which task. */
export interface ToolScope extends Omit<WriteAccess, 'allow' | 'journal' | 'taskId'> {
  task: ActiveTask;
  /** The caller's PATH. */
  searchPath?: string;
  /** Decides on protected files and on hosts in place of the user's grants. */
  gate?: GrantGate;
}

/** An agent's tools, in the order given. The user can see their refusals and lift them. */
export function assembleTools(
  deps: Pick<AgentDeps, 'grants' | 'settings' | 'journal'>,
  { task, gate = deps.grants, ...scope }: ToolScope,
  choices: ToolChoice[],
): AgentTool[] {
  const user = { client: task.record.client, taskId: task.id };
  const files: WriteAccess = {
    ...scope,
    journal: deps.journal,
    taskId: task.id,
    onUnread: (omissions) => task.omit(omissions),
    isOpened: (path) => deps.grants.has('file', path),
    allow: (path, why, context) => gate.require('file', path, { ...context, ...user }, why),
  };
  const builtIn = {
    read: () => readingTools(files),
    write: () => writingTools(files),
    run: () => runProgramTool(deps, scope, user, (notes) => task.note(...notes)),
    fetch: () => fetchUrlTool(gate, user),
    post: () => httpPostTool(gate, user),
  };
  return choices
    .flatMap((choice) => (typeof choice === 'string' ? builtIn[choice]() : choice))
    .map((tool) => ({
      ...tool,
      run: (input, context) =>
        tool.run(input, { ...context, ...user }).catch((error: unknown) => {
          gate.report(error, user);
          throw error;
        }),
    }));
}
