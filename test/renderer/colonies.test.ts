import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lacks } from '../support/rig.ts';
import { never } from '../support/scripted-backend.ts';
import { speaksPlainly } from './plain-words.ts';
import { inspect, MARKUP, newUser, openWindow, shows } from './support.ts';

test.skipIf(lacks('electron'))(
  'swarms are started, members show their true state, and a role gets a model',
  async () => {
    const swarm = await newUser();
    const { page, visit, button, region, dialog } = await openWindow(swarm, 'electron');
    const file = join(swarm.userHome, 'a.js');
    writeFileSync(file, 'eval(input);\n');
    await visit('colonies');
    await shows(region('Your colonies'), 'No colonies');
    await button('Start a swarm').click();
    await dialog.getByLabel('File or folder').fill('~/a.js');
    await button('Start', dialog).click();
    await shows(dialog.getByRole('alert'), /There is no model yet\.\s+Get a model/);
    await speaksPlainly(page);
    await inspect(page, 'swarm-dialog');

    const backend = await swarm.addBackend({ script: () => '{"findings":[]}', models: ['large', 'small'] });
    await button('Start', dialog).click();
    await shows(region('Task'), /Review a\.js[^]*Completed/);
    await shows(region('Reply'), /Security\s+The model reported nothing[^]*What was read/i);
    await inspect(page, 'swarm-report');
    expect(backend.requests[0]!.prompt).toContain('eval(input);');
    expect(await swarm.run('grants.list', {})).toEqual([]);

    backend.script = ({ prompt }) => {
      if (prompt.includes('broken')) return { status: 400, error: { message: 'Out of memory' } };
      return { text: 'ok', hold: prompt.includes('slow') ? never : undefined };
    };
    const { colony_id: id } = await swarm.run('spawn_colony', { colony_type: 'hybrid' });
    await visit('colonies');
    await button(`Give ${id} prompts`).click();
    await dialog.getByLabel('Prompts').fill(`Write slow ${MARKUP}\nList the planets\n\nKnowledge that is broken`);
    await button('Start', dialog).click();
    await shows(region('Task'), 'Answer 3 prompts');
    await visit('colonies');
    const card = page.getByRole('article', { name: id });
    await shows(
      card,
      /List the planets\s+Done\s+Worker\s+Write slow <img.*bold\s+Working\s+Memory.*Failed.*Out of memory/s,
    );
    await inspect(page, 'colonies');
    const link = await card.getByRole('link', { name: 'Open the task' }).getAttribute('href');
    await swarm.run('cancel_task', { task_id: link!.split('/').at(-1)! });
    await shows(card, /Write slow <img.*bold\s+Cancelled/);

    await button(`Dissolve ${id}`).click();
    await shows(region('Your colonies'), /1 swarm[^]*No colonies/);
    await page.getByLabel('Model of the scout').selectOption('box/small');
    await shows(region('Roles'), 'Only reads. Now: box/small');
    expect(await swarm.run('settings.get', {})).toMatchObject({ scoutModel: 'box/small' });
  },
);
