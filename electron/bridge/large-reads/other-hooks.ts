import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { unlessThrown } from '../../contract/errors.ts';
import { HOOK_TOOL } from '../../contract/large-reads.ts';
import { isTable, tableAt, valueAt } from '../../platform/client-configs/format.ts';
import { readJsonFile } from '../../platform/files/small-files.ts';

const MANAGED: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

/**
 * A file that gives Claude Code another hook on the result of Read. Each hook gets the original, and the last to answer
 * wins, so ours would bring back what the other has hidden.
 */
export function otherReadHook(project: string): string | undefined {
  const [user, local] = [process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), join(project, '.claude')];
  const managed = MANAGED[process.platform] ?? '/etc/claude-code';
  const settings = [
    join(user, 'settings.json'),
    join(user, 'remote-settings.json'),
    join(local, 'settings.json'),
    join(local, 'settings.local.json'),
    join(managed, 'managed-settings.json'),
    ...inside(join(managed, 'managed-settings.d')),
  ];
  const plugins = [
    ...installedPlugins(user, settings),
    ...[user, local].flatMap((folder) => inside(join(folder, 'skills'))),
  ];
  return [...settings, ...plugins.flatMap(hookFilesOf)].find((path) => hooksRead(readJsonFile(path)));
}

const inside = (folder: string): string[] =>
  (unlessThrown(() => readdirSync(folder)) ?? []).map((name) => join(folder, name));

const listOf = (value: unknown): unknown[] => [value ?? []].flat();

function installedPlugins(user: string, settings: string[]): string[] {
  const switches = settings.map((path) => tableAt(readJsonFile(path), ['enabledPlugins']));
  return Object.entries(tableAt(readJsonFile(join(user, 'plugins', 'installed_plugins.json')), ['plugins']))
    .filter(([name]) => switches.findLast((table) => name in table)?.[name] !== false)
    .flatMap(([, copies]) => listOf(copies).map((copy) => valueAt(copy, ['installPath'])))
    .filter((path) => typeof path === 'string');
}

/** A plugin's manifest holds hooks itself, or names more files of them. */
function hookFilesOf(plugin: string): string[] {
  const manifest = join(plugin, '.claude-plugin', 'plugin.json');
  const named = listOf(valueAt(readJsonFile(manifest), ['hooks'])).filter((path) => typeof path === 'string');
  return [join(plugin, 'hooks', 'hooks.json'), manifest, ...named.map((path) => resolve(plugin, path))];
}

function hooksRead(config: unknown): boolean {
  return listOf(valueAt(config, ['hooks'])).some(
    (hooks) =>
      hooksRead(hooks) ||
      listOf(valueAt(hooks, ['PostToolUse']))
        .filter(isTable)
        .some((group) => matchesRead(group.matcher) && listOf(group.hooks).some(isRival)),
  );
}

/** One that runs in the background cannot change a result. */
const isRival = (hook: unknown): boolean => !valueAt(hook, ['async']) && valueAt(hook, ['tool']) !== HOOK_TOOL;

function matchesRead(matcher: unknown): boolean {
  if (typeof matcher !== 'string' || /\bRead\b/.test(matcher)) return true;
  // `*` is no regular expression, and matches all.
  return unlessThrown(() => new RegExp(matcher).test('Read')) ?? true;
}
