import * as z from 'zod';
import type { Colony, Farm } from '../colony.ts';
import { command } from '../command.ts';
import type { TaskSummary } from '../task.ts';

export const colonyCommands = {
  'colonies.list': command<Farm>()({}),
  /** An unknown type is `standard`. */
  'colonies.spawn': command<Colony>()({ type: z.string() }),
  'colonies.dissolve': command<Colony>()({ id: z.string() }),
  /** Dissolves the colonies that have done nothing, or nothing for this long, and answers with their ids. */
  'colonies.cleanUp': command<string[]>()({ idleMinutes: z.number().nonnegative().default(60) }),
  /** What stands in the way of a swarm. Empty when nothing does. */
  'colonies.check': command<string[]>()({}),
  /** Starts one of the swarm tools as a task, whose result is that tool's JSON. */
  'colonies.run': command<TaskSummary>()({ tool: z.string(), arguments: z.record(z.string(), z.unknown()) }),
};
