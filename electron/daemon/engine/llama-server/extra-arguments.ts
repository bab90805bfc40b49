import { HomeswarmError } from '../../../contract/errors.ts';
import { CACHE_TYPES, type CacheType } from '../../../contract/model.ts';
import { clip } from '../../../contract/text.ts';
import type { Overrides } from '../planning/plans.ts';

const setOf = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

// Only flags that tune a model are let through. llama-server gains flags every week, so a list of the dangerous ones
// (addresses, keys, downloads, built-in tools, files to read or write) would always be out of date.
const SWITCHES = setOf(`
  --mlock --mmap --no-mmap --direct-io --no-direct-io --repack --no-repack -nr --no-host --swa-full --check-tensors
  --kv-offload -kvo --no-kv-offload -nkvo --op-offload --no-op-offload --warmup --no-warmup --jinja --no-jinja
  --cont-batching -cb --no-cont-batching -nocb --cache-prompt --no-cache-prompt --no-context-shift --no-kv-unified
  --ignore-eos --backend-sampling --metrics --no-slots --no-webui --perf --no-perf --verbose -v
`);
const WITH_VALUE = setOf(`
  --threads -t --threads-batch -tb --threads-http --cpu-mask -C --cpu-range -Cr --cpu-strict --prio --poll --numa
  --batch-size -b --predict --n-predict -n --keep --load-mode --cache-reuse --cache-ram -cram
  --override-tensor -ot --split-mode -sm --tensor-split -ts --main-gpu -mg --device -dev
  --rope-scaling --rope-scale --rope-freq-base --rope-freq-scale --yarn-orig-ctx --yarn-ext-factor --yarn-attn-factor
  --yarn-beta-slow --yarn-beta-fast --override-kv --seed -s --temp --temperature --top-k --top-p --min-p --typical
  --samplers --repeat-last-n --repeat-penalty --presence-penalty --frequency-penalty --dry-multiplier --dry-base
  --dry-allowed-length --mirostat --chat-template --chat-template-kwargs --reasoning --reasoning-format
  --reasoning-budget --reasoning-effort --spec-type --spec-draft-n-max --spec-draft-n-min --image-min-tokens
  --image-max-tokens --verbosity -lv
`);
const CACHE_TYPE = new RegExp(`^(${CACHE_TYPES.join('|')})$`);

export interface ExtraArguments {
  /** Flags that change what memory is needed become part of the plan. */
  overrides: Overrides;
  passedOn: string[];
}

export function readExtraArguments(given: string[]): ExtraArguments {
  const words = given.flatMap((word) => /^(--[\w-]+)=(.*)$/s.exec(word)?.slice(1) ?? word);
  const overrides: Overrides = {};
  const passedOn: string[] = [];
  while (words.length > 0) {
    // llama-server reads `_` in a flag as `-`.
    const flag = words.shift()!.replaceAll('_', '-');
    const is = (names: string): boolean => setOf(names).has(flag);
    const value = (expected = 'a value', pattern = /^(?!-\D)[^\0]+$/): string => {
      if (pattern.test(words[0] ?? '')) return words.shift()!;
      throw new HomeswarmError('invalid', `${flag} in extra_args must be followed by ${expected}.`);
    };
    const count = (): number => Number(value('a whole number', /^\d{1,7}$/));

    if (is('--cpu-moe -cmoe')) overrides.expertLayersInRam = Number.MAX_SAFE_INTEGER;
    else if (is('--n-cpu-moe -ncmoe')) overrides.expertLayersInRam = count();
    else if (is('--gpu-layers --n-gpu-layers -ngl')) overrides.gpuLayers = count();
    else if (is('--ctx-checkpoints -ctxcp')) overrides.checkpoints = count();
    else if (is('--ubatch-size -ub')) {
      // Passed on as well, since the user's batches replace our tuning. To llama-server, 0 means a whole batch.
      overrides.microBatch = count() || 2048;
      passedOn.push('-ub', String(overrides.microBatch));
    } else if (is('--no-mmproj-offload')) overrides.visionInRam = true;
    else if (is('--parallel -np')) overrides.slots = Math.max(count(), 1);
    else if (is('--ctx-size -c')) {
      // To llama-server, 0 means that the size is not given.
      const tokens = count();
      if (tokens > 0) overrides.context = Math.max(tokens, 256);
    } else if (is('--kv-unified -kvu')) overrides.sharedCache = true;
    else if (is('--flash-attn -fa'))
      overrides.noFlashAttention = /^(on|off|auto)$/.test(words[0] ?? '') && value() === 'off';
    else if (is('--cache-type-k -ctk --cache-type-v -ctv'))
      overrides.cacheType = value(CACHE_TYPES.join(' or '), CACHE_TYPE) as CacheType;
    else if (SWITCHES.has(flag)) passedOn.push(flag);
    else if (WITH_VALUE.has(flag)) passedOn.push(flag, value());
    else throw refusal(flag);
  }
  return { overrides, passedOn };
}

function refusal(word: string): HomeswarmError {
  const shown = clip(word, 80);
  if (!/^-\S+$/.test(word)) {
    return new HomeswarmError(
      'invalid',
      `"${shown}" in extra_args is not a flag. Give each flag and each value as an item of its own.`,
    );
  }
  return new HomeswarmError(
    'refused',
    `${shown} is not allowed in extra_args. Only flags that tune speed, memory and sampling are, so that none can open ` +
      'the server to the network or touch files. For others, run llama-server yourself and use `homeswarm hosts add`.',
  );
}
