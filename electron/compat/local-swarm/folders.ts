import { posix, win32 } from 'node:path';

/** Where local-swarm-mcp keeps its files, which is where Go's UserConfigDir and UserCacheDir point. */
export function foldersOn(
  platform: NodeJS.Platform,
  variables: NodeJS.ProcessEnv,
  home: string,
): { config: string; cache: string } {
  const path = platform === 'win32' ? win32 : posix;
  const inside = (chosen: string | undefined, usual: string): string =>
    path.join(chosen || path.join(home, usual), 'local-swarm-mcp');
  switch (platform) {
    case 'win32':
      return {
        config: inside(variables.APPDATA, 'AppData/Roaming'),
        cache: inside(variables.LOCALAPPDATA, 'AppData/Local'),
      };
    case 'darwin':
      return { config: inside(undefined, 'Library/Application Support'), cache: inside(undefined, 'Library/Caches') };
    default:
      return {
        config: inside(variables.XDG_CONFIG_HOME, '.config'),
        cache: inside(variables.XDG_CACHE_HOME, '.cache'),
      };
  }
}
