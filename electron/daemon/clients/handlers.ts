import { CLIENT_IDS, CLIENT_NAMES } from '../../contract/client.ts';
import type { clientCommands } from '../../contract/commands/clients.ts';
import { HomeswarmError } from '../../contract/errors.ts';
import type { Core } from '../core.ts';
import type { HandlersOf } from '../dispatch.ts';

export function clientHandlers(core: Core): HandlersOf<typeof clientCommands> {
  void core;
  const unavailable = (): never => {
    throw new HomeswarmError('unavailable', 'This build cannot register clients. Add `homeswarm mcp` by hand.');
  };
  return {
    'clients.list': () =>
      CLIENT_IDS.map((id) => ({ id, name: CLIENT_NAMES[id], state: 'absent', registered: false, files: [] })),
    'clients.preview': unavailable,
    'clients.add': unavailable,
    'clients.remove': unavailable,
    'clients.snippet': unavailable,
    'clients.verify': unavailable,
    'clients.skill': unavailable,
  };
}
