import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { tinyModel } from '../support/real-servers.ts';
import { lacks } from '../support/rig.ts';
import { gate, never, scriptedBackend } from '../support/scripted-backend.ts';
import { tempFolder } from '../support/temp.ts';
import { FRONTS, inspect, installClients, MARKUP, newUser, openWindow, shows } from './support.ts';

test.skipIf(lacks('electron'))('every view has an empty state, and is reached by keyboard', async () => {
  const models = tempFolder();
  const swarm = await newUser({}, { HOMESWARM_MODELS: models, HOMESWARM_LLAMA_SERVER: '' });
  const { page, visit, button, region } = await openWindow(swarm, 'electron');
  await button('Skip for now').press('Enter');
  const emptyStates = {
    Overview: /no model yet.*No work yet.*No client work yet/s,
    'New task': 'Your question',
    Tasks: 'No tasks yet',
    Models: 'No model files yet',
    Clients: 'No client was found',
    Settings: 'Default model',
    Hosts: 'No other hosts',
    Permissions: 'No folder is allowed',
    'Tool servers': 'No tool servers',
    Teams: 'No team has run yet',
    Colonies: 'No colonies',
    Logs: 'daemon started',
  };
  const links = page.getByRole('navigation').getByRole('link');
  await links.first().focus();
  expect(await links.count()).toBe(6);
  for (const [title, text] of Object.entries(emptyStates)) {
    if (title === 'Hosts') {
      await page.keyboard.press('Enter');
      await page.keyboard.press('Tab');
    }
    await page.keyboard.press('Enter');
    await shows(page.locator('h1'), title);
    await shows(page.getByRole('main'), text);
    await inspect(page, `empty-${title.toLowerCase()}`);
    await page.keyboard.press('Tab');
  }

  await button('More').click();
  expect(await links.allInnerTexts()).toEqual([
    'Overview',
    'New task',
    'Tasks',
    'Models',
    'Clients',
    'Settings',
    'Logs',
  ]);
  tinyModel(join(models, 'tiny.gguf'));
  await swarm.run('models.list', { refresh: true });
  await visit('overview');
  await shows(region('Is it working?'), /llama-server.*Install…/s);
  expect(await region('Is it working?').innerText()).not.toContain('down');
});

test.skipIf(lacks('electron'))('Tasks and Overview follow work as it happens', async () => {
  const models = tempFolder();
  const swarm = await newUser({}, { HOMESWARM_MODELS: models });
  const { page, visit, button, region } = await openWindow(swarm, 'electron');
  const task = region('Task');
  const answer = region('Reply');
  await visit('new');
  await page.getByLabel('Your question').fill(`Describe ${MARKUP}`);
  const reply = gate();
  const backend = await swarm.addBackend({ script: () => ({ text: `It is ${MARKUP}`, hold: reply.opened }) }, MARKUP);
  await button('Ask').click();
  await shows(answer, `It is ${MARKUP}`);
  await shows(task, 'Running');
  await inspect(page, 'task-running');
  await visit('overview');
  await shows(region('What is it doing?'), /1 running.*Describe.*Writing/s);
  await page.goBack();
  reply.open();
  await shows(task, 'Completed');
  expect(await answer.innerText()).toBe(`It is ${MARKUP}`);
  await task.getByRole('radio', { name: 'Input' }).click();
  await shows(task.locator('pre'), `Describe ${MARKUP}`);

  backend.script = () => ({ text: 'Half of', hold: never });
  await button('Run again').click();
  await shows(answer, 'Half of');
  await button('Cancel').click();
  await shows(task, /Cancelled.*This is not a result/s);
  await expect.poll(() => backend.requests.at(-1)?.abandoned).toBe(true);

  backend.script = () => ({ status: 400, error: { message: 'No such template' } });
  const failing = await swarm.run('spawn_task', { prompt: 'Summarise the build log' });
  await visit(`tasks/${failing.id}`);
  await expect.poll(() => task.getByRole('alert').textContent()).toContain('No such template');
  await inspect(page, 'task-failed');
  await visit('tasks/gone');
  await shows(task.getByRole('alert'), 'There is no such task');
  await page.keyboard.press('Escape');

  const list = page.getByRole('listbox', { name: 'Tasks' });
  await shows(page.getByRole('main'), '3 tasks');
  await inspect(page, 'tasks');
  await page.getByRole('combobox', { name: 'Status' }).selectOption('Failed');
  await shows(page.getByRole('main'), /Summarise the build log.*1 task$/s);
  await page.getByRole('searchbox').fill('describe');
  await shows(page.getByRole('main'), 'No task matches');
  await page.getByRole('combobox', { name: 'Status' }).selectOption('Any status');
  await shows(page.getByRole('main'), '2 tasks');
  await list.press('ArrowDown');
  await list.press('Enter');
  await shows(task, 'Completed');

  await visit('logs');
  await page.getByRole('radio', { name: 'Problems' }).click();
  await shows(page.getByRole('log'), `task failed task=${failing.id}`);

  await visit('overview');
  await shows(page.getByRole('main'), /Tasks completed\s+1\s+1 failed · 1 cancelled/);
  await shows(region('What is it doing?'), `Describe ${MARKUP}`);
  await page.getByRole('img', { name: /^[1-9]\d* tokens read, [1-9]\d* written in the last hour/ }).waitFor();
  await page.getByRole('meter', { name: 'Memory in use' }).waitFor();
  await inspect(page, 'overview');
  await button('Pause and free the GPU').click();
  await shows(page.getByRole('main'), 'Paused');
  await button('Resume', page.getByRole('main')).click();
  await expect.poll(async () => (await swarm.run('settings.get', {})).paused).toBe(false);

  if (lacks('llamaServer')) return;
  await swarm.run('hosts.remove', { name: MARKUP });
  tinyModel(join(models, 'tiny.gguf'));
  await swarm.run('models.list', { refresh: true });
  await shows(region('Is it working?'), 'local/tiny takes the work');
  await swarm.run('settings.set', { changes: { ramLimitMib: 16 } });
  await shows(region('Is it working?'), /does not fit in the 16 MB of RAM.*Change the limit/s);
});

test.skipIf(lacks('electron'))('Hosts adds, accepts, switches and removes', async () => {
  const swarm = await newUser();
  const { page, visit, button, region, dialog } = await openWindow(swarm, 'electron');
  const [backend, proposed] = [
    await scriptedBackend({ apiKey: 'secret-key', models: ['coder', 'writer'] }),
    await scriptedBackend(),
  ];
  await visit('hosts');
  await button('Add a host').click();
  await dialog.getByLabel('Name').fill(MARKUP);
  await dialog.getByLabel('Address').fill('ftp://127.0.0.1');
  await dialog.getByLabel('API key').fill('secret-key');
  await button('Add').click();
  await shows(dialog.getByRole('alert'), /http/);
  await inspect(page, 'host-dialog');
  await dialog.getByLabel('Address').fill(backend.url);
  await dialog.getByLabel('Address').press('Enter');
  await shows(region(MARKUP), /Up.*coder.*writer/s);
  expect(await page.content()).not.toContain('secret-key');

  await region(MARKUP).getByRole('radio', { name: 'Off' }).first().click();
  await expect
    .poll(async () => (await swarm.run('settings.get', {})).backendSwitches)
    .toEqual({ [`${MARKUP}/coder`]: 'off' });
  await swarm.run('register_backend_host', { name: 'attic', base_url: proposed.url });
  await shows(region('attic'), 'Not accepted');
  await inspect(page, 'hosts');
  await button('Accept').click();
  await shows(region('attic'), 'Up');
  await proposed.stop();
  await button('Check them again').click();
  await shows(region('attic'), 'Down');
  await visit('models');
  await shows(region('Served by other programs on this machine'), /attic\/model\s+Down/);
  await visit('hosts');
  await button('Remove attic').click();
  await button('Remove', dialog).click();
  await dialog.waitFor({ state: 'detached' });
  await region('attic').waitFor({ state: 'detached' });
  expect((await swarm.run('hosts.list', {})).map(({ name }) => name)).not.toContain('attic');
});

test.skipIf(lacks('electron'))('a model is calibrated from its row, which then shows the outcome', async () => {
  const swarm = await newUser();
  await swarm.addBackend();
  const { page, visit, button, region } = await openWindow(swarm, 'electron');
  await visit('hosts');
  await button('Calibrate model').click();
  await shows(page.getByRole('main'), 'box/model: Right in its trials');
  await visit('hosts');
  await shows(region('box'), 'edits 0 of 4 (declined)');
});

test.skipIf(lacks('electron'))(
  'Clients previews, connects and disconnects, and leaves a bad config alone',
  async () => {
    const swarm = await newUser();
    installClients(swarm, '.cursor', '.codex', '.gemini');
    writeFileSync(join(swarm.userHome, '.gemini/settings.json'), '{ "cut off');
    const config = join(swarm.userHome, '.cursor/mcp.json');
    const { page, visit, button, dialog } = await openWindow(swarm, 'electron');
    const row = (name: string) => page.getByRole('listitem', { name });
    const choose = async (client: string, name: string) => {
      await button(`More for ${client}`).click();
      await page.getByRole('menuitem', { name }).click();
    };
    await visit('clients');
    await shows(row('Gemini CLI'), 'Config cannot be read');
    await choose('Cursor', 'Preview the change');
    await shows(dialog, /\+.*"homeswarm"/);
    await inspect(page, 'client-preview');
    expect(existsSync(config)).toBe(false);
    await button('Connect', dialog).click();
    await shows(row('Cursor'), 'Waiting for it to connect');
    await inspect(page, 'clients');

    await swarm
      .connect([], { env: JSON.parse(readFileSync(config, 'utf8')).mcpServers.homeswarm.env })
      .then(({ client }) => client.listTools());
    await shows(row('Cursor'), 'Last connected');
    await choose('Codex', 'Connect by hand');
    await shows(dialog, '[mcp_servers.homeswarm]');
    await inspect(page, 'client-snippet');
    await page.keyboard.press('Escape');
    await choose('Cursor', 'Disconnect');
    await button('Disconnect', dialog).click();
    await shows(row('Cursor'), 'Not connected');

    const hasHook = async () => (await swarm.run('clients.list', {})).some(({ largeReads }) => largeReads);
    await choose('Claude Code', 'Preview the change');
    await dialog.getByLabel('Answer large reads').check();
    await shows(dialog, 'hooks.json');
    await button('Connect', dialog).click();
    await expect.poll(hasHook).toBe(true);
    await row('Claude Code').getByRole('checkbox', { checked: true }).click();
    await expect.poll(hasHook).toBe(false);
  },
);

describe.for(FRONTS)('$front', ({ front, missing }) => {
  test.skipIf(missing)('Permissions allows a refused folder in one click; Logs and Settings work', async () => {
    const swarm = await newUser();
    const { page, app, visit, button, region } = await openWindow(swarm, front);
    await swarm.addBackend();
    const [outside, picked] = [join(tempFolder(), MARKUP), tempFolder()];
    mkdirSync(outside);
    writeFileSync(join(outside, 'notes.txt'), 'Notes.');
    const ask = () => swarm.run('spawn_task', { prompt: 'Read it', files: [join(outside, 'notes.txt')] });
    await visit('permissions');
    await expect(ask()).rejects.toThrow();
    await shows(region('Waiting for you'), outside);
    if (app) {
      await app.evaluate(({ dialog }, folder) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] });
      }, picked);
      await button('Choose folders…').click();
    } else {
      await page.getByLabel('Full path of a folder').fill(join(picked, 'missing'));
      await button('Add', region('Folders')).click();
      await shows(page.getByRole('alert'), 'is not a folder');
      await page.getByLabel('Full path of a folder').fill(` "${picked}" `);
      await button('Add', region('Folders')).click();
    }
    await shows(region('Folders'), picked);
    await inspect(page, `${front}-permissions`);
    await button('Allow for a day').click();
    await shows(region('Only to read'), /notes\.txt\s+For every client, until (?!you)/);
    const { id } = await ask();
    // Revoking would end a task that still runs.
    await swarm.run('tasks.wait', { id });
    await button(`Revoke ${join(outside, 'notes.txt')}`).click();
    await expect.poll(async () => (await swarm.run('grants.list', {})).map(({ value }) => value)).toEqual([picked]);

    await visit('logs');
    await shows(page.getByRole('log'), `task completed task=${id}`);
    await inspect(page, `${front}-logs`);
    await page.getByRole('searchbox').fill(id);
    expect(await page.getByRole('log').innerText()).not.toContain('daemon started');
    await button('Copy these lines').click();
    await page.getByRole('searchbox').fill('');
    await page.keyboard.press('ControlOrMeta+V');
    expect(await page.getByRole('searchbox').inputValue()).toContain(`task completed task=${id}`);

    await visit('settings');
    const keep = page.getByLabel('Keep tasks for');
    await keep.fill('-3');
    await keep.press('Enter');
    await shows(page.getByRole('alert'), 'Not saved');
    await keep.fill('7');
    await keep.press('Enter');
    await page.getByLabel('Default model').selectOption('box/model');
    await expect
      .poll(() => swarm.run('settings.get', {}))
      .toMatchObject({ keepTaskDays: 7, defaultBackend: 'box/model' });
    if (app) {
      await page.getByRole('switch', { name: 'Notifications' }).click();
      await page.getByRole('switch', { name: 'Notifications', checked: false }).waitFor();
    }
    await page.emulateMedia({ colorScheme: 'light' });
    await page.getByRole('radio', { name: 'Dark' }).click();
    await page.reload();
    await shows(page.locator('h1'), 'Settings');
    expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe('rgb(22, 21, 20)');
  });
});

test.skipIf(lacks('electron'))(
  'the app says when its daemon was stopped, starts it again and is live once more',
  async () => {
    const swarm = await newUser();
    const { page, visit, button, region } = await openWindow(swarm, 'electron');
    await visit('hosts');
    await swarm.cli(['stop']);
    await shows(page.getByRole('alert'), 'Homeswarm is not running');
    await button('Start it').click();
    await page.getByRole('alert').waitFor({ state: 'detached' });
    await swarm.addBackend();
    await shows(region('box'), 'Up');
  },
);
