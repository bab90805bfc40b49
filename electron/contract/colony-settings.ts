import * as z from 'zod';

/** A backend, a host or a model. Without one, a role gets the best that is usable. */
const roleModel = z.string().min(1).optional();

export const colonySettings = {
  scoutModel: roleModel,
  workerModel: roleModel,
  memoryModel: roleModel,
  guardianModel: roleModel,
  learnerModel: roleModel,
  synthesizerModel: roleModel,
  /** A knowledge base for `kmkb_swarm`. Without one, it searches the workspace's documents. */
  kmkbUrl: z
    .string()
    .regex(/^https?:\/\/[^\s@]+$/i, 'must be an address such as http://127.0.0.1:8765, with no password')
    .optional(),
};
