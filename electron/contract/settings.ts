import * as z from 'zod';
import { calibrationSchema } from './calibration.ts';

/** Settings are listed, so a password has no place in one. */
const address = (example: string, schemes: string): z.ZodOptional<z.ZodString> =>
  z
    .string()
    .max(2000)
    .regex(new RegExp(`^(${schemes})://[^\\s/]+(/\\S*)?$`, 'i'), `must be an address such as ${example}`)
    .regex(/^(?!.*:\/\/[^/]*@)/, 'must hold no password, since settings are listed')
    .optional();

/** A backend, a host or a model. Without one, a role gets the best that is usable. */
const roleModel = z.string().min(1).optional();

/**
 * What the user can store. `null` in `settings.set` brings a default back.
 * The comments go into docs/settings-reference.md.
 */
export const settingsSchema = z.strictObject({
  /** Preferred when a call names no backend. */
  defaultBackend: z.string().optional(),
  /** While paused, no model on this machine gets work. */
  paused: z.boolean().default(false),
  /** By backend name. One that is `on` is preferred, one that is `off` gets no work, and the rest load on demand. */
  backendSwitches: z.record(z.string(), z.enum(['on', 'off'])).default({}),
  /** By backend, model or host: which may take calls that name no backend. Homeswarm decides for the rest. */
  pool: z.record(z.string(), z.enum(['in', 'out'])).default({}),
  /** By backend name: the outcome of `homeswarm calibrate`. */
  calibrations: z.record(z.string(), calibrationSchema).default({}),
  /** Hosts on default ports that the user removed. */
  ignoredHosts: z.array(z.string()).default([]),
  /** Changing it ends the token that remote MCP clients hold. */
  mcpTokenSalt: z.string().default(''),
  /** The same for the token of /v1 and /metrics. */
  v1TokenSalt: z.string().default(''),
  /** The time limit for one run of a `check`, a `run:` reference or an agent's program. */
  checkSeconds: z.number().positive().max(86_400).default(600),
  /** How long finished tasks, their undo data, saved results and unused sessions are kept. */
  keepTaskDays: z.number().positive().max(3650).default(30),
  /** The most that the database and saved results may take. Undo data stays for its time, whatever it takes. */
  storageLimitMib: z.number().positive().default(2048),

  // The built-in runtime.
  /** More folders of GGUF files, separated like `PATH` or as a JSON list. */
  modelFolders: z.array(z.string()).default([]),
  /** An idle model is unloaded after this long; 0 is never. `HOMESWARM_IDLE_SECONDS` comes first. */
  idleSeconds: z.number().nonnegative().default(600),
  /** The most that models may take of the RAM. */
  ramLimitMib: z.number().positive().optional(),
  /** The most that models may take of each GPU. */
  vramLimitMib: z.number().nonnegative().optional(),
  /** The context of one request, for models that load on demand. Left out, it is chosen to fit. */
  modelContext: z.int().min(256).optional(),
  /** How many requests such a model runs at once. Left out, it is chosen to fit. */
  modelSlots: z.int().min(1).max(256).optional(),
  /** By model: the paired machines that it was last started across, and the size that it got. It loads so again. */
  borrowing: z
    .record(z.string(), z.strictObject({ hosts: z.array(z.string()), context: z.int().min(1), slots: z.int().min(1) }))
    .default({}),

  // Downloads.
  /** The proxy for downloads, with no password. `HTTPS_PROXY`, `HTTP_PROXY` and `ALL_PROXY` come first. */
  proxy: address('http://proxy.example:3128', 'https?|socks5'),
  /** Hosts to reach without the proxy. `NO_PROXY` comes first. */
  noProxy: z.string().max(4000).optional(),
  /** Replaces `https://huggingface.co`. `HF_ENDPOINT` comes first. */
  hfEndpoint: address('https://hub.example', 'https?'),
  /** Replaces `https://api.github.com` and `https://github.com`. `HOMESWARM_LLAMA_MIRROR` comes first. */
  llamaMirror: address('https://mirror.example', 'https?'),
  /** A llama.cpp release to install in place of the pinned one. */
  llamaRelease: z
    .string()
    .regex(/^b\d{1,9}$/, 'must be a build of llama.cpp such as b12776')
    .optional(),
  /** A connection that is silent for this long is dropped and made again. */
  downloadStallSeconds: z.number().positive().max(3600).default(30),
  /** A download that gets no further for this long is given up. */
  downloadRetrySeconds: z.number().nonnegative().default(1800),

  // Colonies.
  /** For scouts and `recon_swarm`. */
  scoutModel: roleModel,
  /** For workers, and the parts of documents and code. */
  workerModel: roleModel,
  /** For memory members and `kmkb_swarm`. */
  memoryModel: roleModel,
  /** For guardians. */
  guardianModel: roleModel,
  /** For learners, plans, reviews and analyses. */
  learnerModel: roleModel,
  /** For every `synthesis`. */
  synthesizerModel: roleModel,
  /** A knowledge base for `kmkb_swarm`. Without one, it searches the workspace's documents. */
  kmkbUrl: z
    .string()
    .regex(/^https?:\/\/[^\s@]+$/i, 'must be an address such as http://127.0.0.1:8765, with no password')
    .optional(),
});

export type Settings = z.output<typeof settingsSchema>;
