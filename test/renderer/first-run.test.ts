import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { describe, expect, onTestFinished, test } from 'vitest';

import { realOllama } from '../support/real-servers.ts';
import { lacks } from '../support/rig.ts';
import { speaksPlainly } from './plain-words.ts';
import {
  catalogueOfTinyModels,
  inspect,
  installClients,
  lacksChromium,
  MARKUP,
  newUser,
  openWindow,
  shows,
} from './support.ts';

test.skipIf(lacks('electron') || lacks('llamaServer'))(
  'one click downloads a model, connects the clients and gets a real answer',
  async () => {
    const swarm = await newUser(catalogueOfTinyModels());
    installClients(swarm, '.cursor', '.config/Claude');
    const { page, button, region } = await openWindow(swarm, 'electron');
    await shows(region('This machine'), /\d GB of memory/);
    await shows(region('Model'), /\d KB from.*Expect it to read about/s);
    await shows(region('Folders'), 'Claude Desktop has no project folder');
    await inspect(page, 'welcome');
    expect(swarm.hub.downloads()).toEqual([]);

    await button(/^Download .* and set up$/).click();
    await shows(region('Test'), 'Answered by local/');
    await shows(page.locator('h1'), 'Homeswarm is ready');
    await shows(region('Clients'), /Claude Desktop\s+Waiting for it to connect.*Cursor\s+Waiting for it to connect/s);
    const [task] = (await swarm.run('tasks.list', {})).tasks;
    const { result } = await swarm.run('task_status', { task_id: task!.id });
    expect(await page.locator('blockquote').textContent()).toBe(JSON.parse(result!).answer);
    expect(existsSync(join(swarm.userHome, '.cursor/skills/homeswarm/SKILL.md'))).toBe(true);

    // As Cursor would, after its restart.
    const entry = JSON.parse(readFileSync(join(swarm.userHome, '.cursor/mcp.json'), 'utf8')).mcpServers.homeswarm;
    const cursor = new Client({ name: 'cursor', version: '1' });
    onTestFinished(() => cursor.close());
    await cursor.connect(new StdioClientTransport({ ...entry, env: { HOME: swarm.userHome, ...entry.env } }));
    await cursor.listTools();
    await shows(region('Clients'), /Cursor\s+Connected/);
    await inspect(page, 'welcome-done');

    await button('Open Homeswarm').click();
    await shows(region('Loaded now'), 'This machine');
    await inspect(page, 'overview-loaded');
  },
);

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

describe.skipIf(lacksChromium || lacks('llamaServer'))('a first download', () => {
  const SET_UP = /^Download .* and set up$/;
  const installed = async (swarm) => (await swarm.run('models.list', {})).models.map(({ name }) => `${name}.gguf`);

  test('that was refused once is tried again, with the same model', async () => {
    const swarm = await newUser(catalogueOfTinyModels());
    const { model } = await swarm.run('setup.plan', {});
    const { page, button, region } = await openWindow(swarm, 'browser');
    swarm.hub.faults.push({ status: 403, inDownload: true });
    await button(SET_UP).click();
    await shows(region('Model').getByRole('alert'), 'status 403');
    await speaksPlainly(page);
    await button('Try again').click();
    await shows(page.locator('h1'), 'Homeswarm is ready');
    expect(await installed(swarm)).toEqual([model!.name.split('/').at(-1)]);
  });

  test('is named and sized first when the hub comes back, and a weak model is called weak', async () => {
    const swarm = await newUser();
    const { page, button, region } = await openWindow(swarm, 'browser');
    await shows(region('Model').getByRole('alert'), 'No model of the catalogue can be downloaded');
    await speaksPlainly(page);
    const weak = 'HuggingFaceTB/SmolLM2-360M-Instruct-GGUF';
    swarm.hub.repos[weak] = catalogueOfTinyModels()[weak]!;
    await button('Try again').click();
    await shows(region('Model'), /SmolLM2 360M · \d+ KB from.*too weak for most real work/s);
    await inspect(page, 'welcome-weak');
    Object.assign(swarm.hub.repos, catalogueOfTinyModels());
    await button('Look again').click();
    await shows(region('Model'), /Qwen.* · \d+ KB from/);
    await button(SET_UP).waitFor();
    expect(swarm.hub.downloads()).toEqual([]);
  });

  test('can be paused, shows its progress after a reload, and can be discarded', async () => {
    const swarm = await newUser(catalogueOfTinyModels());
    const { page, button, region, dialog } = await openWindow(swarm, 'browser');
    swarm.hub.faults.push({ stallAfter: 200 * 1024, inDownload: true });
    await button(SET_UP).click();
    await shows(region('Model'), /200 KB of \d+ KB/);
    await button('Pause the download').click();
    await page.reload();
    await shows(region('Model'), /Paused.*200 KB of/);
    await button('Continue set-up').waitFor();
    await inspect(page, 'welcome-paused');
    await button('Discard the download').click();
    await button('Discard', dialog).click();
    await button(SET_UP).waitFor();
  });

  test('that the user chose in the catalogue is the one that set-up goes on with', async () => {
    const swarm = await newUser(catalogueOfTinyModels());
    const { page, visit, button, region } = await openWindow(swarm, 'browser');
    await page.getByRole('link', { name: 'Choose another' }).click();
    swarm.hub.faults.push({ stallAfter: 200 * 1024, inDownload: true });
    await button(/^Download .*Qwen3.5-9B/).click();
    await shows(region('Downloads'), /200 KB of/);
    await visit('welcome');
    await shows(region('Model'), /Qwen3.5 9B.*200 KB of/s);
    await button('Continue set-up').click();
    swarm.hub.cut();
    await shows(page.locator('h1'), 'Homeswarm is ready');
    expect(await installed(swarm)).toEqual(['Qwen3.5-9B-UD-Q4_K_XL.gguf']);
  });
});
