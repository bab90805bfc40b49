import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { chromium, type Locator, type Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import which from 'which';
import { launchDesktop } from '../support/desktop.ts';
import { fakeHub, type HubOptions } from '../support/fake-hub.ts';
import { tinyModel } from '../support/real-servers.ts';
import { lacks, rig } from '../support/rig.ts';
import { newSwarm } from '../support/swarm.ts';
import { CHROMIUM_FLAGS } from './chromium-flags.mjs';

type Swarm = ReturnType<typeof newSwarm>;

const CHROMIUM = which.sync('chromium', { nothrow: true });

export const lacksChromium = !CHROMIUM;
if (lacksChromium) {
  const notice = 'There is no chromium on PATH. Run .ci/install-rig to get it.';
  if (process.env.HOMESWARM_RIG_REQUIRED) throw new Error(notice);
  console.warn(`TESTS WERE SKIPPED. ${notice}`);
}

/** For what differs between the two: `describe.for(FRONTS)`, with `test.skipIf(missing)`. */
export const FRONTS = [
  { front: 'browser', missing: lacksChromium },
  { front: 'electron', missing: lacks('electron') },
] as const;

/** It would run, and show a picture, if it were ever taken for markup. It has no slash, so a file or host can bear it. */
export const MARKUP = '<img src=x onerror=alert(1)><b>bold';

export const USUAL = { width: 1080, height: 720 };
const SMALLEST = { width: 760, height: 520 };
/** A browser has no least size. */
const NARROW = { width: 380, height: 700 };

/** Every model of the catalogue, with the tiny one's bytes. */
export function catalogueOfTinyModels() {
  const repos: Record<string, Record<string, Uint8Array>> = {};
  const model = readFileSync(tinyModel());
  for (const { repo, file } of JSON.parse(readFileSync('resources/catalogue.json', 'utf8')))
    (repos[repo] ??= {})[file] = model;
  return repos;
}

/** A user's machine. The first run asks about downloads as soon as it opens, so its hub is on loopback. */
export async function newUser(repos: HubOptions['repos'] = {}, variables: Record<string, string> = {}) {
  const hub = await fakeHub({ repos });
  const sources = { HF_ENDPOINT: hub.url, HOMESWARM_LLAMA_MIRROR: hub.url, HOMESWARM_LLAMA_SERVER: rig.llamaServer };
  return { ...newSwarm({}, { ...sources, ...variables }), hub };
}

export async function newBrowser() {
  if (!existsSync('dist/renderer/index.html')) throw new Error('The window is not built. Run `npm run build`.');
  const browser = await chromium.launch({
    executablePath: CHROMIUM!,
    args: CHROMIUM_FLAGS,
    ignoreDefaultArgs: ['--hide-scrollbars'],
  });
  onTestFinished(() => browser.close());
  return browser;
}

async function signedInBrowser(swarm: Swarm) {
  const [browser, { url }] = await Promise.all([newBrowser(), swarm.run('daemon.signInLink', {})]);
  const page = await browser.newPage({ viewport: USUAL });
  await page.goto(url);
  return { page, app: undefined };
}

/** The window, on a daemon that stays for the rest of the test. The test fails if its script throws or breaks the policy. */
export async function openWindow(swarm: Swarm, front: 'browser' | 'electron') {
  const { page, app } = await (front === 'browser' ? signedInBrowser(swarm) : launchDesktop(swarm));
  page.setDefaultTimeout(30_000);
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (line) => {
    if (line.type() === 'error' && !line.text().startsWith('Failed to load resource')) faults.push(line.text());
  });
  onTestFinished(() => expect(faults).toEqual([]));
  await page.getByRole('heading', { level: 1 }).waitFor();

  const visit = async (path: string) => void (await page.evaluate((hash) => (location.hash = hash), `#/${path}`));
  const button = (name: string | RegExp, within: Page | Locator = page) =>
    within.getByRole('button', { name, exact: true });
  const region = (name: string) => page.getByRole('region', { name, exact: true });
  return { page, app, visit, button, region, dialog: page.getByRole('dialog') };
}

/** Waits until `place` shows the text. */
export const shows = (place: Locator, text: string | RegExp) =>
  expect.poll(async () => (await place.allInnerTexts()).join('\n'), { timeout: 30_000 }).toMatch(text);

/**
 * Checks the page as it is now, in both themes: axe finds nothing serious, nothing sticks out sideways, MARKUP made
 * no element, and a narrow window squeezes no text. With HOMESWARM_SCREENSHOTS set to a folder, it does so at two sizes and saves a picture of each.
 */
export async function inspect(page: Page, name: string) {
  const folder = process.env.HOMESWARM_SCREENSHOTS;
  await expect.poll(() => page.getByRole('status', { name: 'Loading' }).count()).toBe(0);
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  for (const size of folder ? [USUAL, SMALLEST] : [SMALLEST]) {
    await page.setViewportSize(size);
    for (const colorScheme of ['light', 'dark'] as const) {
      await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
      if (folder) {
        mkdirSync(folder, { recursive: true });
        await page.screenshot({ path: join(folder, `${name}-${size.width}-${colorScheme}.png`) });
      }
      // Only colours differ between the themes.
      const rules = colorScheme === 'dark' ? { runOnly: ['color-contrast'] } : {};
      expect.soft(await seriousFindings(page, rules), `${name}, ${colorScheme}`).toEqual([]);
    }
    expect.soft(await page.evaluate(sidewaysScrollers), name).toEqual([]);
  }
  await page.setViewportSize(NARROW);
  if (folder) await page.screenshot({ path: join(folder, `${name}-narrow.png`) });
  expect.soft(await page.evaluate(squeezedTexts), `${name}, narrow`).toEqual([]);
  expect(await page.locator('b, img[src="x"]').count()).toBe(0);
  await page.setViewportSize(USUAL);
}

async function seriousFindings(page: Page, rules: axe.RunOptions) {
  const { violations } = await page.evaluate(
    (options) =>
      (window as unknown as { axe: typeof axe }).axe.run({ ...options, preload: false, resultTypes: ['violations'] }),
    rules,
  );
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`),
    );
}

/** A wide table may scroll by itself. */
function sidewaysScrollers() {
  return [document.documentElement, ...document.querySelectorAll('body *')]
    .filter((element) => element === document.documentElement || getComputedStyle(element).overflowX === 'auto')
    .filter((element) => !element.matches('[tabindex]:has(> table:only-child)'))
    .filter((element) => element.scrollWidth > element.clientWidth + 1)
    .map((element) => element.outerHTML.slice(0, 200));
}

/** Those that run over several lines with only a few letters in each. */
function squeezedTexts() {
  const found: string[] = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const range = document.createRange();
    range.selectNodeContents(node);
    const lines = new Set([...range.getClientRects()].map(({ top }) => top)).size;
    const isHidden = node.parentElement!.closest('.sr-only, [class*=":sr-only"]');
    const text = node.textContent!.trim();
    if (!isHidden && lines > text.split('\n').length + 1 && range.getBoundingClientRect().width < 48) found.push(text);
  }
  return found;
}

/** Makes a client look installed. */
export function installClients({ userHome }: Swarm, ...folders: string[]) {
  for (const folder of folders) mkdirSync(join(userHome, folder), { recursive: true });
}
