import * as z from 'zod';
import { READ_SECONDS, type ShortenedRead, type StoodDown } from '../../../contract/large-reads.ts';
import type { Ledger } from '../../../contract/task.ts';
import { runJob } from '../../../platform/workers/run-job.ts';
import { operationsUsing } from '../../operations/operation.ts';
import type { StoreDeps } from '../../store/deps.ts';
import type { LargeReads } from '../../store/large-reads.ts';
import type { TaskStore } from '../../store/tasks.ts';
import { tokensOfCall } from '../../tasks/cost-alone.ts';

const LIMITS = { seconds: READ_SECONDS.most, doing: 'Shortening a read', remedy: 'It is passed on whole.' };
const SAMPLE = { name: 'sample.js', text: 'function a() {}\n'.repeat(3), totalLines: 4, prompts: ['a'] };

const { command } = operationsUsing<
  Pick<StoreDeps, 'settings' | 'events'> & { largeReads: LargeReads; taskStore: TaskStore }
>();

const [key, project, tokens] = [z.string().max(100), z.string().max(4096), z.int().nonnegative()];

/** For the hook on a client's reads. None opens a file: the text is what the client has read by its own rules. */
export const largeReadCommands = {
  /** Keeps a worker started and its code loaded, which would take as long as a read does. */
  'reads.prepare': command({}, async (_, { settings }) => {
    if (!settings.current.paused) await runJob('shorten', SAMPLE, LIMITS);
  }),
  /** Counts nothing, since the hook may have stopped waiting. Empty when the read is to pass. */
  'reads.shorten': command(
    { project, name: z.string(), text: z.string(), totalLines: z.int(), prompts: z.array(z.string()) },
    async (
      { project, ...read },
      { settings, largeReads },
    ): Promise<{ shortened?: ShortenedRead & { ledger: Ledger }; stoodDown?: StoodDown }> => {
      if (settings.current.paused) return {};
      const stoodDown = largeReads.verdictOn(project);
      return stoodDown ? { stoodDown } : { shortened: await runJob('shorten', read, LIMITS) };
    },
  ),
  /** The client was given a shortened read. */
  'reads.count': command({ key, project, spent: tokens, alone: tokens }, ({ key, project, ...ledger }, call) => {
    call.largeReads.add(key, project, ledger);
    call.events.emit({ type: 'changed', topic: 'reads' });
  }),
  /** The client made one more call for the same file. `text` is what its model wrote and read. */
  'reads.charge': command({ key, text: z.string() }, ({ key, text }, { largeReads, events }) => {
    largeReads.charge(key, tokensOfCall(text));
    events.emit({ type: 'changed', topic: 'reads' });
  }),
  /** The client read a file that a task may have been credited with sparing it: these lines, or else all of it. */
  'reads.seen': command({ file: key, lines: z.string().optional() }, ({ file, lines }, { taskStore, events }) => {
    if (taskStore.takeBack(file, lines === undefined ? undefined : tokensOfCall(lines)))
      events.emit({ type: 'changed', topic: 'ledger' });
  }),
  'reads.stoodDown': command({}, (_, { largeReads }) => largeReads.stoodDown()),
};
