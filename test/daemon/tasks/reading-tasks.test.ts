import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MASK } from '../../../electron/daemon/workspace/secrets/masks.ts';
import { whyNoSandbox } from '../../../electron/platform/sandbox/run-confined.ts';
import { never, type BackendOptions } from '../../support/scripted-backend.ts';
import { swarmWithBackend } from '../../support/swarm.ts';

const SCRIPT = `
const fs = require('fs');
const [, , how] = process.argv;
fs.appendFileSync('runs', 'x');
if (how === 'quiet') process.exit(0);
if (how === 'peek') console.log(fs.existsSync(fs.readFileSync('where', 'utf8')) ? 'seen' : 'hidden');
if (how === 'huge') console.log(('ok '.repeat(100) + '\\n').repeat(57000));
if (how === 'long') for (let n = 1; n <= 30000; n++) console.log(n === 3 ? 'FAILED early' : 'ok test number ' + n);
console.log('\\x1b[31mFAILED\\x1b[0m to reach postgres://app:s3cr3tPassw0rd@db/app');
process.exitCode = 3;
if (how === 'wait') setInterval(() => fs.existsSync('go') && process.exit(3), 20);
`;

async function allowed(options: BackendOptions & { args?: string[] } = {}) {
  const swarm = await swarmWithBackend({
    files: { 't.cjs': SCRIPT, '.env': 'A=b' },
    script: ({ prompt }) => prompt,
    ...options,
  });
  await swarm.run('grants.add', { kind: 'run', value: 'node t.cjs' });
  const file = join(swarm.project, 'runs');
  return { ...swarm, runs: () => (existsSync(file) ? readFileSync(file, 'utf8').length : 0) };
}

test('a command is read whole, masked, with its exit code', async () => {
  const { call, run, runs } = await allowed();
  const { text, notes } = await call('delegate_task', { prompt: 'Q', files: ['run:node t.cjs', 'run: node t.cjs'] });
  expect(text).toContain(`FAILED to reach postgres://app:${MASK}@db/app`);
  expect(notes).toMatch(/^run:node t.cjs ended with exit code 3\./);
  expect(readFileSync(/Its output is in (.+)\./.exec(notes)![1]!, 'utf8')).toContain(MASK);
  expect(runs()).toBe(1);
  const [task] = (await run('tasks.list', {})).tasks;
  expect(JSON.stringify(await run('tasks.input', { id: task!.id }))).not.toContain('s3cr3t');

  const counted = await call('ask_files', { mode: 'count', match: 'FAILED', files: ['run:node t.cjs long'] });
  expect(counted.text).toMatch(/^2 of 30,001 /);
  expect((await call('compact_context', { files: ['run:node t.cjs quiet'] })).notes).toContain('exit code 0');
  expect((await call('code_review_swarm', { filepath: 'run:node t.cjs' })).text).toContain('exit code 3');
  expect(runs()).toBe(4);
});

test('nothing runs when the call is refused', async () => {
  const { error, runs } = await allowed();
  const refusal = (...files: string[]) => error('delegate_task', { prompt: 'Q', files });
  expect(await refusal('run:node t.cjs', 'run:node other.cjs')).toMatch(/homeswarm allow run .node other\.cjs/);
  expect(await refusal('run:node t.cjs', 'missing.txt')).toContain('There is no file');
  expect(await refusal('run:node t.cjs | tail')).toContain('needs a shell');
  expect(await refusal('run: ')).toContain('names no command');
  expect(await refusal('run:node t.cjs .env')).toContain('looks secret');
  for (const reference of ['run:node t.cjs', 'git:diff'])
    expect(await error('edit_files', { instruction: 'I', files: [reference] })).toContain('Name the files to change');
  expect(runs()).toBe(0);
});

test.skipIf(await whyNoSandbox())('it runs in the sandbox', async () => {
  const { text, project, userHome } = await allowed();
  writeFileSync(join(userHome, 'diary'), 'mine');
  writeFileSync(join(project, 'where'), join(userHome, 'diary'));
  expect(await text('delegate_task', { prompt: 'Q', files: ['run:node t.cjs peek'] })).toMatch(/^hidden$/m);
});

test('a slow command gives a task id, and a file that is changed meanwhile is not replaced', async () => {
  const { json, run, runs, project } = await allowed({ args: ['--patience', '1'] });
  const { id } = await json('delegate_task', { prompt: 'Q', files: ['run:node t.cjs wait'], output_path: 'out.md' });
  await expect.poll(runs).toBe(1);
  writeFileSync(join(project, 'out.md'), 'mine');
  writeFileSync(join(project, 'go'), '');
  expect(await run('tasks.wait', { id })).toMatchObject({
    status: 'failed',
    notes: expect.arrayContaining([expect.stringContaining('exit code 3')]),
  });
  expect(readFileSync(join(project, 'out.md'), 'utf8')).toBe('mine');
});

test('output that is not whole is said to be so', async () => {
  const { text, cli } = await allowed();
  const count = (how: string) =>
    text('ask_files', { mode: 'count', match: 'FAILED', files: [`run:node t.cjs ${how}`] });
  expect(await count('huge')).toMatch(/^NOT READ: run:node t.cjs huge printed over 16.* only the end was kept/);
  await cli(['settings', 'set', 'checkSeconds', '1'], { reject: true });
  expect(await count('wait')).toMatch(/^NOT READ: run:node t.cjs wait did not finish/);
});

test('a restart and a retry never run a command again', async () => {
  let answers = false;
  const { text, run, runs, backend, killDaemon } = await allowed({
    script: ({ prompt }) => (answers ? prompt : never),
  });
  const ran = await text('spawn_task', { prompt: 'Q', files: ['run:node t.cjs'] });
  await expect.poll(() => backend.requests.length).toBe(1);
  const cut = await text('spawn_task', { prompt: 'Q', files: ['run:node t.cjs wait'] });
  await expect.poll(runs).toBe(2);
  await killDaemon();
  answers = true;

  const retried = async (id: string) => (await run('tasks.retry', { id })).id;
  for (const start of [(id: string) => id, retried]) {
    const { result, notes } = await run('tasks.wait', { id: await start(ran) });
    expect(result).toContain('FAILED to reach');
    expect(notes.join()).toMatch(/exit code 3.*No command was run again/);
    const { error } = await run('tasks.wait', { id: await start(cut) });
    expect(error?.message).toMatch(/may have started run:node t.cjs wait already.*Make the call again/);
  }
  expect(runs()).toBe(2);
});

test('the command line reads a diff, a command and what is piped to it', async () => {
  const { cli, project } = await allowed();
  execFileSync('git', ['init', '--quiet'], { cwd: project });
  execFileSync('git', ['add', '.'], { cwd: project });
  expect((await cli(['ask', 'Q', 'git:staged'])).stdout).toContain('<file path="t.cjs (git:staged)"');
  expect(await cli(['ask', '--mode', 'find', 'failed', 'run:node t.cjs'])).toMatchObject({
    stdout: expect.stringContaining('FAILED to reach'),
    stderr: expect.stringContaining('exit code 3'),
  });

  const piped = async (input: string | Buffer, ...args: string[]) => {
    writeFileSync(join(project, 'in'), input);
    return cli(['ask', 'What failed?', ...args], { inputFile: join(project, 'in') });
  };
  const { stdout } = await piped(Buffer.from('\uFEFFé failed\r\npassword: hunter22x\r\n', 'utf16le'));
  expect(stdout).toContain(`é failed\npassword: ${MASK}`);
  expect((await piped('ok\nbad\n'.repeat(50_000), '--mode', 'count', '--match', 'bad')).stdout).toMatch(
    /^50,000 of 100,000 /,
  );
  expect((await piped('piped', '-', 't.cjs')).stdout).toMatch(/piped[^]*appendFileSync/);
  expect((await piped('', '-')).stderr).toContain('Nothing came on standard input');
  expect((await piped('a\0b')).stderr).toContain('binary');
  expect((await piped('x'.repeat(2 ** 24 + 1))).stderr).toContain('over the limit of 16');
});
