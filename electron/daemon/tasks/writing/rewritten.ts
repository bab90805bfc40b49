import { setImmediate as breathe } from 'node:timers/promises';
import { unlessThrown } from '../../../contract/errors.ts';
import { sha256 } from '../../../platform/ids.ts';
import { contentsOf } from '../../workspace/writing/disk.ts';
import { wordsOnlyIn } from '../../workspace/writing/set-aside.ts';
import type { ActiveTask } from '../active-task.ts';
import type { TaskDeps } from '../deps.ts';

type Deps = Pick<TaskDeps, 'journal' | 'savedResults'>;

interface Change {
  path: string;
  from: Buffer;
  to: Buffer;
}

/** Puts back what was set aside to try the check on, also after a crash. */
export function bringBack({ journal, savedResults }: Deps, task: ActiveTask): Promise<void> {
  return journal.aside.bringBack(task.id, ({ path, text }) =>
    task.note(
      `${path} changed while the check ran, and has two versions. The other is in ${savedResults.save(text, task.id).path}`,
    ),
  );
}

/**
 * Tells what a check such as `eslint --fix` did to a batch's files from what the user saved while it ran. No system says
 * who wrote a file, but only the check makes the same change again. Its changes become the task's own, to be undone too.
 */
export class Rewrites {
  /** The files whose present content is the check's. */
  readonly paths = new Set<string>();
  readonly #originals = new Map<string, Buffer>();
  /** What each file held when we or the check last wrote it. One that someone else has changed is not here. */
  readonly #held = new Map<string, Buffer>();
  readonly #proved = new Set<string>();

  constructor(
    private readonly deps: Deps,
    private readonly task: ActiveTask,
  ) {}

  /** Starts to follow a file, unless it is no longer the one that its edit was made from. */
  follow(path: string, baseHash: string | undefined): void {
    const content = unlessThrown(() => contentsOf(path));
    if (!content || sha256(content) !== baseHash) return;
    this.#originals.set(path, content);
    this.#held.set(path, content);
  }

  wrote(path: string, content: string): void {
    this.#held.set(path, Buffer.from(content));
    this.paths.delete(path);
  }

  restored(path: string): void {
    const original = this.#originals.get(path);
    if (original) this.#held.set(path, original);
    else this.#held.delete(path);
    this.paths.delete(path);
  }

  hashOf(path: string): string | undefined {
    const held = this.#held.get(path);
    return held && sha256(held);
  }

  /** To be called after each run of the check. */
  async adopt(runAgain: () => Promise<unknown>): Promise<void> {
    const changes: Change[] = [];
    for (const [path, from] of this.#held) {
      await breathe();
      const to = unlessThrown(() => contentsOf(path));
      if (to && !to.equals(from)) changes.push({ path, from, to });
    }
    const doubtful = changes.filter((change) => !this.#proved.has(keyOf(change)) && !this.#wasTyped(change));
    if (doubtful.length > 0) await this.#prove(doubtful, runAgain);
    for (const change of changes) {
      const { path, from, to } = change;
      await breathe();
      if (!this.#proved.has(keyOf(change))) {
        this.#held.delete(path);
        this.paths.delete(path);
        continue;
      }
      this.deps.journal.adopt(this.task.id, path, from, sha256(to));
      this.#held.set(path, to);
      this.paths.add(path);
    }
  }

  async #prove(changes: Change[], runAgain: () => Promise<unknown>): Promise<void> {
    const holds = (path: string, content: Buffer): boolean => !!unlessThrown(() => contentsOf(path))?.equals(content);
    const tried: Change[] = [];
    try {
      for (const change of changes) {
        await breathe();
        this.task.signal.throwIfAborted();
        if (!holds(change.path, change.to)) continue;
        this.deps.journal.aside.put(this.task.id, change.path, change.to, change.from);
        tried.push(change);
      }
      await runAgain();
      for (const change of tried) if (holds(change.path, change.to)) this.#proved.add(keyOf(change));
    } finally {
      await bringBack(this.deps, this.task);
    }
  }

  /**
   * Spares a user's save the trial. A check that left every original alone can only have answered the edit, and so
   * would not bring new words while it leaves the edit's lines, or the lines that those replaced, as they are.
   */
  #wasTyped({ path, from, to }: Change): boolean {
    const original = this.#originals.get(path);
    if (!original || original.equals(from) || this.#proved.size > 0) return false;
    const [old, edited, now] = [linesOf(original), linesOf(from), linesOf(to)];
    const added = [...edited].filter((line) => !old.has(line));
    const removed = [...old].filter((line) => !edited.has(line));
    const stand = (lines: string[]): boolean => lines.length > 0 && lines.every((line) => now.has(line));
    return (stand(added) || stand(removed)) && wordsOnlyIn(to, Buffer.concat([original, from])).length > 0;
  }
}

const keyOf = ({ path, from, to }: Change): string => `${sha256(from)} ${sha256(to)} ${path}`;

const linesOf = (content: Buffer): Set<string> => new Set(content.toString().split('\n'));
