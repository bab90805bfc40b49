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
const SUPPORT = 'rails/activesupport/lib/active_support';

// gofmt would realign the fields, and a Java formatter would wrap long lines. Neither is asked for.
const unaligned = swap([/(?<=\S) {2,}/g, ' ']);
const unwrapped = swap([/=\n +/g, '= '], [/\n +\./g, '.'], [/\(\n +/g, '(']);

export const CASES = [
  {
    name: 'rename-1',
    from: 'hugo',
    files: ['resources/image_cache.go'],
    instruction: 'Spell out the ImageCache fields: fcache -> fileCache, mcache -> memCache.',
    guards: { must_not_remain: '\\b[fm]cache\\b' },
    judge: apartFrom(unaligned, becomes(swap([/\bfcache/g, 'fileCache'], [/\bmcache/g, 'memCache']))),
  },
  {
    name: 'rename-2',
    from: 'hugo',
    files: ['common/loggers/handlerdefault.go'],
    instruction: 'In HandleLog the local `color` shadows the fatih/color package. Call the local `style`.',
    judge: becomes(swap([/\bcolor(?= :=|\.[FS]print)/g, 'style'])),
  },
  {
    name: 'rename-3',
    from: GSON_TESTS,
    files: ['functional/DelegateTypeAdapterTest.java'],
    instruction:
      'StatsTypeAdapterFactory only counts, so name it CountingAdapterFactory. Its fields numReads and numWrites become readCount and writeCount. The `stats` field can stay.',
    judge: becomes(
      swap(
        [/StatsTypeAdapterFactory/g, 'CountingAdapterFactory'],
        [/numReads/g, 'readCount'],
        [/numWrites/g, 'writeCount'],
      ),
    ),
  },
  {
    name: 'rename-4',
    from: SUPPORT,
    files: ['message_pack/serializer.rb'],
    instruction:
      'Benenne die private Methode message_pack_pool in packer_pool um, samt der gleichnamigen Instanzvariable.',
    judge: renamed('message_pack_pool', 'packer_pool'),
  },
  {
    name: 'rename-5',
    from: 'pytest',
    files: ['src/_pytest/warnings.py'],
    instruction:
      'catch_warnings_for_item is also used when there is no item. Rename it to capture_warnings, all callers included.',
    guards: { must_not_remain: 'catch_warnings_for_item' },
    judge: parsesAs(swap([/catch_warnings_for_item/g, 'capture_warnings'])),
  },
  {
    name: 'rename-6',
    from: 'pylint',
    files: ['pylint/checkers/refactoring/not_checker.py'],
    instruction:
      "The class attributes reverse_op, skipped_nodes and skipped_classnames are constants: upper-case them. Don't touch msgs and name, the base class reads those.",
    judge: parsesAs(swap([/reverse_op|skipped_\w+/g, (name) => name.toUpperCase()])),
  },
  {
    name: 'rename-7',
    from: 'express',
    files: ['test/req.baseUrl.js'],
    instruction: 'sub1/sub2/sub3 -> outer/middle/inner',
    judge: parsesAs(swap([/sub1/g, 'outer'], [/sub2/g, 'middle'], [/sub3/g, 'inner'])),
  },
  {
    name: 'rename-8',
    from: 'ky',
    files: ['source/utils/merge.ts'],
    instruction:
      'In mergeHeaders and mergeHeaderContainers, rename the parameters source1 and source2 to original and incoming, to match mergeHooks.',
    judge: parsesAs(swap([/source1/g, 'original'], [/source2/g, 'incoming'])),
  },
  {
    name: 'docs-1',
    from: 'hugo',
    files: ['resources/internal/resourcepaths.go'],
    instruction: 'Add godoc comments to the exported methods of ResourcePaths, each starting with the method name.',
    guards: { only: 'comments' },
    judge: documented(/^func \(d ResourcePaths\) (?<name>[A-Z]\w*)/gm),
  },
  {
    name: 'docs-2',
    from: GSON_TESTS,
    files: ['PrimitiveTypeAdapter.java'],
    instruction: 'adaptType needs Javadoc: a summary, @param, @return, and @throws for the JsonParseException.',
    judge: (file) =>
      documented(/^ {2}@SuppressWarnings/gm)(file) ||
      (![/@param from/, /@param to/, /@return/, /@throws JsonParseException/].every((tag) => tag.test(file.after)) &&
        'a tag is missing'),
  },
  {
    name: 'docs-3',
    from: SUPPORT,
    files: ['messages/rotator.rb'],
    instruction:
      'Ajoute un court commentaire en anglais au-dessus de rotate, on_rotation, fall_back_to et read_message pour expliquer ce que fait chaque méthode.',
    guards: { only: 'comments' },
    judge: documented(/^ +def (?:rotate|on_rotation|fall_back_to|read_message)\(/gm),
  },
  {
    name: 'docs-4',
    from: 'sphinx',
    files: ['sphinx/{deprecation,util/console}.py'],
    instruction:
      'Some public functions here have no docstring. Give each a one-liner. Existing docstrings and the classes stay as they are.',
    guards: { only: 'comments' },
    judge: documented(/^def (?:term_width_line|colorize)\(/gm),
  },
  {
    name: 'docs-5',
    from: 'pylint',
    files: ['pylint/checkers/lambda_expressions.py', 'pylint/testutils/checker_test_case.py'],
    instruction: 'Add the missing docstrings to methods and functions, in the style of those already there.',
    judge: documented(/^ *def (?:visit_namedexpr|register|setup_method)\(/gm),
  },
  {
    name: 'docs-6',
    from: 'ky',
    files: ['source/utils/merge.ts'],
    instruction:
      "Write a short /** */ doc comment for each exported function that doesn't have one yet. Skip the internal helpers and the exported symbol.",
    guards: { only: 'comments' },
    judge: documented(/^export const (?:validateAndMerge|mergeHeaders|cloneShallow|mergeHooks|deepMerge) /gm),
  },
  {
    name: 'hints-1',
    from: 'sphinx',
    files: ['sphinx/util/console.py'],
    prepare: swap([/^def .*/gm, swap([/: str| -> \w+/g, ''], [': bool = ', '='])]),
    instruction: 'Add type hints to all four functions, parameters and return values.',
    judge: hinted({
      'terminal_safe.s': /^str$/,
      'terminal_safe.return': /^str$/,
      'get_terminal_width.return': /^int$/,
      'term_width_line.text': /^str$/,
      'term_width_line.return': /^str$/,
      'colorize.name': /^str$/,
      'colorize.text': /^str$/,
      'colorize.input_mode': /^bool$/,
      'colorize.return': /^str$/,
    }),
  },
  {
    name: 'hints-2',
    from: 'sphinx',
    files: ['sphinx/builders/text.py'],
    prepare: swap([/^( +def .*\)) -> .*:$/gm, '$1:']),
    instruction: '给 TextBuilder 的所有方法补上返回值类型注解，参数不用动。',
    judge: hinted({
      'init.return': /^None$/,
      'get_outdated_docs.return': /^(?:Iterator|Iterable|Generator)\[str(?:, None){0,2}\]$/,
      'get_target_uri.return': /^str$/,
      'write_doc.return': /^None$/,
      'finish.return': /^None$/,
    }),
  },
  {
    name: 'hints-3',
    from: 'pylint',
    files: ['pylint/checkers/lambda_expressions.py'],
    prepare: swap([/(def \w+\(.*): [\w.]+\) -> None:/g, '$1):']),
    instruction:
      'Annotate the visit_* methods and register. Each visitor takes the astroid node class it is named after (nodes.X), and register takes the PyLinter. None of them returns anything.',
    judge: hinted({
      'visit_assign.node': /^nodes\.Assign$/,
      'visit_assign.return': /^None$/,
      'visit_namedexpr.node': /^nodes\.NamedExpr$/,
      'visit_namedexpr.return': /^None$/,
      'visit_call.node': /^nodes\.Call$/,
      'visit_call.return': /^None$/,
      'register.linter': /^PyLinter$/,
      'register.return': /^None$/,
    }),
  },
  {
    name: 'hints-4',
    from: 'pylint',
    files: ['pylint/config/{help_formatter,_pylint_config/setup}.py'],
    prepare: swap([/^ *def .*\) -> .*/gm, swap([/: argparse\.\w+| -> [^:]+/g, ''])]),
    instruction:
      'mypy --strict fails on the untyped defs in these two files. Fix that with real types, no Any. __call__ is fine already.',
    judge: hinted({
      '_get_help_string.action': /^argparse\.Action$/,
      '_get_help_string.return': /^(?:str(?: \| None)?|Optional\[str\])$/,
      'get_long_description.return': /^str$/,
      '_register_generate_config_options.parser': /^argparse\.ArgumentParser$/,
      '_register_generate_config_options.return': /^None$/,
    }),
  },
  {
    name: 'remove-1',
    from: 'hugo',
    files: ['tpl/fmt/fmt.go'],
    instruction: 'The Warnmf/Errormf experiment is over. Delete both, their helper, and the imports only they needed.',
    guards: { must_not_remain: 'Warnmf|Errormf|logmf' },
    judge: becomes(swap([/\n\/\/ Warnmf[^]*/, GAP], [/^\t"(?:sort|.*\/logg|.*\/cast)"\n/gm, ''])),
  },
  {
    name: 'remove-2',
    from: GSON_TESTS,
    files: ['functional/GsonVersionDiagnosticsTest.java'],
    instruction: 'remove the commented-out debug prints',
    guards: { only: 'comments' },
    judge: becomes(swap([/^ +\/\/ System\.err.*\n/gm, ''])),
  },
  {
    name: 'remove-3',
    from: GSON_TESTS,
    files: ['internal/JavaVersionTest.java'],
    instruction:
      'We need Java 8 at least, so drop the tests for Java 6 and 7. testUnknownVersionFormat stays, although it expects 6.',
    judge: becomes(swap([/^ {2}@Test\n.*testJava[67]\([^]*?^ {2}\}\n/gm, GAP])),
  },
  {
    name: 'remove-4',
    from: SUPPORT,
    files: ['messages/codec.rb'],
    instruction:
      'The force_legacy_metadata_serializer option is gone. Remove the instance variable, and the method override that only existed to honour it.',
    guards: { must_not_remain: 'force_legacy' },
    judge: becomes(
      swap([/^ +def use_message_serializer_for_metadata\?\n.*\n.*\n/m, GAP], [/^ +@force_legacy.*\n/m, '']),
    ),
  },
  {
    name: 'remove-5',
    from: 'pytest',
    files: ['src/_pytest/deprecated.py'],
    instruction: 'Prep for pytest 9: delete every constant that uses PytestRemovedIn9Warning, and then its import.',
    guards: { must_not_remain: 'PytestRemovedIn9Warning' },
    judge: becomes(
      swap(
        [/^(?:HOOK_LEGACY_PATH_ARG|NODE_CTOR_FSPATH_ARG|MARKED_FIXTURE) =[^]*?^\)\n/gm, GAP],
        [/^from .*RemovedIn9Warning\n/m, ''],
      ),
    ),
  },
  {
    name: 'remove-6',
    from: 'express',
    files: ['test/app.js'],
    instruction: 'Os três blocos describe que mexem em NODE_ENV foram para outro arquivo. Apague-os daqui.',
    judge: becomes(swap([/^describe\('in development'[^]*/m, GAP])),
  },
  {
    name: 'remove-7',
    from: 'ky',
    files: ['test/with-page.ts'],
    instruction:
      'The elapsed-time assertion is flaky on CI. Take it out, along with the variable it needs. Keep the rest of that test.',
    judge: becomes(swap([/^\tconst startTime.*\n/m, GAP], [/^\tt\.true\(Date.*\n/m, ''])),
  },
  {
    name: 'api-1',
    from: 'hugo',
    files: ['resources/{kinds/kinds,jsconfig/jsconfig}.go'],
    instruction: 'Replace sort.Strings with slices.Sort from the standard library, and fix the imports.',
    guards: { must_not_remain: 'sort\\.Strings|"sort"' },
    judge: becomes(swap([/sort\.Strings/g, 'slices.Sort'], ['"sort"', '"slices"'])),
  },
  {
    name: 'api-2',
    from: 'hugo',
    files: ['markup/pandoc/convert.go'],
    instruction:
      'getPandocContent is always given c.ctx, which the receiver already has. Drop its ctx parameter and use c.ctx directly in the body, no local variable. Update the caller.',
    judge: becomes(
      swap(
        ['(ctx.Src, c.ctx)', '(ctx.Src)'],
        ['[]byte, ctx converter.DocumentContext', '[]byte'],
        ['ctx.DocumentName', 'c.ctx.DocumentName'],
        ['(c.cfg, ctx,', '(c.cfg, c.ctx,'],
      ),
    ),
  },
  {
    name: 'api-3',
    from: GSON_TESTS,
    files: ['LongSerializationPolicyTest.java'],
    instruction:
      'Move this test from Truth to AssertJ (org.assertj.core.api.Assertions.assertThat). While there, assertThat(x.isJsonNull()).isTrue() becomes assertThat(x).isSameAs(JsonNull.INSTANCE). The other assertions work as they are.',
    judge: apartFrom(
      unwrapped,
      becomes(
        swap(
          ['com.google.common.truth.Truth', 'org.assertj.core.api.Assertions'],
          [/\.isJsonNull\(\)\)\.isTrue\(\)/g, ').isSameAs(JsonNull.INSTANCE)'],
        ),
      ),
    ),
  },
  {
    name: 'api-4',
    from: GSON_TESTS,
    files: ['internal/LazilyParsedNumberTest.java'],
    instruction:
      'The LazilyParsedNumber constructor is private now. Use the static factory LazilyParsedNumber.of(String) everywhere, method references too.',
    guards: { must_not_remain: 'new LazilyParsedNumber|LazilyParsedNumber::new' },
    judge: apartFrom(
      unwrapped,
      becomes(swap([/new LazilyParsedNumber/g, 'LazilyParsedNumber.of'], [/::new/g, '::of'])),
    ),
  },
  {
    name: 'api-5',
    from: 'rails',
    files: ['activestorage/lib/active_storage/analyzer/image_analyzer/vips.rb'],
    instruction:
      'logger.error の呼び出しをブロック形式の logger.warn { "..." } に変えてください。メッセージはそのままで、logger.info は変更しないでください。',
    guards: { match: 'logger\\.error', must_not_remain: 'logger\\.error' },
    judge: becomes(swap([/logger\.error (".*")/g, 'logger.warn { $1 }'])),
  },
  {
    name: 'api-6',
    from: 'rails',
    files: ['activejob/lib/active_job/queue_adapters/delayed_job_adapter.rb'],
    instruction:
      'A missing key in job_data should raise instead of giving nil. Switch the [] lookups on it to fetch, without a default.',
    judge: becomes(swap([/job_data\[("\w+")\]/g, 'job_data.fetch($1)'])),
  },
  {
    name: 'api-7',
    from: 'sphinx',
    files: ['sphinx/builders/text.py'],
    instruction:
      'In the add_config_value calls, pass the second and third arguments by keyword, as default= and rebuild=. The name stays positional.',
    judge: parsesAs(swap([/(add_config_value\('\w+'), (.*), 'env'/g, "$1, default=$2, rebuild='env'"])),
  },
  {
    name: 'api-8',
    from: 'express',
    files: ['test/{req.acceptsLanguages,app.all}.js'],
    instruction:
      "Split supertest's two-in-one assertions: .expect(status, body, callback) becomes .expect(status).expect(body, callback). Calls without a body stay.",
    judge: parsesAs(swap([/\.expect\(200, /g, '.expect(200).expect('])),
  },
  {
    name: 'api-9',
    from: 'express',
    files: ['test/res.clearCookie.js'],
    instruction:
      'res.clearCookie now takes a single object: clearCookie(name, { ...options }) is clearCookie({ name: name, ...options }), with name as the first key, also where there are no options. Update the calls, but leave the describe titles.',
    judge: parsesAs(swap([/\('sid', \{/g, "({ name: 'sid',"], ["('sid')", "({ name: 'sid' })"])),
  },
  {
    name: 'codemod-1',
    from: FIXTURES,
    files: ['manual-bind-to-arrow/manual-bind-to-arrow{10,5}.input.js'],
    instruction:
      'Turn methods that are bound by hand in the constructor into arrow function class properties. Remove the binding and any alias of `this` it used, and the constructor too if only super() is left.',
    judge: asFixture,
  },
  {
    name: 'codemod-2',
    from: FIXTURES,
    files: ['pure-render-mixin4.input.js'],
    instruction:
      'Inline the pure render mixin: in place of `mixins`, put shouldComponentUpdate: function(nextProps, nextState), returning React.addons.shallowCompare(this, nextProps, nextState). Drop the require that is then unused.',
    judge: asFixture,
  },
  {
    name: 'translate-1',
    from: 'gson',
    files: ['{gson,metrics}/README.md'],
    instruction: 'Translate both READMEs into Spanish. The headings are module names and stay.',
    judge: translated('es', { stays: /^(?:gson|metrics)$/ }),
  },
  {
    name: 'translate-2',
    from: 'rails',
    files: ['actionmailbox/CHANGELOG.md'],
    instruction:
      "German version of this changelog, please, in place. Keep the authors' names, the code spans and the link.",
    judge: translated('de', { stays: /^\s*\*[^*]+\*$/ }),
  },
  {
    name: 'translate-3',
    from: 'rails',
    files: ['activestorage/lib/active_storage/errors.rb'],
    instruction:
      '把注释翻译成简体中文。第一行的 frozen_string_literal 不要动，ActiveStorage::Blob#variant 这类方法名保持原样。',
    guards: { only: 'comments' },
    judge: keeping(/ActiveStorage::Blob#\w+\??/g, translated('zh', { stays: /frozen_string_literal/ })),
  },
  {
    name: 'translate-4',
    from: 'hugo',
    files: ['resources/jsconfig/jsconfig.go'],
    instruction:
      'Translate the comments to Spanish, apart from the license header. Go names stay as they are, at the start of their doc comments.',
    judge: keeping(
      /^\/\/ (?:Builder|NewBuilder|Build|AddSourceRoot|CompilerOptions|Config)\b/gm,
      translated('es', { stays: /Copyright/ }),
    ),
  },
];
