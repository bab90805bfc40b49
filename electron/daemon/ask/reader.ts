import type { Citation } from '../../contract/task.ts';
import type { Backend } from '../backends/backends.ts';
import type { JsonSchema } from '../backends/driver.ts';
import type { Core } from '../core.ts';
import type { ActiveTask } from '../queue/active-task.ts';
import { BadReply } from '../queue/retry.ts';
import { TooLong } from '../queue/sizing.ts';
import { distinct, locateQuote } from './citations.ts';
import { splitPart, type Part } from './part.ts';
import { findingPrompt, MOST_ITEMS, recordsPrompt, valuePrompt, type Prompt } from './prompts.ts';

const SMALLEST_PART_TOKENS = 60;
const NOT_FOUND = /^\W*(not found|none\b|n\/a|no (information|answer|mention))|^\W*$/i;

export interface Question {
  question: string;
  schema?: JsonSchema;
  perFile: boolean;
}

/** What one model call made of a part, after code has checked it. */
export interface Reading {
  part: Part;
  /** Absent when the model found nothing. */
  answer?: string;
  citations: Citation[];
  /** Quotes that are not in the source. */
  invented: number;
  /** Under a schema. `citation` is absent when the record's quote is not in the source. */
  records: { data: unknown; citation?: Citation }[];
}

/** Puts a job's prompts to one backend, and remembers the replies. */
export class Reader {
  /** Tokens of the parts that a model really read, as against those whose result was remembered. */
  freshTokens = 0;
  freshCalls = 0;

  constructor(
    private readonly core: Pick<Core, 'modelCalls' | 'partResults'>,
    private readonly task: ActiveTask,
    readonly backend: Backend,
    private readonly job: Question & { backend?: string },
  ) {}

  /** One reading, or several when the part proves too long or too rich for one reply. */
  async read(part: Part): Promise<Reading[]> {
    const canSplit = part.tokens >= 2 * SMALLEST_PART_TOKENS;
    try {
      const reading = await this.#readWhole(part);
      const found = this.job.schema
        ? distinct(reading.records.flatMap(({ citation }) => citation ?? []))
        : reading.citations;
      if (this.job.perFile || found.length < MOST_ITEMS || part.text.trimEnd().split('\n').length <= MOST_ITEMS)
        return [reading];
    } catch (error) {
      const outOfRoom = error instanceof TooLong || (error instanceof BadReply && error.flaw === 'cut');
      if (!outOfRoom || !canSplit) throw error;
    }
    const readings: Reading[] = [];
    for (const half of splitPart(part, Math.ceil(part.tokens * 0.55))) readings.push(...(await this.read(half)));
    return readings;
  }

  ask(prompt: Prompt, onFresh?: () => void): Promise<string> {
    const { modelCalls, partResults } = this.core;
    return partResults.remember([this.backend.name, prompt], async () => {
      // The parts were cut for this backend, so another stands in only when it has gone.
      const request = { ...prompt, backend: this.job.backend, preferred: this.backend.name, temperature: 0 };
      const { text } = await modelCalls.complete(request, this.task);
      onFresh?.();
      return text;
    });
  }

  async #readWhole(part: Part): Promise<Reading> {
    const { question, schema, perFile } = this.job;
    const count = (): void => {
      this.freshTokens += part.tokens;
      this.freshCalls++;
    };
    const reply = async <Shape>(prompt: Prompt): Promise<Shape> => JSON.parse(await this.ask(prompt, count)) as Shape;
    const nothing = { part, citations: [], invented: 0, records: [] };
    if (schema && perFile) return { ...nothing, records: [{ data: await reply(valuePrompt(part, question, schema)) }] };
    if (schema) {
      const { records } = await reply<{ records: { quote: string; data: unknown }[] }>(
        recordsPrompt(part, question, schema),
      );
      const once = new Map(records.map((record) => [JSON.stringify(record), record]));
      return {
        ...nothing,
        records: [...once.values()].map(({ quote, data }) => ({ data, citation: locateQuote(part, quote)[0] })),
      };
    }

    const { quotes, answer } = await reply<{ quotes: string[]; answer: string }>(findingPrompt(part, question));
    const located = [...new Set(quotes)]
      .filter((quote) => !NOT_FOUND.test(quote))
      .map((quote) => locateQuote(part, quote));
    if (NOT_FOUND.test(answer)) return nothing;
    const invented = part.image ? 0 : located.filter((places) => places.length === 0).length;
    return { ...nothing, answer: answer.trim(), citations: distinct(located.flat()), invented };
  }
}
