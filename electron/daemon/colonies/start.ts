import type { colonyCommands } from '../../contract/commands/colonies.ts';
import type { Core } from '../core.ts';
import type { Feature } from '../dispatch.ts';

export function startColonies(core: Core): Feature<typeof colonyCommands> {
  void core;

  return { handlers: {} };
}
