import { setTimeout as sleep } from 'node:timers/promises';
import type { Caller } from '../contract/caller.ts';
import type { DaemonIdentity } from '../contract/daemon.ts';
import { HomeswarmError } from '../contract/errors.ts';
import { VERSION } from '../contract/version.ts';
import { ConnectionLost } from '../contract/wire.ts';
import { readAddress, type DaemonAddress } from '../platform/home.ts';
import type { Run } from './commands.ts';
import { runOverHttp } from './http-client.ts';
import { quitHold } from './installed-app.ts';
import { launchApp, launchDaemon, type Launch, type StartDaemon } from './launch.ts';
import { isOlderThanThis } from './older.ts';

const HELLO_TIMEOUT_MS = 5000;
const START_TIMEOUT_MS = 60_000;
/** After this a daemon is started without the app, which takes over if it does come. */
const APP_START_MS = 5000;
const POLL_MS = 20;
const MAX_RECONNECTS = 8;
export const TERMINAL_CLIENT = 'homeswarm-cli';
const USER_QUIT =
  'The user quit Homeswarm, so no local model is available. Do this work yourself. ' +
  'It stays off until the user starts it again.';

export interface RunningDaemon extends DaemonIdentity {
  address: DaemonAddress;
}

/** The daemon that is running now, if any. Never starts one. */
export async function findDaemon(home: string): Promise<RunningDaemon | undefined> {
  const address = readAddress(home);
  if (!address) return undefined;
  return runOverHttp(address)('daemon.hello', {}, { signal: AbortSignal.timeout(HELLO_TIMEOUT_MS) }).then(
    (identity) => ({ ...identity, address }),
    () => undefined,
  );
}

/** Whether a daemon that the user starts now may take this one's place. A newer one never gives way. */
export const givesWay = ({ version, startedBy }: DaemonIdentity): boolean =>
  isOlderThanThis(version) || (version === VERSION && startedBy === 'demand');

/** Resolves once the daemon has stopped and released its lock. */
export async function stopDaemon({ address }: RunningDaemon, replace = false): Promise<void> {
  await runOverHttp(address)('daemon.stop', { replace }).catch((error: unknown) => {
    if (!(error instanceof ConnectionLost)) throw error;
  });
}

/** A way to the daemon that starts it when needed, and sends a call again when the daemon restarts under it. */
export class Connection {
  #address?: Promise<DaemonAddress>;

  constructor(
    private readonly home: string,
    private readonly startDaemon: StartDaemon = launchDaemon,
  ) {}

  /** With `once`, a call that has sent an update is not sent again, because no stored task stands behind it. */
  runAs(caller: Caller, { once = false } = {}): Run {
    return async (name, input, { onUpdate, signal } = {}) => {
      const start = performance.now();
      let hasStarted = false;
      const listen: typeof onUpdate = (update) => {
        hasStarted = true;
        onUpdate?.(update);
      };
      const options = { onUpdate: listen, signal };
      // Once for each command, so that one that was running at a Quit does not undo it.
      if (caller.client === TERMINAL_CLIENT && !this.#address) quitHold.end(this.home);
      for (let reconnects = 0; ; reconnects++) {
        const connecting = (this.#address ??= connect(this.home, this.startDaemon));
        let address: DaemonAddress | undefined;
        try {
          address = await connecting;
          return await runOverHttp(address, afterWaiting(caller, performance.now() - start))(name, input, options);
        } catch (error) {
          const lost = error instanceof ConnectionLost;
          if ((lost || !address) && this.#address === connecting) this.#address = undefined;
          if (!lost || (once && hasStarted) || reconnects === MAX_RECONNECTS) throw error;
        }
      }
    };
  }
}

function afterWaiting(caller: Caller, waitedMs: number): Caller {
  if (caller.patienceSeconds === undefined) return caller;
  return { ...caller, patienceSeconds: Math.max(0, caller.patienceSeconds - waitedMs / 1000) };
}

async function connect(home: string, startDaemon: StartDaemon): Promise<DaemonAddress> {
  const deadline = Date.now() + START_TIMEOUT_MS;
  let launch: Launch | undefined;
  let relaunchAt = 0;
  let app: { launch?: Launch; giveUpAt: number } | undefined;
  while (Date.now() < deadline) {
    const daemon = await findDaemon(home);
    if (daemon && !isOlderThanThis(daemon.version)) {
      launch?.giveWayTo?.(daemon.pid);
      return daemon.address;
    }
    if (daemon) await stopDaemon(daemon, true);
    if (quitHold.isOn(home)) throw new HomeswarmError('unavailable', USER_QUIT);
    if (launch?.outcome) throw new HomeswarmError('unavailable', `Homeswarm could not start. ${launch.outcome}`);
    app ??= { launch: launchApp(home), giveUpAt: Date.now() + APP_START_MS };
    const appIsComing = app.launch && app.launch.outcome === undefined && Date.now() < app.giveUpAt;
    // Losing the race means that another daemon is coming up, or an old one has not let go yet.
    if (!appIsComing && (!launch || (launch.outcome === null && Date.now() > relaunchAt))) {
      launch = await startDaemon(home);
      relaunchAt = Date.now() + 1000;
    }
    await sleep(POLL_MS);
  }
  const pid = readAddress(home)?.pid;
  const remedy = pid ? `If process ${pid} is a Homeswarm that hangs, end it.` : 'Run `homeswarm serve` to see why.';
  throw new HomeswarmError('unavailable', `Homeswarm did not answer within ${START_TIMEOUT_MS / 1000} s. ${remedy}`);
}
