// Jobs that `edit_files` may be tuned on. A model wrote the instructions and the expected changes.
import { asFixture, becomes, documented, GAP, hinted, parsesAs, renamed, swap, translated } from '../edit-judges.mjs';

const FIXTURES = 'react-codemod/transforms/__testfixtures__';
const GSON = 'gson/gson/src/main/java/com/google/gson';

export const CASES = [
  {
    name: 'rename-1',
    from: 'rails',
    files: ['activestorage/app/javascript/activestorage/{helpers,ujs,direct_uploads_controller}.js'],
    instruction:
      'findElement and findElements are too easy to mix up. Please change the singular one to findFirst in its definition, imports and calls.',
    judge: renamed('findElement', 'findFirst'),
  },
  {
    name: 'rename-2',
    from: 'semver',
    files: ['src/{error,parse,serde}.rs'],
    instruction: 'Rename the enum `Position` to `Component`.',
    guards: { must_not_remain: '\\bPosition\\b' },
    judge: becomes(
      swap([/\bPosition\b/g, 'Component']),
      swap(['ErrorKind, Position}', 'Component, ErrorKind}'], [/\bPosition\b/g, 'Component']),
    ),
  },
  {
    name: 'rename-3',
    from: 'rails',
    files: ['activejob/lib/active_job/{queue_name,queue_priority,core}.rb'],
    instruction: 'Cambia el nombre del método queue_name_from_part a full_queue_name en todos los archivos.',
    judge: renamed('queue_name_from_part', 'full_queue_name'),
  },
  {
    name: 'rename-4',
    from: 'pytest',
    files: ['src/_pytest/pastebin.py'],
    instruction: 'pytest_terminal_summary: rename local `s` to `report_text`. Other functions keep their `s`.',
    judge: becomes(
      swap(
        [' s = file.getvalue', ' report_text = file.getvalue'],
        ['len(s)', 'len(report_text)'],
        ['create_new_paste(s)', 'create_new_paste(report_text)'],
      ),
    ),
  },
  {
    name: 'rename-5',
    from: 'ky',
    files: ['source/utils/{normalize,body}.ts'],
    instruction: '把常量 retryStatusCodes 重命名为 RETRY_STATUS_CODES，所有用到它的地方都要改。',
    judge: renamed('retryStatusCodes', 'RETRY_STATUS_CODES'),
  },
  {
    name: 'docs-1',
    from: 'sphinx',
    files: ['sphinx/util/math.py'],
    instruction:
      'The top-level functions here are undocumented. Write a brief docstring for each; skip nested helpers.',
    judge: documented(/^def \w+/gm),
  },
  {
    name: 'docs-2',
    from: 'hugo',
    files: ['common/urls/baseURL.go'],
    instruction:
      'Add godoc comments to exported functions and methods that are missing one, in the usual form "// Name does ...".',
    guards: { only: 'comments' },
    judge: documented(/(?<=\n\n)func (?:\(.*?\) )?(?<name>[A-Z]\w*)/g),
  },
  {
    name: 'docs-3',
    from: GSON,
    files: ['internal/JavaVersion.java'],
    instruction:
      'Schreibe je einen kurzen Javadoc-Kommentar für `determineMajorJavaVersion` und `extractBeginningInt`.',
    guards: { only: 'comments' },
    judge: documented(/^ *private static int (?:determineMajorJavaVersion|extractBeginningInt)/gm),
  },
  {
    name: 'docs-4',
    from: 'rails',
    files: ['activejob/lib/active_job/continuation/validation.rb'],
    instruction: 'Put a one-line # comment above every method, saying what it does.',
    judge: documented(/^ *def \w+/gm),
  },
  {
    name: 'hints-1',
    from: 'pytest',
    files: ['doc/en/example/multipython.py'],
    instruction:
      'Annotate `Python.dumps` and `Python.load_and_is_true`: obj can be any `object`, expression is a string, and neither returns anything. No annotation on self.',
    judge: hinted({
      'dumps.obj': /^object$/,
      'dumps.return': /^None$/,
      'load_and_is_true.expression': /^str$/,
      'load_and_is_true.return': /^None$/,
    }),
  },
  {
    name: 'hints-2',
    from: 'sphinx',
    files: ['sphinx/util/http_date.py'],
    prepare: swap([/^(def \w+\(\w+): \w+\) -> \w+:/gm, '$1):']),
    instruction: 'add type hints to all function signatures',
    judge: hinted({
      'epoch_to_rfc1123.epoch': /^(float|int|int \| float|float \| int)$/,
      'epoch_to_rfc1123.return': /^str$/,
      'rfc1123_to_epoch.rfc1123': /^str$/,
      'rfc1123_to_epoch.return': /^float$/,
    }),
  },
  {
    name: 'remove-1',
    from: 'express',
    files: ['lib/{view,express}.js'],
    instruction: "Strip out the debug logging: every debug(...) statement, plus the line that requires 'debug'.",
    judge: becomes(swap([/^var debug = .*\n/m, ''], [/^ *debug\(.*\n/gm, GAP])),
  },
  {
    name: 'remove-2',
    from: 'express',
    files: ['examples/{online,vhost,search}/index.js'],
    instruction: 'We no longer use istanbul, so get rid of the `/* istanbul ignore next */` lines.',
    guards: { match: 'istanbul' },
    judge: becomes(swap(['/* istanbul ignore next */\n', ''])),
  },
  {
    name: 'remove-3',
    from: 'gson',
    files: ['metrics/src/main/java/com/google/gson/metrics/BagOfPrimitives.java'],
    instruction: 'getExpectedJson() is dead code. Delete it.',
    judge: becomes(swap([/^ {2}public String getExpectedJson[^]*?\n {2}\}\n/m, GAP])),
  },
  {
    name: 'remove-4',
    from: 'pytest',
    files: ['src/_pytest/pytester_assertions.py'],
    instruction: 'Entferne den Parameter `deselected` aus `assert_outcomes`, samt dem if-Block, der ihn verwendet.',
    guards: { must_not_remain: 'deselected' },
    judge: becomes(swap([/^.*deselected.*\n/gm, ''])),
  },
  {
    name: 'api-1',
    from: 'pytest',
    files: ['testing/example_scripts/unittest/test_unittest_asyncio.py'],
    instruction: 'Use plain asserts: self.assertEqual(a, b) should be assert a == b.',
    judge: parsesAs(swap([/self\.assertEqual\((.*), (\d)\)/g, 'assert $1 == $2'])),
  },
  {
    name: 'api-2',
    from: 'express',
    files: ['examples/downloads/index.js'],
    instruction:
      'Turn each `require` into an ES default import, in place and with the same module path. Change nothing else, I will deal with module.exports myself.',
    judge: parsesAs(swap([/^var (\w+) = require\((.*?)\)/gm, 'import $1 from $2'])),
  },
  {
    name: 'api-3',
    from: 'hugo',
    files: ['common/terminal/colors.go', 'common/text/position.go'],
    instruction: 'Replace strings.Replace(s, old, new, -1) with strings.ReplaceAll(s, old, new).',
    guards: { match: 'strings\\.Replace\\(' },
    judge: becomes(swap([/strings\.Replace\((.*), -1\)/g, 'strings.ReplaceAll($1)'])),
  },
  {
    name: 'api-4',
    from: GSON,
    files: ['internal/LazilyParsedNumber.java'],
    instruction:
      'Pass an explicit radix of 10 as the second argument to every Integer.parseInt and Long.parseLong call.',
    judge: becomes(swap([/(parseInt|parseLong)\(value\)/g, '$1(value, 10)'])),
  },
  {
    name: 'api-5',
    from: 'sphinx',
    files: ['sphinx/pycode/__init__.py'],
    instruction:
      'Some error messages are still built with the % operator. Modernise them to f-strings, and keep the repr where they use %r.',
    judge: parsesAs(swap([/'([^'\n]*)%r' % (\w+)/g, "f'$1{$2!r}'"])),
  },
  {
    name: 'codemod-1',
    from: FIXTURES,
    files: ['rename-unsafe-lifecycles/{instance-methods,one-lifecycle-calls-another}.input.js'],
    instruction:
      'Prefix the deprecated lifecycle methods componentWillMount, componentWillReceiveProps and componentWillUpdate with UNSAFE_, in definitions and calls. Do not touch comments.',
    judge: asFixture,
  },
  {
    name: 'codemod-2',
    from: FIXTURES,
    files: ['React-PropTypes-to-prop-types/{default-import,no-change-import}.input.js'],
    instruction:
      "Migrate from React.PropTypes to the prop-types package: use `PropTypes.x` and add `import PropTypes from 'prop-types';` where it is missing.",
    judge: asFixture,
  },
  {
    name: 'codemod-3',
    from: FIXTURES,
    files: ['replace-string-ref/class-component-{default,named}-import.input.js'],
    instruction:
      'Replace string refs with callback refs. For example, ref="box" turns into ref={(ref) => { this.refs.box = ref; }}',
    judge: asFixture,
  },
  {
    name: 'insert-1',
    from: 'rails',
    files: ['activejob/lib/active_job/execution.rb'],
    instruction: 'Add require "active_support/execution_context" on the line right after the existing require.',
    judge: becomes(swap([/^require .*\n/m, '$&require "active_support/execution_context"\n'])),
  },
  {
    name: 'config-1',
    from: 'semver',
    files: ['Cargo.toml'],
    instruction: 'Bump rust-version to 1.74 and both serde dependencies to 1.0.228.',
    judge: becomes(swap(['"1.68"', '"1.74"'], [/1\.0\.220/g, '1.0.228'])),
  },
  {
    name: 'translate-1',
    from: 'express',
    files: ['examples/cookies/index.js'],
    instruction:
      'Traduce los comentarios al español, salvo la directiva de istanbul. No toques el código ni las cadenas.',
    guards: { only: 'comments' },
    judge: translated('es', { stays: /istanbul/ }),
  },
  {
    name: 'translate-2',
    from: 'gson',
    files: ['{extras,test-jpms}/README.md'],
    instruction: 'Translate these READMEs into Simplified Chinese. The headings are module names, so keep them.',
    judge: translated('zh', { stays: /^(?:extras|test-jpms)$/ }),
  },
];
