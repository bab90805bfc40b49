import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lineOf, wordsOf } from '../../../../electron/contract/command-line.ts';
import { visibly } from '../../../../electron/contract/grant.ts';
import { KINDS } from '../../../../electron/daemon/workspace/grants/kinds.ts';
import { whyProtected } from '../../../../electron/daemon/workspace/grants/protected-files.ts';
import { refuseBatchTricks } from '../../../../electron/platform/processes/start-program.ts';

test('any words survive being written as a line', () => {
  const word = fc.string({ unit: fc.constantFrom(...' \n"\'\\;&|<>`$()=aé') });
  fc.assert(
    fc.property(fc.array(word), (args) => void expect(wordsOf(lineOf(['x', ...args]))).toEqual(['x', ...args])),
    { seed: 1, numRuns: 500 },
  );
});

test.for([
  ['npm test', 'npm test -- --run a.test.ts', true],
  ['npm test', 'npm  "test"', true],
  ['npm test', 'npm testing', false],
  ['npm test', './npm test', false],
  ['npm test', 'npm test --script-sh=./x', false],
  ['npm', 'npm exec thing', false],
  ['git log', 'git log -c --pretty=oneline', true],
  ['git diff', 'git diff --check --exit-code', true],
  ['git', 'git -c core.pager=x log', false],
  ['git', 'git config alias.x !y', false],
  ['git fetch', 'git fetch --upload-p=x', false],
  ['git grep', 'git grep -iOx word', false],
  ['find', 'find . -name "*.ts"', true],
  ['find', 'find . -exec x {} +', false],
  ['rg', 'rg --pre x word', false],
  ['tar', 'tar -tf a.tar --to-com=x', false],
  ['make test', 'make test SHELL=x', false],
  ['node', 'node -pe 1', false],
  ['python3', 'python3 -Ic pass', false],
  ['python3 -m pytest', 'python3 -m pytest -m slow', true],
  ['/usr/bin/env', '/usr/bin/env x', false],
  ['npx -y', 'npx -y thing', false],
  ['npx.cmd', 'npx.cmd thing', false],
  ['npx eslint', 'npx eslint src', true],
  ['find . -exec x {} +', 'find . -exec x {} +', true],
] as const)('a grant to run %s covers %s: %s', ([granted, wanted, covered]) => {
  expect(KINDS.run.covers(granted, wanted)).toBe(covered);
});

test.for(['a; b', 'a && b', 'a | b', 'a > b', 'a `b`', 'a $(b)', 'a\nb', 'A=1 a', ' '])('%j needs a shell', (line) => {
  expect(() => wordsOf(line)).toThrow('needs a shell');
});

test.for(["C:\\Users\\O'Brien\\tool.exe run", 'npm test -- -t "a b'])('%j has a quote that is not closed', (line) => {
  expect(() => wordsOf(line)).toThrow('not closed');
});

test('a batch file is not given what cmd.exe would read again', () => {
  expect(() => refuseBatchTricks('C:\\npm.CMD', ['test', '" & calc'])).toThrow('batch file');
  expect(() => refuseBatchTricks('C:\\git.exe', ['100%'])).not.toThrow();
});

test.for([
  ['HTTPS://Example.com/', 'example.com', true],
  ['example.com', 'example.com:8080', true],
  ['example.com', 'example.com.evil.test', false],
  ['example.com', 'www.example.com', false],
  ['*.example.com', 'a.b.example.com', true],
  ['*.example.com', 'notexample.com', false],
  ['localhost:3000', 'localhost:3001', false],
  ['localhost:3000', 'localhost', false],
  ['example.com:443', 'example.com', true],
  ['bücher.example', 'xn--bcher-kva.example', true],
  ['[::1]:80', '[::1]:8080', false],
] as const)('a grant to fetch from %s covers %s: %s', ([granted, wanted, covered]) => {
  expect(KINDS.fetch.covers(KINDS.fetch.normalise(granted), wanted)).toBe(covered);
});

test.for(['*', '*.', 'a b', 'me@example.com', 'ftp://example.com', 'ex*.com'])('%s is not a host', (given) => {
  expect(() => KINDS.fetch.normalise(given)).toThrow('is not a host');
});

test('secrets are protected from reading, and what other programs run from writing', () => {
  const workspace = { folders: ['/me/.claude/shop'], home: '/me/.homeswarm' };
  const isProtected = (access: 'read' | 'write') => (path: string) =>
    whyProtected(workspace, `/me/.claude/shop/${path}`, access) !== undefined;
  const secrets = ['.env', 'a/.ENV.local', '.env.', '.env::$DATA', 'id_rsa'];
  secrets.push('terraform.tfstate.1700000000.backup', 'a.tfvars.json', 'secrets.prod.yml', '.env copy', '.secrets');
  const scripts = ['package.json', '.husky/pre-commit', '.github/workflows/a.yml', 'Makefile', '.claude/settings.json'];
  const all = [...secrets, ...scripts, 'src/a.ts', '.env.example', 'docs/make.md', 'src/secrets.ts'];
  expect(all.filter(isProtected('read'))).toEqual(secrets);
  expect(all.filter(isProtected('write'))).toEqual([...secrets, ...scripts]);
});

test('a request cannot hide a part of itself', () => {
  expect(visibly('ls \u202Egnp.sh\nrm é')).toBe('ls \\u{202e}gnp.sh\\u{a}rm é');
});
