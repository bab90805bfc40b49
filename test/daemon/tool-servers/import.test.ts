import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { importServers } from '../../../electron/daemon/features/tool-servers/import.ts';
import { tempFolder } from '../../support/temp.ts';
import { newParts } from './support.ts';

const sample = (name: string) => readFileSync(join('test/fixtures/client-configs', name), 'utf8');
const config = (mcpServers: object) => JSON.stringify({ mcpServers });

function machine(files: Record<string, string | Uint8Array>, variables = {}) {
  const HOME = tempFolder(files);
  const { toolServers } = newParts();
  const run = (from?: string, more = {}) =>
    importServers(toolServers, {
      from,
      names: [],
      replace: false,
      dryRun: false,
      environment: { HOME, ...variables },
      ...more,
    });
  return { HOME, run, specs: () => toolServers.registered.all.map(({ spec }) => spec) };
}

test.for([
  [
    'codex',
    '.codex/config.toml',
    sample('codex-comments-inline.toml'),
    { command: 'C:\\Tools\\notes\\notes.exe', args: ['--stdio'], env: { NOTES_TOKEN: 'placeholder' } },
  ],
  [
    'codex',
    '.codex/config.toml',
    '[mcp_servers.notes]\nurl = "https://a.example/mcp"\nbearer_token_env_var = "NOTES_TOKEN"\ntool_timeout_sec = "600"\ndisabled_tools = ["drop"]',
    { headers: { Authorization: 'Bearer t0ken' }, timeoutSeconds: 600, exceptTools: ['drop'] },
  ],
  ['gemini', '.gemini/settings.json', sample('gemini-comments.json'), { env: { NOTES_TOKEN: 't0ken' } }],
  [
    'opencode',
    '.config/opencode/opencode.json',
    '{"mcp": {"notes": {"type": "local", "command": ["a", "b"], "environment": {"K": "{env:NOTES_TOKEN}"}}}}',
    { command: 'a', args: ['b'], env: { K: 't0ken' } },
  ],
  [
    'claude-code',
    '.claude.json',
    JSON.stringify({ projects: { '/shop': { mcpServers: { notes: { command: 'a', args: ['${PORT:-80}', 8] } } } } }),
    { args: ['80', '8'], cwd: '/shop' },
  ],
  [
    'cline',
    '.cline/data/settings/cline_mcp_settings.json',
    config({ notes: { transport: { type: 'sse', url: 'https://a.example/sse' }, timeout: 300 } }),
    { url: 'https://a.example/sse', transport: 'sse', timeoutSeconds: 300 },
  ],
  [
    'zed',
    process.platform === 'win32' ? 'AppData/Roaming/Zed/settings.json' : '.config/zed/settings.json',
    '{"context_servers": {"notes": {"command": {"path": "a", "args": ["b"]}}},}',
    { command: 'a', args: ['b'] },
  ],
  ['zcode', '.zcode/cli/config.json', '{"mcp": {"servers": {"notes": {"command": " a "}}}}', { command: 'a' }],
  [
    'cursor',
    '.cursor/mcp.json',
    `\uFEFF${config({ notes: { url: 'https://a.example', headers: { K: '${env:NOTES_TOKEN}' } } })}\r\n`,
    { headers: { K: 't0ken' } },
  ],
] as const)("%s's way of writing a server is understood", async ([client, file, text, spec]) => {
  const { run, specs } = machine({ [file]: text }, { NOTES_TOKEN: 't0ken' });
  const found = await run(client);
  expect(found).toMatchObject([{ name: 'notes', problem: undefined }]);
  expect(JSON.stringify(found)).not.toContain('t0ken');
  expect(specs()).toMatchObject([spec]);
});

test("a project's config starts its servers in the project", async () => {
  const entry = { command: 'node', args: ['${workspaceFolder}/a.js'], envFile: '.env', env: { B: 'own' } };
  const { HOME, run, specs } = machine({ 'shop/.vscode/mcp.json': config({ entry }), 'shop/.env': 'A=1\nB=2' });
  await run(join(HOME, 'shop/.vscode/mcp.json'));
  const cwd = join(HOME, 'shop');
  expect(specs()).toMatchObject([{ cwd, args: [`${cwd}/a.js`], env: { A: '1', B: 'own' } }]);
});

test('an argument does not stand in for a missing command', async () => {
  const { run } = machine({ '.cursor/mcp.json': config({ notes: { Command: 'npx', args: ['-y', 'notes'] } }) });
  expect(await run('cursor')).toMatchObject([{ problem: 'It has neither a command nor a URL.' }]);
});

test('what cannot be imported is named with its reason, and the rest is', async () => {
  const { run, specs } = machine({
    '.cursor/mcp.json': config({
      homeswarm: { command: 'anything' },
      renamed: { command: 'npx', args: ['-y', 'homeswarm@latest', 'mcp'] },
      'github.com/a/my notes__2': { command: 'a' },
      日历: { command: 'b' },
      off: { command: 'c', disabled: true },
      unset: { command: 'd', env: { KEY: '${NOT_SET}' } },
      asks: { url: 'https://a.example', headers: { K: '${input:key}' } },
      odd: { command: 'e', args: 'one string' },
      empty: {},
    }),
    '.gemini/settings.json': '{"mcpServers": {',
  });
  const problems = async (...request: Parameters<typeof run>) =>
    Object.fromEntries((await run(...request)).map(({ name, problem }) => [name, problem ?? 'imported']));
  const saying = (text: string) => expect.stringContaining(text);
  expect(await problems(undefined, { dryRun: true })).toEqual({
    'github.com-a-my-notes-2': 'imported',
    'server-e697a5e58e86': 'imported',
    off: saying('switched off'),
    unset: saying('a shell where NOT_SET is set'),
    asks: saying('${input:key}'),
    odd: saying('args: expected array'),
    empty: saying('neither a command nor a URL'),
    'Gemini CLI': saying('line 1: the file ends too early'),
  });
  expect(specs()).toEqual([]);

  expect(await problems('cursor', { names: ['off'] })).toEqual({ off: 'imported' });
  expect(await problems('cursor', { names: ['off'] })).toEqual({ off: saying('here already') });
  expect(await problems('cursor', { names: ['off'], replace: true })).toEqual({ off: 'imported' });
  await expect(run('cursor', { names: ['of'] })).rejects.toThrow('There is no server of to import');
  await expect(run('/no/such.json')).rejects.toThrow('no client or file');
  expect(specs()).toHaveLength(1);
});

test('an import keeps to the limits on servers, and reads a file of variables that is nearly all blank lines', async () => {
  const servers = {
    wordy: { command: 'a', args: Array(1001).fill('a') },
    bulky: { command: 'a', env: { A: 'a'.repeat(2 ** 20) } },
    blank: { command: 'a', envFile: 'vars' },
  };
  const { HOME, run, specs } = machine({
    'mcp.json': config(servers),
    'many.json': config({ ...Array(1001).fill({ command: 'a' }) }),
    vars: `${'\n'.repeat(1e6)}# a comment\nA="one\n\ntwo"`,
  });
  const problems = (await run(join(HOME, 'mcp.json'))).map(({ problem }) => problem);
  expect(problems).toEqual([expect.stringContaining('1,000 arguments'), expect.stringContaining('1.0 MB'), undefined]);
  expect(specs()).toMatchObject([{ env: { A: 'one\n\ntwo' } }]);
  await expect(run(join(HOME, 'many.json'))).rejects.toThrow('more than 1,000 servers');
});
