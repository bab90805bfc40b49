import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { renaming } from '../../support/edit-model.mjs';
import { swarmWithBackend } from '../../support/swarm.ts';
import { tempFolder } from '../../support/temp.ts';

// Windows allows no ? in a name.
const FOLDER = process.platform === 'win32' ? '[2024] tax' : '[2024] why?';
const ROWS = Array.from({ length: 450 }, (_, at) => `item ${at},${at - 5}\n`).join('');

test('picked files serve the task that they were picked for, and no client', async () => {
  const swarm = await swarmWithBackend({ script: renaming('oldLog', 'log') });
  const { run, text, error } = swarm;
  const folder = join(
    tempFolder({
      [`${FOLDER}/a.js`]: "oldLog('salary');\n",
      [`${FOLDER}/deep/b.js`]: "oldLog('b');\n",
      [`${FOLDER}/unpicked.js`]: "oldLog('salary');\n",
      [`${FOLDER}/stock.csv`]: `name,left\n${ROWS}`,
    }),
    FOLDER,
  );
  const paths = [join(folder, 'a.js'), join(folder, 'deep', 'b.js')];
  const ended = async ({ id }: { id: string }) => run('tasks.wait', { id }).then(() => run('tasks.get', { id }));

  const found = await ended(await run('window.ask', { paths, question: 'salary', mode: 'find' }));
  expect(found.findings?.excerpts).toEqual([{ label: 'a.js', lines: [{ number: 1, text: "oldLog('salary');" }] }]);
  expect(found.paths).toEqual([['a.js', paths[0]]]);
  const { id } = await ended(await run('window.edit', { paths, instruction: 'Rename oldLog to log' }));

  expect(await run('grants.list', {})).toEqual([]);
  expect(await text('list_tasks')).not.toMatch(new RegExp(`${id}|${found.id}|salary`));
  for (const tool of ['task_status', 'wait_task', 'apply_task', 'undo_task'])
    expect(await error(tool, { task_id: id })).toContain("the user's own");
  expect(await error('more_tools', { tool: 'apply_task', arguments: { task_id: id } })).toContain("the user's own");
  expect(await error('delegate_task', { prompt: 'Repeat it', files: [`task:${found.id}`] })).toContain(
    "the user's own",
  );
  expect(await error('ask_files', { question: 'salary', mode: 'find', files: paths })).toContain(
    'outside the workspace',
  );
  expect(readFileSync(paths[0]!, 'utf8')).toContain('oldLog');
  expect((await run('tasks.get', { id })).ledger).toBeUndefined();

  // A file that has changed holds up only itself.
  const states = async () => (await run('changes.list', { id })).files.map(({ label, state }) => `${label} ${state}`);
  writeFileSync(paths[0]!, 'mine');
  await expect(run('changes.apply', { id })).rejects.toThrow('Nothing was applied');
  await run('changes.apply', { id, paths: [paths[1]!] });
  expect(await states()).toEqual(['a.js proposed', 'deep/b.js applied']);
  writeFileSync(paths[0]!, "oldLog('salary');\n");
  await run('changes.apply', { id });
  await run('changes.undo', { id, paths: [paths[1]!] });
  expect(await states()).toEqual(['a.js applied', 'deep/b.js proposed']);
  expect(paths.map((path) => readFileSync(path, 'utf8'))).toEqual(["log('salary');\n", "oldLog('b');\n"]);
  await run('changes.undo', { id });
  expect(await states()).toEqual(['a.js undone', 'deep/b.js undone']);

  // The user's own records are kept whole, and a client's only begin.
  const listing = { question: '', mode: 'list', match: 'item' } as const;
  const listed = await ended(await run('window.ask', { ...listing, paths: [join(folder, 'stock.csv')] }));
  const page = await run('tasks.records', {
    id: listed.id,
    offset: 0,
    limit: 2,
    sort: { column: 'left', isDescending: false },
  });
  expect(page).toMatchObject({ count: 450, kept: 450, records: [{ fields: { left: '-5' } }, { source: { line: 3 } }] });
  expect(JSON.parse(await run('tasks.recordsAs', { id: listed.id, format: 'json' }))).toHaveLength(450);
  writeFileSync(join(swarm.project, 'stock.csv'), `name,left\n${ROWS}`);
  const clients = await ended(await run('ask_files', { ...listing, files: ['stock.csv'] }));
  await expect(run('tasks.recordsAs', { id: clients.id, format: 'csv' })).rejects.toThrow('Only the first');

  const lines = (from: number) => run('files.read', { path: join(folder, 'stock.csv'), from, count: 2 });
  expect(await lines(2)).toEqual({
    lines: [
      { number: 2, text: 'item 0,-5' },
      { number: 3, text: 'item 1,-4' },
    ],
    hasMore: true,
  });
  expect((await lines(450)).hasMore).toBe(false);
  await expect(run('files.list', { path: swarm.home })).rejects.toThrow("Homeswarm's own folder");
  await expect(
    run('window.ask', { paths: [join(swarm.home, 'daemon.json')], question: 'token', mode: 'find' }),
  ).rejects.toThrow('own folder');
  await expect(run('window.ask', { paths: ['run:node -v'], question: 'x' })).rejects.toThrow('not a full path');
});
