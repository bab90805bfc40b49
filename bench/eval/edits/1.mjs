// Jobs that `edit_files` may be tuned on. A model wrote the instructions and the expected changes.
// `from` is a checkout, `guards` are further inputs of the call, and `prepare` changes a file before the job starts.
import { asFixture, becomes, documented, GAP, hinted, parsesAs, renamed, swap, translated } from '../edit-judges.mjs';

const FIXTURES = 'react-codemod/transforms/__testfixtures__';
const GSON = 'gson/gson/src/main/java/com/google/gson';

export const CASES = [
  {
    name: 'rename-python-function',
    from: 'pylint',
    files: ['pylint/utils/{__init__,docs,utils,ast_walker}.py'],
    instruction:
      "Rename `get_rst_title` to `format_rst_title` everywhere, including imports and `__all__`. Don't reorder anything.",
    guards: { must_not_remain: '\\bget_rst_title\\b' },
    judge: renamed('get_rst_title', 'format_rst_title'),
  },
  {
    name: 'rename-go-method',
    from: 'hugo',
    files: ['common/hugio/{hasBytesWriter,copy}.go'],
    instruction: 'rename method maxPatternLen -> longestPatternLen (its doc comment too)',
    judge: renamed('maxPatternLen', 'longestPatternLen'),
  },
  {
    name: 'rename-java-method',
    from: GSON,
    files: ['internal/{PreJava9DateFormatProvider,Primitives}.java', 'internal/bind/DefaultDateTypeAdapter.java'],
    instruction: 'Benenne die Methode getUsDateTimeFormat in usDateTimeFormat um, auch an allen Aufrufstellen.',
    judge: renamed('getUsDateTimeFormat', 'usDateTimeFormat'),
  },
  {
    name: 'rename-js-lookalike',
    from: 'express',
    files: ['examples/route-m*/index.js'],
    instruction:
      "The middleware factory andRestrictTo has a confusing name. Let's call it requireRole instead, at the definition and wherever it is used. andRestrictToSelf is a different function and keeps its name.",
    judge: renamed('andRestrictTo', 'requireRole'),
  },
  {
    name: 'rename-python-local',
    from: 'pytest',
    files: ['src/_pytest/_io/wcwidth.py'],
    instruction: 'In `wcswidth` only, rename the loop variable `c` to `char`.',
    judge: becomes(swap(['for c in', 'for char in'], ['= wcwidth(c)', '= wcwidth(char)'])),
  },
  {
    name: 'docs-python',
    from: 'pytest',
    files: ['src/_pytest/_io/saferepr.py'],
    instruction: 'Add a one-line docstring to every function and method that does not have one.',
    guards: { only: 'comments' },
    judge: documented(/^ *def .*:\n(?! *""")/gm),
  },
  {
    name: 'docs-go',
    from: 'hugo',
    files: ['common/types/closer.go'],
    instruction:
      "Give each of the three methods (the funcs with a receiver) a Go doc comment that starts with the method's name. Leave the types alone.",
    judge: documented(/^func \(.*?\) (?<name>\w+)/gm),
  },
  {
    name: 'docs-typescript',
    from: 'ky',
    files: ['source/utils/options.ts'],
    instruction: '给每个导出的函数加上简短的 JSDoc 注释（/** ... */），不要改动代码。',
    guards: { only: 'comments' },
    judge: documented(/^export const \w+/gm),
  },
  {
    name: 'docs-rust',
    from: 'semver',
    files: ['src/eval.rs'],
    instruction: 'Add a short /// doc comment to the pub(crate) functions. Private ones stay undocumented.',
    judge: documented(/^pub\(crate\) fn \w+/gm),
  },
  {
    name: 'hints-python',
    from: 'pytest',
    files: ['extra/get_issues.py'],
    instruction:
      'Add type hints (parameters and return type) to get_issues, _get_kind and report. An issue is a dict. Use built-in types only.',
    judge: hinted({
      'get_issues.return': /^list(\[dict.*)?$/,
      '_get_kind.issue': /^dict\b/,
      '_get_kind.return': /^str$/,
      'report.issues': /^list(\[dict.*)?$/,
      'report.return': /^None$/,
    }),
  },
  {
    name: 'remove-js-logging',
    from: 'rails',
    files: ['actioncable/app/javascript/action_cable/{subscriptions,consumer}.js'],
    instruction: 'Remove the logger.log(...) calls, and the logger import that is then unused.',
    guards: { must_not_remain: '\\blogger\\b' },
    judge: becomes(swap([/^.*\blogger\b.*\n/gm, ''])),
  },
  {
    name: 'remove-python-comment',
    from: 'pylint',
    files: ['pylint/utils/ast_walker.py'],
    instruction: 'Delete the comment saying that there is no leave_default method for now.',
    judge: becomes(swap([/^ *# For now, we have no.*\n/m, ''])),
  },
  {
    name: 'remove-ruby-method',
    from: 'rails',
    files: ['activejob/lib/active_job/queue_adapters/test_adapter.rb'],
    instruction: 'Elimina el método `stopping?`. El accessor `:stopping` se queda como está.',
    judge: becomes(swap([/^ *def stopping\?[^]*?end\n/m, GAP])),
  },
  {
    name: 'remove-python-parameter',
    from: 'sphinx',
    files: ['sphinx/util/_serialise.py'],
    instruction:
      'Nobody passes `indent` to stable_str any more. Drop that parameter, and stop passing it on to json.dumps.',
    judge: parsesAs(swap([', *, indent: int | None = None', ''], [', indent=indent', ''])),
  },
  {
    name: 'api-f-strings',
    from: 'sphinx',
    files: ['sphinx/domains/index.py'],
    instruction: 'Convert % string formatting to f-strings.',
    judge: parsesAs(
      ...['', '!s'].map((conversion) =>
        swap([/'index-%s' % .*/g, `f"index-{self.env.new_serialno('index')${conversion}}"`]),
      ),
    ),
  },
  {
    name: 'api-var-to-const',
    from: 'express',
    files: ['examples/params/index.js'],
    instruction: 'var -> const (none of them is reassigned)',
    guards: { match: '\\bvar\\b' },
    judge: renamed('var', 'const'),
  },
  {
    name: 'api-ioutil',
    from: 'hugo',
    files: ['common/hugio/{readers,writers}.go'],
    prepare: swap([/\bio\.(ReadAll|NopCloser)\(/g, 'ioutil.$1('], ['\t"io"\n', '\t"io"\n\t"io/ioutil"\n']),
    instruction:
      'io/ioutil is deprecated. Use io.ReadAll and io.NopCloser in place of the ioutil functions of the same name, and remove the "io/ioutil" import.',
    guards: { must_not_remain: 'ioutil' },
    judge: becomes(swap(['\t"io/ioutil"\n', ''], [/ioutil\./g, 'io.'])),
  },
  {
    name: 'api-rust-format',
    from: 'semver',
    files: ['src/display.rs'],
    instruction:
      'Inline the format argument in write! calls where it is a plain local variable, e.g. write!(f, "{}", x) becomes write!(f, "{x}"). Calls that pass self or a field of self stay as they are.',
    judge: becomes(swap([/\{\}", (comparator|minor|patch)\)/g, '{$1}")'])),
  },
  {
    name: 'codemod-error-boundaries',
    from: FIXTURES,
    files: ['error-boundaries/*.input.js'],
    instruction: 'React 16 replaced the unstable_handleError hook with componentDidCatch. Update these components.',
    judge: asFixture,
  },
  {
    name: 'codemod-context-provider',
    from: FIXTURES,
    files: ['remove-context-provider/*.input.js'],
    instruction:
      'In React 19 a context is its own provider: write <Foo value={x}>…</Foo> instead of <Foo.Provider value={x}>…</Foo.Provider>, for any context.',
    judge: asFixture,
  },
  {
    name: 'codemod-jsx',
    from: FIXTURES,
    files: ['create-element-to-jsx-{props,children}.input.js'],
    instruction:
      'Rewrite the `React.createElement` calls as JSX. Elements without children are self-closing, and string props and text need no braces.',
    judge: asFixture,
  },
  {
    name: 'insert-header',
    from: 'ky',
    files: ['source/utils/{timeout,delay}.ts'],
    instruction: 'Add `// SPDX-License-Identifier: MIT` as the first line of each file.',
    judge: becomes((text) => `// SPDX-License-Identifier: MIT${GAP}${text}`),
  },
  {
    name: 'config-yaml',
    from: 'pylint',
    files: ['.readthedocs.yaml'],
    instruction: 'Build the docs with Python 3.13 on ubuntu-24.04.',
    judge: becomes(swap(['"3.11"', '"3.13"'], ['22.04', '24.04'])),
  },
  {
    name: 'translate-go-comments',
    from: 'hugo',
    files: ['common/herrors/line_number_extractors.go'],
    instruction: '把代码里的注释翻译成中文。文件开头的许可证声明保持英文原样。',
    guards: { only: 'comments' },
    judge: translated('zh', { stays: /Copyright/ }),
  },
  {
    name: 'translate-markdown',
    from: 'rails',
    files: ['tools/README.md'],
    instruction: 'Übersetze diese Datei ins Deutsche. Alles in Backticks bleibt unverändert.',
    judge: translated('de', { may: /^Rails dev tools$/ }),
  },
];
