import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { tempFolder } from '../support/temp.ts';
import { speaksPlainly } from './plain-words.ts';
import { FRONTS, inspect, newUser, openWindow, shows } from './support.ts';

/** How a server answers the first bytes that it gets, and what the window then says of each source. */
const FAULTS = {
  refusing: {
    answer: (socket: Socket) => socket.end('HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\nconnection: close\r\n\r\n'),
    says: {
      hub: 'refused the search',
      releases: 'status 403',
      host: 'wants an API key',
      peer: 'does not take encrypted',
      server: 'status 403',
    },
  },
  hanging: {
    answer: () => undefined,
    says: {
      hub: 'nothing came for',
      releases: 'nothing came for',
      host: 'did not answer within',
      peer: 'off or asleep',
      server: 'did not answer within',
    },
  },
  'cutting off': {
    answer: (socket: Socket) => socket.resetAndDestroy(),
    says: {
      hub: 'was cut',
      releases: 'was cut',
      host: 'closed the connection',
      peer: 'closed the connection',
      server: 'closed the connection',
    },
  },
};

async function faultyServer() {
  const sockets: Socket[] = [];
  const source = { address: '', fault: FAULTS.refusing as (typeof FAULTS)[keyof typeof FAULTS] };
  const server = createServer((socket) => {
    sockets.push(socket.on('error', () => undefined).once('data', () => source.fault.answer(socket)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void (server.close(), sockets.forEach((socket) => socket.destroy())));
  return Object.assign(source, { address: `127.0.0.1:${(server.address() as AddressInfo).port}` });
}

describe.for(FRONTS)('$front', ({ front, missing }) => {
  test.skipIf(missing)(
    'each outside source that fails is told in plain words, with a way to mend it',
    { timeout: 180_000 },
    async () => {
      const source = await faultyServer();
      const url = `http://${source.address}`;
      const variables = {
        HF_ENDPOINT: url,
        HOMESWARM_LLAMA_MIRROR: url,
        HOMESWARM_LLAMA_SERVER: '',
        PATH: tempFolder(),
      };
      const swarm = await newUser({}, variables);
      await swarm.run('settings.set', { changes: { downloadStallSeconds: 0.5 } });
      const { page, visit, button, region, dialog } = await openWindow(swarm, front);
      const told = async (text: string | RegExp) => {
        await shows(page.getByRole('alert'), text);
        await speaksPlainly(page);
      };
      const closeDialog = async () => {
        await page.keyboard.press('Escape');
        await dialog.waitFor({ state: 'detached' });
      };
      await told(/llama-server could not be installed.*status 403/);
      await swarm.run('hosts.add', { name: 'attic', url });
      await swarm.run('servers.add', { name: 'notes', url, startSeconds: 1 });

      // The words are the daemon's, so one fault shows that they reach the app too.
      for (const fault of front === 'browser' ? Object.values(FAULTS) : [FAULTS.refusing]) {
        const { says } = (source.fault = fault);
        await visit('models/search');
        await page.getByRole('searchbox').fill('qwen');
        await button('Search').click();
        await told(says.hub);
        await page.getByRole('alert').getByRole('link', { name: 'Open Settings' }).click();
        await expect
          .poll(async () => (await page.getByLabel('Proxy', { exact: true }).boundingBox())!.y)
          .toBeLessThan(500);

        await page.getByRole('link', { name: 'Install…' }).click();
        await told(says.releases);
        if (fault === FAULTS.refusing) await inspect(page, `${front}-install-failed`);
        await closeDialog();

        await visit('servers');
        await button('Restart').click();
        await told(says.server);

        // Opening the view asks the host again, while the pairing is tried.
        await visit('hosts');
        await button('Enter a pairing code').click();
        await dialog.getByLabel('Code').fill('1234-5678');
        await dialog.getByLabel('Name or address').fill(source.address);
        await button('Pair', dialog).click();
        await told(new RegExp(`No Homeswarm answers at.*${says.peer}`));
        await closeDialog();
        await shows(region('attic'), says.host);
        await speaksPlainly(page);
      }

      await visit('settings');
      await button('Run the checks').click();
      await shows(region('This installation'), /attic is down[^]*No client is connected/);
      await speaksPlainly(page);
      await page.getByText('No client is connected').scrollIntoViewIfNeeded();
      if (front === 'browser') await inspect(page, 'check-up');
      await page.getByRole('link', { name: 'Edit the host' }).first().click();
      expect(await dialog.getByLabel('Address').inputValue()).toBe(url);
    },
  );
});
