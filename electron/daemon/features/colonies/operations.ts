import * as z from 'zod';
import { meanOf, ROLES, SWARM_KINDS, type Colony, type ColonyStatus, type Farm } from '../../../contract/colony.ts';
import { errorFrom } from '../../../contract/errors.ts';
import { sum } from '../../../contract/sum.ts';
import { isFinished, notesOf } from '../../../contract/task.ts';
import type { ToolResult } from '../../../contract/tool-listing.ts';
import { idFor } from '../../../platform/ids.ts';
import {
  operationsUsing,
  type Strict,
  type Tool,
  type ToolCall,
  type ToolDefinition,
} from '../../operations/operation.ts';
import { follow, taskJson, thrownForAssistant } from '../../operations/task-results.ts';
import { startReading } from '../../tasks/reading-tasks.ts';
import { localTime, unknownColony } from './colonies.ts';
import { farmIssues } from './health.ts';
import type { Recipe } from './recipe.ts';
import { failureReport, type SwarmReport } from './report.ts';
import { prepareSwarm, RECIPES } from './run-swarm.ts';
import { startSwarm } from './start.ts';
import type { SwarmRunDeps } from './swarm.ts';

const IDLE_MINUTES = 60;

const { command, tool } = operationsUsing<SwarmRunDeps>();

/** agent-farm's callers look for `error` in an ordinary result. Other callers are told in the protocol's way too. */
function reportAnswer(report: SwarmReport, { policy }: ToolCall): ToolResult {
  return { texts: [JSON.stringify(report)], isError: Boolean(report.error) && !policy.failuresInResult };
}

const colonyTool = <Shape extends z.ZodRawShape, Output extends SwarmReport>(
  definition: ToolDefinition<SwarmRunDeps, Shape, Output>,
): Tool<SwarmRunDeps, Strict<Shape>, Output> =>
  tool<Shape, Output>({
    ...definition,
    answer: reportAnswer,
    failure: (error, call) => reportAnswer({ error: thrownForAssistant(error) }, call),
  });

function swarmTool(name: string, { description, readOnly, input }: Recipe<unknown>): Tool<SwarmRunDeps> {
  return tool({
    ...{ description, readOnly, input },
    run: (given, call) => startReading(call, prepareSwarm, { tool: name, given }),
    async answer({ id }, call) {
      const task = await follow(call, id, call.patienceLeft(), true);
      if (!isFinished(task)) return taskJson(task, call);
      const json = task.result ?? task.partial;
      if (!json) throw errorFrom(task.error ?? { code: 'cancelled', message: `Task ${id} was cancelled.` });
      const report = JSON.parse(json) as SwarmReport;
      return reportAnswer(
        notesOf(task).length > 0 ? { ...report, notes: [report.notes ?? [], notesOf(task)].flat() } : report,
        call,
      );
    },
    failure: (error, call, given) => reportAnswer(failureReport(name, given, error), call),
  });
}

function describeFarm({ colonies, backends, settings }: SwarmRunDeps): Farm {
  const models = ROLES.map((role) => [role, backends.best({ name: settings.current[`${role}Model`] })?.name ?? null]);
  return { colonies: colonies.list(), totals: colonies.totals(), models: Object.fromEntries(models) as Farm['models'] };
}

async function farmOf(call: SwarmRunDeps): Promise<Farm> {
  // A daemon that this call started has not heard from its hosts yet.
  await call.backends.choose({}).catch(() => undefined);
  const farm = describeFarm(call);
  return { ...farm, colonies: farm.colonies.filter(({ origin }) => origin !== 'temporary') };
}

export const colonyCommands = {
  'colonies.list': command({}, (_, call) => describeFarm(call)),
  /** Answers with its task. */
  'colonies.start': command(
    {
      kind: z.enum(SWARM_KINDS),
      path: z.string().default(''),
      text: z.string().default(''),
      colony: z.string().optional(),
    },
    startSwarm,
  ),
};

export const colonyTools = {
  spawn_colony: colonyTool({
    description: 'Make a colony. colony_type: standard, fast, heavy or hybrid.',
    input: { colony_type: z.string().default('standard') },
    run: async ({ colony_type }, call) => {
      const { id, type, members, createdAt } = call.colonies.spawn(colony_type, 'spawned', idFor(call.caller.key));
      const { models } = await farmOf(call);
      const bugs = members.map(({ id, role }) => ({ id, role, model: models[role] }));
      return { colony_id: id, type, bugs, created: localTime(createdAt) };
    },
  }),
  list_colonies: colonyTool({
    description: 'List the colonies.',
    readOnly: true,
    input: {},
    run: async (_, call) => {
      const { colonies } = await farmOf(call);
      return { colonies: colonies.map(listed), total: colonies.length };
    },
  }),
  colony_status: colonyTool({
    description: "A colony's members and their work.",
    readOnly: true,
    input: { colony_id: z.string() },
    run: async ({ colony_id }, call) => {
      const { colonies, models } = await farmOf(call);
      const colony = colonies.find(({ id }) => id === colony_id);
      if (!colony) throw unknownColony(colony_id);
      return statusOf(colony, models);
    },
  }),
  quick_colony: colonyTool({
    description: 'Whether swarms can run now, and why not.',
    readOnly: true,
    input: {},
    run: async (_, call) => {
      const issues = await farmIssues(call);
      const { colonies, totals, models } = await farmOf(call);
      return {
        verdict: issues.length > 0 ? 'issues_found' : 'healthy',
        issues,
        active_colonies: colonies.length,
        total_spawned: totals.spawned,
        tasks_executed: totals.tasks,
        swarm_runs: totals.runs,
        avg_parallel_speedup: meanOf(totals.speedups),
        models,
      };
    },
  }),
  farm_stats: colonyTool({
    description: 'Totals, measured speed-ups and the model of each role.',
    readOnly: true,
    input: {},
    run: async (_, call) => {
      const { colonies, totals, models } = await farmOf(call);
      return {
        colonies_spawned: totals.spawned,
        active_colonies: colonies.length,
        tasks_executed: totals.tasks,
        discoveries: totals.discoveries,
        swarm_runs: totals.runs,
        parallel_speedups: totals.speedups,
        avg_speedup: meanOf(totals.speedups),
        model_tiers: models,
      };
    },
  }),
  dissolve_colony: colonyTool({
    description: 'Remove a colony.',
    input: { colony_id: z.string() },
    run: async ({ colony_id: id }, call) => {
      const { members, tasksCompleted } = call.colonies.dissolve(id);
      const remaining_colonies = (await farmOf(call)).colonies.length;
      return { dissolved: id, bugs_released: members.length, tasks_completed: tasksCompleted, remaining_colonies };
    },
  }),
  cleanup_idle: colonyTool({
    description: 'Remove the colonies that have done nothing, or nothing for idle_minutes (60).',
    input: { idle_minutes: z.number().nonnegative().optional() },
    run: async ({ idle_minutes: idleMinutes }, call) => {
      const ids = call.colonies.cleanUp(idleMinutes ?? IDLE_MINUTES);
      return { dissolved: ids.length, colony_ids: ids, remaining: (await farmOf(call)).colonies.length };
    },
  }),
  ...Object.fromEntries(Object.entries(RECIPES).map(([name, each]) => [name, swarmTool(name, each)])),
};

function listed({ id, members, tasksCompleted, createdAt }: Colony): object {
  const roles = members.map(({ role }) => role);
  return { id, bugs: members.length, tasks_completed: tasksCompleted, created: localTime(createdAt), roles };
}

function statusOf({ id, members, assignments, tasksCompleted }: ColonyStatus, models: Farm['models']): SwarmReport {
  const total = (field: 'discoveries' | 'refusals'): number => sum(members.map((member) => member[field]));
  const bugs = members.map(({ id, role, status, lastTask, discoveries }) => {
    const now = assignments.find(({ memberId }) => memberId === id);
    const last_task = now?.label ?? lastTask ?? null;
    return { id, role, model: models[role], status: now ? 'working' : status, last_task, discoveries };
  });
  return {
    colony_id: id,
    bugs,
    consciousness: { discoveries: total('discoveries'), patterns: 0, threats: 0, rag_cached: 0 },
    armor: { active: true, attacks_blocked: total('refusals') },
    tasks_completed: tasksCompleted,
  };
}
