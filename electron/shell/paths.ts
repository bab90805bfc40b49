import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { app } from 'electron';
import { ownAppImage } from '../api/installed-app.ts';
import type { UserPlace } from './platform.ts';

const root = dirname(createRequire(import.meta.url).resolve('#package'));

/** A file of the app, in a checkout and in a package alike. */
export const appPath = (...parts: string[]): string => join(root, ...parts);

/** What starts this app. An AppImage's executable is in a mount that ends with the process. */
export const appProgram = (): string => ownAppImage() ?? process.execPath;

/** What `appProgram` needs to start as it did this time. Where it could not have a sandbox, it will have none again. */
export const appArguments = (): string[] => [
  ...(app.isPackaged ? [] : [root]),
  ...process.argv.filter((word) => word === '--no-sandbox' || word === '--disable-gpu'),
];

export const userPlace = (): UserPlace => ({ platform: process.platform, userHome: homedir(), env: process.env });
