import * as z from 'zod';
import { command } from '../command.ts';
import { LIMITS } from '../limits.ts';
import type { TaskSummary } from '../task.ts';
import { filledText, sampling } from './tasks.ts';

export interface SessionSummary {
  id: string;
  backend: string;
  messageCount: number;
}

export interface Turn {
  role: 'user' | 'assistant';
  content: string;
}

const id = z.string();
export const scratchKey = z.string().min(1).max(LIMITS.scratchKeyLength);

export const sessionCommands = {
  'sessions.create': command<string>()({ backend: z.string().optional(), systemPrompt: z.string().optional() }),
  'sessions.send': command<TaskSummary>()({ id, message: filledText, ...sampling }),
  'sessions.history': command<Turn[]>()({ id }),
  'sessions.list': command<SessionSummary[]>()({}),
  'sessions.close': command()({ id }),
};

export const scratchCommands = {
  'scratch.set': command()({ key: scratchKey, value: z.string() }),
  'scratch.get': command<string>()({ key: scratchKey }),
  'scratch.list': command<string[]>()({}),
  'scratch.delete': command()({ key: scratchKey }),
};
