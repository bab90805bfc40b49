import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { gate, never } from '../support/scripted-backend.ts';
import { installClients, lacksChromium, newUser, openWindow, shows } from './support.ts';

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
    await swarm.addBackend({ script: () => JSON.stringify({ edits: [{ find: 'oldLog', replace: 'log' }] }) });
    const { visit, button } = await openWindow(swarm, 'browser');
    const { id } = await swarm.run('tasks.edit', { instruction: 'Rename it', files: ['a.js'], apply: false });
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
    await page.getByRole('link', { name: 'Logs' }).click();
    await shows(page.locator('h1'), 'Logs');
    await shows(page.getByRole('alert'), /Keep tasks for.*Not saved/);
  });
});
