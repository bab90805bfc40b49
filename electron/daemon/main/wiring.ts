import type { Stream } from '../../compat/stream/daemon/stream.ts';
import type { StartedBy } from '../../contract/daemon.ts';
import type { Events } from '../../platform/events.ts';
import type { Logger } from '../../platform/log.ts';
import { Provisioning } from '../engine/provisioning.ts';
import { startRuntime, type Runtime } from '../engine/runtime.ts';
import { runAgent, type AgentInput } from '../features/agent/agent.ts';
import { runAsk } from '../features/ask/ask.ts';
import { prepareAsk } from '../features/ask/prepare.ts';
import { runCalibration, type CalibrationInput } from '../features/calibration/calibrate.ts';
import type { Clients } from '../features/clients/clients.ts';
import { startClients } from '../features/clients/start.ts';
import { Colonies } from '../features/colonies/colonies.ts';
import { prepareSwarm, runSwarm } from '../features/colonies/run-swarm.ts';
import { runEdit, type EditInput } from '../features/edit/edit.ts';
import type { Sharing } from '../features/fleet/sharing/sharing.ts';
import { startFleet } from '../features/fleet/start.ts';
import { prepareCompact, runCompact } from '../features/prompt/compact.ts';
import { preparePrompt, runPrompt } from '../features/prompt/prompt.ts';
import { Conversations, type MessageInput } from '../features/sessions/conversation.ts';
import { Teams, type TeamTask } from '../features/teams/teams.ts';
import { Backends } from '../hosts/backends.ts';
import { discoveryIsOn, Hosts } from '../hosts/hosts.ts';
import { ModelCalls } from '../inference/model-calls.ts';
import { Relay } from '../inference/relay.ts';
import { Sizing } from '../inference/sizing.ts';
import { Backoff } from '../scheduler/backoff.ts';
import { Meters } from '../scheduler/meters.ts';
import { Scheduler } from '../scheduler/scheduler.ts';
import { Slots } from '../scheduler/slots.ts';
import { Speeds } from '../scheduler/speeds.ts';
import type { MetricDeps } from '../server/metrics-route.ts';
import type { Database } from '../store/database.ts';
import type { StoreDeps } from '../store/deps.ts';
import { LargeReads } from '../store/large-reads.ts';
import { OverheadStore } from '../store/overheads.ts';
import { PartResults } from '../store/part-results.ts';
import { SavedResults } from '../store/saved-results.ts';
import { Scratch } from '../store/scratch.ts';
import { Sessions } from '../store/sessions.ts';
import { SettingsStore } from '../store/settings.ts';
import { TaskStore } from '../store/tasks.ts';
import { Vault } from '../store/vault.ts';
import type { TaskDeps } from '../tasks/deps.ts';
import { refuseIfUsersOwn } from '../tasks/picked-files.ts';
import { readingRunner } from '../tasks/reading-tasks.ts';
import { Tasks } from '../tasks/tasks.ts';
import { ToolServers } from '../tool-servers/tool-servers.ts';
import { Grants } from '../workspace/grants/grants.ts';
import type { Stored } from '../workspace/reading/references.ts';
import { Journal } from '../workspace/writing/journal.ts';
import { DRIVERS } from './drivers.ts';
import { toolsFor } from './trial-tools.ts';

type Inference = Pick<
  Services,
  'backends' | 'sizing' | 'speeds' | 'meters' | 'slots' | 'scheduler' | 'modelCalls' | 'relay'
>;

export interface Services extends StoreDeps, TaskDeps, MetricDeps {
  relay: Relay;
  partResults: PartResults;
  scratch: Scratch;
  taskStore: TaskStore;
  sessions: Sessions;
  largeReads: LargeReads;
  overheads: OverheadStore;
  toolServers: ToolServers;
}

interface Features extends Runtime {
  colonies: Colonies;
  teams: Teams;
  conversations: Conversations;
  sharing: Sharing;
  stream: () => Promise<Stream>;
  clients: () => Promise<Clients>;
}

/** Everything that lies between a model call and the hosts. */
export function createInference(hosts: Hosts, settings: SettingsStore): Inference {
  const backends = new Backends(hosts, settings);
  const [sizing, speeds, backoff, meters] = [new Sizing(), new Speeds(), new Backoff(), new Meters()];
  const slots = new Slots(speeds);
  const scheduler = new Scheduler({ backends, settings, slots, speeds, backoff, meters });
  const modelCalls = new ModelCalls(backends, sizing, scheduler);
  const relay = new Relay({ hosts, backends, sizing, scheduler });
  return { backends, sizing, speeds, meters, slots, scheduler, modelCalls, relay };
}

/** What the features are built from. */
export function createServices(home: string, events: Events, logger: Logger, database: Database): Services {
  const settings = new SettingsStore(database, events);
  const base = { home, events, logger, database, settings, vault: new Vault(home) };
  const hosts = new Hosts(base, DRIVERS, discoveryIsOn());
  const inference = createInference(hosts, settings);
  const scratch = new Scratch(database, settings);
  const taskStore = new TaskStore(database, base.vault);
  const grants = new Grants(database, events, home, base.vault);
  const tasks = new Tasks(taskStore, events, logger, () => inference.backends.totalSlots(), grants);
  const stored: Stored = {
    scratch: (key) => scratch.get(key),
    task(id) {
      const task = tasks.get(id);
      refuseIfUsersOwn(task);
      return task;
    },
  };
  return {
    ...base,
    ...inference,
    ...{ hosts, scratch, taskStore, tasks, grants, stored },
    sessions: new Sessions(database),
    largeReads: new LargeReads(database),
    overheads: new OverheadStore(database),
    partResults: new PartResults(database),
    savedResults: new SavedResults(home, base.vault),
    toolServers: new ToolServers({ ...base, grants }),
    journal: new Journal(database, base.vault, (taskId, paths) => grants.uses.refuseClosed(taskId, paths)),
  };
}

/** Makes the features that keep state, and names what runs each kind of task. Each adds to `closers` how it stops. */
export function startFeatures(
  deps: Services,
  startedBy: StartedBy,
  resolveProxy: ((url: string) => Promise<string>) | undefined,
  closers: (() => unknown)[],
): Features {
  const provisioning = new Provisioning(deps, startedBy, resolveProxy);
  const runtime = startRuntime(deps, provisioning);
  const fleet = startFleet(deps, runtime);
  const colonies = new Colonies(deps);
  const teams = new Teams(deps);
  const conversations = new Conversations(deps);
  for (const part of [deps.grants, provisioning, runtime, fleet, deps.toolServers, teams])
    closers.push(() => part.close());
  let streaming: Promise<Stream> | undefined;
  const stream = (): Promise<Stream> =>
    (streaming ??= import('../../compat/stream/daemon/stream.ts').then((loaded) => new loaded.Stream(deps)));

  const { tasks, grants } = deps;
  grants.onWithdrawn(() => deps.toolServers.stopUngranted());
  tasks.define('prompt', readingRunner(deps, preparePrompt, runPrompt));
  tasks.define('compact', readingRunner(deps, prepareCompact, runCompact));
  tasks.define<AgentInput>('agent', (input, task) => runAgent(deps, input, task));
  tasks.define('ask', readingRunner(deps, prepareAsk, runAsk));
  tasks.define<EditInput>('edit', (input, task) => runEdit(deps, input, task));
  tasks.define<MessageInput>('message', (input, task) => conversations.run(input, task));
  tasks.define('swarm', readingRunner({ ...deps, colonies }, prepareSwarm, runSwarm));
  tasks.define<CalibrationInput>('calibration', (input, task) => runCalibration({ ...deps, toolsFor }, input, task));
  tasks.define<TeamTask>('team', (input, task) => teams.runTask(input, task));

  return { ...runtime, colonies, teams, conversations, stream, sharing: fleet.sharing, clients: startClients(deps) };
}
