import { expect, test } from 'vitest';
import { storeTasks } from './stored-tasks.mjs';
import { lacksChromium, newUser, openWindow, shows } from './support.ts';

test.skipIf(lacksChromium)(
  '10,000 tasks are drawn a screen at a time, and stay put while new ones arrive',
  async () => {
    const swarm = await newUser();
    await swarm.addBackend();
    await storeTasks(swarm.home, 10_000);
    const { page, visit, region } = await openWindow(swarm, 'browser');
    const list = page.getByRole('listbox', { name: 'Tasks' });
    await visit('tasks');
    await shows(page.getByRole('main'), '10,000 tasks');
    await list.press('End');
    await shows(list, 'Summarise module 1\n');
    expect(await list.getByRole('option').count()).toBeLessThan(40);

    await list.press('PageUp');
    const place = () => list.getByText('Summarise module 11', { exact: true }).boundingBox();
    await expect.poll(place).not.toBeNull();
    const before = await place();
    for (const prompt of ['One', 'Two', 'Three']) await swarm.run('spawn_task', { prompt });
    await shows(page.getByRole('main'), '10,003 tasks');
    await expect.poll(place).toEqual(before);
    await list.press('Enter');
    await shows(region('Task').getByRole('heading'), /^Summarise module 11$/);

    await page.keyboard.press('Escape');
    await page.getByRole('searchbox').fill('9999 MODULE');
    await shows(page.getByRole('main'), /Summarise module 9999\n.*\n1 task$/s);
  },
);
