import type { BackendStatus, ConfiguredBackend } from '../../../contract/backend.ts';
import { HomeswarmError } from '../../../contract/errors.ts';
import type { HostStatus } from '../../../contract/host.ts';
import type { TaskStatus } from '../../../contract/task.ts';
import {
  backendFields,
  healthOf,
  hostFields,
  hostHealthOf,
  type Health,
} from '../../../daemon/features/hosts/tools.ts';
import { backendOn, findHost, hostAt, nameAfter } from '../../../daemon/hosts/configured-hosts.ts';
import type { Policy, ToolAnswer, ToolCall } from '../../../daemon/operations/operation.ts';
import { page, pageOf } from '../../../daemon/operations/paging.ts';
import { taskJson, thrownForAssistant } from '../../../daemon/operations/task-results.ts';
import type { Scheduler } from '../../../daemon/scheduler/scheduler.ts';
import type { TaskStore } from '../../../daemon/store/tasks.ts';
import type { TaskDeps } from '../../../daemon/tasks/deps.ts';
import type { LocalSwarmSettings } from '../settings.ts';
import { importStores, type OldStoresDeps } from './old-stores.ts';

type Deps = OldStoresDeps & TaskDeps & { taskStore: TaskStore; scheduler: Scheduler };

const TAKE_A_BACKEND = ['delegate_task', 'spawn_task', 'compact_context', 'spawn_agent_task', 'create_session'];
/** @limit Tasks in one list. A second text item gives the `offset` of the rest */
const LISTED_TASKS = 200;

/** The input of the tools that are answered here. */
interface Input {
  backend?: string;
  status?: TaskStatus;
  offset: number;
}

/** For a caller under `as local-swarm-mcp`, whose own backends come first and keep their names. */
export function localSwarmPolicy(settings: LocalSwarmSettings, deps: Deps): Policy {
  const view = new View(deps, JSON.parse(settings.backends ?? '[]') as ConfiguredBackend[]);
  return {
    wholeResults: true,
    agentsOnlyExplore: true,
    sealedServers: deps.vault.seal(settings.servers ?? '[]'),
    backendName: (name) => view.nameOf(name),
    async runTool(name, given, call, usual) {
      const input = given as Input;
      const notes = await importStores(deps, call.caller, settings);
      const named = TAKE_A_BACKEND.includes(name) ? { ...input, backend: await view.resolve(input.backend) } : input;
      const answer = await (view.handlers[name]?.(input, call) ?? usual(named));
      const result = typeof answer === 'string' ? { texts: [answer] } : answer;
      return { ...result, texts: [...result.texts, ...notes] };
    },
  };
}

/** The daemon's hosts and tasks, as one configuration sees them. */
class View {
  constructor(
    private readonly deps: Deps,
    private readonly configured: ConfiguredBackend[],
  ) {}

  readonly handlers: Record<string, (input: Input, call: ToolCall) => ToolAnswer | Promise<ToolAnswer>> = {
    list_backends: async ({ offset }, call) => {
      const own = this.configured.map(({ name, url, model, apiKey }) => {
        return { name, base_url: url, model, has_api_key: apiKey ? true : undefined };
      });
      const others = this.#others(await this.#backends()).filter(({ problem }) => !problem);
      return pageOf([...own, ...others.map(backendFields)], offset, call);
    },
    list_backend_hosts: async ({ offset }, call) => {
      const hosts = await this.#hosts(false);
      const listed = hosts.filter(({ name, source }) => source !== 'builtin' && !this.#isOwnHost(name));
      return pageOf(listed.map(hostFields), offset, call);
    },
    health_check: async ({ backend: name }) => {
      const hosts = await this.#hosts(true);
      const own = this.configured.filter((backend) => !name || backend.name === name);
      const report = await Promise.all(own.map((backend) => this.#healthOf(backend)));
      if (name && report.length > 0) return JSON.stringify(report);

      const wanted = this.deps.backends.matching(name).map((backend) => backend.name);
      const all = await this.#backends();
      const others = name ? all.filter((backend) => wanted.includes(backend.name)) : this.#others(all);
      const silent = hosts.filter((host) => !host.models && (name ? name === host.name : !this.#isOwnHost(host.name)));
      report.push(...others.map((backend) => healthOf({ ...backend, isDefault: false })), ...silent.map(hostHealthOf));
      if (name && report.length === 0) await this.deps.backends.choose({ name });
      return JSON.stringify(report);
    },
    list_tasks: ({ status, offset }, call) => {
      const { tasks, total } = this.deps.taskStore.list({ status, offset, limit: LISTED_TASKS });
      // Only those that fit the page are read.
      const whole = (id: string): unknown => JSON.parse(taskJson(this.deps.tasks.get(id), call));
      return page(
        tasks.map(({ id }) => ({ toJSON: () => whole(id) })),
        offset,
        total,
        call,
      );
    },
  };

  async resolve(name?: string): Promise<string | undefined> {
    const backend = name ? this.configured.find((each) => each.name === name) : this.configured[0];
    if (!backend) return name || undefined;
    if (backend.url) return backendOn(await hostAt(this.deps.hosts, backend), backend.model);
    throw new HomeswarmError('invalid', `Backend "${backend.name}" has no base_url. Add it to the config file.`);
  }

  async #healthOf({ name }: ConfiguredBackend): Promise<Health> {
    try {
      await this.deps.backends.choose({ name: await this.resolve(name) });
      return { name, healthy: true };
    } catch (error) {
      return { name, healthy: false, detail: thrownForAssistant(error) };
    }
  }

  nameOf(name: string): string {
    return this.configured.find((backend) => this.#standsFor(backend, name))?.name ?? name;
  }

  async #hosts(refresh: boolean): Promise<HostStatus[]> {
    return (await this.deps.hosts.probed(refresh)).map(this.deps.scheduler.statusOf);
  }

  #backends(): Promise<BackendStatus[]> {
    return this.deps.hosts.probed().then(() => this.deps.scheduler.statuses());
  }

  #standsFor(backend: ConfiguredBackend, name: string): boolean {
    const host = backend.url && findHost(this.deps.hosts, backend);
    return Boolean(host && backendOn(host, backend.model) === name);
  }

  /** Whether the host is there only because the configuration names its address. */
  #isOwnHost(name: string): boolean {
    return this.configured.some(
      (backend) =>
        backend.url && name.startsWith(nameAfter(backend.url)) && findHost(this.deps.hosts, backend)?.name === name,
    );
  }

  #others(backends: BackendStatus[]): BackendStatus[] {
    return backends.filter(({ host }) => !this.#isOwnHost(host));
  }
}
