import type { Backends } from '../hosts/backends.ts';
import type { ModelCalls } from '../inference/model-calls.ts';
import type { Sizing } from '../inference/sizing.ts';
import type { Speeds } from '../scheduler/speeds.ts';
import type { PartResults } from '../store/part-results.ts';
import type { SavedResults } from '../store/saved-results.ts';
import type { SettingsStore } from '../store/settings.ts';
import type { Vault } from '../store/vault.ts';
import type { Grants } from '../workspace/grants/grants.ts';
import type { Stored } from '../workspace/reading/references.ts';
import type { Journal } from '../workspace/writing/journal.ts';
import type { Tasks } from './tasks.ts';

/** What it takes to start a task that reads files, calls models and writes what they gave. */
export interface TaskDeps {
  /** Homeswarm's own folder. */
  home: string;
  settings: SettingsStore;
  vault: Vault;
  savedResults: SavedResults;
  partResults: Pick<PartResults, 'remember'>;
  stored: Stored;
  grants: Grants;
  journal: Journal;
  backends: Backends;
  sizing: Sizing;
  speeds: Speeds;
  modelCalls: ModelCalls;
  tasks: Tasks;
}
