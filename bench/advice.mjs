// The time for memory advice, and for a list of 100 models.
import { join } from 'node:path';
import { describe, SHAPES } from '../test/support/model-shapes.mjs';
import { writeGguf } from '../test/support/tiny-gguf.mjs';
import { homeswarmOn, runCommand, spread, tempFolder, timed, verdict } from './support/harness.mjs';
import { llamaServer } from './support/real-servers.mjs';

const models = tempFolder();
const shapes = Object.keys(SHAPES).filter((name) => !SHAPES[name].random);
for (let index = 0; index < 100; index++) {
  // Sparse files. A vocabulary only slows the first reading, which is not what is timed.
  writeGguf(join(models, `model-${index}.gguf`), { ...describe(shapes[index % shapes.length]), vocab: 288 });
}
const { env, cli } = homeswarmOn(undefined, {
  variables: { HOMESWARM_MODELS: models, HOMESWARM_LLAMA_SERVER: llamaServer },
});
const run = (name, input) => runCommand(join(env.HOME, '.homeswarm'), name, input);
await run('models.list');
cli('stop');
cli('hosts', 'list');

const commands = {
  'A list of 100 models, folders searched again': async () => {
    if ((await run('models.list', { refresh: true })).models.length !== 100) throw new Error('Models are missing.');
  },
  'Advice for one of them': (round) => run('models.fit', { model: `model-${round}`, context: 32_768, vramMib: 8192 }),
};
console.log('After a restart, with headers cached on disk. Milliseconds, median [range] of 11:');
for (const [label, command] of Object.entries(commands)) {
  const times = [];
  for (let round = 0; round < 11; round++) times.push(await timed(() => command(round)));
  verdict(`${label}, under 200 ms`, spread(times, 0), Math.max(...times) < 200);
}
