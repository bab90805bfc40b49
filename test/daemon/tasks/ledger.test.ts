import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { encode } from 'gpt-tokenizer';
import { expect, test } from 'vitest';
import { HOOK_TOOL } from '../../../electron/contract/large-reads.ts';
import type { Ledger } from '../../../electron/contract/task.ts';
import { costOfEdit } from '../../../electron/daemon/tasks/cost-alone.ts';
import { largeSource, QUESTION } from '../../support/large-source.ts';
import { serviceLog } from '../../support/samples.mjs';
import { newSwarm, swarmWithBackend } from '../../support/swarm.ts';
import { quoting } from '../features/ask/support.ts';

const SOURCE = largeSource();
const LOG = serviceLog(2 ** 19, ['FATAL disk /dev/sdb1 failed with code 77']).text;
const FIND = { mode: 'find', question: QUESTION, files: ['a.js'] };

async function ledgered(options: Parameters<typeof swarmWithBackend>[0] = {}) {
  const swarm = await swarmWithBackend({ files: { 'a.js': SOURCE, 'app.log': LOG }, ...options });
  async function latest(): Promise<Ledger> {
    const read = async () => (await swarm.run('tasks.list', {})).tasks[0]!.ledger;
    await expect.poll(read).toBeDefined();
    return (await read())!;
  }
  const alone = async (input: Record<string, unknown>, tool = 'ask_files') => {
    await swarm.text(tool, input);
    return (await latest()).alone;
  };
  return { ...swarm, latest, alone };
}

test('a question is worth a search and some ranges, a count one command, and no answer nothing', async () => {
  const { alone } = await ledgered({ script: quoting(/FATAL/) });
  const [find, answer] = [await alone(FIND), await alone({ question: 'Which disk failed?', files: ['app.log'] })];
  expect(find).toBeGreaterThan(300);
  expect(find).toBeLessThan(encode(SOURCE).length / 2);
  const fiftyLines = encode(LOG.split('\n').slice(0, 50).join('\n')).length;
  expect(answer).toBeGreaterThan(fiftyLines * 0.75);
  expect(answer).toBeLessThan(fiftyLines * 4);
  const count = await alone({ mode: 'count', match: 'INFO', files: ['app.log'] });
  expect([count > 30, count < 100]).toEqual([true, true]);
  expect(await alone({ ...FIND, question: 'zeppelin' })).toBe(0);
  expect(await alone({ question: QUESTION, files: ['a.js'], match: 'deposit' })).toBe(0);
});

test('a job about all of its input is worth reading it, and a command only what the client shows', async () => {
  const { alone, run, project } = await ledgered({ context: 131_072, script: () => 'Fine.' });
  const whole = await alone({ prompt: 'Sum up.', files: ['a.js'] }, 'delegate_task');
  expect(whole / encode(SOURCE).length).toBeGreaterThan(0.8);

  const script = `console.log('all is well here\\n'.repeat(9000) + 'zeppelin lost'); process.exitCode = +process.argv[2];`;
  writeFileSync(join(project, 't.cjs'), script);
  const shown = async (code: number) => {
    await run('grants.add', { kind: 'run', value: `node t.cjs ${code}` });
    return alone({ mode: 'find', question: 'zeppelin', files: [`run:node t.cjs ${code}`] });
  };
  const [passed, failed] = [await shown(0), await shown(1)];
  expect(passed / encode('all is well here\n'.repeat(30_000 / 17)).length).toBeCloseTo(0.9, 0.5);
  expect(failed / passed).toBeCloseTo(1 / 3, 1);
});

test('an edit that code decided is worth a search and a script, and one by a model the retyping too', () => {
  const diff = `--- a/a.js\n+++ b/a.js\n${'@@ -1,3 +1,3 @@\n before();\n-oldLog(value);\n+log(value);\n after();\n'.repeat(20)}`;
  const cost = (modelSites: number) =>
    costOfEdit('Rename oldLog to log', [
      { change: { path: 'a.js', added: 20, removed: 20, diff }, draft: { sites: 20, modelSites } },
    ]);
  const search = encode('a.js:oldLog(value);\n'.repeat(20)).length;
  expect(cost(0)).toBeGreaterThan(search);
  expect(cost(0)).toBeLessThan(2 * search + 100);
  expect(cost(20) - cost(0)).toBeGreaterThan(encode(diff).length);
  expect(cost(1)).toBeLessThan(cost(0) + 100);
  expect(costOfEdit('Rename', [])).toBe(0);
});

test('work that is asked for again is credited once, unless the files have changed', async () => {
  const { alone, project } = await ledgered();
  expect(await alone(FIND)).toBeGreaterThan(0);
  expect(await alone({ ...FIND, question: ` ${QUESTION.toUpperCase()}` })).toBe(0);
  writeFileSync(join(project, 'a.js'), `${SOURCE}\nmore();`);
  expect(await alone(FIND)).toBeGreaterThan(0);
});

test('reading a file that was just asked about takes back the credit for it', async () => {
  const { alone, latest, text, project: cwd } = await ledgered();
  const credited = await alone(FIND);
  const read = (input: object, content: string) =>
    text(HOOK_TOOL, { cwd, event: 'PostToolUse', type: 'text', input: JSON.stringify(input), content, startLine: '1' });
  await read({ file_path: 'app.log' }, 'Another file.');
  await read({ file_path: 'a.js', offset: 1, limit: 1 }, 'one();');
  await expect.poll(async () => (await latest()).alone).toBeLessThan(credited);
  expect((await latest()).alone).toBeGreaterThan(credited - 100);

  await read({ file_path: 'a.js' }, SOURCE);
  await expect.poll(async () => (await latest()).alone).toBeLessThan(credited / 2);
  const { spent, alone: left } = await latest();
  expect([left > 0, left < spent]).toEqual([true, true]);
});

test('the tool list counts once for a connection, calls with no task count, and the loss is a number', async () => {
  const { connect, run, cli } = newSwarm();
  const ledger = async () => (await run('daemon.status', {})).ledger;
  const { client, text, error } = await connect([]);
  const listed = encode(JSON.stringify(await client.listTools())).length;
  await text('more_tools');
  await expect.poll(async () => (await ledger()).toolLists).toBeGreaterThan(listed * 0.8);
  const { toolLists, otherCalls } = await ledger();
  expect(toolLists).toBeLessThan(listed * 1.6);

  await client.listTools();
  await error('ask_files', { files: ['missing'] });
  await expect.poll(async () => (await ledger()).otherCalls).toBeGreaterThan(otherCalls);
  // A client that Homeswarm set up pays for the list even if it calls nothing.
  await (await connect([], { env: { HOMESWARM_CLIENT: 'cursor' } })).client.listTools();
  await expect.poll(async () => (await ledger()).toolLists).toBe(2 * toolLists);
  const lost = (2 * toolLists + (await ledger()).otherCalls).toLocaleString('en-US');
  expect((await cli(['status'])).stdout).toMatch(new RegExp(`Lost +about ${lost} caller tokens`));
});

test('the tool list counts over HTTP too', async () => {
  const { run } = newSwarm();
  const { url, token } = await run('daemon.mcpEndpoint', {});
  const client = new Client({ name: 'remote', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  const listed = encode(JSON.stringify(await client.listTools())).length;
  await client.close();
  await expect.poll(async () => (await run('daemon.status', {})).savedTokens).toBeLessThan(-listed * 0.8);
});
