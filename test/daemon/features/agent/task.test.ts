import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { evidenceFor } from '../../../../electron/daemon/agent/evidence.ts';
import { sseToolServer } from '../../../compat/support.ts';
import { realLlamaServer, realOllama, tinyModel } from '../../../support/real-servers.ts';
import { lacks } from '../../../support/rig.ts';
import type { Scripted } from '../../../support/scripted-backend.ts';
import { newSwarm, swarmWithBackend } from '../../../support/swarm.ts';
import { tempFolder } from '../../../support/temp.ts';

const SOURCE = 'function wait() {}\r\nconst port = 8080;\r\n';
const files = { 'src/a.ts': SOURCE, '.env': 'KEY=private' };

const call = (name: string, input: object): Scripted => ({ toolCalls: [{ name, arguments: JSON.stringify(input) }] });

/** An agent whose model gives `replies` in turn, also across a restart. */
async function startAgent(replies: (string | Scripted)[], input = {}, more = {}) {
  const swarm = await swarmWithBackend({
    files: { ...files, ...more },
    tools: true,
    script: ({ body }) => replies[body.messages.filter(({ role }) => role === 'assistant').length]!,
  });
  const spawn = () => swarm.text('spawn_agent_task', { prompt: 'Which port?', ...input });
  const finish = async (task_id?: string) => swarm.json('wait_task', { task_id: task_id ?? (await spawn()) });
  const read = (path: string) => readFileSync(join(swarm.project, path), 'utf8');
  return { ...swarm, spawn, finish, read };
}

test('with no set-up it explores the workspace, and its citations are checked and corrected', async () => {
  const { finish, run } = await startAgent([
    call('list_files', { glob: 'src' }),
    call('search', { pattern: 'wait(' }),
    call('read_file', { path: 'src/a.ts' }),
    'It is 8080 (src/a.ts:1), and see src/b.ts:7.',
  ]);
  const task = await finish();
  expect(task).toMatchObject({
    status: 'completed',
    transcript: [
      { tool_name: 'list_files', result: 'src/a.ts' },
      { result: 'src/a.ts:1: function wait() {}' },
      { result: '1: function wait() {}\n2: const port = 8080;' },
    ],
    notes: [
      expect.stringMatching(/^Checked: src\/a.ts:2.*const port = 8080;/),
      expect.stringMatching(/not conf.*b.ts:7/),
    ],
  });
  expect((await run('task_status', { task_id: task.id })).ledger!.alone).toBeGreaterThan(10);
});

test('a file that it could not read right is named', async () => {
  const more = { 'latin.txt': Buffer.from('5£', 'latin1') };
  const { finish } = await startAgent([call('read_file', { path: 'latin.txt' }), 'Five.'], {}, more);
  expect((await finish()).not_read).toMatch(/latin.txt has characters that are not UTF-8/);
});

test('write_file keeps out the line numbers of read_file, and a change made since the read', async () => {
  const replies = [
    call('read_file', { path: 'a.txt' }),
    call('write_file', { path: 'a.txt', content: '1: ONE\n2: two\n' }),
    call('write_file', { path: 'a.txt', content: 'ONE\ntwo\n' }),
    call('write_file', { path: 'a.txt', content: 'One\ntwo\n' }),
    call('edit_file', { path: 'a.txt', find: 'ONE', replace: 'One' }),
    'Done.',
  ];
  const { finish, read, backend, project } = await startAgent(replies, {}, { 'a.txt': 'one\ntwo\n' });
  const { script } = backend;
  backend.script = (request) => {
    if (request.index === 3) writeFileSync(join(project, 'a.txt'), 'ONE\nmine\n');
    return script(request);
  };
  expect((await finish()).transcript.slice(1)).toMatchObject([
    { result: expect.stringContaining('line numbers') },
    { result: expect.stringContaining('Wrote') },
    { result: expect.stringContaining('has changed since') },
    { result: expect.stringContaining('Wrote') },
  ]);
  expect(read('a.txt')).toBe('One\nmine\n');
});

test('a figure that it read nowhere is named, also beside one that is checked', async () => {
  const { finish } = await startAgent([call('read_file', { path: 'src/a.ts' }), '1. Port 8080, for 45 seconds.']);
  expect((await finish()).notes).toEqual([
    'UNCHECKED: nothing that the agent read holds 45.',
    expect.stringMatching(/^Checked: src\/a.ts:2/),
  ]);
});

test('a listing that misses names what is there, and an answer from file names alone is marked', async () => {
  const replies = [call('list_files', { glob: 'port' }), call('list_files', {}), 'The port is the usual one.'];
  const { finish, run } = await startAgent(replies, { prompt: 'Look.' }, { 'top.md': '' });
  const { id, notes } = await finish();
  expect(notes).toEqual([expect.stringMatching(/^UNCHECKED: the agent only listed files/)]);
  expect((await run('task_status', { task_id: id })).transcript![0]!.result).toMatch(/are there: top.md, src\/a.ts$/);
});

test('read_file gives a long file in stretches, and counts from_line from the top of the file', async () => {
  const read = (path: string, from_line?: number) => call('read_file', { path, from_line });
  const { finish, home } = await startAgent(
    [read('long.txt', 2500), read('long.txt:10-11', 11), read('long.txt', 2501), read('long.txt'), 'Done.'],
    {},
    { 'long.txt': 'x\n'.repeat(2500) },
  );
  const { transcript } = await finish();
  expect(transcript).toMatchObject([
    { result: '2500: x' },
    { result: '11: x' },
    { is_error: true, result: 'long.txt has 2,500 lines, so line 2501 is past its end.' },
    { result: expect.stringMatching(/^1: x\n2: x/) },
  ]);
  const saved = readdirSync(join(home, 'results')).map((name) => readFileSync(join(home, 'results', name), 'utf8'));
  expect(saved).toEqual([expect.stringMatching(/\n2000: x\n\(The file goes on. Read it with from_line 2001.\)$/)]);
});

test('an answer that rests on nothing fails and is kept, and an unknown server is refused at once', async () => {
  const { finish, error, run } = await startAgent(['Oslo'], { prompt: 'Which city?' });
  const { id, error: message } = await finish();
  expect(message).toContain('rests on nothing');
  expect(await run('task_status', { task_id: id })).toMatchObject({ status: 'failed', partial: 'Oslo' });
  expect(await error('spawn_agent_task', { prompt: 'Go', mcp_servers: ['nope'] })).toMatch(/unknown MCP server "nope"/);
});

test('edits keep line endings, must parse, and can be undone though the task then failed', async () => {
  const { finish, read, text, project } = await startAgent(
    [
      call('edit_file', { path: 'src/a.ts', find: '8080', replace: '(' }),
      call('edit_file', { path: 'src/a.ts', find: '8080', replace: '9090' }),
      call('write_file', { path: 'notes/new.md', content: 'Moved.\n' }),
    ],
    { max_iterations: 3 },
  );
  const task = await finish();
  expect(task).toMatchObject({
    error: expect.stringMatching(/^reached max_iterations \(3\)/),
    transcript: [{ is_error: true, result: expect.stringContaining('no longer parse') }, {}, {}],
    notes: ['The agent changed src/a.ts, notes/new.md. undo_task restores what it wrote.'],
  });
  expect([read('src/a.ts'), read('notes/new.md')]).toEqual([SOURCE.replace('8080', '9090'), 'Moved.\n']);
  await text('undo_task', { task_id: task.id });
  expect([read('src/a.ts'), existsSync(join(project, 'notes'))]).toEqual([SOURCE, false]);
});

test('a failing program and a write that never landed are reported, whatever the answer claims', async () => {
  const { finish, allowProgram } = await startAgent(
    [
      call('edit_file', { path: 'src/a.ts', find: 'absent', replace: '1' }),
      call('edit_file', { path: './one.txt', find: 'a', replace: 'b' }),
      call('write_file', { path: 'one.txt', content: 'one' }),
      call('edit_file', { path: 'one.txt', find: 'one', replace: 'two' }),
      call('run_program', { command: 'node fail.cjs' }),
      call('list_files', {}),
      call('list_files', {}),
      'All is done, and the tests pass.',
    ],
    {},
    { 'fail.cjs': 'process.exit(3)' },
  );
  await allowProgram('node fail.cjs');
  expect((await finish()).notes).toEqual([
    expect.stringContaining('changed one.txt'),
    expect.stringMatching(/^edit_file failed.*"absent" is not in the file/),
    'The last run of node fail.cjs failed. Exit code 3.',
  ]);
});

test('read_only offers nothing with effects, and secrets and other folders stay unread', async () => {
  const { finish, backend, read } = await startAgent(
    [
      call('read_file', { path: '.env' }),
      call('read_file', { path: `${tempFolder({ 'a.txt': 'KEY=private' })}/a.txt` }),
      call('search', { pattern: 'private' }),
      call('write_file', { path: 'src/a.ts', content: 'const port = 1;' }),
      'Done.',
    ],
    { read_only: true },
  );
  expect(await finish()).toMatchObject({
    transcript: [{ is_error: true }, { is_error: true }, { result: 'No line matches.' }, { is_error: true }],
    notes: expect.arrayContaining([expect.stringMatching(/^write_file failed/)]),
  });
  expect(JSON.stringify(backend.requests.map(({ body }) => body))).not.toContain('KEY=');
  expect(read('src/a.ts')).toBe(SOURCE);
});

test('after kill -9 it goes on from its last step, and a program that was cut off is not run again', async () => {
  const slow = "require('fs').appendFileSync('runs.txt', 'x'); setInterval(() => {}, 1000);";
  const { spawn, finish, read, allowProgram, killDaemon, project, backend } = await startAgent(
    [
      call('write_file', { path: 'one.txt', content: 'one' }),
      call('run_program', { command: 'node slow.cjs' }),
      'Done.',
    ],
    {},
    { 'slow.cjs': slow },
  );
  await allowProgram('node slow.cjs');
  const id = await spawn();
  await expect.poll(() => existsSync(join(project, 'runs.txt'))).toBe(true);
  await killDaemon();
  expect(await finish(id)).toMatchObject({
    result: 'Done.',
    transcript: [{ tool_name: 'write_file' }, { is_error: true, result: expect.stringContaining('cut off') }],
    notes: expect.arrayContaining([
      expect.stringContaining('changed one.txt'),
      expect.stringContaining('not run again'),
    ]),
  });
  expect([read('runs.txt'), backend.requests.length]).toEqual(['x', 3]);
});

describe.for([
  { name: 'llama-server', missing: lacks('llamaServer'), start: () => realLlamaServer(['--model', tinyModel()]) },
  { name: 'Ollama', missing: lacks('ollama'), start: realOllama },
])('on real $name', ({ missing, start }) => {
  // The tiny model never ends a free string, so the tool takes a choice and the task ends before its answer.
  test.skipIf(missing)('a model without tool support is held to a valid call, which reaches the tool', async () => {
    const { run, connect } = newSwarm();
    const [url, sky] = await Promise.all([start(), sseToolServer({ type: 'string', enum: ['Oslo', 'Rome'] })]);
    await run('hosts.add', { name: 'real', url });
    await run('servers.add', { name: 'sky', url: sky.url, onlyTools: ['weather'] });
    await run('grants.add', { kind: 'tool', value: 'sky__weather' });
    const { text, json } = await connect();
    const task_id = await text('spawn_agent_task', { prompt: 'Weather?', mcp_servers: ['sky'], max_iterations: 1 });
    expect(await json('wait_task', { task_id })).toMatchObject({
      error: expect.stringMatching(/^reached max_iterations/),
      transcript: [{ tool_name: 'sky__weather', result: expect.stringMatching(/^Sunny in (Oslo|Rome)$/) }],
    });
    expect(sky.calls).toHaveLength(1);
  });
});

test('a checked line of a PDF is cited by its page', () => {
  const terms = {
    label: 'terms.pdf',
    text: 'Three\nNotice is 90 days',
    firstLine: 3,
    place: { name: 'page 2', firstLine: 3 },
  };
  expect(evidenceFor('It is 90 days.', 'How long?', [terms]).citations).toEqual([
    { path: 'terms.pdf', line: 4, place: 'page 2', quote: 'Notice is 90 days' },
  ]);
});

test('an image is not passed off as an empty file', async () => {
  const { finish } = await startAgent([call('read_file', { path: 'a.png' }), 'It is blank.'], {}, { 'a.png': 'x' });
  expect((await finish()).transcript).toMatchObject([{ is_error: true, result: expect.stringContaining('an image') }]);
});

test('a search looks into a UTF-16 file, and tells the agent and its caller of one that it could not', async () => {
  const more = { 'a.log': Buffer.from('\uFEFFneedle', 'utf16le'), 'b.log': Buffer.from('needle', 'utf16le') };
  const { finish, backend } = await startAgent(
    [call('search', { pattern: 'needle', glob: '*.log' }), 'In a.log.'],
    {},
    more,
  );
  const { transcript, not_read } = await finish();
  expect([transcript[0].result, not_read]).toEqual(
    Array(2).fill(expect.stringMatching(/^NOT READ: b.log has binary data/)),
  );
  expect(backend.requests.at(-1)!.body.messages.at(-1).content).toContain('a.log:1: needle');
});

test('edit_file says when it left a use of the text', async () => {
  const replies = [call('edit_file', { path: 'a.js', find: 'oldLog()', replace: 'log()' }), 'Done.'];
  const { finish } = await startAgent(replies, {}, { 'a.js': 'let log\noldLog()\nif (x) oldLog()\n' });
  expect((await finish()).transcript[0].result).toContain('still stands inside other lines');
});

test('it starts from the hits for its task, which hold no secret, and an answer from them is checked', async () => {
  const more = { '.env': 'PORT_KEY=private port', id_rsa: 'private port' };
  const { finish, backend } = await startAgent(['It is 8080 (src/a.ts:1).'], {}, more);
  expect(await finish()).toMatchObject({
    status: 'completed',
    notes: [expect.stringMatching(/^Checked: src\/a.ts:2/)],
  });
  expect(backend.requests.map(({ prompt }) => prompt)).toEqual([
    expect.stringMatching(/src\/a.ts\n[^]*2: const port = 8080;[^]*Which port\?$/),
  ]);
  expect(JSON.stringify(backend.requests[0]!.body)).not.toContain('private');
});

test('a search gives numbered excerpts for a sentence, and every line for a word or an expression', async () => {
  const filler = 'x = 1\n\n'.repeat(100);
  const more = { 'net.py': `${filler}def retry_upload():\n    delay = 45\n`, 'many.txt': 'a needle\n'.repeat(90) };
  const patterns = [
    'How long is the delay before an upload is retried?',
    'needle',
    'a need.e|nail',
    'a needle',
    'zebra',
  ];
  const replies = [...patterns.map((pattern) => call('search', { pattern })), 'It is 45.'];
  const { finish, backend } = await startAgent(replies, { prompt: 'Which delay?' }, more);
  expect((await finish()).notes).toEqual([expect.stringMatching(/^Checked: net.py:202/)]);
  const [sentence, word, expression, words, absent] = backend.requests.slice(1).map(({ prompt }) => prompt);
  expect(sentence).toMatch(/^No line matches as written[^]*net.py\n[^]*\n202: {5}delay = 45/);
  const all = Array.from({ length: 90 }, (_, index) => `many.txt:${index + 1}: a needle`).join('\n');
  expect([word, expression, absent]).toEqual([all, all, 'No line matches.']);
  expect(words).toMatch(/^many.txt\n[^]*as written:\nmany.txt:1: /);
});

const [QUESTION, ANSWER] = ['answer a question', 'an answer or explanation'];
const [READ, LIST] = [call('read_file', { path: 'src/a.ts' }), call('list_files', {})];
test.for([
  { step: call('read_file', { path: 'no.ts' }), order: QUESTION, reply: ANSWER, error: /^No call of the agent/ },
  { step: READ, order: QUESTION, reply: 'an admission that it found no answer', error: /could not do/ },
  { step: READ, order: QUESTION, reply: 'a plan for what to do next', error: /would do/ },
  { step: READ, order: 'modify code or files', reply: ANSWER, error: /made none/ },
  { step: LIST, order: QUESTION, reply: ANSWER, error: /only listed/ },
  { step: LIST, order: 'list files', reply: ANSWER },
  { step: READ, order: 'no verdict', reply: 'at all' },
])('an agent told to $order, whose reply is $reply, ends with $error', async ({ step, error, ...verdict }) => {
  const { finish, backend, run } = await startAgent([step, 'Das war es.']);
  backend.verdict = () => JSON.stringify(verdict);
  expect(await run('task_status', { task_id: (await finish()).id })).toMatchObject(
    error
      ? { status: 'failed', error: { message: expect.stringMatching(error) }, partial: 'Das war es.' }
      : { status: 'completed', result: 'Das war es.' },
  );
});

test('an agent that runs out of rounds keeps its last words', async () => {
  const { finish, run } = await startAgent([{ ...READ, text: 'Probably in a.ts.' }], { max_iterations: 1 });
  const task = await run('task_status', { task_id: (await finish()).id });
  expect(task).toMatchObject({ status: 'failed', partial: 'Probably in a.ts.' });
});
