import type { PoolMembership } from '../../contract/backend.ts';
import { HomeswarmError } from '../../contract/errors.ts';
import type { Plain } from '../../contract/plain.ts';
import { sum } from '../../contract/sum.ts';
import { clip } from '../../contract/text.ts';
import type { SettingsStore } from '../store/settings.ts';
import type { Backend, Host } from './host.ts';
import type { Hosts } from './hosts.ts';
import { spellingsOf } from './model-names.ts';
import { obstacle, obstacleAtHost, obstacleAtModel, together, type Obstacle } from './obstacles.ts';
import { choiceFor, formPool, isMuchSmaller } from './pool.ts';
import { suitability } from './ranking.ts';

export interface Requirements {
  /** A backend, a host or a model. Without it, any chat model that is not in the cloud. */
  name?: string;
  /** Backends for which this holds come first. */
  prefer?: (backend: Backend) => boolean;
  /** Backends for which this does not hold are treated as unknown. */
  only?: (backend: Backend) => boolean;
  /** The call is not a chat, so any model may be tried. */
  anyAbility?: boolean;
  /** The call holds images, which a server may drop without a word when its model cannot see. */
  mustSee?: boolean;
  /** The prompt has proved too long for any context below this. */
  leastContext?: number;
}

export const canSee = ({ model }: Backend): boolean => model.abilities.includes('vision');

/** What keeps a backend from doing the call, however long it waits. */
function lackOf(backend: Backend, { mustSee, leastContext = 0 }: Requirements): string | undefined {
  if (mustSee && !canSee(backend)) return 'cannot see images';
  return backend.model.context < leastContext ? 'has too little context' : undefined;
}

/** Nothing can take this work now, though that may change. */
export class NoBackend extends HomeswarmError {
  constructor({ message, plain }: Obstacle) {
    super('unavailable', message, { reason: 'no_backend', plain });
  }
}

/** Decides which model a call goes to. */
export class Backends {
  constructor(
    private readonly hosts: Hosts,
    private readonly settings: SettingsStore,
  ) {}

  all(only: Requirements['only'] = () => true): Backend[] {
    return this.hosts
      .all()
      .flatMap((host) => (host.models ?? []).map((model) => ({ name: `${host.name}/${model.name}`, host, model })))
      .filter(only);
  }

  /** Why no work can go there now. */
  obstacleTo(backend: Backend, anyAbility = false): Obstacle | undefined {
    const { current } = this.settings;
    return obstacleAtHost(backend.host, current) ?? obstacleAtModel(backend, current, anyAbility);
  }

  problemWith(backend: Backend, anyAbility = false): string | undefined {
    return this.obstacleTo(backend, anyAbility)?.message;
  }

  problemWithHost(host: Host): string | undefined {
    return obstacleAtHost(host, this.settings.current)?.message;
  }

  /** The best usable backend by what is known now. */
  best(requirements: Requirements): Backend | undefined {
    return this.#ranked(requirements)[0];
  }

  /** The backends that may take a call, with the best first. None is much weaker than that one. */
  poolFor(requirements: Requirements): Backend[] {
    const ranked = this.#ranked(requirements);
    if (ranked.length <= 1) return ranked;
    const pool = formPool(ranked, this.settings.current.pool);
    return ranked.filter(
      (backend, at) => at === 0 || (pool.get(backend)!.member && pool.get(backend)!.chosen !== 'out'),
    );
  }

  /** Where each known backend stands for calls that name none. */
  memberships(): Map<string, PoolMembership> {
    const ranked = this.#ranked({});
    const usable = new Map([...formPool(ranked, this.settings.current.pool)].map(([{ name }, is]) => [name, is]));
    const outside = (backend: Backend): PoolMembership => {
      const chosen = this.#choiceFor(backend);
      const reason = chosen === 'out' ? 'You took it out.' : this.obstacleTo(backend)?.plain.text;
      return { member: false, chosen, reason: reason ?? 'It is in the cloud, so a call must name it.' };
    };
    return new Map(this.all().map((backend) => [backend.name, usable.get(backend.name) ?? outside(backend)]));
  }

  /** Calls that all hosts together can run at once. */
  totalSlots(): number {
    return sum(this.hosts.all().map(({ models }) => Math.max(0, ...(models ?? []).map(({ slots }) => slots))));
  }

  /** The user made it the default or ticked it, so speed does not overrule it. */
  isFavourite({ name }: Backend): boolean {
    const { defaultBackend, backendSwitches } = this.settings.current;
    return name === defaultBackend || backendSwitches[name] === 'on';
  }

  /** One of the user's hosts has not answered since the daemon started, so it may have any model. */
  hasUnseenHost(): boolean {
    return this.hosts
      .all()
      .some(({ models, record }) => models === null && record.accepted && record.source !== 'builtin');
  }

  /** Whether a backend could do the call, now or once its host is no longer down or paused. */
  async hasOneFor(requirements: Requirements): Promise<boolean> {
    await this.hosts.probed();
    return this.matching(requirements.name).some(
      (backend) =>
        backend.host.record.accepted &&
        !obstacleAtModel(backend, this.settings.current) &&
        !lackOf(backend, requirements),
    );
  }

  /** Whether what `choosePool` threw may pass with time. */
  isWorthWaiting({ name }: Requirements, error: unknown): error is HomeswarmError {
    const isUnknown = error instanceof HomeswarmError && error.code === 'not_found';
    return error instanceof NoBackend || (isUnknown && this.hosts.mayYetList(name!));
  }

  /** A much larger model that would have had the call, were its host not down or paused. */
  missedBy(backend: Backend, among: Backend[]): Backend | undefined {
    if (this.#choiceFor(backend) === 'in' || this.isFavourite(backend)) return undefined;
    return among.find(
      (other) =>
        isMuchSmaller(backend, other) &&
        other.host.record.accepted &&
        // A paired machine that is paused still answers, and says so of each model.
        (this.problemWithHost(other.host) || (other.host.record.fingerprint && other.model.problem)) &&
        this.settings.current.backendSwitches[other.name] !== 'off' &&
        this.#score(other, {}) > this.#score(backend, {}),
    );
  }

  /** A much larger model that the default goes before only because it is in memory already. */
  passedOver(): Backend | undefined {
    const [best, ...others] = this.#ranked({});
    if (!best?.model.loaded || this.isFavourite(best)) return undefined;
    const unloaded = this.#score({ ...best, model: { ...best.model, loaded: false } }, {});
    return others.find((other) => isMuchSmaller(best, other) && this.#score(other, {}) > unloaded);
  }

  #ranked(requirements: Requirements): Backend[] {
    const usable = this.matching(requirements.name, requirements.only).filter(
      (backend) => !this.problemWith(backend, requirements.anyAbility) && !lackOf(backend, requirements),
    );
    if (usable.length <= 1) return usable;
    const scores = new Map(usable.map((backend) => [backend, this.#score(backend, requirements)]));
    return usable.sort((a, b) => scores.get(b)! - scores.get(a)!);
  }

  #score(backend: Backend, { prefer }: Requirements): number {
    const { defaultBackend, backendSwitches } = this.settings.current;
    return (
      (prefer?.(backend) ? 1000 : 0) +
      (backend.name === defaultBackend ? 100 : 0) +
      (backendSwitches[backend.name] === 'on' ? 50 : 0) -
      (this.#choiceFor(backend) === 'out' ? 200 : 0) +
      suitability(backend.model)
    );
  }

  async choose(requirements: Requirements): Promise<Backend> {
    return (await this.choosePool(requirements))[0]!;
  }

  /** Like `poolFor`, but it looks at the hosts again before it gives up: one may just have started. */
  async choosePool(requirements: Requirements): Promise<Backend[]> {
    const named = this.#hostNamedIn(requirements.name);
    const concerned = (host: Host): boolean => !named || host === named;
    const firstLooks = this.hosts.probes((host) => concerned(host) && !host.probed && host.place === 'this machine');
    if (firstLooks.length > 0) await Promise.all(firstLooks);
    let pool = this.poolFor(requirements);
    if (pool.length === 0) {
      const probes = this.hosts.probes(concerned);
      // The first host that can do the work ends the wait for silent ones.
      const firstUsable = new Promise<void>((resolve) => {
        for (const probe of probes) void probe.then(() => this.best(requirements) && resolve());
      });
      await Promise.race([Promise.all(probes), firstUsable]);
      pool = this.poolFor(requirements);
    }
    if (pool.length > 0) return pool;
    const unfit = this.best({ ...requirements, mustSee: false, leastContext: 0 });
    if (unfit)
      throw new NoBackend(
        obstacle(`${unfit.name} ${lackOf(unfit, requirements)}, and no model that would do is usable now.`, {
          mend: 'get_model',
        }),
      );
    throw requirements.name ? this.#whyNot(requirements.name, requirements) : this.whyNone(requirements);
  }

  /** A cloud model is matched only by its full name or its host's, so none is used by accident. */
  matching(name?: string, only?: Requirements['only']): Backend[] {
    const all = this.all(only);
    if (!name) return all.filter((backend) => !backend.model.cloud && this.#choiceFor(backend) !== 'out');
    const spellings = spellingsOf(name);
    const rules: ((backend: Backend) => boolean)[] = [
      (backend) => backend.name === name,
      (backend) => spellings.includes(backend.name.toLowerCase()),
      ({ host, model }) => host.name === name && (host.place === 'cloud' || !model.cloud),
      ({ model }) => spellings.includes(model.name.toLowerCase()) && !model.cloud,
    ];
    return rules.map((rule) => all.filter(rule)).find((matches) => matches.length > 0) ?? [];
  }

  #hostNamedIn(name?: string): Host | undefined {
    return name ? this.hosts.find(name.split('/')[0]!) : undefined;
  }

  #choiceFor(backend: Backend): 'in' | 'out' | undefined {
    return choiceFor(backend, this.settings.current.pool);
  }

  #whyNot(name: string, { only, anyAbility }: Requirements): HomeswarmError {
    const [backend] = this.matching(name, only);
    const host = only ? undefined : this.#hostNamedIn(name);
    const problem = backend
      ? this.obstacleTo(backend, anyAbility)
      : host && obstacleAtHost(host, this.settings.current);
    if (problem) return new NoBackend(problem);
    const usable = this.all(only).filter((other) => !this.problemWith(other, anyAbility));
    const choices = clip(usable.map((other) => other.name).join(', '), 600);
    const unknown = `unknown backend "${name}".`;
    const plain: Plain = { text: `There is no model named ${name}. Choose another.`, mend: 'open_models' };
    return usable.length > 0
      ? new HomeswarmError('not_found', `${unknown} Leave it out, or use one of: ${choices}`, {
          reason: 'unknown_backend',
          plain,
        })
      : new HomeswarmError('not_found', `${unknown} None is usable.`, { reason: 'no_backend', plain });
  }

  /** Why no backend can take a call that names none. */
  whyNone({ only }: Requirements): NoBackend {
    const { current } = this.settings;
    // Our own host lists nothing while it lacks llama-server, whatever has been downloaded since.
    const matters = ({ models, record, up }: Host): boolean =>
      models?.length !== 0 || (record.source === 'builtin' && !up);
    const hosts = only ? [] : this.hosts.all().filter(matters);
    const unnamed = ({ name }: Backend): Obstacle =>
      obstacle(`${name} is used only when a call names it.`, { mend: 'open_hosts' });
    return new NoBackend(
      together([
        ...hosts.flatMap((host) => obstacleAtHost(host, current) ?? []),
        ...this.all(only).map((backend) => this.obstacleTo(backend) ?? unnamed(backend)),
      ]),
    );
  }
}
