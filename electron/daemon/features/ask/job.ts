import type { Findings } from '../../../contract/findings.ts';
import type { AskMode, Citation } from '../../../contract/task.ts';
import type { JsonSchema } from '../../hosts/driver.ts';
import type { JobModel, Prompt } from '../../inference/job-model.ts';
import type { ActiveTask } from '../../tasks/active-task.ts';
import type { Search } from '../../tasks/cost-alone.ts';
import type { Output } from '../../tasks/output.ts';
import type { Passage } from '../../workspace/reading/passage.ts';
import type { Item } from '../../workspace/reading/items.ts';
import type { ScannedFile } from '../../workspace/reading/scan.ts';
import type { Source } from '../../workspace/reading/source.ts';
import type { Clock } from './clock.ts';
import type { Row } from './records.ts';

/** A stored call of `ask_files`. */
export interface AskInput {
  /** May be empty where code alone does the job. */
  question: string;
  mode?: AskMode;
  match?: string;
  schema?: JsonSchema;
  perFile: boolean;
  backend?: string;
  /** Run it whole, however long that takes. */
  confirm: boolean;
  /** The deadline. */
  maxMinutes?: number;
  sources: Source[];
  output?: Output;
  unread?: string[];
  notes: string[];
}

export interface ModelJob {
  input: AskInput;
  task: ActiveTask;
  model: JobModel;
  clock: Clock;
  /** Throws `Late` once the deadline has passed. */
  ask: (prompt: Prompt) => Promise<string>;
  /** A call that is made only to be timed. */
  probe: (content: string) => Promise<unknown>;
}

/** What each mode of `ask_files` is given. */
export interface AskJob {
  question: string;
  sources: Source[];
  /** The caller's regular expression. */
  match?: string;
  /** English and source-like words for the question, from a model. May be empty. */
  terms: string[];
  /** One remembered model call at temperature 0, giving the reply's text. Absent when there is no model. */
  ask?: (prompt: Prompt) => Promise<string>;
  /** How many calls can run at once. */
  slots: number;
  /** Whether the deadline leaves time for a call that reads and writes about this many tokens. */
  hasTimeFor(read: number, written: number): boolean;
  report(step: string): void;
  signal: AbortSignal;
}

/** How the caller would have got the same with its own tools. */
type Alone =
  | ({ by: 'search' } & Pick<Search, 'found' | 'opened'>)
  | { by: 'command'; printed: string }
  | { by: 'reading'; read: Pick<Passage, 'label' | 'text'>[] };

export interface Answer {
  /** Its first line holds the answer or the figure. */
  lead: string;
  /** The caller sees as many of these as fit. The rest are saved. */
  details: string[];
  citations: Citation[];
  /** The same, for a JSON, JSONL or CSV file. */
  rows: Row[];
  /** The same, for a person. `rows` are a table, in which `_file` and `_line` say where a row is from. */
  shown: Pick<Findings, 'statements' | 'reading' | 'excerpts'> & { rows?: Row[] };
  files: ScannedFile[];
  /** For the ledger. Absent when the result holds no answer. */
  alone?: Alone;
  /** Not everything that the result speaks of was decided. */
  isPartial?: boolean;
  /** The figure is a measure or a grouping of several records. */
  isTotal?: boolean;
  /** There is no figure, and these are the kind of records. */
  uncounted?: Item['kind'];
  /** The missing figure is an amount, which a line may state, and no number of lines. */
  wantsAmount?: boolean;
  /** What was searched and read, where that is more than code's search of `files`. */
  coverage?: string;
  /** Present when some model calls failed for good. It says why, unless `coverage` does. */
  failure?: string;
}
