import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { lineOf } from '../../electron/contract/command-line.ts';
import { FILESYSTEM_SERVER, listening, obedient, streamServer } from '../compat/support.ts';
import { gate, never, scriptedBackend } from '../support/scripted-backend.ts';
import { newSwarm } from '../support/swarm.ts';
import { inspect, lacksChromium, MARKUP, newBrowser, shows, USUAL } from './support.ts';

/** It knows `type` and `data` and nothing of ours. Only `done` unlocks its input. */
const DOCUMENTED_CLIENT = `<!doctype html>
  <form><input aria-label="Prompt" disabled></form><output></output><ul></ul>
  <script>
    const [form, input, answer, apart] = document.querySelectorAll('form, input, output, ul');
    const socket = new WebSocket(location.hash.slice(1));
    socket.onopen = () => (input.disabled = false);
    form.onsubmit = (event) => {
      event.preventDefault();
      input.disabled = true;
      answer.textContent = '';
      socket.send(JSON.stringify({ prompt: input.value, mode: 'agent' }));
    };
    socket.onmessage = (message) => {
      const { type, data } = JSON.parse(message.data);
      if (type === 'ollama') answer.append(data);
      if (type === 'done') input.disabled = false;
      const text = { tool_call: data.name + ' ' + JSON.stringify(data.args), system: data, error: data, done: data }[type];
      if (text) apart.appendChild(document.createElement('li')).append(text);
    };
  </script>`;

async function newPage() {
  const page = await (await newBrowser()).newPage({ viewport: USUAL });
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  onTestFinished(() => expect(faults).toEqual([]));
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  async function enter(label: string, text: string) {
    await page.getByLabel(label, { exact: true }).fill(text);
    await page.keyboard.press('Enter');
  }
  return { page, button, enter };
}

describe.skipIf(lacksChromium)('in Chromium', () => {
  test('a page of another site that knows only the documented protocol streams an answer with a tool call', async () => {
    const site = createServer((_, response) => response.setHeader('content-type', 'text/html').end(DOCUMENTED_CLIENT));
    await once(site.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => site.close().closeAllConnections());
    const origin = `http://127.0.0.1:${(site.address() as AddressInfo).port}`;
    const [{ url, backend }, { page, enter }] = await Promise.all([streamServer({ CORS_ORIGINS: origin }), newPage()]);
    const rest = gate();
    backend.script = (request) =>
      request.index === 0 ? obedient(request) : { text: request.prompt, hold: rest.opened };

    await page.goto(`${origin}/#${url.replace('http', 'ws')}/ws`);
    await enter('Prompt', 'weather Oslo');
    await shows(page.locator('output'), /^Sunny in Oslo$/);
    expect(await page.getByLabel('Prompt').isDisabled()).toBe(true);
    rest.open();
    await enter('Prompt', '');
    await shows(page.locator('ul'), 'with errors');
    expect(await page.locator('li').allInnerTexts()).toEqual([
      'Processing your request...',
      'weather {"city":"Oslo"}',
      'Response completed',
      'No prompt provided',
      'Response completed with errors',
    ]);
    expect(await page.getByLabel('Prompt').isEnabled()).toBe(true);

    const posted = await page.evaluate(async (address) => {
      const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"prompt":"hi"}' };
      return (await fetch(address, { ...request, credentials: 'include' })).json();
    }, `${url}/chat`);
    expect(posted.responses.at(-1)).toMatchObject({ type: 'done', data: 'Response completed' });
  });

  test('the chat page asks for the token, shows calls and markup as text, stops an answer and starts over', async () => {
    const [{ url, backend, stop }, { page, button, enter }] = await Promise.all([
      streamServer({ SERVER_TOKEN: 'sésame' }),
      newPage(),
    ]);
    const say = async (prompt: string) => {
      await page.getByLabel('Prompt').fill(prompt);
      await button('Send').click();
    };
    await page.goto(`${url}/chat`);
    await enter('Token', 'wrong');
    await shows(page.getByRole('alert'), 'not the right one');
    await enter('Token', 'sésame');
    await say(`weather ${MARKUP}`);
    await shows(page.getByRole('log'), `Heard: Sunny in ${MARKUP}`);
    await page.locator('summary').click();
    await shows(page.locator('details'), /weather\s*Done[^]*Sunny in/);

    backend.script = (request) => (request.prompt === 'slow' ? { text: 'The start', hold: never } : obedient(request));
    await page.reload();
    await shows(page.getByRole('log'), `Heard: Sunny in ${MARKUP}`);
    await page.getByLabel('Prompt').fill('slow');
    await button('Send').dblclick();
    await shows(page.getByRole('log'), 'The start');
    expect(backend.requests.at(-1)!.body.messages[0]!.content).toContain(`weather ${MARKUP}`);
    await button('Stop').click();
    await shows(page.getByRole('log'), 'Stopped.');
    await inspect(page, 'chat');

    await button('New chat').click();
    await say('slow');
    await shows(page.getByRole('log'), 'The start');
    expect(backend.requests.at(-1)!.body.messages).toHaveLength(1);
    await stop();
    await shows(page.getByRole('log'), 'connection was lost');
  });

  test('the dashboard works behind the key: backends, hosts, servers and the live log', async () => {
    const swarm = newSwarm();
    const flags = ['-transport', 'http', '-http-addr', ':0', '-ui', '-api-key', 'sesame'];
    const [lab, moved, { url }, { page, button, enter }] = await Promise.all([
      scriptedBackend({ models: ['first-model'] }),
      scriptedBackend({ models: ['second-model'] }),
      listening(swarm, ['as', 'local-swarm-mcp', ...flags]),
      newPage(),
    ]);
    const [backends, hosts, servers] = ['Backends', 'Hosts', 'Downstream MCP servers'].map((name) =>
      page.getByRole('region', { name, exact: true }),
    );
    await page.goto(url);
    await enter('API key', 'sesame');
    await hosts!.getByLabel('Name').fill(MARKUP);
    await enter('Address', lab.url);
    await shows(hosts!, /first-model[^]*homeswarm hosts accept/);
    await button(`Edit ${MARKUP}`).click();
    await enter('Address', moved.url);
    await shows(hosts!, 'second-model');
    await swarm.run('hosts.accept', { name: MARKUP });
    await shows(backends!, `${MARKUP}/second-model`);
    await shows(page.getByRole('log'), 'host up');

    const [command, ...args] = [process.execPath, FILESYSTEM_SERVER, swarm.project];
    await servers!.getByLabel('Name').fill('files');
    await servers!.getByLabel('Arguments').fill(args.join('\n'));
    await enter('Command', command);
    await shows(servers!, 'homeswarm allow server');
    // While a window is open, it waits for the user's answer there.
    const window = new AbortController();
    onTestFinished(() => window.abort());
    await new Promise(
      (onUpdate) =>
        void swarm.run('events.follow', { window: true }, { onUpdate, signal: window.signal }).catch(() => undefined),
    );
    await button('Add server').click();
    await shows(servers!.getByRole('status'), 'only once you have allowed it');
    await expect.poll(() => swarm.run('grants.requests', {})).toMatchObject([{ waiting: true }]);
    await swarm.run('grants.add', { kind: 'server', value: lineOf([command, ...args]) });
    await shows(servers!, 'Connected');
    await inspect(page, 'dashboard');

    await button('Remove files').click();
    await button(`Remove ${MARKUP}`).click();
    await shows(backends!, 'There is none yet');
    await expect.poll(() => swarm.run('servers.list', {})).toEqual([]);
  });
});
