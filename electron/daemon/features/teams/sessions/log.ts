import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseJson } from '../../../../contract/json.ts';
import type { Plain } from '../../../../contract/plain.ts';
import type { TranscriptEntry } from '../../../../contract/team.ts';
import { clip } from '../../../../contract/text.ts';
import { readLines } from '../../../../platform/files/read-lines.ts';
import { RotatingFile } from '../../../../platform/files/rotating-file.ts';
import { mapStrings } from '../format/values.ts';
import type { Secrets } from '../secrets.ts';

const TRANSCRIPT_BYTES = 4 * 2 ** 20;
const TRANSCRIPT_ENTRIES = 200;
const ENTRY_CHARACTERS = 8000;
const LOGGED_CHARACTERS = 100_000;

export interface Block {
  type: string;
  id?: string;
  text?: string;
  name?: string;
  input?: unknown;
  tool_use_id?: string;
  content?: string | Block[];
  is_error?: boolean;
}

/** A line of Claude Code's stream-json, in which the other providers report too, or a request. */
export interface TeamEvent {
  type: string;
  subtype?: string;
  session_id?: string;
  message?: { id?: string; model?: string; content?: string | Block[]; usage?: Record<string, number> };
  result?: string;
  is_error?: boolean;
  errors?: string[];
  failure?: Plain;
  mcp_servers?: { name: string; status: string }[];
  from_instance?: string;
  prompt?: string;
  [field: string]: unknown;
}

export interface Speaker {
  instance: string;
  instance_id: string;
  calling_instance: string | null;
  calling_instance_id: string | null;
}

interface LogLine extends Speaker {
  timestamp: string;
  event: TeamEvent;
}

/** session.log for people, and session.log.json for programs. Each event goes into each once. */
export class SessionLog {
  readonly #text: RotatingFile;
  readonly #json: RotatingFile;

  constructor(
    folder: string,
    private readonly secrets: Secrets,
    private readonly onText?: (text: string) => void,
  ) {
    this.#text = new RotatingFile(join(folder, 'session.log'));
    this.#json = new RotatingFile(join(folder, 'session.log.json'));
  }

  say(text: string): void {
    this.#write(this.secrets.hide(text));
  }

  event(speaker: Speaker, given: TeamEvent): void {
    const event = mapStrings(this.secrets.hide(given), (text) => clip(text, LOGGED_CHARACTERS));
    const line: LogLine = { ...speaker, timestamp: new Date().toISOString(), event };
    this.#json.write(`${JSON.stringify(line)}\n`);
    for (const { kind, name, text } of entriesOf(line)) {
      const who =
        kind === 'task' ? `${name} -> ${speaker.instance}` : [speaker.instance, kind, name].filter(Boolean).join(' ');
      this.#write(`${who}: ${text}`);
    }
  }

  close(): void {
    this.#text.close();
    this.#json.close();
  }

  #write(text: string): void {
    const line = `[${new Date().toISOString()}] ${text.trimEnd().replaceAll('\n', '\n  ')}`;
    this.#text.write(`${line}\n`);
    this.onText?.(line);
  }
}

const textOf = (content: Block['content'] = ''): string =>
  typeof content === 'string' ? content : content.map(({ text, type }) => text ?? `(${type})`).join('\n');

function entriesOf({ event, timestamp }: LogLine): TranscriptEntry[] {
  const entry = (kind: TranscriptEntry['kind'], text = '', name?: string): TranscriptEntry[] => [
    { at: Date.parse(timestamp), kind, name, text: clip(text, ENTRY_CHARACTERS) },
  ];
  if (event.type === 'request') return entry('task', event.prompt, event.from_instance);
  if (event.type === 'result') {
    const [last] = entry(event.is_error ? 'error' : 'answer', event.result ?? event.subtype);
    return [{ ...last!, failure: event.failure }];
  }
  const content = event.message?.content ?? [];
  if (typeof content === 'string')
    return event.type === 'user' ? entry('task', content, 'user') : entry('text', content);
  return content.flatMap((block) => {
    if (block.type === 'tool_use') return entry('call', JSON.stringify(block.input), block.name);
    if (block.type === 'tool_result') return entry(block.is_error ? 'error' : 'result', textOf(block.content));
    return block.type === 'text' && event.type === 'assistant' ? entry('text', block.text) : [];
  });
}

/** A member's latest entries. Only the end of the log is read, unless that holds too few. */
export function readTranscript(folder: string, member: string, limit = TRANSCRIPT_ENTRIES): TranscriptEntry[] {
  const start = `{"instance":${JSON.stringify(member)},`;
  const path = join(folder, 'session.log.json');
  const latestOf = (lines: string[]): TranscriptEntry[] => {
    const entries = lines
      .filter((line) => line.startsWith(start))
      // Some lines give no entry.
      .slice(-3 * limit)
      .flatMap((line) => (parseJson(line) as LogLine | undefined) ?? [])
      .flatMap(entriesOf);
    // An answer is first said, and then reported as the result.
    return entries
      .filter(({ kind, text }, index) => kind !== 'text' || entries[index + 1]?.text !== text)
      .slice(-limit);
  };
  const { lines, end } = readLines(path, -TRANSCRIPT_BYTES);
  const latest = latestOf(lines);
  if (latest.length === limit || (end <= TRANSCRIPT_BYTES && !existsSync(`${path}.1`))) return latest;
  return latestOf([`${path}.1`, path].flatMap((each) => readLines(each, 0).lines));
}
