import type { Spending } from '../../contract/team.ts';

/** US dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
}

// List prices. The first match counts. They are used only where the provider states no cost itself.
const PRICES: [RegExp, input: number, output: number][] = [
  [/3-opus|opus-4(-[01]\b|-2025|$)/, 15, 75],
  [/opus-5-6/, 4, 20],
  [/opus/, 5, 25],
  [/sonnet-5-6/, 2, 10],
  [/sonnet/, 3, 15],
  [/haiku/, 1, 5],
  [/^gpt-5-nano/, 0.05, 0.4],
  [/^gpt-5-mini/, 0.25, 2],
  [/^gpt-5(-20|$)/, 1.25, 10],
  [/^gpt-4\.1-nano/, 0.1, 0.4],
  [/^gpt-4\.1-mini/, 0.4, 1.6],
  [/^gpt-4\.1/, 2, 8],
  [/^gpt-4o-mini/, 0.15, 0.6],
  [/^gpt-4o/, 2.5, 10],
  [/^o[134]-mini(-20|$)/, 1.1, 4.4],
  [/^o1-pro/, 150, 600],
  [/^o1(-20|$)/, 15, 60],
  [/^o3-pro/, 20, 80],
  [/^o3(-20|$)/, 2, 8],
];

export const FREE: Price = { input: 0, output: 0 };
export const NOTHING_SPENT: Spending = { promptTokens: 0, completionTokens: 0, costUsd: 0 };

export function priceOf(model = ''): Price | undefined {
  const [, input, output] = PRICES.find(([pattern]) => pattern.test(model)) ?? [];
  return input === undefined ? undefined : { input, output: output! };
}

/** `billedPromptTokens` is less or more than the prompt where a cache changes its price. */
export function spendingAt(
  price: Price | undefined,
  promptTokens: number,
  completionTokens: number,
  billedPromptTokens = promptTokens,
): Spending {
  const costUsd = price ? (billedPromptTokens * price.input + completionTokens * price.output) / 1e6 : 0;
  return { promptTokens, completionTokens, costUsd, unpriced: (!price && promptTokens > 0) || undefined };
}

export function total(parts: Spending[]): Spending {
  const sum = (field: 'promptTokens' | 'completionTokens' | 'costUsd'): number =>
    parts.reduce((amount, part) => amount + part[field], 0);
  return {
    promptTokens: sum('promptTokens'),
    completionTokens: sum('completionTokens'),
    costUsd: sum('costUsd'),
    unpriced: parts.some(({ unpriced }) => unpriced) || undefined,
  };
}
