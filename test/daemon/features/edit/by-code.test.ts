import { describe, expect, test } from 'vitest';
import { run } from '../../../../electron/daemon/features/edit/sites/sites-job.ts';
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

  test.for([
    [
      'a Rust local, in a format string and a struct',
      'name',
      'variable',
      ['f'],
      'a.rs',
      'fn f(«name|next»: u8) -> P {\n    println!("{«name|next»:?} {{name}} name");\n    P { «name|name: next» }\n}\n',
    ],
    [
      'a Rust field, and not its getter',
      'pre',
      'field',
      ['V'],
      'a.rs',
      'struct V {\n    «pre|next»: u8,\n}\nimpl V {\n    fn pre(&self) -> u8 { self.«pre|next» }\n}\nfn f(pre: u8) -> V {\n    V { «pre|next: pre» }\n}\n',
    ],
    [
      'a Rust type, in a type and a pattern',
      'Pos',
      'class',
      [],
      'a.rs',
      'enum «Pos|next» { A }\nenum E {\n    At(«Pos|next»),\n}\nfn f(p: u8) {\n    match p {\n        «Pos|next»::A => 1,\n    }\n}\n',
    ],
    [
      'a Rust function that a local is named after',
      'dot',
      'function',
      [],
      'a.rs',
      'fn «dot|next»() {}\nfn f() {\n    let dot = «dot|next»();\n    g(dot);\n}\n',
    ],
    [
      'a Java field, and not its getter, a parameter or a loop variable',
      'maxSize',
      'field',
      [],
      'A.java',
      'class A {\n  int «maxSize|next»;\n  A(int maxSize) { this.«maxSize|next» = maxSize; }\n  int maxSize() {\n    for (int maxSize = 0; ; ) {}\n    return «maxSize|next»;\n  }\n}\n',
    ],
    [
      'a Go variable that a block hides',
      'n',
      'variable',
      [],
      'a.go',
      'package a\n\nvar «n|next» = 1\n\nfunc f() int {\n\tif true {\n\t\tn := «n|next»\n\t\tg(n)\n\t}\n\treturn «n|next»\n}\n',
    ],
    [
      'a Python class, in quoted hints and default values',
      'Node',
      'class',
      [],
      'a.py',
      'class «Node|next»: pass\ndef f(a: "list[«Node|next»]", Node=«Node|next»): return Node, "Node"\n',
    ],
    [
      'a Python field, and not the parameter that sets it',
      'max_size',
      'field',
      [],
      'a.py',
      'class A:\n    def __init__(self, max_size):\n        self.«max_size|next» = max_size\nA(max_size=1)\n',
    ],
    [
      'a Ruby parameter',
      'name',
      'variable',
      ['f'],
      'a.rb',
      'def f(«name|next»)\n  @name = «name|next» + b.name\n  g(name: «name|next»)\nend\ndef g(name:)\n  name\nend\n',
    ],
    ['a Ruby instance variable', '@a', 'field', [], 'a.rb', 'def f\n  «@a|next» = 1\nend\ndef g\n  «@a|next»\nend\n'],
    [
      'a Ruby method, and not its predicate',
      'ok',
      'method',
      [],
      'a.rb',
      'class A\n  def «ok|next»\n    ok? || «ok|next»\n  end\nend\n',
    ],
  ] as const)('of %s', ([, old, what, scopes, name, text]) =>
    rename(old, 'next', { [name]: text }, { what, in: scopes }),
  );

  test.for([
    [
      'a method of another type',
      'total',
      'method',
      'A.java',
      'class A {\n  int «total|next»(A a, Cart<A> b) { return a.«total|next»() +\n b.total(); }\n}\n',
    ],
    [
      'what may be a method of a built-in',
      'get',
      'method',
      'a.py',
      'class Cache:\n    def «get|next»(self): cache.«get|next»()\noptions.get(1)\n',
    ],
    ["a library's keyword", 'size', 'field', 'a.py', 'class A:\n    «size|next»: int\nread(size=A(«size|next»=1))\n'],
    [
      'a string that may look it up',
      'size',
      'field',
      'a.py',
      'class A:\n    «size|next»: int\ngetattr(A.«size|next», "size")\n',
    ],
  ])('leaves and names %s', ([, old, what, name, text]) =>
    rename(old!, 'next', { [name!]: text }, { what }, /^\S+:3: this \w+ seems to be another one$/),
  );

  test("leaves and names a library's function of the same name", () =>
    rename(
      'join',
      'glue',
      {
        'a.js': 'export function «join|glue»() {}\n',
        'b.js': "import { join } from 'node:path';\n",
        'c.js': "import { «join|glue» } from './a.js';\n",
      },
      { what: 'function' },
      /^b.js:1: this join/,
    ));

  test("leaves and names the standard library's names and an object's keys", async () => {
    const told = /^a.\w+:3: this \w+ seems to be another one$/;
    await rename(
      'Error',
      'Fault',
      { 'a.rs': 'struct «Error|Fault»;\n\nimpl std::error::Error for «Error|Fault» {}\n' },
      {},
      told,
    );
    await rename(
      'is_empty',
      'blank',
      { 'a.rs': 'impl A {\n    fn «is_empty|blank»(&self) {\n        self.all.is_empty()\n    }\n}\n' },
      { what: 'method' },
      told,
    );
    await rename(
      'url',
      'link',
      { 'a.js': 'class A {\n  f(url) {\n    g({ url }, { url: this.«url|link» });\n  }\n  «url|link» = 1;\n}\n' },
      { what: 'field' },
      told,
    );
  });

  test('of a Rust function leaves its module, and of a variant reaches its paths', async () => {
    await rename('lex', 'scan', { 'a.rs': 'mod lex;\nfn «lex|scan»() { lex::go() }\n' }, { what: 'function' });
    await rename('Exact', 'Same', { 'a.rs': 'enum Op {\n    «Exact|Same»,\n}\nfn f() { g(Op::«Exact|Same») }\n' });
  });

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

  test('of calls takes a one-line body, a block and an attribute', () =>
    remove([['call', 'log']], {
      'a.js': 'if (a) «log(1);|{}»\ngo();\n',
      'a.py': 'if a: «log(1)|pass»\n',
      'a.rb': 'def f\n«  log do\n    1\n  end\n  log 1,\n    2\n|»  3\nend\n',
      'a.rs': 'fn f() {\n«    #[cfg(test)]\n    log!("a");\n|»    go();\n}\n',
    }));

  test.for([
    ['a.js', 'const a = b ? 1 :\n  log(1);\ngo();\n'],
    ['a.js', 'log.level = 1;\n'],
    ['a.rb', 'a = b ||\n  log(1)\ngo\n'],
    ['A.java', 'class A {\n  void f() {\n    Runnable r = () ->\n      log(1);\n    go();\n  }\n}\n'],
  ])('of calls leaves to the model what is no statement of its own in %s', async ([name, text]) => {
    const step = { kind: 'remove', targets: [{ what: 'call', find: 'log' }] };
    expect(await edited({ [name!]: text! }, 'Remove the log calls', [step])).toEqual({
      files: { [name!]: text },
      told: expect.stringContaining('the model changed nothing'),
    });
  });

  test('of an annotation leaves what shares its line', () =>
    remove([['line', '@Slow']], { 'A.java': 'class A {\n  «@Slow(1) |»void f() {\n  }\n}\n' }));

  test('of a definition names its uses in other files', () =>
    remove(
      [['definition', 'old']],
      { 'a.py': 'a = 1\n«def old(): pass\n|»', 'b.py': 'from a import old\n' },
      {},
      /^b.py:1: old is still named here$/,
    ));

  test('of a parameter reaches other files, and no other function of that name', () =>
    remove(
      [['argument', 'loud']],
      {
        'a.py': 'def run(a«, loud|»): pass\n',
        'b.py': 'a.run(1«, True|»)\nsubprocess.run(1, 2)\n',
        'c.py': 'def run(a, b): run(1, 2)\n',
        'A.java': 'class A {\n  void run(int a«, int loud|») { run(1«, 2|»); run(1, 2, 3); }\n}\n',
      },
      { in: ['run'] },
      /^b.py:2: this call of run may pass/,
    ));

  test('of unused imports keeps those that are needed without being named', () =>
    remove(
      [['import', '']],
      {
        'a.py': 'import a  # noqa: F401\nfrom b import C«, D|»\ndef f(x: "list[C]"): pass\n',
        'a.go': 'package a\n\nimport (\n\t_ "embed"\n«\t"os"\n|»)\n',
        'A.java': 'import a.B;\n«import a.C;\n|»class A extends B {}\n',
        'a.rs': 'use std::io::{self, Read};\n',
      },
      {},
      /^a.rs:1: Read may be a trait/,
    ));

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

  test('before a method does not part it from its annotations', () =>
    check(
      'Put `// x` before f',
      { kind: 'insert', where: 'before', in: ['f'], text: '// x' },
      { 'A.java': 'class A {\n«|  // x\n»  @Test\n  void f() {\n  }\n}\n' },
    ));

  test('at the end does not run into a last line', () =>
    check('End with dist', { kind: 'insert', where: 'end', text: 'dist' }, { 'a.txt': 'build«|\ndist»' }));
});

test('a doc comment goes before directives and a whole signature, and is seen above a remark', async () => {
  const { before, after } = marked({
    'a.js': '«|/** Does it. */\n»// eslint-disable-next-line\nfunction a() {}\n',
    'a.rs': '/// Has one.\n#[inline]\n// Why.\nfn a() {}\n',
    'A.java': 'class A {\n«|  /** Does it. */\n»  <T> void\n      a() {}\n}\n',
  });
  expect(await edited(before, 'Document all', [{ kind: 'document' }], () => '{"doc":"Does it."}')).toEqual({
    files: after,
    told: '',
  });
});

test('only the prose of comments is up for translation', async () => {
  const files = {
    'a.py':
      '# import os\n# x = f(1)\ndef f():\n    """Sums up.\n\n    Parameters\n    ----------\n    x : int\n        The value.\n    """\n',
    'a.js':
      '// First do this;\n// then that.\n/**\n * @example\n * run a\n *\n * run b\n * @returns The sum\n * @author Ann Lee\n */\n',
    'a.go': 'package a\n\n// A runs.\n//\n//\tgo run a\n',
  };
  const step = { kind: 'reword', what: 'both', find: [], in: [], language: 'German' };
  const found = await Promise.all(Object.entries(files).map(([label, text]) => run({ label, text, step })));
  expect(found.flatMap(({ sites }) => sites.map(({ text }) => text))).toEqual([
    'Sums up.',
    'The value.',
    'First do this;\n// then that.',
    'The sum',
    'A runs.',
  ]);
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
