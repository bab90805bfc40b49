import type { LlamaServer } from './runtime.ts';
import { formatCount } from './text.ts';

/** Tokens a second, for one request that has the machine to itself. */
export interface TokenRates {
  read: number;
  write: number;
}

const rounded = (rate: number): string =>
  rate < 3 ? rate.toFixed(1) : formatCount(Number(rate.toPrecision(rate < 10 ? 1 : 2)));

export const shortSpeed = ({ write }: TokenRates): string => `about ${rounded(write)} tokens/s`;

export const describeSpeed = ({ read, write }: TokenRates): string =>
  `Expect it to read about ${rounded(read)} tokens a second and to write about ${rounded(write)}.`;

/** How many times slower a CPU is under a build that leaves these of its instructions unused. */
export function slowdownOf(unusedFeatures: string[], quantization?: string): TokenRates {
  // Unpacking weights of fewer than eight bits is what needs them most.
  if (unusedFeatures.includes('AVX')) return { read: 1.6, write: quantization === 'Q8_0' ? 1.8 : 11 };
  return unusedFeatures.length > 0 ? { read: 1.6, write: 1.6 } : { read: 1, write: 1 };
}

/** The cause alone, since each front has its own remedy. Undefined for a build that uses all that matters. */
export function describeSlowBuild(unusedFeatures: string[], usesGpu: boolean): string | undefined {
  if (unusedFeatures.length === 0) return undefined;
  const features = new Intl.ListFormat('en-GB').format(unusedFeatures);
  const subject = usesGpu ? 'a model that does not fit on the GPU writes' : 'models write';
  const times = Math.round(slowdownOf(unusedFeatures).write);
  return `This llama-server does not use the CPU's ${features} instructions, so ${subject} up to ${times} times more slowly than with one that does.`;
}

export const slowBuildRemedy = (origin?: LlamaServer['origin']): string =>
  origin === 'variable'
    ? "Point HOMESWARM_LLAMA_SERVER at one of llama.cpp's own releases, which use them."
    : "llama.cpp's own releases use them: run `homeswarm runtime install --update` once this machine can reach github.com.";

/** Undefined over a few tokens, or for a reply that arrived in one piece, where the figure would be noise. */
export const tokensPerSecond = (tokens: number, ms: number): number | undefined =>
  tokens >= 8 && ms >= 5 ? Math.round((10_000 * tokens) / ms) / 10 : undefined;
