// What the edit judges need to know of a file's syntax. None of it comes from the code under test.
import { execFileSync } from 'node:child_process';
import { extname } from 'node:path';
import { parse } from '@babel/parser';
import { parser as go } from '@lezer/go';
import { parser as java } from '@lezer/java';
import { parser as rust } from '@lezer/rust';

const PYTHON = `
import ast, builtins, io, json, sys, tokenize
text = sys.stdin.buffer.read().decode()
tree = ast.parse(text)
found = {'tree': ast.dump(tree), 'hints': {}}
found['comments'] = [[*t.start, t.string] for t in tokenize.generate_tokens(io.StringIO(text).readline) if t.type == tokenize.COMMENT]
bound, used = set(dir(builtins)), set()
for node in list(ast.walk(tree)):
    if isinstance(node, ast.alias): bound.add((node.asname or node.name).split('.')[0])
    if isinstance(node, ast.ClassDef): bound.add(node.name)
    if isinstance(node, (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)) and ast.get_docstring(node) is not None:
        first = node.body[0]
        found['comments'].append([first.lineno, first.col_offset, ast.get_source_segment(text, first)])
    if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
        slots = [(a.arg, a, 'annotation') for a in ast.walk(node.args) if isinstance(a, ast.arg)]
        for name, owner, field in [*slots, ('return', node, 'returns')]:
            hint = getattr(owner, field)
            found['hints'][f'{node.name}.{name}'] = ast.unparse(hint).strip("'") if hint else ''
            if hint: used |= {n.id for n in ast.walk(hint) if isinstance(n, ast.Name)}
            setattr(owner, field, None)
tree.body = [n for n in tree.body if not (isinstance(n, ast.ImportFrom) and n.module in ('typing', 'collections.abc'))]
print(json.dumps({**found, 'unhinted': ast.dump(tree), 'unbound': sorted(used - bound)}))
`;

/** Python's own view of a file: its `tree`, the tree without hints, each hint by `function.parameter`, and more. */
export function python(text) {
  try {
    return JSON.parse(execFileSync('python3', ['-c', PYTHON], { input: text, stdio: 'pipe' }));
  } catch (error) {
    throw error.status === 1 ? new SyntaxError(String(error.stderr).trim().split('\n').at(-1)) : error;
  }
}

const script = (text, path) =>
  parse(text, { sourceType: 'module', plugins: path.endsWith('.ts') ? ['typescript'] : ['jsx', 'flow'] });

const LAYOUT = /^(?:start|end|loc|extra|\w+Comments)$/;

/** A Python or JavaScript file's tree as text, whatever its formatting. JavaScript's holds the comments. */
export function treeOf(text, path) {
  if (path.endsWith('.py')) return python(text).tree;
  return JSON.stringify(script(text, path), (key, value) => {
    if (LAYOUT.test(key)) return undefined;
    if (key === 'children') return value.filter((child) => child.type !== 'JSXText' || !/^\s*\n\s*$/.test(child.value));
    return value?.type === 'JSXText' ? value.value.replace(/^\s*\n\s*|\s*\n\s*$/g, '') : value;
  });
}

/** Where the comments and docstrings are, as `[from, to]` in order. Of Ruby's, those on lines of their own. */
export function commentsOf(text, path) {
  const lezer = { '.go': go, '.java': java, '.rs': rust }[extname(path)];
  if (lezer) {
    const ranges = [];
    lezer.parse(text).iterate({
      enter({ name, from, to }) {
        if (name.endsWith('Comment')) ranges.push([from, to]);
        return !name.endsWith('Comment');
      },
    });
    return ranges;
  }
  if (path.endsWith('.rb'))
    return [...text.matchAll(/(?<=^[ \t]*)#.*/gm)].map(({ index, 0: found }) => [index, index + found.length]);
  if (!path.endsWith('.py')) return script(text, path).comments.map(({ start, end }) => [start, end]);
  const lines = text.split(/(?<=\n)/);
  return python(text)
    .comments.map(([line, column, found]) => {
      const from = lines.slice(0, line - 1).join('').length + column;
      return [from, from + found.length];
    })
    .sort(([a], [b]) => a - b);
}
