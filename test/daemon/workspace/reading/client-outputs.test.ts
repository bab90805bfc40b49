import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { lacks, rig } from '../../../support/rig.ts';
import { newSwarm } from '../../../support/swarm.ts';
import { machineWithClients, write } from '../../features/clients/support.ts';
import { anthropic } from '../../features/teams/anthropic.ts';

test('a client can name its saved output of this project, and nothing else in its folder', async () => {
  const { connect, project, userHome } = newSwarm();
  const own = `moved/projects/${project.replace(/[^a-zA-Z0-9]/g, '-')}`;
  const contents = {
    [`${own}/one.jsonl`]: JSON.stringify({ cwd: project }),
    [`${own}/twin.jsonl`]: JSON.stringify({ cwd: `${project}-twin` }),
    '.gemini/tmp/shop/.project_root': project,
    '.gemini/tmp/other/.project_root': `${project}-twin`,
  };
  const [ofClaude, ofGemini] = [`${own}/one/tool-results/a.txt`, '.gemini/tmp/shop/tool-outputs/session-1/a.txt'];
  const others = [
    ...[`${own}/twin/tool-results/a.txt`, `${own}/memory/a.txt`, 'moved/projects/other/one/tool-results/a.txt'],
    ...['moved/.credentials.json', '.gemini/tmp/other/tool-outputs/a.txt', '.gemini/tmp/shop/chats/a.txt'],
  ];
  for (const name of [ofClaude, ofGemini, ...others]) write(join(userHome, name), 'ok\nFAILED\n');
  for (const [name, text] of Object.entries(contents)) write(join(userHome, name), text);
  const link = `${own}/one/tool-results/link.txt`;
  if (process.platform !== 'win32') symlinkSync(join(userHome, 'moved/.credentials.json'), join(userHome, link));
  const closed = [...others, ...Object.keys(contents), link, `${own}/one/tool-results`, `${own}/one/tool-results/*`];

  for (const [name, open, foreign] of [
    ['claude-code', ofClaude, ofGemini],
    ['gemini-cli-mcp-client', ofGemini, ofClaude],
  ] as const) {
    const env = { CLAUDE_CONFIG_DIR: join(userHome, 'moved') };
    const { text, error } = await connect([], { client: new Client({ name, version: '1' }), env });
    const count = (path: string) => ({ mode: 'count', match: 'FAILED', files: [join(userHome, path)] });
    expect(await text('ask_files', count(open))).toMatch(/^1 of 2 /);
    expect(await text('ask_files', count(`${open}:2-2`))).toMatch(/^1 of 1 /);
    for (const path of [...closed, foreign])
      expect(await error('ask_files', count(path)), path).toMatch(/outside the workspace|no file/);
    expect(await error('edit_files', { instruction: 'I', files: [join(userHome, open)] })).toContain(
      'outside the workspace',
    );
  }
});

test.skipIf(lacks('claude'))('the real Claude Code has its long output counted', async () => {
  const { cli, project, env, run } = machineWithClients();
  await cli(['clients', 'add', 'claude-code'], { reject: true });
  const api = await anthropic(({ results }) => {
    if (results.length === 0) return { tool: 'Bash', input: { command: 'seq 1 20000' } };
    const files = /\/[^\s"]+\/tool-results\/[\w.-]+\.txt/.exec(results[0]!)!;
    return results.length > 1
      ? 'Done.'
      : { tool: 'mcp__homeswarm__ask_files', input: { mode: 'count', match: '000$', files: [...files] } };
  });
  const options = { cwd: project, env: { ...env, ...api.env }, extendEnv: false, stdin: 'ignore' } as const;
  await execa(rig.claude, ['-p', 'hi', '--model', 'opus', '--allowedTools', 'Bash(seq *)', 'mcp__homeswarm'], options);
  expect(api.requests.at(-1)!.results[1]).toContain('20 of 20,000');
  expect(await run('grants.list', {})).toEqual([]);
});
