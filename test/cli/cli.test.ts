import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { gate, never } from '../support/scripted-backend.ts';
import { quoting } from '../daemon/features/ask/support.ts';
import { newSwarm } from '../support/swarm.ts';

test('ask streams the answer as it is written, without reasoning', async () => {
  const { cli, addBackend } = newSwarm({ 'a.txt': 'the text' });
  const end = gate();
  const backend = await addBackend({ script: () => ({ text: '<think>hmm</think>\n\nThe answer.', hold: end.opened }) });
  const asking = cli(['ask', 'What is it?', 'a.txt']);
  let printed = '';
  asking.stdout.on('data', (chunk) => (printed += chunk));
  await expect.poll(() => printed).toBe('The answer.');
  end.open();
  expect(await asking).toMatchObject({ exitCode: 0, stdout: 'The answer.', stderr: '' });
  expect(backend.requests[0]!.prompt).toContain('the text');
});

test('ask carries on after a retry that starts alike, and fails when what it printed was replaced', async () => {
  const { cli, addBackend } = newSwarm();
  const backend = await addBackend();
  const firstCutThen = (retry: string, hold?: Promise<unknown>) => {
    backend.script = ({ index }) => (index % 2 ? retry : { text: 'one', finish: 'length', hold });
  };
  const askPrintingFirstTry = (retry: string) => {
    const asking = cli(['ask', 'count']);
    firstCutThen(retry, once(asking.stdout, 'data'));
    return asking;
  };
  expect(await askPrintingFirstTry('one two')).toMatchObject({ exitCode: 0, stdout: 'one two' });
  expect(await askPrintingFirstTry('other')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('was replaced'),
  });
  firstCutThen('other');
  expect(JSON.parse((await cli(['ask', 'count', '--json'])).stdout)).toMatchObject({
    status: 'completed',
    result: 'other',
  });
});

test('ask searches files when they do not fit in one prompt', async () => {
  const { cli, addBackend } = newSwarm({ 'long.txt': `${'some words here\n'.repeat(4999)}The cat is Tom.\n` });
  await addBackend({ script: quoting(/cat/) });
  expect(await cli(['ask', 'Is there a cat?', 'long.txt'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^The model's reading.*The cat is Tom[^]*searched 1 file, 5,000 lines/),
  });
});

test('ask --output writes the file', async () => {
  const { cli, addBackend, project } = newSwarm();
  await addBackend();
  expect((await cli(['ask', 'write', '--output', 'out.txt'])).stdout).toMatch(/^Wrote out.txt/);
  expect(readFileSync(join(project, 'out.txt'), 'utf8')).toBe('ok\n');
});

test.skipIf(process.platform === 'win32')('Ctrl-C cancels the task', async () => {
  const { cli, addBackend } = newSwarm();
  const backend = await addBackend({ script: () => ({ text: 'so far', hold: never }) });
  const asking = cli(['ask', 'work']);
  await new Promise((printed) => asking.stdout.once('data', printed));
  asking.kill('SIGINT');
  expect(await asking).toMatchObject({ exitCode: 130 });
  await expect.poll(() => backend.requests[0]!.abandoned).toBe(true);
});

test('hosts and status report in words and as JSON', async () => {
  const { cli, addBackend } = newSwarm();
  const { url } = await addBackend({ kind: 'openai' });
  expect((await cli(['hosts', 'list'])).stdout).toMatch(/box\/model +8,192 tokens \(assumed; set --context\) +1 slot/);
  const added = await cli(['hosts', 'add', 'box', url, '--slots', '3', '--context', '16000', '--json']);
  expect(JSON.parse(added.stdout).models).toMatchObject([{ slots: 3, context: 16_000 }]);
  expect((await cli(['status'])).stdout).toMatch(/Default +box\/model/);
  expect(await cli(['hosts', 'remove', 'box'])).toMatchObject({ exitCode: 0 });
  expect(JSON.parse((await cli(['status', '--json'])).stdout)).not.toHaveProperty('defaultBackend');
});

test('a key that is missing from standard input adds no host', async () => {
  const { cli } = newSwarm();
  const added = await cli(['hosts', 'add', 'box', 'http://127.0.0.1:0', '--api-key', '-'], { input: '\n' });
  expect(added).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('API key: nothing came') });
});

test('settings take folders as PATH does, and those that are not set are listed', async () => {
  const { cli, project } = newSwarm();
  const { stdout } = await cli(['settings', 'set', 'modelFolders', `a${delimiter}b`]);
  expect(stdout).toContain(JSON.stringify([join(project, 'a'), join(project, 'b')]));
  expect(stdout).toMatch(/^defaultBackend +not set$/m);
});

test('beside files, ask leaves standard input alone and says so', async () => {
  const { cli, addBackend, project } = newSwarm({ 'a.txt': 'the text' });
  await addBackend();
  const stdin = openSync(join(project, 'a.txt'), 'r');
  onTestFinished(() => closeSync(stdin));
  expect((await cli(['ask', 'Sum this up', 'a.txt'], { stdin: stdin as 0 })).stderr).toContain(
    'Standard input is not read',
  );
});

test.for([
  [['hosts', 'remove', 'nobody'], 'There is no host named nobody'],
  [['hosts', 'add', 'a', 'http://127.0.0.1:0', '--slots', 'many'], 'Give a number of at least 1'],
  [['ask', 'Q', '--max-tokens', '1.5'], 'Give a whole number'],
  [['share', 'of'], 'has no command "of". Choose from: on, off'],
  [['allow', 'folder', 'missing'], 'There is no folder'],
  [['allow', 'folder', ''], 'The path is empty'],
  [['allow', 'file', ''], 'The path is empty'],
  [['settings', 'set', 'colour', 'red'], 'unknown parameter colour'],
  [['mcp', '--workspace', 'missing'], 'There is no folder'],
] as const)('%j fails with one line on stderr', async ([args, message]) => {
  const { exitCode, stdout, stderr } = await newSwarm().cli([...args]);
  expect([exitCode, stdout, stderr.split('\n')]).toEqual([1, '', [expect.stringMatching(`^homeswarm: .*${message}`)]]);
});
