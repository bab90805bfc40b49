import { expect, test } from 'vitest';
import { newSyntaxError } from '../../../../electron/daemon/workspace/writing/syntax.ts';

test.for([
  ['a.go', 'package a\n\nfunc f() {\n\tok := true\n\tfor range 3 {\n\t\tok = false // again\n\t\tg(ok)\n\t}\n}\n'],
  ['A.java', 'class A {\n  Map<List<?>, Set<List<B>>> f(int to, B with) { return g(to >> 1, with); }\n}\n'],
  ['module-info.java', 'module a.b {\n  exports a.b to c.d;\n}\n'],
  ['a.py', 'def f():\n    a = yield\n    yield  # again\n    return (yield)\n'],
])('valid code that its grammar lacks is no syntax error in %s', async ([name, text]) => {
  expect(await newSyntaxError(name!, '', text!)).toBeUndefined();
  expect(await newSyntaxError(name!, '', `${text})`)).toMatch(/^syntax error/);
});
