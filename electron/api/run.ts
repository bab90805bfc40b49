import { randomUUID } from 'node:crypto';
import { dirname } from 'node:path';
import type { Caller } from '../contract/caller.ts';
import { homeFolder } from '../platform/home.ts';
import type { Run } from './commands.ts';
import { Connection, TERMINAL_CLIENT } from './connection.ts';

let connection: Connection | undefined;

/** Runs a command on the daemon, starting it if need be. The user chose this folder by being in it. */
export const runWith =
  (more: Partial<Caller>): Run =>
  (name, input, options) => {
    const path = process.cwd();
    const caller = { key: randomUUID(), client: TERMINAL_CLIENT, folders: [{ path, chosen: dirname(path) !== path }] };
    return (connection ??= new Connection(homeFolder())).runAs({ ...caller, ...more })(name, input, options);
  };

export const run = runWith({});
