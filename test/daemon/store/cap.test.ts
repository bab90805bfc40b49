import { readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Cap } from '../../../electron/daemon/store/cap.ts';
import { Database } from '../../../electron/daemon/store/database.ts';
import { SavedResults } from '../../../electron/daemon/store/saved-results.ts';
import { TaskStore } from '../../../electron/daemon/store/tasks.ts';
import { Vault } from '../../../electron/daemon/store/vault.ts';
import { swarmWithBackend } from '../../support/swarm.ts';
import { tempFolder } from '../../support/temp.ts';

const [MIB, DAY] = [2 ** 20, 86_400_000];
const LARGE = 'x'.repeat(MIB);

const bytesIn = (home: string) =>
  [...readdirSync(home), ...readdirSync(join(home, 'results')).map((name) => `results/${name}`)]
    .filter((name) => /^homeswarm\.db(-wal)?$|^results\//.test(name))
    .reduce((sum, name) => sum + statSync(join(home, name)).size, 0);

function newStore() {
  const home = tempFolder();
  const database = new Database(join(home, 'homeswarm.db'));
  onTestFinished(() => database.close());
  const [tasks, saved] = [new TaskStore(database, new Vault(home)), new SavedResults(home, new Vault(home))];
  function add(id: string, daysAgo: number, { input = '', result = '', files = '', isRunning = false }) {
    const at = Date.now() - daysAgo * DAY;
    const task = { id, kind: 'prompt', title: '', backend: '', createdAt: at, promptTokens: 0, completionTokens: 0 };
    tasks.insert({ ...task, status: 'pending' }, input);
    if (isRunning) tasks.setState({ ...task, status: 'running', startedAt: at });
    else tasks.finish({ ...task, status: 'completed', finishedAt: at, notes: [], result }, { aloneTokens: 0 });
    if (files) database.run('UPDATE tasks SET files = ? WHERE id = ?', files, id);
  }
  const enforce = (mib: number) => new Cap(database, saved).enforce(mib * MIB, new AbortController().signal);
  const ids = () => database.all<{ id: string }>('SELECT id FROM tasks ORDER BY seq').map(({ id }) => id);
  return { home, database, tasks, saved, add, enforce, ids };
}

test('large inputs, call after call, stay under the cap, and the first edit can still be undone', async () => {
  const files = { 'large.txt': 'Some words on a line.\n'.repeat(20_000), 'out.md': 'mine\n' };
  const { text, json, error, run, home, project } = await swarmWithBackend({ files, context: 200_000 });
  await run('settings.set', { changes: { storageLimitMib: 2 } });
  const task_id = await text('spawn_task', { prompt: 'Write.', files: ['large.txt'], output_path: 'out.md' });
  await json('wait_task', { task_id });
  for (let call = 0; call < 6; call++) await text('delegate_task', { prompt: `Q${call}`, files: ['large.txt'] });
  await expect.poll(() => bytesIn(home), { timeout: 10_000 }).toBeLessThanOrEqual(2 * MIB);

  expect(await json('list_tasks')).toHaveLength(7);
  await expect(run('tasks.retry', { id: task_id })).rejects.toThrow(/removed to make room.*storageLimitMib/);
  await text('undo_task', { task_id });
  expect(readFileSync(join(project, 'out.md'), 'utf8')).toBe('mine\n');
  expect(await error('scratch_set', { key: 'k', value: `${LARGE}!` })).toMatch(/scratch_delete.*storageLimitMib/);
});

test('the oldest results go first, saved ones among them', async () => {
  const { home, saved, add, enforce, ids } = newStore();
  for (const days of [9, 7, 5, 3]) add(`${days} days`, days, { result: LARGE });
  const [old, recent] = [8, 2].map((days) => {
    const { id, path } = saved.save(LARGE + days);
    utimesSync(path, new Date(), new Date(Date.now() - days * DAY));
    return id;
  });
  expect(await enforce(4)).toBe(true);
  expect(ids()).toEqual(['5 days', '3 days']);
  expect(() => saved.read(old!)).toThrow('unknown result');
  expect(saved.read(recent!)).toBe(`${LARGE}2`);
  expect(bytesIn(home)).toBeLessThan(4 * MIB);
});

test('files to undo or apply, work in progress and a fresh result stay, even over the cap', async () => {
  const { database, tasks, add, enforce, ids } = newStore();
  for (const files of ['applied', 'proposed', 'undone']) add(files, 20, { result: LARGE, files });
  add('old', 10, {});
  add('running', 2, { input: LARGE, isRunning: true });
  add('fresh', 0, { result: LARGE });
  for (const days of [3, 1])
    database.run('INSERT INTO part_results VALUES (?, ?, ?)', `${days} days`, Date.now() - days * DAY, 'true');
  expect(await enforce(1)).toBe(false);
  expect(ids()).toEqual(['applied', 'proposed', 'undone', 'running', 'fresh']);
  expect(tasks.input('running')).toBe(LARGE);
  expect(database.all('SELECT key FROM part_results')).toEqual([{ key: '1 days' }]);
});

test('the limit on the number of tasks takes no undo data either', () => {
  const { database, tasks, add, ids } = newStore();
  add('edit', 1, { files: 'applied' });
  add('question', 1, {});
  database.run(
    "INSERT INTO tasks (seq, id, kind, title, status, backend, created_at) VALUES (60000, 'last', '', '', '', '', 0)",
  );
  tasks.expire(0);
  expect(ids()).toEqual(['edit', 'last']);
});
