import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { renaming } from '../support/edit-model.mjs';
import { lacks } from '../support/rig.ts';
import { gate, never } from '../support/scripted-backend.ts';
import { catalogueOfTinyModels, installClients, lacksChromium, newUser, openWindow, shows } from './support.ts';

/** Makes a command fail once `held` settles. */
async function fail(page: Page, command: string, message: string, held?: Promise<void>): Promise<void> {
  await page.route(`**/api/${command}`, async (route) => {
    await held;
    await route.fulfill({ body: `${JSON.stringify({ error: { code: 'failed', message } })}\n` });
  });
}

/** The second half of a double click. Answers whether it started an action. */
const secondClickActs = (button: Locator): Promise<boolean> =>
  button.evaluate(async (element) => {
    element.dispatchEvent(new MouseEvent('click', { bubbles: true, detail: 2 }));
    await Promise.resolve();
    return element.ariaBusy === 'true';
  });

describe.skipIf(lacksChromium)('in a browser', () => {
  test('a double click on Apply does not reach the Undo that takes its place', async () => {
    const swarm = await newUser();
    const file = join(swarm.project, 'a.js');
    writeFileSync(file, 'oldLog();\n');
    await swarm.addBackend({ script: renaming('oldLog', 'log') });
    const { visit, button } = await openWindow(swarm, 'browser');
    const { id } = await swarm.run('edit_files', {
      instruction: 'Rename oldLog to log',
      files: ['a.js'],
      apply: false,
    });
    await visit(`tasks/${id}`);
    await button('Apply').click();
    expect(await secondClickActs(button('Undo'))).toBe(false);
    expect(readFileSync(file, 'utf8')).not.toBe('oldLog();\n');
  });

  test('a click beside a form leaves it open, with what was typed', async () => {
    const { page, visit, button, dialog } = await openWindow(await newUser(), 'browser');
    await visit('hosts');
    await button('Add a host').click();
    await dialog.getByLabel('Name').fill('attic');
    await page.mouse.click(5, 5);
    await dialog.getByLabel('Address').fill('http://127.0.0.1:2');
    expect(await dialog.getByLabel('Name').inputValue()).toBe('attic');
  });

  test('a failure is reported after its dialog was closed', async () => {
    const swarm = await newUser();
    await swarm.addBackend();
    const { page, visit, button, dialog } = await openWindow(swarm, 'browser');
    const answer = gate();
    await fail(page, 'hosts.remove', 'The disk is full.', answer.opened);
    await visit('hosts');
    await button('Remove box').click();
    await button('Remove', dialog).click();
    await page.keyboard.press('Escape');
    await dialog.waitFor({ state: 'detached' });
    answer.open();
    await shows(page.getByRole('alert'), 'The disk is full.');
  });

  test('a setting that is refused as the user leaves the view is reported', async () => {
    const { page, visit } = await openWindow(await newUser(), 'browser');
    await visit('settings');
    await page.getByLabel('Keep tasks for').fill('-3');
    await page.getByRole('link', { name: 'Clients' }).click();
    await shows(page.locator('h1'), 'Clients');
    await shows(page.getByRole('alert'), /Keep tasks for.*Not saved/);
  });

  test.skipIf(lacks('llamaServer'))(
    'a set-up in the background shows its progress, and says when it fails',
    async () => {
      const { page, visit, button } = await openWindow(await newUser(catalogueOfTinyModels()), 'browser');
      const installing = { result: { installing: { label: 'Fetching llama.cpp' } } };
      await page.route('**/api/runtime.status', (route) => route.fulfill({ body: `${JSON.stringify(installing)}\n` }));
      await page.reload();
      const answer = gate();
      await fail(page, 'setup.run', 'The download was damaged.', answer.opened);
      await button(/^Download.* and set up$/).click();
      await button('Continue in the background').click();
      await shows(page.locator('h1'), 'Overview');
      await visit('models');
      await shows(page.getByRole('main'), 'Fetching llama.cpp');
      answer.open();
      await shows(page.getByRole('alert'), 'The download was damaged.');
      expect(await page.getByRole('alert').count()).toBe(1);
    },
  );

  test('set-up can be finished without a client that cannot be connected', async () => {
    const swarm = await newUser();
    installClients(swarm, '.cursor');
    await swarm.addBackend({ script: () => JSON.stringify({ answer: 'Paris' }) });
    const { page, button, region } = await openWindow(swarm, 'browser');
    await fail(page, 'clients.add', 'Its config is read-only.');
    await button('Connect and test').click();
    await shows(region('Test'), 'Paris');
    await shows(region('Clients'), 'Cursor was not connected');
    await page.getByRole('checkbox', { name: 'Cursor' }).uncheck();
    await fail(page, 'spawn_task', 'Out of memory');
    await button('Try again').click();
    await shows(region('Test').getByRole('alert'), 'Out of memory');
    expect(await region('Test').locator('.lucide-check').count()).toBe(0);
    await page.unroute('**/api/spawn_task');
    await button('Try again').click();
    await shows(page.locator('h1'), 'Homeswarm is ready');
  });

  test('a read that failed while the daemon was away is not reported once it is back', async () => {
    const { page, visit } = await openWindow(await newUser(), 'browser');
    await visit('clients');
    await shows(page.getByRole('main'), 'No client was found');
    await page.route('**/api/*', (route) => route.abort());
    await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
    await shows(page.getByRole('alert'), 'Homeswarm is not running');
    const failed = page.waitForEvent('requestfailed', (request) => request.url().endsWith('clients.list'));
    await page.evaluate(() => dispatchEvent(new Event('focus')));
    await failed;

    // The events are back, and every read is still under way.
    await page.route('**/api/*', (route) =>
      route.request().url().endsWith('events.follow') ? route.continue() : null,
    );
    await page.getByText('Homeswarm is not running').waitFor({ state: 'detached' });
    expect(await page.getByRole('alert').allInnerTexts()).toEqual([]);
  });

  test('a choice that was not saved goes back to what is stored', async () => {
    const swarm = await newUser();
    await swarm.addBackend();
    const { page, visit } = await openWindow(swarm, 'browser');
    await fail(page, 'settings.set', 'The disk is full.');
    for (const [view, label] of Object.entries({ settings: 'Default model', colonies: 'Model of the scout' })) {
      await visit(view);
      await page.getByLabel(label).selectOption('box/model');
      await page.getByRole('alert').getByRole('button', { name: 'Dismiss' }).click();
      expect.soft(await page.getByLabel(label).inputValue(), view).toBe('');
    }
  });

  test('the model chosen for a prompt stays in view when it can take no work', async () => {
    const swarm = await newUser();
    await swarm.addBackend({ models: ['coder', 'writer'] });
    const { page, visit } = await openWindow(swarm, 'browser');
    const model = page.getByRole('combobox', { name: 'Model' });
    await visit('new');
    await model.selectOption('box/coder');
    for (const name of ['box/coder', 'box/writer']) await swarm.run('backends.switch', { name, to: 'off' });
    await model.getByRole('option', { name: 'box/writer' }).waitFor({ state: 'detached' });
    expect(await model.inputValue()).toBe('box/coder');
  });

  test('the keyboard comes back to the menu that opened a dialog', async () => {
    const { page, visit, button, dialog } = await openWindow(await newUser(), 'browser');
    await visit('clients');
    await button('More for Codex').press('Enter');
    await page.getByRole('menuitem', { name: 'Connect by hand' }).press('Enter');
    await shows(dialog, '[mcp_servers.homeswarm]');
    await page.keyboard.press('Escape');
    await expect.poll(() => page.evaluate(() => document.activeElement?.ariaLabel)).toBe('More for Codex');
  });

  test('Escape closes a task after its Cancel button has gone', async () => {
    const swarm = await newUser();
    await swarm.addBackend({ script: () => ({ text: 'Half of', hold: never }) });
    const { page, visit, button, region } = await openWindow(swarm, 'browser');
    await visit(`tasks/${(await swarm.run('spawn_task', { prompt: 'Go on' })).id}`);
    await button('Cancel').press('Enter');
    await button('Run again').waitFor();
    await page.keyboard.press('Escape');
    await expect.poll(() => region('Task').count()).toBe(0);
  });
});
