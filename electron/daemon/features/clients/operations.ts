import * as z from 'zod';
import { CLIENT_IDS, CLIENT_VARIABLES } from '../../../contract/client.ts';
import { operationsUsing } from '../../operations/operation.ts';
import type { Clients } from './clients.ts';
import { skillText } from './skill.ts';

const { command } = operationsUsing<{ clients: () => Promise<Clients> }>();

/** The daemon outlives the shell that started it, so the CLI sends its own. Without them, the daemon's are used. */
const variables = z.partialRecord(z.enum(CLIENT_VARIABLES), z.string().max(4096)).optional();
const client = { id: z.enum(CLIENT_IDS), variables };
/** Whether to install the skill that teaches the agent when to delegate. */
const skill = z.boolean().default(true);
/** Whether to have the hook that shortens large reads. Left out, it stays as it is. */
const largeReads = z.boolean().optional();

export const clientCommands = {
  /** All twelve, found or not. */
  'clients.list': command({ variables }, async ({ variables }, { clients }) => (await clients()).list(variables)),
  /** What `clients.add` or `clients.remove` would change. Writes nothing. */
  'clients.preview': command(
    { ...client, action: z.enum(['add', 'remove']).default('add'), skill, largeReads },
    async ({ action, skill, largeReads, ...choice }, { clients }) =>
      (await clients()).preview(choice, action, { skill, largeReads }),
  ),
  /** Starts the entry and lists its tools, then writes it. Also repairs. Fails with the reason, having changed nothing. */
  'clients.add': command({ ...client, skill, largeReads }, async ({ skill, largeReads, ...choice }, { clients }) =>
    (await clients()).add(choice, { skill, largeReads }),
  ),
  /** Takes out the entry, the skill and the hook. */
  'clients.remove': command(client, async (choice, { clients }) => (await clients()).remove(choice)),
  /** The entry as text to paste by hand. */
  'clients.snippet': command(client, async (choice, { clients }) => (await clients()).snippet(choice)),
  /** Starts the entry that the client's config holds, from `/` with a bare environment, and lists its tools. */
  'clients.verify': command(client, async (choice, { clients }) => ({
    tools: await (await clients()).verify(choice),
  })),
  /** The text of the skill, for a client that takes its rules by hand. */
  'clients.skill': command({}, () => skillText()),
};
