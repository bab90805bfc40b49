// Dimensions of test and published models, and the GGUF keys and tensor list that follow from them.
// Quantised shapes imitate Q4_K_M unless `type` says otherwise. `kv` holds keys under "<arch>.".
const experts = (count, used, ff) => ({ expert_count: count, expert_used_count: used, expert_feed_forward_length: ff });
const mla = (key, value) => ({
  'attention.kv_lora_rank': 512,
  'attention.key_length': 576,
  'attention.value_length': 512,
  'attention.key_length_mla': key,
  'attention.value_length_mla': value,
  'rope.dimension_count': 64,
  leading_dense_block_count: 1,
});
const deltaNet = {
  full_attention_interval: 4,
  'ssm.conv_kernel': 4,
  'ssm.state_size': 128,
  'ssm.group_count': 16,
  'ssm.time_step_rank': 32,
  'ssm.inner_size': 4096,
  'rope.dimension_count': 64,
  'rope.dimension_sections': [11, 11, 10, 0],
};
const local60 = Array.from({ length: 60 }, (_, i) => i % 6 !== 5);

export const SHAPES = {
  tiny: {
    arch: 'llama',
    layers: 2,
    embd: 64,
    ff: 64,
    heads: 2,
    kvHeads: 1,
    vocab: 288,
    ctx: 32768,
    type: 'F32',
    random: true,
  },
  'tiny-hybrid': {
    arch: 'qwen35',
    layers: 4,
    embd: 64,
    ff: 64,
    heads: 2,
    kvHeads: 1,
    head: 64,
    vocab: 288,
    ctx: 32768,
    type: 'F32',
    kv: { ...deltaNet, 'ssm.state_size': 32, 'ssm.group_count': 2, 'ssm.time_step_rank': 2, 'ssm.inner_size': 64 },
    random: true,
  },
  mid: {
    arch: 'llama',
    layers: 16,
    embd: 768,
    ff: 2048,
    heads: 12,
    kvHeads: 4,
    vocab: 288,
    ctx: 32768,
    type: 'Q8_0',
    random: true,
  },
  'llama-3.1-8b': {
    arch: 'llama',
    layers: 32,
    embd: 4096,
    ff: 14336,
    heads: 32,
    kvHeads: 8,
    vocab: 128256,
    ctx: 131072,
  },
  'qwen3-4b': {
    arch: 'qwen3',
    layers: 36,
    embd: 2560,
    ff: 9728,
    heads: 32,
    kvHeads: 8,
    head: 128,
    vocab: 151936,
    ctx: 40960,
    tied: true,
  },
  'qwen2.5-14b': { arch: 'qwen2', layers: 48, embd: 5120, ff: 13824, heads: 40, kvHeads: 8, vocab: 152064, ctx: 32768 },
  'qwen3-30b-a3b': {
    arch: 'qwen3moe',
    layers: 48,
    embd: 2048,
    ff: 6144,
    heads: 32,
    kvHeads: 4,
    head: 128,
    vocab: 151936,
    ctx: 40960,
    kv: experts(128, 8, 768),
  },
  'gemma-3-12b': {
    arch: 'gemma3',
    layers: 48,
    embd: 3840,
    ff: 15360,
    heads: 16,
    kvHeads: 8,
    head: 256,
    vocab: 262144,
    ctx: 131072,
    tied: true,
    kv: { 'attention.sliding_window': 1024 },
  },
  'gemma-4-31b': {
    arch: 'gemma4',
    layers: 60,
    embd: 5376,
    ff: 21504,
    heads: 32,
    kvHeads: local60.map((l) => (l ? 16 : 4)),
    head: 512,
    vocab: 262144,
    ctx: 262144,
    tied: true,
    kv: {
      'attention.sliding_window': 1024,
      'attention.sliding_window_pattern': local60,
      'attention.key_length_swa': 256,
      'attention.value_length_swa': 256,
      'attention.shared_kv_layers': 0,
      embedding_length_per_layer_input: 0,
      'rope.dimension_count': 512,
      'rope.dimension_count_swa': 256,
    },
  },
  'gpt-oss-20b': {
    arch: 'gpt-oss',
    layers: 24,
    embd: 2880,
    ff: 2880,
    heads: 64,
    kvHeads: 8,
    head: 64,
    vocab: 201088,
    ctx: 131072,
    type: 'Q8_0',
    kv: { ...experts(32, 4, 2880), 'attention.sliding_window': 128 },
  },
  'deepseek-v2-lite': {
    arch: 'deepseek2',
    layers: 27,
    embd: 2048,
    ff: 10944,
    heads: 16,
    kvHeads: 1,
    vocab: 102400,
    ctx: 163840,
    kv: { ...experts(64, 6, 1408), ...mla(192, 128), expert_shared_count: 2 },
  },
  'glm-4.7-flash': {
    arch: 'deepseek2',
    layers: 47,
    embd: 2048,
    ff: 10240,
    heads: 20,
    kvHeads: 1,
    vocab: 154880,
    ctx: 202752,
    kv: {
      ...experts(64, 4, 1536),
      ...mla(256, 256),
      expert_shared_count: 1,
      'attention.q_lora_rank': 768,
      expert_gating_func: 2,
    },
  },
  'qwen3.5-9b': {
    arch: 'qwen35',
    layers: 32,
    embd: 4096,
    ff: 12288,
    heads: 16,
    kvHeads: 4,
    head: 256,
    vocab: 248320,
    ctx: 262144,
    kv: deltaNet,
  },
  'qwen3.5-35b-a3b': {
    arch: 'qwen35moe',
    layers: 40,
    embd: 2048,
    heads: 16,
    kvHeads: 2,
    head: 256,
    vocab: 248320,
    ctx: 262144,
    kv: { ...deltaNet, ...experts(256, 8, 512), expert_shared_feed_forward_length: 512 },
  },
};

export function describe(name) {
  const s = SHAPES[name],
    { arch, layers, embd, heads, kv = {} } = s,
    tensors = [];
  const oss = arch === 'gpt-oss',
    gemma = arch.startsWith('gemma'),
    hybrid = 'ssm.state_size' in kv;
  const plain = (name, ...dims) => tensors.push({ name, dims, type: 'F32' });
  const matrix = (name, dims, fine = false, type = s.type) =>
    tensors.push({
      name: `${name}.weight`,
      dims,
      type: type ?? (dims[0] % 256 ? (fine ? 'Q8_0' : 'Q5_0') : fine ? 'Q6_K' : 'Q4_K'),
    });
  matrix('token_embd', [embd, s.vocab], s.tied, s.random ? 'F32' : s.type);
  plain('output_norm.weight', embd);
  if (!s.tied) matrix('output', [embd, s.vocab], true, s.random ? 'F32' : s.type);
  if (arch === 'gemma4') plain('rope_freqs.weight', s.head / 2);

  for (let i = 0; i < layers; i++) {
    const b = `blk.${i}.`,
      eighth = Math.floor(layers / 8);
    const fine = i < eighth || i >= Math.floor((7 * layers) / 8) || (i - eighth) % 3 === 2; // layers given more bits
    const local = kv['attention.sliding_window_pattern']?.[i];
    const head = local ? kv['attention.key_length_swa'] : (s.head ?? embd / heads);
    const q = head * heads,
      k = head * (s.kvHeads[i] ?? s.kvHeads);
    const norm = (n, width = embd) => plain(`${b}${n}.weight`, width);
    const feedForward = (suffix, ff, more = [], type = s.type) => {
      for (const n of ['gate', 'up']) matrix(`${b}ffn_${n}${suffix}`, [embd, ff, ...more], false, type);
      matrix(`${b}ffn_down${suffix}`, [ff, embd, ...more], fine, type);
    };
    norm('attn_norm');
    if (gemma || oss || hybrid) norm('post_attention_norm');
    if (!oss && !hybrid) norm('ffn_norm');
    if (gemma) norm('post_ffw_norm');

    if (hybrid && (i + 1) % kv.full_attention_interval) {
      const inner = kv['ssm.inner_size'],
        rank = kv['ssm.time_step_rank'],
        conv = inner + 2 * kv['ssm.group_count'] * kv['ssm.state_size'];
      matrix(`${b}attn_qkv`, [embd, conv], fine);
      matrix(`${b}attn_gate`, [embd, inner]);
      matrix(`${b}ssm_out`, [inner, embd]);
      matrix(`${b}ssm_alpha`, [embd, rank]);
      matrix(`${b}ssm_beta`, [embd, rank]);
      plain(`${b}ssm_conv1d.weight`, kv['ssm.conv_kernel'], conv);
      plain(`${b}ssm_dt.bias`, rank);
      plain(`${b}ssm_a`, rank);
      norm('ssm_norm', kv['ssm.state_size']);
    } else if (arch === 'deepseek2') {
      const [key, value, rank, qRank] = ['key_length_mla', 'value_length_mla', 'kv_lora_rank', 'q_lora_rank'].map(
        (n) => kv[`attention.${n}`],
      );
      const rope = kv['rope.dimension_count'];
      if (qRank) {
        norm('attn_q_a_norm', qRank);
        matrix(`${b}attn_q_a`, [embd, qRank]);
        matrix(`${b}attn_q_b`, [qRank, heads * key]);
      } else matrix(`${b}attn_q`, [embd, heads * key]);
      norm('attn_kv_a_norm', rank);
      matrix(`${b}attn_kv_a_mqa`, [embd, rank + rope]);
      matrix(`${b}attn_k_b`, [key - rope, rank, heads]);
      matrix(`${b}attn_v_b`, [rank, value, heads]);
      matrix(`${b}attn_output`, [heads * value, embd]);
    } else {
      matrix(`${b}attn_q`, [embd, hybrid ? 2 * q : q]);
      matrix(`${b}attn_k`, [embd, k]);
      matrix(`${b}attn_output`, [q, embd]);
      if (local !== false) matrix(`${b}attn_v`, [embd, k], fine); // Gemma 4 global layers reuse K
      if (gemma || arch.startsWith('qwen3')) {
        norm('attn_q_norm', head);
        norm('attn_k_norm', head);
      }
      if (oss || arch === 'qwen2') {
        plain(`${b}attn_q.bias`, q);
        plain(`${b}attn_k.bias`, k);
        plain(`${b}attn_v.bias`, k);
      }
      if (oss) {
        plain(`${b}attn_output.bias`, embd);
        norm('attn_sinks', heads);
      }
    }

    const count = kv.expert_count,
      ff = kv.expert_feed_forward_length;
    if (!count || i < (kv.leading_dense_block_count ?? 0)) {
      feedForward('', s.ff);
      continue;
    }
    plain(`${b}ffn_gate_inp.weight`, embd, count);
    feedForward('_exps', ff, [count], oss ? 'MXFP4' : s.type);
    const shared = kv.expert_shared_feed_forward_length ?? ff * (kv.expert_shared_count ?? 0);
    if (shared) feedForward('_shexp', shared);
    if (hybrid) norm('ffn_gate_inp_shexp');
    if (kv.expert_gating_func === 2) plain(`${b}exp_probs_b.bias`, count);
    if (oss) {
      plain(`${b}ffn_gate_inp.bias`, count);
      for (const n of ['gate', 'up', 'down']) plain(`${b}ffn_${n}_exps.bias`, n === 'down' ? embd : ff, count);
    }
  }

  const keys = {
    block_count: layers,
    context_length: s.ctx,
    embedding_length: embd,
    ...(s.ff && { feed_forward_length: s.ff }),
    'attention.head_count': heads,
    'attention.head_count_kv': s.kvHeads,
    'attention.layer_norm_rms_epsilon': 1e-5,
    'rope.freq_base': 10000,
    ...(s.head && { 'attention.key_length': s.head, 'attention.value_length': s.head }),
    ...kv,
  };
  const metadata = {
    'general.architecture': arch,
    'general.name': name,
    'general.file_type': oss ? 38 : ({ F32: 0, Q8_0: 7 }[s.type] ?? 15),
  };
  for (const [key, v] of Object.entries(keys)) metadata[`${arch}.${key}`] = v;
  return { metadata, tensors, vocab: s.vocab, random: s.random };
}
