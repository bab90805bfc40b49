export const CLIENT_NAMES = {
  'claude-desktop': 'Claude Desktop',
  'claude-code': 'Claude Code',
  cursor: 'Cursor',
  vscode: 'VS Code',
  windsurf: 'Windsurf',
  zed: 'Zed',
  codex: 'Codex',
  gemini: 'Gemini CLI',
  cline: 'Cline',
  opencode: 'OpenCode',
  lmstudio: 'LM Studio',
  zcode: 'ZCode',
} as const;

export type ClientId = keyof typeof CLIENT_NAMES;
export const CLIENT_IDS = Object.keys(CLIENT_NAMES) as ClientId[];
export const isClientId = (text: string): text is ClientId => Object.hasOwn(CLIENT_NAMES, text);

/** What the window and the tray call themselves. */
export const WINDOW_CLIENT = 'homeswarm-window';

/** What callers call themselves, where that is not their id. */
const OTHER_NAMES = new Map([
  ['claude-ai', CLIENT_NAMES['claude-desktop']],
  ['cursor-vscode', CLIENT_NAMES.cursor],
  ['codex-mcp-client', CLIENT_NAMES.codex],
  ['gemini-cli-mcp-client', CLIENT_NAMES.gemini],
  ['homeswarm-cli', 'Terminal'],
  [WINDOW_CLIENT, 'Window'],
]);

export const clientName = (client: string): string =>
  isClientId(client) ? CLIENT_NAMES[client] : (OTHER_NAMES.get(client) ?? client);

/** Set in the entry's environment, so that the bridge knows which client started it. */
export const CLIENT_MARKER = 'HOMESWARM_CLIENT';

/** A daemon that a client starts has no shell to inherit these from, so the entry holds those that are set. */
export const CARRIED_VARIABLES = [
  /** `off` stops looking for servers, here and on the network, and stops announcing this machine. */
  'HOMESWARM_DISCOVERY',
  /** More folders of GGUF files, separated like `PATH`. */
  'HOMESWARM_MODELS',
  /** The full path of the llama-server to use, or of its folder. */
  'HOMESWARM_LLAMA_SERVER',
  /** An idle model is unloaded after this long; 0 is never. */
  'HOMESWARM_IDLE_SECONDS',
] as const;

/** The variables that move a client's files, or that an entry carries. They travel with a command from a shell. */
export const CLIENT_VARIABLES = [
  'HOME',
  'APPDATA',
  'LOCALAPPDATA',
  'XDG_CONFIG_HOME',
  'CLAUDE_CONFIG_DIR',
  'CODEX_HOME',
  'GEMINI_CLI_HOME',
  'CLINE_DIR',
  'CLINE_DATA_DIR',
  'CLINE_MCP_SETTINGS_PATH',
  'LMSTUDIO_HOME',
  ...CARRIED_VARIABLES,
] as const;

export type ClientVariables = Partial<Record<(typeof CLIENT_VARIABLES)[number], string>>;

export const CLIENT_STATE_TEXT = {
  /** No sign of the client on this machine. It can still be added. */
  absent: 'Not found',
  /** Installed, without our entry. */
  found: 'Not connected',
  /** It has our entry, and has not started it yet. */
  waiting: 'Waiting for it to connect',
  /** It has started our entry and listed the tools. */
  connected: 'Connected',
  /** It has our entry, but one of its own settings keeps it from starting. */
  blocked: 'Switched off in the client',
  /** Our entry is gone from a file, or starts a program that is gone. Adding again mends it. */
  broken: 'Needs repair',
  /** Its config cannot be changed safely. */
  unreadable: 'Config cannot be read',
} as const;

export type ClientState = keyof typeof CLIENT_STATE_TEXT;

export interface ClientStatus {
  id: ClientId;
  name: string;
  state: ClientState;
  /** Whether a config of this client holds our entry, so that there is something to remove. */
  registered: boolean;
  /** What the user must still do, in whole sentences. */
  todo?: string;
  /** Where adding it again is all that is to do: why. */
  fault?: string;
  /** The config files that hold our entry, or would. */
  files: string[];
  /** The skill that teaches the agent when to delegate. Missing when the client reads none. */
  skill?: { path: string; installed: boolean };
  /** Whether the hook that shortens large reads is installed. Missing when the client can have none. */
  largeReads?: boolean;
  /** When it last listed our tools, as an ISO date. */
  connectedAt?: string;
}

export interface FileChange {
  path: string;
  kind: 'config' | 'skill' | 'plugin';
  action: 'create' | 'change' | 'delete';
  /** Lines that start with `+`, `-` or a space. It shows our own entry only, since others may hold keys. */
  diff: string;
  /** Where the file's earlier bytes were saved. Never set in a preview. */
  backup?: string;
}

export interface ClientChange {
  client: ClientStatus;
  /** Empty when there was nothing to do. */
  changes: FileChange[];
  /** The tools that the entry listed when it was started. Set by `clients.add`. */
  tools?: string[];
}

export interface ClientSnippet {
  id: ClientId;
  name: string;
  /** The file to paste it into. */
  path: string;
  language: 'json' | 'toml';
  text: string;
}
