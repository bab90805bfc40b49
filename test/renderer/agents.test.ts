import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { calling, FAULTY_SERVER, listen } from '../daemon/tool-servers/support.ts';
import { lacks } from '../support/rig.ts';
import { inspect, lacksChromium, MARKUP, newUser, openWindow, shows } from './support.ts';

test.skipIf(lacks('electron'))(
  "an agent's steps appear as they end, and it waits for each answer of the user",
  async () => {
    const swarm = await newUser();
    writeFileSync(join(swarm.project, 'a.txt'), MARKUP);
    const site = await listen((_, response) => void response.end('From the site'));
    const script = calling([
      ['read_file', { path: 'a.txt' }],
      ['run_program', { command: `node -p "'${MARKUP}'.length"` }],
      ['write_file', { path: 'Makefile', content: 'all:' }],
      ['fetch_url', { url: `${site.url}/?q=1` }],
    ]);
    await swarm.addBackend({ tools: true, script });
    const { page, visit, button, region } = await openWindow(swarm, 'electron');
    await shows(page.getByRole('complementary').or(page.getByRole('main')), /Ready|Welcome/);
    const { id } = await swarm.run('spawn_agent_task', { prompt: 'Look around' });
    await visit(`tasks/${id}`);
    await shows(region('Steps'), `1: ${MARKUP}`);
    await shows(region('Waiting for you'), 'This task wants to run');
    await inspect(page, 'agent-waiting');
    await button('Allow once').click();
    await shows(region('Steps'), `Exit code 0.\n${MARKUP.length}`);

    await visit('permissions');
    await shows(region('Waiting for you'), /protected file\s+.*Makefile/);
    await button('Deny').click();
    await shows(region('Waiting for you'), `GET ${site.url}/?q=1`);
    await inspect(page, 'permissions-waiting');
    await button('Always allow').click();
    await shows(region('Hosts to fetch from'), site.host);
    await shows(region('Audit list'), /Used[^]*Granted[^]*Denied[^]*Allowed once/);
    await region('Audit list').scrollIntoViewIfNeeded();
    await inspect(page, 'permissions-audit');

    const { transcript } = await swarm.run('tasks.wait', { id });
    expect(transcript?.slice(2)).toMatchObject([
      { result: expect.stringContaining('denied') },
      { result: 'From the site' },
    ]);
    expect(await swarm.run('grants.list', {})).toMatchObject([{ kind: 'fetch' }]);
  },
);

test.skipIf(lacksChromium)('a request can be widened, and the home folder must be confirmed', async () => {
  const swarm = await newUser();
  await swarm.addBackend();
  writeFileSync(join(swarm.userHome, 'todo.txt'), 'Milk');
  const { error } = await swarm.connect();
  await error('delegate_task', { prompt: 'What is left?', files: ['~/todo.txt'] });
  const { page, visit, button, region, dialog } = await openWindow(swarm, 'browser');
  await visit('permissions');
  await shows(region('Waiting for you'), /test wants to read\s+.*todo\.txt[^]*Allow for a day/);
  await inspect(page, 'permissions-request');
  await page.getByLabel('What to allow').selectOption({ index: 1 });
  await page.getByLabel('For how long').selectOption({ label: 'Until I revoke it' });
  await button('Always allow').click();
  await shows(dialog, 'whole home folder');
  expect(await swarm.run('grants.list', {})).toEqual([]);
  await button('Allow all of it', dialog).click();
  await shows(region('Only to read'), 'For test, until you revoke it');
  await expect.poll(() => swarm.run('grants.requests', {})).toEqual([]);
  await button(`Revoke ${swarm.userHome}`).click();
  await expect.poll(() => swarm.run('grants.list', {})).toEqual([]);
});

test.skipIf(lacksChromium)('Tool servers adds, imports, restarts and removes servers, and shows no key', async () => {
  const swarm = await newUser();
  const mcpServers = {
    notes: { command: 'node', args: [FAULTY_SERVER, MARKUP] },
    asks: { command: 'x', env: { KEY: '${input:key}' } },
  };
  mkdirSync(join(swarm.userHome, '.cursor'));
  writeFileSync(join(swarm.userHome, '.cursor/mcp.json'), JSON.stringify({ mcpServers }));
  const { page, visit, button, region, dialog } = await openWindow(swarm, 'browser');
  await visit('servers');
  await shows(page.getByRole('main'), 'No tool servers');

  await button('Add a server').click();
  await dialog.getByLabel('Name').fill('broken');
  await dialog.getByLabel('Command or URL').fill(`node "${FAULTY_SERVER}" exits`);
  await dialog.getByLabel('Variables').fill('just words');
  await button('Add', dialog).click();
  await shows(dialog.getByRole('alert'), 'NAME=value');
  await dialog.getByLabel('Variables').fill('# From the docs\nexport NOTES_KEY="a-private-key"\n');
  await inspect(page, 'servers-add');
  await button('Add', dialog).click();
  await dialog.getByText('Details').click();
  await shows(dialog.getByRole('alert'), /exited with code 3[^]*the key \[hidden\] is wrong/);
  await button('Add anyway').click();
  await shows(region('broken'), /Failed[^]*with NOTES_KEY[^]*exited with code 3/);

  await button('Import').click();
  await shows(dialog, 'Only its client knows that');
  await dialog.getByRole('checkbox', { name: /^notes/ }).check();
  await inspect(page, 'servers-import');
  await button('Import', dialog).click();
  await button('Connect', region('notes')).click();
  await region('notes').getByText('10 tools').click();
  await shows(region('notes'), /Connected[^]*Does the job of echo/);
  await region('notes').getByRole('switch', { name: 'Give agents crash' }).click();
  await shows(region('notes'), '9 of 10 tools');
  await inspect(page, 'servers');
  expect(await page.content()).not.toContain('a-private-key');

  await button('Remove broken').click();
  await button('Remove', dialog).click();
  await expect.poll(() => swarm.run('servers.list', {})).toMatchObject([{ name: 'notes' }]);
});
