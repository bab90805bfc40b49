import { plainText } from '../../workspace/reading/formats.ts';
import type { Range, Splice } from '../../workspace/syntax/range.ts';
import { follower, ordered, spliced } from '../../workspace/writing/splices.ts';

export interface Target {
  path: string;
  label: string;
  lines?: [number, number];
}

/** A place that was left as it is. `hasFailed` when it should have changed, and is not only in doubt. */
export interface Note {
  at: number;
  why: string;
  hasFailed?: boolean;
}

/** One file while it is edited in memory. Every offset follows the splices. */
export class Draft {
  /** As it would be on disk. */
  content: string;
  /** With LF alone, and no BOM. */
  text: string;
  bounds?: Range;
  matched?: Range[];
  notes: Note[] = [];
  /** How many sites changed, and how many of those rest on the model. */
  sites = 0;
  modelSites = 0;
  /** How many name a member of a value whose type the code does not give. */
  assumedSites = 0;
  /** The model has rewritten code in it, following no example. */
  hasFreeCode = false;
  hasSecrets = false;
  /** Why the file is not to be written. */
  failure?: string;
  /** What went wrong with an earlier edit of it. */
  lesson?: string;

  constructor(
    readonly target: Target,
    readonly original: string,
  ) {
    this.content = original;
    this.text = plainText(original);
    if (!target.lines) return;
    const lines = this.text.split(/(?<=\n)/);
    const [first, last] = target.lines;
    if (first > lines.length) this.failure = `it ends before line ${first}`;
    this.bounds = { from: lines.slice(0, first - 1).join('').length, to: lines.slice(0, last).join('').length };
  }

  splice(given: Splice[]): void {
    if (given.length === 0) return;
    const splices = ordered(given);
    const follow = follower(splices);
    const moved = ({ from, to }: Range): Range => ({ from: follow(from), to: follow(to, true) });
    this.content = spliced(this.content, splices);
    this.text = plainText(this.content);
    this.bounds &&= moved(this.bounds);
    this.matched &&= this.matched.map(moved).filter(({ from, to }) => from < to);
    this.notes = this.notes.map((note) => ({ ...note, at: follow(note.at) }));
  }
}
