import { describe, expect, test } from 'vitest';
import { BadReply } from '../../../../electron/daemon/hosts/bad-reply.ts';
import { edited, marked } from './in-memory.ts';

/** The model restates the instruction as `commands`. Where none is given, the instruction is the commands. */
async function check(commands, files: Record<string, string>, told: RegExp | '' = '', instruction = commands) {
  const { before, after } = marked(files);
  const steps = [commands].flat();
  expect(await edited(before, instruction, steps, () => '{"doc":"Does it."}')).toEqual({
    files: after,
    told: told && expect.stringMatching(told),
  });
}

describe('a restated rename', () => {
  const text =
    '«size|limit» = 1\ndef f(«cfg|config»):\n    return «cfg|config» + «size|limit»\ndef g(cfg):\n    return cfg\n';

  test.for([
    'rename constant `size` to `limit`\nrename parameter `cfg` to `config` in `f`',
    '1. rename `size` to `limit`\n2. change parameter `cfg` of `f` to `config`\n3. update callers',
    'rename `size` to `limit`\nrename variable `cfg` to `config`, except in `g`',
  ])('has a kind and a scope for each name: %j', (commands) => check(commands, { 'a.py': text }));

  test('of a local is not stopped by a namesake that is to stay', () =>
    check('rename variable `app` to `made` in `make`\nkeep export `app`', {
      'a.js':
        'const make = () => {\n  const «app|made» = () => 1;\n  return «app|made»;\n};\nexport const app = make();\n',
    }));

  test.for([
    ['convert constants `max_size` to uppercase', 'max_size', 'MAX_SIZE'],
    ['rename `_maxHTTPSize` to snake_case', '_maxHTTPSize', '_max_http_size'],
    ['rename variable `max_size` to camelCase', 'max_size', 'maxSize'],
    ['rename `max_size` to `PascalCase`', 'max_size', 'MaxSize'],
    ['rename `max_size` to `maxCase`', 'max_size', 'maxCase'],
  ])('into another case is worked out by code: %s', ([commands, old, next]) =>
    check(commands, { 'a.py': `«${old}|${next}» = 1\n` }),
  );

  test('reaches into a function that is to keep its own name', () =>
    check('rename parameter `cfg` to `config`\nkeep `f`', {
      'a.py': 'def f(«cfg|config»):\n    return «cfg|config»\n',
    }));

  test('pairs off two lists', () =>
    check('rename methods `on`, `off` to `bind` and `unbind`', {
      'a.js': 'class A {\n  «on|bind»() {}\n  «off|unbind»() {}\n}\n',
    }));

  test('takes a name as the instruction spells it', () =>
    check('rename `SIZE` to `LIMIT`', { 'a.py': '«size|limit» = 1\n' }, '', 'Call size limit'));

  test('spares the comments, though the model has not restated that', () =>
    check('rename `a_b` to `c_d`', { 'a.py': '«a_b|c_d» = 1  # a_b\n' }, '', 'Call a_b c_d. Touch no comment.'));

  test('names the part that it could not place', () =>
    check(
      'rename `size` to `limit`\nrename the last parameter to `config`',
      { 'a.py': '«size|limit» = 1\ndef f(cfg):\n    pass\n' },
      /^a.py: if you meant it, ask on its own to rename the last parameter to `config`$/,
    ));

  test.for([
    'update the version to 2',
    'fix the off-by-one error',
    'update callers to pass `limit`',
    'ensure it is even',
  ])('names a second request: %s', (second) =>
    check(
      `rename \`a_b\` to \`c_d\`\n${second}`,
      { 'a.py': '«a_b|c_d» = 1\n' },
      new RegExp(`^a.py: if you meant it, ask on its own to ${second}$`),
    ),
  );

  test('reaches strings, though docstrings are to stay', () =>
    check('rename `a_b` to `c_d`\nkeep docstrings', { 'a.py': '«a_b|c_d» = 1\n__all__ = ["«a_b|c_d»"]\n' }));

  test('is taken from a model that goes on to repeat itself', async () => {
    const looping = () =>
      Promise.reject(new BadReply('It loops.', 'rename `a_b` to `c_d`\nrename `a_b` to `c', 'looping'));
    expect((await edited({ 'a.py': 'a_b = 1\n' }, 'a_b => c_d', looping)).files).toEqual({ 'a.py': 'c_d = 1\n' });
  });
});

describe('restated documentation', () => {
  const definitions = {
    read_all: 'def read_all():',
    _help: 'def _help():',
    Box: 'class Box:',
    read_one: '    def read_one(self):',
    make: '    async def make(self):',
  };
  const fileWith = (names: string[]) =>
    Object.entries(definitions)
      .map(([name, head]) => {
        const indent = `${/^ */.exec(head)![0]}    `;
        return `${head}\n${names.includes(name) ? `«|${indent}"""Does it."""\n»` : ''}${indent}a = 1\n`;
      })
      .join('');

  test.for([
    ['add docstrings', 'read_all _help Box read_one make'],
    ['add comments to top-level functions', 'read_all _help'],
    ['add comments to functions\nkeep classes and methods', 'read_all _help'],
    ['add comments to functions\nskip private ones', 'read_all read_one make'],
    ['write a short docstring for private helpers', '_help'],
    ['add comments to functions `read_*`', 'read_all read_one'],
    ['add comments to functions whose name ends in `_all`', 'read_all'],
    ['add comments to functions\nadd comments to private functions', 'read_all _help read_one make'],
    ['add comments to async methods', 'make'],
    ['add comment to `Box`', 'Box'],
    ['add comments to methods of `Box`\nskip make', 'read_one'],
    ['add comment explaining `make`', 'make'],
    ['add comment to `make` in the style of `read_all`', 'make'],
  ])('%j is for %s', ([commands, names]) => check(commands, { 'a.py': fileWith(names!.split(' ')) }));

  test.for(['add comment to `parse`', 'add types to `parse`', 'add comment to function `a`'])(
    'for a function that is not there is for no other: %s',
    (commands) => check(commands, { 'a.py': fileWith([]) }, /^No file defines (parse|a)\./),
  );

  test('for statements is not for definitions', () =>
    check(
      ['add a comment above each `a = 1` line', { kind: 'insert', where: 'before', find: ['a = 1'], text: '# One.' }],
      { 'a.py': 'def f():\n«|    # One.\n»    a = 1\n' },
      '',
      'Put `# One.` above each a = 1',
    ));

  test('names a tag that was asked for and not written', () =>
    check(
      'add comment to `make`',
      { 'a.py': fileWith(['make']) },
      /^a.py: :param was put nowhere$/,
      'Document make with :param',
    ));

  test('has a name that the model has garbled', () =>
    check(
      'add comments to `read`, `_help`',
      { 'a.py': fileWith(['read_all', '_help']) },
      '',
      'Document read_all and _help',
    ));

  test('spares what a later sentence sets apart', () =>
    check(
      'add comments to functions',
      { 'a.py': fileWith(['_help', 'read_one', 'make']) },
      '',
      'Document the functions. read_all needs none.',
    ));

  test.for([
    [
      'add comments to each variant of `Side`',
      'a.rs',
      'enum Side {\n«|    /// Does it.\n»    Left,\n}\nimpl Side {\n    fn f() {}\n}\n',
    ],
    ['add comment to `size`', 'a.ts', 'class A {\n«|  /** Does it. */\n»  size = 1;\n  other = 2;\n}\n'],
  ])('reaches fields: %s', ([commands, name, text]) => check(commands, { [name!]: text! }));
});

describe('a restated removal', () => {
  test('of code near a name leaves the name to a form', () =>
    check(
      ['remove the print of `size`', { kind: 'remove', targets: [{ what: 'call', find: 'print' }], if: 'print' }],
      { 'a.py': 'size = 1\n«print(size)\n|»' },
      '',
      'Remove the print of size',
    ));

  test('from a function leaves the function, whatever the form says', () =>
    check(
      [
        'remove the version check from `run`',
        { kind: 'remove', targets: [{ what: 'definition', find: 'run' }], if: 'old' },
      ],
      { 'a.py': 'def run():\n    pass\n' },
      /^No place was found to remove the version check from `run`/,
      'Take the version check out of run',
    ));

  test('of what is to stay is not made, whatever the form says', () =>
    check(
      ['remove old tests', { kind: 'remove', targets: [{ what: 'definition', find: 'test_new' }], if: 'old' }],
      { 'a.py': 'def test_new():\n    pass\n' },
      /^No place was found to remove old tests/,
      'Drop the old tests. test_new stays',
    ));

  test('of a call that is to stay is not made, whatever the form says', () =>
    check(
      ['remove the noise', { kind: 'remove', targets: [{ what: 'call', find: 'log' }], if: 'noise' }],
      { 'a.py': 'log(1)\n' },
      /^No place was found to remove the noise/,
      'Drop the noise. log stays',
    ));

  test('takes only those for the name that it gives', () =>
    check(
      'remove `@Skip` for `slowTest`',
      { 'A.java': 'class A {\n«  @Skip("slowTest")\n|»  void a() {}\n  @Skip("netTest")\n  void b() {}\n}\n' },
      /A.java:3: it stays, since it has no slowTest/,
      'netTest still needs @Skip, and slowTest does not',
    ));

  test('finds a test by its title', () =>
    check('remove block `with none`', { 'a.js': "«describe('with none', () => {\n  f();\n});\n|»g();\n" }));

  test('names a target that it did not find', () =>
    check(
      'remove function `old`\nremove call `trace`',
      { 'a.py': '«def old():\n    pass\n|»a = 1  # trace(a)\n' },
      /^a.py: no place was found to remove call `trace`$/,
    ));

  test('of one branch leaves the others', () =>
    check(
      'remove `is_old` branch',
      { 'a.py': 'if is_old:\n    print(1)\nelse:\n    print(2)\n' },
      /a.py:1: it has another branch/,
    ));

  test('takes the imports of Java that it leaves unused, and no others', () =>
    check('remove method `old`\nremove unused imports', {
      'A.java':
        '«import a.Gone;\n|»import a.Idle;\nimport a.Used;\nclass A {\n  Used a;\n«  void old(Gone g, Used u) {}\n|»}\n',
    }));
});

test('a change of code that is asked for beside comments is named, and not made', () =>
  check(
    'add comments to functions\nconvert `print` to logging',
    { 'a.py': 'def f():\n«|    """Does it."""\n»    print(1)\n' },
    /^a.py: if you meant it, ask on its own to convert `print` to logging$/,
  ));

test('restated replacements are made together, with no form', () =>
  check('replace `env.get(a, b)` with `env.fetch(a, b)`\nuse `Site.application` instead of `Site.app`', {
    'a.rb': 'env.«get|fetch»(1, 2)\nSite.«app|application».run\n',
  }));

test('types that a signature lacks are asked for in a form', async () => {
  const reply = ({ body }) =>
    'signature' in body.response_format.json_schema.schema.properties
      ? '{"signature":"def f(a) -> int"}'
      : '{"a":"str","return":"int"}';
  const { files } = await edited({ 'a.py': 'def f(a):\n    return len(a)\n' }, 'Type f', ['add types to `f`'], reply);
  expect(files['a.py']).toBe('def f(a: str) -> int:\n    return len(a)\n');
});
