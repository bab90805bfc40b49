// HOMESWARM_LLAMA_SERVER=PROGRAM node bench/gpu.mjs [detection] [memory] [flags] [calls] [--models A,B] [--folder DIR]
// Holds Homeswarm against a machine's one NVIDIA card, with a CUDA build of llama-server. It prints a JSON object a line.
// The models have published shapes and noise for weights, so they show memory and speed, and nothing of quality. They
// are written to --folder, at full size, and kept there if you name it.
//   detection  What Homeswarm reports, beside nvidia-smi.
//   memory     Each plan's memory and speed, beside what llama-server takes and reaches. `--free 6,8` repeats that with
//              only so many GiB free, which needs python3 with PyTorch. `--plan '{"context":65536}'` fixes a part of it.
//   flags      Homeswarm beside llama-server with each `--hand-set=FLAGS`. No flags are its defaults. `--work A,B`
//              names the kinds of work to do.
//   calls      The time that a call gains, the cache's share of a second question, and the wait after a cancel.
import { parseArgs } from 'node:util';
import { calls, flags } from './gpu/serving.mjs';
import { detection, memory } from './gpu/fitting.mjs';
import { writeModels } from './gpu/models.mjs';
import { tempFolder } from './support/harness.mjs';

const GROUPS = { detection, memory, flags, calls };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    models: { type: 'string', default: 'llama-3.1-8b,qwen3.5-9b' },
    folder: { type: 'string' },
    free: { type: 'string', default: '' },
    plan: { type: 'string', multiple: true, default: ['{}'] },
    'hand-set': { type: 'string', multiple: true, default: [''] },
    work: { type: 'string' },
    /** Shortens every prompt and reply to this share, for a slow machine. */
    scale: { type: 'string', default: '1' },
  },
});
const unknown = positionals.find((name) => !Object.hasOwn(GROUPS, name));
if (unknown) throw new Error(`There is no group ${unknown}. Choose from ${Object.keys(GROUPS).join(', ')}.`);
const options = {
  models: values.models.split(','),
  folder: values.folder ?? tempFolder(),
  freeGib: values.free.split(',').filter(Boolean).map(Number),
  plans: values.plan.map((plan) => JSON.parse(plan)),
  handSet: values['hand-set'],
  work: values.work?.split(','),
  scaled: (tokens) => Math.ceil(tokens * Number(values.scale)),
};

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
await writeModels(options.folder, options.models);
for (const name of positionals.length > 0 ? positionals : Object.keys(GROUPS)) await GROUPS[name](options);
process.exit();
