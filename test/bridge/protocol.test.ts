import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pathToFileURL } from 'node:url';
import { Client as ModernClient, StreamableHTTPClientTransport as ModernHttp } from '@modelcontextprotocol/client';
import { StdioClientTransport as ModernStdio } from '@modelcontextprotocol/client/stdio';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { patienceFor } from '../../electron/contract/patience.ts';
import { lacks, rig } from '../support/rig.ts';
import { never } from '../support/scripted-backend.ts';
import { CLI, newSwarm } from '../support/swarm.ts';
import { tempFolder } from '../support/temp.ts';

type Swarm = ReturnType<typeof newSwarm>;
const identity = { name: 'tester', version: '1' };
const modernClient = (capabilities = {}) =>
  new ModernClient(identity, { capabilities, versionNegotiation: { mode: { pin: '2026-07-28' } } });

async function endpointOf({ run, project }: Swarm) {
  await run('grants.add', { kind: 'folder', value: project });
  const { url, token } = await run('daemon.mcpEndpoint', {});
  return [new URL(url), { requestInit: { headers: { authorization: `Bearer ${token}` } } }] as const;
}

const ways = {
  'stdio in the 2026 protocol, with roots': async ({ env, project, userHome }: Swarm) => {
    const client = modernClient({ roots: {} });
    client.setRequestHandler('roots/list', () => ({ roots: [{ uri: pathToFileURL(project).href }] }));
    await client.connect(new ModernStdio({ command: process.execPath, args: [CLI, 'mcp'], env, cwd: userHome }));
    return { client, call: client.callTool.bind(client) };
  },
  'HTTP in the 2026 protocol': async (swarm: Swarm) => {
    const client = modernClient();
    await client.connect(new ModernHttp(...(await endpointOf(swarm))));
    return { client, call: client.callTool.bind(client) };
  },
  'HTTP in the 2025 protocol': async (swarm: Swarm) => {
    const client = new Client(identity);
    await client.connect(new StreamableHTTPClientTransport(...(await endpointOf(swarm))));
    return { client, call: (params, options?) => client.callTool(params, undefined, options) };
  },
};

test.for(Object.entries(ways))('%s lists, answers, reports progress and cancels', async ([, connect]) => {
  const swarm = newSwarm({ 'a.txt': 'the text' });
  const backend = await swarm.addBackend({ script: ({ prompt }) => (prompt === 'slow' ? never : prompt) });
  const { client, call } = await connect(swarm);
  onTestFinished(() => client.close());
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('delegate_task');
  expect(await call({ name: 'delegate_task', arguments: { prompt: 'Q', files: ['a.txt'] } })).toMatchObject({
    content: [{ type: 'text', text: expect.stringContaining('the text') }],
  });

  const user = new AbortController();
  const slow = call(
    { name: 'delegate_task', arguments: { prompt: 'slow' } },
    { signal: user.signal, onprogress: () => user.abort() },
  );
  await expect(slow).rejects.toThrow(/abort/i);
  await expect.poll(() => backend.requests[1]!.abandoned).toBe(true);
  expect((await swarm.run('tasks.list', {})).tasks[0]).toMatchObject({ status: 'cancelled', client: 'tester' });
});

test('a client whose limit is unknown or a minute gets its task id well before then', () => {
  expect(
    [undefined, 'zcode', 'claude-ai', 'cursor-vscode', 'claude-code', 'codex-mcp-client'].map(patienceFor),
  ).toEqual([25, 25, 50, 50, 110, 280]);
});

describe.skipIf(lacks('node24', 'conformance2025', 'conformance2026'))('the conformance suite', () => {
  /** The suite cannot send a token, so a proxy adds it and passes on everything else. */
  async function proxyTo(swarm: Swarm) {
    const [url, { requestInit }] = await endpointOf(swarm);
    const proxy = createServer((incoming, outgoing) => {
      const forwarded = request(url, {
        method: incoming.method,
        headers: { ...incoming.headers, ...requestInit.headers },
      });
      forwarded.on('response', (answer) => answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers)));
      incoming.pipe(forwarded.on('error', () => outgoing.destroy()));
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => proxy.close().closeAllConnections());
    return `http://127.0.0.1:${(proxy.address() as AddressInfo).port}/mcp`;
  }

  async function failedChecks(suite: string, url: string, scenario: string, more: string[] = []) {
    const args = [suite, 'server', '--url', url, '--scenario', scenario, '--verbose', ...more];
    const { stdout } = await execa(rig.node24, args, { cwd: tempFolder(), reject: false });
    const checks: { id: string; status: string }[] = JSON.parse(/^\[[^]*?^\]|^\[\]/m.exec(stdout)![0]);
    expect(
      checks.map(({ status }) => status),
      scenario,
    ).toContain('SUCCESS');
    return checks.filter(({ status }) => status === 'FAILURE').map(({ id }) => id);
  }

  test('passes in the 2025 protocol', async () => {
    const url = await proxyTo(newSwarm());
    for (const scenario of [
      'server-initialize',
      'ping',
      'tools-list',
      'dns-rebinding-protection',
      'server-sse-multiple-streams',
    ]) {
      expect(await failedChecks(rig.conformance2025, url, scenario), scenario).toEqual([]);
    }
  });

  test('passes in the 2026 protocol', async () => {
    const url = await proxyTo(newSwarm());
    const failed = (scenario: string) =>
      failedChecks(rig.conformance2026, url, scenario, ['--spec-version', '2026-07-28']);
    for (const scenario of [
      'tools-list',
      'http-header-validation',
      'dns-rebinding-protection',
      'server-sse-multiple-streams',
    ]) {
      expect(await failed(scenario), scenario).toEqual([]);
    }
    // These call the suite's own fixture tools, or ask for resources, which we do not serve.
    expect(await failed('server-stateless')).toEqual([
      'sep-2575-server-rejects-undeclared-capability',
      'sep-2575-missing-capability-http-400',
      'sep-2575-http-server-no-independent-requests-on-stream',
      'sep-2575-server-no-log-without-loglevel',
    ]);
    expect((await failed('caching')).filter((id) => !/resource/.test(id))).toEqual([]);
  });
});
