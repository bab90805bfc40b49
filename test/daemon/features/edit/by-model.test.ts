import { describe, expect, test } from 'vitest';
import { block, codeIn, planning } from '../../../support/edit-model.mjs';
import { edited, marked } from './in-memory.ts';

async function check(job, step, reply, files: Record<string, string>, told: RegExp | '' = '') {
  const { before, after } = marked(files);
  expect(await edited(before, job, [step], reply)).toEqual({ files: after, told: told && expect.stringMatching(told) });
}

const saying = (fields: object) => () => JSON.stringify(fields);
const retyping = (change: (code: string) => string) => (request) => block(change(codeIn(request)));

describe('documentation', () => {
  const job = { instruction: 'Document it', only: 'comments' };

  test('is written as each language has it, where there is none', () =>
    check('Document the public functions', { kind: 'document', which: 'only public' }, saying({ doc: 'Adds one.' }), {
      'a.py':
        '@cache\ndef f(\n    a,\n):  # Why.\n«|    """Adds one."""\n»    return a\ndef g():\n    """Has one."""\ndef _h():\n    pass\n',
      'a.ts': '«|/** Adds one. */\n»export const f = (a: number) => a;\nexport const b = 1;\nfunction g() {}\n',
      'a.go': 'package a\n\n«|// Add adds one.\n»func (n N) Add() {}\n\nfunc sub() {}\n',
      'a.rs': '«|/// Adds one.\n»#[inline]\npub fn f() {}\nfn g() {}\n',
      'A.java':
        'public class A {\n«|  /** Adds one. */\n»  @Override\n  public void f() {}\n  private void g() {}\n}\n',
      'a.rb': 'class A\n«|  # Adds one.\n»  def f\n  end\n\n  private\n\n  def g\n  end\nend\n',
    }));

  test("of a named class's functions is written for its methods", () =>
    check('Document the functions of Cart', { kind: 'document', in: ['Cart'] }, saying({ doc: 'Adds one.' }), {
      'a.py':
        'class Cart:\n    """Has one."""\n    def f(self):\n«|        """Adds one."""\n»        pass\ndef g():\n    pass\n',
    }));

  test('takes no code from the model, and cannot be ended by its words', async () => {
    await check(job, { kind: 'document' }, saying({ doc: 'def f():\n    """Gives "one""""\n    return 1' }), {
      'a.py': 'def f():\n«|    """Gives "one"""\n»    return 1\n',
    });
    await check(job, { kind: 'document' }, saying({ doc: 'Ends here */ evil(); /* and on' }), {
      'a.js': '«|/** Ends here * / evil(); / * and on */\n»function f() {}\n',
    });
  });
});

describe('type hints', () => {
  test('come from the code where they can, and bring their imports', () =>
    check(
      'Add hints',
      { kind: 'types' },
      saying({ signature: 'def f(self, a: List[Any], b=1, c: str = None, *, d: int = 2) -> Node:' }),
      {
        'a.py':
          'import os\n«|from typing import Any, Optional\n»class Node:\n    def f(self, a«|: list[Any]», b«=|: int = »1, c«=|: Optional[str] = »None, *, d: int = 2)«| -> "Node"»:\n        return self\n    def g(self)«| -> None»:\n        os.sync()\n',
      },
    ));

  test('are added in TypeScript', () =>
    check(
      'Add return types',
      { kind: 'types', what: 'returns' },
      saying({ signature: 'function f(a: number): number {' }),
      {
        'a.ts':
          'export async function f(a: number)«|: Promise<number>» {\n  return a;\n}\nconst g = ()«|: void» => {\n  f(1);\n};\n',
      },
    ));

  test.for(['Environment', 'object', 'World'])("take the file's own name for %s", (type) =>
    check('Add hints', { kind: 'types' }, saying({ signature: `f(env: ${type})` }), {
      'a.py':
        'from b import BuildEnvironment\ndef g(env: BuildEnvironment) -> None:\n    pass\ndef f(env«|: BuildEnvironment»)«| -> None»:\n    pass\n',
    }),
  );

  test('that name nothing known are refused', () =>
    check(
      'Add hints',
      { kind: 'types' },
      saying({ signature: 'f(a: Issue)' }),
      { 'a.py': 'def f(a):\n    pass\n' },
      /the file has no type Issue/,
    ));
});

describe('a translation', () => {
  const step = { kind: 'reword', language: 'Chinese' };
  const chinese = ({ prompt }) =>
    JSON.stringify({ text: `${'文'.repeat(prompt.length / 5)}${/`.*`/.exec(prompt)?.[0] ?? ''}` });

  test('of comments keeps their marks, tags, examples and the licence', async () => {
    const code =
      '// Copyright Acme\n\n/**\n * Adds a number to\n * the `sum`.\n *\n *     add(1)\n *\n * @param n the number to add\n */\nadd(n); // Adds it now.\n';
    const { files, told } = await edited(
      { 'a.js': code },
      { instruction: 'Translate into Chinese', only: 'comments' },
      [step],
      chinese,
    );
    expect([files['a.js']!.replace(/文+/g, '文'), told]).toEqual([
      '// Copyright Acme\n\n/**\n * 文`sum`\n *\n *     add(1)\n *\n * @param n 文\n */\nadd(n); // 文\n',
      '',
    ]);
  });

  test('of Markdown goes block by block, so that none can vanish', async () => {
    const page =
      '# A title\n\n- First item\n  goes on\n- Second\n\n```sh\nnpm test\n```\n\n| Name | Use |\n|---|---|\n| `a` | Adds up |\n';
    const { files } = await edited({ 'a.md': page }, 'Translate into Chinese', [step], chinese);
    expect(files['a.md']!.replace(/文+/g, '文')).toBe(
      '# 文\n\n- 文\n- 文\n\n```sh\nnpm test\n```\n\n| 文 | 文 |\n|---|---|\n| `a` | 文 |\n',
    );
  });

  test.for([
    ['See `run` for all of the ways.', /it is not translated/],
    ['见所有的方法和用途说明。', /it must keep `run`/],
  ] as const)('is refused when it is %s', ([text, told]) =>
    check('Translate', step, saying({ text }), { 'a.md': 'See `run` for all of the ways.\n' }, told),
  );
});

test('a mended word leaves the lines as they were broken', () =>
  check(
    'Fix teh',
    { kind: 'reword', find: ['teh'] },
    ({ prompt }) => JSON.stringify({ text: prompt.replace('teh', 'the').replace('’', "'") }),
    {
      'a.py': '# It’s for\n# «teh|the»  rest of them.\n\n# Another.\n',
    },
  ));

describe('a change', () => {
  const change = (find: string, span = 'line') => ({ kind: 'change', find: [find], span });

  test('keeps the bytes of what the model only copied', () =>
    check(
      'Use slice for substr',
      change('substr'),
      retyping(
        (code) =>
          `${code.replace('substr', 'slice').replace('’', "'").replaceAll('`', '`').replace(/ +/g, ' ').replace(/'b'/, '"b"')}; // Changed`,
      ),
      { 'a.js': 'f("it’s");\n\tx  = a.«substr|slice»(`it’s`, \'b\')\n' },
    ));

  test('may put a map in the place of a loop', () =>
    check('Replace each loop with map', change('for', 'block'), () => block('out = items.map((item) => item.name);'), {
      'a.js':
        'function f(items, out) {\n  «for (let i = 0; i < items.length; i++) {\n    out.push(items[i].name);\n  }|out = items.map((item) => item.name);»\n  return out;\n}\n',
    }));

  test.for([
    ['stops early', 'save(load(a));', /it drops/],
    ['repeats itself', 'try_it(load(a));\ntry_it(load(a));', /it repeats a line/],
    ['leaves a part out', 'try_it(load(a), // ... rest unchanged\n);', /refused/],
    ['uses a name that is not there', 'save(loadAll(a), first, second, third);', /loadAll would be undefined/],
    ['changes nothing', 'save(load(a), first, second, third);', /a.js:2: the model changed nothing/],
  ] as const)('is not passed off as done when the model %s', ([, reply, told]) =>
    check(
      'Load it all',
      change('load('),
      () => block(reply),
      { 'a.js': 'const load = 1;\nsave(load(a), first, second, third);\n' },
      told,
    ),
  );

  test("brings in Go's imports and takes out those that it leaves unused", () =>
    check(
      'Use os.ReadFile for ioutil.ReadFile',
      change('ioutil.ReadFile'),
      retyping((code) => code.replace('ioutil', 'os')),
      {
        'a.go':
          'package a\n\nimport (\n\t"fmt"\n«\t"io/ioutil"|\t"os"»\n\t"sort"\n)\n\nfunc f() { fmt.Print(«ioutil|os».ReadFile(sort.A)) }\n',
      },
    ));

  test('names the places that its terms missed', () =>
    check(
      'Drop .Provider, as in <Foo.Provider>',
      change('Foo.Provider'),
      retyping((code) => code.replace('.Provider', '')),
      {
        'a.jsx': '<Foo«.Provider|» />;\n<Bar.Provider />;\n',
      },
      /a.jsx:2: Provider stands here too/,
    ));
});

describe('a change inside lines', () => {
  const change = { kind: 'change', find: ['print('] };
  const toStderr = retyping((code) => code.replace(/\)$/, ', file=err)'));

  test('is what an insertion becomes when no line can be added', async () => {
    const steps = [{ kind: 'insert', where: 'body', in: ['print'], text: 'file=err' }];
    const files = { 'a.py': 'err = 1\nprint(1)\n' };
    const first = planning(steps);
    const model = (request) =>
      request.body.response_format?.json_schema.schema.properties.swaps ? planning([change])(request) : undefined;
    const result = await edited(files, 'Add file=err to each print call', (request) =>
      request.body.response_format ? (model(request) ?? first(request)) : toStderr(request),
    );
    expect(result).toEqual({ files: { 'a.py': 'err = 1\nprint(1, file=err)\n' }, told: '' });
  });

  test.each(['print(x), file=err', 'print(file=err, x)', 'print(x, file=err, file=err)'])(
    'is not written if Python would refuse %s',
    (wrong) =>
      check(
        'Add file=err to print(',
        change,
        () => block(wrong),
        { 'a.py': 'x = err = 1\nprint(x)\n' },
        /no longer parse/,
      ),
  );

  test('is not written if it keeps what must not remain', () =>
    check(
      { instruction: 'Log with file=err', mustNotRemain: '\\bprint\\(' },
      change,
      toStderr,
      { 'a.py': 'err = 1\nprint(1)\n' },
      /must do without print\(/,
    ));

  test('sees the next line too, if the instruction names code there', () =>
    check(
      'Make one statement of res.status, chained to the res.send below',
      { kind: 'change', find: ['res.status'] },
      retyping((code) => code.replace(';\nres', '')),
      { 'a.js': 'function f(res) {\n  res.status(500)«;\n  res|».send(1);\n  res.end();\n}\n' },
    ));
});
