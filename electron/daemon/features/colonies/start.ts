import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, resolve } from 'node:path';
import * as z from 'zod';
import type { Caller } from '../../../contract/caller.ts';
import type { SwarmKind } from '../../../contract/colony.ts';
import { HomeswarmError } from '../../../contract/errors.ts';
import type { TaskSummary } from '../../../contract/task.ts';
import { plural } from '../../../contract/text.ts';
import { validate } from '../../../contract/validate.ts';
import { expandTilde } from '../../../platform/home.ts';
import { isDirectory } from '../../../platform/paths.ts';
import { prepareSwarm, RECIPES } from './run-swarm.ts';
import type { SwarmRunDeps } from './swarm.ts';

interface Wanted {
  kind: SwarmKind;
  path: string;
  text: string;
  /** Of `prompts`. Without it a new one answers them. */
  colony?: string;
}

interface Order {
  tool: string;
  title: string;
  given: Record<string, unknown>;
}

/** A swarm that the user starts in the window. To name a path there is to allow it, for this task. */
export function startSwarm(wanted: Wanted, call: SwarmRunDeps & { caller: Caller }): Promise<TaskSummary> {
  const path = wanted.kind === 'prompts' ? undefined : checked(wanted);
  const { tool, title, given } = orderOf({ ...wanted, path: path ?? '' });
  const folders = path ? [{ path: isDirectory(path) ? path : dirname(path), chosen: true }] : [];
  const caller = { ...call.caller, folders };
  const input = validate(z.object(RECIPES[tool]!.input), given, tool);
  return call.tasks.start(caller, async () => ({
    ...(await prepareSwarm(call, { tool, given: input }, caller)),
    title,
  }));
}

function checked({ kind, path: given }: Wanted): string {
  const refuse = (problem: string): never => {
    throw new HomeswarmError('invalid', problem);
  };
  if (!isAbsolute(expandTilde(given))) refuse(`${given} is not a full path.`);
  const path = resolve(expandTilde(given));
  if (kind !== 'document') return existsSync(path) ? path : refuse(`There is nothing at ${path}.`);
  if (existsSync(path)) refuse(`${path} is there already. Choose a new name.`);
  return isDirectory(dirname(path)) ? path : refuse(`There is no folder ${dirname(path)}.`);
}

function orderOf({ kind, path, text, colony }: Wanted): Order {
  const name = basename(path);
  switch (kind) {
    case 'review':
      return { tool: 'code_review_swarm', title: `Review ${name}`, given: { filepath: path } };
    case 'question':
      return { tool: 'chunked_analysis', title: text, given: { target: path, question: text } };
    case 'survey':
      return { tool: 'recon_swarm', title: `Survey ${name}`, given: { target_path: path, deep: true } };
    case 'document':
      return { tool: 'chunked_write', title: `Write ${name}`, given: { output_path: path, spec: text } };
    case 'prompts': {
      const tasks = text.split('\n').filter((line) => line.trim());
      if (tasks.length === 0) throw new HomeswarmError('invalid', 'Write at least one prompt.');
      const title = `Answer ${plural(tasks.length, 'prompt')}`;
      return { tool: colony ? 'deploy_swarm' : 'quick_swarm', title, given: { tasks, colony_id: colony } };
    }
  }
}
