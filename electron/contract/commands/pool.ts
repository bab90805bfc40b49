import * as z from 'zod';
import { command } from '../command.ts';

export const poolCommands = {
  /** `name` is a backend, a model or a host. `auto` leaves the choice to Homeswarm again. */
  'pool.set': command()({ name: z.string().min(1).max(1100), to: z.enum(['in', 'out', 'auto']) }),
};
