// Full-size models of noise. Zeros would send every token to the same experts, and a GPU multiplies them faster.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, open, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, SHAPES } from '../../test/support/model-shapes.mjs';
import { tensorBytes, writeGguf } from '../../test/support/tiny-gguf.mjs';

/** A prime, so that the noise repeats out of step with a tensor's rows. */
const BLOCKS = 100_003;
/** The bytes and the control tokens. The output layer never favours them, so a reply is valid text and does not end. */
const SILENT_TOKENS = 260;

const half = (exponent) => (exponent < -14 ? 1 << (24 + exponent) : (exponent + 15) << 10);

/** The bytes of a block, and how to give its random values a spread of about 0.01 times 2 to the power of `gain`. */
const BLOCK_TYPES = {
  F32: [4, (block) => block.writeFloatLE((block[0] - 127.5) / 4000)],
  Q5_0: [22, (block, gain) => block.writeUInt16LE(half(gain - 10))],
  Q8_0: [34, (block, gain) => block.writeUInt16LE(half(gain - 13))],
  Q6_K: [210, (block, gain) => block.writeUInt16LE(half(gain - 17), 208)],
  MXFP4: [17, (block) => block.writeUInt8(119)],
  Q4_K: [
    144,
    (block, gain) => {
      block.writeUInt16LE(half(gain - 9));
      // An offset of 7.5 steps centres the values.
      block.writeUInt16LE(half(gain - 7) | 0x380, 2);
      block.fill(0x01, 4, 12).fill(0x11, 12, 16);
    },
  ],
};

const noises = new Map();

function noiseOf(type, gain) {
  const key = `${type} ${gain}`;
  if (!noises.has(key)) {
    const [size, scale] = BLOCK_TYPES[type];
    const noise = randomBytes(size * BLOCKS);
    for (let at = 0; at < noise.length; at += size) scale(noise.subarray(at, at + size), gain);
    noises.set(key, noise);
  }
  return noises.get(key);
}

function dataOf({ name, type, dims }, tied) {
  const constant = (value) => Buffer.from(new Float32Array(dims[0]).fill(value).buffer);
  if (name.endsWith('norm.weight')) return constant(1);
  // A recurrent state must decay, or it overflows.
  if (name.endsWith('ssm_a')) return constant(-1);
  // A loud token table keeps tokens apart through the layers, so that they choose different experts.
  return noiseOf(type, name === 'token_embd.weight' && !tied ? 8 : 0);
}

async function writeModel(path, name) {
  const model = describe(name);
  const partial = `${path}.partial`;
  let end = writeGguf(partial, { ...model, paddingPrints: true });
  const file = await open(partial, 'r+');
  for (const tensor of model.random ? [] : model.tensors.toReversed()) {
    const bytes = tensorBytes(tensor);
    const start = (end -= Math.ceil(bytes / 32) * 32);
    const data = dataOf(tensor, SHAPES[name].tied);
    const skipped = tensor.name === 'output.weight' ? (bytes / model.vocab) * SILENT_TOKENS : 0;
    for (let at = skipped; at < bytes; at += data.length)
      await file.write(data, 0, Math.min(data.length, bytes - at), start + at);
  }
  await file.close();
  await rename(partial, path);
}

export const fileOf = (folder, name) => join(folder, `${name}.gguf`);

export async function writeModels(folder, names) {
  const unknown = names.find((name) => !Object.hasOwn(SHAPES, name));
  if (unknown) throw new Error(`There is no shape ${unknown}. Choose from ${Object.keys(SHAPES).join(', ')}.`);
  await mkdir(folder, { recursive: true });
  const missing = names.filter((name) => !existsSync(fileOf(folder, name)));
  await Promise.all(missing.map((name) => writeModel(fileOf(folder, name), name)));
}
