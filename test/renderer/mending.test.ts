import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { calling, FAULTY_SERVER } from '../daemon/tool-servers/support.ts';
import { loopbackServer } from '../support/fake-hub.ts';
import { freePort } from '../support/real-servers.ts';
import { scriptedBackend } from '../support/scripted-backend.ts';
import { speaksPlainly } from './plain-words.ts';
import { FRONTS, inspect, installClients, MARKUP, newUser, openWindow, shows } from './support.ts';

type Scene = Awaited<ReturnType<typeof openWindow>> & {
  swarm: Awaited<ReturnType<typeof newUser>>;
  look: (name: string) => Promise<void>;
};

describe.for(FRONTS)('$front', ({ front, missing }) => {
  // One window serves them all, since opening one takes longer than most of them.
  test.skipIf(missing)('things are mended where they are shown', { timeout: 240_000 }, async () => {
    const swarm = await newUser();
    const window = await openWindow(swarm, front);
    const look = async (name: string) => {
      await speaksPlainly(window.page);
      if (front === 'browser' || name.endsWith('edit')) await inspect(window.page, `${front}-${name}`);
    };
    for (const flow of [editHost, editServer, chooseDefault, typeSettings, repairClient, permit])
      await flow({ ...window, swarm, look });
  });
});

async function editHost({ swarm, page, visit, button, region, dialog, look }: Scene) {
  const backend = await scriptedBackend({ apiKey: 'secret-key', models: [MARKUP] });
  const wrong = `http://127.0.0.1:${await freePort()}`;
  await visit('hosts');
  await button('Add a host').click();
  await dialog.getByLabel('Name').fill('a/b');
  await dialog.getByLabel('Address').fill(wrong);
  await dialog.getByLabel('API key').fill('secret-key');
  await dialog.getByLabel('Context').fill('16k');
  await button('Add', dialog).click();
  await shows(dialog.getByRole('alert'), 'The name must be 1 to 64 characters with no slash.');
  await dialog.getByLabel('Name').fill('attic 100%');
  await button('Add', dialog).click();
  await shows(dialog.getByRole('alert'), 'Nothing answers at');
  expect(await swarm.run('hosts.list', {})).toHaveLength(1);
  await look('host-untested');
  await button('Add anyway').click();
  await shows(region('attic 100%'), 'Down');
  await look('host-down');

  await page.getByRole('link', { name: 'Edit attic 100%' }).click();
  await dialog.getByLabel('Address').fill(backend.url.replace('127.0.0.1', '127.0.0.2'));
  await button('Test').click();
  await shows(dialog.getByRole('alert'), 'The stored API key is for 127.0.0.1, so it is not sent to 127.0.0.2.');
  await dialog.getByLabel('Address').fill(backend.url);
  await button('Test').click();
  await shows(dialog.getByRole('status'), `It answers, as llama-server, and has ${MARKUP}.`);
  expect((await swarm.run('hosts.list', {})).at(-1)).toMatchObject({ url: wrong });
  await look('host-edit');
  await button('Save').click();
  await shows(region('attic 100%'), /Up[^]*with an API key/);
  expect((await swarm.run('hosts.list', {})).at(-1)).toMatchObject({ limits: { context: 16_384 } });
  expect(await page.content()).not.toContain('secret-key');

  const name = `attic 100%/${MARKUP}`;
  await swarm.run('settings.set', {
    changes: { scoutModel: name, defaultBackend: name, memoryModel: 'elsewhere/model' },
  });
  await button('Remove attic 100%').click();
  await button('Remove', dialog).click();
  await dialog.waitFor({ state: 'detached' });
  const { scoutModel, defaultBackend, memoryModel } = await swarm.run('settings.get', {});
  expect([scoutModel, defaultBackend, memoryModel]).toEqual([undefined, undefined, 'elsewhere/model']);
}

async function editServer({ swarm, page, visit, button, region, dialog, look }: Scene) {
  const args = [FAULTY_SERVER, 'exits', '--token', 'a-private-token'];
  const env = { KEY: 'a-private-key' };
  await swarm.run('servers.add', {
    name: 'notes',
    command: 'node',
    args,
    env,
    exceptTools: ['crash'],
    timeoutSeconds: 7,
  });
  await visit('servers');
  await shows(region('notes').getByRole('alert'), 'The tool server notes exited with code 3.');
  await look('server-failed');
  await page.getByRole('link', { name: 'Edit notes' }).click();
  const target = dialog.getByLabel('Command or URL');
  await target.fill((await target.inputValue()).replace('exits', 'works'));
  await button('Test').click();
  await shows(dialog.getByRole('status'), 'It starts, and has 10 tools.');
  expect(await swarm.run('servers.list', {})).toMatchObject([{ state: 'failed' }]);
  await inspect(page, 'server-edit');
  await button('Save').click();
  await shows(region('notes'), /Connected[^]*9 of 10 tools/);
  expect(await page.content()).not.toContain('a-private');
  const [{ timeoutSeconds, variableNames }] = await swarm.run('servers.list', {});
  expect([timeoutSeconds, variableNames]).toEqual([7, ['KEY']]);

  await region('notes').getByText('9 of 10 tools').click();
  await button('Only read-only').click();
  await shows(region('notes'), '0 of 10 tools');
  await look('server-narrowed');
  expect((await swarm.run('list_available_agent_tools', {})).tools).toEqual([]);
  await swarm.run('servers.remove', { name: 'notes' });
}

/** An Ollama with an 8B and a 3B model, of which one at a time is in memory. */
async function twoSizes() {
  const sizes: Record<string, string> = { 'large:8b': '8B', 'small:3b': '3B' };
  const host = { url: '', loaded: undefined as string | undefined };
  const entry = (name: string) => ({ name, model: name, digest: name, details: { parameter_size: sizes[name] } });
  const { url } = await loopbackServer(async (request, response) => {
    const body = (request.method === 'POST' ? await json(request) : {}) as { model: string; keep_alive?: number };
    if (/generate|chat/.test(request.url!)) host.loaded = body.keep_alive === 0 ? undefined : body.model;
    const answers: Record<string, object> = {
      '/api/tags': { models: Object.keys(sizes).map(entry) },
      '/api/ps': { models: host.loaded ? [entry(host.loaded)] : [] },
      '/api/show': { ...entry(body.model), capabilities: ['completion'], model_info: {} },
    };
    response.setHeader('content-type', 'application/json').end(JSON.stringify(answers[request.url!] ?? { done: true }));
  });
  return Object.assign(host, { url });
}

async function chooseDefault({ swarm, page, visit, button, look }: Scene) {
  const ollama = await twoSizes();
  await swarm.run('hosts.add', { name: 'ollama', url: ollama.url });
  await visit('models');
  const use = (choice: string) =>
    page.getByRole('radiogroup', { name: 'Use of ollama/large:8b' }).getByRole('radio', { name: choice }).click();
  await use('Off');
  await shows(page.getByRole('main'), /small:3b\s+Default/);
  ollama.loaded = 'small:3b';
  await use('Auto');
  await shows(page.getByRole('main'), 'Work goes to ollama/small:3b because it is loaded, although ollama/large:8b');
  await look('stand-in');
  await button('Use the larger one').click();
  await shows(page.getByRole('main'), /large:8b\s+Default\s+Loaded/);
  await button('Use the larger one').waitFor({ state: 'detached' });

  await button('Pause and free the GPU').click();
  await expect.poll(() => ollama.loaded).toBeUndefined();
  await button('Resume', page.getByRole('main')).click();
  await expect.poll(() => ollama.loaded).toBe('large:8b');
  await swarm.run('hosts.remove', { name: 'ollama' });
}

async function typeSettings({ swarm, page, app, visit, button, region, look }: Scene) {
  const enter = async (label: string, text: string) => {
    await page.getByLabel(label, { exact: true }).fill(text);
    await page.keyboard.press('Enter');
  };
  const stored = (settings: object) => expect.poll(() => swarm.run('settings.get', {})).toMatchObject(settings);
  await visit('settings');
  for (const [text, modelContext] of Object.entries({ '8k': 8192, '4,096': 4096 })) {
    await enter('Context', text);
    await stored({ modelContext });
  }
  await enter('Most RAM', '16');
  await enter('Most GPU memory', '512 MB');
  await enter('Unload an idle model after', '1,5');
  await stored({ ramLimitMib: 16_384, vramLimitMib: 512, idleSeconds: 90 });
  expect(await page.getByRole('main').innerText()).not.toContain('MiB');

  await enter('Context', '12');
  await shows(page.getByRole('alert'), 'Not saved. It must be at least 256.');
  await enter('Context', 'plenty');
  await shows(page.getByRole('alert'), 'Not saved. It must be a number, such as 8,192 or 8K.');
  await look('settings-refused');
  await enter('Context', '');
  await enter('Proxy', 'http://127.0.0.1:99999');
  await shows(page.getByRole('alert'), 'A port is at most 65535.');
  await enter('Proxy', '');

  const missing = join(swarm.userHome, 'missing');
  if (app) {
    await app.evaluate(({ dialog }, folder) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] });
    }, missing);
    await button('Choose folders…').click();
  } else {
    await region('Model folders').getByRole('textbox').fill(missing);
    await button('Add', region('Model folders')).click();
  }
  await shows(page.getByRole('alert'), 'is not a folder');
  const { proxy, modelFolders } = await swarm.run('settings.get', {});
  expect([proxy, modelFolders]).toEqual([undefined, []]);
}

async function repairClient({ swarm, page, visit, button, dialog, look }: Scene) {
  installClients(swarm, '.cursor');
  const config = join(swarm.userHome, '.cursor', 'mcp.json');
  writeFileSync(config, JSON.stringify({ mcpServers: { other: { command: 'other' } } }));
  const [{ diff }] = await swarm.run('clients.preview', { id: 'cursor' });
  expect(diff).toMatch(/^ \{\n {3}"mcpServers": \{\n(\+.*\n)+ {3}\}\n \}$/);
  const row = page.getByRole('listitem', { name: 'Cursor' });
  await visit('clients');
  await button('More for Cursor').click();
  await page.getByRole('menuitem', { name: 'Preview the change' }).click();
  await shows(dialog, /The rest stays[^]*"homeswarm"/);
  await inspect(page, 'client-preview');
  await button('Connect', dialog).click();
  await shows(row, 'Waiting for it to connect');

  const { mcpServers } = JSON.parse(readFileSync(config, 'utf8'));
  delete mcpServers.homeswarm.env.HOMESWARM_CLIENT;
  writeFileSync(config, JSON.stringify({ mcpServers }));
  await page.evaluate(() => dispatchEvent(new Event('focus')));
  await shows(row, /written by hand.*Repair writes it anew/);
  await look('client-by-hand');
  await button('Repair', row).click();
  await shows(row, 'Restart Cursor');
}

async function permit({ swarm, page, visit, button, region, look }: Scene) {
  const notes = join(swarm.userHome, 'notes');
  mkdirSync(notes);
  await visit('permissions');
  await page.getByLabel('Full path of what may be read').fill('~/notes');
  await page.keyboard.press('Enter');
  await shows(region('Only to read'), notes);
  expect(await swarm.run('grants.add', { kind: 'folder', value: '~/notes' })).toMatchObject({ value: notes });
  await button('Show the other kinds of permission').click();
  await region('Protected files').waitFor();
  await look('permissions');

  await swarm.addBackend({ tools: true, script: calling([['run_program', { command: 'node --version' }]]) });
  const { id } = await swarm.run('spawn_agent_task', { prompt: 'Look around' });
  await region('Waiting for you').waitFor();
  await swarm.run('cancel_task', { task_id: id });
  await region('Waiting for you').waitFor({ state: 'detached' });
}
