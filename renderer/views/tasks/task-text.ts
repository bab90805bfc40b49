import { CLIENT_NAMES, isClientId } from '../../../electron/contract/client.ts';
import type { TaskStatus, TaskSummary } from '../../../electron/contract/task.ts';
import { formatDuration } from '../../../electron/contract/text.ts';
import type { Label } from '../../ui/format.ts';

export const STATUS_LABELS: Record<TaskStatus, Label> = {
  pending: { text: 'Queued', tone: 'plain' },
  running: { text: 'Running', tone: 'busy' },
  completed: { text: 'Completed', tone: 'good' },
  failed: { text: 'Failed', tone: 'bad' },
  cancelled: { text: 'Cancelled', tone: 'plain' },
};

export const clientName = (client: string): string =>
  isClientId(client) ? CLIENT_NAMES[client] : client === 'homeswarm-cli' ? 'Terminal' : client;

const between = (start: number, end: number): string => formatDuration(Math.max(0, end - start) / 1000);

export const runTime = ({ startedAt, finishedAt }: TaskSummary, now: number): string | undefined =>
  startedAt === undefined ? undefined : between(startedAt, finishedAt ?? now);

export const waitTime = ({ createdAt, startedAt, finishedAt }: TaskSummary, now: number): string =>
  between(createdAt, startedAt ?? finishedAt ?? now);
