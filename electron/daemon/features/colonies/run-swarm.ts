import type { Caller } from '../../../contract/caller.ts';
import type { Colony } from '../../../contract/colony.ts';
import { describeError, HomeswarmError, plainOf, type ErrorCode } from '../../../contract/errors.ts';
import type { Plain } from '../../../contract/plain.ts';
import { plural } from '../../../contract/text.ts';
import type { ActiveTask } from '../../tasks/active-task.ts';
import type { Outcome, Prepared } from '../../tasks/tasks.ts';
import { toolSwarm, workerTask } from './agents.ts';
import { chunkedAnalysis } from './analysis.ts';
import { apiSwarm, execSwarm } from './calls.ts';
import { codeGenSwarm } from './code-gen.ts';
import type { Colonies } from './colonies.ts';
import { fileSwarm, heavyWrite } from './files.ts';
import { systemHealthSwarm } from './health.ts';
import { kmkbSwarm } from './knowledge.ts';
import { chunkedCodeGen, chunkedWrite } from './long-output.ts';
import { deploySwarm, quickSwarm } from './plain.ts';
import type { Recipe, Staffing } from './recipe.ts';
import { failureReport, type SwarmReport } from './report.ts';
import { codeReviewSwarm } from './review.ts';
import { deepAnalysisSwarm, reconSwarm } from './survey.ts';
import { opened, Swarm, type SwarmRunDeps, type Terms } from './swarm.ts';
import { synthesize } from './synthesis.ts';

/** @limit {minutes} A swarm without `max_minutes` */
const DEFAULT_MINUTES = 60;
/** @limit {minutes} The longest `max_minutes` */
const MOST_MINUTES = 7 * 24 * 60;
/** After its time is up, a swarm has this long to report what it has. */
const WIND_UP_MS = 5000;
const NO_MODEL = 'none';

export const RECIPES: Record<string, Recipe<unknown>> = {
  deploy_swarm: deploySwarm,
  quick_swarm: quickSwarm,
  code_review_swarm: codeReviewSwarm,
  code_gen_swarm: codeGenSwarm,
  file_swarm: fileSwarm,
  exec_swarm: execSwarm,
  api_swarm: apiSwarm,
  kmkb_swarm: kmkbSwarm,
  tool_swarm: toolSwarm,
  system_health_swarm: systemHealthSwarm,
  recon_swarm: reconSwarm,
  deep_analysis_swarm: deepAnalysisSwarm,
  worker_task: workerTask,
  heavy_write: heavyWrite,
  synthesize,
  chunked_write: chunkedWrite,
  chunked_code_gen: chunkedCodeGen,
  chunked_analysis: chunkedAnalysis,
};

export interface SwarmInput extends Terms {
  tool: string;
  input: unknown;
  /** The whole of an input of which `input` is only an outline. */
  sealedInput?: string;
  staffing: Staffing;
  minutes: number;
}

export async function prepareSwarm(
  deps: SwarmRunDeps,
  { tool, given }: { tool: string; given: Record<string, unknown> },
  caller: Caller,
): Promise<Prepared<SwarmInput>> {
  const { backend, max_minutes } = given as { backend?: string; max_minutes?: number };
  const workspace = deps.grants.workspaceOf(caller);
  const { title, staffing, needs, input } = await RECIPES[tool]!.prepare(given, { deps, workspace });
  if ('id' in staffing) deps.colonies.get(staffing.id);
  const chosen = needs && (await deps.backends.choose({ name: backend ?? deps.settings.current[`${needs}Model`] }));
  const minutes = Math.min(max_minutes || DEFAULT_MINUTES, MOST_MINUTES);
  const outline = RECIPES[tool]!.inClear?.(input);
  const stored = outline ? { input: outline, sealedInput: deps.vault.seal(JSON.stringify(input)) } : { input };
  return {
    kind: 'swarm',
    title: `${tool}: ${title}`,
    backend: chosen?.name ?? NO_MODEL,
    input: { tool, ...stored, staffing, workspace, backend, searchPath: caller.searchPath, minutes },
  };
}

/** A swarm that fell short fails as a task, and its report is the task's partial result. */
export async function runSwarm(deps: SwarmRunDeps, swarm: SwarmInput, task: ActiveTask): Promise<Outcome> {
  const { colonies } = deps;
  const { tool, minutes, sealedInput } = swarm;
  const input = sealedInput ? opened(deps.vault, sealedInput) : swarm.input;
  if (RECIPES[tool]!.inClear) task.record.isSealed = true;
  const timeUp = new AbortController();
  const atWork = new Swarm(deps, task, colonyFor(colonies, swarm, task.id), swarm, timeUp.signal);
  if (task.record.backend === NO_MODEL) task.started({ name: NO_MODEL });
  let code: ErrorCode = 'failed';
  let plain: Plain | undefined;
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<never>((_, reject) => {
    const problem = `Stopped unfinished after ${plural(Math.ceil(minutes), 'minute')}.`;
    timer = setTimeout(() => {
      const error = new HomeswarmError('too_large', problem, {
        remedy: 'Raise max_minutes, or ask for less.',
        plain: {},
      });
      timeUp.abort(error);
      timer = setTimeout(() => reject(error), WIND_UP_MS);
    }, minutes * 60_000);
  });
  let report: SwarmReport;
  try {
    report = await Promise.race([RECIPES[tool]!.run(input, atWork), deadline]);
  } catch (error) {
    task.signal.throwIfAborted();
    if (!(error instanceof HomeswarmError)) deps.logger.error({ err: error, task: task.id }, 'swarm threw');
    code = describeError(error).code;
    plain = plainOf(error);
    report = failureReport(tool, input, error);
  } finally {
    clearTimeout(timer);
    colonies.disband(atWork.colony.id);
  }
  atWork.tryToStore(() => colonies.countRun(atWork.speedup()));

  const { error, incomplete, ...fields } = report;
  const elapsed_seconds = Number(((Date.now() - task.record.createdAt) / 1000).toFixed(2));
  // First, so that a result which is shortened still says so, and can still be undone.
  const result = JSON.stringify({ error, incomplete, task_id: task.id, ...fields, elapsed_seconds });
  if (!error && !incomplete) return { result };
  task.record.partial = result;
  // A report's own words are for the client that asked.
  const first = atWork.firstFailure;
  const lead = error ? 'It was not done.' : 'Not all of it was done.';
  plain ??= { ...first, text: first ? `${lead} ${first.text}` : (error ?? incomplete!) };
  throw new HomeswarmError(code, error ?? `INCOMPLETE. ${incomplete}`, { plain });
}

function colonyFor(colonies: Colonies, { tool, staffing }: SwarmInput, taskId: string): Colony {
  if ('id' in staffing) return colonies.get(staffing.id);
  return 'type' in staffing
    ? colonies.spawn(staffing.type, 'one-shot', taskId)
    : colonies.gather(taskId, tool, staffing.roles);
}
