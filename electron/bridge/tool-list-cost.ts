/** Has the tool list counted in the ledger, once for a connection. It waits until a daemon runs, and starts none. */
export class ToolListCost {
  #text?: string;
  #isCounted = false;

  constructor(private readonly home: string) {}

  listed(text: string): void {
    this.#text = text;
  }

  async count(): Promise<void> {
    if (this.#text === undefined || this.#isCounted) return;
    const run = (await import('./running-daemon.ts')).runningDaemon(this.home);
    if (!run || this.#isCounted) return;
    this.#isCounted = true;
    // The client's work does not depend on the ledger.
    await run('tools.listed', { text: this.#text }).catch(() => undefined);
  }
}
