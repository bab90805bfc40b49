import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { machineWithClients } from '../daemon/features/clients/support.ts';
import { anthropic } from '../daemon/features/teams/anthropic.ts';
import { lacks, rig } from '../support/rig.ts';
import { newSwarm } from '../support/swarm.ts';
import { tempFolder } from '../support/temp.ts';

test('each prompt names a listed tool and passes on what the user typed', async () => {
  const { client } = await newSwarm().connect([]);
  const tools = (await client.listTools()).tools.map(({ name }) => name);
  const { prompts } = await client.listPrompts();
  expect(prompts.map(({ name }) => name)).toEqual(['find', 'why_failed', 'describe_changes', 'summarise', 'edit']);
  for (const { name } of prompts)
    expect(tools).toContain(/Homeswarm's (\w+)/.exec(JSON.stringify(await client.getPrompt({ name })))![1]);
  const { messages } = await client.getPrompt({ name: 'find', arguments: { question: 'Where is "$&"?' } });
  expect(messages).toMatchObject([{ content: { text: expect.stringMatching(/question: Where is "\$&"\?$/) } }]);
  await expect(client.getPrompt({ name: 'constructor' })).rejects.toThrow('Choose from: find');
  await expect(client.getPrompt({ name: 'find', arguments: { q: 'x' } })).rejects.toThrow('It takes question');
});

test.skipIf(lacks('claude'))(
  'the real Claude Code runs one as a slash command, and grants nothing unattended',
  async () => {
    const { cli, project, env, run } = machineWithClients();
    await cli(['clients', 'add', 'claude-code'], { reject: true });
    const input = { mode: 'outline', files: [join(tempFolder({ 'a.md': '# A' }), 'a.md')] };
    const api = await anthropic(({ results }) =>
      results.length > 0 ? 'Done.' : { tool: 'mcp__homeswarm__ask_files', input },
    );
    const options = { cwd: project, env: { ...env, ...api.env }, extendEnv: false, stdin: 'ignore' } as const;
    await execa(
      rig.claude,
      ['-p', '/mcp__homeswarm__find where uploads are retried', '--model', 'opus', '--allowedTools', 'mcp__homeswarm'],
      options,
    );
    const { history, results } = api.requests.at(-1)!;
    expect(history).toMatch(/where uploads are retried.*question: \(all that I typed/);
    expect(results[0]).toContain('homeswarm allow read');
    expect(await run('grants.list', {})).toEqual([]);
  },
);
