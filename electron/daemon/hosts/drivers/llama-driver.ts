import type { ChatCompletionCreateParamsStreaming } from 'openai/resources';
import type { Ability, ModelInfo } from '../../../contract/host.ts';
import { Fault, type ChatRequest, type Driver, type Endpoint } from '../driver.ts';
import type { ModelListing, Recognizer } from '../identify.ts';
import { abilityByName, alwaysReasons, parametersIn } from '../model-names.ts';
import { requestJson } from '../transport.ts';
import { OpenAiChat, WITHOUT_REASONING } from './openai-chat.ts';
import { ASSUMED_CONTEXT } from './openai-driver.ts';

const NOT_ON_DISK = ['downloading', 'incomplete'];

export interface LlamaProps {
  role?: string;
  total_slots?: number;
  default_generation_settings?: { n_ctx?: number };
  chat_template?: string;
  chat_template_caps?: { supports_tools?: boolean };
  modalities?: { vision?: boolean };
  is_sleeping?: boolean;
}

interface ListedModel {
  id: string;
  meta?: { n_params?: number };
  status?: { value?: string };
}

export class LlamaDriver extends OpenAiChat implements Driver {
  readonly kind = 'llama-server';
  readonly refusesLongPrompts = true;
  /** A router describes a model only while it is loaded, so remember what it said. */
  readonly #propsByModel = new Map<string, LlamaProps>();

  constructor(endpoint: Endpoint) {
    super(endpoint, '/v1', WITHOUT_REASONING);
  }

  async listModels(signal: AbortSignal): Promise<ModelInfo[]> {
    const [props, listing] = await Promise.all([
      requestJson<LlamaProps>(this.endpoint, '/props', signal),
      requestJson<{ data?: ListedModel[] }>(this.endpoint, '/v1/models', signal),
    ]);
    if (!props || !listing?.data) throw new Fault('broken', `${this.endpoint.url} no longer answers as llama-server.`);
    if (props.role === 'router') {
      const whole = listing.data.filter(({ status }) => !NOT_ON_DISK.includes(status?.value ?? ''));
      return Promise.all(whole.map((model) => this.#describeRouted(model, signal)));
    }
    // Some builds name their one model by its path, which differs from machine to machine. They answer to any name.
    const fileName = (id: string): string => (/\.gguf$/i.test(id) ? id.split(/[\\/]/).at(-1)! : id);
    return listing.data.map((model) => this.#describe({ ...model, id: fileName(model.id) }, !props.is_sleeping, props));
  }

  protected override bodyFor(request: ChatRequest): ChatCompletionCreateParamsStreaming {
    if (!alwaysReasons(request.model.name)) return super.bodyFor(request);
    const kwargs = { reasoning_effort: request.passed?.reasoning_effort ?? 'low' };
    return super.bodyFor({ ...request, passed: { chat_template_kwargs: kwargs, ...request.passed } });
  }

  /** The tokens that `chat` would have the model read. */
  async promptOf(request: ChatRequest, signal: AbortSignal): Promise<number[]> {
    const { prompt } = await this.#post<{ prompt: string }>('/apply-template', this.bodyFor(request), signal);
    return (await this.#post<{ tokens: number[] }>('/tokenize', { content: prompt, add_special: true }, signal)).tokens;
  }

  /** Leaves the first slot holding these tokens and no more. */
  async readIntoSlot(prompt: number[], signal: AbortSignal): Promise<void> {
    await this.#post('/completion', { prompt, id_slot: 0, n_predict: 1 }, signal);
  }

  /** Between the first slot and a file under `--slot-save-path`. Gives the number of tokens, or nothing when it failed. */
  async moveSlot(action: 'save' | 'restore', filename: string, signal: AbortSignal): Promise<number | undefined> {
    type Moved = { n_saved?: number; n_restored?: number };
    const moved = await requestJson<Moved>(this.endpoint, `/slots/0?action=${action}`, signal, { filename });
    return moved?.n_saved ?? moved?.n_restored;
  }

  async countTokens({ name }: ModelInfo, content: string, signal: AbortSignal): Promise<number | undefined> {
    const body = { model: name, content };
    return (await requestJson<{ tokens?: unknown[] }>(this.endpoint, '/tokenize', signal, body))?.tokens?.length;
  }

  async #post<Answer>(path: string, body: object, signal: AbortSignal): Promise<Answer> {
    const answer = await requestJson<Answer>(this.endpoint, path, signal, body);
    if (!answer) throw new Fault('broken', `${this.endpoint.url} refused a request to ${path}.`);
    return answer;
  }

  async #describeRouted(model: ListedModel, signal: AbortSignal): Promise<ModelInfo> {
    const loaded = model.status?.value === 'loaded';
    const path = `/props?autoload=false&model=${encodeURIComponent(model.id)}`;
    const props = loaded ? await requestJson<LlamaProps>(this.endpoint, path, signal) : undefined;
    if (props) this.#propsByModel.set(model.id, props);
    return this.#describe(model, loaded, this.#propsByModel.get(model.id));
  }

  #describe({ id, meta }: ListedModel, loaded: boolean, props?: LlamaProps): ModelInfo {
    const perSlot = props?.default_generation_settings?.n_ctx || undefined;
    const { context = perSlot, slots = props?.total_slots } = this.endpoint;
    const abilities: Ability[] = abilityByName(id);
    if (props?.chat_template_caps?.supports_tools) abilities.push('tools');
    if (props?.modalities?.vision) abilities.push('vision');
    if (props?.chat_template?.includes('<think>')) abilities.push('thinking');
    return {
      name: id,
      context: context === undefined ? ASSUMED_CONTEXT : Math.min(context, perSlot ?? context),
      ...(context === undefined && { contextAssumed: true }),
      slots: slots ?? 1,
      abilities,
      parameters: meta?.n_params ?? parametersIn(id),
      loaded,
    };
  }
}

export const recognizeLlamaServer: Recognizer = async (server) => {
  if ((await server.ask<LlamaProps>('/props'))?.default_generation_settings) return new LlamaDriver(server.endpoint);
  // It lists its models without a key, and would then pass for a working OpenAI-style host.
  const owner = (await server.ask<ModelListing>('/v1/models'))?.data?.[0]?.owned_by;
  if (server.failure instanceof Error && owner === 'llamacpp') throw server.failure;
  return undefined;
};
