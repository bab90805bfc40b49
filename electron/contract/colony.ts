import type { Plain } from './plain.ts';
import { sum } from './sum.ts';

export const ROLES = ['scout', 'worker', 'memory', 'guardian', 'learner', 'synthesizer'] as const;
export type Role = (typeof ROLES)[number];

export const COLONY_TYPES = {
  standard: ['scout', 'worker', 'worker', 'memory'],
  fast: ['scout', 'scout', 'worker', 'worker'],
  heavy: ['memory', 'memory', 'learner', 'guardian'],
  hybrid: ['scout', 'worker', 'memory', 'guardian', 'learner'],
} satisfies Record<string, Role[]>;
export type ColonyType = keyof typeof COLONY_TYPES;

/** The swarms that the window can start. */
export const SWARM_KINDS = ['review', 'question', 'survey', 'document', 'prompts'] as const;
export type SwarmKind = (typeof SWARM_KINDS)[number];

export interface Member {
  id: string;
  role: Role;
  /** How its last task ended. */
  status: 'idle' | 'completed' | 'failed' | 'cancelled';
  failure?: Plain;
  lastTask?: string;
  /** Its tool calls that succeeded, and its findings whose quotes were checked. */
  discoveries: number;
  /** Its tool calls that its role or a missing grant forbade. */
  refusals: number;
}

export interface Colony {
  id: string;
  /** A colony type. For a temporary colony, the tool that it works for. */
  type: string;
  /** A `one-shot` colony was made by a swarm and stays for a while. A `temporary` one ends with its task. */
  origin: 'spawned' | 'one-shot' | 'temporary';
  createdAt: number;
  usedAt: number;
  tasksCompleted: number;
  members: Member[];
}

/** What a member is doing now. */
export interface Assignment {
  memberId: string;
  taskId: string;
  label: string;
}

export interface ColonyStatus extends Colony {
  assignments: Assignment[];
}

export interface FarmTotals {
  spawned: number;
  tasks: number;
  runs: number;
  discoveries: number;
  /** Of the last ten runs, oldest first: the time that their model calls took, over the time in which any ran. */
  speedups: number[];
}

export interface Farm {
  colonies: ColonyStatus[];
  totals: FarmTotals;
  /** Null while a role has no usable model. */
  models: Record<Role, string | null>;
}

export function meanOf(speedups: number[]): number {
  return speedups.length > 0 ? Number((sum(speedups) / speedups.length).toFixed(2)) : 0;
}
