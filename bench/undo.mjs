// node bench/undo.mjs
// Whether other calls are answered while 1,000 files are undone and applied again.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';
import { codeFile } from '../test/support/samples.mjs';
import { connect, homeswarmOn, percentile, tempFolder, timed, verdict } from './support/harness.mjs';

const FILES = 1000;
const RUNS = 3;

const folder = tempFolder();
const homeswarm = homeswarmOn();
const options = {
  ...homeswarm,
  args: [...homeswarm.args, '--workspace', folder, '--toolsets', 'all', '--patience', '3600'],
};
const [client, bystander] = [await connect(options), await connect(options)];

const files = Array.from({ length: FILES }, (_, index) => ({
  path: `src/module${index}.js`,
  original: codeFile(index),
}));
const edited = (original) => original.replaceAll('oldLog', 'log');
mkdirSync(join(folder, 'src'));
for (const { path, original } of files) writeFileSync(join(folder, path), original);
const operations = files.map(({ path, original }) => ({ action: 'write', path, content: edited(original) }));
const write = async (some) => /"task_id":"(\w+)"/.exec(await client.call('file_swarm', { operations: some }))[1];
const [task_id, second] = [await write(operations.slice(0, FILES / 2)), await write(operations.slice(FILES / 2))];
// One call without a model writes at most 500 files, so two are made into one task.
const database = new DatabaseSync(join(homeswarm.env.HOME, '.homeswarm', 'homeswarm.db'));
database.exec('PRAGMA busy_timeout = 5000');
database.prepare('UPDATE writes SET task_id = ? WHERE task_id = ?').run(task_id, second);
database.close();

const waits = { undo_task: [], apply_task: [] };
const times = { undo_task: [], apply_task: [] };
await bystander.call('scratch_list', {});
for (let run = 0; run < RUNS; run++) {
  for (const tool of ['undo_task', 'apply_task']) {
    let running = true;
    const watching = (async () => {
      for (; running; await sleep(10)) waits[tool].push(await timed(() => bystander.call('scratch_list', {})));
    })();
    times[tool].push(await timed(() => client.call(tool, { task_id })).finally(() => (running = false)));
    await watching;
    for (const { path, original } of files) {
      if (readFileSync(join(folder, path), 'utf8') !== (tool === 'undo_task' ? original : edited(original)))
        throw new Error(`${path} is wrong after ${tool}.`);
    }
  }
}

for (const [tool, waited] of Object.entries(waits)) {
  const [middle, p99, slowest] = [0.5, 0.99, 1].map((share) => percentile(waited, share).toFixed(0));
  const took = `it takes ${(percentile(times[tool], 0.5) / 1000).toFixed(1)} s`;
  const figures = `median ${middle}, p99 ${p99}, slowest ${slowest} ms of ${waited.length}; ${took}`;
  verdict(`other calls within 50 ms during ${tool} of 1,000 files`, figures, Math.max(...waited) <= 50);
}
process.exit();
