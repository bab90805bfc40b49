import type { Run } from '../api/commands.ts';
import { runOverHttp } from '../api/http-client.ts';
import { unlessThrown } from '../contract/errors.ts';
import { readAddress } from '../platform/home.ts';

/** Never starts one. A daemon that was killed leaves its address behind, and anything may listen there now. */
export function runningDaemon(home: string): Run | undefined {
  const address = readAddress(home);
  return address && unlessThrown(() => process.kill(address.pid, 0)) ? runOverHttp(address) : undefined;
}
