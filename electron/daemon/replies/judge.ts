import { parseJson } from '../../contract/json.ts';
import type { JsonSchema, Reply, ToolCall } from '../backends/driver.ts';
import { unfenced } from './fences.ts';
import { withoutReasoning } from './reasoning.ts';
import { schemaProblems } from './schema.ts';

export type Flaw = 'broken off' | 'cut' | 'looping' | 'all reasoning' | 'empty' | 'filtered' | 'invalid';

export interface Verdict {
  /** Without reasoning; under a schema, the bare JSON. */
  text: string;
  toolCalls: ToolCall[];
  flaw?: Flaw;
  /** How the reply breaks its schema. */
  problems?: string[];
}

/** Decides whether a reply can be passed on as an answer. */
export async function judge(reply: Reply, prompt: string, schema?: JsonSchema): Promise<Verdict> {
  // Valid JSON under a schema has no reasoning in front, whatever tags its strings hold.
  const bareJson = schema && parseJson(reply.text) !== undefined;
  const answer = bareJson ? { text: reply.text, reasoned: false } : withoutReasoning(reply.text, prompt);
  const { toolCalls, finish } = reply;
  const { text } = answer;
  const flawed = (flaw: Flaw, problems?: string[]): Verdict => ({ text, toolCalls, flaw, problems });

  if (finish === undefined || finish === 'error' || finish === 'abort') return flawed('broken off');
  if (finish === 'content_filter') return flawed('filtered');
  if (text.trim() === '' && toolCalls.length === 0)
    return flawed(reply.reasoned || answer.reasoned ? 'all reasoning' : 'empty');
  if (/length|max_?tokens|limit/i.test(finish)) return flawed(isLooping(text) ? 'looping' : 'cut');
  if (!schema || toolCalls.length > 0) return { text, toolCalls };

  const json = unfenced(text).trim();
  const problems = parseJson(json) === undefined ? ['it is not JSON'] : await schemaProblems(schema, json);
  return problems.length > 0 ? flawed('invalid', problems) : { text: json, toolCalls };
}

/** More room would only make such a reply longer. */
function isLooping(text: string): boolean {
  return text.length > 600 && text.split(text.slice(-150)).length > 4;
}
