import type { Backends } from './backends/backends.ts';
import type { Hosts } from './backends/hosts.ts';
import type { Journal } from './edits/journal.ts';
import type { Events } from './events.ts';
import type { Stored } from './inputs/references.ts';
import type { Logger } from './log.ts';
import type { Grants } from './permissions/grants.ts';
import type { ModelCalls } from './queue/model-calls.ts';
import type { Sizing } from './queue/sizing.ts';
import type { Slots } from './queue/slots.ts';
import type { Speeds } from './queue/speeds.ts';
import type { Tasks } from './queue/tasks.ts';
import type { Database } from './store/database.ts';
import type { PartResults } from './store/part-results.ts';
import type { SavedResults } from './store/saved-results.ts';
import type { Scratch } from './store/scratch.ts';
import type { Sessions } from './store/sessions.ts';
import type { SettingsStore } from './store/settings.ts';
import type { TaskStore } from './store/tasks.ts';
import type { Vault } from './store/vault.ts';
import type { Downstream } from './downstream/downstream.ts';

/** The parts that features are built from. daemon.ts makes them; a feature picks those that it needs. */
export interface Core {
  home: string;
  events: Events;
  logger: Logger;
  database: Database;
  vault: Vault;
  settings: SettingsStore;
  scratch: Scratch;
  sessions: Sessions;
  savedResults: SavedResults;
  partResults: PartResults;
  taskStore: TaskStore;
  stored: Stored;
  grants: Grants;
  downstream: Downstream;
  journal: Journal;
  hosts: Hosts;
  backends: Backends;
  sizing: Sizing;
  speeds: Speeds;
  slots: Slots;
  modelCalls: ModelCalls;
  tasks: Tasks;
}
