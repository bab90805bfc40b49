import { existsSync, statSync } from 'node:fs';
import { basename, extname, isAbsolute, join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import * as z from 'zod';
import { app, dialog, shell } from 'electron';
import type { DesktopState } from '../contract/desktop.ts';
import { EDITOR_IDS, EDITOR_NAMES, editorLink, type EditorId } from '../contract/editors.ts';
import { HomeswarmError } from '../contract/errors.ts';
import { validate } from '../contract/validate.ts';
import { VERSION } from '../contract/version.ts';
import { writeWhole } from '../platform/files/write-whole.ts';
import type { ActionDeps } from './actions.ts';
import type { TerminalCommand } from './command.ts';
import type { DesktopHandlers } from './ipc.ts';
import { setStartAtLogin, startsAtLogin } from './login.ts';
import { preferences } from './preferences.ts';
import type { Updates } from './updates.ts';

const preferenceChanges = z
  .strictObject({ startAtLogin: z.boolean(), notifications: z.boolean(), autoUpdate: z.boolean() })
  .partial();

const fileToSave = z.strictObject({ name: z.string(), text: z.string() });
const editorPlace = z.strictObject({ editor: z.enum(EDITOR_IDS), path: z.string(), line: z.int().positive() });

interface Deps extends Pick<ActionDeps, 'link' | 'window' | 'desktopChanged' | 'installUpdate'> {
  updates: Updates;
  command: TerminalCommand;
}

export async function desktopState({ updates, command }: Deps): Promise<DesktopState> {
  const { notifications, autoUpdate } = (await preferences()).store;
  return {
    version: VERSION,
    preferences: { startAtLogin: startsAtLogin(), notifications, autoUpdate },
    update: updates.state,
    command: command.state,
  };
}

export function desktopHandlers(deps: Deps): DesktopHandlers {
  const { link, window, updates, command } = deps;
  const changed = (): Promise<DesktopState> => {
    deps.desktopChanged();
    return desktopState(deps);
  };
  return {
    getState: () => desktopState(deps),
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
    installUpdate: () => deps.installUpdate(),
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
    async pickPaths(kind) {
      const { filePaths } = await dialog.showOpenDialog(window.current!, {
        title: kind === 'folders' ? 'Folders for this task' : 'Files for this task',
        buttonLabel: 'Choose',
        properties: [kind === 'folders' ? 'openDirectory' : 'openFile', 'multiSelections'],
      });
      return filePaths;
    },
    async saveFile(file) {
      const { name, text } = validate(fileToSave, file, 'the file');
      const extension = extname(name).slice(1);
      const { canceled, filePath } = await dialog.showSaveDialog(window.current!, {
        defaultPath: join(app.getPath('documents'), basename(name)),
        filters: [{ name: extension.toUpperCase(), extensions: [extension] }],
        properties: ['createDirectory', 'showOverwriteConfirmation'],
      });
      if (canceled) return null;
      writeWhole(filePath, text);
      return filePath;
    },
    async listEditors() {
      const installed: EditorId[] = [];
      for (const editor of EDITOR_IDS) {
        // The daemon may share this thread, and on Linux each look can start a program.
        await breathe();
        if (isInstalled(editor)) installed.push(editor);
      }
      return installed;
    },
    async openInEditor(given) {
      const place = validate(editorPlace, given, 'the place');
      if (!statSync(existing(place.path)).isFile()) throw new HomeswarmError('invalid', `${place.path} is no file.`);
      if (!isInstalled(place.editor))
        throw new HomeswarmError(
          'unavailable',
          `${EDITOR_NAMES[place.editor]} is not installed. Choose another editor.`,
        );
      await shell.openExternal(editorLink(place));
    },
    showFile: (path) => Promise.resolve(shell.showItemInFolder(existing(path))),
  };
}

const isInstalled = (editor: EditorId): boolean => app.getApplicationNameForProtocol(`${editor}://`) !== '';

function existing(path: unknown): string {
  if (typeof path === 'string' && isAbsolute(path) && existsSync(path)) return path;
  throw new HomeswarmError('not_found', `${String(path)} is not there. It may have been moved or deleted.`);
}
