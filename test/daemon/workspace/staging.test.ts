import fc from 'fast-check';
import { applyPatch } from 'diff';
import { describe, expect, test } from 'vitest';
import { applyReplacements } from '../../../electron/daemon/workspace/writing/replacements.ts';
import { run as stage } from '../../../electron/daemon/workspace/writing/stage-job.ts';
import { usualProgramFolders } from '../../../electron/platform/processes/search-path.ts';
import { runJob } from '../../../electron/platform/workers/run-job.ts';

test('an edit of one line leaves every other byte alone, and its diff applies', async () => {
  const line = fc.tuple(fc.lorem({ maxCount: 3 }), fc.constantFrom('\n', '\r\n'));
  await fc.assert(
    fc.asyncProperty(
      fc.array(line, { minLength: 1 }),
      fc.nat(),
      fc.constantFrom('', '\uFEFF'),
      fc.constantFrom('', 'end'),
      async (lines, pick, bom, last) => {
        const at = pick % lines.length;
        const texts = lines.map(([text], index) => `${index} ${text}`);
        const original = bom + lines.map(([, ending], index) => texts[index] + ending).join('') + last;
        const edited = `${texts.with(at, `${texts[at]} é!`).join('\n')}\n${last}`;
        const { content, change } = await stage({ label: 'a.txt', mayRemove: false, original, edited });
        const withoutEnding = (text: string) =>
          text.replace(new RegExp(`(?<=^\uFEFF?${texts[at]})( é!)?\r?\n`, 'm'), '|');
        expect(withoutEnding(content)).toBe(withoutEnding(original));
        expect([
          change.added,
          change.removed,
          applyPatch(original, change.diff, { autoConvertLineEndings: false }),
        ]).toEqual([1, 1, content]);
      },
    ),
    { seed: 6 },
  );
});

describe('an edit is refused', () => {
  const original = Array.from({ length: 12 }, (_, index) => `const value${index} = ${index};\n`).join('');
  const without = (count: number) =>
    original
      .split(/(?<=\n)/)
      .slice(count)
      .join('');
  test.for([
    [false, without(1), 'drop content'],
    [false, `${without(1)}// ... rest of the code unchanged\n`, 'not part of the file'],
    [true, '', 'leave the file empty'],
    [false, original.replace('= 3;', '= (3;'), 'no longer parse'],
  ])('%s: %j', async ([mayRemove, edited, reason]) => {
    expect(await stage({ label: 'a.js', mayRemove, original, edited })).toEqual({
      refusal: expect.stringContaining(reason!),
    });
  });

  test.for([
    ['a.js', 'const { a, ...rest } = b;', false],
    ['a.js', 'f({\n  ...existing.options,\n  ...other\n});', false],
    ['a.js', '// ...existing code...', true],
    ['a.js', '// ...rest', true],
    ['a.js', '// rest unchanged', true],
    ['a.py', '# (Remaining functions stay the same)', true],
    ['a.html', '<!-- existing code here -->', true],
    ['a.md', '[Other sections omitted for brevity]', true],
    ['a.js', '// Other keys are unchanged by this call.', false],
    ['a.md', 'The rest is unchanged.', false],
    ['a.md', '## Unchanged', false],
    ['a.md', '```sh\nnpm test\n```', false],
    ['a.md', '```markdown\n# Title\n```', true],
    ['a.txt', '```\nwords\n```', true],
  ] as const)('for a placeholder, and not for its like in %s: %j', async ([label, edited, isRefused]) => {
    expect('refusal' in (await stage({ label, mayRemove: false, original: '', edited }))).toBe(isRefused);
  });

  test('but not for a removal of text that the writer named', async () => {
    expect(await stage({ label: 'a.js', mayRemove: true, original, edited: without(1) })).toHaveProperty(
      'content',
      without(1),
    );
  });
});

test('a name that an edit leaves undefined is told', async () => {
  const original = 'import { a } from "a";\na(window.b);\n';
  const staged = await stage({ label: 'a.js', mayRemove: true, original, edited: 'a(window.b, c);\n' });
  expect(staged).toHaveProperty('undefinedNames', ['a', 'c']);
});

test.for([
  ['a.ts', 'const a = <T,>(x: T): T => x;', 'const a: = 1;'],
  ['a.tsx', 'const a = <b>{1 as number}</b>;', 'const a = <b>;'],
  ['flow.js', 'function f(a: number) {}', 'function f(a: number) {{'],
  ['a.json', '{"a": 1}', '{"a": 1,}'],
  ['a.yml', 'a: [1]', 'a: [1'],
  ['a.toml', 'a = 1', 'a = '],
  ['a.py', 'def f(x):\n    return x\n', 'def f(x)\n    return x\n'],
  ['indent.py', 'def f():\n    a()\n    b()\n  # c\nd(); e()\n', 'def f():\n    a()\nb()\n    c()\n'],
  ['generator.py', 'f(a for a, b in c)\n', 'f(a for a, b in c, d=1)\n'],
  ['a.go', 'package a\nfunc f() {}\n', 'package a\nfunc f( {}\n'],
  ['a.rs', 'fn f() {}', 'fn f() {'],
  ['A.java', 'class A { int a; }', 'class A { int a }'],
  ['a.c', 'int f() { return 1; }', 'int f() { return 1;'],
  ['a.css', 'a { color: red }', 'a { color: red'],
  ['a.php', '<?php f(1);', '<?php f(1;'],
  ['A.CS', 'class A { string s = "}"; }', 'class A {'],
])('a syntax error in %s is caught, unless it was there before', async ([path, good, bad]) => {
  // Through the built worker, since a parser that fails to load there would pass everything.
  const staged = (original, edited) =>
    runJob('stage', { label: path, mayRemove: true, original, edited }, { seconds: 30, doing: '', remedy: '' });
  expect(await staged(good, bad)).toEqual({ refusal: expect.stringContaining('no longer parse') });
  expect(await staged(bad, good)).toHaveProperty('content');
  expect(await staged(bad, `\n${bad}`)).toHaveProperty('content');
});

test('replacements take whole words, literal text and loose spacing, and never act on each other', () => {
  expect(applyReplacements('id valid id', [{ find: 'id', replace: '$&' }])).toBe('$& valid $&');
  expect(
    applyReplacements('aa bb', [
      { find: 'aa', replace: 'bb' },
      { find: 'bb', replace: 'aa' },
    ]),
  ).toBe('bb aa');
  expect(applyReplacements('\tif (a)\n\t\tgo();', [{ find: '  if (a) go();', replace: '  run();' }])).toBe('\trun();');
  expect(applyReplacements('  rate = 1\nthis.rate = 1.5', [{ find: 'rate = 1', replace: 'rate = 2' }])).toBe(
    '  rate = 2\nthis.rate = 1.5',
  );
  expect(() =>
    applyReplacements('aa aa', [
      { find: 'aa', replace: 'b' },
      { find: 'aa', replace: 'c' },
    ]),
  ).toThrow('two replacements');
  expect(() => applyReplacements('a', [{ find: 'missing', replace: '' }])).toThrow('is not in the file');
  expect(() => applyReplacements('}}', [{ find: '}', replace: '' }])).toThrow('several places');
});

test('a replacement that is indented as wrongly as its find gets the indentation of the file', () => {
  const text = 'for x in xs:\n    if x:\n        old(x)\n        save(x)\n';
  for (const indent of ['', '  ']) {
    const find = `${indent}old(x)\n${indent}save(x)`;
    expect(applyReplacements(text, [{ find, replace: find.replace('old', 'new') }])).toBe(text.replace('old', 'new'));
  }
  expect(applyReplacements(text, [{ find: 'if x:\n  old(x)', replace: 'if x:\n  a()\nelse:\n  old(x)' }])).toContain(
    '    if x:\n        a()\n    else:\n        old(x)\n',
  );
  expect(() => applyReplacements(text, [{ find: 'if x:\nold(x)', replace: 'if x:\nnew(x)' }])).toThrow('indent');
});

test('a word does not end at an accent, in scripts that have spaces', () => {
  const replaced = (text: string, find: string) => applyReplacements(text, [{ find, replace: 'X' }]);
  expect(replaced('ann année ann\u0303', 'ann')).toBe('X année ann\u0303');
  expect(replaced('café cafés', 'café')).toBe('X cafés');
  expect(replaced('调用log函数', 'log')).toBe('调用X函数');
});

test('an edit inside a longer one is dropped only when that makes it too', () => {
  const inner = { find: 'oldValue', replace: 'value' };
  const within = (replace: string) => applyReplacements('f(oldValue);', [{ find: 'f(oldValue);', replace }, inner]);
  expect(within('g(value);')).toBe('g(value);');
  expect(() => within('g(oldValue);')).toThrow('overlap');
});

test('a replacement brings no line endings of its own', () => {
  expect(applyReplacements('aa\n', [{ find: 'aa', replace: 'aa\r\nbb' }])).toBe('aa\nbb\n');
});

test("npm is looked for where each system's installers put it", () => {
  expect(usualProgramFolders('win32', 'C:\\Users\\u', {})).toEqual(
    expect.arrayContaining(['C:\\Program Files\\nodejs', 'C:\\Users\\u\\AppData\\Roaming\\npm']),
  );
  expect(usualProgramFolders('darwin', '/Users/u', {})).toEqual(
    expect.arrayContaining(['/opt/homebrew/bin', '/usr/local/bin', '/Users/u/.volta/bin']),
  );
});

test('a comment that leaves a JSON file excuses no new error', async () => {
  const request = {
    label: 'tsconfig.json',
    mayRemove: true,
    original: '{\n// c\n"a": 1,\n"b": 2\n}\n',
  };
  expect(await stage({ ...request, edited: '{\n"a": 1\n"b": 2\n}\n' })).toEqual({
    refusal: expect.stringContaining('CommaExpected'),
  });
  expect(await stage({ ...request, edited: '{\n"a": 1,\n"b": 2\n}\n' })).toHaveProperty('content');
});

test('a declaration file may have a constant with no value', async () => {
  const request = { mayRemove: false, original: '', edited: 'export const version: string;\n' };
  expect(await stage({ ...request, label: 'index.d.ts' })).toHaveProperty('content');
  expect(await stage({ ...request, label: 'index.ts' })).toHaveProperty('refusal');
  expect(await stage({ ...request, label: 'index.d.ts', edited: 'export const a: ;\n' })).toHaveProperty('refusal');
});

test('a line that already read like a placeholder can be edited', async () => {
  const request = { label: 'a.js', mayRemove: false, original: "oldLog('Waiting... 3 remaining');\n" };
  expect(await stage({ ...request, edited: "log('Waiting... 3 remaining');\n" })).toHaveProperty('content');
  expect(await stage({ ...request, edited: '// ... 3 remaining\n' })).toHaveProperty('refusal');
});
