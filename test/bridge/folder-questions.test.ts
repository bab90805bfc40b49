import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport, type ElicitResult } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, newSwarm } from '../support/swarm.ts';
import { tempFolder } from '../support/temp.ts';

const YES: ElicitResult = { action: 'accept', content: { allow: true } };

async function asked(era: string, answer: () => ElicitResult, overHttp = false) {
  const swarm = newSwarm();
  const versionNegotiation = era === '2026' ? { mode: { pin: '2026-07-28' } } : undefined;
  const client = new Client(
    { name: 'editor', version: '1' },
    { capabilities: { elicitation: {} }, versionNegotiation },
  );
  const questions: string[] = [];
  client.setRequestHandler('elicitation/create', ({ params }) => {
    questions.push(params.message);
    return answer();
  });
  const { url, token } = await swarm.run('daemon.mcpEndpoint', {});
  await client.connect(
    overHttp
      ? new StreamableHTTPClientTransport(new URL(url), {
          requestInit: { headers: { authorization: `Bearer ${token}` } },
        })
      : new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], env: swarm.env, cwd: swarm.project }),
  );
  onTestFinished(() => client.close());
  async function outline(...files: string[]) {
    const { content } = await client.callTool({ name: 'ask_files', arguments: { mode: 'outline', files } });
    return (content[0] as { text: string }).text;
  }
  const notes = tempFolder(
    Object.fromEntries(['a/1.md', 'b.md', 'c.md', 'd.md', 'e.md', '.env'].map((name) => [name, '# Title\n'])),
  );
  return {
    ...swarm,
    questions,
    outline,
    at: (name: string) => join(notes, name),
    grants: () => swarm.run('grants.list', {}),
  };
}

test.for(['2025', '2026'])(
  'in the %s protocol, a yes grants the least that will do, and the call goes on',
  async (era) => {
    const { outline, questions, at, grants, userHome } = await asked(era, () => YES);
    expect(await outline(at('a'), at('b.md'))).toContain('Title');
    expect(questions).toEqual([`editor wants Homeswarm to read ${at('a')}\nand to read ${at('b.md')}`]);
    const given = await grants();
    expect(
      given
        .map(({ kind, value, client, createdAt, expiresAt }) => [kind, value, client, expiresAt! - createdAt])
        .sort(),
    ).toEqual(['a', 'b.md'].map((name) => ['read', at(name), 'editor', 86_400_000]));

    for (const weighty of [userHome, join(userHome, '.ssh'), at('.env'), 'run:node --version'])
      expect(await outline(weighty)).toContain('The user can allow it with');
    expect(questions).toHaveLength(1);
  },
);

test.for(['2025', '2026'])('in the %s protocol, nothing else is a yes, and the user is not pestered', async (era) => {
  const answers: ElicitResult[] = [
    { action: 'decline' },
    { action: 'accept', content: { allow: false } },
    { action: 'cancel' },
  ];
  const { outline, questions, at, grants } = await asked(era, () => answers.shift() ?? YES);
  for (const name of ['b.md', 'b.md', 'c.md', 'd.md', 'e.md'])
    expect(await outline(at(name))).toContain('homeswarm allow read');
  expect(questions).toHaveLength(3);
  expect(await grants()).toEqual([]);
});

test('a client whose dialog fails gets the usual refusal', async () => {
  const { outline, at } = await asked('2025', () => {
    throw new Error('No dialog');
  });
  expect(await outline(at('b.md'))).toContain('homeswarm allow read');
});

test('the holder of the MCP token is not asked', async () => {
  const { outline, questions, at } = await asked('2026', () => YES, true);
  expect(await outline(at('b.md'))).toContain('homeswarm allow read');
  expect(questions).toEqual([]);
});
