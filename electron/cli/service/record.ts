import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseJson } from '../../contract/json.ts';

/** The contents of service.json. No system's definition holds any of it, so all three start the daemon alike. */
export interface ServiceRecord {
  host?: string;
  port?: number;
  env: Record<string, string>;
}

export const recordFile = (home: string): string => join(home, 'service.json');
/** Names the daemon that the service last started, to tell it from one that a call or the user did. */
export const pidFile = (home: string): string => join(home, 'service.pid');

const contentsOf = (path: string): unknown => (existsSync(path) ? parseJson(readFileSync(path, 'utf8')) : undefined);

export const readRecord = (home: string): ServiceRecord | undefined =>
  contentsOf(recordFile(home)) as ServiceRecord | undefined;

export const isServicePid = (home: string, pid: number): boolean => contentsOf(pidFile(home)) === pid;
