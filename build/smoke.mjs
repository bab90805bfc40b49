// Starts an installed app as a new user would, on any system: `node build/smoke.mjs PROGRAM [ITS FLAGS]`.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, parse, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { _electron } from 'playwright-core';

const [program, ...args] = process.argv.slice(2);
const userHome = realpathSync.native(mkdtempSync(join(tmpdir(), 'homeswarm-smoke-')));
const home = join(userHome, '.homeswarm');
const folders = [
  'HOME',
  'USERPROFILE',
  'APPDATA',
  'LOCALAPPDATA',
  'XDG_CONFIG_HOME',
  'CLAUDE_CONFIG_DIR',
  'CODEX_HOME',
];
const user = {
  ...Object.fromEntries(folders.map((name) => [name, userHome])),
  HOMESWARM_HOME: home,
  HOMESWARM_DISCOVERY: 'off',
};
const passed = (what) => console.log(`ok: ${what}`);

const app = await _electron.launch({ executablePath: resolve(program), args, env: { ...process.env, ...user } });
try {
  const page = await app.firstWindow({ timeout: 120_000 });
  await page.getByRole('heading').first().waitFor();
  passed('the first launch opens the window');

  const run = async (name, input) => {
    const send = ([command, json]) => new Promise((answer) => globalThis.homeswarm.send(command, json, answer));
    const frame = JSON.parse(await page.evaluate(send, [name, JSON.stringify(input)]));
    assert.ok(frame && 'result' in frame, `${name}: ${JSON.stringify(frame)}`);
    return frame.result;
  };
  assert.equal((await run('daemon.hello', {})).startedBy, 'app');
  passed('the daemon runs in the app');

  await run('clients.add', { id: 'cursor' });
  const entry = JSON.parse(readFileSync(join(userHome, '.cursor', 'mcp.json'), 'utf8')).mcpServers.homeswarm;
  const client = new Client({ name: 'smoke', version: '1' });
  await client.connect(
    new StdioClientTransport({ ...entry, cwd: parse(userHome).root, env: { ...user, ...entry.env } }),
  );
  try {
    await client.callTool({
      name: 'more_tools',
      arguments: { tool: 'scratch_set', arguments: { key: 'k', value: 'v' } },
    });
    assert.equal(await run('scratch_get', { key: 'k' }), 'v');
    passed('the entry that the app wrote reaches that daemon');
  } finally {
    await client.close();
  }

  if (process.platform === 'win32') {
    const resources = join(resolve(program), '..', 'resources');
    const words = [join(resources, 'app', 'dist', 'homeswarm.cjs'), 'status', '--json'];
    const status = execFileSync(join(resources, 'node.exe'), words, { env: { ...process.env, ...user } });
    assert.equal(JSON.parse(status).startedBy, 'app');
    passed("the command's own Node reaches it too");
  }
} finally {
  await app.close();
}
assert.ok(!existsSync(join(home, 'daemon.json')), 'the daemon did not stop in good order');
passed('quitting stops the daemon');
rmSync(userHome, { recursive: true, force: true, maxRetries: 10 });
