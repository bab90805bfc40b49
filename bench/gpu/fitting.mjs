import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { llamaServer } from '../support/real-servers.mjs';
import { freshText, homeswarmWith, report } from './support.mjs';

const MIB = 2 ** 20;
/** Takes as many more MiB as each line of its input says, or gives them back. */
const HOLDER = `
import sys, torch
held, mib = torch.zeros(1, device='cuda'), 0
for line in sys.stdin:
    mib = max(0, mib + int(line))
    del held
    torch.cuda.empty_cache()
    held = torch.empty(mib << 20, dtype=torch.uint8, device='cuda')
    print(flush=True)
`;

const nvidiaSmi = async (fields) =>
  (await execa('nvidia-smi', [`--query-gpu=${fields}`, '--format=csv,noheader,nounits'])).stdout;
const freeMib = async () => parseInt(await nvidiaSmi('memory.free'), 10);

/** Runs `work` with the card as it is, or else once for each size, while another process holds the rest. */
async function withFree(sizesGib, work) {
  if (sizesGib.length === 0) return work();
  const holder = execa('python3', ['-c', HOLDER], { stderr: 'inherit', buffer: false, reject: false });
  const answers = createInterface(holder.stdout)[Symbol.asyncIterator]();
  const take = async (mib) => {
    holder.stdin.write(`${Math.round(mib)}\n`);
    if ((await answers.next()).done) throw new Error('--free needs python3 with PyTorch for CUDA.');
  };
  await take(0);
  for (const gib of sizesGib) {
    await take((await freeMib()) - gib * 1024);
    await work();
  }
  holder.stdin.end();
  await holder;
}

export async function detection({ folder, freeGib }) {
  const cases = [{}, { CUDA_VISIBLE_DEVICES: '' }, { CUDA_VISIBLE_DEVICES: '0' }].flatMap((variables) => [
    variables,
    { ...variables, HOMESWARM_LLAMA_SERVER: '' },
  ]);
  await withFree(freeGib, async () => {
    await report({ group: 'detection' }, async () => ({
      nvidiaSmi: await nvidiaSmi('name,memory.total,memory.free,driver_version,compute_cap'),
      listDevices: (await execa(llamaServer, ['--verbose', '--list-devices'], { all: true })).all,
    }));
    for (const variables of cases) {
      await report({ group: 'detection', variables }, async () => {
        const { cli } = await homeswarmWith(folder, variables);
        const status = String(cli('runtime', 'status'));
        cli('stop');
        return { status };
      });
    }
  });
}

async function leastFreeDuring(work) {
  let working = true;
  let least = Infinity;
  const watch = async () => {
    for (; working; await sleep(200)) least = Math.min(least, await freeMib());
  };
  await Promise.all([work().finally(() => (working = false)), watch()]);
  return Math.min(least, await freeMib());
}

async function measurePlan({ run, start }, model, choices, scaled) {
  const before = await freeMib();
  const { fit } = await run('models.fit', { model, ...choices, extraArgs: undefined });
  const { plan, command, notes, log, chat, reading, writing } = await start(model, choices);
  const loadedMib = before - (await freeMib());
  const speed = {};
  const leftMib = await leastFreeDuring(async () => {
    await chat(freshText(600), 4);
    await chat(freshText(Math.min(2000, plan.context / 2)), 64);
    await sleep(50);
    Object.assign(speed, { read: reading().rate, write: writing().rate });
    await Promise.all(Array.from({ length: plan.slots }, (_, slot) => chat(freshText(100 + 70 * slot), 8 + slot)));
    await chat(freshText(scaled(plan.context - 200)), 4);
  });
  const buffers = {};
  for (const [, name, mib] of log().matchAll(/(\w+ +\w+) buffer size = +([\d.]+) MiB/g))
    buffers[name] = (buffers[name] ?? 0) + Number(mib);
  const plannedMib = fit.gpu.totalBytes / MIB;
  return {
    ...{ freeMib: before, budgetMib: fit.gpuBudgetBytes / MIB, command, notes },
    ...{ plannedMib, loadedMib, peakMib: before - leftMib, leftMib, buffers, estimate: fit.speed, speed },
    restarted: (await run('models.servers')).servers[0]?.notes.length !== notes.length,
  };
}

export async function memory({ folder, models, freeGib, plans, scaled }) {
  await withFree(freeGib, async () => {
    const homeswarm = await homeswarmWith(folder);
    for (const model of models) {
      for (const choices of plans) {
        await report({ group: 'memory', model, choices }, () => measurePlan(homeswarm, model, choices, scaled));
        await homeswarm.run('models.stop');
      }
    }
    homeswarm.cli('stop');
  });
}
