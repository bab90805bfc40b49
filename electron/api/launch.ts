import { spawn } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { ownAppImage, planAppLaunch, readInstalledApp, summonApp } from './installed-app.ts';
import { isOlderThanThis } from './older.ts';

/** The exit code of a daemon that found another one holding the lock. */
export const EXIT_ALREADY_RUNNING = 75;

export interface Launch {
  /** Set once the process has ended: why it failed, or null when it only lost the race to start. */
  outcome?: string | null;
  /** Ends it unless it is this process. One that is slow to start would take over after a later stop. */
  giveWayTo?(pid: number): void;
}

export type StartDaemon = (home: string) => Launch | Promise<Launch>;

/** Starts the installed app, if there is one that can start. Its `outcome` is never a reason: a daemon can stand in. */
export function launchApp(home: string): Launch | undefined {
  const app = readInstalledApp(home);
  // An older app's daemon would be replaced as soon as it answered.
  if (!app || isOlderThanThis(app.version)) return undefined;
  const { platform, env } = process;
  const isDefaultHome = home === join(homedir(), '.homeswarm');
  const plan = planAppLaunch(app, { platform, env, home, isDefaultHome, exists: existsSync });
  if (!plan) return undefined;
  summonApp(home);
  const child = spawn(plan.command, plan.args, { cwd: homedir(), env: plan.env, detached: true, stdio: 'ignore' });
  child.unref();

  const launch: Launch = {};
  child.on('error', () => (launch.outcome = null));
  child.on('exit', (code) => {
    if (code !== 0 && plan.exitCodeCounts) launch.outcome = null;
  });
  return launch;
}

/** Starts a daemon that outlives this process. */
export function launchDaemon(home: string, node = process.execPath): Launch {
  const logFile = join(home, 'logs', 'launch.log');
  mkdirSync(join(home, 'logs'), { recursive: true, mode: 0o700 });
  const log = openSync(logFile, 'w', 0o600);
  // An AppImage's mount ends with this process, so the daemon gets its own through the shim that starts our entries.
  const shim = join(home, 'clients', 'appimage.mjs');
  const appImage = existsSync(shim) ? ownAppImage() : undefined;
  const script = appImage ? [shim, '--no-sandbox'] : [createRequire(import.meta.url).resolve('#cli')];
  const child = spawn(appImage ?? node, [...script, 'serve', '--on-demand'], {
    cwd: home,
    env: { ...process.env, HOMESWARM_HOME: home },
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'ignore', log],
  });
  closeSync(log);
  child.unref();

  const launch: Launch = {};
  // Any other program may be a wrapper, whose pid is not the daemon's.
  if (child.spawnfile === process.execPath) launch.giveWayTo = (pid) => void (pid !== child.pid && child.kill());
  child.on('error', (error) => (launch.outcome = error.message));
  child.on('exit', (code) => {
    const failed = code !== null && code !== 0 && code !== EXIT_ALREADY_RUNNING;
    const said = failed ? readFileSync(logFile, 'utf8').replace(/^homeswarm: /, '') : '';
    launch.outcome = failed ? said.trim().slice(-2000) || `It exited with code ${code}. Is the disk full?` : null;
  });
  return launch;
}
