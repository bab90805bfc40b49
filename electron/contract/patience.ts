const DEFAULT_SECONDS = 25;

// Just under each client's own limit on a tool call, because every poll costs the caller a turn.
const SECONDS_BY_CLIENT: [name: RegExp, seconds: number][] = [
  [/claude-code/i, 110], // moves a call to the background at 120 s
  [/codex|visual studio code/i, 280],
  [/gemini/i, 570],
  [/claude|cursor|\bzed\b|cline|opencode|lm.?studio/i, 50],
];

/** How long a tool may keep this client waiting before it answers with a task id. */
export function patienceFor(client: string | undefined): number {
  return SECONDS_BY_CLIENT.find(([name]) => name.test(client ?? ''))?.[1] ?? DEFAULT_SECONDS;
}
