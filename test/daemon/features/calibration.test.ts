import { describe, expect, test } from 'vitest';
import { planned } from '../../support/edit-model.mjs';
import { codeFile } from '../../support/samples.mjs';
import type { Received } from '../../support/scripted-backend.ts';
import { swarmWithBackend } from '../../support/swarm.ts';
import { quoting } from './ask/support.ts';

const files = { 'short.js': 'const port = 8080;\n', 'long.js': `${codeFile(1).repeat(20)}const port = 8080;\n` };
const question = { question: 'Which port?', mode: 'answer' };

/** It copies the line that answers three of the trials, renames whatever it is asked, and can do nothing else. */
const reader = (request: Received) =>
  planned(request.body, { kind: 'rename', names: [{ old: 'res', new: 'response' }] }) ??
  quoting(
    /How long may/.test(request.prompt)
      ? /= 45/
      : /Which env/.test(request.prompt)
        ? /LEDGER_URL/
        : /Which port/.test(request.prompt)
          ? /port =/
          : /Cannot find module/,
  )(request);

async function calibrated() {
  const swarm = await swarmWithBackend({ files, script: reader });
  return { ...swarm, calibration: await swarm.cli(['calibrate']) };
}

describe('calibration', () => {
  test('scores each kind of job by its results, and health_check tells of them after a restart', async () => {
    const { calibration, text, killDaemon } = await calibrated();
    const scores =
      'Right in its trials: answers 4 of 4, counts 0 of 4 (declined), extraction 0 of 4 (declined), edits 1 of 4 (declined).';
    expect([calibration.exitCode, calibration.stdout]).toEqual([0, expect.stringContaining(`box/model: ${scores}`)]);
    await killDaemon();
    expect(await text('health_check')).toContain(scores);
  });

  test('a job that the model failed is declined with no model call, unless the backend is named', async () => {
    const { backend, error, text } = await calibrated();
    const calls = backend.requests.length;
    const edit = { instruction: 'Rename res to response', files: ['long.js'] };
    expect(await error('edit_files', edit)).toMatch(
      /^Declined: box\/model got only 1 of 4 trials of edits right.*give backend/,
    );
    expect(await error('ask_files', { question: 'How many?', mode: 'count', files: ['long.js'] })).toContain(
      'Give match',
    );
    expect(await text('ask_files', { match: 'port =', mode: 'count', files: ['long.js'] })).toMatch(/^1 of /);
    expect(backend.requests.length).toBe(calls);

    expect(await text('ask_files', { ...question, files: ['long.js'] })).toContain('8080');
    expect(await error('edit_files', { ...edit, backend: 'box/model' })).not.toContain('Declined');
  });

  test('an assistant is told to read one short file itself, and a person gets the answer', async () => {
    const { error, text, cli } = await calibrated();
    expect(await error('ask_files', { ...question, files: ['short.js'] })).toContain('short.js is so short');
    expect(await text('ask_files', { ...question, files: ['short.js'], backend: 'box' })).toContain('8080');
    expect((await cli(['ask', '--mode', 'answer', 'Which port?', 'short.js'])).stdout).toContain('8080');
  });

  test('a host that refuses the trials leaves no calibration, and nothing is declined', async () => {
    const { cli, run, backend, text } = await swarmWithBackend({ files });
    backend.script = () => ({ status: 400, error: { message: 'no such model' } });
    expect((await cli(['calibrate'])).exitCode).toBe(1);
    expect((await run('settings.get', {})).calibrations).toEqual({});
    backend.script = reader;
    expect(await text('ask_files', { ...question, files: ['short.js'] })).toContain('8080');
  });
});
