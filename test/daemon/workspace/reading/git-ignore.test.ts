import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { run } from '../../../../electron/daemon/workspace/reading/glob-job.ts';
import { tempFolder } from '../../../support/temp.ts';

afterEach(() => vi.unstubAllEnvs());

const git = (folder: string, ...args: string[]) =>
  execFileSync('git', ['-C', folder, '-c', 'user.name=a', '-c', 'user.email=a@b', ...args], {
    stdio: 'pipe',
  }).toString();

function add(folder: string, files: Record<string, string>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

function repository(files: Record<string, string>) {
  const home = tempFolder({ '.config/git/ignore': '*.global\n' });
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, home);
  vi.stubEnv('XDG_CONFIG_HOME', undefined);
  const folder = tempFolder();
  git(folder, 'init');
  add(folder, files);
  return folder;
}

async function listed(base: string) {
  const { files } = await run({ workspace: { folders: [base], home: tempFolder() }, base, pattern: '**' });
  return files.map(({ label }) => label).sort();
}

const byGit = (folder: string) =>
  git(folder, 'ls-files', '-z', '--others', '--exclude-standard').split('\0').filter(Boolean).sort();

const NAMES = ['a.txt', 'a.global', 'kept.global', 'a.excluded', 'top.txt', 'build/a.txt', 'deep/top.txt', 'x/y.txt'];
const inEach = (...folders: string[]) =>
  Object.fromEntries(folders.flatMap((folder) => NAMES.map((name) => [folder + name, 'text'])));

test('a folder leaves out what Git does, also where it is only a part of the repository', async () => {
  const folder = repository({
    ...inEach('', 'app/', 'app/[id]/', '#1/'),
    '.git/info/exclude': '*.excluded\n',
    '.gitignore': '\uFEFFbuild/\r\n!kept.global\r\n# a.txt\r\n',
    'app/.gitignore': '!build/\n/top.txt\nx/y.txt\n',
    'app/[id]/.gitignore': 'a.txt  \ndeep/\n',
    '#1/.gitignore': '*\n!top.txt\n',
  });
  expect(byGit(folder)).toContain('app/build/a.txt');
  for (const part of [folder, join(folder, 'app')]) expect(await listed(part)).toEqual(byGit(part));
});

test("a worktree heeds its repository's list, and the file that the repository's config names", async () => {
  const folder = repository({ '.git/info/exclude': '*.excluded\n', mine: 'top.txt\n' });
  git(folder, 'config', 'core.excludesFile', join(folder, 'mine'));
  git(folder, 'commit', '--allow-empty', '-m', 'First');
  const worktree = join(tempFolder(), 'work');
  git(folder, 'worktree', 'add', worktree);
  add(worktree, inEach(''));
  expect(await listed(worktree)).toEqual(['a.global', 'a.txt', 'build/a.txt', 'kept.global', 'x/y.txt']);
});

test('a project that a repository around it ignores whole is still read', async () => {
  const folder = repository({ '.gitignore': '*\n', 'shop/a.txt': 'text', 'shop/b.txt': '', 'shop/.gitignore': 'b.*' });
  expect(await listed(join(folder, 'shop'))).toEqual(['.gitignore', 'a.txt']);
});

test('without git, the usual place of the global list holds', async () => {
  const folder = repository({ 'a.txt': 'text', 'a.global': 'text' });
  vi.stubEnv('PATH', tempFolder());
  expect(await listed(folder)).toEqual(['a.txt']);
});
