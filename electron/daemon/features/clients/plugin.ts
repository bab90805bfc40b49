import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CLIENT_NAMES, type ClientId } from '../../../contract/client.ts';
import { HomeswarmError } from '../../../contract/errors.ts';
import { HOOK_FIELDS, HOOK_TOOL, PLUGIN_NAME, READ_SECONDS } from '../../../contract/large-reads.ts';
import { readConfig } from '../../../platform/client-configs/config-file.ts';
import { ENTRY_NAME } from '../../../platform/client-configs/shapes.ts';
import type { Edit } from './edits.ts';

const MAX_FILE_BYTES = 1024 ** 2;
/** Well past the bridge's own deadline, so that the client never drops an answer that has been counted. */
const TIMEOUT_SECONDS = READ_SECONDS.most + 5;

const WHY_NOT: Partial<Record<ClientId, string>> = {
  codex: 'it reads files through shell commands, so a hook cannot tell which lines it has seen',
  gemini:
    "its hooks can replace a read only with an error or with one range, and cannot tell a subagent's from its own",
};

// A hook that calls the running bridge starts no process, and needs no port or token.
const input = Object.fromEntries(Object.entries(HOOK_FIELDS).map(([name, path]) => [name, `\${${path}}`]));
const HOOKS = join('hooks', 'hooks.json');

/**
 * By their paths in the plugin. `server` is Claude Code's name for our bridge.
 * @public The release's marketplace is built from it too.
 */
export function pluginFiles(server = ENTRY_NAME): Record<string, object> {
  const on = (matcher?: string): object[] => [
    { matcher, hooks: [{ type: 'mcp_tool', server, tool: HOOK_TOOL, input, timeout: TIMEOUT_SECONDS }] },
  ];
  return {
    [HOOKS]: {
      hooks: {
        UserPromptSubmit: on(),
        SessionStart: on('compact'),
        PreToolUse: on('Write'),
        PostToolUse: on('Read|Grep|Bash|PowerShell'),
      },
    },
    [join('.claude-plugin', 'plugin.json')]: {
      name: PLUGIN_NAME,
      description: 'Answers the first whole read of a large file with its outline and best excerpts.',
      author: { name: 'Homeswarm' },
    },
  };
}

export const hasPlugin = (folder: string): boolean => existsSync(join(folder, HOOKS));

/** Installs or deletes Claude Code's plugin for large reads. A file that the user has edited is backed up. */
export function pluginEdits(folder: string, isWanted: boolean): Edit[] {
  return Object.entries(pluginFiles()).flatMap(([name, content]): Edit[] => {
    const [path, text] = [join(folder, name), `${JSON.stringify(content, null, 2)}\n`];
    const [before, after] = [readConfig(path, MAX_FILE_BYTES), isWanted ? text : undefined];
    if (before === after) return [];
    return [{ kind: 'plugin', path, before, after, shown: [before ?? '', after ?? ''], needsBackup: before !== text }];
  });
}

export const noLargeReads = (id: ClientId): HomeswarmError =>
  new HomeswarmError(
    'invalid',
    `Large reads cannot be shortened in ${CLIENT_NAMES[id]}: ${WHY_NOT[id] ?? 'Homeswarm has that hook for Claude Code only'}. ` +
      'Add it without --large-reads.',
  );
