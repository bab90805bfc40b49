// What a task found or changed, as facts for a front to show. A tool's result words the same for a model.

/** Some lines of a source, as they stood when the task read them. */
export interface ShownExcerpt {
  /** The file as the task names it: from its folder, or else in full. */
  label: string;
  lines: { number: number; text: string; isCited?: boolean }[];
  /** Such as "page 3" or "class Session, def send". */
  within?: string;
  /** The line that names a table's columns. */
  header?: string;
}

export interface ShownRecord {
  fields: Record<string, unknown>;
  /** Where it is from. */
  source?: { label: string; line?: number; place?: string };
  /** The fields whose values the source does not hold word for word. */
  unchecked?: string[];
  /** The fields on which the parts of a long text disagreed. */
  conflicts?: string[];
}

export interface Records {
  count: number;
  /** The first of them. */
  first: ShownRecord[];
  /** The saved result that holds all, where `first` does not. */
  savedAs?: string;
}

/** A job that is too long to start unasked. */
export interface JobEstimate {
  seconds: number;
  files: number;
  canReadAll: boolean;
}

export interface Findings {
  /** What code can say, the main thing first. Values from the files stand between backticks. */
  statements: string[];
  /** The model's own words, which may be wrong. */
  reading?: string;
  excerpts?: ShownExcerpt[];
  records?: Records;
  /** What was searched and read. */
  coverage?: string;
  /** The time ran out before all was read. */
  isPartial?: boolean;
  estimate?: JobEstimate;
}

export interface EditReport {
  /** How many files it was given. */
  files: number;
  /** The steps that the instruction was taken to mean. */
  steps: string[];
  /** What code has shown of the edits and what it cannot, and what a check said. */
  proofs: string[];
  notDone: string[];
  failures: { label: string; reason: string }[];
}

/** A file that a task has proposed or written. */
export interface ChangedFile {
  label: string;
  /** Absent once there is nothing left to apply or undo. */
  path?: string;
  state: 'proposed' | 'applied' | 'undone' | 'not kept';
  /** An agent may change a file several times. A file that was written whole has none. */
  diffs: string[];
  added: number;
  removed: number;
}
