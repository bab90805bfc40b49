import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { requestOf } from '../../../../electron/daemon/features/edit/plan/given.ts';
import { block, codeIn } from '../../../support/edit-model.mjs';
import { newSwarm } from '../../../support/swarm.ts';
import { edited, marked } from './in-memory.ts';

const noModel = () => {
  throw new Error('The model was asked.');
};
const withSteps = (files, steps, model: unknown = noModel) => edited(files, requestOf('Do it.', steps), model);

async function expectEdit(texts: Record<string, string>, steps, model?) {
  const { before, after } = marked(texts);
  const { files, told } = await withSteps(before, steps, model);
  expect(files, told).toEqual(after);
  return told;
}

describe('replace', () => {
  test.for([
    [
      'a.js',
      'res.setHeader($$$A)',
      'res.set($$$A)',
      "res.«setHeader|set»(\n  'a', // why\n  f(1, 2),\n);\nmyres.setHeader(1);\n",
    ],
    ['a.js', 'max($A, $B)', 'max($B, $A)', 'Math.max(«f(1, 2), [3, 4]|[3, 4], f(1, 2)»);\nMath.max(1, 2, 3);\n'],
    ['a.py', 'len($A) == 0', 'not $A', 'if «len(a.b[0]) == 0|not a.b[0]»:\n    pass\n'],
    ['a.py', 'size($A)', '$A.size', 'x = «size(a + b)|(a + b).size» + «size(size(c))|c.size.size»\n'],
    [
      'a.js',
      '$A.indexOf($B) !== -1',
      '$A.includes($B)',
      'if (x && a.b().c[0].«indexOf(y + 1) !== -1|includes(y + 1)») f();\n',
    ],
    ['a.js', '$A == $A', 'Boolean($A)', 'f(«a.b == a.b|Boolean(a.b)», a == b, a === a);\n'],
    ['a.js', '$A && $B', 'Math.min($A, $B)', 'f(«!a && b === 1 && c|Math.min(Math.min(!a, b === 1), c)» ? 1 : 2);\n'],
    ['a.js', '$A == null', 'isNaN($A)', 'f(x && «typeof a + 1 == null|isNaN(typeof a + 1)»);\n'],
    ['a.py', '$A == $B', 'max($A, $B)', 'x = «a & 1 == b + 2|max(a & 1, b + 2)» and c\n'],
    ['a.go', '$A + $B', 'add($A, $B)', 'package a\n\nfunc f() {\n\ti++\n\tg(«a*2+b|add(a*2, b)» - c)\n}\n'],
    ['a.rb', '$A == $B', 'same($A, $B)', 'def ==(o)\n  «o.nil? == :a|same(o.nil?, :a)»\nend\n'],
    ['a.js', 'half($A)', '$A / 2', 'f(1 / «half(a + b)|((a + b) / 2)», 1 + «half(a * b)|a * b / 2»);\n'],
    [
      'A.java',
      '$A.add($B)',
      'put($A, $B)',
      'class A {\n  B b = «new C<>().add(1).add(2)|put(put(new C<>(), 1), 2)»;\n}\n',
    ],
    ['a.py', 'f($$$A)', 'f(0, $$$A)', 'def f(a):\n    return f(«|0, »a) + a.f(1)\n'],
    ['a.js', 'empty($A)', '$A.length === 0', 'f(!«empty(a)|(a.length === 0)», «empty(b)|b.length === 0»);\n'],
    ['a.js', 'log($A, $$$B)', 'say($$$B, $A)', '«log(1)|say(1)»;\n«log(1, 2, 3)|say(2, 3, 1)»;\n'],
    ['a.js', "require('old/$A')", "require('new/$A')", 'const a = require("«old|new»/x/y");\n'],
    ['a.js', 'var $A = $B;', 'const $A = $B;', '«var|const» a = f(1,\n  2)\n«var|const» b = 1 + 2;\n'],
    [
      'a.rb',
      'emit("$A.job", $$$B)',
      'trace("$A", $$$B)',
      '«emit("run.job", a: 1)|trace("run", a: 1)»\nemit("run.mail", 1)\n',
    ],
    [
      'a.go',
      'path.$F(',
      'filepath.$F(',
      'package a\n\nimport "«path|path/filepath»"\n\n// path.Join(a)\nvar x = «path|filepath».Join(«path|filepath».Dir("a"))\n',
    ],
    ['a.js', 'if (!ok) { $$$A }', '', 'function f() {\n«  if (!ok) {\n    if (a) { b(); }\n  }\n|»  g();\n}\n'],
    ['a.js', 'debug: $A', '', 'f({\n  a: 1,\n«  debug: g(1, 2),\n|»});\n'],
    ['a.py', 'if OLD:\n    $$$A', '', 'def f():\n«    if OLD:\n        a()\n        b()\n|»    c()\n'],
    ['a.js', 'if (ON) { $$$A }', '$$$A', 'function f() {\n  «if (ON) {\n    a();\n    b();\n  }|a();\n  b();»\n}\n'],
    [
      'a.rb',
      'def old\n  $$$A\nend',
      '',
      'class A\n«  def old\n    if a\n      b\n    end\n  end\n|»  def c; end\nend\n',
    ],
    ['a.js', 'close();', 'close(1);\nclose();', 'if (a) {\n  «|close(1);\n  »close();\n}\n'],
    ['a.py', 'sep', 'os.sep', 'import os\n\nprint(«|os.»sep, os.sep, "sep")\n'],
    ['a.rb', '$A && $A.$B', '$A&.$B', 'f if «log && log.|log&.»on?\n'],
    ['a.rb', '.job"', '"', 'f("a«.job|»", "#{b}«.job|»")\n'],
    ['a.js', 'wrap(($A) => { $$$B })', '(x) => { $$$B }', 'f(«wrap((a)|(x)» => {\n  g();\n}«)|»);\n'],
    ['a.js', 'http://a.org', 'https://a.org', "get('«http|https»://a.org/b');\n"],
    ['a.yml', 'node-version: $A', 'node-version: 22', 'with:\n  node-version: «18|22»\n  cache: npm\n'],
    ['a.md', 'npm run $A', 'yarn $A', 'Run `«npm run|yarn» build` first.\n'],
    ['a.py', 'run($$$A)', 'run($$$A, wait=1)', 'run(\n    a,\n    b=2,\n«|    wait=1,\n»)\nrun(a«|, wait=1»)\n'],
    ['a.js', 'f($$$A)', 'f(1, $$$A)', 'f(\n«|  1,\n»  a,\n  b\n);\n'],
    [
      'a.py',
      'sorted($$$A)',
      'sorted($$$A, key=k)',
      'x = sorted(«a for a, b in c|(a for a, b in c), key=k»)\ndef k(): pass\n',
    ],
    ['a.js', 'useOld', 'useNew', 'import { «useOld|useNew» } from "a";\n«useOld|useNew»(x.«useOld|useNew»);\n'],
    ['a.js', 'f($A)', 'g($A)', '\uFEFF«f|g»(\r\n  1\r\n);\r\n'],
  ])('in %s, %s with %s', ([name, find, to, text]) =>
    expectEdit({ [name]: text }, [{ do: 'replace', find, to }]).then(() => undefined),
  );

  test('a match that is a part of a longer expression is left, and so is named', async () => {
    const told = await expectEdit({ 'a.js': 'f(a + b.c == null);\nf(«d.c == null|Boolean(d)»);\n' }, [
      { do: 'replace', find: '$A.c == null', to: 'Boolean($A)' },
    ]);
    expect(told).toContain('a.js:1: it is only a part of a longer expression');
  });

  test('the old word is named where the code has another form', async () => {
    const told = await expectEdit({ 'a.js': 'a.«substr(1)|slice(1)»;\n', 'b.js': 'a.substr(1, 2);\n' }, [
      { do: 'replace', find: '.substr($A)', to: '.slice($A)' },
    ]);
    expect(told).toBe('b.js:1: substr stands here too');
  });

  test('what, in, except and match each limit it', async () => {
    const step = { do: 'replace', find: 'go', to: 'run' };
    const texts = (a: string, b: string, c: string) => ({
      'a.py': `def f():\n    ${a}(1)\n\ndef g():\n    ${b}(2, "${c}")\n`,
    });
    await expectEdit(texts('«go|run»', 'go', 'go'), [{ ...step, in: ['f'] }]);
    await expectEdit(texts('go', '«go|run»', 'go'), [{ ...step, except: ['f'] }]);
    await expectEdit(texts('go', '«go|run»', 'go'), [{ ...step, match: '2' }]);
    await expectEdit(texts('go', 'go', '«go|run»'), [{ ...step, what: 'strings' }]);
    await expectEdit(texts('«go|run»', '«go|run»', '«go|run»'), [{ ...step, what: 'text' }]);
    expect(await expectEdit(texts('go', 'go', 'go'), [{ ...step, in: ['h'] }])).toContain('No file defines h.');
  });
});

test.for([
  [
    'a.js',
    'before',
    'f(0);',
    'function g() {\n«|  f(0);\n»  return h({\n    a:\n      b &&\n      mark(),\n  });\n}\nfunction f() {}\n',
  ],
  ['a.py', 'after', 'print(0)', 'a = [\n    mark(),\n    2,\n]\n«|print(0)\n»b = 1\n'],
  ['a.py', 'after', '0,', 'a = [\n    mark(),\n«|    0,\n»    2,\n]\n'],
  ['a.js', 'after', 'g(0);', 'h(() => {\n  mark();\n«|  g(0);\n»});\nfunction g() {}\n'],
])('in %s, what goes %s a line goes around its statement if it is one itself: %s', async ([name, what, to, text]) => {
  await expectEdit({ [name]: text }, [{ do: 'insert', what, find: 'mark', to }]);
});

test('a line of Go goes with the clauses in its head', () =>
  expectEdit({ 'a.go': 'package a\n\nfunc f() {\n«\tif err := g(); err != nil {\n\t\treturn\n\t}\n|»\th()\n}\n' }, [
    { do: 'remove', what: 'line', find: 'err := g()' },
  ]).then(() => undefined));

test("Ruby's operators are methods to document", () =>
  expectEdit(
    { 'a.rb': 'class A\n«|  # Adds one.\n»  def <<(a)\n    1\n  end\nend\n' },
    [{ do: 'document', what: 'method' }],
    () => '{"doc":"Adds one."}',
  ).then(() => undefined));

test('imports change last, and a new one goes only where it has come to be used', async () => {
  const told = await expectEdit(
    {
      'a.py': '«from os import sep\n|»import sys\n«|import shutil\n»\nprint(«sep|shutil.sep», sys.argv)\n',
      'b.py': 'import sys\n\nprint(sys.argv)\n',
    },
    [
      { do: 'remove', what: 'import', find: 'sep' },
      { do: 'insert', what: 'imports', to: 'import shutil' },
      { do: 'replace', find: 'print(sep', to: 'print(shutil.sep' },
    ],
  );
  expect(told).toBe('');
});

test.for([
  ['a.js', "import { c } from 'm';", 'import a, { b«|, c» } from "m";\n'],
  ['a.js', "const { b, c } = require('m');", "const {\n  a,\n  b,\n«|  c,\n»} = require('m');\n"],
  ['a.js', "var c = require('c');", "var a = require('a')\n  , b = require('b');\n«|var c = require('c');\n»"],
  ['a.py', 'from m import c', 'from m import (\n    a,\n«|    c,\n»)\nfrom n import b\n'],
  ['a.py', 'from m import c', 'from m import a\nfrom m import b, c\n'],
])('in %s, %s joins the imports that are there', async ([name, to, text]) => {
  await expectEdit({ [name]: text }, [{ do: 'insert', what: 'imports', to }]);
});

test('an import moves to another module, in the files that use it', async () => {
  const told = await expectEdit(
    {
      'a.js': "import { a«, act|» } from 'old';\n«|import { act } from 'new';\n»\nact(a);\n",
      'b.js': "import { a } from 'old';\n\na();\n",
    },
    [
      { do: 'remove', what: 'import', find: 'act' },
      { do: 'insert', what: 'imports', to: "import { act } from 'new';" },
    ],
  );
  expect(told).toBe('');
});

test('a step that was aimed at some lines and finds nothing there names them', async () => {
  const told = await expectEdit({ 'a.py': 'form = "%s"\nprint(«form % 1|form.format(1)»)\n' }, [
    { do: 'replace', find: '%d', to: '{}', match: '^form =' },
    { do: 'replace', find: 'form % $A', to: 'form.format($A)' },
  ]);
  expect(told).toContain('a.py:1: a step matches here, and found nothing to do');
});

test('a line of a comment is removed where no code has the text', async () => {
  await expectEdit({ 'A.java': '/**\n * Runs.\n« * @author Ann\n|» * @since 2\n */\nclass A {}\n' }, [
    { do: 'remove', what: 'line', find: '@author' },
  ]);
});

test('a type predicate can be given', async () => {
  await expectEdit({ 'a.ts': 'export const isBad = (x: unknown)«|: x is Error» => x instanceof Error;\n' }, [
    { do: 'types', find: 'return', to: 'x is Error' },
  ]);
});

test('private methods can be spared, and a doc block counts across a blank line', async () => {
  await expectEdit(
    {
      'a.rb':
        'class A\n«|  # Does it.\n»  def on?\n    1\n  end\n\n  def off?\n    0\n  end\n\n  private\n\n  def c\n    2\n  end\nend\n',
      'a.js': 'f();\n\n/**\n * Sums.\n */\n\nexport function a() {}\n\n«|/** Does it. */\n»export function b() {}\n',
    },
    [{ do: 'document', what: 'function', except: ['private', 'off?'] }],
    () => JSON.stringify({ doc: 'Does it.' }),
  );
});

test('fields are documented, and no methods', async () => {
  await expectEdit(
    {
      'a.ts':
        'export class A {\n«|  /** Holds it. */\n»  readonly a?: string;\n  /** Known. */\n  b = 1;\n  c(x: number) {\n    const d = x;\n  }\n}\n',
      'a.go': 'package a\n\ntype A struct {\n«|\t// Size holds it.\n»\tSize int\n}\n',
    },
    [{ do: 'document', what: 'field' }],
    () => JSON.stringify({ doc: 'Holds it.' }),
  );
});

test('a translation keeps the name that its comment starts with', async () => {
  await expectEdit(
    { 'a.go': 'package a\n\n// New «makes one for you|erzeugt eines für dich».\nfunc New() {}\n' },
    [{ do: 'translate', to: 'German' }],
    ({ prompt }) => JSON.stringify({ text: `${prompt.includes('`New`') ? '`New`' : 'Neu'} erzeugt eines für dich.` }),
  );
});

test('a translation keeps its quotations, and the name of its package', async () => {
  // As a server does, it ends the string at the first straight quotation mark.
  const model = ({ prompt }) =>
    JSON.stringify({
      text: prompt.split('\n')[1].replace('gives you', 'gibt dir').replace('for tables', 'für Tabellen').split('"')[0],
    });
  await expectEdit(
    { 'a.go': '// Package hash «gives you|gibt dir» "sums" «for tables|für Tabellen».\npackage hash\n' },
    [{ do: 'translate', to: 'German' }],
    (request) => (expect(request.prompt).toContain('`Package hash`'), model(request)),
  );
});

test('the variants of an enum are its fields, and a Go comment reads as a sentence', () =>
  expectEdit(
    {
      'a.rs': 'enum Part {\n«|    /// A part of it.\n»    Major,\n«|    /// A part of it.\n»    Pre(String),\n}\n',
      'a.go': 'package a\n\ntype A struct {\n«|\t// Size is a part of it.\n»\tSize int\n}\n',
    },
    [{ do: 'document', what: 'field' }],
    () => JSON.stringify({ doc: 'A part of it.' }),
  ));

test('a word of a pattern is not named where it stands without the others', async () => {
  const told = await expectEdit({ 'a.py': 'p.add_argument("name")\n«p.add_argument("--fast", default=1)\n|»' }, [
    { do: 'replace', find: 'p.add_argument("--fast", $$$A)', to: '' },
  ]);
  expect(told).toBe('');
});

test('an import that only JSX used goes when it is named, and an unneeded one is not missed', async () => {
  const told = await expectEdit({ 'a.jsx': "«import React from 'react';\n|»export const a = <b />;\n" }, [
    { do: 'remove', what: 'import', find: 'React' },
    { do: 'insert', what: 'imports', to: "import { useState } from 'react';" },
  ]);
  expect(told).toBe('');
});

test('what one step leaves and the next deals with is not reported', async () => {
  const told = await expectEdit({ 'a.js': '«const DEBUG = false;\n|»«if (DEBUG) {\n  log();\n}\n|»run();\n' }, [
    { do: 'remove', what: 'definition', find: 'DEBUG' },
    { do: 'replace', find: 'if (DEBUG) { $$$A }', to: '' },
  ]);
  expect(told).toBe('');
});

test('an import that is there is not added again', () =>
  expectEdit({ 'a.go': 'package a\n\nimport (\n\t"errors"\n)\n\nvar a, b = errors.New(""), «fail|errors.New»("")\n' }, [
    { do: 'replace', find: 'fail(', to: 'errors.New(' },
    { do: 'insert', what: 'imports', to: 'import "errors"' },
  ]).then(() => undefined));

test('a definition is picked by its documentation, a call goes with its flag, and a given type needs no model', async () => {
  await expectEdit(
    { 'a.py': '«def a():\n    """Deprecated."""\n\n\n|»def b(x«|: bytes», y)«| -> int»:\n    return y\n' },
    [
      { do: 'remove', what: 'definition', match: 'Deprecated' },
      { do: 'types', find: 'x', to: 'bytes' },
      { do: 'types', find: 'return', to: 'int' },
    ],
  );
  await expectEdit({ 'a.js': '«loud && console.log(1);\n|»run();\n' }, [
    { do: 'remove', what: 'call', find: 'console.log' },
  ]);
});

test('a rename reaches the constructor of a nested class, and a local in the cases of a switch', async () => {
  await expectEdit(
    {
      'A.java':
        'class A {\n  static class «OldOne|NewOne» {\n    «OldOne|NewOne»() {}\n  }\n  Object a = new «OldOne|NewOne»();\n}\n',
    },
    [{ do: 'rename', what: 'class', find: 'OldOne', to: 'NewOne' }],
  );
  const x = '«isOpen|open»';
  const go = `package a\n\nfunc f(s string) {\n\t${x} := false\n\tfor _, r := range s {\n\t\tswitch {\n\t\tcase g(r) || h(r):\n\t\t\tif ${x} && r > 0 {\n\t\t\t\tg(r)\n\t\t\t}\n\t\t\t${x} = false\n\t\tdefault:\n\t\t\t${x} = true\n\t\t}\n\t}\n}\n`;
  await expectEdit({ 'a.go': go }, [{ do: 'rename', what: 'variable', find: 'isOpen', to: 'open' }]);
});

test('a parameter is renamed in the calls that hand it on, and a call that may do so is named', async () => {
  const told = await expectEdit(
    {
      'a.py': `def stop(«old_hook|hook»):
    print(«old_hook|hook»)

class Guard:
    def __init__(self, «old_hook|hook»):
        print(«old_hook|hook»)

    @classmethod
    def plain(cls):
        return cls(«old_hook|hook»=None)

later = functools.partial(stop, «old_hook|hook»=1)
handlers[0](old_hook=2)
`,
    },
    [{ do: 'rename', what: 'variable', find: 'old_hook', to: 'hook' }],
  );
  expect(told).toBe('a.py:13: this old_hook seems to be another one');
});

test("a function of the files is not taken for the library's that hands keywords on", () =>
  expectEdit(
    { 'a.py': 'def submit(job, «wait|block»=0):\n    return «wait|block»\n\nsubmit(print, «wait|block»=1)\n' },
    [{ do: 'rename', what: 'variable', find: 'wait', to: 'block' }],
  ));

test('a rename that does not say what it is for names the variables that it left', async () => {
  const text = 'class A {\n  int «size|length»;\n  A(int size) {\n    this.«size|length» = size;\n  }\n}\n';
  const step = { do: 'rename', find: 'size', to: 'length' };
  expect(await expectEdit({ 'A.java': text }, [step])).toMatch(/^A.java:3: this size is a variable/);
  expect(await expectEdit({ 'A.java': text }, [{ ...step, what: 'field' }])).toBe('');
});

test('a function that is named with one inside it is meant too', () =>
  expectEdit({ 'a.py': 'def outer()«| -> int»:\n    def inner()«| -> int»:\n        return 1\n    return inner()\n' }, [
    { do: 'types', find: 'return', to: 'int', in: ['outer', 'inner'] },
  ]));

test('a translation is not shown the name that an entry of a list explains', async () => {
  const french = {
    'Signs a user in': 'Connecte un utilisateur',
    '[The guide](./guide) - Steps': '[Le guide](./guide) - Étapes',
  };
  await expectEdit(
    {
      'a.md': `- [log-in](./log-in) - «Signs a user in|Connecte un utilisateur»
- \`login()\`: «Signs a user in|Connecte un utilisateur»
- [«The|Le» guide](./guide) - «Steps|Étapes»
`,
    },
    [{ do: 'translate', to: 'French' }],
    ({ prompt }) => JSON.stringify({ text: french[prompt.split('\n')[1]] }),
  );
});

test('a word in the first line of a method does not take the method with it', () =>
  expectEdit(
    { 'A.java': 'class A {\n  void setUp() «throws Exception |»{\n    start();\n  }\n}\n' },
    [{ do: 'remove', what: 'line', find: 'throws' }],
    (request) => block(codeIn(request).replace('throws Exception ', '')),
  ));

test('the methods of a Go type are in it', () =>
  expectEdit(
    {
      'a.go':
        'package a\n\ntype A struct{}\n\ntype B[T any] struct{}\n\nfunc (t *A) F() { t.F() }\n\nfunc («t|b» *B[T]) F() { «t|b».F() }\n',
    },
    [{ do: 'rename', what: 'variable', find: 't', to: 'b', in: ['B'] }],
  ));

test('a local of a Ruby block is not the method of the same name', () =>
  expectEdit(
    {
      'a.rb':
        'class A\n  queue do\n    owner = first\n    owner.name\n  end\n\n  def «owner|holder»\n  end\n\n  def run\n    «owner|holder».call\n  end\nend\n',
    },
    [{ do: 'rename', what: 'method', find: 'owner', to: 'holder' }],
  ));

test('types for return alone leave the parameters', () =>
  expectEdit({ 'a.py': 'def f(a)«| -> None»:\n    print(a)\n' }, [{ do: 'types', find: 'return' }]));

test('a local variable is a definition too, unless it shares its statement', async () => {
  const step = { do: 'remove', what: 'definition', find: 'loud' };
  await expectEdit({ 'a.js': 'function f(o) {\n«  var loud = g(o, 1);\n|»  g();\n}\n' }, [step]);
  await expectEdit({ 'a.js': 'function f(o) {\n  var loud = 1, b = 2;\n  g(b);\n}\n' }, [step]);
});

test('a refused translation is asked for anew, and the complaint is never its subject', async () => {
  const subjects: string[] = [];
  await expectEdit(
    { 'a.md': '«Use the **red** door.|Nimm die **rote** Tür.»\n' },
    [{ do: 'translate', to: 'German' }],
    ({ prompt }) =>
      JSON.stringify(
        subjects.push(prompt) === 1 ? { text: 'Nimm die rote Tür.' } : { German: 'Nimm die **rote** Tür.' },
      ),
  );
  expect(subjects).toEqual([subjects[0], subjects[0]]);
});

test('swapping two arguments and swapping them back restores the code', async () => {
  const { expression } = fc.letrec((tie) => ({
    expression: fc.oneof(
      { depthSize: 'small' },
      fc.constantFrom('1', 'a.b', '"pair(1, 2)"', "')'", '[1, 2]', '{ k: 1, l: 2 }', 'a ? 1 : 2'),
      fc
        .tuple(fc.constantFrom('pair', 'g', 'repair'), tie('expression'), tie('expression'))
        .map(([name, one, other]) => `${name}(${one}, ${other})`),
    ),
  }));
  const swap = [{ do: 'replace', find: 'pair($A, $B)', to: 'pair($B, $A)', what: 'code' }];
  await fc.assert(
    fc.asyncProperty(expression, async (inner) => {
      const files = { 'a.js': `// pair(1, 2)\nx = pair(${inner}, 0);\n` };
      const once = (await withSteps(files, swap)).files;
      expect(once['a.js']).toMatch(/^\/\/ pair\(1, 2\)\nx = pair\(0, /);
      expect((await withSteps(once, swap)).files).toEqual(files);
    }),
    { seed: 7, numRuns: 60 },
  );
});

test('the model writes only at the sites of a step', async () => {
  const asked: string[] = [];
  await expectEdit(
    { 'a.go': 'package a\n\n«|// Open opens the door.\n»func Open() {}\n\nfunc shut() {}\n' },
    [{ do: 'document', match: '^func [A-Z]' }],
    ({ prompt }) => (asked.push(prompt), JSON.stringify({ doc: 'Open opens the door.' })),
  );
  expect(asked).toHaveLength(1);
});

test.for([
  [{ do: 'rename', find: 'a' }, 'Step 1 (rename) has no to'],
  [{ do: 'remove', what: 'function', find: 'a' }, 'Use definition, import'],
  [{ do: 'remove', what: 'call' }, 'does not say where'],
  [{ do: 'replace', find: '$A', to: '' }, 'would match anywhere'],
  [{ do: 'replace', find: 'f($A)', to: 'g($B)' }, 'has $B in to, but not in find'],
  [{ do: 'document', match: '(' }, 'match of step 1'],
  [{ do: 'rewrite', find: 'a' }, 'instruction is missing'],
])('%j is refused', ([step, message]) => {
  expect(() => requestOf(undefined, [step])).toThrow(message);
});

test('a client renames and replaces with no model, and undoes it', async () => {
  const text = 'function old(a) {\n  return a.substr(1);\n}\nold("x");\n';
  const swarm = newSwarm({ 'a.js': text });
  const tools = await swarm.connect();
  const result = await tools.text('edit_files', {
    files: ['a.js'],
    steps: [
      { do: 'rename', find: 'old', to: 'rest' },
      { do: 'replace', find: '.substr($A)', to: '.slice($A)' },
    ],
  });
  const onDisk = () => readFileSync(join(swarm.project, 'a.js'), 'utf8');
  expect(onDisk()).toBe('function rest(a) {\n  return a.slice(1);\n}\nrest("x");\n');
  expect(result).toContain('Proved: only 3 sites changed');
  await tools.text('undo_task', { task_id: /task_id (\w+)/.exec(result)![1] });
  expect(onDisk()).toBe(text);
});

test('what is added to a Go type does not go to its methods in another file', async () => {
  const other = 'package a\n\nfunc (b Box) Fill() {\n}\n';
  await expectEdit({ 'a.go': 'package a\n\n«|// Boxes.\n»type Box int\n', 'b.go': other }, [
    { do: 'insert', what: 'before', in: ['Box'], to: '// Boxes.' },
  ]);
  await expectEdit(
    { 'a.go': 'package a\n\n«|// Box holds things.\n»type Box int\n', 'b.go': other },
    [{ do: 'document', what: 'class', in: ['Box'] }],
    () => '{"doc":"Box holds things."}',
  );
});
