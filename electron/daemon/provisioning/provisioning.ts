import type { provisioningCommands } from '../../contract/commands/provisioning.ts';
import type { Core } from '../core.ts';
import type { HandlersOf } from '../dispatch.ts';

/** What the runtime is built on: the hardware, a llama-server, and downloads. */
export interface Provisioning {
  handlers: HandlersOf<typeof provisioningCommands>;
  close(): Promise<void>;
}

export function startProvisioning(core: Core): Provisioning {
  void core;
  return { handlers: {}, close: () => Promise.resolve() };
}
