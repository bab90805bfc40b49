import * as z from 'zod';
import { colonySettings } from './colony-settings.ts';
import { downloadSettings } from './download-settings.ts';
import { runtimeSettings } from './runtime-settings.ts';

/** What the user can store. `null` in `settings.set` brings a default back. */
export const settingsSchema = z.strictObject({
  /** Preferred when a call names no backend. */
  defaultBackend: z.string().optional(),
  /** While paused, no model on this machine gets work. */
  paused: z.boolean().default(false),
  /** By backend name. One that is `on` is preferred, one that is `off` gets no work, and the rest load on demand. */
  backendSwitches: z.record(z.string(), z.enum(['on', 'off'])).default({}),
  /** By backend, model or host: which may take calls that name no backend. Homeswarm decides for the rest. */
  pool: z.record(z.string(), z.enum(['in', 'out'])).default({}),
  /** Hosts on default ports that the user removed. */
  ignoredHosts: z.array(z.string()).default([]),
  /** Changing it ends the token that remote MCP clients hold. */
  mcpTokenSalt: z.string().default(''),
  /** The same for the token of /v1 and /metrics. */
  v1TokenSalt: z.string().default(''),
  /** The time limit for one run of an edit's `check`. */
  checkSeconds: z.number().positive().max(86_400).default(600),
  keepTaskDays: z.number().positive().max(3650).default(30),
  ...runtimeSettings,
  ...downloadSettings,
  ...colonySettings,
});

export type Settings = z.output<typeof settingsSchema>;
