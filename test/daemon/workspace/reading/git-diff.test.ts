import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { listSources, type Stored } from '../../../../electron/daemon/workspace/reading/references.ts';
import { MASK } from '../../../../electron/daemon/workspace/secrets/masks.ts';
import { tempFolder } from '../../../support/temp.ts';

const stored = { direct: { clientOutputAt: () => undefined } } as unknown as Stored;

function repository(files: Record<string, string>, commits = true) {
  const top = tempFolder(files);
  const env = { PATH: process.env.PATH, HOME: tempFolder() };
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], {
      cwd: top,
      env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  git('init');
  git('add', '.');
  if (commits) git('commit', '-m', 'First');
  function write(name: string, text: string) {
    mkdirSync(dirname(join(top, name)), { recursive: true });
    writeFileSync(join(top, name), text);
  }
  async function read(references: string[], folder = '') {
    const { sources, notes } = await listSources(references, { folders: [join(top, folder)], home: env.HOME }, stored);
    const text = sources.map((source) => ('text' in source ? source.text : '')).join('');
    return { labels: sources.map(({ label }) => label), text, notes: notes.join('\n') };
  }
  return { top, git, write, read };
}

test('the two diffs are what Git prints, file by file', async () => {
  const { top, git, write, read } = repository({
    'a.js': 'one\n',
    'é [x].txt': 'one\r\n',
    'old.txt': 'moved\n',
    same: 'x',
  });
  git('mv', 'old.txt', 'new.txt');
  await expect(read(['git:diff'])).rejects.toThrow(/git:diff holds no change.*git:staged/);
  expect((await read(['git:diff', 'git:staged'])).labels).toEqual(['new.txt (git:staged)']);

  write('a.js', 'one\ndiff --git a/z b/z\n');
  write('é [x].txt', 'two\r\n');
  write('fresh.js', 'new\n');
  utimesSync(join(top, 'same'), 1, 1);
  const { labels, text, notes } = await read(['git:diff']);
  expect(labels).toEqual(['a.js (git:diff)', 'é [x].txt (git:diff)']);
  expect(text).toBe(git('-c', 'core.quotePath=false', 'diff'));
  expect(notes).toContain('leaves out what Git does not track (fresh.js)');
  expect((await read(['git:staged'])).text).toBe(git('diff', '--cached'));
  expect((await read(['git:diff', '!*.txt'])).labels).toEqual(['a.js (git:diff)']);
});

test('what is staged is read before the first commit, and a conflict shows its markers', async () => {
  const { git, write, read } = repository({ 'a.js': 'one\n' }, false);
  expect((await read(['git:staged'])).text).toContain('+one');
  git('commit', '-m', 'First');
  git('branch', 'other');
  write('a.js', 'ours\n');
  git('commit', '-am', 'Ours');
  git('checkout', 'other');
  write('a.js', 'theirs\n');
  git('commit', '-am', 'Theirs');
  expect(() => git('merge', '-')).toThrow();
  expect(await read(['git:diff'])).toMatchObject({
    labels: ['a.js (git:diff)'],
    text: expect.stringContaining('<<<<<<<'),
  });
});

test('secret-looking files and other folders are left out, and other secrets are masked', async () => {
  const { top, git, write, read } = repository({
    'app/.env': 'COLOUR=red\n',
    'app/db.yml': 'password: hunter22old\n',
    'app/conf': 'a file\n',
    'billing/plan.txt': 'cheap\n',
  });
  write('app/.env', 'COLOUR=blue\n');
  write('app/db.yml', 'password: hunter22new\n');
  rmSync(join(top, 'app/conf'));
  write('app/conf/.env', 'COLOUR=green\n');
  write('billing/plan.txt', 'dear\n');
  for (const reference of ['git:diff', 'git:staged']) {
    const { labels, text, notes } = await read([reference], 'app');
    expect(labels).toEqual([`conf (${reference})`, `db.yml (${reference})`]);
    expect(text).toContain(`-password: ${MASK}\n+password: ${MASK}`);
    expect(text + notes).not.toMatch(/COLOUR|hunter|billing|plan/);
    expect(notes).toMatch(/secret-looking files? \(\.env.*; 1 file outside the workspace[^]*Secrets were masked/);
    git('add', '.');
  }
});

test.skipIf(process.platform === 'win32')('no program that the repository names is run', async () => {
  const { top, git, write, read } = repository({
    '.gitattributes': 'a.txt filter=one diff=one\nb.txt filter=t.w-o diff=two\n',
    ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`${name}.txt`, 'one\n'])),
  });
  const inner = repository({ '.gitattributes': '* filter=inner\n', 'd.txt': 'one\n' });
  git('-c', 'protocol.file.allow=always', 'submodule', 'add', inner.top, 'inner');
  const ran = join(tempFolder(), 'ran');
  const program = join(top, '.git/hooks/post-index-change');
  writeFileSync(program, `#!/bin/sh\necho ran >> '${ran}'\nexit 1\n`, { mode: 0o755 });
  const keys = [
    'core.fsmonitor',
    'core.pager',
    'diff.external',
    'diff.one.textconv',
    'diff.two.command',
    'filter.one.clean',
    'filter.t.w-o.process',
  ];
  for (const key of keys) git('config', key, program);
  git('config', 'filter.one.required', 'true');
  git('config', 'diff.submodule', 'diff');
  git('-C', 'inner', 'config', 'filter.inner.clean', program);
  for (const name of ['a.txt', 'b.txt', 'c.txt', 'inner/d.txt']) write(name, 'two\n');

  const index = readFileSync(join(top, '.git/index'));
  expect((await read(['git:diff', 'git:staged'])).text.match(/^\+two$/gm)).toHaveLength(3);
  expect(existsSync(ran)).toBe(false);
  expect(readFileSync(join(top, '.git/index'))).toEqual(index);
  expect(() => git('diff')).toThrow();
  expect(existsSync(ran)).toBe(true);

  appendFileSync(join(top, '.git/config'), `[filter "a=b"]\nclean = ${program}\n`);
  await expect(read(['git:diff'])).rejects.toThrow('a filter that cannot be switched off');
});

test('what is no diff is refused with the remedy', async () => {
  const workspace = { folders: [tempFolder({ git: 'one\ntwo\n' })], home: tempFolder() };
  await expect(listSources(['git:diff'], workspace, stored)).rejects.toThrow('needs a Git repository');
  await expect(listSources(['git:main'], workspace, stored)).rejects.toThrow('"run:git diff main"');
  expect((await listSources(['git:1-2'], workspace, stored)).sources).toMatchObject([{ lines: [1, 2] }]);
  await expect(listSources(['git:diff'], workspace, {} as Stored)).rejects.toThrow('Only files');
});
