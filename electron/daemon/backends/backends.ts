import { HomeswarmError } from '../../contract/errors.ts';
import type { BackendStatus, ModelInfo } from '../../contract/host.ts';
import { clip, quoteArgument } from '../../contract/text.ts';
import type { SettingsStore } from '../store/settings.ts';
import type { Host } from './host.ts';
import type { Hosts } from './hosts.ts';
import { suitability } from './ranking.ts';

export const DO_IT_YOURSELF = 'Do this work yourself for now.';

export interface Backend {
  /** `<host>/<model>` */
  name: string;
  host: Host;
  model: ModelInfo;
}

export interface Wish {
  /** A backend, a host or a model. Without it, any chat model that is not in the cloud. */
  name?: string;
  /** Backends for which this holds come first. */
  prefer?: (backend: Backend) => boolean;
}

/** Nothing can take this work now, though that may change. */
export class NoBackend extends HomeswarmError {
  constructor(message: string) {
    super('unavailable', `${message} ${DO_IT_YOURSELF}`);
  }
}

/** Decides which model a call goes to. */
export class Backends {
  constructor(
    private readonly hosts: Hosts,
    private readonly settings: SettingsStore,
  ) {}

  all(): Backend[] {
    return this.hosts
      .all()
      .flatMap((host) => (host.models ?? []).map((model) => ({ name: `${host.name}/${model.name}`, host, model })));
  }

  statuses(): BackendStatus[] {
    const defaultName = this.best({})?.name;
    return this.all().map((backend) => {
      const { name, host, model } = backend;
      const where = { host: host.name, url: host.record.url, onThisMachine: host.place === 'this machine' };
      const switched = this.settings.current.backendSwitches[name];
      return { name, ...where, model, switched, problem: this.problemWith(backend), isDefault: name === defaultName };
    });
  }

  /** Why no work can go there now. */
  problemWith({ name, host, model }: Backend): string | undefined {
    const problem = this.problemWithHost(host);
    if (problem) return problem;
    if (this.settings.current.backendSwitches[name] === 'off') return `The user switched ${name} off.`;
    return model.abilities.includes('chat') ? model.problem : `${name} is not a chat model.`;
  }

  problemWithHost(host: Host): string | undefined {
    if (!host.record.accepted) {
      return `Host ${host.name} waits for the user to accept it: \`homeswarm hosts accept ${quoteArgument(host.name)}\`.`;
    }
    if (this.settings.current.paused && host.place === 'this machine') return 'The user paused Homeswarm.';
    return host.up ? undefined : `Host ${host.name} is down. ${host.lastError ?? ''}`.trim();
  }

  /** The best usable backend by what is known now. */
  best({ name, prefer }: Wish): Backend | undefined {
    const score = (backend: Backend): number =>
      (prefer?.(backend) ? 1000 : 0) +
      (backend.name === this.settings.current.defaultBackend ? 100 : 0) +
      (this.settings.current.backendSwitches[backend.name] === 'on' ? 50 : 0) +
      suitability(backend.model);
    return this.matching(name)
      .filter((backend) => !this.problemWith(backend))
      .reduce<Backend | undefined>((best, next) => (!best || score(next) > score(best) ? next : best), undefined);
  }

  /** The same, but it looks at the hosts again before it gives up: one may just have started. */
  async choose(wish: Wish): Promise<Backend> {
    const named = this.#hostNamedIn(wish.name);
    const concerned = (host: Host): boolean => !named || host === named;
    await this.hosts.refresh((host) => concerned(host) && !host.probed && host.place === 'this machine');
    if (!this.best(wish)) {
      const probes = this.hosts.probes(concerned);
      // The first host that can do the work ends the wait for silent ones.
      const firstUsable = new Promise<void>((resolve) => {
        for (const probe of probes) void probe.then(() => this.best(wish) && resolve());
      });
      await Promise.race([Promise.all(probes), firstUsable]);
    }
    const backend = this.best(wish);
    if (backend) return backend;
    throw wish.name ? this.#whyNot(wish.name) : this.#whyNone();
  }

  /** A cloud model is matched only by its full name or its host's, so none is used by accident. */
  matching(name?: string): Backend[] {
    const all = this.all();
    if (!name) return all.filter(({ model }) => !model.cloud);
    const spellings = [name, `${name}:latest`].map((spelling) => spelling.toLowerCase());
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

  #whyNot(name: string): HomeswarmError {
    const [backend] = this.matching(name);
    const host = this.#hostNamedIn(name);
    const problem = backend ? this.problemWith(backend) : host && this.problemWithHost(host);
    if (problem) return new NoBackend(problem);
    const usable = this.all().filter((other) => !this.problemWith(other));
    const choices = clip(usable.map((other) => other.name).join(', '), 600);
    const remedy = usable.length > 0 ? `Leave it out, or use one of: ${choices}` : `None is usable. ${DO_IT_YOURSELF}`;
    return new HomeswarmError('not_found', `unknown backend "${name}". ${remedy}`);
  }

  #whyNone(): NoBackend {
    const problems = new Set([
      ...this.hosts.all().flatMap((host) => (host.models?.length === 0 ? [] : (this.problemWithHost(host) ?? []))),
      ...this.all().map((backend) => this.problemWith(backend) ?? `${backend.name} is used only when a call names it.`),
    ]);
    if (problems.size > 0) return new NoBackend(`No local model is usable. ${clip([...problems].join(' '), 800)}`);
    return new NoBackend(
      'no backends configured. The user can get a model in the Homeswarm window or with `homeswarm models pull`, start Ollama, or run `homeswarm hosts add NAME URL`.',
    );
  }
}
