import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testCommandOf } from '../../electron/cli/test-command.ts';
import { newSwarm } from '../support/swarm.ts';
import { tempFolder } from '../support/temp.ts';

const withScript = (test: string) => ({ 'package.json': `\uFEFF${JSON.stringify({ scripts: { test } })}` });

test.for<[Record<string, string>, string | undefined]>([
  [withScript('vitest run'), 'npm test'],
  [{ ...withScript('jest'), 'pnpm-lock.yaml': '' }, 'pnpm test'],
  [withScript('echo "Error: no test specified" && exit 1'), undefined],
  [{ 'package.json': '{', 'go.mod': 'module a' }, 'go test ./...'],
  [{ 'pyproject.toml': '[tool.pytest.ini_options]' }, 'pytest'],
  [{ Makefile: 'all:\n\tcc a.c\n' }, undefined],
])('the tests of %j run with %s', ([files, command]) => {
  expect(testCommandOf(join(tempFolder({ ...files, '.git/HEAD': '', 'src/a': '' }), 'src'))).toBe(command);
});

test("connecting a client offers the project's test script, and allows nothing unasked", async () => {
  const { cli, run } = newSwarm(withScript('vitest run'));
  expect((await cli(['clients', 'add', 'cursor'])).stderr).toContain('homeswarm allow run "npm test"');
  expect(await run('grants.list', {})).toEqual([]);
  await run('grants.add', { kind: 'run', value: 'npm test' });
  expect((await cli(['clients', 'add', 'cursor'])).stderr).toBe('');
});
