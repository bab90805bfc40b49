import type { downstreamCommands } from '../../contract/commands/downstream.ts';
import type { Core } from '../core.ts';
import type { Feature } from '../dispatch.ts';

export function startDownstream(core: Core): Feature<typeof downstreamCommands> {
  void core;

  return { handlers: {} };
}
