#!/usr/bin/env node
// Writes GGUF v3 test models with Node alone.
//   node tiny-gguf.mjs out.gguf               0.3 MB random llama model, runs in llama-server and Ollama
//   node tiny-gguf.mjs out.gguf mid           about 100M parameters, Q8_0, for timings
//   node tiny-gguf.mjs out.gguf llama-3.1-8b  sparse file: true header, a hole for data (see model-shapes.mjs)
// One byte is one token. Random models print ASCII noise and never stop: always send max_tokens.
import { closeSync, ftruncateSync, openSync, writeSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { SHAPES, describe } from './model-shapes.mjs';

// name: [ggml type id, elements per block, bytes per block]
const TYPES = {
  F32: [0, 1, 4],
  F16: [1, 1, 2],
  Q5_0: [6, 32, 22],
  Q8_0: [8, 32, 34],
  Q4_K: [12, 256, 144],
  Q6_K: [14, 256, 210],
  MXFP4: [39, 32, 17],
};
const CHATML =
  "{% for m in messages %}{{ '<|im_start|>' + m['role'] + '\\n' + m['content'] + '<|im_end|>' + '\\n' }}{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}";
export const elements = (t) => t.dims.reduce((a, b) => a * b);
export const tensorBytes = (t) => (elements(t) / TYPES[t.type][1]) * TYPES[t.type][2];
const align = (n) => Math.ceil(n / 32) * 32;
const fixed = (size, write) => (v) => {
  const b = Buffer.alloc(size);
  write(b, v);
  return b;
};
const u32 = fixed(4, (b, v) => b.writeUInt32LE(v));
const u64 = fixed(8, (b, v) => b.writeBigUInt64LE(BigInt(v)));
const f32 = fixed(4, (b, v) => b.writeFloatLE(v));
const str = (s) => Buffer.concat([u64(Buffer.byteLength(s)), Buffer.from(s)]);

// Returns [GGUF value type, bytes]. Integers are u32 (i32 inside arrays); fractions and rope bases are f32.
function encode(key, v, inArray = false) {
  if (typeof v === 'string') return [8, str(v)];
  if (typeof v === 'boolean') return [7, Buffer.from([+v])];
  if (typeof v === 'number')
    return !Number.isInteger(v) || key.includes('freq_base') ? [6, f32(v)] : [inArray ? 5 : 4, u32(v)];
  const items = v.map((x) => encode(key, x, true));
  return [9, Buffer.concat([u32(items[0][0]), u64(v.length), ...items.map((x) => x[1])])];
}

// Byte-level BPE: ids 0-255 are the bytes, then three control tokens, one merge (required), and padding.
function tokenizer(size, paddingPrints) {
  let spare = 256;
  const visible = (b) => (b > 32 && b < 127) || (b > 160 && b !== 173);
  const tokens = Array.from({ length: 256 }, (_, b) => String.fromCodePoint(visible(b) ? b : spare++));
  tokens.push('<|endoftext|>', '<|im_start|>', '<|im_end|>', tokens[0] + tokens[0]);
  while (tokens.length < size) tokens.push(`[PAD${tokens.length}]`);
  const values = {
    model: 'gpt2',
    pre: 'gpt-2',
    tokens,
    merges: [`${tokens[0]} ${tokens[0]}`],
    token_type: tokens.map((_, i) => (i > 259 && !paddingPrints ? 5 : i > 255 && i < 259 ? 3 : 1)),
    bos_token_id: 256,
    eos_token_id: 258,
    add_bos_token: false,
  };
  return {
    ...Object.fromEntries(Object.entries(values).map(([k, v]) => [`tokenizer.ggml.${k}`, v])),
    'tokenizer.chat_template': CHATML,
  };
}

// Seeded noise. Embedding column 0 is a constant that the output layer uses to suppress all but printable ASCII.
function randomData(t, random) {
  const out = Buffer.alloc(tensorBytes(t));
  if (t.type === 'Q8_0') {
    for (let i = 0; i < out.length; i++) out[i] = random() * 256;
    for (let i = 0; i < out.length; i += 34) out.writeUInt16LE(0x0400, i); // f16 block scale 2^-14
    return out;
  }
  const [width] = t.dims;
  for (let i = 0; i < elements(t); i++) {
    const row = Math.floor(i / width),
      first = i % width === 0,
      noise = random() * 2 - 1;
    let v = t.dims.length === 1 ? 1 : (noise * 0.5) / Math.sqrt(width);
    // A recurrent state must decay, or it overflows.
    if (t.name.endsWith('ssm_a')) v = -1;
    if (t.name === 'token_embd.weight') v = first ? 8 : noise;
    if (t.name === 'output.weight') v = first ? (row >= 32 && row < 127 ? 0 : -8) : v * 4;
    out.writeFloatLE(v, i * 4);
  }
  return out;
}

export function writeGguf(path, { metadata, tensors, vocab, random: filled, paddingPrints }) {
  const entries = Object.entries({ ...metadata, ...tokenizer(vocab, paddingPrints) });
  const parts = [Buffer.from('GGUF'), u32(3), u64(tensors.length), u64(entries.length)];
  for (const [key, v] of entries) {
    const [type, bytes] = encode(key, v);
    parts.push(str(key), u32(type), bytes);
  }
  let end = 0;
  const offsets = tensors.map((t) => {
    const offset = end;
    parts.push(str(t.name), u32(t.dims.length), ...t.dims.map(u64), u32(TYPES[t.type][0]), u64(offset));
    end += align(tensorBytes(t));
    return offset;
  });
  const header = Buffer.concat(parts),
    start = align(header.length),
    fd = openSync(path, 'w');
  let seed = 1;
  const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  writeSync(fd, header);
  ftruncateSync(fd, start + end); // a hole on ext4, APFS, XFS and btrfs; NTFS allocates it unless marked sparse
  if (filled) tensors.forEach((t, i) => writeSync(fd, randomData(t, random), 0, tensorBytes(t), start + offsets[i]));
  closeSync(fd);
  return start + end;
}

if (process.argv[1] && import.meta.url === pathToFileURL(process.argv[1]).href) {
  const [path, name = 'tiny'] = process.argv.slice(2);
  if (!path || !SHAPES[name]) {
    console.error(`usage: tiny-gguf.mjs out.gguf [${Object.keys(SHAPES).join('|')}]`);
    process.exit(2);
  }
  console.log(`${path}: ${writeGguf(path, describe(name))} bytes`);
}
