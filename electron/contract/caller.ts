import * as z from 'zod';

/** Who makes a call. It travels with every request, so one daemon can serve many projects at once. */
export const callerSchema = z.strictObject({
  /** Stays the same when a call is sent again after a reconnect, so that its work is done once. */
  key: z.string().max(300).optional(),
  client: z.string().max(200).optional(),
  /** Where the caller works, most likely first. `chosen` means that the user named the folder. */
  folders: z.array(z.strictObject({ path: z.string(), chosen: z.boolean() })).default([]),
  /** The caller's PATH, since a daemon that the system started has a bare one. */
  searchPath: z.string().optional(),
  /** The client's own folder, where it is known to save long tool output there. */
  clientData: z.strictObject({ client: z.enum(['claude-code', 'gemini']), folder: z.string() }).optional(),
  /** What was piped to the command line, which `-` in `files` names. */
  standardInput: z.string().optional(),
  /** How long a tool may block before it answers with a task id. Without it, tools block until the end. */
  patienceSeconds: z.number().nonnegative().optional(),
  /** Set under `homeswarm as …`: results come whole, and the replaced tool's settings travel with each call. */
  dropIn: z.strictObject({ name: z.string(), settings: z.record(z.string(), z.string()) }).optional(),
});

export type Caller = z.output<typeof callerSchema>;
