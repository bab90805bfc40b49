import { win32 } from 'node:path';
import { app, dialog, type BrowserWindow } from 'electron';
import { appFile, DESKTOP_VARIABLES, type InstalledApp } from '../api/installed-app.ts';
import { VERSION } from '../contract/version.ts';
import { launcherOf, thisInstallation, writeShim } from '../platform/client-configs/launcher.ts';
import { writeWhole } from '../platform/files/write-whole.ts';
import { appArguments, appProgram } from './paths.ts';
import { preferences } from './preferences.ts';

/** Lets a call that finds no daemon start this app. A checkout is not an install, so it is left out. */
export function recordInstall(home: string): void {
  if (!app.isPackaged) return;
  const variables = DESKTOP_VARIABLES.flatMap((name) =>
    process.env[name] ? [[name, process.env[name]] as const] : [],
  );
  const desktop = process.platform === 'linux' ? Object.fromEntries(variables) : {};
  const installed: InstalledApp = { version: VERSION, program: appProgram(), args: appArguments(), desktop };
  writeWhole(appFile(home), JSON.stringify(installed), { mode: 0o600 });
}

/** What runs the command line: a client's entry without its last word, `mcp`. */
export function commandWords(home: string): string[] {
  const launcher = launcherOf(thisInstallation(), home);
  writeShim(launcher);
  // The app's own program is a windowed one, which Windows gives no input from a console.
  const hasConsoleNode = process.platform === 'win32' && app.isPackaged;
  return [
    hasConsoleNode ? win32.join(process.resourcesPath, 'node.exe') : launcher.command,
    ...launcher.args.slice(0, -1),
  ];
}

/** macOS runs a downloaded app from a path that changes each time, which no client could start. Moving restarts it. */
export async function offerMoveToApplications(window: BrowserWindow | undefined): Promise<void> {
  if (process.platform !== 'darwin' || !app.isPackaged || app.isInApplicationsFolder()) return;
  const store = await preferences();
  // A message box with no window to sit on blocks this process, and so the daemon, until it is answered.
  if (!window || store.get('declinedMove')) return;
  window.show();
  const { response } = await dialog.showMessageBox(window, {
    message: 'Move Homeswarm to the Applications folder?',
    detail: 'Claude and other clients can start it only from a place where it stays.',
    buttons: ['Move', 'Not now'],
    defaultId: 0,
    cancelId: 1,
  });
  if (response !== 0) return void store.set('declinedMove', true);
  // Or the moved app would start with no window, in the middle of the user's first run.
  store.set('hasLaunched', false);
  app.moveToApplicationsFolder();
}
