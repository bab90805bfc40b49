import { existsSync, mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, isAbsolute, posix } from 'node:path';
import { HomeswarmError } from '../../contract/errors.ts';
import { writeWhole } from '../files/write-whole.ts';
import { hasOwnNode } from '../processes/own-node.ts';

/** A program to start, as an entry describes it. */
export interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
}

/** Where this copy of Homeswarm runs from. */
export interface Installation {
  platform: NodeJS.Platform;
  execPath: string;
  script: string;
  electron: boolean;
  /** The variables APPIMAGE and APPDIR. */
  appImage?: string;
  appDir?: string;
}

export interface Launcher extends Launch {
  /** A file that must be written before the launch works. */
  shim?: { path: string; text: string };
}

export function thisInstallation(): Installation {
  if (!hasOwnNode) {
    const remedy = 'Install the Homeswarm app, which takes over with all your models and settings.';
    throw new HomeswarmError('refused', 'Homeswarm runs inside Claude Desktop, where no other program can start it.', {
      remedy,
    });
  }
  return {
    platform: process.platform,
    execPath: process.execPath,
    script: createRequire(import.meta.url).resolve('#cli'),
    electron: 'electron' in process.versions,
    appImage: process.env.APPIMAGE,
    appDir: process.env.APPDIR,
  };
}

/** How to start the bridge with no PATH, by paths that will still be there tomorrow. */
export function launcherOf(
  { platform, execPath, script, electron, appImage, appDir }: Installation,
  home: string,
): Launcher {
  if (!electron) return { command: withoutVersion(execPath), args: [script, 'mcp'], env: {} };
  const env = { ELECTRON_RUN_AS_NODE: '1' };
  // APPIMAGE alone proves nothing: an editor that is an AppImage hands its own to all that it starts.
  if (appImage && appDir && execPath.startsWith(posix.join(appDir, '/'))) {
    const shim = {
      path: posix.join(home, 'clients', 'appimage.mjs'),
      text: shimText(posix.relative(posix.dirname(execPath), script)),
    };
    // Unless it sees this flag, the AppImage's launcher may put it first, where Node refuses it.
    return { command: appImage, args: [shim.path, '--no-sandbox', 'mcp'], env, shim };
  }
  if (platform === 'darwin' && /\/AppTranslocation\/|^\/Volumes\/[^/]+\/[^/]+\.app\//.test(execPath)) {
    throw new HomeswarmError(
      'refused',
      'Homeswarm is running from a download or a disk image, where clients would not find it again. ' +
        'Move it to the Applications folder, open it there and try again.',
    );
  }
  if (execPath.includes('/.mount_')) {
    throw new HomeswarmError(
      'refused',
      'Homeswarm is running from a mounted AppImage whose file is unknown. Quit it (or run `homeswarm stop`), open the AppImage and try again.',
    );
  }
  return { command: execPath, args: [script, 'mcp'], env };
}

export function writeShim({ shim }: Launcher): void {
  if (!shim) return;
  mkdirSync(dirname(shim.path), { recursive: true, mode: 0o700 });
  writeWhole(shim.path, shim.text);
}

/** The program or script of a launch that is no longer there. */
export const missingPart = (launch: Omit<Launch, 'env'>): string | undefined =>
  partsOf(launch).find((path) => isAbsolute(path) && !existsSync(path));

/** Whether it runs from a folder that gets cleaned out, such as npx's cache. */
export function isTemporary(launch: Omit<Launch, 'env'>, temp = tmpdir()): boolean {
  const cleanedOut =
    /^(\/private)?\/(tmp|var\/tmp|var\/folders)\/|[\\/](_npx|dlx|\.Trash|Trash)[\\/]|\\AppData\\Local\\Temp\\/i;
  return partsOf(launch).some(
    (path) => cleanedOut.test(path) || path.startsWith(`${temp}/`) || path.startsWith(`${temp}\\`),
  );
}

const partsOf = ({ command, args }: Omit<Launch, 'env'>): string[] => [command, ...args.slice(0, 1)];

/** Homebrew and Snap delete a Node's own folder when they update it, and keep a link to the current one. */
const withoutVersion = (node: string): string =>
  node.replace(/\/Cellar\/(node(?:@\d+)?)\/[^/]+\//, '/opt/$1/').replace(/^\/snap\/node\/\d+\//, '/snap/node/current/');

const shimText = (
  script: string,
): string => `// An AppImage is mounted somewhere new on each run, so this finds Homeswarm beside the running program.
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';

const script = join(dirname(process.execPath), ${JSON.stringify(script)});
process.argv = [process.execPath, script, ...process.argv.slice(2).filter((word) => word !== '--no-sandbox')];
await import(pathToFileURL(script).href);
`;
