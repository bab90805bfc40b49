// Jobs that a model wrote without seeing the engine.
import {
  apartFrom,
  asFixture,
  becomes,
  documented,
  GAP,
  hinted,
  keeping,
  parsesAs,
  renamed,
  swap,
  translated,
} from '../edit-judges.mjs';

const FIXTURES = 'react-codemod/transforms/__testfixtures__';
const SHRINKER = 'gson/test-shrinker/src/main/java/com/example';
const SUPPORT = 'rails/activesupport/lib/active_support';

export const CASES = [
  {
    name: 'rename-1',
    from: 'hugo',
    files: ['livereload/{connection,hub}.go'],
    instruction:
      'Rename the send field of the connection struct to outbox. One comment refers to that channel by name, so fix it too.',
    guards: { must_not_remain: '\\bsend\\b' },
    judge: renamed('send', 'outbox'),
  },
  {
    name: 'rename-2',
    from: 'sphinx',
    files: ['sphinx/util/docstrings.py'],
    instruction:
      'In prepare_docstring and prepare_commentdoc, the parameter s should be called text. separate_metadata keeps its s for now.',
    judge: becomes(swap([/(?<=def prepare_\w+\()s\b|\bs(?=\.expandtabs)/g, 'text'])),
  },
  {
    name: 'rename-3',
    from: 'semver',
    files: ['src/impls.rs'],
    instruction:
      'Both cmp functions define a closure named after the u8 method that it wraps, is_ascii_digit. Name the closures is_digit instead.',
    judge: becomes(swap([/(?<!\.)is_ascii_digit/g, 'is_digit'])),
  },
  {
    name: 'rename-4',
    from: SUPPORT,
    files: ['fork_tracker.rb'],
    instruction:
      'Renomeie a variável de instância @pid para @owner_pid. As variáveis locais e Process.pid ficam como estão.',
    judge: becomes(swap([/@pid\b/g, '@owner_pid'])),
  },
  {
    name: 'docs-1',
    from: 'hugo',
    files: ['hugolib/page__position.go'],
    instruction:
      'Fix the lint warning "exported method should have comment": write a Go doc comment, starting with the name, for each exported method. Skip everything unexported.',
    guards: { only: 'comments' },
    judge: documented(/^func \(.*?\) (?<name>[A-Z]\w*)/gm),
  },
  {
    name: 'docs-2',
    from: 'rails',
    files: ['activejob/lib/active_job/{configured_job,queue_adapters/abstract_adapter}.rb'],
    instruction: 'Put a one-sentence RDoc comment above every method defined with def, except initialize.',
    judge: documented(/^ +def (?!initialize)\w+/gm),
  },
  {
    name: 'docs-3',
    from: 'sphinx',
    files: ['sphinx/{ext/autosectionlabel,transforms/references}.py'],
    instruction: 'add short docstrings to the functions and methods that lack one. setup() is boilerplate, skip it',
    guards: { only: 'comments' },
    judge: documented(/^ *def (?!setup)\w+/gm),
  },
  {
    name: 'docs-4',
    from: SHRINKER,
    files: ['GenericClasses.java'],
    instruction:
      'Il manque la Javadoc des méthodes read et write de la classe Adapter. Rédige-la en anglais et place-la au-dessus de @Override.',
    judge: documented(/^ {6}@Override/gm),
  },
  {
    name: 'hints-1',
    from: 'pytest',
    files: ['src/_pytest/faulthandler.py'],
    prepare: swap([/(def (?:pytest_unconfigure|get_\w+)\(.*\)) -> \w+:/g, '$1:']),
    instruction:
      'mypy says "Function is missing a return type annotation" three times in this module. Add the types, going by what each function returns.',
    judge: hinted({
      'pytest_unconfigure.return': /^None$/,
      'get_stderr_fileno.return': /^int$/,
      'get_timeout_config_value.return': /^float$/,
    }),
  },
  {
    name: 'hints-2',
    from: 'pylint',
    files: ['pylint/testutils/_primer/primer_command.py'],
    prepare: swap([/^( {8}(?:primer_directory|packages|config)): .*,$/gm, '$1,']),
    instruction:
      "Annotate the arguments of PrimerCommand's constructor. They are a Path, a builtin dict from str to PackageToLint, and the Namespace that argparse produced. No new imports.",
    judge: parsesAs(
      swap(
        ['primer_directory,', 'primer_directory: Path,'],
        ['packages,', 'packages: dict[str, PackageToLint],'],
        ['config,', 'config: argparse.Namespace,'],
      ),
    ),
  },
  {
    name: 'hints-3',
    from: 'sphinx',
    files: ['sphinx/testing/restructuredtext.py'],
    prepare: swap([/^def parse.*/m, "def parse(app, text, docname='index'):"]),
    instruction:
      'Dodaj adnotacje typów do wszystkich parametrów funkcji parse i do jej wyniku. app to instancja Sphinx, a funkcja zwraca nodes.document.',
    judge: hinted({
      'parse.app': /^Sphinx$/,
      'parse.text': /^str$/,
      'parse.docname': /^str$/,
      'parse.return': /^nodes\.document$/,
    }),
  },
  {
    name: 'hints-4',
    from: 'ky',
    files: ['test/helpers/with-page.ts'],
    prepare: swap([/title: string/g, 'title'], [/run: Run/g, 'run'], ['browserTypes: BrowserType[]', 'browserTypes']),
    instruction:
      'browserTest and defaultBrowsersTest fail noImplicitAny. Type their parameters with string, an array of BrowserType and the Run alias, as fits. Return types stay inferred.',
    judge: parsesAs(
      ...['BrowserType[]', 'Array<BrowserType>', 'readonly BrowserType[]', 'ReadonlyArray<BrowserType>'].map((type) =>
        swap(
          [/= \(title,/g, '= (title: string,'],
          [/run\) =>/g, 'run: Run) =>'],
          ['browserTypes,', `browserTypes: ${type},`],
        ),
      ),
    ),
  },
  {
    name: 'remove-1',
    from: SUPPORT,
    files: ['{gzip,environment_inquirer,option_merger,cache/strategy/local_cache_middleware}.rb'],
    instruction: 'Markdown is now the default in our RDoc config, so the per-file :markup: directive lines can go.',
    guards: { only: 'comments', match: ':markup:', must_not_remain: ':markup:' },
    judge: becomes(swap([/^# :markup: markdown\n/m, ''])),
  },
  {
    name: 'remove-2',
    from: 'ky',
    files: ['test/bytes.ts'],
    instruction:
      'Every runtime we test on has Response#bytes. Get rid of the supportsBytes constant and the fallback branches that check it. Keep the test titles.',
    guards: { must_not_remain: 'supportsBytes' },
    judge: becomes(swap([/^const supportsBytes.*\n/m, GAP], [/^\tif \(!supportsBytes[^]*?^\t\}\n/gm, GAP])),
  },
  {
    name: 'remove-3',
    from: 'hugo',
    files: ['commands/env.go'],
    instruction: 'Drop the withc callback from both commands, along with the import that this leaves unused.',
    judge: becomes(swap([/^\t\twithc: [^]*?^\t\t\},\n/gm, ''], ['\t"github.com/spf13/cobra"\n', ''])),
  },
  {
    name: 'remove-4',
    from: 'pytest',
    files: ['doc/en/example/xfail_demo.py'],
    instruction:
      'test_hello3 と test_hello5 をデコレータごと削除してください。残りのテストの番号は振り直さないでください。',
    judge: becomes(swap([/^@xfail.*\ndef test_hello[35].*\n.*\n/gm, GAP])),
  },
  {
    name: 'remove-5',
    from: 'express',
    files: ['examples/mvc/index.js'],
    instruction:
      'This example no longer depends on method-override. Remove the require, the middleware and the comment that explains it.',
    judge: becomes(swap([/^var methodOverride.*\n/m, GAP], [/^\/\/ allow overriding.*\n.*\n/m, GAP])),
  },
  {
    name: 'api-1',
    from: 'hugo',
    files: ['hugolib/codeowners.go'],
    instruction: 'These are OS paths, so package path is wrong on Windows. Move the file over to path/filepath.',
    judge: becomes(swap(['"path"', '"path/filepath"'], ['path.Join', 'filepath.Join'])),
  },
  {
    name: 'api-2',
    from: 'express',
    files: ['test/{res.get,middleware.basic,app.locals}.js'],
    instruction:
      "Replace Node's res.setHeader() with Express's res.set(), and the legacy assert.deepEqual with its strict counterpart. Same arguments.",
    guards: { must_not_remain: 'setHeader|deepEqual' },
    judge: parsesAs(swap([/res\.setHeader/g, 'res.set'], ['deepEqual', 'deepStrictEqual'])),
  },
  {
    name: 'api-3',
    from: SHRINKER,
    files: ['NoSerializedNameMain.java'],
    instruction:
      'Our style guide bans static imports. Call same() through its class and delete the import; TestExecutor is in this package, so it needs none.',
    judge: apartFrom(
      swap([/(?<=[(,])\n +/g, ' '], [/\( /g, '('], [/\n +\.(?=fromJson)/g, '.']),
      becomes(swap([/^import static .*\n/m, GAP], [/\bsame\(/g, 'TestExecutor.same('])),
    ),
  },
  {
    name: 'api-4',
    from: 'pylint',
    files: ['pylint/testutils/reporter_for_tests.py'],
    instruction: 'Use a plain `import os` instead of importing names from os, and qualify their uses.',
    judge: becomes(
      ...['import os\nfrom io import StringIO\n', 'from io import StringIO\nimport os\n'].map((imports) =>
        swap([/^from io .*\nfrom os .*\n/m, imports], ['getcwd() + sep', 'os.getcwd() + os.sep']),
      ),
    ),
  },
  {
    name: 'api-5',
    from: 'rails',
    files: ['activejob/lib/active_job/instrumentation.rb'],
    instruction:
      'Statt ActiveSupport::Notifications.instrument("x.active_job", payload) heißt es jetzt ActiveJob.trace("x", payload): Das Suffix .active_job hängt die neue Methode selbst an. Bitte beide Aufrufe umstellen, die Blöcke bleiben.',
    judge: becomes(
      ...['"#{operation}"', 'operation.to_s', 'operation'].map((name) =>
        swap(
          [/ActiveSupport::Notifications\.instrument/g, 'ActiveJob.trace'],
          ['"enqueue_all.active_job"', '"enqueue_all"'],
          ['"#{operation}.active_job"', name],
        ),
      ),
    ),
  },
  {
    name: 'codemod-1',
    from: FIXTURES,
    files: ['remove-forward-ref/{props-object-pattern,forward-ref-import-2}.input.js'],
    instruction:
      'React 19 passes ref as a prop. Unwrap forwardRef, leaving the function expression assigned to the const, and make ref the first destructured prop: (props, ref) becomes ({ ref, ...props }). Remove forwardRef from the import, and the import itself if nothing is left.',
    guards: { must_not_remain: 'forwardRef' },
    judge: asFixture,
  },
  {
    name: 'codemod-2',
    from: FIXTURES,
    files: ['manual-bind-to-arrow/manual-bind-to-arrow{3,8,9}.input.js'],
    instruction:
      'Turn methods that the constructor binds into arrow function class properties, and delete a constructor that then only calls super(). If the class does not define the bound method, leave the class alone.',
    judge: asFixture,
  },
  {
    name: 'codemod-3',
    from: FIXTURES,
    files: [
      'React-PropTypes-to-prop-types/{import-alias,require-destructured-direct,already-migrated-require}.input.js',
    ],
    instruction:
      "Stop getting PropTypes from React: it is the default export of 'prop-types' now. Stick to each file's module style and local name, and do not load the package twice.",
    judge: asFixture,
  },
  {
    name: 'codemod-4',
    from: FIXTURES,
    files: ['replace-string-ref/{class-component-custom-import-names,function-component}.input.js'],
    instruction:
      'String refs are gone. Inside class components only, rewrite ref="foo" as ref={(ref) => { this.refs.foo = ref; }}.',
    judge: asFixture,
  },
  {
    name: 'translate-1',
    from: 'hugo',
    files: ['resources/page/pages_language_merge.go'],
    instruction:
      'I need the comments below the license header in German. Identifiers mentioned in them keep their spelling.',
    judge: keeping(/MergeByLanguage\w*/g, translated('de', { stays: /Copyright/ })),
  },
  {
    name: 'translate-2',
    from: SHRINKER,
    files: ['TestExecutor.java'],
    instruction:
      'Javadoc and inline comments -> Spanish. Keep {@code ...} and backticked code verbatim; exception messages stay English.',
    guards: { only: 'comments' },
    judge: keeping(/\{@code \w+\}/g, translated('es')),
  },
  {
    name: 'translate-3',
    from: 'pylint',
    files: ['pylint/extensions/dunder.py'],
    instruction:
      '把 docstring 和 # 注释翻译成简体中文。文件开头的三行许可声明，以及 msgs 和 options 里的字符串都不要动。',
    // This comment follows a docstring directly, so `translated` takes the two for one.
    judge: (file) =>
      translated('zh', { stays: /Copyright/ })(file) || (/ignore module-level/.test(file.after) && 'English is left'),
  },
  {
    name: 'translate-4',
    from: 'rails',
    files: ['.github/security.md'],
    instruction:
      'Translate this page into German, headings and link texts included. Keep the URLs and the bold warning’s formatting.',
    judge: keeping(
      /\*\*|\]\(/g,
      (file) => translated('de')(file) || (/security policy/i.test(file.after) && 'English is left'),
    ),
  },
];
