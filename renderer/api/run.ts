import type { Run } from '../../electron/contract/commands/index.ts';
import { runOnDesktop, type Desktop } from '../../electron/contract/desktop.ts';
import { runInBrowser } from './browser.ts';

/** What the desktop app adds. A browser has none. */
export const desktop = (window as { homeswarm?: Desktop }).homeswarm;

export const run: Run = desktop ? runOnDesktop(desktop) : runInBrowser;
