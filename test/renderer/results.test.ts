import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reading } from '../daemon/features/ask/support.ts';
import { renaming } from '../support/edit-model.mjs';
import { lacks } from '../support/rig.ts';
import type { Received } from '../support/scripted-backend.ts';
import { inspect, MARKUP, newUser, openWindow, shows } from './support.ts';

const CODE = `oldLog('${MARKUP}');\n${'doSomethingElse();\n'.repeat(300)}`;

function model(request: Received) {
  const { prompt } = request;
  if (prompt.includes('What is logged')) return reading(() => 'It calls oldLog.', 'fact', ['oldLog'])(request);
  return renaming('oldLog', 'log')(request);
}

test.skipIf(lacks('electron'))(
  'shows a client’s answer, its savings or loss and its proposal, and allows its check',
  async () => {
    const swarm = await newUser();
    const file = join(swarm.project, `${MARKUP}.js`);
    writeFileSync(file, CODE);
    const { page, visit, button, region } = await openWindow(swarm, 'electron');
    await swarm.addBackend({ script: model });
    const tools = await swarm.connect();

    await tools.text('ask_files', { question: 'What is logged?', files: ['*.js'] });
    await visit('overview');
    await shows(page.getByRole('main'), /Client tokens saved\s+[1-9]/);
    await page.getByRole('link', { name: /What is logged/ }).click();
    await shows(region('From the files'), `${MARKUP}.js:1`);
    await shows(region('Task'), 'Saved the client about');
    const [asked] = (await swarm.run('tasks.list', {})).tasks;
    const poll = () => Promise.all(Array.from({ length: 8 }, () => tools.text('wait_task', { task_id: asked!.id })));
    await poll();
    await shows(region('Task'), /Lost the client about [1-9]/);
    await visit('overview');
    await shows(page.getByRole('main'), /Client tokens lost\s+[1-9]/);
    const figure = page.getByText(/spent, against about/);
    const before = await figure.textContent();
    await poll();
    await expect.poll(() => figure.textContent()).not.toBe(before);

    const edit = { instruction: 'Rename oldLog to log', files: ['*.js'] };
    await visit(`tasks/${(await swarm.run('edit_files', { ...edit, apply: false })).id}`);
    await shows(region('Changes'), `+\tlog('${MARKUP}');`);

    await tools.error('edit_files', { ...edit, check: 'node --version' });
    await visit('permissions');
    await shows(region('Waiting for you'), /wants to run\s+node --version/);
    await button('Always allow').click();
    await shows(region('Commands'), 'node --version');
    await shows(region('Commands'), /sandbox/);
    await button('Show the other kinds of permission').click();
    const lifted = region('Commands without the sandbox');
    await lifted.getByRole('textbox').fill('docker compose');
    await page.keyboard.press('Enter');
    await shows(lifted, 'docker compose');
    await inspect(page, 'commands');
  },
);
