import type { Spending } from '../../../contract/team.ts';
import { NOTHING_SPENT, priceOf, spendingAt, total } from '../prices.ts';
import type { TeamEvent } from '../sessions/log.ts';

/** Totals of a conversation from which Claude Code may go on counting when it resumes it. */
export type CostMarks = Spending[];

type Counts = Record<string, number | undefined>;

export const minus = (a: Spending, b: Spending): Spending => ({
  promptTokens: a.promptTokens - b.promptTokens,
  completionTokens: a.completionTokens - b.completionTokens,
  costUsd: a.costUsd - b.costUsd,
});

function priced(model: string | undefined, usage: Counts): Spending {
  const { input_tokens: fresh = 0, output_tokens: output = 0 } = usage;
  const { cache_creation_input_tokens: written = 0, cache_read_input_tokens: read = 0 } = usage;
  return spendingAt(priceOf(model), fresh + written + read, output, fresh + 1.25 * written + 0.1 * read);
}

/** Prices Claude Code's messages by their tokens, for as long as it has stated no cost itself. */
export class Meter {
  readonly #messages = new Map<string | undefined, Spending>();

  get total(): Spending {
    return total([...this.#messages.values()]);
  }

  /** What the event adds. A message comes once for each of its blocks, each time with its whole usage. */
  add({ type, message }: TeamEvent): Spending {
    if (type !== 'assistant' || !message?.usage) return NOTHING_SPENT;
    const before = this.#messages.get(message.id) ?? NOTHING_SPENT;
    const now = priced(message.model, message.usage);
    this.#messages.set(message.id, now);
    return { ...minus(now, before), unpriced: now.unpriced };
  }
}

/** The totals of a `result` event, or of a transcript's `cost-state`. */
export function statedIn(event: TeamEvent): Spending | undefined {
  const costUsd = event.total_cost_usd ?? event.totalCostUSD;
  if (typeof costUsd !== 'number') return undefined;
  const models = Object.values((event.modelUsage ?? {}) as Record<string, Counts>).map((counts) => {
    const { inputTokens = 0, cacheReadInputTokens = 0, cacheCreationInputTokens = 0, outputTokens = 0 } = counts;
    const promptTokens = inputTokens + cacheReadInputTokens + cacheCreationInputTokens;
    return { promptTokens, completionTokens: outputTokens, costUsd: 0 };
  });
  return {
    ...(models.length > 0 ? total(models) : priced(undefined, (event.usage ?? {}) as Counts)),
    costUsd,
    unpriced: undefined,
  };
}

/**
 * This run's share of what Claude Code states. After `--resume` some versions state the whole conversation's totals
 * and others start from nothing, so the start is the highest mark that leaves room for the tokens seen in this run.
 */
export function shareOf(stated: Spending, seen: Spending, marks: CostMarks): Spending {
  const fits = ({ promptTokens }: Spending): boolean => promptTokens + seen.promptTokens <= stated.promptTokens;
  const share = minus(stated, marks.findLast(fits) ?? NOTHING_SPENT);
  return { ...share, costUsd: Math.max(0, share.costUsd) };
}
