import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect, spread, tempFolder, timed } from '../support/harness.mjs';
import { startLlamaServer } from '../support/real-servers.mjs';
import { fileOf } from './models.mjs';
import { chatAt, freshText, homeswarmWith, report } from './support.mjs';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const onlyOf = (letters) => ({ logit_bias: Object.fromEntries([...letters].map((one) => [one.charCodeAt(0), 100])) });
/** Two letters at random are drafted all the time, and nearly always wrongly. */
const MISLEADING = onlyOf('ab');
/** Of 65 letters, the last 64 are penalised. So the reply repeats itself, as one that copies repeats its prompt. */
const COPYING = {
  ...onlyOf(String.fromCharCode(...times(65, (index) => 62 + index))),
  repeat_penalty: 2,
  temperature: 0,
};

/** Tokens a second, by the caller's clock. */
async function rateOf(requests, counted = 'completion_tokens') {
  let usages;
  const ms = await timed(async () => (usages = await Promise.all(requests())));
  return (1000 * usages.reduce((sum, usage) => sum + usage[counted], 0)) / ms;
}

async function workOn(chat, { work, scaled }) {
  const writing = (callers, tokens, more) =>
    rateOf(() => times(callers, () => chat(freshText(8), scaled(tokens), more)));
  // Tasks differ in length, so slots fall out of step.
  const task = (index, more) =>
    chat(freshText(scaled(500 + ((index * 370) % 1000))), scaled(40 + ((index * 67) % 200)), more);
  const kinds = {
    writing: () => writing(1, 200),
    copying: () => writing(1, 800, COPYING),
    misleading: () => writing(1, 300, MISLEADING),
    ...Object.fromEntries([2, 4, 8, 16].map((callers) => [`writing${callers}`, () => writing(callers, 100)])),
    batch: () => rateOf(() => times(20, (index) => task(index))),
    mixedBatch: () => rateOf(() => times(20, (index) => task(index, index % 2 ? COPYING : {}))),
    // Last, because the request after a long prompt waits while that is copied to RAM.
    reading: () => rateOf(() => [chat(freshText(scaled(6000)), 1)], 'prompt_tokens'),
  };
  await chat(freshText(scaled(600)), 4);
  await writing(4, 8);
  const found = {};
  for (const [kind, measure] of Object.entries(kinds)) if (work?.includes(kind) ?? true) found[kind] = await measure();
  return found;
}

export async function flags(options) {
  const { folder, models, handSet, plans } = options;
  const { start, run, cli } = await homeswarmWith(folder);
  for (const model of models) {
    for (const choices of plans) {
      await report({ group: 'flags', model, server: 'Homeswarm' }, async () => {
        const { chat, command } = await start(model, choices);
        return { command, ...(await workOn(chat, options)) };
      });
      await run('models.stop');
    }
    for (const words of handSet) {
      await report({ group: 'flags', model, server: words || 'defaults' }, async () => {
        const { url, stop } = await startLlamaServer(['-m', fileOf(folder, model), ...(words.match(/\S+/g) ?? [])]);
        return workOn(chatAt(url, model), options).finally(stop);
      });
    }
  }
  cli('stop');
}

export async function calls({ folder, models, plans: [choices], scaled }) {
  const homeswarm = await homeswarmWith(folder);
  const { start, run, cli } = homeswarm;
  const project = tempFolder();
  const client = await connect({ ...homeswarm, cwd: project });
  // These models never end a reply, so every task fails as cut off.
  const ask = (prompt, more) =>
    client.call('delegate_task', { prompt, max_tokens: 1, ...more }).catch(({ message }) => message);

  for (const model of models) {
    await report({ group: 'calls', model }, async () => {
      const { plan, command, reading } = await start(model, choices);
      await ask('Say hello.');
      const bare = await startLlamaServer(['-m', fileOf(folder, model), ...command.split(' ')]);
      const added = [];
      for (let round = 0; round < 15; round++) {
        const ms = await timed(() => ask(freshText(40)));
        added.push(ms - (await timed(() => chatAt(bare.url, model)(freshText(40), 1))));
      }
      await bare.stop();

      writeFileSync(join(project, 'notes.txt'), times(scaled(150), () => freshText(40)).join('\n'));
      await ask('What is the first word?', { files: ['notes.txt'] });
      await ask('Name a river.');
      await ask('And which is the last?', { files: ['notes.txt'] });
      await sleep(50);
      const cacheShare = 1 - reading().tokens / (await run('tasks.list', { limit: 1 })).tasks[0].promptTokens;

      const afterCancel = [];
      for (const round of [1, 2, 3]) {
        const { id } = await run('spawn_task', { prompt: freshText(Math.floor(0.8 * plan.context)), max_tokens: 1000 });
        await sleep(170 * round);
        afterCancel.push(await timed(() => run('cancel_task', { task_id: id }).then(() => ask(`Say ${round}.`))));
      }
      return { command, addedMs: spread(added), cacheShare, afterCancelMs: spread(afterCancel, 0) };
    });
    await run('models.stop');
  }
  await client.close();
  cli('stop');
}
