import { messageOf } from '../../../contract/errors.ts';
import type { ChangedFiles, Reply } from '../../../contract/team.ts';
import { clip, plural } from '../../../contract/text.ts';

const MOST_NOTES_FROM_BELOW = 10;
const CHANGED = 'Changed: ';

export const FAILED_TASK = 'A task failed in ';

export const failedTask = (member: string, error: unknown): string => `${FAILED_TASK}${member}: ${messageOf(error)}`;

export const listChanged = ({ paths, worktree }: ChangedFiles): string =>
  clip(paths.join(', '), 1000) + (worktree ? ` in the worktree ${worktree}` : '');

/** What code saw during one task. It goes up beside the answer, which a model may have made to sound better. */
export class Seen {
  readonly changed = new Set<string>();
  readonly #below: { notes: string[] }[] = [];

  constructor(private readonly worktree?: string) {}

  /** Keeps what became of a task that was given to another member. */
  async follow(member: string, working: Promise<Reply>): Promise<Reply> {
    const outcome = { notes: [`A task of ${member} was stopped unfinished, because its caller had answered.`] };
    this.#below.push(outcome);
    try {
      const reply = await working;
      // The session lists the changes of all members once.
      outcome.notes = reply.notes.filter((note) => !note.startsWith(CHANGED)).map((note) => `${member}: ${note}`);
      return reply;
    } catch (error) {
      outcome.notes = [clip(failedTask(member, error), 400)];
      throw error;
    }
  }

  get changeNotes(): string[] {
    return this.changed.size > 0
      ? [`${CHANGED}${listChanged({ paths: [...this.changed], worktree: this.worktree })}.`]
      : [];
  }

  get notesFromBelow(): string[] {
    const notes = [...new Set(this.#below.flatMap(({ notes }) => notes))];
    const more = notes.length - MOST_NOTES_FROM_BELOW;
    const leftOut = more > 0 ? [`${plural(more, 'earlier note')} of other members may tell of failures too.`] : [];
    return [...notes.slice(-MOST_NOTES_FROM_BELOW), ...leftOut];
  }
}
