import { mkdirSync, readdirSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { renaming } from '../support/edit-model.mjs';
import { newSwarm, swarmWithBackend } from '../support/swarm.ts';
import { tempFolder } from '../support/temp.ts';
import { connectTo, launchIn } from '../daemon/features/clients/support.ts';

const RENAME = { instruction: 'Rename oldLog to log' };
const script = renaming('oldLog', 'log');

/** Opens a file as most Windows programs do: others may read it, but not replace it. */
async function hold(path: string) {
  const kernel = (await import('koffi')).default.load('kernel32.dll');
  const open = kernel.func('intptr_t CreateFileW(str16, uint32_t, uint32_t, void*, uint32_t, uint32_t, void*)');
  let handle = open(path, 0x80000000, 1, null, 3, 0, null);
  expect(handle).toBeGreaterThan(0);
  const release = () => void (handle &&= kernel.func('int CloseHandle(intptr_t)')(handle) && 0);
  onTestFinished(release);
  return release;
}

describe.runIf(process.platform === 'win32')('on Windows', () => {
  test('an edit waits for a virus scanner, and names a file that an editor keeps', async () => {
    const { call, text, project } = await swarmWithBackend({ files: { 'a.js': 'oldLog(1);\n' }, script });
    const path = join(project, 'a.js');
    const release = await hold(path);
    const refused = await call('edit_files', { ...RENAME, files: ['a.js'] });
    expect(refused.text).toContain('Another program has a.js open');
    expect([readdirSync(project), readFileSync(path, 'utf8')]).toEqual([['a.js'], 'oldLog(1);\n']);

    // The scanner lets go once the first try has been made.
    const tried = watch(project, () => setTimeout(release, 200));
    onTestFinished(() => tried.close());
    await text('edit_files', { ...RENAME, files: ['a.js'] });
    expect(readFileSync(path, 'utf8')).toBe('log(1);\n');
  });

  test('a user with an accented name edits CRLF files at long paths, spelt in any case, and runs npm test', async () => {
    const USERPROFILE = join(tempFolder(), 'Zoë 山田');
    mkdirSync(USERPROFILE);
    const deep = `${'a-long-folder-name/'.repeat(15)}b.js`;
    const files = {
      'Main.js': 'oldLog(1);\r\nother();\r\n',
      [deep]: 'oldLog(2);\r\n',
      'package.json': '{"scripts":{"test":"node check.cjs"}}\r\n',
      'check.cjs': "require('fs').appendFileSync('ran.txt', require('fs').readFileSync('Main.js'));",
    };
    const swarm = newSwarm(files, { USERPROFILE, HOMESWARM_HOME: join(USERPROFILE, '.homeswarm') });
    const read = (name: string) => readFileSync(join(swarm.project, name), 'utf8');
    await swarm.addBackend({ script });
    await swarm.run('grants.add', { kind: 'run', value: 'npm test' });
    await swarm.run('grants.add', { kind: 'folder', value: swarm.project.toUpperCase() });
    await swarm.cli(['clients', 'add', 'cursor'], { reject: true });
    const { text } = await connectTo(launchIn('cursor', join(USERPROFILE, '.cursor/mcp.json')), USERPROFILE);

    const named = ['main.js', deep].map((name) => join(swarm.project, name).toLowerCase());
    const result = await text('edit_files', { ...RENAME, files: named, check: 'npm test' });
    expect(result).toContain('The check passes.');
    expect([read('Main.js'), read(deep)]).toEqual(['log(1);\r\nother();\r\n', 'log(2);\r\n']);
    expect(readdirSync(swarm.project)).toContain('Main.js');
    expect(read('ran.txt')).toContain(read('Main.js'));

    await swarm.run('undo_task', { task_id: (await swarm.run('tasks.list', {})).tasks[0]!.id });
    expect([read('Main.js'), read(deep)]).toEqual([files['Main.js'], files[deep]]);
  });
});
