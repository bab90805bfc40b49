import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rulesForCopy } from '../../../../electron/daemon/features/teams/format/tool-lists.ts';
import { priceOf } from '../../../../electron/daemon/features/teams/prices.ts';
import { shareOf } from '../../../../electron/daemon/features/teams/providers/claude-cost.ts';
import { ToolRules } from '../../../../electron/daemon/features/teams/tools/rules.ts';
import { tempFolder } from '../../../support/temp.ts';

const rulesOf = (allowed: string[], disallowed: string[] = [], vibe = false) =>
  new ToolRules({ name: 'a', allowed, disallowed, vibe, directories: ['/project'] });

function passes(check: () => void) {
  try {
    check();
    return true;
  } catch {
    return false;
  }
}

test('reading needs no approval, all else does, and disallowed wins under vibe too', () => {
  const offered = (rules: ToolRules) =>
    ['Read', 'Grep', 'Edit', 'Write', 'Bash', 'mcp__db__query', 'mcp__db__drop'].filter((tool) => rules.offers(tool));
  expect(offered(rulesOf([]))).toEqual(['Read', 'Grep']);
  expect(offered(rulesOf(['MultiEdit, Bash(ls:*)', 'mcp__db'], ['Grep', 'mcp__db__drop']))).toEqual([
    'Read',
    'Edit',
    'Bash',
    'mcp__db__query',
  ]);
  expect(offered(rulesOf(['Bash'], ['Bash', 'mcp__*', 'Write'], true))).toEqual(['Read', 'Grep', 'Edit']);
});

test.for([
  ['npm test', true],
  ['npm test -- --watch=false 2>&1', true],
  ['git status && npm test', true],
  ['npm testing', false],
  ['git status --short', false],
  ['npm test; touch x', false],
  ['npm test\ntouch x', false],
  ['npm test $(touch x)', false],
  ['npm test `touch x`', false],
  ['npm test > x', false],
] as const)('allowed commands: %j', ([line, allowed]) => {
  expect(passes(() => rulesOf(['Bash(npm test:*)', 'Bash(git status)']).checkCommand(line))).toBe(allowed);
});

test.for([
  'rm x',
  'ls && rm x',
  '/bin/rm x',
  'A=1 rm x',
  'sh -c "rm x"',
  'echo $(rm x)',
  '(rm x)',
  'if timeout 5 rm x; then ls; fi',
])('a disallowed command is refused under vibe: %j', (line) => {
  const rules = rulesOf([], ['Bash(rm:*)'], true);
  expect([line, 'rmdir x'].map((each) => passes(() => rules.checkCommand(each)))).toEqual([false, true]);
});

test('paths and hosts', () => {
  const rules = rulesOf(['Edit(docs/**)', 'WebFetch(domain:*.example.com)'], ['Edit(*.lock)', 'Read(./private/**)']);
  const may = (tool: string, path: string) => passes(() => rules.checkPath(tool, `/project/${path}`));
  expect([may('Edit', 'docs/a.md'), may('Write', 'docs/b/c.md'), may('Read', 'src/a.ts')]).toEqual([true, true, true]);
  expect([may('Edit', 'src/a.ts'), may('Write', 'docs/a.lock'), may('Read', 'private/a')]).toEqual([
    false,
    false,
    false,
  ]);
  const hosts = ['api.example.com', 'example.com.test'];
  expect(hosts.map((host) => passes(() => rules.checkHost(host)))).toEqual([true, false]);
});

/** A full path as Claude Code's rules have it on every system. */
const inRule = (path: string) => path.replace(/^(\w):/, '/$1').replaceAll('\\', '/');

test.for([
  ['Read(*.pem)', 'lib/keys/a.pem'],
  ['Read(**/a.pem)', 'app/a.pem'],
  ['Read(../lib/keys/**)', 'lib/keys/a.pem'],
  ['Read(../lib/keys)', 'lib/keys/a.pem'],
  ['Read(link/*.pem)', 'lib/keys/a.pem'],
  ['Read(/ROOT/app/link/)', 'lib/keys/a.pem'],
  ['Read(//**/*.pem)', 'app/a.pem'],
  ['Grep(Keys/**)', 'app/keys/a.pem'],
] as const)('%s hides %s', ([rule, path]) => {
  const root = tempFolder({ 'app/x': '', 'lib/keys/a.pem': '' });
  if (rule.includes('link')) symlinkSync(join(root, 'lib/keys'), join(root, 'app/link'), 'junction');
  const directories = [join(root, 'app'), join(root, 'lib')];
  const rules = new ToolRules({
    name: 'a',
    allowed: [],
    disallowed: [rule.replace('ROOT', inRule(root))],
    vibe: true,
    directories,
  });
  expect([path, 'app/x', 'lib/x'].map((each) => rules.hides(join(root, each)))).toEqual([true, false, false]);
});

test.each(['Read(/ROOT/shop/keys)', 'Read(/ROOT/shop/keys/*.txt)', 'Edit, Read(/ROOT/**/keys/**)'])(
  '%s hides the same files in a worktree',
  (rule) => {
    const [root, copy] = [tempFolder({ 'shop/keys/a.txt': '' }), tempFolder()];
    const disallowed = rulesForCopy([rule.replace('ROOT', inRule(root)), 'Read(//etc/**)'], join(root, 'shop'), copy);
    const rules = new ToolRules({ name: 'a', allowed: [], disallowed, vibe: true, directories: [copy] });
    expect(['keys/a.txt', 'a.txt'].map((each) => rules.hides(join(copy, each)))).toEqual([true, false]);
  },
);

test('rules hold for brackets in a command, a long command, a dotted tool and a host with a final dot', () => {
  const rules = rulesOf(
    [],
    ['Bash(echo (a) b)', 'Bash(* * * * * * x)', 'mcp__my.db__rows.drop', 'WebFetch(domain:a.test)'],
    true,
  );
  const lines = ['echo (a) b', `${'a '.repeat(15_000)}x`, `${'a '.repeat(15_000)}y`];
  expect(lines.map((line) => passes(() => rules.checkCommand(line)))).toEqual([false, false, true]);
  expect([rules.offers('mcp__my_db__rows_drop'), passes(() => rules.checkHost('a.test.'))]).toEqual([false, false]);
});

test('a price is that of the model itself, or unknown', () => {
  const models = [
    'us.anthropic.claude-sonnet-4-5-20250929-v1:0',
    'gpt-4o-2024-08-06',
    'gpt-4o-2024-05-13',
    'claude-opus-9',
    'opus-7b',
  ];
  expect(models.map((model) => priceOf(model)?.input)).toEqual([3, 2.5, 5, undefined, undefined]);
});

test('a resumed conversation is charged its own share, however Claude Code counts', () => {
  const spent = (costUsd: number) => ({ promptTokens: costUsd * 1000, completionTokens: 0, costUsd });
  const marks = [spent(5), spent(7)];
  expect([2, 7, 9].map((stated) => shareOf(spent(stated), spent(2), marks).costUsd)).toEqual([2, 2, 2]);
});
