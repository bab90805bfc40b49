import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { execa } from 'execa';
import { _electron } from 'playwright-core';
import { onTestFinished } from 'vitest';
import { freePort } from './real-servers.ts';
import { rig } from './rig.ts';

/** Tests run as root and with no GPU. */
export const ELECTRON_FLAGS = ['--no-sandbox', '--disable-gpu'];

/** Runs a program until the test ends. */
export function background(program: string, args: string[], env: Record<string, string> = {}) {
  const child = execa(program, args, { env, reject: false, stdin: 'ignore' });
  onTestFinished(async () => {
    child.kill();
    await child;
  });
  return child;
}

export async function firstLine({ stdout }: ReturnType<typeof background>) {
  const [chunk] = await once(stdout, 'data');
  return String(chunk).trim();
}

/** An X server of the test's own. Answers with the variables that lead a program to it. */
export async function newDisplay() {
  const server = background('Xvfb', ['-displayfd', '1', '-screen', '0', '1400x900x24', '-nolisten', 'tcp', '-noreset']);
  // Without an address, the D-Bus library would start a bus that nothing stops.
  return { DISPLAY: `:${await firstLine(server)}`, DBUS_SESSION_BUS_ADDRESS: 'disabled:' };
}

/** The first-run page looks up what it could download. A proxy that is not there keeps that on this machine. */
export async function offline() {
  const proxy = `http://127.0.0.1:${await freePort()}`;
  return { https_proxy: proxy, HTTPS_PROXY: proxy, no_proxy: '127.0.0.1,localhost', NO_PROXY: '127.0.0.1,localhost' };
}

/**
 * The real app from this checkout, for the user of `newSwarm()`, with its window open. It runs the daemon itself, and
 * takes over from one that the test has already started. Build the page first with `vite build`.
 */
export async function launchDesktop({ env }: { env: Record<string, string> }) {
  if (!existsSync('dist/renderer/index.html')) throw new Error('The window is not built. Run `npm run build`.');
  const app = await _electron.launch({
    executablePath: rig.electron,
    args: [resolve('.'), '--open', ...ELECTRON_FLAGS],
    env: { ...(await offline()), ...env, ...(await newDisplay()) },
  });
  onTestFinished(() => app.close());
  const page = await app.firstWindow({ timeout: 60_000 });
  await page.waitForURL(/^homeswarm:/);
  return { app, page };
}
