import { expect, test } from 'vitest';
import { shareOf } from '../../electron/daemon/teams/providers/claude-cost.ts';
import { ToolRules } from '../../electron/daemon/teams/tools/rules.ts';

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

test.for(['rm x', 'ls && rm x', '/bin/rm x', 'A=1 rm x', 'sh -c "rm x"', 'echo $(rm x)', '(rm x)'])(
  'a disallowed command is refused under vibe: %j',
  (line) => {
    const rules = rulesOf([], ['Bash(rm:*)'], true);
    expect([line, 'rmdir x'].map((each) => passes(() => rules.checkCommand(each)))).toEqual([false, true]);
  },
);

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

test('a resumed conversation is charged its own share, however Claude Code counts', () => {
  const spent = (costUsd: number) => ({ promptTokens: costUsd * 1000, completionTokens: 0, costUsd });
  const marks = [spent(5), spent(7)];
  expect([2, 7, 9].map((stated) => shareOf(spent(stated), spent(2), marks).costUsd)).toEqual([2, 2, 2]);
});
