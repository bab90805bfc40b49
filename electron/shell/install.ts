import { app, dialog } from 'electron';
import { appFile, DESKTOP_VARIABLES, type InstalledApp } from '../api/installed-app.ts';
import { VERSION } from '../contract/version.ts';
import { launcherOf, thisInstallation, writeShim } from '../daemon/clients/launcher.ts';
import { writeWhole } from '../daemon/store/write-whole.ts';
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
  return [launcher.command, ...launcher.args.slice(0, -1)];
}

/** macOS runs a downloaded app from a path that changes each time, which no client could start. Moving restarts it. */
export async function offerMoveToApplications(): Promise<void> {
  if (process.platform !== 'darwin' || !app.isPackaged || app.isInApplicationsFolder()) return;
  const store = await preferences();
  if (store.get('declinedMove')) return;
  const { response } = await dialog.showMessageBox({
    message: 'Move Homeswarm to the Applications folder?',
    detail: 'Claude and other clients can start it only from a place where it stays.',
    buttons: ['Move', 'Not now'],
    defaultId: 0,
    cancelId: 1,
  });
  if (response === 0) app.moveToApplicationsFolder();
  else store.set('declinedMove', true);
}
