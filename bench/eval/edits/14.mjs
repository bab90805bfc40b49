// Edit jobs that a model wrote without seeing the engine.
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
const GSON_TESTS = 'gson/gson/src/test/java/com/google/gson';
const MODEL = 'rails/activemodel/lib/active_model';

/** An edit that takes the hints off the Python functions whose names match `names`. */
const unhinted = (names) =>
  swap([
    new RegExp(`(def (?:${names})\\([^]*?\\)) -> .*:$`, 'gm'),
    (_, head) => `${head.replace(/: [\w.[\]| ]+?(?: (=) |(?=[,)\n]))/g, '$1')}:`,
  ]);

/** An edit that puts each Python call and list on one line. */
const unwrapped = swap([/([([])\n\s*/g, '$1'], [/,?\n\s*([)\]])/g, '$1'], [/,\n\s*/g, ', ']);

const OPTIONAL_STR = /^(?:str \| None|None \| str|Optional\[str\])$/;

export const CASES = [
  {
    name: 'rename-1',
    from: 'hugo',
    files: ['common/hmaps/orderedintset.go'],
    instruction:
      'OrderedIntSet is a set, not a map, so the receiver name m is misleading. Use s in all of its methods, and for the local in the constructor as well.',
    judge: renamed('m', 's'),
  },
  {
    name: 'rename-2',
    from: 'sphinx',
    files: ['sphinx/util/parallel.py'],
    instruction: 'Rename two private attributes of ParallelTasks: _pworking -> _running and _taskid -> _next_task_id.',
    guards: { must_not_remain: '_pworking|_taskid' },
    judge: parsesAs(swap([/_pworking/g, '_running'], [/_taskid/g, '_next_task_id'])),
  },
  {
    name: 'rename-3',
    from: GSON_TESTS,
    files: ['JavaSerializationTest.java'],
    instruction:
      'Die Hilfsmethode serializedCopy soll roundTrip heißen, und die lokalen Variablen serialized in den Tests einfach copy.',
    judge: becomes(swap([/\bserializedCopy\b/g, 'roundTrip'], [/\bserialized\b/g, 'copy'])),
  },
  {
    name: 'rename-4',
    from: MODEL,
    files: ['validations/{clusivity,exclusion,inclusion}.rb'],
    instruction:
      "The private method `delimiter` doesn't delimit anything, it returns the :in option. Call it `candidates`, including the ivar that memoizes it and all callers.",
    guards: { match: 'delimiter', must_not_remain: 'delimiter' },
    judge: renamed('delimiter', 'candidates'),
  },
  {
    name: 'rename-5',
    from: 'ky',
    files: ['source/utils/normalize.ts'],
    instruction:
      'Switch the four module-level constants that hold data (the three arrays and the defaults object) to SCREAMING_SNAKE_CASE. Exported functions and imports keep their names.',
    judge: parsesAs(
      swap([
        /\b(?:retryMethods|retryStatusCodes|retryAfterStatusCodes|defaultRetryOptions)\b/g,
        (name) => name.replace(/[A-Z]/g, '_$&').toUpperCase(),
      ]),
    ),
  },
  {
    name: 'rename-6',
    from: 'semver',
    files: ['src/serde.rs'],
    instruction: 'In each visit_str, name the parameter `text` rather than `string`.',
    judge: renamed('string', 'text'),
  },
  {
    name: 'rename-7',
    from: 'express',
    files: ['test/acceptance/auth.js'],
    instruction: 'getCookie() only ever returns the session cookie. Please rename it to sessionCookieOf.',
    judge: renamed('getCookie', 'sessionCookieOf'),
  },
  {
    name: 'rename-8',
    from: 'pylint',
    files: ['pylint/checkers/raw_metrics.py'],
    instruction:
      'Naming cleanup from review: get_type should be classify_line, JUNK should be IGNORED_TOKENS, and the sect parameter of report_raw_stats should be spelled out as section.',
    judge: parsesAs(
      swap([/\bget_type\b/g, 'classify_line'], [/\bJUNK\b/g, 'IGNORED_TOKENS'], [/\bsect\b/g, 'section']),
    ),
  },
  {
    name: 'docs-1',
    from: 'hugo',
    files: ['common/loggers/handlersmisc.go'],
    instruction: 'Add a Go doc comment to each of the four handler struct types, starting with the name of the type.',
    guards: { only: 'comments' },
    judge: documented(/^type (?<name>\w+) struct/gm),
  },
  {
    name: 'docs-2',
    from: 'pytest',
    files: ['scripts/prepare-release-pr.py'],
    instruction: 'None of the functions in this script has a docstring. Write a short one for each function.',
    guards: { only: 'comments' },
    judge: documented(/^def \w+/gm),
  },
  {
    name: 'docs-3',
    from: 'gson',
    files: ['proto/src/main/java/com/google/gson/protobuf/StructTypeAdapter.java'],
    instruction: 'Javadoc for the two private static helpers, please. One or two sentences each is enough.',
    guards: { only: 'comments' },
    judge: documented(/^ {2}private static /gm),
  },
  {
    name: 'docs-4',
    from: MODEL,
    files: ['attribute_set.rb'],
    instruction:
      'Añade un comentario RDoc breve, en inglés, encima de cada uno de los métodos write_* que explique en qué se diferencia de los otros.',
    guards: { only: 'comments' },
    judge: documented(/^ +def write_/gm),
  },
  {
    name: 'docs-5',
    from: 'semver',
    files: ['src/error.rs'],
    instruction:
      'Document the five variants of Position with a /// line each, saying which part of a version it means.',
    guards: { only: 'comments' },
    judge: documented(/^ {4}(?:Major|Minor|Patch|Pre|Build),/gm),
  },
  {
    name: 'docs-6',
    from: 'ky',
    files: ['source/utils/normalize.ts'],
    instruction: 'Write TSDoc for the exported functions. Nothing that is private to the module needs any.',
    guards: { only: 'comments' },
    judge: documented(/^export const /gm),
  },
  {
    name: 'hints-1',
    from: 'sphinx',
    files: ['sphinx/util/texescape.py'],
    prepare: unhinted('\\w+'),
    instruction: 'Add parameter and return types to all functions here. latex_engine is an optional string.',
    judge: hinted({
      'escape.s': /^str$/,
      'escape.latex_engine': OPTIONAL_STR,
      'escape.return': /^str$/,
      'hlescape.s': /^str$/,
      'hlescape.latex_engine': OPTIONAL_STR,
      'hlescape.return': /^str$/,
      'escape_abbr.text': /^str$/,
      'escape_abbr.return': /^str$/,
      'init.return': /^None$/,
    }),
  },
  {
    name: 'hints-2',
    from: 'pytest',
    files: ['scripts/release.py'],
    prepare: unhinted('regen|fix_formatting|check_links|changelog|main'),
    instruction:
      'mypy runs with disallow-untyped-defs on this script and complains about five functions. Annotate them so that it passes.',
    judge: hinted({
      'regen.version': /^str$/,
      'regen.return': /^None$/,
      'fix_formatting.return': /^None$/,
      'check_links.return': /^None$/,
      'changelog.version': /^str$/,
      'changelog.write_out': /^bool$/,
      'changelog.return': /^None$/,
      'main.return': /^None$/,
    }),
  },
  {
    name: 'hints-3',
    from: 'pylint',
    files: ['pylint/reporters/ureports/base_writer.py'],
    prepare: unhinted('writeln|write|begin_format|end_format'),
    instruction: '给 BaseWriter 里还没有类型注解的方法补上参数和返回值的注解，已有的注解不要改。',
    judge: hinted({
      'writeln.string': /^str$/,
      'writeln.return': /^None$/,
      'write.string': /^str$/,
      'write.return': /^None$/,
      'begin_format.return': /^None$/,
      'end_format.return': /^None$/,
    }),
  },
  {
    name: 'hints-4',
    from: 'sphinx',
    files: ['sphinx/builders/latex/theming.py'],
    prepare: unhinted('load_builtin_themes|get|find_user_theme'),
    instruction:
      'Finish typing ThemeFactory: load_builtin_themes, get and find_user_theme still lack annotations. Follow the style of the rest of the module.',
    judge: hinted({
      'load_builtin_themes.config': /^Config$/,
      'load_builtin_themes.return': /^None$/,
      'get.name': /^str$/,
      'get.return': /^Theme$/,
      'find_user_theme.name': /^str$/,
      'find_user_theme.return': /^(?:(?:User)?Theme \| None|Optional\[(?:User)?Theme\])$/,
    }),
  },
  {
    name: 'remove-1',
    from: GSON_TESTS,
    files: ['functional/{Escaping,PrimitiveCharacter,Security}Test.java'],
    instruction: 'setUp() throws nothing checked in these tests, so drop its throws clause.',
    guards: { must_not_remain: 'setUp\\(\\) throws' },
    judge: becomes(swap(['setUp() throws Exception', 'setUp()'])),
  },
  {
    name: 'remove-2',
    from: 'hugo',
    files: ['tpl/encoding/encoding.go'],
    instruction:
      'Hex support is moving to another package. Delete HexDecode and HexEncode here, and keep the file compiling.',
    judge: becomes(swap([/^\/\/ Hex(?:De|En)code [^]*?^\}\n/gm, GAP], ['\t"encoding/hex"\n', ''])),
  },
  {
    name: 'remove-3',
    from: 'ky',
    files: ['test/body-size.ts'],
    instruction: 'The FormData cases now live in their own file. Remove every test that uses FormData from this one.',
    guards: { must_not_remain: 'FormData' },
    judge: becomes(swap([/^test\('.*FormData[^]*?^\}\);\n/gm, GAP])),
  },
  {
    name: 'remove-4',
    from: 'rails',
    files: ['activesupport/lib/active_support/editor.rb'],
    instruction: 'Atom, TextMate und Nova unterstützen wir nicht mehr. Entferne ihre Registrierungen.',
    judge: becomes(swap([/^ +register "(?:atom|textmate|nova)".*\n/gm, ''])),
  },
  {
    name: 'remove-5',
    from: 'sphinx',
    files: ['sphinx/util/parallel.py'],
    instruction: 'The type checker reports the `type: ignore` comments as unused now. Strip them; other comments stay.',
    guards: { match: 'type: ignore', must_not_remain: 'type: ignore' },
    judge: becomes(swap([/ +# type: ignore.*/g, ''])),
  },
  {
    name: 'remove-6',
    from: 'express',
    files: ['test/exports.js'],
    instruction:
      "Get rid of the assertions on the middleware functions' arity (.length). They test an implementation detail. Keep the typeof checks.",
    judge: becomes(swap([/^.*\.length, \d\)\n/gm, ''])),
  },
  {
    name: 'remove-7',
    from: 'pytest',
    files: ['scripts/release.py'],
    instruction:
      'CI checks links on its own now. Take link checking out of the release script: the check_links function, its call, the --skip-check-links flag and the skip_check_links parameter.',
    guards: { must_not_remain: 'check[_-]links' },
    judge: apartFrom(
      (text) => unwrapped(text).replace(/\n+/g, '\n'),
      becomes(
        swap(
          [/^def check_links[^]*?(?=^def )/m, ''],
          [/^ +if not skip_check_links:\n.*\n/m, ''],
          [/^.*"--skip-check-links".*\n/m, ''],
          [', *, skip_check_links: bool', ''],
          [', skip_check_links=options.skip_check_links', ''],
        ),
      ),
    ),
  },
  {
    name: 'api-1',
    from: 'express',
    files: ['test/exports.js'],
    instruction: 'assert.equal is legacy. Use assert.strictEqual throughout.',
    guards: { must_not_remain: 'assert\\.equal\\(' },
    judge: parsesAs(swap([/assert\.equal\(/g, 'assert.strictEqual('])),
  },
  {
    name: 'api-2',
    from: 'pytest',
    files: ['scripts/prepare-release-pr.py'],
    instruction:
      'This script mixes run(cmd, check=True) and check_call(cmd). Use check_call for all of them, and drop the import that becomes unused.',
    judge: apartFrom(
      unwrapped,
      becomes(swap(['from subprocess import run\n', ''], [/\brun\(/g, 'check_call('], [/, check=True/g, ''])),
    ),
  },
  {
    name: 'api-3',
    from: 'hugo',
    files: ['tpl/collections/reflect_helpers.go', 'common/loggers/handlersmisc.go'],
    instruction:
      'Where fmt.Errorf gets a constant message with nothing to format, use errors.New. Fix the imports as needed.',
    judge: becomes(swap([/fmt\.Errorf(?=\("[^"%]*"\))/g, 'errors.New'], [/\t"fmt"\n(?![^]*\bfmt\.)/, '\t"errors"\n'])),
  },
  {
    name: 'api-4',
    from: GSON_TESTS,
    files: ['FieldAttributesTest.java'],
    instruction:
      'Migrate to JUnit 5: Test and BeforeEach (for Before) come from org.junit.jupiter.api, and assertThrows from org.junit.jupiter.api.Assertions. Keep the Truth assertions and the public modifiers.',
    judge: becomes(
      swap(
        ['org.junit.Assert.', 'org.junit.jupiter.api.Assertions.'],
        [/org\.junit\.(?=Before|Test)/g, 'org.junit.jupiter.api.'],
        [/\bBefore\b/g, 'BeforeEach'],
      ),
    ),
  },
  {
    name: 'api-5',
    from: 'semver',
    files: ['src/error.rs'],
    instruction:
      'Use inline format args in the write! calls where the argument is a plain variable: write!(f, "in {}", pos) becomes write!(f, "in {pos}"). Arguments that are expressions stay positional.',
    judge: apartFrom(
      swap([/\(\n\s*/g, '('], [/,?\n\s*\)/g, ')'], [/,\n\s*/g, ', '], [/=> \{\n\s*(write!.*)\n\s*\},?\s*/g, '=> $1, ']),
      becomes(
        swap(
          [/\{\}", (QuotedChar\(\*ch\), )pos\)/g, (_, first) => `{pos}", ${first.slice(0, -2)})`],
          [/\{\}([^"\n]*"), (pos|ch)\b/g, '{$2}$1'],
        ),
      ),
    ),
  },
  {
    name: 'api-6',
    from: 'rails',
    files: ['activejob/lib/active_job/queue_adapters/queue_classic_adapter.rb'],
    instruction:
      'build_queue takes a keyword argument from now on: def build_queue(name:). Update the definition, its body and the calls.',
    judge: becomes(
      ...['name: ', ':name => '].map((keyword) =>
        swap(
          ['def build_queue(queue_name)', 'def build_queue(name:)'],
          ['Queue.new(queue_name)', 'Queue.new(name)'],
          [/build_queue\(job/g, `build_queue(${keyword}job`],
        ),
      ),
    ),
  },
  {
    name: 'api-7',
    from: 'ky',
    files: ['test/context.ts'],
    instruction:
      'createHttpTestServer agora recebe um objeto de opções: o contexto do teste vai em {context: t}. Atualize todas as chamadas.',
    guards: { must_not_remain: 'createHttpTestServer\\(t\\)' },
    judge: parsesAs(swap([/createHttpTestServer\(t\)/g, 'createHttpTestServer({context: t})'])),
  },
  {
    name: 'api-8',
    from: 'pylint',
    files: ['pylint/pyreverse/plantuml_printer.py'],
    instruction:
      'Printer has a new context manager, `with self.indented():`. Use it in place of the _inc_indent() / _dec_indent() pair.',
    guards: { must_not_remain: '_(inc|dec)_indent' },
    judge: parsesAs(
      swap([/self\._inc_indent\(\)\n(.*\n)(.*\n).*_dec_indent\(\)\n/, 'with self.indented():\n    $1    $2']),
    ),
  },
  {
    name: 'api-9',
    from: 'express',
    files: ['test/acceptance/{cookies,downloads}.js'],
    instruction:
      "Stop reading res.headers['set-cookie'] directly in the acceptance tests. Go through superagent's getter, res.get('Set-Cookie'), which returns the same array.",
    judge: parsesAs(swap([/res\.headers\['set-cookie'\]/g, "res.get('Set-Cookie')"])),
  },
  {
    name: 'codemod-1',
    from: FIXTURES,
    files: ['ReactNative-View-propTypes/default-{import,require}-only-reference.input.js'],
    instruction:
      "View.propTypes is deprecated. Use ViewPropTypes, the default export of the module 'ViewPropTypes', loaded in the same style as the file's other modules. Drop the View import or require if nothing needs it any more.",
    guards: { must_not_remain: '\\bView\\.propTypes' },
    judge: asFixture,
  },
  {
    name: 'codemod-2',
    from: FIXTURES,
    files: ['create-element-to-jsx-props-boolean.input.js'],
    instruction:
      'Convert the React.createElement calls to self-closing JSX tags. Our lint rules want boolean props written out with their value. The require stays.',
    judge: asFixture,
  },
  {
    name: 'translate-1',
    from: 'rails',
    files: ['actiontext/README.md'],
    instruction:
      'Translate this README into Spanish, headings included. Product names, file names, commands and link targets stay as they are.',
    judge: keeping(
      /@rails\/actiontext|actiontext\.js|trix\.js|app\/assets\/stylesheets\/trix\.css/g,
      translated('es', { stays: /^Action Text$/ }),
    ),
  },
  {
    name: 'translate-2',
    from: 'hugo',
    files: ['tpl/hash/hash.go'],
    instruction:
      'Translate the doc comments into Simplified Chinese. Each should still begin with the Go identifier (or "Package hash"). Leave the license header in English.',
    guards: { only: 'comments' },
    judge: keeping(/^\/\/ (?:Package hash|Namespace|New|FNV32a|XxHash)/gm, translated('zh', { stays: /Copyright/ })),
  },
  {
    name: 'translate-3',
    from: 'pylint',
    files: ['pylint/pyreverse/plantuml_printer.py'],
    instruction:
      'Put all docstrings into German, the module docstring too. The # header at the top is not to be translated.',
    judge: translated('de', { stays: /^# Licensed/ }),
  },
  {
    name: 'translate-4',
    from: 'gson',
    files: ['metrics/src/main/java/com/google/gson/metrics/CollectionsDeserializationBenchmark.java'],
    instruction:
      'Our Madrid team maintains this benchmark now. Translate its four Javadoc comments to Spanish, keeping the @author and {@link} tags intact. Do not touch the copyright notice.',
    guards: { only: 'comments' },
    judge: keeping(/@author .*|\{@link [^}]*\}/g, translated('es', { stays: /Copyright/ })),
  },
];
