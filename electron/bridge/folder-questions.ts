import {
  CLIENT_CAPABILITIES_META_KEY,
  inputRequired,
  inputResponse,
  type ClientCapabilities,
  type ElicitRequestFormParams,
  type InputRequiredResult,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { Caller } from '../contract/caller.ts';
import { GRANT_SPANS, REQUEST_WORDS, usualTerms, visibly, type PathNeed } from '../contract/grant.ts';
import type { McpFront } from '../contract/mcp-server.ts';
import type { ToolResult } from '../contract/tool-listing.ts';

/** So that a model which tries path after path cannot wear the user down. */
const MOST_REFUSALS = 3;

type Answer = { action?: string; content?: Record<string, unknown> };

/**
 * Asks the user, in the client's own dialog, for the paths that a call was refused. Only over stdio: the answer comes
 * from the program that started us, whereas the holder of the MCP token must not be able to grant itself anything.
 */
export class FolderQuestions {
  /** What has been asked for and not granted. */
  readonly #asked = new Set<string>();
  /** The questions that await a repeated call, by their random ids. */
  readonly #open = new Map<string, PathNeed[]>();
  #refusals = 0;

  constructor(private readonly runAs: McpFront['runAs']) {}

  /** Makes the call, and makes it again when the user has allowed what it lacked. */
  async around(
    call: (caller: Caller) => Promise<ToolResult>,
    caller: Caller,
    { mcpReq: request }: ServerContext,
    server: Server,
  ): Promise<ToolResult | InputRequiredResult> {
    const envelope = request.envelope as Record<string, ClientCapabilities | undefined> | undefined;
    const { elicitation } = (envelope ? envelope[CLIENT_CAPABILITIES_META_KEY] : server.getClientCapabilities()) ?? {};
    // A grant for a client with no name would be one for all.
    if (!elicitation || (elicitation.url && !elicitation.form) || !caller.client || caller.dropIn) return call(caller);

    for (const [id, needs] of this.#open) {
      const answer = inputResponse(request.inputResponses, id);
      if (answer.kind === 'elicit' && this.#open.delete(id)) await this.#settle(needs, answer, caller);
    }
    const start = performance.now();
    const secondsLeft = (): number => Math.max(0, caller.patienceSeconds! - (performance.now() - start) / 1000);
    for (let result = await call(caller); ; result = await call({ ...caller, patienceSeconds: secondsLeft() })) {
      const { needs = [] } = result;
      if (needs.length === 0 || this.#refusals >= MOST_REFUSALS || needs.some((need) => this.#asked.has(keyOf(need))))
        return result;
      for (const need of needs) this.#asked.add(keyOf(need));
      const question = questionAbout(needs, caller.client);
      if (envelope) {
        // From 2026-07-28 a server asks by having the call sent again.
        const id = crypto.randomUUID();
        this.#open.set(id, needs);
        return inputRequired({ inputRequests: { [id]: inputRequired.elicit(question) } });
      }
      const options = { timeout: Math.max(1, secondsLeft()) * 1000, signal: request.signal };
      const answer = await request.elicitInput(question, options).catch(() => ({}));
      if (!(await this.#settle(needs, answer, caller))) return result;
    }
  }

  async #settle(needs: PathNeed[], { action, content }: Answer, { client }: Caller): Promise<boolean> {
    // A client that runs unattended may accept any form, but leaves the box as it is.
    if (action !== 'accept' || content?.allow !== true) {
      this.#refusals++;
      return false;
    }
    for (const need of needs) {
      await this.runAs({ client, folders: [] })('grants.add', { ...need, ...usualTerms({ ...need, client }) });
      // If it has expired by the time of another call, that one may ask again.
      setTimeout(() => this.#asked.delete(keyOf(need)), usualTerms(need).seconds! * 1000).unref();
    }
    return true;
  }
}

const keyOf = ({ kind, value }: PathNeed): string => `${kind} ${value}`;

function questionAbout(needs: PathNeed[], client: string): ElicitRequestFormParams {
  const wishes = needs.map(({ kind, value }) => `${REQUEST_WORDS[kind]} ${visibly(value)}`);
  const title = `Allow for ${GRANT_SPANS[usualTerms(needs[0]!).seconds!]}`;
  return {
    message: `${visibly(client)} wants Homeswarm to ${wishes.join('\nand to ')}`,
    requestedSchema: {
      type: 'object',
      properties: { allow: { type: 'boolean', title, default: false } },
      required: ['allow'],
    },
  };
}
