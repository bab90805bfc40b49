import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** The program that opens a file as a double click would. A Linux without a display has none. */
export function openerFor(platform: NodeJS.Platform, env: NodeJS.ProcessEnv): string | undefined {
  if (env.SSH_CONNECTION) return undefined;
  if (platform === 'darwin') return 'open';
  if (platform === 'win32') return 'explorer.exe';
  return env.DISPLAY || env.WAYLAND_DISPLAY ? 'xdg-open' : undefined;
}

/** False where there is none. The link goes through a private file, because other users can read a command line. */
export function openInBrowser(link: string, home: string): boolean {
  const opener = openerFor(process.platform, process.env);
  if (!opener) return false;
  const file = join(home, 'sign-in.html');
  writeFileSync(file, `<!doctype html><meta http-equiv="refresh" content="0;url=${link}">`, { mode: 0o600 });
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  spawn(opener, [file], { env, detached: true, stdio: 'ignore' })
    .on('error', () => console.error(`There is no ${opener} to start a browser, so open the link yourself.`))
    .unref();
  return true;
}
