import { describe, expect, test } from 'vitest';
import { requestOf } from '../../../../electron/daemon/features/edit/plan/given.ts';
import { edited, marked } from './in-memory.ts';

/** `‹name›` marks what is to be renamed. */
async function rename(step, files: Record<string, string>, told: RegExp | '' = '') {
  const find = /‹(\w+)›/.exec(Object.values(files).join())![1];
  const { before, after } = marked(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [name, text.replace(/‹(\w+)›/g, '«$1|next»')])),
  );
  expect(await edited(before, requestOf(undefined, [{ do: 'rename', find, to: 'next', ...step }]), [])).toEqual({
    files: after,
    told: told && expect.stringMatching(told),
  });
}

const field = (type?: string) => ({ what: 'field', in: type && [type] });
const method = (type?: string) => ({ what: 'method', in: type && [type] });

describe("a member is told from another type's", () => {
  test('in Go, through fields, results, lists, assertions and literals', () =>
    rename(field('A'), {
      'a.go': `package p

type A struct{ ‹size›, age int }

type (
	As []*A
	B  struct {
		size int
		a    *A
		all  As
	}
)

func (b *B) first() (a *A, err error) { return b.a, nil }
`,
      'b.go': `package p

func f(b B, x any, new *A) int {
	a, _ := b.first()
	for _, each := range b.all {
		g(each.‹size›, new.‹size›)
	}
	switch x := x.(type) {
	case *A:
		g(x.‹size›)
	case B:
		g(x.size)
	}
	g(A{‹size›: 1}, &B{size: 2}, []A{{‹size›: 3}}, x.(*A).‹size›)
	return a.‹size› + b.size + b.a.‹size› + b.all[0].‹size›
}
`,
    }));

  test('in Java, through statics, casts, nested classes and packages', () =>
    rename(field('A'), {
      'A.java': `import java.nio.charset.Charset;
class A {
  static Charset ‹charset›;
  class Inner {
    Object f() { return ‹charset›; }
  }
  static class Own {
    Charset charset;
    Object f() { return charset; }
  }
}
`,
      'B.java': `class B {
  /** Unlike {@link A#‹charset›}, {@link #charset} varies. */
  Object charset;
  void f(List<A> all, Object o) { g(A.‹charset›, charset, all.get(0).‹charset›, ((A) o).‹charset›, new B().charset); }
}
`,
    }));

  test('in Rust, through options, variants and constructors', () =>
    rename(field('A'), {
      'a.rs': `struct A {
    ‹size›: u8,
}
struct B {
    size: u8,
    all: Vec<A>,
}
enum E {
    One(Box<A>),
    Two(B),
}
impl A {
    fn make() -> Option<Self> { Some(Self { ‹size›: 1 }) }
}
fn f(mut b: B, e: E) -> Option<u8> {
    if let Some(last) = b.all.pop() { g(last.‹size›); }
    match e {
        E::One(a) => g(a.‹size›),
        E::Two(ref other) => g(other.size),
    }
    Some(A::make()?.‹size› + b.size)
}
`,
    }));

  test('in Python, through hints, assignments and a file that never names it', () =>
    rename(method('A'), {
      'a.py': 'class A:\n    def ‹run_all›(self): pass\nclass B:\n    def run_all(self): pass\n',
      'holder.py': 'class Holder:\n    def __init__(self, a: "A"):\n        self.a = a\n        self.b = B()\n',
      'use.py': `def f(holder: Holder | None, many: list[A]):
    x = holder.a
    x.‹run_all›()
    x = holder.b
    x.run_all()
    return [each.‹run_all›() for each in many]
`,
    }));

  test('in TypeScript, through the types that objects are given', () =>
    rename(field('A'), {
      'a.ts': `type A = { ‹size›: number };
interface B {
  size: number;
  a: A;
}
function take(b: B, a: Partial<A>): A {
  const { «size|next: size» } = b.a;
  return { «size|next: size» };
}
const all: A[] = [{ ‹size›: 1 }];
take({ size: 1, a: { ‹size›: 2 } }, { ‹size›: all[0].‹size› });
`,
    }));

  test('in Ruby, by the class around it', () =>
    rename(method('A'), {
      'a.rb':
        'class A\n  def ‹total›\n    1\n  end\nend\nclass C < A\n  def f\n    ‹total› + B.new.total\n  end\nend\nclass B\n  attr_reader :total\n  def f\n    total + A.new.‹total›\n  end\nend\n',
    }));

  test('in Ruby, below a `private` at the margin', () =>
    rename(method(), {
      'a.rb': 'class A\n  def f\n    ‹total›\n  end\n\nprivate\n  def ‹total›\n    1\n  end\nend\n',
    }));

  test('by where it can be used', () =>
    rename(field('A'), {
      'a/a.go': 'package a\n\ntype A struct {\n\t‹depth› int\n}\n\nfunc f() int { return g().‹depth› }\n',
      'b/b.go': 'package b\n\ntype B struct {\n\tdepth int\n}\n\nfunc f() int { return g().depth }\n',
    }));

  test('by the # of a private one', () =>
    rename(method(), {
      'a.ts':
        'type Options = { send: boolean };\nclass A {\n  #‹send›(o) {\n    return o.send && this.#‹send›(o);\n  }\n}\n',
    }));
});

describe('what overrides a method, or what it overrides, goes with it', () => {
  test('in Java, in a class with no name too', () =>
    rename(method('B'), {
      'A.java': `interface A {
  void ‹stop› ();
}
class B implements A {
  public void ‹stop›() {}
}
class C {
  void stop() {
    new A() {
      public void ‹stop›() {}
    };
  }
}
`,
    }));

  test('in Go, where an interface is met without being named', () =>
    rename(method('Shape'), {
      'a.go': `package p

type Shape interface {
	‹Area›() int
	Sides() int
}

func (s Square) ‹Area›() int { return 1 }
func (s Square) Sides() int { return 4 }
func (c City) Area() int { return 2 }
`,
    }));

  test('in Python', () =>
    rename(method('A'), {
      'a.py': 'class A:\n    def ‹run›(self): pass\nclass B(A, metaclass=M):\n    def ‹run›(self): super().‹run›()\n',
    }));
});

describe('a use is left and named', () => {
  test.for([
    [
      'of a type that the files lack',
      'A.java',
      'class A {\n  int ‹getRawType›(Other o) {\n return o.getRawType(); }\n}\n',
    ],
    [
      'of no known type, beside a namesake',
      'a.py',
      'class A:\n    def ‹go_on›(self, x):\n        x.go_on()\nclass B:\n    go_on = 1\n',
    ],
    ['a keyword of a function', 'a.py', 'class A:\n    ‹max_size› = 1\n"{max}".format(max_size=1)\n'],
    ['that a string may have too', 'a.js', 'class A {\n  ‹includes›(x) {\n    return x.includes(1);\n  }\n}\n'],
  ])('if it is %s', ([, name, text]) =>
    rename(method('A'), { [name!]: text! }, /^\S+:3: this \w+ seems to be another one$/),
  );

  test('until a second call singles it out', () =>
    rename(
      { ...method(), match: 'x\\.go_on' },
      { 'a.py': 'class A:\n    def next(self, x: Other):\n        x.‹go_on›()\nclass B:\n    go_on = 1\n' },
    ));
});

test("a field's key is told from the variable that it is short for", () =>
  rename(field(), {
    'a.ts': 'const maxSize = 1;\ntype A = { ‹maxSize›: number };\nconst a: A = { «maxSize|next: maxSize» };\n',
  }));

test.for([
  [
    'a field and an enum member',
    'class',
    'a.ts',
    'class ‹ZodDate› {}\nenum Kind {\n  ZodDate,\n}\nf(Kind.ZodDate, new ‹ZodDate›());\n',
  ],
  [
    "a standard package's",
    'function',
    'a.go',
    'package a\n\nimport "bufio"\n\nfunc ‹NewReader›() { bufio.NewReader() }\n',
  ],
])('a name at the top is not %s of that name', ([, what, name, text]) => rename({ what }, { [name!]: text! }));

test.for([
  ['the constructor of a plainly named class', 'class', { 'a/B.java': 'class ‹Person› {\n  ‹Person›() {}\n}\n' }],
  [
    'a field that a constructor declares',
    'field',
    { 'a.ts': 'class A {\n  constructor(private ‹size›: number) {\n    f(‹size›, this.‹size›);\n  }\n}\n' },
  ],
  [
    'a package at the root of a Go module',
    'class',
    {
      'a.go': 'package lib\n\ntype ‹Tree› int\n',
      'cmd/b.go': 'package main\n\nimport "x.org/lib"\n\nvar t lib.‹Tree›\n',
    },
  ],
  [
    'the tests that take a fixture',
    'function',
    {
      'conftest.py': '@pytest.fixture\ndef ‹path›(): pass\n',
      'test_a.py': 'def test_a(‹path›):\n    f(‹path›)\ndef f(path): pass\n',
    },
  ],
  [
    'what a file only passes on',
    'class',
    { 'a.ts': 'export type ‹Box› = 1;\n', 'b.ts': "import './c.ts';\nexport type { ‹Box› } from './a.ts';\n" },
  ],
] as const)('a rename reaches %s', ([, what, files]) => rename({ what }, files));

test("a Rust type's variant of the same name stays", () =>
  rename(
    { what: 'class' },
    { 'a.rs': 'struct ‹Fast›;\nenum Kind {\n    Fast,\n}\nfn f() {\n    g(Kind::Fast, ‹Fast›::new());\n}\n' },
  ));

test('a private method of a script is a scope with or without its #', () =>
  rename({ what: 'variable', in: ['f'] }, { 'a.js': 'class A {\n  #f(‹a›) {}\n  g(a) {}\n}\n' }));

test("a public Java class's file is named", () =>
  rename({ what: 'class' }, { 'Box.java': 'public class ‹Box› {}\n' }, /^Box.java:1: rename the file to next.java$/));

test('a Python file whose condition goes on after a backslash can be edited', () =>
  rename({ what: 'function' }, { 'a.py': 'def ‹f›(a):\n    if a and \\\n            b:\n        pass\n' }));

test("a method's argument goes from its own calls, and one that may be another's is named", async () => {
  const { before, after } = marked({
    'a.py': `class Bag:
    def insert(self, item«, loud|»):
        self.insert(item«, True|»)
class Tray:
    def insert(self, at, item): pass
def f(bag: Bag, tray: Tray, names: list, other):
    bag.insert(1«, True|»)
    tray.insert(0, 1)
    names.insert(0, 1)
    other.insert(0, 1)
`,
  });
  const step = { do: 'remove', what: 'argument', find: 'loud', in: ['insert'] };
  expect(await edited(before, requestOf(undefined, [step]), [])).toEqual({
    files: after,
    told: 'a.py:10: this call of insert may pass the argument too',
  });
});

test("a Go type's methods are in its scope in any file, and its receiver may have its name", async () => {
  const other = 'package p\n\nfunc (b Bag) fill() {}\n';
  const typed = 'package p\n\ntype Box int\n';
  await rename(method('Box'), { 'a.go': typed, 'b.go': `${other}func (b *Box) ‹fill›() { b.‹fill›() }\n` });
  await rename({ what: 'class' }, { 'a.go': 'package p\n\ntype ‹item› int\n\nfunc (item ‹item›) f() { g(item) }\n' });
});

test("a field's name stays in the text about a parameter of that name", () =>
  rename(field(), {
    'a.py': 'class Bar:\n    ‹min_steps› = 1\ndef f(min_steps):\n    """Sets Bar.‹min_steps› to min_steps."""\n',
  }));

test("a basic type's function is not a project's", () =>
  rename(method(), { 'a.rs': 'impl Id {\n    fn ‹from_ne_bytes›() {\n        u32::from_ne_bytes(a);\n    }\n}\n' }));

test("a comment's full stop makes no member of the name after it", () =>
  rename({ what: 'variable' }, { 'A.java': 'class A {\n  void f(B ‹b›) {\n    // Now.\n    ‹b›.g();\n  }\n}\n' }));
