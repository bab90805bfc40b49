import type { fleetCommands } from '../../contract/commands/fleet.ts';
import type { Core } from '../core.ts';
import type { Feature } from '../dispatch.ts';
import type { Runtime } from '../runtime/runtime.ts';

export function startFleet(core: Core, runtime: Runtime): Feature<typeof fleetCommands> {
  void core;
  void runtime;
  return { handlers: {} };
}
