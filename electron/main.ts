import { join } from 'node:path';
import { app, dialog } from 'electron';
import { homeFolder } from './api/home.ts';
import { messageOf } from './contract/errors.ts';
import { startShell } from './shell/shell.ts';

function fail(error: unknown): void {
  console.error(`homeswarm: ${messageOf(error)}`);
  dialog.showErrorBox('Homeswarm could not start', messageOf(error));
  app.exit(1);
}

const home = homeFolder();
// The single-instance lock lives in this folder, so there is one app for each home, as there is one daemon.
app.setPath('userData', join(home, 'desktop'));
// Not awaited: Electron becomes ready only after this module has finished.
if (app.requestSingleInstanceLock()) startShell(home).catch(fail);
else app.exit();
