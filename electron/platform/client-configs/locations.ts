import { posix, win32 } from 'node:path';
import type { ClientId, ClientVariables } from '../../contract/client.ts';
import { PLUGIN_NAME } from '../../contract/large-reads.ts';

/** All that finding a client needs, so that each system's paths can be tested on any other. */
export interface Machine {
  platform: NodeJS.Platform;
  variables: ClientVariables & { HOME: string };
  exists(path: string): boolean;
  /** The names in a folder; none when it is missing. */
  list(folder: string): string[];
  /** Empty when the file cannot be read. */
  read(path: string): string;
}

export interface Location {
  found: boolean;
  /** Every config that the client may read on this machine. Never empty. */
  files: string[];
  /** Our skill's file, where the client reads skills. */
  skill?: string;
  /** The folder of our plugin for large reads, where the client can have it. */
  plugin?: string;
}

/** An editor's folder on a desktop, and that of its server under WSL, SSH or a container. */
type Editor = [desktop: string, server: string];

const VS_CODES: Editor[] = [
  ['Code', '.vscode-server'],
  ['Code - Insiders', '.vscode-server-insiders'],
];
const VS_CODE_FORKS: Editor[] = [
  ['Cursor', '.cursor-server'],
  ['Windsurf', '.windsurf-server'],
];

/** Clients are found by their folders, since a desktop app has no useful PATH. */
export function locate(id: ClientId, machine: Machine): Location {
  const { platform, variables } = machine;
  const paths = platform === 'win32' ? win32 : posix;
  const join = (...parts: string[]): string => paths.join(...parts);
  const exists = (path: string): boolean => machine.exists(path);
  const home = (...parts: string[]): string => join(variables.HOME, ...parts);
  const xdgConfig = variables.XDG_CONFIG_HOME ?? home('.config');
  const roaming = variables.APPDATA ?? home('AppData', 'Roaming');
  const appData =
    platform === 'win32' ? roaming : platform === 'darwin' ? home('Library', 'Application Support') : xdgConfig;
  const skillIn = (folder: string): string => join(folder, 'skills', 'homeswarm', 'SKILL.md');
  const dataOf = ([desktop, server]: Editor): string[] => [join(appData, desktop), home(server, 'data')];
  const subfolders = (folder: string): string[] => machine.list(folder).map((name) => join(folder, name));

  /** The file in each of these folders that exists, or else in the first. */
  const within = (folders: string[], ...file: string[]): Location => {
    const present = folders.filter(exists);
    const chosen = present.length > 0 ? present : folders.slice(0, 1);
    return { found: present.length > 0, files: chosen.map((folder) => join(folder, ...file)) };
  };
  const withSkills = (folder: string, ...file: string[]): Location => ({
    ...within([folder], ...file),
    skill: skillIn(folder),
  });

  switch (id) {
    case 'claude-desktop': {
      // The MSIX build reads a private copy of AppData, and which of the two it opens depends on its history.
      const packages = join(variables.LOCALAPPDATA ?? home('AppData', 'Local'), 'Packages');
      const packaged = (platform === 'win32' ? subfolders(packages) : [])
        .filter((folder) => paths.basename(folder).startsWith('Claude_'))
        .map((folder) => join(folder, 'LocalCache', 'Roaming', 'Claude'));
      const usual = join(appData, 'Claude');
      const name = 'claude_desktop_config.json';
      // A new private copy would hide the servers in the usual file.
      const copies = packaged
        .map((folder) => join(folder, name))
        .filter((file) => exists(file) || !exists(join(usual, name)));
      return { found: exists(usual) || packaged.length > 0, files: [join(usual, name), ...copies] };
    }
    case 'claude-code': {
      const folder = variables.CLAUDE_CONFIG_DIR ?? home('.claude');
      const file = join(variables.CLAUDE_CONFIG_DIR ?? home(), '.claude.json');
      // Claude Code loads a plugin that lies among its skills, with no step to install it.
      const plugin = join(folder, 'skills', PLUGIN_NAME);
      return { found: exists(file) || exists(folder), files: [file], skill: skillIn(folder), plugin };
    }
    case 'cursor':
      return withSkills(home('.cursor'), 'mcp.json');
    case 'vscode': {
      const { found, files } = within(VS_CODES.flatMap(dataOf), 'User', 'mcp.json');
      const profiles = files.flatMap((file) => subfolders(join(file, '..', 'profiles')));
      const ownCopies = profiles.map((folder) => join(folder, 'mcp.json')).filter(exists);
      return { found, files: [...files, ...ownCopies], skill: skillIn(home('.copilot')) };
    }
    case 'windsurf': {
      // It is called Devin Desktop from June 2026, and either folder may be the one that is read.
      const devin = join(platform === 'win32' ? roaming : xdgConfig, 'devin');
      const earlier = home('.codeium', 'windsurf');
      return { ...within([earlier, devin], 'mcp_config.json'), skill: skillIn(exists(devin) ? devin : earlier) };
    }
    case 'zed': {
      const folder =
        platform === 'win32' ? join(roaming, 'Zed') : join(platform === 'darwin' ? home('.config') : xdgConfig, 'zed');
      return { ...within([folder], 'settings.json'), skill: skillIn(home('.agents')) };
    }
    case 'codex':
      return withSkills(variables.CODEX_HOME ?? home('.codex'), 'config.toml');
    case 'gemini':
      return withSkills(join(variables.GEMINI_CLI_HOME ?? home(), '.gemini'), 'settings.json');
    case 'cline': {
      const skill = skillIn(home('.agents'));
      const chosen = variables.CLINE_MCP_SETTINGS_PATH;
      if (chosen) return { found: exists(chosen), files: [chosen], skill };
      const data = variables.CLINE_DATA_DIR ?? join(variables.CLINE_DIR ?? home('.cline'), 'data');
      const editors = variables.CLINE_DATA_DIR || variables.CLINE_DIR ? [] : [...VS_CODES, ...VS_CODE_FORKS];
      const extensions = editors
        .flatMap(dataOf)
        .map((folder) => join(folder, 'User', 'globalStorage', 'saoudrizwan.claude-dev'));
      const { found, files } = within([data, ...extensions], 'settings', 'cline_mcp_settings.json');
      return { found: found || exists(variables.CLINE_DIR ?? home('.cline')), files, skill };
    }
    case 'opencode': {
      // It merges both files, so the entry goes in one.
      const folder = join(xdgConfig, 'opencode');
      const present = ['opencode.jsonc', 'opencode.json'].map((name) => join(folder, name)).filter(exists);
      const holding = present.filter((file) => /"homeswarm"\s*:/.test(machine.read(file)));
      const files = holding.length > 0 ? holding : [present[0] ?? join(folder, 'opencode.json')];
      return { found: exists(folder), files, skill: skillIn(folder) };
    }
    case 'lmstudio': {
      const pointed = machine.read(home('.lmstudio-home-pointer')).trim();
      const chosen = variables.LMSTUDIO_HOME ?? (paths.isAbsolute(pointed) ? pointed : undefined);
      return within([chosen ?? [home('.cache', 'lm-studio')].find(exists) ?? home('.lmstudio')], 'mcp.json');
    }
    case 'zcode':
      return withSkills(home('.zcode'), 'cli', 'config.json');
  }
}
