import type { hostCommands } from '../../contract/commands/hosts.ts';
import type { HostStatus } from '../../contract/host.ts';
import type { Host } from '../backends/host.ts';
import { setPaused, switchBackend } from '../backends/switches.ts';
import type { Core } from '../core.ts';
import type { HandlersOf } from '../dispatch.ts';

export function hostHandlers(core: Core): HandlersOf<typeof hostCommands> {
  const { hosts, scheduler, slots } = core;
  const statusOf = (host: Host): HostStatus => host.status(slots.runningOn(host.name));
  const probe = (all: boolean): Promise<void> => hosts.refresh((host) => all || !host.probed);
  return {
    'hosts.add': (record) => hosts.save({ ...record, source: 'added', accepted: true }).then(statusOf),
    'hosts.register': ({ name, url, apiKey }) => hosts.register(name, url, apiKey).then(statusOf),
    'hosts.accept': ({ name }) => hosts.accept(name).then(statusOf),
    'hosts.remove': ({ name }) => hosts.remove(name),
    'hosts.list': ({ refresh }) => probe(refresh).then(() => hosts.all().map(statusOf)),
    'backends.switch': ({ name, to }) => switchBackend(core, name, to),
    'backends.pause': ({ paused }) => setPaused(core, paused),
    'backends.list': ({ refresh }) => probe(refresh).then(() => scheduler.statuses()),
  };
}
