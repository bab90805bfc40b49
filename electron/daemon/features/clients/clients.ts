import { existsSync, mkdirSync, rmSync, watch, type FSWatcher } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  CARRIED_VARIABLES,
  CLIENT_IDS,
  CLIENT_MARKER,
  CLIENT_NAMES,
  type ClientChange,
  type ClientId,
  type ClientSnippet,
  type ClientStatus,
  type ClientVariables,
  type FileChange,
} from '../../../contract/client.ts';
import { HomeswarmError } from '../../../contract/errors.ts';
import { isLink, readConfig, Unreadable } from '../../../platform/client-configs/config-file.ts';
import {
  launcherOf,
  missingPart,
  thisInstallation,
  writeShim,
  type Launch,
} from '../../../platform/client-configs/launcher.ts';
import { locate, type Location } from '../../../platform/client-configs/locations.ts';
import { thisMachine } from '../../../platform/client-configs/machine.ts';
import { SHAPES } from '../../../platform/client-configs/shapes.ts';
import { connectedFile, connectedFolder } from '../../../platform/connected-clients.ts';
import { realPath } from '../../../platform/paths.ts';
import type { StoreDeps } from '../../store/deps.ts';
import { Config } from './config.ts';
import { applyEdits, configEdits, describeEdit, type AppliedEdit, type Edit } from './edits.ts';
import { noLargeReads, pluginEdits } from './plugin.ts';
import { listTools } from './probe.ts';
import { hashOf, originalOf, readRegistry, undoFor, updateRegistry } from './registry.ts';
import { skillEdits, skillText } from './skill.ts';
import { statusOf, usesHome } from './status.ts';

// A client may be halfway through saving its config.
const REREAD_AFTER_MS = 300;

export type ClientDeps = Pick<StoreDeps, 'home' | 'events' | 'logger'>;

export interface ClientChoice {
  id: ClientId;
  variables?: ClientVariables;
}

/** What comes with the entry. Without `largeReads`, the hook stays as it is. */
export interface Extras {
  skill: boolean;
  largeReads?: boolean;
}

interface Target extends Location {
  id: ClientId;
  variables: ClientVariables;
}

interface Addition {
  configs: { before: Config; after: Config }[];
  edits: Edit[];
}

/** Puts our entry into clients and takes it out. */
export class Clients {
  #watcher?: FSWatcher;

  constructor(private readonly deps: ClientDeps) {}

  list(variables?: ClientVariables): ClientStatus[] {
    return CLIENT_IDS.map((id) => this.#status({ id, variables }));
  }

  async preview(choice: ClientChoice, action: 'add' | 'remove', extras: Extras): Promise<FileChange[]> {
    const target = this.#target(choice);
    const edits = await patiently(() =>
      action === 'add' ? this.#addition(target, extras).edits : this.#removal(target),
    );
    return edits.map(describeEdit);
  }

  async add(choice: ClientChoice, extras: Extras): Promise<ClientChange> {
    const target = this.#target(choice);
    const planned = await patiently(() => this.#addition(target, extras));
    const tools = await toolsOf(planned.configs.map(({ after }) => after.launch!));
    const isCurrent = (): boolean => planned.edits.every(({ path, before }) => readConfig(path, Infinity) === before);
    const applied = await patiently(() =>
      this.#register(target, isCurrent() ? planned : this.#addition(target, extras)),
    );
    return { client: this.#status(target), changes: applied.map(describeEdit), tools };
  }

  async remove(choice: ClientChoice): Promise<ClientChange> {
    const target = this.#target(choice);
    const applied = await patiently(() => this.#apply(target.id, this.#removal(target)));
    updateRegistry(this.deps.home, ({ configs }) => target.files.forEach((path) => delete configs[path]));
    this.#changed();
    return { client: this.#status(target), changes: applied.map(describeEdit) };
  }

  snippet(choice: ClientChoice): ClientSnippet {
    const target = this.#target(choice);
    const { id, files } = target;
    const { path, text } = new Config(files[0]!, SHAPES[id], undefined).withEntry(this.#launch(target));
    return { id, name: CLIENT_NAMES[id], path, language: SHAPES[id].format.language, text: text! };
  }

  async verify(choice: ClientChoice): Promise<string[]> {
    const { id, files } = this.#target(choice);
    const launches = await patiently(() => files.flatMap((path) => Config.read(path, SHAPES[id]).launch ?? []));
    if (launches.length > 0) return toolsOf(launches);
    throw new HomeswarmError(
      'not_found',
      `${CLIENT_NAMES[id]} has no entry to start. Run \`homeswarm clients add ${id}\`.`,
    );
  }

  /** Points a registered config's dead entry at this installation. One that the user has taken in hand is forgotten. */
  repair(path: string, choice: ClientChoice): boolean {
    const { launch } = Config.read(path, SHAPES[choice.id]);
    if (!launch || !missingPart(launch) || !usesHome(launch, this.deps.home)) {
      updateRegistry(this.deps.home, ({ configs }) => delete configs[path]);
      return false;
    }
    const target = { ...this.#target(choice), files: [path] };
    // The user may have changed these in the entry since.
    this.#register(target, this.#addition({ ...target, variables: {} }, { skill: false }));
    return true;
  }

  /** Without variables of its own, a caller gets those that the client was last added with. */
  #target({ id, variables }: ClientChoice): Target {
    const added = Object.values(readRegistry(this.deps.home).configs).findLast((config) => config.id === id);
    const machine = thisMachine(variables ?? added?.variables);
    return { id, variables: machine.variables, ...locate(id, machine) };
  }

  #status(choice: ClientChoice): ClientStatus {
    const status = statusOf(choice.id, this.#target(choice), this.deps.home, readRegistry(this.deps.home));
    if (status.state === 'waiting') this.#awaitConnection();
    return status;
  }

  #launch({ id, variables }: Target): Launch {
    const launcher = launcherOf(thisInstallation(), this.deps.home);
    writeShim(launcher);
    const carried = CARRIED_VARIABLES.flatMap((name) => (variables[name] ? [[name, variables[name]] as const] : []));
    // The home folder is always named, since a client may pass another HOME or none.
    const env = {
      ...launcher.env,
      HOMESWARM_HOME: this.deps.home,
      ...Object.fromEntries(carried),
      [CLIENT_MARKER]: id,
    };
    return { command: launcher.command, args: launcher.args, env };
  }

  #addition(target: Target, { skill, largeReads }: Extras): Addition {
    if (largeReads && !target.plugin) throw noLargeReads(target.id);
    const launch = this.#launch(target);
    const configs = target.files
      .map((path) => Config.read(path, SHAPES[target.id]))
      .map((before) => ({ before, after: before.withEntry(launch) }));
    const edits = configs.flatMap(({ before, after }) => configEdits(before, after, after.text));
    if (skill && target.skill) edits.push(...skillEdits(target.skill, skillText(), readRegistry(this.deps.home)));
    if (largeReads !== undefined && target.plugin) edits.push(...pluginEdits(target.plugin, largeReads));
    return { configs, edits };
  }

  #removal({ id, files, skill, plugin }: Target): Edit[] {
    const registry = readRegistry(this.deps.home);
    const edits = files.flatMap((path) => {
      const before = Config.read(path, SHAPES[id]);
      const after = before.withoutEntry();
      if (after === before) return [];
      const original = originalOf(after.text!, registry.configs[path]?.undo);
      // Deleting a link would leave the entry in the file behind it.
      return configEdits(before, after, original ?? (isLink(path) ? after.text : undefined));
    });
    // Users link one client's skills folder to another's.
    const isSameSkill = (other?: string): boolean => !!skill && !!other && realPath(other) === realPath(skill);
    const shared = Object.entries(registry.configs).some(
      ([path, other]) => !files.includes(path) && isSameSkill(this.#target(other).skill),
    );
    // The config goes last, so that a folder made for all is empty in the end.
    return [
      ...(plugin ? pluginEdits(plugin, false) : []),
      ...(skill && !shared ? skillEdits(skill, undefined, registry) : []),
      ...edits,
    ];
  }

  #register({ id, variables }: Target, { configs, edits }: Addition): AppliedEdit[] {
    const applied = this.#apply(id, edits);
    updateRegistry(this.deps.home, (registry) => {
      for (const { before, after } of configs) {
        const { path } = before;
        const { command, args } = after.launch!;
        const undo =
          before.entry === undefined
            ? undoFor(after.textWithoutEntry, before.readableText)
            : registry.configs[path]?.undo;
        delete registry.configs[path]; // the latest comes last
        registry.configs[path] = { id, variables, command, args, undo };
      }
    });
    this.#changed();
    return applied;
  }

  #apply(id: ClientId, edits: Edit[]): AppliedEdit[] {
    const { home, logger } = this.deps;
    const applied = applyEdits(edits, join(home, 'clients', 'backups', id), readRegistry(home).folders);
    updateRegistry(home, (registry) => {
      for (const { kind, path, after, backup } of applied) {
        logger.info({ client: id, path, backup }, `client ${kind} changed`);
        // The client runs the earlier entry, or none, until it reads its config again.
        if (kind === 'config') rmSync(connectedFile(home, id), { force: true });
        if (kind !== 'skill') continue;
        if (after === undefined) delete registry.skills[path];
        else registry.skills[path] = hashOf(after);
      }
      const created = applied.flatMap((edit) => edit.createdFolder ?? []);
      registry.folders = [...registry.folders, ...created].filter(existsSync);
    });
    return applied;
  }

  /** Tells the fronts when a bridge announces its client. Nothing is watched until some client is awaited. */
  #awaitConnection(): void {
    if (this.#watcher) return;
    const folder = connectedFolder(this.deps.home);
    const stop = (): void => {
      this.#watcher?.close();
      this.#watcher = undefined;
    };
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      this.#watcher = watch(folder, { persistent: false }, () => this.#changed()).on('error', stop);
    } catch {
      // The system is out of watches. The next listing still shows the connection.
    }
  }

  #changed(): void {
    this.deps.events.emit({ type: 'changed', topic: 'clients' });
  }
}

async function patiently<Result>(attempt: () => Result): Promise<Result> {
  try {
    return attempt();
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    await sleep(REREAD_AFTER_MS);
    return attempt();
  }
}

async function toolsOf(launches: Launch[]): Promise<string[]> {
  const distinct = new Map(launches.map((launch) => [JSON.stringify(launch), launch]));
  const [tools = []] = await Promise.all([...distinct.values()].map(listTools));
  return tools;
}
