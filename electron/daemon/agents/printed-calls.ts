import { fromJsonText, parseJson } from '../../contract/json.ts';
import type { ToolCall, ToolSpec } from '../backends/driver.ts';

type Candidate = { name?: unknown; arguments?: unknown; parameters?: unknown };
type Properties = Record<string, { type?: string }>;

/**
 * Tool calls that a model printed as text, in JSON or in Qwen's XML. Only a call of an offered tool with valid
 * arguments counts, so that an answer which happens to be JSON stays an answer.
 */
export function printedCalls(
  text: string,
  tools: ToolSpec[],
  isValid: (name: string, input: unknown) => boolean,
): ToolCall[] {
  const candidates = text.includes('<function=') ? fromXml(text, tools) : fromJson(text);
  return candidates.flatMap(({ name, ...call }, index) => {
    const input = fromJsonText(call.arguments ?? call.parameters ?? {});
    const offered = typeof name === 'string' && tools.some((tool) => tool.name === name);
    return offered && isValid(name, input) ? { id: `printed_${index}`, name, arguments: JSON.stringify(input) } : [];
  });
}

function fromJson(text: string): Candidate[] {
  const marked = [...text.matchAll(/<tool_call>([^]*?)(?:<\/tool_call>|$)|```\w*\n([^]*?)```/g)].map(
    (match) => match[1] ?? match[2]!,
  );
  const values = (marked.length > 0 ? marked : [text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1)]).flatMap(
    parseJson,
  );
  return values.filter((value): value is Candidate => typeof value === 'object' && value !== null);
}

/** XML has only text, so each value takes its type from the tool's schema. */
function fromXml(text: string, tools: ToolSpec[]): Candidate[] {
  return [...text.matchAll(/<function=([\w.-]+)>([^]*?)(?:<\/function>|$)/g)].map(([, name, body]) => {
    const properties = (tools.find((tool) => tool.name === name)?.parameters.properties ?? {}) as Properties;
    const values = [...body!.matchAll(/<parameter=([\w.-]+)>\n?([^]*?)\n?(?=<\/parameter>|<parameter=|$)/g)].map(
      ([, key, value]) => [key, properties[key!]?.type === 'string' ? value : fromJsonText(value)],
    );
    return { name, arguments: Object.fromEntries(values) as unknown };
  });
}
