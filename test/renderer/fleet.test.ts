import { expect, test } from 'vitest';
import { named, prompt, share } from '../daemon/features/fleet/support.ts';
import { freePort } from '../support/real-servers.ts';
import { newSwarm } from '../support/swarm.ts';
import { inspect, lacksChromium, MARKUP, newUser, openWindow, shows } from './support.ts';

test.skipIf(lacksChromium)('the first run and Hosts search, pair, share and revoke', async () => {
  const [laptop, desk] = await Promise.all([newUser(), share(newSwarm(), 'desk')]);
  const [port, taken] = [await freePort(), Number(new URL(desk.url).port)];
  await laptop.run('sharing.set', { on: false, name: 'laptop', host: '127.0.0.1', port: taken });
  await desk.addBackend({ models: [MARKUP], script: () => ({ text: 'some words', promptTokens: 20 }) });
  const { page, visit, button, region, dialog } = await openWindow(laptop, 'browser');

  await button('Scan the network', region('Other machines')).click();
  await shows(region('Other machines'), 'searching switched off');

  // Tests are kept off the network, so what a search finds is put in here. network.test.ts covers the search itself.
  const found = [
    { name: 'desk', url: desk.url, kind: 'homeswarm', models: [] },
    { name: 'ollama-5', url: `http://127.0.0.1:${await freePort()}`, kind: 'ollama', models: [MARKUP, 'qwen3:8b'] },
  ];
  const frames = [...found.map((update) => ({ update })), { result: { found, causes: [], plainCauses: [] } }];
  await page.route('**/api/hosts.discover', (route) =>
    route.fulfill({ body: frames.map((frame) => `${JSON.stringify(frame)}\n`).join('') }),
  );
  await button('Scan the network').click();
  await shows(region('Other machines'), MARKUP);
  await inspect(page, 'fleet-welcome');

  await visit('hosts');
  await button('Pair').click();
  await dialog.getByLabel('Code').fill('0000');
  await button('Pair', dialog).click();
  await shows(dialog, 'eight digits');
  await inspect(page, 'fleet-pair');
  await dialog.getByLabel('Code').fill(await desk.newCode());
  await button('Pair', dialog).click();
  await shows(region('desk'), /Up\s+Paired/);
  await prompt(laptop, 'hi');
  await shows(region('desk'), 'tokens/s');
  await page.getByLabel(`Pool membership of desk/${MARKUP}`).selectOption('out');
  await expect.poll(async () => (await laptop.run('settings.get', {})).pool).toEqual({ [`desk/${MARKUP}`]: 'out' });

  await page.getByRole('switch', { name: 'Share with my other machines' }).click();
  await shows(region('Sharing'), `port ${taken} is taken`);
  await button('Choose a port…').click();
  await dialog.getByLabel('Port').fill(String(port));
  await button('Share', dialog).click();
  await button('Show a code').click();
  await shows(dialog, 'homeswarm hosts pair laptop');
  await inspect(page, 'fleet-code');
  const [code] = /\d{4}-\d{4}/.exec(await dialog.innerText())!;
  await (await named('attic')).run('hosts.pair', { machine: `127.0.0.1:${port}`, code });
  await shows(dialog, 'attic is paired');
  await button('Close', dialog).click();

  await button('Accept').click();
  await shows(region('ollama-5'), 'Down');
  await inspect(page, 'fleet-hosts');
  await page.getByRole('switch', { name: 'Lend the GPU to attic' }).click();
  await shows(dialog, 'could run programs');
  await button('Cancel', dialog).click();
  await button('Revoke attic').click();
  await button('Revoke', dialog).click();
  await expect.poll(async () => (await laptop.run('sharing.status', {})).peers).toEqual([]);

  await visit('hosts/code');
  await shows(dialog, /\d{4}-\d{4}/);
});
