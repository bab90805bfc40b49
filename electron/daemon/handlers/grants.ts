import type { grantCommands } from '../../contract/commands/grants.ts';
import type { Core } from '../core.ts';
import type { HandlersOf } from '../dispatch.ts';

export function grantHandlers({ grants }: Core): HandlersOf<typeof grantCommands> {
  return {
    'grants.add': ({ kind, value }) => grants.add(kind, value),
    'grants.revoke': ({ kind, value }) => grants.revoke(kind, value),
    'grants.list': () => grants.list(),
    'grants.requests': () => grants.requests(),
    'grants.dismiss': ({ kind, value }) => grants.dismiss(kind, value),
    'workspace.get': (_, { caller }) => grants.workspaceOf(caller).folders,
  };
}
