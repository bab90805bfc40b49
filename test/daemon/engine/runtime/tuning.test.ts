import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { tuningOf } from '../../../../electron/daemon/engine/planning/tuning.ts';
import { describe as describeShape } from '../../../support/model-shapes.mjs';
import { lacks } from '../../../support/rig.ts';
import { codeFile } from '../../../support/samples.mjs';
import { writeGguf } from '../../../support/tiny-gguf.mjs';
import { machine, shapeNamed, SHORT_ANSWER } from './support.ts';

const cpu = { name: '', threads: 2, unusedFeatures: [] };
const onCpu = { cpu, gpus: [] };
const onGpu = { cpu, gpus: [{ rates: { read: 5000, write: 140 } }] };
const tuned = async (name: string, budget, changes = {}, sees = false) => {
  const plan = { slots: 1, gpuLayers: budget.gpus.length * 99, expertLayersInRam: 0, ...changes };
  return tuningOf(await shapeNamed(name), plan, budget, sees);
};

test('a slow machine reads in batches small enough to notice a cancel, and a fast one keeps the default', async () => {
  expect((await tuned('llama-3.1-8b', onCpu)).batch).toBe(32);
  expect((await tuned('llama-3.1-8b', onGpu)).batch).toBeUndefined();
  expect((await tuned('llama-3.1-8b', onGpu, { gpuLayers: 0 }, true)).batch).toBe(512);
});

test('on a GPU a batch is made of whole micro-batches', async () => {
  const slowCard = { cpu, gpus: [{ rates: { read: 560, write: 28 } }] };
  expect((await tuned('llama-3.1-8b', slowCard)).batch).toBe(1024);
  expect((await tuned('llama-3.1-8b', slowCard, { microBatch: 2048 })).batch).toBeUndefined();
});

test('the speed that was measured on the CPU replaces the estimate there', async () => {
  const shape = { ...(await shapeNamed('llama-3.1-8b')), cpuReadRate: 70 };
  expect(tuningOf(shape, { slots: 1, gpuLayers: 0, expertLayersInRam: 0 }, onCpu, false).batch).toBe(192);
  expect(tuningOf(shape, { slots: 1, gpuLayers: 99, expertLayersInRam: 0 }, onGpu, false).batch).toBeUndefined();
});

test('a batch holds the draft of every slot', async () => {
  const { batch, draft } = await tuned('llama-3.1-8b', onCpu, { slots: 16 });
  expect(batch).toBe(16 * (1 + draft.tokens));
});

test('experts in RAM get no drafts, and a recurrent model only surer ones', async () => {
  expect((await tuned('qwen3-30b-a3b', onGpu, { expertLayersInRam: 9 })).draft).toBeUndefined();
  const usual = (await tuned('qwen3-30b-a3b', onGpu)).draft;
  expect((await tuned('qwen3.5-9b', onGpu)).draft.after).toBeGreaterThan(usual.after);
});

test('a CPU gets shorter drafts than a card, and only a slow reader saves lessons', async () => {
  const [slow, fast] = [await tuned('llama-3.1-8b', onCpu), await tuned('llama-3.1-8b', onGpu)];
  expect(slow.draft.tokens).toBeLessThan(fast.draft.tokens);
  expect([slow.savesLessons, fast.savesLessons]).toEqual([true, false]);
});

describe.skipIf(lacks('llamaServer'))('with a real llama-server', () => {
  test.for(['tiny', 'tiny-hybrid'])('%s copies by drafts, and reads a file once for two questions', async (shape) => {
    const { models, project, home, run, launches } = machine([]);
    writeGguf(join(models, 'alpha.gguf'), describeShape(shape));
    writeFileSync(join(project, 'a.js'), codeFile(1).repeat(20));
    const ask = async (prompt: string, schema: object) => {
      const { id } = await run('spawn_task', { prompt, files: ['a.js'], schema });
      return run('tasks.wait', { id, owner: true });
    };
    const log = () => readFileSync(join(home, 'logs', 'llama-server-alpha.log'), 'utf8');
    const text = 'a line that is long enough to be drafted, since the prompt holds it';
    const copied = await ask('Copy it.', { type: 'object', properties: { text: { const: text } }, required: ['text'] });
    expect([JSON.parse(copied.result), launches()]).toEqual([{ text }, [expect.stringContaining('ngram-simple')]]);
    await expect.poll(log).toMatch(/draft acceptance.*\( *[1-9]\d* accepted/);

    const { promptTokens, timing } = await ask(`Well? ${'Think it over. '.repeat(2)}`, SHORT_ANSWER);
    const read = () => [...log().matchAll(/prompt eval time.*?(\d+) tokens/g)].map(([, tokens]) => Number(tokens));
    await expect.poll(() => read().length).toBe(2);
    expect(read()[1]).toBeLessThan(0.1 * promptTokens);
    expect(timing.promptTokens).toBe(promptTokens);
  });

  test.for(['tiny', 'tiny-hybrid'])(
    '%s reads a lesson once across loads, and again when its file is damaged',
    async (shape) => {
      const { models, project, home, run } = machine([]);
      writeGguf(join(models, 'alpha.gguf'), describeShape(shape));
      writeFileSync(join(project, 'a.txt'), 'The harbour opens at nine.\n');
      const folder = join(home, 'cache', 'lessons');
      const log = join(home, 'logs', 'llama-server-alpha.log');
      let asked = 0;
      /** The longest prompt that a fresh server reads for a job. */
      async function longestRead() {
        rmSync(log, { force: true });
        const { id } = await run('ask_files', {
          question: `Ferry ${++asked}?`,
          files: ['a.txt'],
          mode: 'answer',
          backend: 'local/alpha',
        });
        await run('tasks.wait', { id, owner: true });
        await run('models.stop', {});
        const reads = readFileSync(log, 'utf8').matchAll(/prompt eval time.*?(\d+) tokens/g);
        return Math.max(...[...reads].map(([, tokens]) => Number(tokens)));
      }
      const first = await longestRead();
      const saved = readdirSync(folder).map((name) => join(folder, name));
      expect(saved).toEqual([expect.stringMatching(/\.bin$/)]);
      expect(await longestRead()).toBeLessThan(first / 2);

      truncateSync(saved[0], statSync(saved[0]).size >> 1);
      expect(await longestRead()).toBe(first);
      expect(await longestRead()).toBeLessThan(first / 2);
    },
  );

  test('the speed of a long prompt is kept for later loads', async () => {
    const { run, home } = machine();
    const { id } = await run('spawn_task', { prompt: 'Well? '.repeat(60), schema: SHORT_ANSWER });
    await run('tasks.wait', { id, owner: true });
    const kept = () => readFileSync(join(home, 'cache', 'model-headers-2.json'), 'utf8');
    await expect.poll(kept).toMatch(/"cpuReadRate":[1-9]/);
  });

  test("the user's own batch or speculation replaces ours", async () => {
    const { cli, launches } = machine();
    await cli(['models', 'start', 'alpha', '--', '--spec-type', 'none'], { reject: true });
    expect(launches()).toEqual([expect.not.stringContaining('ngram')]);
  });

  test('the model loads while the command runs whose output it is to read', async () => {
    const { cli, project, connect, loaded } = machine();
    writeFileSync(join(project, 'wait.js'), "setInterval(() => require('fs').existsSync('go') && process.exit(), 20);");
    await cli(['allow', 'run', 'node wait.js'], { reject: true });
    const { call } = await connect();
    const answer = call('delegate_task', { prompt: 'Well?', files: ['run:node wait.js'], schema: SHORT_ANSWER });
    await expect.poll(loaded).toEqual(['alpha']);
    writeFileSync(join(project, 'go'), '');
    expect((await answer).isError).toBe(false);
  });
});
