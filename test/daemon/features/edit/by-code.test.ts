import { describe, expect, test } from 'vitest';
import { edited, marked } from './in-memory.ts';

const noModel = () => expect.unreachable('the model was asked about a site');

async function check(instruction: string, step, files: Record<string, string>, told: RegExp | '' = '') {
  const { before, after } = marked(files);
  expect(await edited(before, instruction, [step], noModel)).toEqual({
    files: after,
    told: told && expect.stringMatching(told),
  });
}

describe('a rename', () => {
  const rename = (old: string, next: string, files, more = {}, told?: RegExp) =>
    check(
      `Rename ${old} to ${next} ${more.in ?? ''}`,
      { kind: 'rename', names: [{ old, new: next }], ...more },
      files,
      told,
    );

  test('of a distinctive name reaches imports, exports and comments, but no path or longer name', () =>
    rename('get_title', 'title_of', {
      'a.py':
        '# See «get_title|title_of».\n__all__ = ["«get_title|title_of»"]\ndef «get_title|title_of»(): pass\ndef get_titles(): pass\n',
      'b.py': 'from a import «get_title|title_of»\nopen("docs/get_title.md")\nprint(f"{«get_title|title_of»()}")\n',
    }));

  test('of a plain function leaves words, locals and the methods of others, and names the doubtful', () =>
    rename(
      'parse',
      'read',
      {
        'util.js':
          '// We parse here: `«parse|read»`.\nfunction «parse|read»(text) {\n  return JSON.parse(text);\n}\nmodule.exports = { «parse|read» };\n',
        'b.js': "const util = require('./util');\nutil.«parse|read»('parse');\nconst f = (parse) => parse;\n",
      },
      { what: 'function' },
      /^util.js:3: this parse seems to be another one$/,
    ));

  test('of a local keeps the property that it gave its name to', () =>
    rename(
      'n',
      'count',
      {
        'a.js':
          'function f(«n|count», o) {\n  return { «n|n: count», m: o.n + `${«n|count»} n` };\n}\nfunction g(n) {\n  return n;\n}\n',
      },
      { what: 'variable', in: ['f'] },
    ));

  test('of a parameter reaches the calls that pass it by name', () =>
    rename(
      'size',
      'limit',
      { 'a.py': 'def take(«size|limit»):\n    return read(size=«size|limit»).size\n\ntake(«size|limit»=1)\n' },
      { what: 'variable', in: ['take'] },
    ));

  test("of one class's method leaves that of another", () =>
    rename(
      'run',
      'start',
      { 'a.py': 'class A:\n    def «run|start»(self): self.«run|start»()\nclass B:\n    def run(self): self.run()\n' },
      { what: 'method', in: ['A'] },
    ));

  test.for([
    [
      'a.go',
      'package a\n\n// «Len|Size» counts.\nfunc (l *List) «Len|Size»() int { return l.next.«Len|Size»() }\n',
      'Len',
      'Size',
    ],
    ['A.java', 'class A {\n  int «len|size»() { return «len|size»() + this.«len|size»(); }\n}\n', 'len', 'size'],
    [
      'a.rs',
      'impl A {\n    fn «len|size»(&self) -> u8 { self.«len|size»() + Self::«len|size»(self) }\n}\n',
      'len',
      'size',
    ],
    [
      'a.rb',
      'class A\n  def «len|size»\n    "len #{«len|size»}" + a.«len|size»\n  end\n  private :«len|size»\nend\n',
      'len',
      'size',
    ],
  ])('of a method in %s', ([name, text, old, next]) => rename(old!, next!, { [name!]: text }, { what: 'method' }));

  test('is refused where the new name is taken', () =>
    rename(
      'a',
      'b',
      { 'a.py': 'def f(a):\n    b = 1\n    return a + b\n' },
      { what: 'variable' },
      /b is already a name there/,
    ));

  test('is refused where a constant would be assigned to', () =>
    rename('var', 'const', { 'a.js': 'var a = 1;\na += 1;\n' }, {}, /the constant a would be assigned to/));

  test.for(['Rename the delete handler to onRemove', 'Rename the drop-down handler to onRemove, inline comments too'])(
    'loses nothing, whatever words it has: %s',
    (instruction) => {
      const others = Array.from({ length: 11 }, (_, index) => `function f${index}() {}\n`).join('');
      const step = { kind: 'rename', names: [{ old: 'handler', new: 'onRemove' }] };
      return check(instruction, step, { 'a.js': `function «handler|onRemove»() {}\n${others}` });
    },
  );
});

describe('a removal', () => {
  const remove = (targets: string[][], files, more = {}, told?: RegExp) =>
    check(
      `Remove it ${more.in ?? ''}`,
      { kind: 'remove', targets: targets.map(([what, find]) => ({ what, find })), ...more },
      files,
      told,
    );

  test.for(['Take out the console.log calls', 'Entferne die console.log-Aufrufe'])('of calls: %s', (instruction) =>
    check(
      instruction,
      { kind: 'remove', targets: [{ what: 'call', find: 'console.log()' }] },
      {
        'a.js':
          '«console.log(\n  ")",\n);\n|»\n// console.log is slow\nif (a)\n  «console.log(1);|{}»\ngo();\n«console.log(2); // Why.\n|»',
      },
    ),
  );

  test('of the only statement of a Python block leaves a pass', () =>
    remove([['call', 'print']], {
      'a.py': 'def f():\n    if a:\n«        print(1)\n        print(2)|        pass»\n    return 1\n',
    }));

  test('of a definition takes its comment, its decorators and one gap', () =>
    remove([['definition', 'old']], {
      'a.py': 'def a(): pass\n\n\n«# Old.\n@cache(\n    1,\n)\ndef old():\n    pass\n\n\n|»def b(): pass\n',
      'a.rb': 'class A\n  def a\n  end\n«\n  def old\n    1\n  end\n|»end\n',
      'a.go': 'package a\n«\n// old is old.\nfunc old() {\n}\n|»',
    }));

  test('of a definition that is still used is refused', () =>
    remove([['definition', 'old']], { 'a.js': 'function old() {}\nold();\n' }, {}, /old would be undefined/));

  test('of a comment takes its sentence, and no blank line', () =>
    remove([['comment', 'TODO']], {
      'a.py': 'a = 1\n\n# Adds.\n«# TODO: make it\n# quicker.\n|»# Then prints.\n\nb = "TODO"«  # todo|»\n',
      'a.js': '/**\n * Adds.\n« * TODO: more.\n|» */\nf(«/* TODO */ |»1);\n',
    }));

  test('of all comments spares licences and what tools read', () =>
    remove([['comment', '']], {
      'a.js': '#!/bin/node\n// Copyright Acme\n\n// eslint-disable-next-line\nf();« // Calls.|»\n«/* Old. */\n|»',
    }));

  test('of imports takes only those that are unused', () =>
    remove([['import', '']], {
      'a.py': '«import os\n|»from a import «b, |»c«, d|»\nfrom e import (\n«    f,\n|»    g,\n)\nprint(c, g)\n',
      'a.js': "import a«, { b }|» from 'a';\nimport «c, |»{ d } from 'c';\nimport 'e';\na(d);\n",
    }));

  test('of an import that is still used leaves it', () =>
    remove([['import', 'os']], { 'a.py': 'import os\nos.getcwd()\n' }, {}, /a.py:1: os is still used/));

  test('of a parameter reaches its calls, by name and by position', () =>
    remove(
      [['argument', 'loud']],
      {
        'a.py':
          'def run(a, «loud, |»b):\n    go(a«, loud=loud|»)\n\nrun(1, «True, |»2)\nrun(1, b=2«, loud=3|»)\nother(loud=1)\n',
      },
      { in: ['run'] },
    ));

  test('of a line takes what is under it', () =>
    remove(
      [
        ['line', 'cache:'],
        ['line', '@Slow'],
      ],
      {
        'a.yml': 'a: 1\n«cache:\n  b: 2\n|»c: 3\n',
        'A.java': 'class A {\n«  @Slow\n|»  void f() {\n  }\n}\n',
      },
    ));
});

describe('an insertion', () => {
  test('at the top comes after a shebang, once, with the line endings of the file', () =>
    check(
      'Start with `# (c) Acme`',
      { kind: 'insert', where: 'top', text: '# (c) Acme' },
      {
        'a.py': '\uFEFF#!/bin/python\r\n«|# (c) Acme\r\n»a = 1\r\n',
        'b.py': '# (c) Acme\nb = 1\n',
      },
    ));

  test('of an import goes in its place', () =>
    check(
      'Import re',
      { kind: 'insert', where: 'imports', text: 'import re' },
      {
        'a.py': 'import os\n«|import re\n»import sys\n\nimport yaml\n',
        'b.py': '"""Doc."""\n«|\nimport re\n»\nb = 1\n',
        'c.py': 'import re\n',
      },
    ));

  test('in a body comes after the docstring', () =>
    check(
      'Begin main with print()',
      { kind: 'insert', where: 'body', in: ['main'], text: 'print()' },
      {
        'a.py': 'def main():\n    """Doc."""\n«|    print()\n»    pass\ndef other():\n    pass\n',
      },
    ));

  test('at the end does not run into a last line', () =>
    check('End with dist', { kind: 'insert', where: 'end', text: 'dist' }, { 'a.txt': 'build«|\ndist»' }));
});

test('trailing blanks are trimmed, except inside a string', () =>
  check(
    'Trim trailing blanks',
    { kind: 'spacing', what: 'trailing' },
    { 'a.js': 'a();« \t|»\r\n«  |»\r\nb(`c \n`);\n' },
    /a.js:3: the blanks are part of a string/,
  ));

test('spaces become tabs', () =>
  check(
    'Indent with tabs',
    { kind: 'spacing', what: 'tabs' },
    { 'a.js': 'if (a) {\n«  |\t»/*\n«  |\t» */\n«    |\t\t»b();\n}\n' },
  ));
