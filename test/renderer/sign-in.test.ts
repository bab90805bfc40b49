import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openerFor } from '../../electron/cli/browser.ts';
import { PAGE_POLICY } from '../../electron/contract/page-policy.ts';
import { SignIn } from '../../electron/daemon/server/sign-in.ts';
import { readAddress } from '../../electron/platform/home.ts';
import { loopbackServer } from '../support/fake-hub.ts';
import { inspect, lacksChromium, newBrowser, newUser, shows } from './support.ts';

const LINK = /http:\S+#\/sign-in\/\S+/;

async function serve(user?: Awaited<ReturnType<typeof newUser>>, port = '0') {
  const swarm = user ?? (await newUser());
  const child = swarm.cli(['serve', '--port', port]);
  let printed = '';
  child.stdout.on('data', (chunk) => (printed += chunk));
  await expect.poll(() => printed).toMatch(LINK);
  return { ...swarm, ...readAddress(swarm.home)!, child, link: LINK.exec(printed)![0] };
}

const post = (url: string, body: object, headers = {}) =>
  fetch(url, { method: 'POST', body: JSON.stringify(body), headers });

test('a link is good once, for a token that is not the daemon’s own', async () => {
  const { url, link, token, cli } = await serve();
  expect(link).not.toContain(token);
  const code = link.split('/').at(-1);
  const hello = async (secret?: string) =>
    (await post(`${url}/api/daemon.hello`, {}, { authorization: `Bearer ${secret}` })).status;
  expect(await hello(code)).toBe(401);
  expect((await post(`${url}/sign-in`, { code }, { origin: 'http://127.0.0.1:1' })).status).toBe(403);
  expect((await post(`${url}/sign-in`, { code: 'guess' })).status).toBe(401);
  expect((await post(`${url}/sign-in`, {})).status).toBe(400);
  expect((await post(`${url}/sign-in`, { code: 'x'.repeat(2000) })).status).toBe(413);

  const answers = await Promise.all([post(`${url}/sign-in`, { code }), post(`${url}/sign-in`, { code })]);
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 401]);
  const accepted = answers.find(({ ok }) => ok)!;
  const { result } = await accepted.json();
  expect(accepted.headers.has('set-cookie')).toBe(false);
  expect(result).not.toBe(token);
  expect(await hello(result)).toBe(200);

  const next = JSON.parse((await cli(['open', '--json'])).stdout).url;
  expect((await post(`${url}/sign-in`, { code: next.split('/').at(-1) })).status).toBe(200);
});

test('a link expires', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const codes = new SignIn();
  const [early, late] = [codes.issueCode(), codes.issueCode()];
  vi.advanceTimersByTime(9 * 60_000);
  codes.spend(early);
  vi.advanceTimersByTime(61_000);
  expect(() => codes.spend(late)).toThrow(/used or has expired/);
});

test('only the page’s own files are served without a token, under the policy', async () => {
  const { url } = await serve();
  const page = await fetch(url);
  expect(page.headers.get('content-security-policy')).toBe(`${PAGE_POLICY}; frame-ancestors 'none'`);
  expect(await page.text()).toBe(readFileSync('dist/renderer/index.html', 'utf8'));
  expect(readFileSync('dist/renderer/index.html', 'utf8')).toContain(`content="${PAGE_POLICY}"`);
  for (const path of [
    '/api/daemon.status',
    '/api/daemon.signInLink',
    '/mcp',
    '/assets/..%2f..%2fhomeswarm.cjs',
    '/sign-in',
  ]) {
    expect((await fetch(url + path)).status, path).toBe(401);
  }
  expect((await post(`${url}/api/daemon.signInLink`, {})).status).toBe(401);
});

test('a browser is opened only where there is a screen', () => {
  expect(openerFor('darwin', {})).toBe('open');
  expect(openerFor('win32', {})).toBe('explorer.exe');
  expect(openerFor('linux', { WAYLAND_DISPLAY: 'wayland-0' })).toBe('xdg-open');
  expect(openerFor('linux', {})).toBeUndefined();
  expect(openerFor('darwin', { SSH_CONNECTION: 'x' })).toBeUndefined();
});

describe.skipIf(lacksChromium)('in a browser', () => {
  test('the link signs in one browser, which tells no other local port, until the daemon restarts', async () => {
    const [daemon, browser] = await Promise.all([serve(), newBrowser()]);
    const [page, stranger] = [await browser.newPage(), await browser.newPage()];
    await page.goto(daemon.link);
    await page.getByRole('button', { name: 'Skip for now' }).click();
    await page.reload();
    await shows(page.locator('h1'), 'Overview');

    await stranger.goto(daemon.link);
    await shows(stranger.getByRole('alert'), 'has been used or has expired');
    expect(stranger.url()).not.toContain('sign-in');
    await inspect(stranger, 'sign-in');

    const neighbour = await loopbackServer((request, response) => response.end(`cookie: ${request.headers.cookie}`));
    await page.goto(neighbour.url);
    expect(await page.locator('body').innerText()).toBe('cookie: undefined');
    expect(await page.evaluate(() => localStorage.length)).toBe(0);

    await page.goto(daemon.url);
    await shows(page.locator('h1'), 'Overview');
    await daemon.cli(['stop']);
    await daemon.child;
    await shows(page.getByRole('alert'), 'Homeswarm is not running');
    await inspect(page, 'stopped');
    const again = await serve(daemon, new URL(daemon.url).port);
    await shows(page.locator('h1'), 'Sign in to Homeswarm');
    await page.goto(again.link);
    await shows(page.locator('h1'), 'Overview');

    // Claude Desktop's extension leads to set-up, whatever the page would start with.
    await page.goto(`${(await daemon.run('daemon.signInLink', {})).url}/welcome`);
    await page.getByRole('button', { name: 'Skip for now' }).waitFor();
  });
});
