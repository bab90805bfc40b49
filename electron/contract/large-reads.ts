/** The tool that Claude Code's hooks call on the bridge. It is never listed, so no model sees it. */
export const HOOK_TOOL = 'large_reads_hook';
export const PLUGIN_NAME = 'homeswarm-large-reads';

/** What each hook sends, and where Claude Code takes it from. All arrive as text, which is empty where there is none. */
export const HOOK_FIELDS = {
  event: 'hook_event_name',
  session: 'session_id',
  agent: 'agent_id',
  transcript: 'transcript_path',
  cwd: 'cwd',
  prompt: 'prompt',
  tool: 'tool_name',
  input: 'tool_input',
  type: 'tool_response.type',
  content: 'tool_response.file.content',
  startLine: 'tool_response.file.startLine',
  totalLines: 'tool_response.file.totalLines',
  stdout: 'tool_response.stdout',
  matches: 'tool_response.content',
} as const;

export type HookInput = Record<keyof typeof HOOK_FIELDS, string>;

/** Below either, one more turn to read on would cost more than a shortened read saves. */
export const LARGE_READ = { lines: 350, characters: 16_000 };

/** How long the hook waits for a shortened read. HOMESWARM_READ_SECONDS chooses another time, up to the most. */
export const READ_SECONDS = { usual: 2, most: 15 };

/** A project is judged by its latest shortened reads of the last days, once so many of them have been losses. */
export const JUDGED = { reads: 20, days: 7, losses: 3 };

/** First and last line, from 1. */
export type LineRange = [first: number, last: number];

export interface ShortenedRead {
  text: string;
  /** The lines that `text` holds. */
  shown: LineRange[];
}

/** A project in which reads are no longer shortened. */
export interface StoodDown {
  project: string;
  reads: number;
  losses: number;
  lostTokens: number;
}

export const describeStoodDown = ({ project, reads, losses, lostTokens }: StoodDown): string =>
  `Large reads are not shortened in ${project} for now: ${losses} of the last ${reads} were read again, which ` +
  `lost about ${lostTokens} tokens in all. Homeswarm tries again within ${JUDGED.days} days.`;

/** As Claude Code shows lines to its model. */
export const numbered = (lines: string[], firstLine: number): string =>
  lines.map((line, index) => `${firstLine + index}\t${line}`).join('\n');

/** In order, with those that touch made one. */
export function joined(ranges: LineRange[]): LineRange[] {
  const result: LineRange[] = [];
  for (const [first, last] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const previous = result.at(-1);
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
    else result.push([first, last]);
  }
  return result;
}

/** The lines from 1 to `lastLine` that are in none of the ranges. */
export function gapsIn(ranges: LineRange[], lastLine: number): LineRange[] {
  const edges = joined([[0, 0], ...ranges, [lastLine + 1, Infinity]]);
  return edges.slice(1).map(([first], index) => [edges[index]![1] + 1, first - 1]);
}
