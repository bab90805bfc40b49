import { expect, test } from 'vitest';
import type { Scripted } from './support/scripted-backend.ts';
import { swarmWithBackend } from './support/swarm.ts';
import { tempFolder } from './support/temp.ts';

const files = { 'src/a.ts': 'one\nconst port = 8080;\n', '123': 'digits\nmore\n', '.env': 'KEY=private' };

async function agentTask(replies: (string | Scripted)[], input = {}) {
  const swarm = await swarmWithBackend({
    files,
    tools: replies.some((reply) => typeof reply !== 'string'),
    script: ({ index }) => replies[Math.min(index, replies.length - 1)]!,
  });
  const task_id = await swarm.text('spawn_agent_task', { prompt: 'Which port?', ...input });
  return { ...swarm, task: await swarm.json('wait_task', { task_id }) };
}

const printed = (name: string, input: object) => JSON.stringify({ name, arguments: input });

test('native calls and calls printed as JSON are run, and the transcript records them', async () => {
  const native = { toolCalls: [{ name: 'search', arguments: '{"pattern":"port"}' }] };
  const { task } = await agentTask([
    `I will look first.\n\`\`\`json\n${printed('list_files', { glob: 'src' })}\n\`\`\``,
    native,
    `<tool_call>${printed('read_file', { path: 'src/a.ts' })}</tool_call>`,
    '8080',
  ]);
  expect(task).toMatchObject({ status: 'completed', result: '8080' });
  expect(task.transcript.map(({ result }: { result: string }) => result)).toEqual([
    'src/a.ts',
    'src/a.ts:2: const port = 8080;',
    '1: one\n2: const port = 8080;',
  ]);
});

test.for([printed('launch', {}), printed('read_file', {})])(
  '%s is no call of an offered tool, so it stays the answer, with a warning',
  async (text) => {
    expect((await agentTask([text])).task).toMatchObject({
      result: text,
      notes: [expect.stringContaining('read no file')],
    });
  },
);

test("Qwen's XML calls take their types from the schema", async () => {
  const call =
    '<tool_call>\n<function=read_file>\n<parameter=path>\n123\n</parameter>\n<parameter=from_line>\n2\n</parameter>\n</function>\n</tool_call>';
  const { task } = await agentTask([call, 'done']);
  expect(task.transcript).toMatchObject([
    { tool_name: 'read_file', arguments: { path: '123', from_line: 2 }, result: '2: more' },
  ]);
});

test('a repeated call is nudged once, then stopped with the reason', async () => {
  const { task, backend } = await agentTask([printed('list_files', {})]);
  expect(task).toMatchObject({ status: 'failed', error: expect.stringContaining('kept repeating list_files') });
  expect(backend.requests.map(({ prompt }) => prompt.includes('made this call already'))).toEqual([false, false, true]);
});

test('secrets and files outside the workspace stay unread, and rounds are limited', async () => {
  const outside = `${tempFolder({ 'a.txt': 'private' })}/a.txt`;
  const calls = [
    printed('read_file', { path: '.env' }),
    printed('read_file', { path: outside }),
    printed('search', { pattern: 'private' }),
  ];
  const { task, backend } = await agentTask(calls, { max_iterations: 3 });
  expect(task).toMatchObject({
    error: expect.stringMatching(/^reached max_iterations \(3\)/),
    transcript: [{ is_error: true }, { is_error: true }, { result: 'No line matches.' }],
  });
  expect(JSON.stringify(backend.requests.map(({ body }) => body))).not.toContain('KEY=');
});
