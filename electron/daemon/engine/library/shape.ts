import { sum } from '../../../contract/sum.ts';

/** What a GGUF header says about a model, reduced to what memory advice and the library need. */
export interface ModelShape {
  architecture: string;
  /** The cache of a real load over the one that the header led us to expect, where they differed. */
  cacheFactor?: number;
  /** Tokens a second that it read here, when it last ran on the CPU alone. */
  cpuReadRate?: number;
  quantization: string;
  parameters: number;
  trainedContext: number;
  vocabulary: number;
  embedding: number;
  /** Tokens that a sliding-window layer looks back. */
  window: number;
  layers: LayerShape[];
  /** Of a mixture of experts: the share of them that works on each token. */
  activeExperts?: number;
  /** Embedding tables, which llama.cpp keeps in RAM whatever is offloaded. */
  inputBytes: number;
  outputBytes: number;
  /** With no output matrix of its own, the token table does that job too, and a GPU gets a copy of it. */
  tiedBytes: number;
  chat: boolean;
  tools: boolean;
  thinking: boolean;
  /** Of a vision part: the width of the model that it was made for. */
  projectsTo?: number;
}

export interface LayerShape {
  /** Experts included. */
  weightBytes: number;
  expertBytes: number;
  /** Cache elements for each token. Both are 0 in a layer with no cache of its own. */
  keyWidth: number;
  valueWidth: number;
  windowed: boolean;
  /** Recurrent state for each slot. */
  stateBytes: number;
}

export interface Tensor {
  name: string;
  elements: number;
  bytes: number;
}

export type Metadata = Record<string, unknown>;

// Every nth layer of these sees the whole context. llama.cpp knows that by name, and their headers do not say.
const FULL_LAYER_PERIODS: Record<string, number> = {
  gemma2: 2,
  gemma3: 6,
  gemma3n: 5,
  'gpt-oss': 2,
  cohere2: 4,
  olmo2: 4,
  exaone4: 4,
};
const MOST_LAYERS = 1024;
const USUAL_CONTEXT = 4096;
const STATE_ELEMENT_BYTES = 4;

export function shapeOf(metadata: Metadata, tensors: Tensor[], quantization: string): ModelShape {
  const text = (key: string): string => (typeof metadata[key] === 'string' ? metadata[key] : '');
  const architecture = text('general.architecture');
  const raw = (key: string): unknown => metadata[`${architecture}.${key}`];
  /** Many keys hold either one number or one for each layer. */
  const number = (key: string, layer = 0): number | undefined => {
    const value = raw(key);
    const single = Number(Array.isArray(value) ? value[layer] : value);
    return Number.isFinite(single) && single >= 0 ? single : undefined;
  };
  const count = Math.min(number('block_count') ?? 0, MOST_LAYERS);
  const embedding = number('embedding_length') ?? 0;
  const window = number('attention.sliding_window') ?? 0;
  // The last layers may borrow an earlier one's cache, or only draft tokens.
  const cachedCount = count - (number('attention.shared_kv_layers') ?? 0) - (number('nextn_predict_layers') ?? 0);

  const byLayer = Array.from({ length: count }, (): Tensor[] => []);
  const others: Tensor[] = [];
  for (const tensor of tensors) (byLayer[Number(/^blk\.(\d+)\./.exec(tensor.name)?.[1])] ?? others).push(tensor);

  const isWindowed = (layer: number): boolean => {
    const pattern = raw('attention.sliding_window_pattern');
    if (Array.isArray(pattern)) return window > 0 && Boolean(pattern[layer]);
    const period = number('attention.sliding_window_pattern') ?? FULL_LAYER_PERIODS[architecture] ?? 1;
    return window > 0 && (layer + 1) % period !== 0;
  };

  const stateElements = (own: Tensor[]): number => {
    if (bytesOf(own, /\.shortconv\./) > 0) return embedding * ((number('shortconv.l_cache') ?? 1) - 1);
    if (bytesOf(own, /\.ssm_/) === 0) return 0;
    const kernel = number('ssm.conv_kernel') ?? 1;
    const inner = number('ssm.inner_size') ?? 0;
    const groups = number('ssm.group_count') ?? 0;
    const state = number('ssm.state_size') ?? 0;
    return (kernel - 1) * (inner + 2 * groups * state) + state * inner;
  };

  const layers = byLayer.map((own, layer): LayerShape => {
    const windowed = isWindowed(layer);
    const state = stateElements(own);
    const heads = number('attention.head_count', layer) ?? 0;
    const attends = layer < cachedCount && (state === 0 || bytesOf(own, /\.attn_k\./) > 0);
    const cacheHeads = attends ? (number('attention.head_count_kv', layer) ?? heads) : 0;
    const headSize = (key: string): number =>
      (windowed ? number(`attention.${key}_swa`) : undefined) ??
      number(`attention.${key}`) ??
      (heads && embedding / heads);
    return {
      weightBytes: bytesOf(own),
      expertBytes: bytesOf(own, /\.ffn_\w+_(ch)?exps\./),
      keyWidth: cacheHeads * headSize('key_length'),
      // Latent attention reads its values from the keys.
      valueWidth: number('attention.key_length_mla') ? 0 : cacheHeads * headSize('value_length'),
      windowed,
      stateBytes: state * STATE_ELEMENT_BYTES,
    };
  });

  const template = text('tokenizer.chat_template');
  const tokens = metadata['tokenizer.ggml.tokens'];
  const inputBytes = bytesOf(others, /^(per_layer_token|token|position)_embd\./);
  return {
    architecture,
    quantization,
    parameters: sum(tensors.map(({ elements }) => elements)),
    trainedContext: number('context_length') || USUAL_CONTEXT,
    vocabulary: Array.isArray(tokens) ? tokens.length : 0,
    embedding,
    window,
    layers,
    activeExperts: (number('expert_used_count') ?? 0) / (number('expert_count') ?? 0) || undefined,
    inputBytes,
    outputBytes: bytesOf(others) - inputBytes,
    tiedBytes: bytesOf(others, /^output\.weight$/) > 0 ? 0 : bytesOf(others, /^token_embd\.weight$/),
    chat: Array.isArray(tokens) && !number('pooling_type') && raw('attention.causal') !== false,
    tools: /\btools\b/.test(template),
    thinking: template.includes('<think>'),
    projectsTo: Number(metadata['clip.vision.projection_dim']) || undefined,
  };
}

const bytesOf = (tensors: Tensor[], pattern = /^/): number =>
  sum(tensors.filter(({ name }) => pattern.test(name)).map(({ bytes }) => bytes));
