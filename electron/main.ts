import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { app, dialog } from 'electron';
import { homeFolder } from './api/home.ts';
import { HomeswarmError, messageOf } from './contract/errors.ts';
import { startShell } from './shell/shell.ts';

function fail(error: unknown): void {
  console.error(`homeswarm: ${messageOf(error)}`);
  dialog.showErrorBox('Homeswarm could not start', messageOf(error));
  app.exit(1);
}

async function start(home: string): Promise<void> {
  const folder = join(home, 'desktop');
  try {
    // Electron would take a folder that it cannot make for a copy that is running, and end without a word.
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    const remedy = 'Set HOMESWARM_HOME to a folder that you can write to.';
    throw new HomeswarmError('unavailable', `${folder} could not be made (${messageOf(error)}). ${remedy}`);
  }
  // The single-instance lock lives in this folder, so there is one app for each home, as there is one daemon.
  app.setPath('userData', folder);
  if (app.requestSingleInstanceLock()) await startShell(home);
  else app.exit();
}

// Not awaited: Electron becomes ready only after this module has finished.
start(homeFolder()).catch(fail);
