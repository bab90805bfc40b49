import * as z from 'zod';
import type { BackendStatus } from '../backend.ts';
import { command } from '../command.ts';
import type { HostStatus } from '../host.ts';

export const hostName = z
  .string()
  .regex(/^[^/\p{Cc}]{1,64}$/u, 'must be 1 to 64 characters with no slash, since a backend is <host>/<model>');

const address = { name: hostName, url: z.string().max(2000), apiKey: z.string().max(8000).optional() };

export const hostCommands = {
  /** The user's own choice, so the host is accepted. */
  'hosts.add': command<HostStatus>()({
    ...address,
    slots: z.int().positive().max(4096).optional(),
    context: z.int().min(256).optional(),
  }),
  /** A client's proposal, which waits for `hosts.accept`. */
  'hosts.register': command<HostStatus>()(address),
  'hosts.accept': command<HostStatus>()({ name: z.string() }),
  /** Answers whether there was such a host. */
  'hosts.remove': command<boolean>()({ name: z.string() }),
  'hosts.list': command<HostStatus[]>()({ refresh: z.boolean().default(false) }),
  /** `on` loads it and prefers it, `off` unloads it and keeps all work from it, and `auto` forgets the choice. */
  'backends.switch': command()({ name: z.string(), to: z.enum(['on', 'off', 'auto']) }),
  /** Pausing unloads every model on this machine. Their tasks wait, and start again afterwards. */
  'backends.pause': command()({ paused: z.boolean() }),
  'backends.list': command<BackendStatus[]>()({ refresh: z.boolean().default(false) }),
};
