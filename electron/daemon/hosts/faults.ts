import { HomeswarmError, messageOf, systemCodeOf } from '../../contract/errors.ts';
import type { Plain } from '../../contract/plain.ts';
import { clip } from '../../contract/text.ts';
import { placeOf } from '../../platform/address.ts';
import { Fault, Overflow, TemplateRefusal, UnreadableCall, type Endpoint } from './driver.ts';
import { whatBroke, whyUnreachable } from './unreachable.ts';

const NO_CONNECTION = new Set(['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'EHOSTUNREACH', 'ENETUNREACH', 'ETIMEDOUT']);
const TOO_LONG =
  /exceeds? the (available |model's )?(maximum )?context|maximum context length|context.(length|window|size).exceeded|context length of only|greater than the context length|longer than the maximum model length|greater than max_model_len|equal to the model's context length|too large to process|larger than the max context size/i;
// vLLM has worded these in several ways, and gives the sizes nowhere else.
const STATED_CONTEXT = /(?:maximum context length is |maximum model length of |max_total_tokens=)(\d+)/;
const STATED_PROMPT =
  /(?:request has |prompt contains |prompt \(length |tokens \()(\d+)(?: input tokens|\)| in the messages)/;
// llama-server and Ollama give these with status 500, though the fault is the request's.
const BAD_REQUEST = /image input is not supported|invalid JSON schema in format/;
// The words of Ollama's parsers, llama-server, LM Studio and vLLM. They go on to quote the model, so only the start counts.
const BAD_CALL =
  /^(\d{3} )?(XML syntax error|expected element type <|error parsing tool call|failed to parse (XML|JSON|input at pos|tool call|function call|arguments)|invalid tool call|mismatched arg_key|empty function name|tool '[^']*' not found|the model produced output that does not match|unexpected tokens remaining in message header)/i;
const BAD_TURNS =
  /Jinja Exception|While executing CallExpression|rendering prompt with jinja|roles must alternate|system message must be at the beginning/i;
const BLAMES_REPLY = /max_tokens|in the completion|[1-9]\d* output tokens/;

/** The fields that the OpenAI client, the Ollama client and `requestJson` put on their errors. */
interface ServerError {
  status?: number;
  status_code?: number;
  error?: { n_prompt_tokens?: number; n_ctx?: number; code?: unknown; message?: unknown };
  headers?: Headers;
  cause?: unknown;
}

/** Sorts a failure by what can be done about it. */
export function toFault(error: unknown, { url, apiKey }: Endpoint): HomeswarmError | Overflow {
  if (error instanceof HomeswarmError || error instanceof Overflow) return error;
  const { status_code, status = status_code, error: body, headers, cause } = error as ServerError;
  // Servers quote a wrong key back, and this text is listed and logged.
  const hidden = (text: string): string => clip(apiKey ? text.replaceAll(apiKey, '[key]') : text, 500);
  const said = hidden(messageOf(error));
  const systemCode = systemCodeOf(cause) ?? systemCodeOf(error) ?? '';

  if (BAD_CALL.test(said) && (status ?? 500) >= 500)
    return new UnreadableCall(`${url} could not read what its model wrote (${said}). Try again, or use another model.`);
  if (BAD_TURNS.test(said))
    return new TemplateRefusal(`The chat template at ${url} refused the messages (${said}). Use another model.`);
  if (NO_CONNECTION.has(systemCode) || (/timed out/.test(said) && !status && !body)) {
    const why = systemCode || 'no connection';
    const remedyFor = (reader: 'terminal' | 'window'): string => {
      const cause = placeOf(url) === 'lan' ? whyUnreachable(systemCode, url, process.platform, reader) : undefined;
      return ['Start the server, or correct its address.', cause].filter(Boolean).join(' ');
    };
    const plain = toEdit(url, `Nothing answers at ${url}. ${remedyFor('window')}`);
    return new Fault('unreachable', `Nothing answers at ${url} (${why}). ${remedyFor('terminal')}`, undefined, {
      plain,
    });
  }
  if (/Context size has been exceeded/.test(said)) return new Fault('pool_full', said);
  if (TOO_LONG.test(said) || body?.code === 'context_length_exceeded') {
    const stated = (pattern: RegExp): number | undefined => Number(pattern.exec(said)?.[1]) || undefined;
    const sizes = {
      promptTokens: body?.n_prompt_tokens ?? stated(STATED_PROMPT),
      context: body?.n_ctx ?? stated(STATED_CONTEXT),
    };
    return new Overflow(sizes, BLAMES_REPLY.test(said));
  }
  if (status === 401 || status === 403) {
    const cause = apiKey ? 'did not accept the API key' : 'wants an API key';
    // On loopback, which a tunnel or proxy also reaches, both refuse a name that they do not know.
    const byName = status === 403 ? ' If it is Ollama or llama-server, name it by its IP address or as localhost.' : '';
    const remedy = `Give it with \`homeswarm hosts add --api-key\`.${byName}`;
    return new Fault('rejected', `${url} ${cause} (status ${status}).`, undefined, {
      reason: 'bad_key',
      remedy,
      plain: toEdit(url, `${url} ${cause}.${byName}`),
    });
  }
  const inItsWords = (what: string): Plain => {
    const words = typeof body?.message === 'string' ? hidden(body.message) : said;
    return { text: `The host at ${url} ${what}. It says: ${words}`, mend: 'open_hosts' };
  };
  if (status === 429 || status === 503) {
    return new Fault('busy', `${url} is busy: ${said}`, Number(headers?.get('retry-after')) * 1000 || undefined);
  }
  if (status === 501 || BAD_REQUEST.test(said) || (status !== undefined && status < 500 && status !== 408))
    return new Fault('rejected', `${url} refused: ${said}`, undefined, { plain: inItsWords('refused this') });
  // What a server says of its own failure is for anyone. What a library says of a connection is not.
  const plain =
    status || body ? inItsWords('failed') : toEdit(url, `${url} ${whatBroke(error) ?? 'broke off its answer'}.`);
  return new Fault('broken', `${url} failed: ${cause ? messageOf(cause) : said}`, undefined, { plain });
}

export const toEdit = (url: string, text: string): Plain => ({ text, mend: 'edit_host', subject: url });
