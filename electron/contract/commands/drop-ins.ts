import * as z from 'zod';
import { command } from '../command.ts';
import type { LogEntry } from '../events.ts';
import type { StreamEvent } from '../stream.ts';
import { serverFields } from '../tool-server.ts';
import type { Turn } from './memory.ts';
import { filledText, sampling } from './tasks.ts';

export const LOCAL_SWARM = 'local-swarm-mcp';

/** A model that a user's own settings name by its server's address. */
export interface ConfiguredBackend {
  name: string;
  url: string;
  model: string;
  apiKey?: string;
}

/** What `as local-swarm-mcp` sends with every call. The first two are JSON. */
export interface LocalSwarmSettings {
  backends?: string;
  servers?: string;
  /** The files of local-swarm-mcp to import, where they exist. */
  scratchStore?: string;
  hostStore?: string;
  serverStore?: string;
}

const streamSetup = z.strictObject({
  /** Without `url`, a backend of the user's. Without both, the default one. */
  model: z.string().optional(),
  url: z.string().optional(),
  servers: z.array(z.strictObject({ ...serverFields, searchPath: z.string().optional() })),
  /** Nobody asked for these servers, so their absence is no fault. */
  serversOptional: z.boolean(),
  allowedTools: z.array(z.string()).optional(),
  systemPrompt: z.string(),
  maxSteps: z.int().positive(),
});

export type StreamSetup = z.output<typeof streamSetup>;

export interface StreamState {
  model?: string;
  url?: string;
  /** Why no prompt can be answered now. */
  problem?: string;
  /** What is wrong with the tool servers. */
  toolProblems: string[];
}

export const conversationId = z.string().regex(/^[\w-]{16,128}$/, 'must be the one that an earlier event gave');

export const dropInCommands = {
  /** Moves the daemon to a free port, unless the user chose its port. */
  'dropIns.leavePort': command()({}),
  /** The recent log, or what came `after` a time, and then every new line. */
  'dropIns.followLog': command<void, LogEntry>()({ after: z.string().default('') }),
  /** Answers one prompt while the caller listens. A `failure` is fit to show to anyone; what is thrown is not. */
  'stream.answer': command<{ failure?: string }, StreamEvent>()({
    setup: streamSetup,
    conversation: conversationId,
    prompt: filledText,
    useTools: z.boolean(),
    model: z.string().optional(),
    ...sampling,
  }),
  'stream.history': command<Turn[]>()({ conversation: conversationId }),
  'stream.check': command<StreamState>()({ setup: streamSetup }),
};
