import type { ConfiguredBackend } from '../../contract/backend.ts';
import { head } from '../../contract/text.ts';
import { serverRoot } from '../../platform/address.ts';
import { freeName } from './host-names.ts';
import type { Host } from './host.ts';
import { addressOf, type Hosts } from './hosts.ts';
import { spellingsOf } from './model-names.ts';

type Server = Pick<ConfiguredBackend, 'url' | 'apiKey'>;

/** By address. Calls that arrive together must not each add the host, since replacing one interrupts its work. */
const arriving = new Map<string, Promise<Host>>();

/** What a host is called when settings, and not the user, added it. */
export const nameAfter = (url: string): string =>
  head(
    serverRoot(url)
      .replace(/^\w+:\/\//, '')
      .replaceAll('/', '-'),
    60,
  );

export function findHost(hosts: Hosts, { url, apiKey }: Server): Host | undefined {
  const address = addressOf(url);
  return hosts.all().find(({ record }) => {
    const isUsable = record.accepted && record.source !== 'builtin' && (!apiKey || record.apiKey === apiKey);
    return isUsable && addressOf(record.url) === address;
  });
}

/**
 * The host at an address from the user's own settings, which is added if it is new. Everyone who names one server
 * then shares one queue for it, and their tasks find it again after a restart.
 */
export async function hostAt(hosts: Hosts, server: Server): Promise<Host> {
  const address = addressOf(server.url);
  while (arriving.has(address)) await arriving.get(address);
  const known = findHost(hosts, server);
  if (known && !known.models) await known.probe();
  if (known) return known;
  const added = addHost(hosts, server).finally(() => arriving.delete(address));
  arriving.set(address, added);
  return added;
}

async function addHost(hosts: Hosts, server: Server): Promise<Host> {
  // A daemon that has just started may be about to find it on a default port.
  await hosts.refresh((host) => host.record.source === 'found' && !host.probed);
  const { url, apiKey } = server;
  const name = freeName(nameAfter(url), (wanted) => hosts.find(wanted) !== undefined);
  return findHost(hosts, server) ?? hosts.save({ name, url, apiKey, source: 'added', accepted: true });
}

/** The backend that a request for `model` would reach. A llama-server with one model answers to any name. */
export function backendOn(host: Host, model = ''): string {
  const models = host.models ?? [];
  const takesAnyName = models.length === 1 && (!model || host.driver.kind === 'llama-server');
  const listed = takesAnyName ? models[0] : models.find(({ name }) => spellingsOf(model).includes(name.toLowerCase()));
  return listed || model ? `${host.name}/${listed?.name ?? model}` : host.name;
}
