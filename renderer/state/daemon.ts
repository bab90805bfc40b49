import { createGlobalState } from '@vueuse/core';
import { useLive } from '../api/live.ts';
import { run } from '../api/run.ts';

// What several views show. Each is read when it is first used and then kept current, so a view opens without a wait.

export const useStatus = createGlobalState(() =>
  useLive(() => run('daemon.status', {}), ['task', 'hosts', 'settings', 'models', 'reads', 'ledger']),
);

export const useBackends = createGlobalState(() =>
  useLive(() => run('backends.list', {}), ['hosts', 'settings', 'models']),
);

export const useLibrary = createGlobalState(() =>
  useLive(() => run('models.list', {}), ['models', 'runtime', 'settings']),
);

export const useClients = createGlobalState(() => useLive(() => run('clients.list', {}), ['clients', 'focus']));

export const useGrants = createGlobalState(() => useLive(() => run('grants.list', {}), ['grants']));

export const useGrantRequests = createGlobalState(() => useLive(() => run('grants.requests', {}), ['grants']));

export const useSettings = createGlobalState(() => useLive(() => run('settings.get', {}), ['settings']));

export const useHardware = createGlobalState(() => useLive(() => run('hardware.get', {}), ['models', 'focus']));

export const useDownloads = createGlobalState(() => useLive(() => run('downloads.list', {}), ['downloads']));

export const useRuntime = createGlobalState(() => useLive(() => run('runtime.status', {}), ['runtime']));
