import type { Ledger, TaskStatus, TaskSummary } from '../../../electron/contract/task.ts';
import { formatCount, formatDuration, plural } from '../../../electron/contract/text.ts';
import type { Label } from '../../ui/format.ts';

export const STATUS_LABELS: Record<TaskStatus, Label> = {
  pending: { text: 'Queued', tone: 'plain' },
  running: { text: 'Running', tone: 'busy' },
  completed: { text: 'Completed', tone: 'good' },
  failed: { text: 'Failed', tone: 'bad' },
  cancelled: { text: 'Cancelled', tone: 'plain' },
};

export { clientName } from '../../../electron/contract/client.ts';

export function describeLedger({ spent, alone }: Ledger): string {
  const outcome =
    alone >= spent
      ? `Saved the client about ${plural(alone - spent, 'token')}`
      : `Lost the client about ${plural(spent - alone, 'token')}`;
  return `${outcome}: it spent ${formatCount(spent)}${alone > 0 ? `, against ${formatCount(alone)} on its own` : ''}.`;
}

const between = (start: number, end: number): string => formatDuration(Math.max(0, end - start) / 1000);

export const runTime = ({ startedAt, finishedAt }: TaskSummary, now: number): string | undefined =>
  startedAt === undefined ? undefined : between(startedAt, finishedAt ?? now);

export const waitTime = ({ createdAt, startedAt, finishedAt }: TaskSummary, now: number): string =>
  between(createdAt, startedAt ?? finishedAt ?? now);
