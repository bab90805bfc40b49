import { HomeswarmError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import { formatCount, quoteArgument } from '../../contract/text.ts';
import { serverRoot } from '../../platform/address.ts';
import type { StoreDeps } from '../store/deps.ts';
import type { Driver } from './driver.ts';
import { Host, type HostRecord } from './host.ts';
import { identify, type Identify, type Recognizer } from './identify.ts';

export const LOCAL_HOST = 'local';

export const DEFAULT_PORTS = {
  ollama: 11434,
  'llama-server': 9931,
  'llama-server-8080': 8080,
  lmstudio: 1234,
  vllm: 8000,
};

export const discoveryIsOn = (): boolean => process.env.HOMESWARM_DISCOVERY?.toLowerCase() !== 'off';

interface Row {
  name: string;
  url: string;
  sealed_key: string | null;
  slots: number | null;
  context: number | null;
  source: HostRecord['source'];
  accepted: number;
  fingerprint: string | null;
}

/** Every host that we know: the stored ones, our own, and those that answer on this machine's default ports. */
export class Hosts {
  readonly identify: Identify;
  readonly #known = new Map<string, Host>();
  readonly #removed = new Set<string>();
  readonly #onDefaultPorts: Host[];

  constructor(
    private readonly deps: StoreDeps,
    kinds: Recognizer[],
    discovery: boolean,
  ) {
    this.identify = (endpoint, signal) => identify(kinds, endpoint, signal);
    for (const { name, url, source, ...row } of deps.database.all<Row>('SELECT * FROM hosts ORDER BY rowid')) {
      const apiKey = row.sealed_key === null ? undefined : deps.vault.open(row.sealed_key);
      const limits = { slots: row.slots ?? undefined, context: row.context ?? undefined };
      const trust = { accepted: row.accepted === 1, fingerprint: row.fingerprint ?? undefined };
      this.#known.set(name, this.#create({ name, url, source, apiKey, ...limits, ...trust }));
    }
    this.#onDefaultPorts = Object.entries(discovery ? DEFAULT_PORTS : {}).map(([name, port]) =>
      this.#create({ name, url: `http://localhost:${port}`, source: 'found', accepted: true }),
    );
  }

  /** Once each has been probed, or with `refresh` probed anew. */
  async probed(refresh = false): Promise<Host[]> {
    await this.refresh((host) => refresh || !host.probed);
    return this.all();
  }

  /** In the order they were added. */
  all(): Host[] {
    return [...this.#known.values(), ...this.#candidates().filter((host) => host.models !== null)];
  }

  find(name: string): Host | undefined {
    return this.all().find((host) => host.name === name);
  }

  /** Probes all at once, so that one silent host delays no other. */
  async refresh(which: (host: Host) => boolean = () => true): Promise<void> {
    await Promise.all(this.probes(which));
  }

  probes(which: (host: Host) => boolean): Promise<void>[] {
    return [...this.#known.values(), ...this.#candidates()].filter(which).map((host) => host.probe());
  }

  /**
   * Whether a backend that is unknown may only be late. After a restart, here or on a paired machine, a server may
   * not have listed its models yet.
   */
  mayYetList(backend: string): boolean {
    const [host = '', model] = backend.split('/');
    const hosts = [...this.#known.values(), ...this.#candidates()];
    // A model's own name may hold a slash, as in Qwen/Qwen3-8B.
    const namesHost = model !== undefined && (this.#removed.has(host) || hosts.some(({ name }) => name === host));
    return hosts.some(
      ({ name, models, record }) =>
        (name === host || !namesHost) && record.accepted && (record.fingerprint ? !models?.length : models === null),
    );
  }

  addBuiltin(driver: Driver): Host {
    const record: HostRecord = { name: LOCAL_HOST, url: 'http://127.0.0.1', source: 'builtin', accepted: true };
    const host = this.#create(record, driver);
    this.#known.set(LOCAL_HOST, host);
    return host;
  }

  /** Adds a host or replaces the one of that name, and probes it once. A host that is down is still stored. */
  async save(given: HostRecord): Promise<Host> {
    const record = tidied(given);
    const { name, url, apiKey, slots, context, source, accepted, fingerprint } = record;
    // The database, because hosts that are still being probed count too.
    const sql = 'SELECT count(*) AS count FROM hosts WHERE name != ?';
    const others = this.deps.database.get<{ count: number }>(sql, name)!;
    if (others.count >= LIMITS.hosts) {
      throw new HomeswarmError('too_large', `There may be ${formatCount(LIMITS.hosts)} hosts. Remove one first.`);
    }
    this.deps.database.run(
      `INSERT INTO hosts VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (name)
       DO UPDATE SET url = ?2, sealed_key = ?3, slots = ?4, context = ?5, source = ?6, accepted = ?7, fingerprint = ?8`,
      ...[name, url, apiKey && this.deps.vault.seal(apiKey), slots, context, source, Number(accepted), fingerprint],
    );
    const host = this.#create(record);
    await host.probe();
    this.#known.set(name, host);
    this.#announce();
    return host;
  }

  /** Asks a host what it has, and stores nothing. */
  async test(given: HostRecord): Promise<Host> {
    const host = new Host(tidied(given), () => undefined, this.identify);
    await host.probe();
    return host;
  }

  /** A client's host. It keeps the user's acceptance only while the address stays the one that was accepted. */
  async register(name: string, url: string, apiKey?: string): Promise<Host> {
    const known = this.find(name);
    // Clients register at each start, and replacing a host ends its running calls.
    if (known?.record.accepted && isAsGiven(known.record, url, apiKey)) return known.probe().then(() => known);
    refuseUsersOwn(known?.record, 'change', `add ${quoteArgument(name)} URL`);
    const before = known && sameAddress(known.record.url, url) ? known.record : undefined;
    const kept = { apiKey: apiKey || before?.apiKey, accepted: before?.accepted ?? false };
    const host = await this.save({ name, url, source: 'registered', ...kept });
    if (!kept.accepted)
      this.#askUser(`A client wants to send prompts to ${host.record.url}. Accept the host "${name}" to let it.`);
    return host;
  }

  /** Removes a host that a client registered. */
  unregister(name: string): boolean {
    refuseUsersOwn(this.find(name)?.record, 'remove', `remove ${quoteArgument(name)}`);
    return this.remove(name);
  }

  /**
   * An edit from the drop-in's dashboard, which anyone with its key may use. What the host has is kept, and its key
   * must not go to an address that the user has not seen. So such a change waits, and the host works on as it is.
   */
  async propose(name: string, url: string, apiKey?: string): Promise<Host> {
    const host = this.find(name);
    if (!host || host.record.fingerprint || host.record.source === 'builtin') return this.register(name, url, apiKey);
    const { record } = host;
    const losesKey = record.apiKey && !apiKey && !sameAddress(record.url, url);
    host.proposal = undefined;
    if (isAsGiven(record, url, apiKey) || (record.source === 'registered' && !losesKey))
      return this.register(name, url, apiKey);
    host.proposal = { url: serverRoot(url), apiKey: apiKey || record.apiKey };
    this.#askUser(`The dashboard wants to change the host "${name}", to ${host.proposal.url}. Accept it to let it.`);
    this.#announce();
    return host;
  }

  /** Lets prompts go to a host, at its proposed address if it has one. */
  accept(name: string): Promise<Host> {
    const host = this.find(name);
    if (!host) throw unknownHost(name);
    const { record, proposal } = host;
    if (record.accepted && !proposal) return Promise.resolve(host);
    const source = record.source === 'found' ? 'added' : record.source;
    return this.save({ ...record, ...proposal, source, accepted: true });
  }

  decline(name: string): void {
    const host = this.find(name);
    if (!host) throw unknownHost(name);
    host.proposal = undefined;
    this.#announce();
  }

  remove(name: string): boolean {
    const { database, settings } = this.deps;
    refuseBuiltin(name);
    const host = this.find(name);
    if (!host) return false;
    if (host.record.source === 'found') settings.set({ ignoredHosts: [...settings.current.ignoredHosts, name] });
    database.run('DELETE FROM hosts WHERE name = ?', name);
    this.#known.delete(name);
    this.#removed.add(name);
    this.#announce();
    return true;
  }

  /** The default ports that no stored host has taken over and the user has not removed. */
  #candidates(): Host[] {
    return this.#onDefaultPorts.filter(
      (candidate) =>
        !this.deps.settings.current.ignoredHosts.includes(candidate.name) &&
        !this.#known.has(candidate.name) &&
        ![...this.#known.values()].some(
          (host) => host.record.accepted && host.place === 'this machine' && host.port === candidate.port,
        ),
    );
  }

  #create(record: HostRecord, driver?: Driver): Host {
    let wasUp: boolean | undefined;
    const onChange = ({ name, up, models, failure }: Host): void => {
      if (record.source === 'found' && models === null) return;
      if (up !== wasUp)
        this.deps.logger[up ? 'info' : 'warn']({ host: name, error: failure?.text }, `host ${up ? 'up' : 'down'}`);
      wasUp = up;
      this.#announce();
    };
    return new Host(record, onChange, this.identify, driver);
  }

  #askUser(message: string): void {
    this.deps.events.emit({ type: 'attention', topic: 'hosts', message });
  }

  #announce(): void {
    this.deps.events.emit({ type: 'changed', topic: 'hosts' });
  }
}

export const unknownHost = (name: string): HomeswarmError =>
  new HomeswarmError(
    'not_found',
    `There is no host named ${quoteArgument(name)}. \`homeswarm hosts list\` shows them.`,
    { plain: { text: `There is no host named ${name} any more.` } },
  );

function tidied(given: HostRecord): HostRecord {
  const record = { ...given, url: serverRoot(given.url), apiKey: given.apiKey?.trim() || undefined };
  refuseBuiltin(record.name);
  if (!record.apiKey || /^[\x20-\x7e]+$/.test(record.apiKey)) return record;
  throw new HomeswarmError('invalid', 'The API key holds a line break or a non-ASCII character. Copy it again.');
}

export const addressOf = (url: string): string => serverRoot(url).replace('//localhost', '//127.0.0.1');

const sameAddress = (one: string, other: string): boolean => addressOf(one) === addressOf(other);

const isAsGiven = (record: HostRecord, url: string, apiKey?: string): boolean =>
  record.source !== 'builtin' &&
  !record.fingerprint &&
  sameAddress(record.url, url) &&
  (!apiKey || apiKey.trim() === record.apiKey);

/** Every host but one that a client registered is the user's. */
function refuseUsersOwn(record: HostRecord | undefined, verb: string, command: string): void {
  if (!record || record.source === 'registered') return;
  refuseBuiltin(record.name);
  const problem = `${record.name} is ${record.fingerprint ? 'a paired machine' : "the user's own host"}, so no client may ${verb} it.`;
  const remedy =
    record.fingerprint && verb === 'change' ? 'Choose another name.' : `The user can, with: homeswarm hosts ${command}`;
  throw new HomeswarmError('refused', problem, { remedy });
}

function refuseBuiltin(name: string): void {
  if (name !== LOCAL_HOST) return;
  throw new HomeswarmError('invalid', `"${LOCAL_HOST}" is Homeswarm's own runtime. Choose another host name.`);
}
