import type { modelCommands } from '../../contract/commands/models.ts';
import type { Core } from '../core.ts';
import type { HandlersOf } from '../dispatch.ts';
import type { Provisioning } from '../provisioning/provisioning.ts';

/** Our own host, `local`: the model library and the llama-servers that we supervise. */
export interface Runtime {
  handlers: HandlersOf<typeof modelCommands>;
  close(): Promise<void>;
}

export function startRuntime(core: Core, provisioning: Provisioning): Runtime {
  void [core, provisioning];
  return { handlers: {}, close: () => Promise.resolve() };
}
