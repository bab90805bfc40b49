import * as z from 'zod';
import {
  CLIENT_IDS,
  CLIENT_VARIABLES,
  type ClientChange,
  type ClientSnippet,
  type ClientStatus,
  type FileChange,
} from '../client.ts';
import { command } from '../command.ts';

/** The daemon outlives the shell that started it, so the CLI sends its own. Without them, the daemon's are used. */
const variables = z.partialRecord(z.enum(CLIENT_VARIABLES), z.string().max(4096)).optional();
const client = { id: z.enum(CLIENT_IDS), variables };
/** Whether to install the skill that teaches the agent when to delegate. */
const skill = z.boolean().default(true);

export const clientCommands = {
  /** All twelve, found or not. */
  'clients.list': command<ClientStatus[]>()({ variables }),
  /** What `clients.add` or `clients.remove` would change. Writes nothing. */
  'clients.preview': command<FileChange[]>()({ ...client, action: z.enum(['add', 'remove']).default('add'), skill }),
  /** Starts the entry and lists its tools, then writes it. Also repairs. Fails with the reason, having changed nothing. */
  'clients.add': command<ClientChange>()({ ...client, skill }),
  /** Takes out the entry and the skill. */
  'clients.remove': command<ClientChange>()(client),
  /** The entry as text to paste by hand. */
  'clients.snippet': command<ClientSnippet>()(client),
  /** Starts the entry that the client's config holds, from `/` with a bare environment, and lists its tools. */
  'clients.verify': command<{ tools: string[] }>()(client),
  /** The text of the skill, for a client that takes its rules by hand. */
  'clients.skill': command<string>()({}),
};
