import { expect, test } from 'vitest';
import type { TaskSummary } from '../../../../electron/contract/task.ts';
import { Requests } from '../../../../electron/daemon/workspace/grants/requests.ts';
import { Events } from '../../../../electron/platform/events.ts';

test('what a task was refused is no longer asked for once it is cancelled', () => {
  const events = new Events();
  const requests = new Requests(events);
  for (const id of ['cancelled', 'failed']) requests.raise({ kind: 'run', value: id, taskId: id });
  for (const id of ['cancelled', 'failed']) events.emit({ type: 'task', task: { id, status: id } as TaskSummary });
  expect(requests.list()).toMatchObject([{ taskId: 'failed' }]);
});
