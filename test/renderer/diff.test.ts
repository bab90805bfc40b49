import { createPatch } from 'diff';
import { expect, test } from 'vitest';
import { hunksOf, painted, sideBySide } from '../../renderer/ui/diff.ts';

const linesOf = (before: string, after: string, name = 'a') => hunksOf(createPatch(name, before, after))[0]!.lines;
const marksOf = (before: string, after: string) =>
  painted(linesOf(before, after), '').map(({ pieces }) =>
    pieces.map(({ text, isMarked }) => (isMarked ? `[${text}]` : text)).join(''),
  );

test('lines are numbered on both sides, also when they look like headers or end in CRLF', () => {
  expect(linesOf('a\r\n-- b\r\nc', 'a\r\n++ b\r\n@@ -1 +1 @@\r\nc', 'odd\nname')).toEqual([
    { kind: 'same', text: 'a', before: 1, after: 1 },
    { kind: 'removed', text: '-- b', before: 2 },
    { kind: 'added', text: '++ b', after: 2 },
    { kind: 'added', text: '@@ -1 +1 @@', after: 3 },
    { kind: 'same', text: 'c', before: 3, after: 4, isUnended: true },
  ]);
  expect(linesOf('', 'new\n')).toEqual([{ kind: 'added', text: 'new', after: 1 }]);
});

test('lines that only have signs are shown without numbers', () => {
  expect(hunksOf(' {\n+  "a": 1\n }')[0]!.lines.map(({ kind, after }) => [kind, after])).toEqual([
    ['same', undefined],
    ['added', undefined],
    ['same', undefined],
  ]);
  expect(hunksOf('')).toEqual([]);
});

test('the changed words are marked, across lines too, but not in a line that was rewritten', () => {
  expect(marksOf('get(user, 1);\n', 'load(user, 2);\n')).toEqual(['[get](user, [1]);', '[load](user, [2]);']);
  expect(marksOf('send(order, now);\n', 'send(order,\nlater);\n')).toEqual([
    'send(order,[ now]);',
    'send(order,',
    '[later]);',
  ]);
  expect(marksOf('first thing here\n', 'nothing alike whatsoever\n')).toEqual([
    'first thing here',
    'nothing alike whatsoever',
  ]);
});

test('side by side, a line faces the one that replaces it', () => {
  const rows = sideBySide(painted(linesOf('a\nb\n', 'a\nc\nd\n'), ''));
  expect(rows.map((row) => row.map((line) => line?.text))).toEqual([
    ['a', 'a'],
    ['b', 'c'],
    [undefined, 'd'],
  ]);
});
