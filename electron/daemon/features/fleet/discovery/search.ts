import { SHARING_PORT, type Discovery, type FoundHost } from '../../../../contract/fleet.ts';
import type { HostKind } from '../../../../contract/host.ts';
import { clip } from '../../../../contract/text.ts';
import { freeName, plainName } from '../../../hosts/host-names.ts';
import type { Host } from '../../../hosts/host.ts';
import { discoveryIsOn, type Hosts } from '../../../hosts/hosts.ts';
import type { Identify } from '../../../hosts/identify.ts';
import { whyNothingFound } from '../../../hosts/unreachable.ts';
import { ask } from '../ask.ts';
import { PinnedAgent } from '../pinned-tls.ts';
import { SERVICE_TYPE } from '../protocol.ts';
import { browse, type Announcement } from './mdns.ts';
import { scan } from './scan.ts';
import { localSubnets } from './subnets.ts';

/** macOS lets an app browse only the types that its Info.plist lists, so electron-builder.yml repeats them. */
export const SERVICE_TYPES = [
  ...[SERVICE_TYPE, 'ollama', 'llamacpp', 'llama', 'lmstudio', 'openai'],
  ...['saturn', 'nvpair-node', 'http'],
];

/** @limit {milliseconds} How long a search waits for a server */
const ANSWER_MS = 4000;
/** @limit Servers in one search */
const MOST_SERVERS = 256;
const MOST_MODELS = 500;

/** A server, as it answered. */
export interface FoundServer {
  name: string;
  url: string;
  kind?: HostKind;
  models: string[];
  fingerprint?: string;
}

export interface Search {
  scan: boolean;
  /** Of this machine's own sharing server, which is not worth finding. */
  ownFingerprint?: string;
  signal: AbortSignal;
  onFound: (found: FoundHost) => void;
}

export async function discover(hosts: Hosts, { signal, ownFingerprint, ...search }: Search): Promise<Discovery> {
  const found: FoundHost[] = [];
  const isTaken = (name: string): boolean => Boolean(hosts.find(name)) || found.some((other) => other.name === name);
  const probes = new Probes(hosts.identify, signal, (server) => {
    const { fingerprint, ...shown } = server;
    if (fingerprint && fingerprint === ownFingerprint) return;
    const known = hosts.all().filter(({ record }) => record.accepted);
    const knownAs = known.find(({ record }) =>
      fingerprint ? record.fingerprint === fingerprint : record.url === shown.url,
    )?.name;
    const moved = knownAs ? undefined : known.find((host) => mayHaveMoved(host, server))?.record;
    const hint = moved && { resembles: moved.name, limits: { slots: moved.slots, context: moved.context } };
    found.push({ ...shown, name: fingerprint ? shown.name : freeName(shown.name, isTaken), knownAs, ...hint });
    search.onFound(found.at(-1)!);
  });

  const subnets = discoveryIsOn() ? localSubnets() : [];
  const onOpen = (address: string, port: number): void =>
    probes.add({ type: port === SHARING_PORT ? SERVICE_TYPE : 'http', name: '', addresses: [address], port });
  const [present] = await Promise.all([
    search.scan ? scan(subnets, onOpen, signal) : undefined,
    browse(SERVICE_TYPES, (announcement) => probes.add(announcement)),
  ]);
  await probes.settled();
  const empty = { discoveryIsOn: discoveryIsOn(), onNetwork: subnets.length > 0, present };
  const causesFor = (reader: 'terminal' | 'window'): string[] =>
    found.length > 0 ? [] : whyNothingFound(empty, process.platform, reader);
  return { found, causes: causesFor('terminal'), plainCauses: causesFor('window') };
}

export async function findHomeswarms(
  hosts: Hosts,
  signal: AbortSignal,
  onServer: (server: FoundServer) => void,
): Promise<void> {
  const probes = new Probes(hosts.identify, signal, onServer);
  await browse([SERVICE_TYPE], (announcement) => probes.add(announcement));
  await probes.settled();
}

/** The name is only a claim. The fingerprint is proved by the handshake. */
export async function greet(url: string, signal: AbortSignal): Promise<FoundServer & { fingerprint: string }> {
  const agent = new PinnedAgent();
  const { name } = await ask({ url, agent }, 'hello', {}, { signal }).finally(() => agent.destroy());
  return { name: plainName(name), url, kind: 'homeswarm', models: [], fingerprint: agent.fingerprint! };
}

/** Asks each possible server once what it is, and reports each real one once. */
class Probes {
  readonly #asked = new Map<string, Promise<void>>();
  readonly #reported = new Set<string>();

  constructor(
    private readonly identify: Identify,
    private readonly signal: AbortSignal,
    private readonly onServer: (server: FoundServer) => void,
  ) {}

  add(announcement: Announcement): void {
    const key = `${announcement.addresses[0]}:${announcement.port}`;
    if (!this.#asked.has(key) && this.#asked.size < MOST_SERVERS) this.#asked.set(key, this.#probe(announcement));
  }

  async settled(): Promise<void> {
    await Promise.all(this.#asked.values());
  }

  async #probe({ type, name, addresses, port }: Announcement): Promise<void> {
    const timeout = AbortSignal.timeout(ANSWER_MS);
    const signal = AbortSignal.any([this.signal, timeout]);
    for (const address of addresses) {
      const asking =
        type === SERVICE_TYPE
          ? greet(`https://${address}:${port}`, signal)
          : describe(this.identify, `http://${address}:${port}`, type, name, signal);
      const server = await asking.catch(() => undefined);
      if (timeout.aborted) return;
      if (!server) continue;
      const identity = server.fingerprint ?? server.url;
      if (!this.#reported.has(identity)) this.onServer(server);
      return void this.#reported.add(identity);
    }
  }
}

async function describe(
  identify: Identify,
  url: string,
  type: string,
  announced: string,
  signal: AbortSignal,
): Promise<FoundServer> {
  const nameAs = (kind: string): string => plainName(announced || `${kind}-${new URL(url).hostname.split('.')[3]}`);
  try {
    const driver = await identify({ url }, signal);
    const models = (await driver.listModels(signal)).slice(0, MOST_MODELS).map(({ name }) => clip(`${name}`, 200));
    return { name: nameAs(driver.kind), url, kind: driver.kind, models };
  } catch (error) {
    // Routers and printers ask for a password too, but they do so on the ports of web pages.
    const mayBeWebPage = type === 'http' && (announced !== '' || url.endsWith(':8080'));
    if ((error as { status?: number }).status !== 401 || mayBeWebPage) throw error;
    return { name: nameAs('server'), url, models: [] };
  }
}

/** Only a hint for the user: any machine can copy a list of models. */
function mayHaveMoved({ up, place, record, models }: Host, server: FoundServer): boolean {
  if (up || place !== 'lan' || record.fingerprint || !models?.length) return false;
  const sorted = (names: string[]): string => names.toSorted().join('\n');
  return sorted(models.map(({ name }) => name)) === sorted(server.models);
}
