import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { app } from 'electron';
import { HomeswarmError } from '../contract/errors.ts';
import { appArguments, appProgram, userPlace } from './paths.ts';
import { autostartEntry, autostartPath } from './platform.ts';

const isLinux = (): boolean => process.platform === 'linux';

/** The system is asked each time, because the user can change it there too. */
export function startsAtLogin(): boolean {
  if (!isLinux()) return app.getLoginItemSettings({ args: appArguments() }).openAtLogin && !isSwitchedOffInWindows();
  const path = autostartPath(userPlace());
  return existsSync(path) && !/^(Hidden=true|X-GNOME-Autostart-enabled=false)/m.test(readFileSync(path, 'utf8'));
}

/** Task Manager and Settings switch an entry off and leave it in place, which `openAtLogin` does not notice. */
function isSwitchedOffInWindows(): boolean {
  if (process.platform !== 'win32') return false;
  // Without the quotes, Electron finds no entry for a path with a space.
  const { launchItems } = app.getLoginItemSettings({ path: `"${process.execPath}"` });
  return launchItems.length > 0 && launchItems.every(({ enabled }) => !enabled);
}

export function setStartAtLogin(on: boolean): void {
  if (isLinux()) {
    const path = autostartPath(userPlace());
    if (!on) return rmSync(path, { force: true });
    mkdirSync(dirname(path), { recursive: true });
    return writeFileSync(path, autostartEntry([appProgram(), ...appArguments()]));
  }
  app.setLoginItemSettings({ openAtLogin: on, args: appArguments() });
  if (on && !startsAtLogin()) {
    throw new HomeswarmError('refused', "The system did not allow it. Add Homeswarm under its settings' login items.");
  }
}

/** An AppImage can be moved, and an update renames it. */
export function repairLoginItem(): void {
  if (isLinux() && app.isPackaged && startsAtLogin()) setStartAtLogin(true);
}
