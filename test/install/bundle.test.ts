import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { getMcpConfigForManifest } from '@anthropic-ai/mcpb';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { execa } from 'execa';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { findDaemon } from '../../electron/api/connection.ts';
import { programs } from '../daemon/engine/provisioning/support.ts';
import { ELECTRON_FLAGS, newDisplay } from '../support/desktop.ts';
import { renaming } from '../support/edit-model.mjs';
import { readProc } from '../support/processes.mjs';
import { tinyModel } from '../support/real-servers.ts';
import { lacks, rig } from '../support/rig.ts';
import { isAlive, newSwarm, toolsOf } from '../support/swarm.ts';
import { tempFolder } from '../support/temp.ts';

const release = mkdtempSync(join(tmpdir(), 'homeswarm-bundle-'));
const unpacked = join(release, 'Claude Extensions');
const FILES = { 'notes.md': '# Ports\nThe daemon listens on port 8090.\n', 'a.js': 'oldLog(1);\n' };
const FIND = { question: 'daemon port', files: ['notes.md'], mode: 'find' };

const mcpb = (...args: string[]) =>
  execa(process.execPath, ['node_modules/@anthropic-ai/mcpb/dist/cli/cli.js', ...args]);

beforeAll(async () => {
  await execa(process.execPath, ['build/package.mjs', 'mcpb', '--out', release]);
  await mcpb('unpack', join(release, 'Homeswarm.mcpb'), unpacked);
  return () => rmSync(release, { recursive: true, maxRetries: 6 });
});

/** The arguments that Claude Desktop makes of the manifest and the folders that the user picked. */
async function argumentsFor(...folders: string[]) {
  const manifest = JSON.parse(readFileSync(join(unpacked, 'manifest.json'), 'utf8'));
  const options = { manifest, extensionPath: unpacked, systemDirs: {}, userConfig: { folders }, pathSeparator: '/' };
  return (await getMcpConfigForManifest(options))!.args!;
}

async function connect(command: string, args: string[], env: Record<string, string>, cwd?: string) {
  const client = new Client({ name: 'claude-ai', version: '1' });
  await client.connect(new StdioClientTransport({ command, args, env, cwd, stderr: 'ignore' }));
  onTestFinished(() => client.close());
  await client.listTools();
  return toolsOf(client);
}

test('is valid, and finds and edits in the picked folders alone, with no app', async () => {
  expect((await mcpb('validate', join(unpacked, 'manifest.json'))).stdout).toContain('validation passes');
  // As over SSH, so that no browser opens.
  const swarm = newSwarm(FILES, { SSH_CONNECTION: 'yes' });
  const [second, other] = [tempFolder({ 'b.md': 'The port is 1.' }), tempFolder({ 'c.md': 'The port is 2.' })];
  const { text, error } = await connect(process.execPath, await argumentsFor(swarm.project, second), swarm.env, other);
  expect(await text('ask_files', FIND)).toContain('listens on port 8090');
  expect(await text('ask_files', { ...FIND, files: [join(second, 'b.md')] })).toContain('The port is 1.');
  expect(await error('ask_files', { ...FIND, files: [join(other, 'c.md')] })).not.toContain('The port is 2.');

  await swarm.addBackend({ script: renaming('oldLog', 'log') });
  await text('edit_files', { instruction: 'Rename oldLog to log', files: ['a.js'] });
  expect(readFileSync(join(swarm.project, 'a.js'), 'utf8')).toBe('log(1);\n');
  const clients = await swarm.run('clients.list', {});
  expect(clients.find(({ id }) => id === 'claude-desktop')).toMatchObject({ state: 'connected', registered: false });
});

describe.runIf(process.platform === 'linux')('on a Linux desktop', () => {
  test('shares a running daemon, and a first call with no model opens set-up once, with no link for the model', async () => {
    const PATH = programs({ 'xdg-open': '/bin/cat "$1" >>"$HOME/opened"\necho >>"$HOME/opened"\n' });
    const swarm = newSwarm(FILES, { PATH, DISPLAY: ':none' });
    const { pid } = await swarm.run('daemon.hello', {});
    const { client, error, text } = await connect(process.execPath, await argumentsFor(swarm.project), swarm.env);
    const opened = () => readFileSync(join(swarm.userHome, 'opened'), 'utf8').trim().split('\n');

    const first = JSON.stringify(await client.callTool({ name: 'delegate_task', arguments: { prompt: 'Hello' } }));
    expect(first).toContain("set-up has opened in the user's browser");
    expect(first).not.toContain('sign-in');
    await expect.poll(opened).toEqual([expect.stringMatching(/#\/sign-in\/[^/]+\/welcome"/)]);
    await error('delegate_task', { prompt: 'Hello again' });
    await text('open_homeswarm');
    await expect.poll(opened).toEqual([expect.anything(), expect.stringMatching(/#\/sign-in\/[^/]+"/)]);
    expect((await findDaemon(swarm.home))!.pid).toBe(pid);
  });

  test.skipIf(lacks('electron', 'llamaServer')).for([
    ['no usable Node, it runs the daemon itself', false],
    ["the user's Node, the daemon outlives Claude", true],
  ] as const)("in Claude's helper process with %s", async ([, hasNode]) => {
    const PATH = hasNode ? dirname(process.execPath) : programs({ node: 'echo v18.20.0\n' });
    const HOMESWARM_MODELS = dirname(tinyModel());
    const swarm = newSwarm(FILES, { PATH, HOMESWARM_MODELS, HOMESWARM_LLAMA_SERVER: rig.llamaServer });
    const env = { ...swarm.env, ...(await newDisplay()), EXTENSION: JSON.stringify(await argumentsFor(swarm.project)) };
    const claude = [resolve('test/install/claude-desktop.mjs'), ...ELECTRON_FLAGS];
    const { client, text, json } = await connect(rig.electron, claude, env);
    const schema = { type: 'object', properties: { yes: { type: 'boolean' } }, required: ['yes'] };
    expect(
      await json('delegate_task', { prompt: 'Is it?', schema: { ...schema, additionalProperties: false } }),
    ).toEqual({
      yes: expect.any(Boolean),
    });
    expect(await text('ask_files', FIND)).toContain('listens on port 8090');

    const { pid } = (await findDaemon(swarm.home))!;
    expect(readProc(`${pid}/cmdline`).includes('--type=utility')).toBe(!hasNode);
    const adding = await swarm.cli(['clients', 'add', 'cursor']);
    expect(adding.stderr.includes('Install the Homeswarm app')).toBe(!hasNode);
    expect(existsSync(join(swarm.userHome, '.cursor/mcp.json'))).toBe(hasNode);

    const servers = Object.keys(JSON.parse(readFileSync(join(swarm.home, 'llama-servers.json'), 'utf8'))).map(Number);
    await client.close();
    await expect.poll(() => [pid, ...servers].map(isAlive)).toEqual([hasNode, hasNode]);
  });
});
