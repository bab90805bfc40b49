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
const GSON_TESTS = 'gson/gson/src/test/java/com/google/gson';
const MAILER = 'rails/actionmailer/lib/action_mailer';

export const CASES = [
  {
    name: 'rename-1',
    from: 'hugo',
    files: ['navigation/menu_cache.go'],
    instruction:
      'Nobody knows what the P in getP stands for. Rename the method to getOrBuild, its doc comment included.',
    guards: { must_not_remain: '\\bgetP\\b' },
    judge: renamed('getP', 'getOrBuild'),
  },
  {
    name: 'rename-2',
    from: GSON_TESTS,
    files: ['OverrideCoreTypeAdaptersTest.java'],
    instruction: 'The two static final adapters are constants, so give them UPPER_SNAKE_CASE names (same words).',
    judge: apartFrom(
      swap([/=\n +/g, '= '], [/\n +\./g, '.']),
      becomes(
        swap(
          [/booleanAsIntAdapter/g, 'BOOLEAN_AS_INT_ADAPTER'],
          [/swapCaseStringAdapter/g, 'SWAP_CASE_STRING_ADAPTER'],
        ),
      ),
    ),
  },
  {
    name: 'rename-3',
    from: MAILER,
    files: ['mail_delivery_job.rb'],
    instruction:
      'The private method mailer_class is shadowed by local variables of the same name. Rename the method to serialized_mailer and update its caller. The locals keep their name.',
    judge: becomes(swap([/(?<=def |klass = )mailer_class/g, 'serialized_mailer'])),
  },
  {
    name: 'rename-4',
    from: 'semver',
    files: ['src/parse.rs'],
    instruction:
      'Parser helpers should be verbs: fn dot -> expect_dot, fn wildcard -> strip_wildcard. Update the call sites.',
    judge: becomes(swap([/\bdot\(/g, 'expect_dot('], [/\bwildcard\(/g, 'strip_wildcard('])),
  },
  {
    name: 'rename-5',
    from: 'pylint',
    files: ['pylint/extensions/no_self_use.py'],
    instruction:
      'Rename two attributes of the checker:\n- _first_attrs to _self_names\n- _meth_could_be_func to _self_is_unused',
    guards: { must_not_remain: '_first_attrs|_meth_could_be_func' },
    judge: parsesAs(swap([/_first_attrs/g, '_self_names'], [/_meth_could_be_func/g, '_self_is_unused'])),
  },
  {
    name: 'rename-6',
    from: 'ky',
    files: ['source/utils/body.ts'],
    instruction: 'Dans withProgress, renomme previousChunk en pendingChunk et currentChunk en chunk.',
    judge: parsesAs(swap([/previousChunk/g, 'pendingChunk'], [/currentChunk/g, 'chunk'])),
  },
  {
    name: 'rename-7',
    from: 'express',
    files: ['test/app.head.js'],
    instruction:
      "`res` means two things in this test. In the supertest callbacks, the ones taking (err, res), call it `response`. Express's route handlers keep `res`.",
    judge: parsesAs(swap([/\(err, res\)/g, '(err, response)'], [/\bres\.headers/g, 'response.headers'])),
  },
  {
    name: 'rename-8',
    from: 'hugo',
    files: ['common/hsync/oncemore.go'],
    instruction: 'Use o instead of t as the receiver name on the methods of OnceMore.',
    judge: becomes(swap([/\bt(?=\.| \*OnceMore)/g, 'o'])),
  },
  {
    name: 'docs-1',
    from: 'hugo',
    files: ['hugofs/nosymlinks_fs.go', 'common/tasks/tasks.go'],
    instruction:
      'The linter complains about exported types and methods without a comment. Add the missing ones in godoc style, starting with the name. Leave existing comments as they are.',
    guards: { only: 'comments' },
    judge: documented(/^(?:type|func \(.*?\)) (?<name>Func|Start|Open|Stat)\b/gm),
  },
  {
    name: 'docs-2',
    from: GSON_TESTS,
    files: ['common/MoreAsserts.java'],
    instruction: 'Write Javadoc for assertEqualsAndHashCode, isProtectedOrPublic and getMethodSignature.',
    guards: { only: 'comments' },
    judge: documented(/^ {2}\w+ static \w+ (?:assertEqualsAndHashCode|isProtectedOrPublic|getMethodSignature)\(/gm),
  },
  {
    name: 'docs-3',
    from: 'rails',
    files: ['activemodel/lib/active_model/type/binary.rb'],
    instruction:
      'cast、serialize、changed_in_place? の各メソッドの上に、動作を説明する短い RDoc コメントを英語で追加してください。',
    guards: { only: 'comments' },
    judge: documented(/^ +def (?:cast|serialize|changed_in_place\?)\(/gm),
  },
  {
    name: 'docs-4',
    from: 'semver',
    files: ['src/parse.rs'],
    instruction:
      'Put a /// comment on each of the three functions whose name ends in _identifier: what it consumes and what it returns. One or two lines is enough.',
    guards: { only: 'comments' },
    judge: documented(/^fn \w+_identifier\(/gm),
  },
  {
    name: 'docs-5',
    from: 'sphinx',
    files: ['sphinx/ext/{ifconfig,linkcode}.py'],
    instruction: 'Add a docstring to every top-level function that lacks one. Skip classes and methods.',
    guards: { only: 'comments' },
    judge: documented(/^def (?!add_linkcode_domain)\w+/gm),
  },
  {
    name: 'docs-6',
    from: 'ky',
    files: ['source/types/ResponsePromise.ts'],
    instruction:
      'arrayBuffer, blob, formData and text have no doc comments. Add a one-sentence one to each, like bytes has.',
    guards: { only: 'comments' },
    judge: documented(/^\t(?:arrayBuffer|blob|formData|text):/gm),
  },
  {
    name: 'hints-1',
    from: 'sphinx',
    files: ['sphinx/ext/linkcode.py'],
    prepare: swap(
      [/def add_linkcode_domain.*/, 'def add_linkcode_domain(domain, keys, override=False):'],
      [/def setup.*/, 'def setup(app):'],
    ),
    instruction:
      'mypy reports no-untyped-def for add_linkcode_domain and setup. Annotate both fully. The types you need for setup are already imported under TYPE_CHECKING.',
    judge: hinted({
      'add_linkcode_domain.domain': /^str$/,
      'add_linkcode_domain.keys': /^(?:list|List|Sequence|Iterable|Collection)\[str\]$/,
      'add_linkcode_domain.override': /^bool$/,
      'add_linkcode_domain.return': /^None$/,
      'setup.app': /^Sphinx$/,
      'setup.return': /^ExtensionMetadata$/,
    }),
  },
  {
    name: 'hints-2',
    from: 'pylint',
    files: ['pylint/extensions/magic_value.py'],
    prepare: swap([/^( *def .*\)) -> .*:$/gm, '$1:']),
    instruction: 'Add return types to all functions and methods. The parameters are typed already.',
    judge: hinted({
      '__init__.return': /^None$/,
      'open.return': /^None$/,
      '_magic_vals_ext_configured.return': /^bool$/,
      '_check_constants_comparison.return': /^None$/,
      '_is_magic_value.return': /^bool$/,
      '_parse_rcfile_magic_numbers.return': /^(?:float \| str|str \| float|Union\[(?:float, str|str, float)\])$/,
      'visit_compare.return': /^None$/,
      'register.return': /^None$/,
    }),
  },
  {
    name: 'hints-3',
    from: 'pytest',
    files: ['src/_pytest/warning_types.py'],
    prepare: swap([/def warn_explicit_for.*/, 'def warn_explicit_for(method, message):'], ['apiname: str', 'apiname']),
    instruction:
      'Ergänze die fehlenden Typannotationen: apiname in simple() ist ein String. warn_explicit_for bekommt einen FunctionType und eine PytestWarning und gibt nichts zurück.',
    judge: hinted({
      'simple.apiname': /^str$/,
      'warn_explicit_for.method': /^FunctionType$/,
      'warn_explicit_for.message': /^PytestWarning$/,
      'warn_explicit_for.return': /^None$/,
    }),
  },
  {
    name: 'hints-4',
    from: 'pylint',
    files: ['pylint/pyreverse/mermaidjs_printer.py'],
    prepare: swap([/(def _\w+\(.*\)) -> \w+:/g, '$1:'], ['text: str', 'text']),
    instruction: 'type hints for the private methods of both printer classes, please',
    judge(file) {
      const hints = hinted({
        '_open_graph.return': /^None$/,
        '_close_graph.return': /^None$/,
        '_escape_mermaid_text.text': /^str$/,
        '_escape_mermaid_text.return': /^str$/,
      });
      // Both classes have these methods, and `hinted` sees one method of each name.
      return hints(file) || (/_graph\(self\)(?! *-> *None:)/.test(file.after) && 'a method has not the right hint');
    },
  },
  {
    name: 'remove-1',
    from: 'pytest',
    files: ['src/_pytest/warning_types.py'],
    instruction: 'Plugins want to subclass our warnings. Remove every @final decorator in this module, and the import.',
    guards: { must_not_remain: '\\bfinal\\b' },
    judge: becomes(swap([/^(?:@|from typing import )final\n/gm, ''])),
  },
  {
    name: 'remove-2',
    from: GSON_TESTS,
    files: ['functional/PrintFormattingTest.java'],
    instruction:
      'testCompactFormattingLeavesNoWhiteSpace has moved to another class. Delete it here, together with the private helper and the imports that become unused.',
    judge: becomes(
      swap(
        [/^ {2}@Test\n.*testCompactFormatting[^]*?^ {2}\}\n/m, GAP],
        [/^ {2}@SuppressWarnings[^]*?^ {2}\}\n/m, GAP],
        [/^import (?:.*TestTypes|java\.util)\..*\n/gm, ''],
      ),
    ),
  },
  {
    name: 'remove-3',
    from: MAILER,
    files: ['log_subscriber.rb'],
    instruction:
      'We no longer log the "processed" event. Take out its handler, with the comment and the log level declaration.',
    judge: becomes(swap([/^ +# An email was generated[^]*?event_log_level :processed.*\n/m, GAP])),
  },
  {
    name: 'remove-4',
    from: 'express',
    files: ['test/req.ips.js'],
    instruction: 'Удали неиспользуемый параметр next из всех middleware-функций.',
    guards: { must_not_remain: '\\bnext\\b' },
    judge: parsesAs(swap([/, next\)/g, ')'])),
  },
  {
    name: 'remove-5',
    from: 'ky',
    files: ['test/formdata-searchparams.ts'],
    instruction:
      "AVA's own failure output is good enough. Drop the custom message argument from the t.is and t.true assertions that have one.",
    judge: parsesAs(swap([/^(\tt\.(?:is|true)\(.*), '[A-Z][^']* [^']*'\);$/gm, '$1);'])),
  },
  {
    name: 'remove-6',
    from: 'hugo',
    files: ['config/security/whitelist.go'],
    instruction: 'Remove MarshalJSON and MustNewWhitelist with their doc comments. The file must still compile.',
    guards: { must_not_remain: 'MarshalJSON|MustNewWhitelist' },
    judge: becomes(swap([/^\/\/ (?:MarshalJSON|MustNewWhitelist)[^]*?^\}\n/gm, GAP], ['\t"encoding/json"\n', ''])),
  },
  {
    name: 'remove-7',
    from: 'semver',
    files: ['tests/test_identifier.rs'],
    instruction:
      'These tests do not run under Miri any more, so get rid of the special cases: `limit` is just 280, without the comment, and the body of the `if` runs unconditionally, not in a block of its own.',
    guards: { must_not_remain: 'miri' },
    judge: becomes(
      swap([/if cfg!\(miri\).*/, '280;'], [/ {4}if !cfg!\(miri\) \{\n {4}(.*\n) {4}(.*\n) {4}\}\n/, `${GAP}$1$2`]),
    ),
  },
  {
    name: 'api-1',
    from: GSON_TESTS,
    files: ['OverrideCoreTypeAdaptersTest.java'],
    instruction: "Use Truth's isTrue() / isFalse() wherever an assertion compares with a boolean literal.",
    guards: { must_not_remain: 'isEqualTo\\((true|false)\\)' },
    judge: becomes(swap([/isEqualTo\(true\)/g, 'isTrue()'], [/isEqualTo\(false\)/g, 'isFalse()'])),
  },
  {
    name: 'api-2',
    from: GSON_TESTS,
    files: ['functional/{Interface,Security}Test.java'],
    instruction:
      'Migrate these tests from JUnit 4 to JUnit 5 (org.junit.jupiter.api). Only the annotations and their imports change; visibility and the Truth assertions stay.',
    judge: becomes(swap([/org\.junit\./g, 'org.junit.jupiter.api.'], [/\bBefore\b/g, 'BeforeEach'])),
  },
  {
    name: 'api-3',
    from: 'hugo',
    files: ['tpl/strings/regexp.go'],
    instruction:
      'Namespace has its own regexp cache now. Replace hstrings.GetOrCompileRegexp(x) with ns.regexps.Get(x), which returns the same values, and clean up the import.',
    guards: { must_not_remain: 'hstrings' },
    judge: apartFrom(
      swap([/import \(\n\t(".*")\n\)/, 'import $1']),
      becomes(
        swap(
          [/hstrings\.GetOrCompileRegexp/g, 'ns.regexps.Get'],
          [/import \([^)]*\)/, 'import "github.com/spf13/cast"'],
        ),
      ),
    ),
  },
  {
    name: 'api-4',
    from: 'hugo',
    files: ['resources/page/pages_sort_search.go'],
    instruction:
      'searchPageLinear 和 searchPageBinary 的前两个参数对调：pages 在前，p 在后。定义和所有调用都要改，searchPage 本身的签名不变。',
    judge: becomes(swap([/(searchPage(?:Linear|Binary)\()(p(?: Page)?), (pages(?: Pages)?)/g, '$1$3, $2'])),
  },
  {
    name: 'api-5',
    from: 'pylint',
    files: ['pylint/testutils/unittest_linter.py'],
    instruction:
      'MessageTest is becoming keyword-only. Pass all its arguments by name, in the same order. The fields are msg_id, line, node, args, confidence, col_offset, end_line and end_col_offset.',
    judge: parsesAs(
      swap([
        /(?<=MessageTest\(\n)[^)]*/,
        swap([/(\w+),/g, '$1=$1,'], ['msgid=', 'msg_id='], ['end_lineno=', 'end_line=']),
      ]),
    ),
  },
  {
    name: 'api-6',
    from: 'sphinx',
    files: ['sphinx/ext/{ifconfig,linkcode}.py'],
    instruction:
      'Register listeners on the event manager directly: app.connect(event, callback) becomes app.events.connect(event, callback, priority=500).',
    guards: { match: 'app\\.connect\\(', must_not_remain: 'app\\.connect\\(' },
    judge: parsesAs(swap([/app\.connect\((.*)\)/g, 'app.events.connect($1, priority=500)'])),
  },
  {
    name: 'api-7',
    from: 'express',
    files: ['test/res.links.js'],
    instruction:
      "Switch these tests from mocha's done callback to promises: return the supertest chain and drop done everywhere. Keep the plain function expressions, no async/await.",
    guards: { must_not_remain: '\\bdone\\b' },
    judge: parsesAs(swap([/\(done\)/g, '()'], [/, done\)/g, ')'], [/request\(app\)/g, 'return request(app)'])),
  },
  {
    name: 'api-8',
    from: MAILER,
    files: ['inline_preview_interceptor.rb'],
    instruction: "Don't mix Base64 into the class. Call its methods on the module instead.",
    judge: becomes(swap([/^ +include Base64\n/m, GAP], ['strict_encode64', 'Base64.strict_encode64'])),
  },
  {
    name: 'api-9',
    from: 'semver',
    files: ['src/parse.rs'],
    instruction:
      'error.rs now has `impl From<ErrorKind> for Error`. Rewrite each Error::new(KIND) as KIND.into(), e.g. Err(ErrorKind::Empty.into()). Leave the definition of Error::new for now.',
    guards: { must_not_remain: 'Error::new\\(' },
    judge: becomes(swap([/Error::new\((ErrorKind::\w+(?:\([^()]*\))?)\)/g, '$1.into()'])),
  },
  {
    name: 'codemod-1',
    from: FIXTURES,
    files: ['React-PropTypes-to-prop-types/require-destructured-{multi,only}.input.js'],
    instruction:
      "PropTypes has left React. Add const PropTypes = require('prop-types') just above the react require, and stop destructuring it from React. Delete the destructuring if nothing is left in it.",
    judge: asFixture,
  },
  {
    name: 'codemod-2',
    from: FIXTURES,
    files: ['ReactNative-View-propTypes/default-{import,require}-multi-reference.input.js'],
    instruction:
      "View.propTypes is deprecated; use ViewPropTypes from the module 'ViewPropTypes'. Load it right after View: as a default import in ES modules, with const and require in CommonJS files.",
    judge: asFixture,
  },
  {
    name: 'translate-1',
    from: 'rails',
    files: ['guides/README.md'],
    instruction: 'Translate this README into German, headings too. Commands, file names and links stay as they are.',
    judge: translated('de', { may: /^(?:FAQ|Rails Guides Redesign 2024)$/ }),
  },
  {
    name: 'translate-2',
    from: 'gson',
    files: ['test-graal-native-image/README.md'],
    instruction: 'Translate to Simplified Chinese. Keep the title, which is the module name, and the code block.',
    judge: keeping(/\]\([^)]*\)/g, translated('zh', { stays: /^test-graal-native-image$|^```/ })),
  },
  {
    name: 'translate-3',
    from: 'rails',
    files: ['activejob/lib/active_job/continuation/step.rb'],
    instruction:
      'Traduce los comentarios al español. No toques el comentario mágico de la primera línea, el título que empieza por = ni las marcas como +succ+.',
    judge: keeping(/# = .*|\+succ\+|UnadvanceableCursorError/g, translated('es', { stays: /frozen_string_literal/ })),
  },
  {
    name: 'translate-4',
    from: 'hugo',
    files: ['common/tasks/tasks.go'],
    instruction:
      'Put the comments into German for the Berlin team, except the license header. Doc comments that begin with a Go name should still begin with it.',
    guards: { only: 'comments' },
    judge: keeping(/^\/\/ (?:RunEvery|Close|Add|Remove|Has)\b/gm, translated('de', { stays: /Copyright/ })),
  },
];
