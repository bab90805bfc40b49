import { resolve } from 'node:path';
import { startBridge } from '../../bridge/bridge.ts';
import { HomeswarmError } from '../../contract/errors.ts';
import { toolsOf } from '../../contract/tool-listing.ts';
import { catalogue } from '../../daemon/main/listings.ts';
import { expandTilde } from '../../platform/home.ts';
import type { LocalLlmSettings } from './settings.ts';

/** Each variable with its default. The comments go into docs/settings-reference.md. */
const VARIABLES = {
  /** The folder of models. Left out, every folder that Homeswarm knows. */
  LLM_MCP_MODELS_ROOT: undefined,
  /** The folder of llama-server. Left out, Homeswarm's own is used. */
  LLM_MCP_LLAMA_DIR: undefined,
  /** llama-server's port. If the default is taken, a free one is used. */
  LLM_MCP_PORT: '18787',
  /** Seconds for one `chat`. */
  LLM_MCP_CHAT_TIMEOUT: '300',
  /** Seconds for loading a model. */
  LLM_MCP_START_TIMEOUT: '180',
  /** Seconds until an idle model is unloaded; 0 is never. Left out, the setting `idleSeconds`. */
  LLM_MCP_IDLE_TIMEOUT: undefined,
  /** A file that gets `running`, `model`, `pid` and `port`, and is never read. */
  LLM_MCP_STATE_FILE: undefined,
  /** The folder for llama-server's log. Left out, `~/.homeswarm/logs`. */
  LLM_MCP_LOG_DIR: undefined,
} as const;

type Name = keyof typeof VARIABLES;

const FOLLOW_TASKS = ['wait_task', 'cancel_task', 'more_tools'];

/** The nine tools of local-llm-mcp on stdio, set up by its variables. */
export function serveAsLocalLlmMcp(variables: NodeJS.ProcessEnv): void {
  startBridge({
    // Calls block to their end here, so there is no task to follow.
    toolNames: toolsOf(catalogue, 'runtime').filter((name) => !FOLLOW_TASKS.includes(name)),
    workspace: [],
    dropIn: { name: 'local-llm-mcp', settings: settingsFrom(variables) },
  });
}

function settingsFrom(variables: NodeJS.ProcessEnv): Record<string, string> {
  // `set NAME="value"` on Windows keeps the quotes.
  const text = (name: Name): string | undefined => variables[name]?.trim().replace(/^"(.*)"$/, '$1') || undefined;
  const path = (name: Name): string | undefined => text(name) && resolve(expandTilde(text(name)!));
  const number = (name: Name, expected: string, allowed: (value: number) => boolean): string | undefined => {
    const value = text(name);
    if (value === undefined || (Number.isFinite(Number(value)) && allowed(Number(value)))) return value;
    throw new HomeswarmError('invalid', `${name} is "${value}". Set it to ${expected}, or leave it out.`);
  };
  const seconds = (name: Name): string | undefined => number(name, 'a number of seconds above 0', (value) => value > 0);
  const settings: LocalLlmSettings = {
    modelsRoot: path('LLM_MCP_MODELS_ROOT'),
    llamaFolder: path('LLM_MCP_LLAMA_DIR'),
    port: number(
      'LLM_MCP_PORT',
      'a port from 1 to 65535',
      (port) => Number.isInteger(port) && port > 0 && port < 65_536,
    ),
    preferredPort: VARIABLES.LLM_MCP_PORT,
    chatSeconds: seconds('LLM_MCP_CHAT_TIMEOUT') ?? VARIABLES.LLM_MCP_CHAT_TIMEOUT,
    startSeconds: seconds('LLM_MCP_START_TIMEOUT') ?? VARIABLES.LLM_MCP_START_TIMEOUT,
    idleSeconds: number('LLM_MCP_IDLE_TIMEOUT', 'a number of seconds, or 0 for never', (value) => value >= 0),
    stateFile: path('LLM_MCP_STATE_FILE'),
    logFolder: path('LLM_MCP_LOG_DIR'),
  };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}
