import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { describe, expect, onTestFinished, test } from 'vitest';

import { realOllama, tinyModel } from '../support/real-servers.ts';
import { lacks } from '../support/rig.ts';
import { FRONTS, inspect, installClients, lacksChromium, MARKUP, newUser, openWindow, shows } from './support.ts';

/** Every model of the catalogue, with the tiny one's bytes. */
function catalogueOfTinyModels() {
  const repos: Record<string, Record<string, Uint8Array>> = {};
  const model = readFileSync(tinyModel());
  for (const { repo, file } of JSON.parse(readFileSync('resources/catalogue.json', 'utf8')))
    (repos[repo] ??= {})[file] = model;
  return repos;
}

describe.for(FRONTS)('$front', ({ front, missing }) => {
  test.skipIf(missing || lacks('llamaServer'))(
    'one click downloads a model, connects the clients and gets a real answer',
    async () => {
      const swarm = await newUser(catalogueOfTinyModels());
      installClients(swarm, '.cursor', '.config/Claude');
      const { page, button, region } = await openWindow(swarm, front);
      await shows(region('This machine'), /\d GB of memory/);
      await shows(region('Model'), /\d KB from/);
      await shows(region('Folders'), 'Claude Desktop has no project folder');
      await inspect(page, `${front}-welcome`);
      expect(swarm.hub.transfers()).toEqual([]);

      await button(/^Download .* and set up$/).click();
      await shows(region('Test'), 'Answered by local/');
      await shows(page.locator('h1'), 'Homeswarm is ready');
      await shows(region('Clients'), /Claude Desktop\s+Waiting for it to connect.*Cursor\s+Waiting for it to connect/s);
      const [task] = (await swarm.run('tasks.list', {})).tasks;
      const { result } = await swarm.run('tasks.get', { id: task!.id });
      expect(await page.locator('blockquote').textContent()).toBe(JSON.parse(result!).answer);
      expect(existsSync(join(swarm.userHome, '.cursor/skills/homeswarm/SKILL.md'))).toBe(true);

      // As Cursor would, after its restart.
      const entry = JSON.parse(readFileSync(join(swarm.userHome, '.cursor/mcp.json'), 'utf8')).mcpServers.homeswarm;
      const cursor = new Client({ name: 'cursor', version: '1' });
      onTestFinished(() => cursor.close());
      await cursor.connect(new StdioClientTransport({ ...entry, env: { HOME: swarm.userHome, ...entry.env } }));
      await cursor.listTools();
      await shows(region('Clients'), /Cursor\s+Connected/);
      await inspect(page, `${front}-welcome-done`);

      await button('Open Homeswarm').click();
      await shows(region('Loaded now'), 'This machine');
      await inspect(page, `${front}-overview-loaded`);
    },
  );
});

describe.skipIf(lacksChromium)('first run', () => {
  test.skipIf(lacks('ollama'))('uses a running Ollama, and leaves an unticked client alone', async () => {
    const swarm = await newUser();
    installClients(swarm, '.cursor', '.codex');
    await swarm.run('hosts.add', { name: 'ollama', url: await realOllama() });
    const { page, button, region } = await openWindow(swarm, 'browser');
    await shows(region('Model'), /tiny.*served by Ollama, so there is nothing to download/s);
    await page.getByRole('checkbox', { name: 'Codex' }).uncheck();
    await button('Connect and test').click();
    await shows(region('Test'), 'Answered by ollama/tiny');
    await shows(page.locator('h1'), 'Homeswarm is ready');
    const registered = (await swarm.run('clients.list', {})).filter(({ registered }) => registered);
    expect(registered.map(({ id }) => id)).toEqual(['cursor']);
  });

  test('a failed test is not called ready, and can be tried again', async () => {
    const swarm = await newUser();
    const backend = await swarm.addBackend({ script: () => ({ status: 400, error: { message: 'Out of memory' } }) });
    const { page, button, region } = await openWindow(swarm, 'browser');
    await button('Run the test').click();
    await shows(region('Test').getByRole('alert'), 'Out of memory');
    expect(await page.locator('h1').innerText()).toBe('Welcome to Homeswarm');
    await inspect(page, 'welcome-failed');
    backend.script = () => JSON.stringify({ answer: MARKUP });
    await button('Try again').click();
    await shows(page.locator('blockquote'), MARKUP);
  });
});
