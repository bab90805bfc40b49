import pMap from 'p-map';
import type { Role } from '../../../contract/colony.ts';
import type { ReportItem } from './report.ts';
import type { Assignee, Swarm } from './swarm.ts';

/** What agent-farm calls an agent's result. */
export interface AgentItem extends ReportItem {
  index: number;
  task: string;
  answer?: string;
}

export interface Check {
  label: string;
  /** Throws when it cannot be measured. */
  answer(assignee: Assignee): string | Promise<string>;
}

/** Runs checks that code makes, and gives each the shape of an agent's result. */
export function measureAll(swarm: Swarm, role: Role, checks: Check[]): Promise<AgentItem[]> {
  return pMap(checks, async (check, index) => {
    const item = await swarm.attempt(role, check.label, async (assignee) => {
      const answer = await check.answer(assignee);
      const mode = assignee.model === 'none' ? 'structured+autoformat' : 'structured';
      const status = assignee.outcome.status === 'completed' ? 'completed' : 'partial';
      return { ...assignee.fields, answer, tool_calls: 1, iterations: 1, status, mode };
    });
    return { index, ...item };
  });
}

export const answersOf = (items: AgentItem[]): string[] =>
  items.flatMap(({ task, answer, status }) => (status === 'completed' ? `${task}: ${answer}` : []));
