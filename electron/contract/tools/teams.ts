import * as z from 'zod';
import { filledText } from '../commands/tasks.ts';
import { task_id, tool } from './tool.ts';

export const teamTools = {
  list_teams: tool('List the teams of agents that the user has trusted, for run_team.', {}, { readOnly: true }),
  run_team: tool(
    'Give a task to a trusted team, by name or file. It may edit files, run commands and use paid models. ' +
      "local: run every member on the user's own models. worktree: work on a Git branch of its own.",
    { team: filledText, prompt: filledText, local: z.boolean().optional(), worktree: z.boolean().optional() },
  ),
  team_status: tool(
    "Show each member's status, tokens and cost in a run_team task. member: its latest steps too.",
    { task_id, member: z.string().optional() },
    { readOnly: true },
  ),
};
