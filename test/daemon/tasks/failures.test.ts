import { readFileSync } from 'node:fs';
import { createPatch } from 'diff';
import { describe, expect, test, vi, onTestFinished } from 'vitest';
import { newFailure } from '../../../electron/daemon/tasks/writing/failures.ts';
import { Pace } from '../../../electron/daemon/tasks/writing/pace.ts';

const failed = (output: string, exitCode = 1) => ({ passed: false, output, exitCode });
const edit = (label: string, old: string, content: string) => ({
  label,
  content,
  change: { diff: createPatch(label, old, content) },
});

describe('a check that failed before', () => {
  test.for([
    ['a.py:3:1: E501 line too long', 'b.py:9:5: F821 undefined name `log`'],
    ['./a.go:4:2: "os" imported and not used', './b.go:7:2: undefined: log'],
    ['sum: want 3, got 4', 'sum: want 7, got 8'],
    ['a.c:1: Fehler: »x« nicht deklariert', 'a.c:9: Fehler: »x« nicht deklariert'],
    ['测试 加法 不通过', '测试 减法 不通过'],
  ] as const)('with "%s" gains "%s"', ([old, gained]) => {
    expect(newFailure(failed(old), failed(old))).toBeUndefined();
    expect(newFailure(failed(old), failed(`${old}\n${gained}`))).toBe(gained);
  });

  test.for([
    ['Found 2 errors', 'Found 3 errors'],
    ['want [1,2], got [1,9]', 'want [1,2], got [8,9]'],
    ['✖ adds\n✔ halves', '✖ adds\n✖ halves'],
    ['FAIL adds\nFAIL halves\nFAIL doubles', 'FAIL adds\nFAIL subtracts'],
    ['a.py:1: undefined x\na.py:2: unused y', 'a.py:1: undefined log'],
  ] as const)('shows a new failure where %j becomes %j', ([old, now]) => {
    const edits = [edit('a.py', 'x\n', 'x\nlog\n')];
    expect(newFailure(failed(old), failed(now), { edits, again: failed(now) })).toBe(now.split('\n').at(-1));
  });

  test.for([
    ['a.ts(3,1): TS2304\nDone in 12ms', 'a.ts(9,4): TS2304\nDone in 1.4 s'],
    ['  3:1  error  no-undef', ' 14:1  error  no-undef'],
    ['  Datei "a.py", Zeile 3, in f', '  Datei "a.py", Zeile 4, in f'],
    ['10:15:02 <Job at 0x7f3a>', '10:15:09 <Job at 0x55c1>'],
    ['✖ adds\n  want 3\n✖ halves\n  want 1\n2 failed', '✔ adds\n✖ halves\n  want 1\n1 failed, 1 passed'],
  ] as const)('shows none where %j becomes %j', ([old, now]) => {
    expect(newFailure(failed(old), failed(now), { edits: [edit('a.py', 'x\n', '\nx\n')] })).toBeUndefined();
  });

  test('and says nothing shows a new failure by its exit code', () => {
    expect(newFailure(failed(''), failed('', 2))).toContain('ended with 2');
  });

  test('shows a new failure that has a chance part', () => {
    const run = (id: string) => failed(`old\nlost /tmp/${id}/x`);
    expect(newFailure(failed('old'), run('k3f'), { again: run('9zq') })).toBe('lost /tmp/k3f/x');
  });
});

describe('recorded runs', () => {
  const runs = JSON.parse(readFileSync('test/fixtures/check-runs.json', 'utf8')) as Record<string, string>;
  const compare = (before: string, after: string, ...edits: ReturnType<typeof edit>[]) =>
    newFailure(failed(runs[before]!), failed(runs[after]!), {
      edits,
      again: failed(runs[`${after}2`] ?? runs[after]!),
    });

  test('of pytest', () => {
    const code = 'def add(a, b):\n    return a + b\ndef half(n):\n    return n / n\n';
    const change = (content: string) => edit('calc.py', code, content);
    const mended = code.replace('n / n', 'n / 2');
    expect(compare('py-before', 'py-doc', change(code.replace('(n):', '(n):\n    """Halves."""')))).toBeUndefined();
    expect(compare('py-before', 'py-mended', change(mended))).toBeUndefined();
    expect(compare('py-before', 'py-swap', change(mended.replace('+', '-')))).toContain('assert -1 == 3');
  });

  test('of node --test', () => {
    expect(compare('js-before', 'js-doc')).toBeUndefined();
    expect(compare('js-before', 'js-mended')).toBeUndefined();
    expect(compare('js-before', 'js-second')).toMatch(/^\s+1: 0$/m);
  });

  test('of gcc, where an old failure has the new name', () => {
    const code = 'int f(void) {\n  return oldLog + missing;\n}\n';
    const renamed = edit('a.c', code, `/* Sums. */\n${code.replace('oldLog', 'logger')}`);
    expect(compare('c-before', 'c-ren', renamed)).toBeUndefined();
  });
});

describe('after a first run of 2 s', () => {
  function secondsBorne(output: string): number {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const first = new Pace();
    vi.advanceTimersByTime(2000);
    first.heard('running\n3 passed in 1.9s\n');
    const pace = new Pace(first.patience(600));
    pace.heard(output);
    let seconds = 0;
    for (; seconds < 600 && !pace.hangs.aborted; seconds++) vi.advanceTimersByTime(1000);
    return seconds;
  }

  test.for([
    ['ends as that did', 'running\n4 passed in 2.2s\n', 5],
    ['has printed as much', 'running\n1 failed\n', 70],
    ['is still at work', 'compiling\n', 600],
  ] as const)('the silence of a run that %s is borne for so long', ([, output, seconds]) => {
    expect(secondsBorne(output)).toBe(seconds);
  });
});
