import { describe, expect, test } from 'vitest';
import { asSpelled } from '../../../../electron/daemon/features/edit/plan/spans.ts';
import { block, codeIn } from '../../../support/edit-model.mjs';
import { edited, marked } from './in-memory.ts';

const unasked = () => expect.unreachable('The model was asked about a site.');

async function check(
  instruction: string,
  steps,
  files: Record<string, string>,
  told: RegExp | '' = '',
  reply = unasked,
) {
  const { before, after } = marked(files);
  expect(await edited(before, instruction, steps, reply)).toEqual({
    files: after,
    told: told && expect.stringMatching(told),
  });
}

const swapping = (old: string, next: string) => ({ kind: 'change', swaps: [{ old, new: next }] });

describe("the instruction's own example", () => {
  test.for([
    ['new Buffer(x)', 'Buffer.from(x)', 'a.js', "f(«new Buffer(a + g(1, ')'))|Buffer.from(a + g(1, ')'))», 2);\n"],
    ['d.has_key(k)', 'k in d', 'a.py', 'def f(a):\n    return «a.b[0].has_key("c")|"c" in a.b[0]»\n'],
    ['t.same(a, b)', 'assert a == b', 'a.py', '«t.same(await f(1) + 2, 3)|assert await f(1) + 2 == 3»\n'],
    ['t.same(a, b)', 'assert a == b', 'a.py', '«t.same(1 in (), True)|assert (1 in ()) == True»\n'],
    ['len(x)', 'x.size', 'a.js', 'f(«len(1 + 2)|(1 + 2).size»);\n'],
    ['get("name")', 'all.name', 'a.js', 'const all = {};\nf(«get("port")|all.port»);\n'],
    ['==', '===', 'a.js', 'f(1 «==|===» 2);\n'],
    ['<Foo.Provider>…</Foo.Provider>', '<Foo>…</Foo>', 'a.jsx', '<A«.Provider|»>\n  b\n</A«.Provider|»>;\n'],
    [
      'S.format(form, args...)',
      'form.formatted(args...)',
      'a.java',
      'class A { String a = «S.format("%s%s", 1, 2)|"%s%s".formatted(1, 2)»; }\n',
    ],
    ['oldHook', 'newHook', 'a.js', 'class A {\n  «oldHook|newHook»() {}\n}\n'],
  ])('%s to %s is applied by code', ([old, next, name, text]) =>
    check(`Write ${next} for ${old}`, [swapping(old!, next!)], { [name!]: text! }),
  );

  test('leaves code of another form, and names it', () =>
    check(
      'Write x.includes(y) for x.indexOf(y) !== -1',
      [swapping('x.indexOf(y) !== -1', 'x.includes(y)')],
      { 'a.js': 'f(«a.indexOf(1) !== -1|a.includes(1)»);\nf(a.indexOf(2));\n' },
      /a.js:2: it differs from the instruction's example/,
    ));

  test('is not taken when the model made it up', () =>
    check('Pass mode=1 to open()', [swapping('open(', 'open(mode=1)')], { 'a.py': 'open("a"«|, mode=1»)\n' }, '', () =>
      block('open("a", mode=1)'),
    ));

  test('needs the model to agree where there is a condition', () =>
    check(
      'Use b.warn for b.info if it is about a failure',
      [swapping('b.info', 'b.warn')],
      { 'a.js': 'b.«info|warn»("failed");\nb.info("done");\nb.info("odd");\n' },
      /a.js:2: the model changed nothing\na.js:3: the model's reply differs/,
      (request) => block(codeIn(request).replace('info("failed', 'warn("failed').replace('odd', 'warn odd')),
    ));
});

describe('a plan', () => {
  const functions = 'def one():\n    pass\n\n\ndef two():\n    pass\n';
  const removing = (...names: string[]) => ({
    kind: 'remove',
    targets: names.map((find) => ({ what: 'definition', find })),
  });

  test('spares what the instruction names only to keep it', () =>
    check('Delete one. two stays.', [removing('one', 'two')], { 'a.py': functions.replace(/^[^]*\n\n/, '«$&|»') }));

  test('makes no second change that names nothing of its own', () =>
    check(
      'Rename one to first, also in its docstring',
      [{ kind: 'rename', names: [{ old: 'one', new: 'first' }] }, { kind: 'document' }],
      { 'a.py': functions.replace('one', '«one|first»') },
      /^a.py: if you meant it, ask on its own to add comments/,
    ));

  test.for([
    ['Remove the log calls and their import', '«|»', ''],
    ['Remove the log calls', '', /the import of log is now unused/],
  ] as const)('"%s" decides about an import that is left unused', ([instruction, goes, told]) =>
    check(
      instruction,
      [{ kind: 'remove', targets: [{ what: 'call', find: 'log' }] }],
      { 'a.js': `${goes ? "«import log from 'log';\n|»" : "import log from 'log';\n"}f();\n«log(1);\n|»` },
      told,
    ),
  );

  test('that leaves a variable of Go unused is refused', () =>
    check(
      'Remove the println calls',
      [{ kind: 'remove', targets: [{ what: 'call', find: 'println' }] }],
      {
        'a.go': 'package a\n\nfunc f(a int) {\n\tb := 1\n\tprintln(a, b)\n}\n',
        'b.go': 'package a\n\nfunc g(a int) {\n«\tprintln(a)\n|»}\n',
      },
      /^b would be unused/,
    ));

  test('finds a setting by its key, and names a value that was put nowhere', () =>
    check(
      'Use Python 3.13 and allow 45 minutes',
      [{ kind: 'change' }],
      { 'a.yml': 'python: "3.«11|13»"\nlimit: 30\n' },
      /a.yml: 45 was put nowhere/,
      () => block('python: "3.13"'),
    ));
});

describe("a site's reply", () => {
  const change = (find: string) => [{ kind: 'change', find: [find] }];

  test('gets back the start and the end of its statement, and loses an import', async () => {
    await check(
      'Use JSX',
      change('h('),
      { 'a.jsx': "var a = «h('b')|<b />»;\n" },
      '',
      () => "```jsx\nimport h from 'h';\n<b />",
    );
    await check('Use say for tell', change('tell('), { 'a.rs': 'fn f() {\n    «tell|say»(1)?;\n}\n' }, '', () =>
      block('say(1)'),
    );
  });

  test.for([
    ['a.py', "x = 'a%s' % f('b')\n", '%', "x = f'a{f('b')}'", /own kind of quote/],
    ['a.py', "x = '.%s' % f(1)\n", '%', "x = f'{f(1)}'", /drops a "."/],
    ['a.go', '// Takes a thing.\n', 'thing', '// Takes a part.\nvar part int', /adds code to a comment/],
  ] as const)('is refused in %s: %s', ([name, text, find, reply, told]) =>
    check('Use f-strings for %, and part for thing', change(find), { [name]: text }, told, () => block(reply)),
  );
});

describe('a swap of two plain words that breaks the file', () => {
  const arrow = () => block('const f = (a) => {');

  test('gives way to the model', () =>
    check(
      'Rewrite each function as a const with an arrow',
      [swapping('function', 'const')],
      { 'a.js': '«function f(a)|const f = (a) =>» {\n  return a;\n}\n' },
      '',
      arrow,
    ));

  test('is refused when the instruction quotes the words', () =>
    check(
      'Replace `function` with `const`',
      [swapping('function', 'const')],
      { 'a.js': 'function f(a) {\n  return a;\n}\n' },
      /would no longer parse/,
    ));
});

test.for([
  ['=== -1', '!a.includes(b)', true],
  ['=== -1', 'a.includes(b)', false],
  ['=== -1', 'a.indexOf(b) !== -1', false],
  ['!== -1', 'a.includes(b)', true],
  ['> -1', '!a.includes(b)', false],
] as const)('a test for %s becomes %s: %s', ([comparison, reply, isRight]) => {
  const old = `a.indexOf(b) ${comparison}`;
  return check(
    'Use includes rather than indexOf',
    [{ kind: 'change', find: ['indexOf'] }],
    { 'a.js': `export const f = (a, b) => ${isRight ? `«${old}|${reply}»` : old};\n` },
    isRight ? '' : /means the opposite/,
    () => block(`export const f = (a, b) => ${reply};`),
  );
});

describe('code that the instruction names', () => {
  const withTen = (request) => block(codeIn(request).replace('(s)', '(s, 10)'));

  test('is changed like the call beside it, when the plan lacks it', () =>
    check(
      'Pass 10 to parseInt and parseLong',
      [{ kind: 'change', find: ['parseInt'] }],
      { 'a.js': 'parseInt(s«|, 10»);\nparseLong(s«|, 10»);\n' },
      '',
      withTen,
    ));

  test('is left when a later clause keeps it', () =>
    check(
      'Pass 10 to parseInt. parseLong stays',
      [{ kind: 'change', find: ['parseInt', 'parseLong'] }],
      { 'a.js': 'parseInt(s«|, 10»);\nparseLong(s);\n' },
      '',
      withTen,
    ));

  test('is told of when nothing was done to it', () =>
    check(
      'Stop using Lib.Types, and rename oldName to newName',
      [{ kind: 'rename', names: [{ old: 'oldName', new: 'newName' }] }],
      { 'a.js': "import Lib from 'lib';\nconst «oldName|newName» = 1;\nf(Lib.Types);\n" },
      /^a.js:3: you named Lib.Types, and nothing was done to it$/,
    ));

  test('is changed too when the plan has only the import', () =>
    check(
      "Stop using Lib.Types, and add import Types from 'types';",
      [{ kind: 'insert', where: 'imports', text: "import Types from 'types';" }],
      { 'a.js': "import «Lib from 'lib'|Types from 'types'»;\nf(«Lib.|»Types);\n" },
      '',
      (request) =>
        request.body.response_format
          ? JSON.stringify({ swaps: [], in: [], span: 'line' })
          : block(codeIn(request).replace('Lib.', '')),
    ));

  test('keeps its own quotes when it is inserted', () =>
    check('Add require "b"', [{ kind: 'insert', where: 'imports', text: "require 'b'" }], {
      'a.rb': 'require "a"\n«|require "b"\n»',
    }));

  test.for(['line', 'definition', 'call'])('is not removed as a %s when it only loses a parameter', (what) => {
    const targets = [
      { what: 'argument', find: 'loud' },
      { what, find: 'run' },
    ];
    return check('Take loud out of run', [{ kind: 'remove', targets }], {
      'a.py': 'def run(a«, loud|»):\n    return a\n',
    });
  });

  test('as a setting is not found by a part of its name', () =>
    check(
      'Raise min-version to 3',
      [{ kind: 'change', span: 'block' }],
      { 'a.toml': 'version = 1\nmin-version = «2|3»\n' },
      '',
      (request) => block(codeIn(request).replace(/\d/, '3')),
    ));
});

describe('a retyped line is not taken', () => {
  const step = { kind: 'change', find: ['load'] };

  test('when it loses what the call works on', () =>
    check('Use fetch for load', [step], { 'a.js': 'load(first, second);\n' }, /it drops second/, () =>
      block('fetch(first);'),
    ));

  test('when it changes something else in place of what was asked', () =>
    check('Make each load lazy', [step], { 'a.js': 'var a = load(1);\n' }, /changes var, and leaves load/, () =>
      block('const a = load(1);'),
    ));

  test('when it still has what the others lost', () =>
    check(
      'Use fetch for load',
      [step],
      { 'a.js': '«load|fetch»(1);\nload(2, 3);\n' },
      /^a.js:2: the model's reply still had load$/,
      (request) => block(codeIn(request).includes('1') ? 'fetch(1);' : 'fetch(load(2, 3));'),
    ));
});

describe('a site that the model leaves', () => {
  const step = { kind: 'change', find: ['function('] };
  const firstOnly = (request) => block(codeIn(request).replace("'/a', function(req)", "'/a', (req) =>"));
  const first = "f('/a', «function(req)|(req) =>» {\n});\n";

  test('follows those like it', () =>
    check('Use arrows for function(', [step], { 'a.js': first + first.replace('/a', '/b') }, '', firstOnly));

  test('stays where the instruction has a condition', () =>
    check(
      'Use arrows for function( if it is short',
      [step],
      { 'a.js': `${first}f('/b', function(req) {\n});\n` },
      /^a.js:3: the model changed nothing/,
      firstOnly,
    ));
});

test('a name that the model has respelled is not taken for another', () =>
  check('Use box.newSize for box.oldSize', [swapping('OldSize', 'box.newSize')], {
    'a.js': 'const [box, OldSize] = [];\nf(box.«oldSize|newSize», OldSize);\n',
  }));

test('a modifier does not take the place of a name', () =>
  check(
    'Make size readonly',
    [swapping('size', 'readonly')],
    { 'a.ts': 'class A {\n  «|readonly »size = 1;\n}\n' },
    '',
    (request) => block(`readonly ${codeIn(request)}`),
  ));

test('a parameter stays in the functions that use it', () =>
  check(
    'Drop next',
    [{ kind: 'remove', targets: [{ what: 'argument', find: 'next' }] }],
    { 'a.go': 'package a\nfunc one(a int«, next int|») {}\nfunc two(a int, next int) { g(next + 1) }\n' },
    /^a.go:3: two still uses next$/,
  ));

test('the comment that goes with a function is its own', () =>
  check(
    'Delete old_sum and its comment',
    [
      {
        kind: 'remove',
        targets: [
          { what: 'definition', find: 'old_sum' },
          { what: 'comment', find: '//' },
        ],
      },
    ],
    { 'a.js': '// Keeps.\nfunction keep() {}\n«// Sums.\nfunction old_sum() {}\n|»' },
  ));

test('a nested function is not documented unasked, and is named', () =>
  check(
    'Document the functions',
    [{ kind: 'document' }],
    { 'a.py': 'def f():\n«|    """Does a thing."""\n»    def g():\n        pass\n' },
    /^a.py:3: a nested function/,
    () => '{"doc":"Does a thing."}',
  ));

describe('the plan is held to the instruction', () => {
  test('in the files that it spares', async () => {
    const files = { 'src/a.js': 'oldName();\n', 'src/b.js': 'oldName();\n' };
    const step = { kind: 'rename', names: [{ old: 'oldName', new: 'newName' }] };
    const result = await edited(files, 'Rename oldName to newName in a.js; b.js stays as it is', [step]);
    expect(result.files).toEqual({ ...files, 'src/a.js': 'newName();\n' });
  });

  test.each([
    ['Unwrap forwardRef', 'undefined', 'forwardRef'],
    ['Put forwardRef in snake case', 'forward_ref', 'forward_ref'],
    ['Give forwardRef the prefix old', 'oldForwardRef', 'oldForwardRef'],
  ])('in a new name: %s', async (instruction, next, name) => {
    const step = { kind: 'rename', names: [{ old: 'forwardRef', new: next }] };
    const { files } = await edited({ 'a.js': 'let forwardRef;\n' }, instruction, [step]);
    expect(files['a.js']).toBe(`let ${name};\n`);
  });

  test('but for its full stop', async () => {
    const step = { kind: 'change', swaps: [{ old: '.unwrap()', new: '.expect("ok").' }] };
    const { files } = await edited({ 'a.rs': 'fn f() { a.unwrap(); }\n' }, 'Turn .unwrap() into .expect("ok").', [
      step,
    ]);
    expect(files['a.rs']).toBe('fn f() { a.expect("ok"); }\n');
  });
});

test('of lines that are alike, only those go that have what the instruction names besides', () =>
  check(
    'Drop morgan and the app.use line for it',
    [
      {
        kind: 'remove',
        targets: [
          { what: 'line', find: 'app.use' },
          { what: 'import', find: 'morgan' },
        ],
      },
    ],
    { 'a.js': "«const log = require('morgan');\n|»const app = f();\n«app.use(log('dev'));\n|»app.use(g());\n" },
    /^a.js:2: it stays, since it has no log$/,
  ));

test('a function that is to get a comment is not removed', () =>
  check(
    'Write JSDoc for get_one',
    [
      { kind: 'document', in: ['get_one'] },
      { kind: 'remove', targets: [{ what: 'line', find: 'get_one' }] },
    ],
    { 'a.js': '«|/** Gives one. */\n»function get_one() {}\nget_one();\n' },
    '',
    () => '{"doc":"Gives one."}',
  ));

test('a value that the instruction gives and no file has is named', () =>
  check(
    "Call oldLib newLib, load it from 'fresh' and retry 12 times. We are on Node 22.",
    [{ kind: 'rename', names: [{ old: 'oldLib', new: 'newLib' }] }],
    { 'a.js': "const «oldLib|newLib» = require('lib');\n" },
    /^a.js: 12, fresh was put nowhere$/,
  ));

test('a quoted letter in an example stands for any text', () =>
  check('Write node.at("x") for node["x"]', [swapping("node['x']", "node.at('x')")], {
    'a.rb': `f(«node["a-b"]|node.at("a-b")», «node['c']|node.at("c")»)\n`,
  }));

describe('a line that the model rewrites freely', () => {
  const step = { kind: 'change', find: ['load'] };
  const inTurn =
    (...replies: string[]) =>
    () =>
      block(replies.shift()!);

  test('is left when no two replies agree', () =>
    check(
      'Give load a timeout',
      [step],
      { 'a.js': 'load(1);\n' },
      /^a.js:1: the model gave a different reply each time$/,
      inTurn(...[2, 3, 4, 5, 6, 7, 8, 9].map((seconds) => `load(1, ${seconds});`)),
    ));

  test('takes the reply that comes twice', () =>
    check(
      'Give load a timeout',
      [step],
      { 'a.js': 'load(1«|, 3»);\n' },
      '',
      inTurn('load(1, 2);', 'load(1, 3);', 'load(1, 3);'),
    ));
});

test('a figure is the value of a name, and does not take its place', () =>
  check('Raise size to 5', [swapping('size', '5')], { 'a.toml': 'size = «3|5»\n' }, '', () => block('size = 5')));

test('a function that is a module goes by its own name', () =>
  check(
    'Write JSDoc for getOne',
    [{ kind: 'document', in: ['getOne'] }],
    { 'a.js': '«|/** Gives one. */\n»module.exports = function getOne() {};\n' },
    '',
    () => '{"doc":"Gives one."}',
  ));

test('a request for comments removes none', () =>
  check(
    'Put a # comment above each def before private',
    [{ kind: 'document' }, { kind: 'remove', targets: [{ what: 'comment', find: '#' }] }],
    { 'a.rb': '# frozen_string_literal: true\n\n«|# Gives one.\n»def one\nend\n' },
    /^a.rb: if you meant it, ask on its own to remove comment/,
    () => '{"doc":"Gives one."}',
  ));

test('a field may be named with its self', () =>
  check(
    'Make self.size self._size',
    [{ kind: 'rename', names: [{ old: 'self.size', new: 'self._size' }], what: 'variable' }],
    {
      'a.py': 'class A:\n    def f(self, size):\n        self.«size|_size» = size\n',
    },
  ));

test('a second replacement that the model has overlooked is named', () =>
  check(
    'Use rec.public_send for rec.send, and arity.zero? for the comparison',
    [swapping('rec.send', 'rec.public_send')],
    { 'a.rb': 'rec.«send|public_send»(1) if arity == 0\n' },
    /^a.rb: zero was put nowhere$/,
  ));

test.for([
  ['.expect("ok").', 'Turn it into .expect("ok").', '.expect("ok")'],
  ["make('a', ...)}],", "Write make('a', ...) for it", "make('a', ...)"],
  ['ssl::digest::sha256', 'Nimm SSL::Digest::SHA256 statt SHA1', 'SSL::Digest::SHA256'],
  ["node.at('x')", 'Use `node.at("x")` here', 'node.at("x")'],
  ['open(mode=1)', 'Pass mode=1 to open()', undefined],
  ['!ready', 'Test for ready', undefined],
] as const)("the model's %s is spelled as in the instruction", ([text, instruction, spelled]) =>
  expect(asSpelled(text, instruction)).toBe(spelled),
);

test('a member that no file has stands for any in an example', () =>
  check("Turn Dom.tag(...) into make('tag', ...)", [swapping('Dom.tag(...)', "make('tag', ...)")], {
    'a.rb': "«Dom.div(1, 2)|make('div', 1, 2)»\n",
  }));

test.for([
  [
    "import { Box«, View|» } from 'ui';\n",
    'Box(«View.types|ViewTypes»);\n',
    'ViewTypes',
    'ui',
    "import { Box, ViewTypes } from 'ui';\n",
  ],
  [
    'const View = require("ui")\n',
    'View(«View.types|PropTypes»)\n',
    'PropTypes',
    'prop-types',
    'const View = require("ui")\nconst PropTypes = require("prop-types")\n',
  ],
] as const)(
  'an import that the instruction describes is written in the style of %s',
  async ([head, use, name, module, expected]) => {
    const [before, after] = [marked({ a: head + use }).before.a!, marked({ use }).after.use!];
    const instruction = `Use ${name} from '${module}' for View.types, and tidy the imports`;
    const { files } = await edited({ 'a.js': before }, instruction, [swapping('View.types', name)]);
    expect(files['a.js']).toBe(expected + after);
  },
);

test('an item goes from its list by code, but no argument from a call', () =>
  check(
    'Take old_sum out of the list',
    [{ kind: 'remove', targets: [{ what: 'call', find: 'old_sum' }] }],
    { 'a.py': 'jobs = [\n«    old_sum,\n|»    other,\n]\nrun(old_sum, 1)\n' },
    /^a.py:4: the model changed nothing/,
    (request) => block(codeIn(request)),
  ));

test('an import that takes the name of another module loads that module', () =>
  check("Use UiDom from 'ui-dom' in place of Ui", [swapping('Ui', 'UiDom')], {
    'a.js': "import «Ui from 'ui'|UiDom from 'ui-dom'»;\n«Ui|UiDom».render();\n",
  }));

test.for([
  ['«, loud=False|»):\n«    if loud:\n        print(a)\n|»', ''],
  [', loud=True):\n    if loud:\n        print(a)\n', /run still uses loud/],
  [', loud=False):\n    if loud:\n        print(a)\n    else:\n        a += 1\n', /run still uses loud/],
  [', loud=False):\n    loud = a > 1\n    if loud:\n        print(a)\n', /run still uses loud/],
] as const)('a branch goes with its parameter only if it is then dead: %s', ([middle, told]) =>
  check(
    'Drop loud',
    [{ kind: 'remove', targets: [{ what: 'argument', find: 'loud' }] }],
    { 'a.py': `def run(a${middle}    return a\n` },
    told,
  ),
);

test.for([
  [{ match: 'load' }, 'load(1, 5);\n'],
  [{}, 'load(1);\n'],
] as const)('a model that changes nothing is asked again only where a pattern says so: %j', async ([guards, text]) => {
  const reply = ({ prompt }) => block(prompt.startsWith('Give load') ? 'load(1, 5);' : 'load(1);');
  const job = { instruction: 'Give load a timeout', ...guards };
  const { files } = await edited({ 'a.js': 'load(1);\n' }, job, [{ kind: 'change', find: ['load'] }], reply);
  expect(files['a.js']).toBe(text);
});

test.for([
  'switch {\n\tcase f(r) || g(r):\n\t\tif «dash|gap» && len(s) > 0 {\n\t\t\ts = append(s, 1)\n\t\t}\n\t\t«dash|gap» = false\n\tdefault:\n\t\t«dash|gap» = true\n\t}',
  'for _, v := range «dash|gap» {\n\t\tuse(v, T{dash: «dash|gap»})\n\t}',
])('a local of Go is renamed wherever it is used: %j', async (body) => {
  const { before, after } = marked({ 'a.go': `package a\n\nfunc run() {\n\t«dash|gap» := get()\n\t${body}\n}\n` });
  const step = { kind: 'rename', names: [{ old: 'dash', new: 'gap' }], what: 'variable' };
  expect((await edited(before, 'Rename dash to gap', [step])).files).toEqual(after);
});

test('a class of Java that the instruction gives in full is imported', () =>
  check('Use Lists.of(x) of org.acme.Lists for wrap(x)', [swapping('wrap(x)', 'Lists.of(x)')], {
    'A.java': 'import java.util.List;\n«|import org.acme.Lists;\n»class A { List a = «wrap|Lists.of»(1); }\n',
  }));

test('the dots of an example stand for no arguments too', () =>
  check('Write load(...) for lib.load(...)', [swapping('lib.load(...)', 'load(...)')], {
    'a.rb': '«lib.|»load()\n«lib.|»load(1, 2)\n',
  }));

test.for([
  ['Document the functions', { kind: 'document', which: 'only public' }, /^a.py:4: understood as only public ones/],
  ['Add hints', { kind: 'types', what: 'returns' }, /^a.py:1: understood as only the types of returns/],
  [
    'Translate into German',
    { kind: 'reword', what: 'docstrings', language: 'German' },
    /a.py:2: understood as only doc/,
  ],
] as const)('what the model has narrowed "%s" by is named', async ([instruction, step, told]) => {
  const files = { 'a.py': 'def f(a):\n    print(a)  # Shows it.\ndef _g():\n    pass\n' };
  expect((await edited(files, instruction, [step], () => '{"doc":"Shows a thing."}')).told).toMatch(told);
});

test('a function with a plain name is spared its comment', () =>
  check(
    'Document the functions. setup stays as it is',
    [{ kind: 'document' }],
    { 'a.py': 'def run():\n«|    """Runs it."""\n»    pass\ndef setup():\n    pass\n' },
    '',
    () => '{"doc":"Runs it."}',
  ));
