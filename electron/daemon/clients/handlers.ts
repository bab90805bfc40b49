import type { clientCommands } from '../../contract/commands/clients.ts';
import type { Core } from '../core.ts';
import type { HandlersOf } from '../dispatch.ts';

export function clientHandlers(core: Core): HandlersOf<typeof clientCommands> {
  void core;
  return {};
}
