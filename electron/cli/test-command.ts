import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { run } from '../api/run.ts';
import { unlessThrown } from '../contract/errors.ts';
import { runMeaningHere } from '../contract/grant.ts';
import { parseJson } from '../contract/json.ts';
import { agrees, canAsk } from './confirm.ts';

const LOCK_FILES = {
  'pnpm-lock.yaml': 'pnpm test',
  'yarn.lock': 'yarn test',
  'bun.lock': 'bun run test',
  'bun.lockb': 'bun run test',
};

/** A file, what it must hold, and the command that it stands for. */
const SIGNS: [file: string, holds: RegExp, command: string][] = [
  ['Cargo.toml', /^/, 'cargo test'],
  ['go.mod', /^/, 'go test ./...'],
  ['pytest.ini', /^/, 'pytest'],
  ['conftest.py', /^/, 'pytest'],
  ['pyproject.toml', /\bpytest\b/, 'pytest'],
  ['setup.cfg', /\bpytest\b/, 'pytest'],
  ['tox.ini', /\bpytest\b/, 'pytest'],
  ['pom.xml', /^/, 'mvn test'],
  ['Makefile', /^test *:/m, 'make test'],
];

/** How the project that holds `folder` runs its tests. */
export function testCommandOf(folder: string): string | undefined {
  const read = (name: string): string | undefined =>
    unlessThrown(() => new TextDecoder().decode(readFileSync(join(folder, name))));
  const script = (parseJson(read('package.json') ?? '') as { scripts?: { test?: unknown } } | undefined)?.scripts?.test;
  // `npm init` writes one that only fails.
  if (typeof script === 'string' && !script.includes('no test specified'))
    return Object.entries(LOCK_FILES).find(([file]) => existsSync(join(folder, file)))?.[1] ?? 'npm test';
  const sign = SIGNS.find(([file, holds]) => existsSync(join(folder, file)) && holds.test(read(file) ?? ''));
  if (sign) return sign[2];
  return existsSync(join(folder, '.git')) || dirname(folder) === folder ? undefined : testCommandOf(dirname(folder));
}

/** Without the grant, the first edit that asks for a check is refused. It writes to stderr alone. */
export async function offerTestCommand(): Promise<void> {
  const value = testCommandOf(process.cwd());
  if (!value || (await run('grants.list', {})).some((grant) => grant.kind === 'run' && grant.value === value)) return;
  console.error(`Edits and generated files can be checked with \`${value}\`, which runs the code that a model wrote.`);
  console.error(runMeaningHere(await run('grants.noSandbox', {})));
  if (canAsk() && (await agrees('Allow clients and agents to run it, in any project?', false))) {
    await run('grants.add', { kind: 'run', value });
    console.error(`Allowed ${value}`);
  } else console.error(`To allow it: homeswarm allow run "${value}"`);
}
