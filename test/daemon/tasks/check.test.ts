import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { codeIn, replacing } from '../../support/edit-model.mjs';
import { isRunning, processesIn } from '../../support/processes.mjs';
import type { Received } from '../../support/scripted-backend.ts';
import { newSwarm, swarmWithBackend } from '../../support/swarm.ts';

const instruction = 'Rename oldLog to log';
const renaming = replacing('oldLog', 'log');

async function editing(files: Record<string, string>, script = renaming, args?: string[]) {
  const swarm = await swarmWithBackend({ files, script, args });
  return { ...swarm, read: (name: string) => readFileSync(join(swarm.project, name), 'utf8') };
}

describe('check', () => {
  /** Fails for each file that holds "broken". */
  const checker = `const fs = require('fs');
    const bad = fs.readdirSync('src').filter((name) => fs.readFileSync('src/' + name, 'utf8').includes('broken'));
    for (const name of bad) console.log('error in src/' + name);
    process.exit(bad.length);`;
  const project = { 'check.cjs': checker, 'src/a.js': 'oldLog(1);\n', 'src/b.js': 'oldLog(2);\n' };
  const input = { instruction, files: ['src/a.js', 'src/b.js'], check: 'node check.cjs' };
  const breakingB = (request: Received) =>
    (codeIn(request).includes('(2)') ? replacing('oldLog(', 'log("broken", ') : renaming)(request);

  async function allowed(files: Record<string, string>, script = renaming, args?: string[]) {
    const swarm = await editing({ ...project, ...files }, script, args);
    await swarm.run('grants.add', { kind: 'run', value: 'node check.cjs' });
    return swarm;
  }

  test('needs a grant, which covers nothing else and cannot be chained', async () => {
    const { error, text, cli, backend } = await editing(project);
    expect(await error('edit_files', input)).toContain('homeswarm allow run "node check.cjs"');
    await cli(['allow', 'run', 'node check.cjs'], { reject: true });
    expect(await error('edit_files', { ...input, check: 'node check.cjs.evil' })).toContain('not allowed yet');
    expect(await error('edit_files', { ...input, check: 'node check.cjs && node other.js' })).toContain(
      'needs a shell',
    );
    expect(backend.requests).toEqual([]);
    expect(await text('edit_files', { ...input, check: 'node check.cjs --fast' })).toContain('The check passes.');
    expect(await cli(['allow', 'revoke', 'run', 'node', 'check.cjs'])).toMatchObject({ exitCode: 0 });
    await error('edit_files', input);
  });

  test('a new failure is repaired', async () => {
    const { text, read } = await allowed({}, (request) =>
      (request.body.messages[0].content.includes('error in src/b.js') ? renaming : breakingB)(request),
    );
    expect(await text('edit_files', input)).toMatch(/^Edited 2 of 2[^]*The check passes\./);
    expect(read('src/b.js')).toBe('log(2);\n');
  });

  test('what still fails is rolled back, and the rest is kept', async () => {
    const { error, read } = await allowed({}, breakingB);
    expect(await error('edit_files', input)).toMatch(
      /Edited 1 of 2[^]*src\/b.js: rolled back[^]*error in src\/b.js[^]*passes with the edits that were kept/,
    );
    expect([read('src/a.js'), read('src/b.js')]).toEqual(['log(1);\n', 'oldLog(2);\n']);
  });

  test('a failure that names no file rolls all back', async () => {
    const { error, read } = await allowed(
      { 'check.cjs': checker.replace("'error in src/' + name", "'no'") },
      breakingB,
    );
    expect(await error('edit_files', input)).toContain('No edit was kept.');
    expect([read('src/a.js'), read('src/b.js')]).toEqual(['oldLog(1);\n', 'oldLog(2);\n']);
  });

  test('a failure that was there before is reported as such, and a new one beside it is still caught', async () => {
    const { text, error, backend, project: folder } = await allowed({ 'src/c.js': 'broken' });
    expect(await text('edit_files', input)).toMatch(/^Edited 2 of 2[^]*failed before the edits and still fails/);
    writeFileSync(join(folder, 'src/b.js'), 'oldLog(2);\n');
    backend.script = breakingB;
    expect(await error('edit_files', input)).toContain('src/b.js: rolled back');
  });

  /** Passes before the edits. After them it starts a child, says so and hangs, until there is a file named go. */
  const hanging = `const fs = require('fs');
    if (fs.readFileSync('src/a.js', 'utf8').includes('oldLog') || fs.existsSync('go')) process.exit();
    const { pid } = require('child_process').spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60000)']);
    fs.writeFileSync('pids', JSON.stringify([process.pid, pid]));
    fs.writeFileSync('hangs', '');`;
  const untilItHangs = (folder: string) => expect.poll(() => existsSync(join(folder, 'hangs'))).toBe(true);
  // A confined program's own pids mean nothing out here.
  const leftIn = (folder: string) =>
    process.platform === 'linux'
      ? processesIn(folder).filter((line) => /check\.cjs|setTimeout/.test(line))
      : JSON.parse(readFileSync(join(folder, 'pids'), 'utf8')).filter(isRunning);
  const untilItIsGone = (folder: string) => expect.poll(() => leftIn(folder)).toEqual([]);

  test('a check that hangs is ended with all it started, and counts as a failure', async () => {
    const { error, run, read, project: folder } = await allowed({ 'check.cjs': hanging });
    await run('settings.set', { changes: { checkSeconds: 3 } });
    expect(await error('edit_files', input)).toMatch(/ran out of time[^]*No edit was kept/);
    await untilItHangs(folder);
    await untilItIsGone(folder);
    expect(read('src/a.js')).toBe('oldLog(1);\n');
  });

  test('a cancel in mid-check takes the edits back', async () => {
    const {
      json,
      text,
      read,
      project: folder,
    } = await allowed({ 'check.cjs': hanging }, renaming, ['--patience', '0']);
    const { id: task_id } = await json('edit_files', input);
    await untilItHangs(folder);
    await text('cancel_task', { task_id });
    expect(read('src/a.js')).toBe('oldLog(1);\n');
  });

  test('a file that the user saves during the check is named when a cancel cannot take its edit back', async () => {
    const swarm = await allowed({ 'check.cjs': hanging }, renaming, ['--patience', '0']);
    const { id: task_id } = await swarm.json('edit_files', input);
    await untilItHangs(swarm.project);
    writeFileSync(join(swarm.project, 'src/b.js'), 'log(2);\nmine();\n');
    expect(await swarm.text('cancel_task', { task_id })).toMatch(/^cancelled\nNOT taken back[^]*: src\/b.js\./);
    expect([swarm.read('src/a.js'), swarm.read('src/b.js')]).toEqual(['oldLog(1);\n', 'log(2);\nmine();\n']);
    expect(await swarm.run('task_status', { task_id })).toMatchObject({ notes: [expect.stringContaining('src/b.js')] });
  });

  test('a daemon that is stopped in mid-check takes the edits back first', async () => {
    const swarm = await allowed({ 'check.cjs': hanging }, renaming, ['--patience', '0']);
    await swarm.json('edit_files', input);
    await untilItHangs(swarm.project);
    await swarm.client.close();
    await swarm.cli(['stop'], { reject: true });
    expect([swarm.read('src/a.js'), swarm.read('src/b.js')]).toEqual(['oldLog(1);\n', 'oldLog(2);\n']);
  });

  test('a check that has printed its result and stays is stopped long before its time is up', async () => {
    const staying = `console.log('2 tests in ' + process.uptime() + ' s');
      if (!require('fs').readFileSync('src/a.js', 'utf8').includes('oldLog')) setInterval(() => {}, 1000);`;
    const { error, run, read } = await allowed({ 'check.cjs': staying });
    await run('settings.set', { changes: { checkSeconds: 60 } });
    expect(await error('edit_files', input)).toMatch(/printed its result and did not exit[^]*No edit was kept/);
    expect(read('src/a.js')).toBe('oldLog(1);\n');
  });

  test('a failure in other words than the old one is seen, and what differs by chance is not taken for one', async () => {
    const linter = `const fs = require('fs');
      console.log('Lauf ' + require('crypto').randomBytes(8).toString('hex') + ' von heute');
      console.log('src/c.js:1:1: E501 Zeile zu lang');
      if (fs.readFileSync('src/b.js', 'utf8').includes('broken')) console.log('src/b.js:1:1: F821 undefined name');
      process.exit(1);`;
    const { error, read } = await allowed({ 'check.cjs': linter }, breakingB);
    expect(await error('edit_files', input)).toMatch(
      /broke the check:\nsrc\/b.js:1:1: F821 undefined name\n[^]*not vouch/,
    );
    expect([read('src/a.js'), read('src/b.js')]).toEqual(['log(1);\n', 'oldLog(2);\n']);
  });

  describe('that rewrites files', () => {
    const fixer = (find: string, replace: string) => `for (const path of ['src/a.js', 'src/b.js']) {
        const text = require('fs').readFileSync(path, 'utf8');
        require('fs').writeFileSync(path, text.replace(${find}, '${replace}'));
      }
      ${checker}`;

    test.for([
      ['only what the edit brought', fixer('/^(log|broken)\\(/', 'void $1('), 'void log(1);\n'],
      ['the originals too', fixer('/;\\n$/', '; // seen\\n'), 'log(1); // seen\n'],
    ] as const)('%s: rollback and undo restore every byte', async ([, script, fixed]) => {
      const { error, text, read } = await allowed({ 'check.cjs': script }, breakingB);
      const result = await error('edit_files', input);
      expect(result).toMatch(/src\/b.js: rolled back[^]*The check itself then rewrote src\/a.js\./);
      expect([read('src/a.js'), read('src/b.js')]).toEqual([fixed, 'oldLog(2);\n']);
      await text('undo_task', { task_id: /task_id (\w+)/.exec(result)![1] });
      expect(read('src/a.js')).toBe('oldLog(1);\n');
    });

    /** Once the edits are written it waits for a file named go, and then fails. With `twice` it waits in its next run too. */
    const waiting = `const fs = require('fs');
      if (fs.readFileSync('src/a.js', 'utf8').includes('oldLog')) process.exit();
      fs.appendFileSync('runs', fs.readFileSync('src/b.js'));
      const isSecond = fs.readFileSync('runs', 'utf8').split('\\n').length > 2;
      setInterval(() => fs.existsSync('go') && !(isSecond && fs.existsSync('twice')) && process.exit(1), 20);`;
    const runsOf = (folder: string) =>
      existsSync(join(folder, 'runs')) ? readFileSync(join(folder, 'runs'), 'utf8') : '';

    async function savingDuringCheck(saved: string, files = {}) {
      const swarm = await allowed({ 'check.cjs': waiting, ...files }, renaming, ['--patience', '0']);
      const { id: task_id } = await swarm.json('edit_files', input);
      await expect.poll(() => runsOf(swarm.project)).toBe('log(2);\n');
      writeFileSync(join(swarm.project, 'src/b.js'), saved);
      writeFileSync(join(swarm.project, 'go'), '');
      return { ...swarm, task_id };
    }

    test.for([
      ['a line of its own', 'log(2);\nmine();\n', 'log(2);\n'],
      ['the edited line', 'log(2, mine);\n', 'log(2);\nlog(2);\n'],
    ] as const)('a save of the user, in %s, is not taken for its work', async ([, saved, runs]) => {
      const { run, read, task_id, project: folder } = await savingDuringCheck(saved);
      const { error } = await run('tasks.wait', { id: task_id });
      expect(error!.message).toContain('src/b.js: the check failed, but it changed meanwhile and was NOT rolled back');
      expect([read('src/a.js'), read('src/b.js'), runsOf(folder)]).toEqual(['oldLog(1);\n', saved, runs]);
    });

    test('a save that is set aside for a trial outlasts kill -9', async () => {
      const swarm = await savingDuringCheck('log(2, mine);\n', { twice: '' });
      await expect.poll(() => runsOf(swarm.project)).toBe('log(2);\nlog(2);\n');
      await swarm.killDaemon();
      await swarm.run('task_status', { task_id: swarm.task_id });
      await expect.poll(() => swarm.read('src/b.js')).toBe('log(2, mine);\n');
    });
  });

  test('after kill -9 with the edits on disk, the task finishes without asking again, and can be undone', async () => {
    const {
      json,
      text,
      read,
      backend,
      killDaemon,
      project: folder,
    } = await allowed({ 'check.cjs': hanging }, renaming, ['--patience', '0']);
    const { id: task_id } = await json('edit_files', input);
    await untilItHangs(folder);
    await killDaemon();
    await untilItIsGone(folder);
    writeFileSync(join(folder, 'go'), '');
    await expect
      .poll(() => json('wait_task', { task_id }))
      .toMatchObject({ result: expect.stringMatching(/^Edited 2 of 2/) });
    await text('undo_task', { task_id });
    // Two requests plan the edit, and two agree on each file's change.
    expect([read('src/a.js'), backend.requests.length]).toEqual(['oldLog(1);\n', 6]);
  });

  test('a file that the user changed after a crash is neither edited twice nor undone', async () => {
    const {
      json,
      error,
      read,
      killDaemon,
      project: folder,
    } = await allowed({ 'check.cjs': hanging }, renaming, ['--patience', '0']);
    const { id: task_id } = await json('edit_files', input);
    await untilItHangs(folder);
    await killDaemon();
    await untilItIsGone(folder);
    for (const name of ['go', 'src/a.js']) writeFileSync(join(folder, name), 'oldLog(mine);\n');
    await expect
      .poll(() => json('wait_task', { task_id }))
      .toMatchObject({ error: expect.stringContaining('src/a.js: it was edited before a crash') });
    await error('undo_task', { task_id });
    expect(read('src/a.js')).toBe('oldLog(mine);\n');
  });

  test('npm test runs from a daemon and a client with a bare PATH', async () => {
    const swarm = newSwarm(
      { ...project, 'package.json': '{"scripts":{"test":"node check.cjs"}}' },
      { PATH: '', npm_config_update_notifier: 'false' },
    );
    mkdirSync(join(swarm.userHome, '.nvm/versions/node'), { recursive: true });
    if (process.platform !== 'win32')
      symlinkSync(dirname(dirname(process.execPath)), join(swarm.userHome, '.nvm/versions/node/v20.0.0'));
    await swarm.addBackend({ script: renaming });
    await swarm.cli(['allow', 'run', 'npm test'], { reject: true });
    expect(await (await swarm.connect()).text('edit_files', { ...input, check: 'npm test' })).toContain(
      'The check passes.',
    );
  });
});
