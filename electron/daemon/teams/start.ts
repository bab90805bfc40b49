import type { teamCommands } from '../../contract/commands/teams.ts';
import type { Core } from '../core.ts';
import type { Feature } from '../dispatch.ts';

export function startTeams(core: Core): Feature<typeof teamCommands> {
  void core;

  return { handlers: {} };
}
