// Jobs that `edit_files` may be tuned on. A model wrote the instructions and the expected changes.
import { becomes, documented, GAP, hinted, parsesAs, renamed, swap, translated } from '../edit-judges.mjs';

const SUPPORT = 'rails/activesupport/lib/active_support';
const EXTRAS = 'gson/extras/src/main/java/com/google/gson';

/** `judge` finds no fault, and each of `texts` is still in the file. */
const keeping = (texts, judge) => (file) => {
  const lost = texts.find((text) => !file.after.includes(text));
  return judge(file) || (lost && `it lost ${lost}`);
};

const orders = (names) =>
  names.length < 2
    ? [names]
    : names.flatMap((name) => orders(names.filter((other) => other !== name)).map((rest) => [name, ...rest]));

export const CASES = [
  {
    name: 'rename-1',
    from: SUPPORT,
    files: ['concurrency/thread_monitor.rb'],
    instruction:
      'mon_enter and mon_exit read as if they came from MonitorMixin. Name them acquire and release, callers included.',
    guards: { must_not_remain: 'mon_(enter|exit)' },
    judge: becomes(swap([/\bmon_enter\b/g, 'acquire'], [/\bmon_exit\b/g, 'release'])),
  },
  {
    name: 'rename-2',
    from: 'hugo',
    files: ['markup/blackfriday/anchors.go'],
    instruction: 'rename local var futureDash to pendingDash',
    judge: renamed('futureDash', 'pendingDash'),
  },
  {
    name: 'rename-3',
    from: EXTRAS,
    files: ['typeadapters/PostConstructAdapterFactory.java'],
    instruction:
      'Rename the nested adapter class to InvokingAdapter. The factory around it is public API and keeps its name.',
    judge: renamed('PostConstructAdapter', 'InvokingAdapter'),
  },
  {
    name: 'rename-4',
    from: 'pylint',
    files: ['pylint/extensions/check_elif.py'],
    instruction: '_init メソッドはコンストラクタと紛らわしいので、呼び出し箇所も含めて _reset に改名してください。',
    judge: renamed('_init', '_reset'),
  },
  {
    name: 'docs-1',
    from: 'hugo',
    files: ['markup/{org/convert,rst/rst_config/config}.go'],
    instruction:
      'revive reports "exported method should have comment" in these files. Fix that with a Go doc comment on every method, starting with its name.',
    guards: { only: 'comments' },
    judge: documented(/^func \(.*?\) (?<name>[A-Z]\w*)/gm),
  },
  {
    name: 'docs-2',
    from: 'gson',
    files: ['gson/src/main/java/com/google/gson/internal/bind/NumberTypeAdapter.java'],
    instruction: 'Write a brief Javadoc for each static method. The constructor and the overrides need none.',
    judge: documented(/^ {2}(?:public|private) static \w+ \w+\(/gm),
  },
  {
    name: 'docs-3',
    from: 'pylint',
    files: ['pylint/extensions/confusing_elif.py'],
    instruction:
      'Add a docstring to every function and method that lacks one, the private helper too. One sentence is enough.',
    judge: documented(/^ *def \w+/gm),
  },
  {
    name: 'docs-4',
    from: SUPPORT,
    files: ['number_helper/rounding_helper.rb'],
    instruction:
      'Põe um comentário de uma linha, em inglês, por cima de round e de digit_count, a dizer o que cada um devolve. Só nesses dois métodos.',
    guards: { only: 'comments' },
    judge: documented(/^ +def (?:round|digit_count)\(/gm),
  },
  {
    name: 'hints-1',
    from: 'sphinx',
    files: ['sphinx/util/_inventory_file_reader.py'],
    prepare: swap([/(def read\w+\(self\)) -> .*:/g, '$1:']),
    instruction:
      'Add the missing return annotations in InventoryFileReader. Generators get Iterator[...], which is already imported; mind str versus bytes.',
    judge: hinted({
      'read_buffer.return': /^None$/,
      'readline.return': /^str$/,
      'readlines.return': /^Iterator\[str\]$/,
      'read_compressed_chunks.return': /^Iterator\[bytes\]$/,
      'read_compressed_lines.return': /^Iterator\[str\]$/,
    }),
  },
  {
    name: 'hints-2',
    from: 'pylint',
    files: ['pylint/reporters/base_reporter.py'],
    prepare: swap(['msg: Message) -> None:', 'msg):'], ['string: str = "") -> None:', 'string=""):']),
    instruction:
      'mypy --strict says no-untyped-def for handle_message and writeln. Annotate both fully, with the real types rather than Any.',
    judge: hinted({
      'handle_message.msg': /^Message$/,
      'handle_message.return': /^None$/,
      'writeln.string': /^str$/,
      'writeln.return': /^None$/,
    }),
  },
  {
    name: 'hints-3',
    from: 'pytest',
    files: ['src/_pytest/config/compat.py'],
    prepare: swap(['(path: Path, fspath: LEGACY_PATH) -> None:', '(path, fspath):']),
    instruction:
      'Typisiere _check_path vollständig: path ist ein Path, fspath ein LEGACY_PATH, und zurückgegeben wird nichts.',
    judge: hinted({
      '_check_path.path': /^Path$/,
      '_check_path.fspath': /^LEGACY_PATH$/,
      '_check_path.return': /^None$/,
    }),
  },
  {
    name: 'hints-4',
    from: 'ky',
    files: ['test/memory-leak.ts'],
    instruction:
      'Give the two named async functions an explicit return type. They resolve to a boolean. Leave the arrow callbacks untyped.',
    judge: parsesAs(swap([/(async function \w+\(.*\)) \{/g, '$1: Promise<boolean> {'])),
  },
  {
    name: 'remove-1',
    from: 'sphinx',
    files: ['sphinx/writers/{xml,html}.py'],
    instruction:
      'The docutils stubs are complete now, so strip every trailing "# type: ignore[...]" comment, leaving no whitespace at the line ends.',
    guards: { only: 'comments', must_not_remain: 'type: ignore' },
    judge: becomes(swap([/ +# type: ignore.*/g, ''])),
  },
  {
    name: 'remove-2',
    from: 'express',
    files: ['examples/mvc/lib/boot.js'],
    instruction:
      'Get rid of the verbose logging: the log statements and the variable that gates them. Keep the function signature as it is.',
    judge: becomes(swap([/^ +(?:var verbose =|verbose &&) .*\n/gm, GAP])),
  },
  {
    name: 'remove-3',
    from: SUPPORT,
    files: ['cache/null_store.rb'],
    instruction: 'Delete the empty increment and decrement overrides. The other no-op methods are still needed.',
    judge: becomes(swap([/^ +def (?:in|de)crement\(.*\n +end\n/gm, GAP])),
  },
  {
    name: 'remove-4',
    from: 'hugo',
    files: ['common/himage/image.go'],
    instruction:
      'We are dropping HDR support. Remove the ColorPropertiesProvider interface and the one function that uses it, along with their doc comments.',
    guards: { must_not_remain: 'ColorProperties' },
    judge: becomes(swap([/^\/\/ (?:ColorPropertiesProvider|HasColorProperties) [^]*?^\}\n/gm, GAP])),
  },
  {
    name: 'remove-5',
    from: 'pylint',
    files: ['pylint/config/arguments_provider.py'],
    instruction: 'Remove the method whose docstring marks it as deprecated.',
    judge: becomes(swap([/^ {4}def _options_and_values[^]*/m, GAP])),
  },
  {
    name: 'remove-6',
    from: 'semver',
    files: ['tests/test_autotrait.rs'],
    instruction:
      'Supprime l’attribut allow de clippy en tête de fichier, ainsi que les assertions sur Error et sur Op.',
    judge: becomes(swap([/^#!\[allow.*\n/, GAP], [/^.*<semver::(?:Error|Op)>.*\n/gm, ''])),
  },
  {
    name: 'api-1',
    from: 'express',
    files: ['test/app.routes.error.js'],
    instruction:
      'Replace assert.ok(x) with assert.strictEqual(x, true), and assert.ok(!x) with assert.strictEqual(x, false).',
    guards: { match: 'assert\\.ok', must_not_remain: 'assert\\.ok' },
    judge: parsesAs(
      swap(
        [/assert\.ok\(!(\w)\)/g, 'assert.strictEqual($1, false)'],
        [/assert\.ok\((\w)\)/g, 'assert.strictEqual($1, true)'],
      ),
    ),
  },
  {
    name: 'api-2',
    from: 'pylint',
    files: ['pylint/lint/report_functions.py'],
    instruction:
      'Two lists get sorted and then flipped with .reverse(). Pass reverse=True to the existing sorted() or .sort() call instead.',
    judge: parsesAs(
      swap(
        [
          /sorted\(\n([^]*?)\n {4}\)\n {4}in_order\.reverse\(\)/,
          (_, items) => `sorted((${items.trim().replace(/\s+/g, ' ')}), reverse=True)`,
        ],
        ['.sort()\n    sorted_result.reverse()', '.sort(reverse=True)'],
      ),
    ),
  },
  {
    name: 'api-3',
    from: 'hugo',
    files: ['transform/{metainject/hugogenerator,livereloadinject/livereloadinject}.go'],
    instruction:
      'This has to be backported to a Go without fmt.Appendf. Turn each fmt.Appendf(nil, ...) into []byte(fmt.Sprintf(...)).',
    guards: { match: 'Appendf' },
    judge: becomes(swap([/fmt\.Appendf\(nil, (.*)\)$/gm, '[]byte(fmt.Sprintf($1))'])),
  },
  {
    name: 'api-4',
    from: SUPPORT,
    files: ['testing/{tagged_logging,stream}.rb'],
    instruction:
      'Fix the RuboCop offences: "x && x.foo" should use safe navigation, and STDOUT/STDERR should be $stdout/$stderr. The defined? check is not an offence.',
    judge: becomes(
      swap(
        ['tagged_logger && tagged_logger.', 'tagged_logger&.'],
        ['STDOUT', () => '$stdout'],
        ['STDERR', () => '$stderr'],
      ),
    ),
  },
  {
    name: 'api-5',
    from: 'pylint',
    files: ['pylint/extensions/{comparison_placement,bad_builtin}.py'],
    instruction:
      'Where the decorator is written utils.only_required_for_messages, use the bare name. Import it from pylint.checkers.utils just below the pylint.checkers import, and stop importing utils itself.',
    judge: parsesAs(
      swap(
        ['BaseChecker, utils\n', 'BaseChecker\nfrom pylint.checkers.utils import only_required_for_messages\n'],
        ['@utils.', '@'],
      ),
    ),
  },
  {
    name: 'api-6',
    from: EXTRAS,
    files: ['typeadapters/PostConstructAdapterFactory.java'],
    instruction:
      "Don't call setAccessible(true) directly; pass the method to the static makeAccessible of com.google.gson.internal.reflect.ReflectionHelper. Import the class, keeping the imports sorted.",
    judge: becomes(
      swap(
        ['m.setAccessible(true)', 'ReflectionHelper.makeAccessible(m)'],
        [/^(?=import com\.google\.gson\.reflect\.)/m, 'import com.google.gson.internal.reflect.ReflectionHelper;\n'],
      ),
    ),
  },
  {
    name: 'api-7',
    from: 'express',
    files: ['test/req.{route,signedCookies}.js'],
    instruction: '把设置响应头的 res.header(name, value) 调用都换成 res.set(name, value)。只是读取响应头的地方不要改。',
    judge: becomes(swap([/res\.header\(/g, 'res.set('])),
  },
  {
    name: 'api-8',
    from: 'ky',
    files: ['test/helpers/create-http-test-server.ts'],
    instruction:
      'Call the four body parsers as named imports (json(...) rather than express.json(...), and so on). Add them to the existing express import line; the default import stays.',
    judge: parsesAs(
      ...orders(['json', 'text', 'urlencoded', 'raw']).map((names) =>
        swap([/express\.(?=\w+\()/g, ''], ['import express from', `import express, {${names.join(', ')}} from`]),
      ),
    ),
  },
  {
    name: 'translate-1',
    from: 'hugo',
    files: ['transform/urlreplacers/absurl.go', 'markup/highlight/chromalexers/chromalexers.go'],
    instruction:
      'Traduce al español los comentarios de las funciones. No toques la cabecera de licencia ni los identificadores.',
    judge: translated('es', { stays: /Copyright/ }),
  },
  {
    name: 'translate-2',
    from: SUPPORT,
    files: ['testing/file_fixtures.rb'],
    instruction:
      'Translate the RDoc comments to German, including the remarks after the two example calls. The calls themselves, anything in +...+ or <tt>, the frozen_string_literal line and the error message stay as they are.',
    judge: keeping(
      [
        '<tt>ActiveSupport::TestCase.file_fixture_path</tt>',
        'file_fixture("example.txt").read',
        'file_fixture("example.mp3").size',
        '+Pathname+',
        '+fixture_name+',
        '+ArgumentError+',
      ],
      translated('de', { stays: /frozen_string_literal/ }),
    ),
  },
  {
    name: 'translate-3',
    from: EXTRAS,
    files: ['interceptors/JsonPostDeserializer.java'],
    instruction:
      'Javadoc -> Simplified Chinese. Keep the {@link} and @author tags intact and skip the copyright header.',
    guards: { only: 'comments' },
    judge: keeping(['{@link InstanceCreator}', '@author Inderjeet Singh'], translated('zh', { stays: /Copyright/ })),
  },
  {
    name: 'translate-4',
    from: 'rails',
    files: ['actioncable/README.md'],
    instruction: 'I need this README in Spanish, headings too. Same paragraphs and bullets, same URLs.',
    judge: translated('es', { stays: /^https:\S+$/ }),
  },
];
