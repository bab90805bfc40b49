import type { dropInCommands } from '../../contract/commands/drop-ins.ts';
import type { Core } from '../core.ts';
import type { Feature } from '../dispatch.ts';

export function startDropIns(core: Core, leavePort?: () => Promise<boolean>): Feature<typeof dropInCommands> {
  void [core, leavePort];

  return { handlers: {} };
}
