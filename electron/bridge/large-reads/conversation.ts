import { gapsIn, joined, type LineRange } from '../../contract/large-reads.ts';
import { getOrCreate } from '../../contract/maps.ts';
import { head } from '../../contract/text.ts';
import { readPast } from './transcript.ts';

const KEPT_PROMPTS = 3;
const PROMPT_CHARACTERS = 4000;

/** What one conversation has been shown of one file. */
export class FileView {
  /** It has been read since the last compaction, so it is not shortened. */
  wasRead = false;
  /** A shortened read makes it partial, until every line has been shown. */
  known?: 'partial' | 'whole';
  /** Further reads count against the shortened one, until the lines up to this one have been shown. 0 when they do not. */
  owedUpTo = 0;
  /** For recognising a command that prints it. */
  name?: string;
  #shown: LineRange[] = [];
  #totalLines = Infinity;

  get unseen(): LineRange[] {
    return this.#totalLines === Infinity ? [] : gapsIn(this.#shown, this.#totalLines);
  }

  show(ranges: LineRange[], totalLines: number): void {
    // After an edit that moved lines, the earlier numbers say nothing.
    this.#shown = joined([...(totalLines === this.#totalLines ? this.#shown : []), ...ranges]);
    this.#totalLines = totalLines;
    const firstUnseen = this.unseen[0]?.[0];
    if (firstUnseen === undefined) this.showAll();
    else if (firstUnseen > this.owedUpTo) this.owedUpTo = 0;
  }

  showAll(): void {
    [this.known, this.owedUpTo] = ['whole', 0];
  }

  /** Whatever was shown is gone from the context, but what the model remembers still rests on it. */
  forget(): void {
    [this.wasRead, this.owedUpTo, this.#shown] = [false, 0, []];
  }
}

/** One model's context: that of a session, or of one of its subagents. */
export class Conversation {
  /** The latest first. */
  prompts: string[] = [];
  /** The user is told once why reads pass. */
  wasTold = false;
  readonly files = new Map<string, FileView>();
  /** Settles when the transcript has first been read. */
  recalled?: Promise<void>;

  /** Takes from the transcript what this process has not seen for itself. */
  async recall(transcript: string, isSubagent: boolean): Promise<void> {
    const { shortened, firstPrompt } = await readPast(transcript);
    // No hook is told what a subagent was asked.
    if (isSubagent && firstPrompt && this.prompts.length === 0) this.ask(firstPrompt);
    for (const [id, isInContext] of shortened) {
      if (this.file(id).known) continue;
      const file = Object.assign(this.file(id), { wasRead: true, known: 'partial', owedUpTo: Infinity });
      if (!isInContext) file.forget();
    }
  }

  file(id: string): FileView {
    return getOrCreate(this.files, id, () => new FileView());
  }

  ask(prompt: string): void {
    this.prompts = [head(prompt, PROMPT_CHARACTERS), ...this.prompts].slice(0, KEPT_PROMPTS);
  }

  compact(): void {
    for (const file of this.files.values()) file.forget();
  }
}
