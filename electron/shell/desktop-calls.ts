import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { dialog, shell } from 'electron';
import * as z from 'zod';
import type { DesktopState } from '../contract/desktop.ts';
import { HomeswarmError } from '../contract/errors.ts';
import { validate } from '../contract/validate.ts';
import { VERSION } from '../contract/version.ts';
import type { DesktopHandlers } from './ipc.ts';
import { setStartAtLogin, startsAtLogin } from './login.ts';
import { preferences } from './preferences.ts';
import type { Shell } from './shell.ts';

const preferenceChanges = z
  .strictObject({ startAtLogin: z.boolean(), notifications: z.boolean(), autoUpdate: z.boolean() })
  .partial();

export async function desktopState({ updates, command }: Shell): Promise<DesktopState> {
  const { notifications, autoUpdate } = (await preferences()).store;
  return {
    version: VERSION,
    preferences: { startAtLogin: startsAtLogin(), notifications, autoUpdate },
    update: updates.state,
    command: command.state,
  };
}

export function desktopHandlers(parts: Shell): DesktopHandlers {
  const { link, window, updates, command } = parts;
  const changed = (): Promise<DesktopState> => {
    parts.desktopChanged();
    return desktopState(parts);
  };
  return {
    getState: () => desktopState(parts),
    async setPreferences(changes) {
      const { startAtLogin, ...stored } = validate(preferenceChanges, changes, 'the preferences');
      if (startAtLogin !== undefined) setStartAtLogin(startAtLogin);
      const store = await preferences();
      store.set({ ...store.store, ...stored });
      return changed();
    },
    setCommandInstalled(installed) {
      command.setInstalled(installed === true);
      return changed();
    },
    checkForUpdate: () => updates.check().then(changed),
    installUpdate: () => parts.installUpdate(),
    async startDaemon() {
      await link.start();
      if (link.state.status === 'failed') throw new HomeswarmError('unavailable', link.state.reason);
    },
    async pickFolders() {
      const { filePaths } = await dialog.showOpenDialog(window.current!, {
        title: 'Folders that Homeswarm may use',
        buttonLabel: 'Allow',
        properties: ['openDirectory', 'multiSelections'],
      });
      return filePaths;
    },
    showFile(path) {
      if (typeof path !== 'string' || !isAbsolute(path) || !existsSync(path)) {
        throw new HomeswarmError('not_found', `${String(path)} is not there. It may have been moved or deleted.`);
      }
      return Promise.resolve(shell.showItemInFolder(path));
    },
  };
}
