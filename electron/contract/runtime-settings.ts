import * as z from 'zod';

export const runtimeSettings = {
  /** More folders of GGUF files. */
  modelFolders: z.array(z.string()).default([]),
  /** An idle model is unloaded after this long; 0 is never. HOMESWARM_IDLE_SECONDS comes first. */
  idleSeconds: z.number().nonnegative().default(600),
  /** The most that models may take of the RAM, and of each GPU. */
  ramLimitMib: z.number().positive().optional(),
  vramLimitMib: z.number().nonnegative().optional(),
  /** For models that load on demand. Left out, they are chosen to fit. */
  modelContext: z.int().min(256).optional(),
  modelSlots: z.int().min(1).max(256).optional(),
  /** By model: the paired machines that it was last started across, and the size that it got. It loads so again. */
  borrowing: z
    .record(z.string(), z.strictObject({ hosts: z.array(z.string()), context: z.int().min(1), slots: z.int().min(1) }))
    .default({}),
};
