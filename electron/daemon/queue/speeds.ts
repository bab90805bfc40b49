/** The pace at which each backend last worked through a batch, in tokens of work a second over all its slots. */
export class Speeds {
  readonly #measured = new Map<string, number>();

  get(backendName: string): number | undefined {
    return this.#measured.get(backendName);
  }

  set(backendName: string, tokensPerSecond: number): void {
    this.#measured.set(backendName, tokensPerSecond);
  }
}
