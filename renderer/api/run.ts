import type { Run } from '../../electron/api/commands.ts';
import type { Desktop } from '../../electron/contract/desktop.ts';
import { HomeswarmError } from '../../electron/contract/errors.ts';
import { runInBrowser } from './browser.ts';
import { runOnDesktop } from './desktop.ts';
import { failureText } from './failure.ts';

/** What the desktop app adds. A browser has none. */
export const desktop = (window as { homeswarm?: Desktop }).homeswarm;

const send: Run = desktop ? runOnDesktop(desktop) : runInBrowser;

/** What it throws is worded for a person, so no view can show the message that is meant for an agent or a terminal. */
export const run: Run = (name, input, options) =>
  send(name, input, options).catch((error: unknown) => {
    if (error instanceof HomeswarmError) error.message = failureText(error);
    throw error;
  });
