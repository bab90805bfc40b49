import fc from 'fast-check';
import { applyPatch } from 'diff';
import { describe, expect, test } from 'vitest';
import { applyReplacements } from '../../../electron/daemon/workspace/writing/replacements.ts';
import { rewrittenFile } from '../../../electron/daemon/workspace/writing/rewrites.ts';
import { run as stage } from '../../../electron/daemon/workspace/writing/stage-job.ts';
import { describeSwaps } from '../../../electron/daemon/workspace/writing/swaps.ts';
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
        const { content, change } = await stage({ label: 'a.txt', instruction: 'add', original, edited });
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

test('spaces that creep into copied lines are dropped, unless the instruction is about them', () => {
  const original = 'a = "x y";  \nwait(1);\nb = 2 * 3;\nif (b)\n  go();\n';
  const written = 'a  = "x  y";\n// new\ndelay(1);\nb = 2  * 3; \nif (b)\n    go();\n';
  const reply = `\`\`\`js\n${written}\`\`\``;
  expect(rewrittenFile(reply, original, 'Rename wait')).toBe(
    'a = "x y";  \n// new\ndelay(1);\nb = 2 * 3;\nif (b)\n    go();\n',
  );
  expect(rewrittenFile(reply, original, 'Remove trailing whitespace')).toBe(written);
});

describe('an edit is refused', () => {
  const original = Array.from({ length: 12 }, (_, index) => `const value${index} = ${index};\n`).join('');
  const without = (count: number) =>
    original
      .split(/(?<=\n)/)
      .slice(count)
      .join('');
  test.for([
    ['Rename value0', without(1), 'drop content'],
    ['Rename value0', `${without(1)}// ... rest of the code unchanged\n`, 'not part of the file'],
    ['Rename deleteUser', without(6), 'drop content'],
    ['Remove value0', '', 'leave the file empty'],
    ['Remove value0', without(11), 'nearly all'],
    ['Rename value0', original.replace('= 3;', '= (3;'), 'no longer parse'],
  ])('%s: %j', async ([instruction, edited, reason]) => {
    expect(await stage({ label: 'a.js', instruction, original, edited })).toEqual({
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
    expect('refusal' in (await stage({ label, instruction: 'Write it', original: '', edited }))).toBe(isRefused);
  });

  test('but not for a removal that was asked for', async () => {
    expect(await stage({ label: 'a.js', instruction: 'Remove value0', original, edited: without(1) })).toHaveProperty(
      'content',
      without(1),
    );
  });
});

test('a change that was not asked for stands beside the one that was', async () => {
  const original = "var parse = require('../');\nparse(1, 2);\n\nparse(3);\n";
  const edited = "var args = require('args');\nargs(1);\n\nargs(3); // Done.\n";
  const staged = await stage({ label: 'a.js', instruction: 'Rename parse to args', original, edited });
  expect('swaps' in staged && describeSwaps(staged.swaps)).toBe(
    'Changes: `parse` to `args` ×3; `../` to `args`; removed `, 2`; added `// Done.`',
  );
  expect(describeSwaps([...'abcdefghij'])).toMatch(/; h; 2 others in the diff$/);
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
    runJob('stage', { label: path, instruction: 'remove', original, edited }, { seconds: 30, doing: '', remedy: '' });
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

test.for([
  ['Rename a. Do not remove anything.', true],
  ["Rename a, and don't add, delete or move lines", true],
  ['Rename a without dropping comments', true],
  ['Tidy up by removing b', false],
  ['Tidy up, dropping b', false],
  ["Don't touch a, remove b", false],
  ['If b is never used, delete it', false],
] as const)('only an instruction that asks for a removal allows one: %s', async ([instruction, isRefused]) => {
  const staged = await stage({ label: 'a.js', instruction, original: 'a();\nb();\nc();\n', edited: 'a();\nc();\n' });
  expect('refusal' in staged).toBe(isRefused);
});

test.for([
  ['Rename b. Do not change the formatting.', true],
  ['Rename b, and keep the indentation and spacing', true],
  ['Rename b to formatDate', true],
  ['Rename b in this namespace', true],
  ['Rename alignItems in styles', true],
  ['Keep the names and fix the indentation', false],
  ["Don't change names but reformat", false],
] as const)('only an instruction that asks for new spacing lets an indent move: %s', ([instruction, isRefused]) => {
  const rewrite = (): string =>
    rewrittenFile('```\nif a:\n    d()\nc()\n```', 'if a:\n    b()\n    c()\n', instruction, 'a.py');
  if (isRefused) expect(rewrite).toThrow('indentation of line 3');
  else expect(rewrite).not.toThrow();
});

test('a comment that leaves a JSON file excuses no new error', async () => {
  const request = {
    label: 'tsconfig.json',
    instruction: 'Remove the comments',
    original: '{\n// c\n"a": 1,\n"b": 2\n}\n',
  };
  expect(await stage({ ...request, edited: '{\n"a": 1\n"b": 2\n}\n' })).toEqual({
    refusal: expect.stringContaining('CommaExpected'),
  });
  expect(await stage({ ...request, edited: '{\n"a": 1,\n"b": 2\n}\n' })).toHaveProperty('content');
});

test('a declaration file may have a constant with no value', async () => {
  const request = { instruction: 'Declare version', original: '', edited: 'export const version: string;\n' };
  expect(await stage({ ...request, label: 'index.d.ts' })).toHaveProperty('content');
  expect(await stage({ ...request, label: 'index.ts' })).toHaveProperty('refusal');
  expect(await stage({ ...request, label: 'index.d.ts', edited: 'export const a: ;\n' })).toHaveProperty('refusal');
});

test('a line that already read like a placeholder can be edited', async () => {
  const request = { label: 'a.js', instruction: 'Rename oldLog', original: "oldLog('Waiting... 3 remaining');\n" };
  expect(await stage({ ...request, edited: "log('Waiting... 3 remaining');\n" })).toHaveProperty('content');
  expect(await stage({ ...request, edited: '// ... 3 remaining\n' })).toHaveProperty('refusal');
});
