import { symlinkSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { allowedFetch } from '../../../../electron/daemon/workspace/grants/allowed-fetch.ts';
import { allowedRun } from '../../../../electron/daemon/workspace/grants/allowed-run.ts';
import { tempFolder } from '../../../support/temp.ts';
import { listen, newParts } from '../../tool-servers/support.ts';

describe('asking', () => {
  test('with no window, a refusal comes at once with the line that allows it, and is audited without keys', async () => {
    const { grants } = newParts();
    const asker = { client: 'cursor', taskId: 't' };
    await expect(grants.require('run', 'deploy --token abc', asker)).rejects.toThrow(
      'homeswarm allow run "deploy --token abc"',
    );
    expect(grants.requests.list()).toMatchObject([{ ...asker, waiting: false }]);
    grants.add('run', 'deploy');
    expect(grants.requests.list()).toEqual([]);
    await grants.require('run', 'deploy now', asker);
    grants.revoke('run', 'deploy');
    expect(grants.audit.recent(9).map(({ outcome, value }) => `${outcome} ${value}`)).toEqual([
      'revoked deploy',
      'used deploy now',
      'granted deploy',
      'refused deploy --token [hidden]',
    ]);
    await expect(grants.require('run', 'x'.repeat(8001), asker)).rejects.toThrow('8,000 characters');
  });

  test('with a window, work waits until the user allows it, allows it once or denies it', async () => {
    const { grants } = newParts();
    grants.requests.attend();
    const held = vi.fn();
    const ask = (taskId: string) => grants.require('fetch', 'a.example', { taskId, held });

    const once = ask('1');
    expect(grants.requests.list()).toMatchObject([{ taskId: '1', waiting: true }]);
    grants.requests.answer('allowed once', () => true);
    await once;
    expect(held.mock.calls).toEqual([[expect.stringContaining('fetch from a.example')], []]);

    const [shown, next] = [ask('4'), ask('5')];
    grants.requests.answer('allowed once', () => true);
    await shown;
    expect(grants.requests.list()).toMatchObject([{ taskId: '5', waiting: true }]);
    grants.requests.answer('allowed once', () => true);
    await next;

    const denied = ask('1');
    grants.requests.answer('denied', () => true);
    await expect(denied).rejects.toThrow('denied by the user');
    await expect(ask('1')).rejects.toThrow('denied by the user');
    expect(grants.requests.list()).toEqual([]);

    const both = Promise.all([ask('2'), ask('3')]);
    grants.add('fetch', '*.example');
    await both;
  });

  test('leave for a task is asked for once, and holds for no other task', async () => {
    const { grants } = newParts();
    const ask = (taskId: string, waitSeconds?: number) =>
      grants.require('run', 'make', { taskId, forTask: true, waitSeconds });
    grants.requests.attend();
    const first = ask('1');
    grants.requests.answer('allowed once', () => true);
    await first;
    await ask('1', 0);
    await expect(ask('2', 0)).rejects.toThrow('not allowed yet');
  });

  test('a grant for one client answers and serves no other, and ends on time', async () => {
    const { grants } = newParts();
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const ask = (client?: string) => grants.require('fetch', 'a.example', { client });
    await Promise.allSettled([ask('cursor'), ask('codex')]);
    grants.add('fetch', 'a.example', { client: 'cursor', seconds: 3600 });
    expect(grants.requests.list()).toMatchObject([{ client: 'codex' }]);
    await ask('cursor');
    for (const client of ['codex', undefined]) await expect(ask(client)).rejects.toThrow('not allowed yet');
    // As after a sleep, in which no timer runs.
    vi.setSystemTime(Date.now() + 3600_000);
    await expect(ask('cursor')).rejects.toThrow('not allowed yet');
    await vi.advanceTimersByTimeAsync(60_000);
    expect(grants.audit.recent(1)).toMatchObject([{ outcome: 'expired' }]);
  });

  test('the request of a cancelled task is withdrawn', async () => {
    const { grants } = newParts();
    grants.requests.attend();
    const task = new AbortController();
    const asked = grants.require('run', 'make', { signal: task.signal });
    task.abort(new Error('Cancelled.'));
    await expect(asked).rejects.toThrow('Cancelled.');
    expect(grants.requests.list()).toEqual([]);
  });

  test('a wait ends with its task, with the window, or after five minutes', async () => {
    const { grants } = newParts();
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const outcome = (signal?: AbortSignal) => grants.require('run', 'make', { signal }).catch(String);
    const leave = grants.requests.attend();
    const task = new AbortController();
    const [cancelled, ignored] = [outcome(task.signal), outcome()];
    task.abort(new Error('Cancelled.'));
    expect(await cancelled).toContain('Cancelled.');
    await vi.advanceTimersByTimeAsync(300_000);
    expect(await ignored).toContain('homeswarm allow run make');

    const left = outcome();
    leave();
    await vi.advanceTimersByTimeAsync(3000);
    expect(await left).toContain('homeswarm allow run make');
  });
});

describe('fetching', () => {
  test('a redirect cannot leave the allowed hosts, and takes no header to another one', async () => {
    const { grants } = newParts();
    const reached: IncomingMessage[] = [];
    const other = await listen((request, response) => (reached.push(request), void response.end('there')));
    const first = await listen(({ url }, response) => {
      const location = { '/away': other.url, '/file': 'file:///note.txt' }[url!] ?? url!;
      response.writeHead(302, { location }).end();
    });
    grants.add('fetch', first.host);
    const fetch = (path: string) =>
      allowedFetch(grants, { url: first.url + path, method: 'POST', body: 'x', headers: { 'x-key': 'k' } }, {});

    await expect(fetch('/away')).rejects.toThrow(`homeswarm allow fetch ${other.host}`);
    await expect(fetch('/file')).rejects.toThrow('cannot be fetched');
    await expect(fetch('/again')).rejects.toThrow('more than 5 times');
    const disguised = allowedFetch(grants, { url: `http://${first.host}@${other.host}/` }, {});
    await expect(disguised).rejects.toThrow('without a user name');
    expect(reached).toEqual([]);

    grants.add('fetch', other.host);
    expect(await fetch('/away')).toMatchObject({ status: 200, text: 'there' });
    expect(reached.map(({ method, headers }) => [method, headers['x-key']])).toEqual([['GET', undefined]]);
  });

  test('an answer is limited in its unpacked size and in time', async () => {
    const { grants } = newParts();
    const { url, host } = await listen((request, response) => {
      if (request.url === '/stall') response.write('start');
      else response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(Buffer.alloc(9 * 2 ** 20, 'a')));
    });
    grants.add('fetch', host);
    const { text, truncated } = await allowedFetch(grants, { url }, {});
    expect([text.length, truncated]).toEqual([2 * 2 ** 20, true]);
    await expect(allowedFetch(grants, { url: `${url}/stall`, seconds: 0.1 }, {})).rejects.toThrow('did not answer');
  });
});

describe('running', () => {
  const PROGRAMS = {
    'say.cjs': `process.stdout.write(require('fs').readFileSync(0));
      console.error(process.env.A, process.argv[2]);
      process.exitCode = 4;`,
    'echo.cjs': "console.log(process.argv.slice(2).join(' '));",
    'cat.cjs': "process.stdout.write(require('fs').readFileSync(process.argv[2]));",
  };

  function project() {
    const { grants, home } = newParts();
    const outside = tempFolder({ 'private.txt': 'private', 'inner/x': '' });
    const folder = tempFolder({
      ...PROGRAMS,
      'a.txt': 'open',
      '.env': 'KEY=1',
      '.git/config': '',
      'package.json': '{}',
    });
    symlinkSync(join(outside, 'inner'), join(folder, 'link'));
    const workspace = { folders: [folder], home };
    const run = (command: string, more = {}) =>
      allowedRun(
        { grants, journal: { hasWrittenIn: () => false } },
        { command, folder, workspace, seconds: 20, byModel: true, ...more },
        {},
      );
    return { grants, outside, run };
  }

  test('a program gets its input, variables and words as they are, and any exit code is a result', async () => {
    const { grants, run } = project();
    const command = 'node say.cjs';
    grants.add('run', command);
    const result = await run(`${command} '$(id); *'`, { stdin: 'in', env: { A: 'a' } });
    expect(result).toMatchObject({ passed: false, exitCode: 4, stdout: 'in', stderr: 'a $(id); *\n' });
  });

  test("a model's arguments cannot name a file that its own tools could not use", async () => {
    const { grants, outside, run } = project();
    grants.add('run', 'node echo.cjs');
    const refusals = {
      'outside the workspace': [
        `${outside}/private.txt`,
        `--file=${outside}/private.txt`,
        `-nf${outside}/private.txt`,
        `data=@${outside}/private.txt`,
        `file://${outside}/private.txt`,
        `${outside}/new.txt`,
        '..',
        // Windows takes `..` out before it follows a link.
        ...(process.platform === 'win32' ? [] : ['link/../private.txt']),
      ],
      'looks secret': ['.env', '@.env'],
      'never written': ['--output=.git/config', '-ro .git/hooks/pre-commit'],
      'Other programs run': ['-opackage.json', '--out-file Makefile'],
    };
    for (const [reason, cases] of Object.entries(refusals))
      for (const words of cases) await expect(run(`node echo.cjs ${words}`), words).rejects.toThrow(reason);
    const harmless = 'a.txt package.json /api/users HEAD..main --oneline -name -o out.txt';
    expect((await run(`node echo.cjs ${harmless}`)).stdout).toBe(`${harmless}\n`);

    grants.add('run', `node cat.cjs ${outside}/private.txt`);
    expect((await run(`node cat.cjs ${outside}/private.txt`)).stdout).toBe('private');
  });
});
