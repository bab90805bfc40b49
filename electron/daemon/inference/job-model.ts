import type { Backend } from '../hosts/host.ts';
import { isMuchSmaller } from '../hosts/pool.ts';
import type { Requester } from '../scheduler/requester.ts';
import type { PartResults } from '../store/part-results.ts';
import type { Completion, ModelCalls, ModelRequest } from './model-calls.ts';

export type Prompt = Pick<ModelRequest, 'messages' | 'schema' | 'problemsWith'>;

/** The model as a job of many small calls uses it: at temperature 0, across the pool, and with every reply remembered. */
export class JobModel {
  readonly #where: Pick<ModelRequest, 'backend' | 'preferred'>;

  /** The work was cut for `backend`, so it leads the pool. `wanted` is the name that the caller gave. */
  constructor(
    private readonly deps: { modelCalls: ModelCalls; partResults: Pick<PartResults, 'remember'> },
    private readonly requester: Requester,
    readonly backend: Backend,
    wanted?: string,
  ) {
    this.#where = { backend: wanted, preferred: backend.name };
  }

  /** How many calls the pool can run at once. */
  get slots(): number {
    return this.deps.modelCalls.slotsFor(this.#where);
  }

  get pool(): Backend[] {
    return this.deps.modelCalls.poolOf(this.#where);
  }

  readonly ask = async (prompt: Prompt): Promise<string> => {
    const { modelCalls, partResults } = this.deps;
    // Items that a reply repeats are dropped later.
    const request = { ...prompt, ...this.#where, temperature: 0, mayRepeat: Boolean(prompt.schema) };
    let fresh: Completion | undefined;
    const complete = async (): Promise<{ text: string; by: string }> => {
      fresh = await modelCalls.complete(request, this.requester);
      return { text: fresh.text, by: fresh.backend.name };
    };
    // What a much smaller model read in its place is read again next time.
    const worthKeeping = (): boolean => !isMuchSmaller(fresh!.backend, this.backend);
    const { text, by } = await partResults.remember([this.backend.name, prompt], complete, worthKeeping);
    if (!fresh) modelCalls.credit(by, this.#where, this.requester);
    return text;
  };
}
