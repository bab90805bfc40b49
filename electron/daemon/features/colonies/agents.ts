import pMap from 'p-map';
import * as z from 'zod';
import { ROLES, type Role } from '../../../contract/colony.ts';
import { filledText } from '../../../contract/parameters.ts';
import type { AgentStep } from '../../../contract/task.ts';
import { clip, head, plural } from '../../../contract/text.ts';
import { checkpointOf } from '../../agent/checkpoints.ts';
import { failedEffect } from '../../agent/failures.ts';
import { addFirstHits, noteFound } from '../../agent/first-hits.ts';
import { runAgentLoop } from '../../agent/loop.ts';
import { fleetModel } from '../../agent/model.ts';
import { checkReport } from '../../agent/report.ts';
import { AgentStopped } from '../../agent/run.ts';
import { lastWords, startTurn } from '../../agent/state.ts';
import { whyUndone } from '../../agent/verdict.ts';
import { costOfTokens } from '../../tasks/cost-alone.ts';
import { writeDirectly } from './files.ts';
import { answersOf, type AgentItem } from './measured.ts';
import { withContext, type PromptItem } from './plain.ts';
import { itemsOf, listParameter, objectOrText, recipe, runParameters } from './recipe.ts';
import { joined, shortfall } from './report.ts';
import { toolsOf } from './role-tools.ts';
import { roleFor } from './routing.ts';
import type { Assignee, Swarm } from './swarm.ts';
import { synthesisOf } from './synthesis.ts';

const BRIEF =
  'Do the task with the tools, one step at a time. Never guess what a tool can tell. End with a brief report.';
const ROUNDS = { usual: 5, deep: 20 };
const SHOWN_CHARACTERS = { task: 100, step: 500 };
/** The others look after the machine or the knowledge base, or sum up. */
const EXPLORERS: Role[] = ['scout', 'worker', 'learner'];
const REFUSED = /^There is no tool |\b(not allowed yet|was denied by the user|outside the workspace)\b/;

interface Work {
  status: 'completed' | 'partial' | 'failed';
  answer: string;
  /** Why it is not `completed`. */
  error?: string;
  /** What code could confirm of the answer, and what to doubt. */
  notes?: string[];
  iterations: number;
  mode: string;
  steps: AgentStep[];
}

/** Runs one agent with the tools of its member's role. After a restart it goes on from its last step. */
async function workOn(item: PromptItem, index: number, deep: boolean, assignee: Assignee): Promise<Work> {
  const { swarm, member } = assignee;
  const { deps, task } = swarm;
  const { stored, save } = checkpointOf(deps.database, task.id, String(index));
  const state = stored ?? startTurn(withContext(item));
  const tools = toolsOf(member.role, swarm, (labels) => noteFound(state, labels));
  const { name: preferred } = await assignee.backend();
  const notes: string[] = [];
  let answer: string;
  let stopped: string | undefined;
  const model = await fleetModel(deps, { backend: swarm.modelFor(member.role), preferred }, swarm.timed());
  if (!stored && EXPLORERS.includes(member.role)) await addFirstHits(state, item.prompt, swarm.workspace, model);
  try {
    answer = await runAgentLoop(deps, {
      model,
      system: BRIEF,
      tools,
      limits: { rounds: deep ? ROUNDS.deep : ROUNDS.usual },
      needsTool: true,
      state,
      save,
      signal: swarm.signal,
      held: (reason) => task.held(reason),
      onEvent(event) {
        if (event.type === 'note') notes.push(event.message);
        if (event.type !== 'step') return;
        const step = state.steps.at(-1)!;
        task.update({ type: 'step', index: (task.record.transcript ??= []).push(step) - 1, step });
      },
    });
  } catch (error) {
    if (!(error instanceof AgentStopped) && state.steps.length === 0) throw error;
    answer = lastWords(state) ?? '';
    const outOfRounds = error instanceof AgentStopped && error.reason === 'rounds';
    stopped = outOfRounds
      ? `There was no answer after ${state.rounds} rounds. Narrow the task${deep ? '' : ', or set deep'}.`
      : swarm.explain(error);
  }

  const { steps, rounds: iterations } = state;
  const done = steps.filter(({ isError }) => !isError);
  assignee.discoveries += done.length;
  assignee.refusals += steps.filter(({ isError, result }) => isError && REFUSED.test(result)).length;
  let error = stopped ?? failedEffect(steps);
  if (!error) {
    const { prompt } = item;
    const report = await checkReport(answer, { prompt, workspace: swarm.workspace }, state, task);
    const ending = { prompt, answer, isBacked: report.citations.length > 0, mayUseNoTool: true };
    error = await whyUndone(ending, { model, state, tools, signal: task.signal });
    if (!error) notes.push(...report.notes);
  }
  if (error) assignee.failedWith(error);
  else task.aloneTokens += costOfTokens(state.readTokens);
  const status = !error ? 'completed' : done.length > 0 ? 'partial' : 'failed';
  const mode = stopped ? 'timeout' : deep ? 'structured+deep' : 'structured';
  return { status, error, answer, notes: notes.length > 0 ? notes : undefined, iterations, mode, steps };
}

const taskItem = objectOrText(
  'prompt',
  z
    .object({
      prompt: filledText.optional(),
      context: z.string().nullish(),
      role: z.enum(ROLES).nullish(),
      path: filledText.optional(),
      content: z.string().optional(),
    })
    .refine(
      ({ prompt, path, content }) => prompt ?? (path && content !== undefined),
      'needs prompt, or path and content',
    ),
);
type TaskItem = z.output<typeof taskItem>;

function writeAsGiven(path: string, content: string, index: number, swarm: Swarm): AgentItem {
  const fields = { index, bug_id: 'direct-execute', role: 'worker', model: 'none', task: `write_file(${path})` };
  const counts = { tool_calls: 1, iterations: 1, direct_execute: true };
  try {
    const written = writeDirectly(swarm, path, content);
    return {
      ...fields,
      answer: `Wrote ${plural(written.bytes, 'byte')} to ${written.path}.`,
      ...counts,
      status: 'completed',
    };
  } catch (error) {
    return { ...fields, error: swarm.explain(error), ...counts, status: 'failed' };
  }
}

async function delegate(
  item: PromptItem & { role?: Role | null },
  index: number,
  deep: boolean,
  swarm: Swarm,
): Promise<AgentItem> {
  const role = item.role ?? roleFor(item.prompt, swarm.colony.members, false);
  if (swarm.withRole(role).length === 0) {
    const error = `This needs a ${role}, and a ${swarm.colony.type} colony has none. Use colony_type hybrid.`;
    return { index, role, task: head(item.prompt, 50), error, status: 'failed' };
  }
  return swarm.share(role, item.prompt, async (assignee) => {
    try {
      const { steps, ...work } = await workOn(item, index, deep, assignee);
      return { index, ...assignee.fields, ...work, tool_calls: steps.length };
    } catch (error) {
      return { index, ...assignee.failure(error) };
    }
  });
}

const isDirect = (item: TaskItem): item is { path: string; content: string } =>
  item.path !== undefined && item.content !== undefined;

export const toolSwarm = recipe<{ tasks: TaskItem[]; deep: boolean; synthesize: boolean }>()({
  description:
    'Tool-using agents in parallel; only workers write, run and fetch. tasks: [{prompt, context?} or {path, content}]. deep: more steps.',
  input: {
    tasks: listParameter,
    colony_type: z.string().default('hybrid'),
    deep: z.boolean().default(false),
    synthesize: z.boolean().default(false),
    ...runParameters,
  },
  prepare({ tasks: list, colony_type: type, deep, synthesize }) {
    const tasks = itemsOf('tasks', list, taskItem, (prompt) => [prompt]);
    const title = (tasks.length === 1 && tasks[0]!.prompt) || plural(tasks.length, 'task');
    return {
      title,
      staffing: { type },
      needs: tasks.some(isDirect) || tasks.length === 0 ? undefined : 'worker',
      input: { tasks, deep, synthesize },
    };
  },
  async run({ tasks, deep, synthesize }, swarm) {
    // Files are written before any agent starts, so that the agents can read them.
    const written: AgentItem[] = [];
    for (const [index, item] of tasks.entries()) {
      if (!isDirect(item)) continue;
      const write = (): Promise<AgentItem> => Promise.resolve(writeAsGiven(item.path, item.content, index, swarm));
      written[index] = await swarm.deps.partResults.remember([swarm.task.id, index], write);
    }
    const resultOf = (item: TaskItem, index: number): AgentItem | Promise<AgentItem> =>
      written[index] ?? delegate({ ...item, prompt: item.prompt! }, index, deep, swarm);
    const results = await pMap(tasks, resultOf, { concurrency: swarm.colony.members.length });
    const { id: colony_id, type: colony_type } = swarm.colony;
    return joined(
      { incomplete: shortfall(results, 'task'), colony_id, colony_type, tasks: tasks.length, deep_mode: deep },
      await synthesisOf(swarm, synthesize, answersOf(results), 'Sum up what was found and done.'),
      { results },
    );
  },
});

export const workerTask = recipe<PromptItem>()({
  description: 'One agent that can read and write files, and run and fetch what the user has allowed.',
  input: {
    task: filledText,
    context: z.string().default(''),
    ...runParameters,
  },
  prepare: ({ task: prompt, context }) => ({
    title: prompt,
    staffing: { roles: ['worker'] },
    needs: 'worker',
    input: { prompt, context },
  }),
  run: (item, swarm) =>
    swarm.assign('worker', item.prompt, async (assignee) => {
      const { steps, error, status, answer, notes, iterations } = await workOn(item, 0, true, assignee);
      const tool_calls = steps.map(({ tool, arguments: args, result }) => ({
        tool,
        args,
        result: clip(result, SHOWN_CHARACTERS.step),
      }));
      const task = head(item.prompt, SHOWN_CHARACTERS.task);
      return {
        [status === 'failed' ? 'error' : 'incomplete']: error,
        status,
        task,
        answer,
        notes,
        iterations,
        tool_calls,
      };
    }),
});
