import * as z from 'zod';
import { command } from '../command.ts';
import { serverFields, type FoundServer, type ServerStatus } from '../tool-server.ts';

export interface ServerTools {
  /** `name` is `<server>__<tool>`. */
  tools: { name: string; server: string; description: string }[];
  /** One for each server that could not be reached. */
  notes: string[];
}

const { name, args } = serverFields;

/** A server that is added is stored first and then started. If it does not start, its status says why. */
export const downstreamCommands = {
  /** With `connect`, idle servers are started first. */
  'servers.list': command<ServerStatus[]>()({ connect: z.boolean().default(false) }),
  /** For the user's own fronts. */
  'servers.add': command<ServerStatus>()({ ...serverFields, searchPath: z.string().optional() }),
  /** For everyone else: it needs a `server` grant. */
  'servers.register': command<ServerStatus>()({ name, command: z.string().min(1), args }),
  /** Answers whether there was one. */
  'servers.remove': command<boolean>()({ name: z.string() }),
  /** The same for everyone else: it leaves the user's own servers alone. */
  'servers.unregister': command<boolean>()({ name: z.string() }),
  /** Stores the servers of a client's config, and starts none. */
  'servers.import': command<FoundServer[]>()({
    /** A client's id, or the full path of a config. Without it, every client of this machine is read. */
    from: z.string().optional(),
    names: z.array(z.string()).default([]),
    replace: z.boolean().default(false),
    dryRun: z.boolean().default(false),
    /** The variables of the user's shell, which configs refer to. Without them, the daemon's are used. */
    environment: z.record(z.string(), z.string()).optional(),
  }),
  'servers.restart': command<ServerStatus>()({ name: z.string() }),
  'servers.tools': command<ServerTools>()({ names: z.array(z.string()).default([]) }),
};
