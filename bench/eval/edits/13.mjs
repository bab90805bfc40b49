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

const DISPATCH = 'rails/actionpack/lib/action_dispatch';
const FIXTURES = 'react-codemod/transforms/__testfixtures__';
const GSON = 'gson/gson/src/main/java/com/google/gson';
const GSON_TESTS = 'gson/gson/src/test/java/com/google/gson';
const VIEW = 'rails/actionview/lib/action_view';

const STRINGS = /^[lL]ist\[str\]$/;

/** Takes the hints off the one-line Python signatures of the functions that `names` lists, as in `a|b`. */
const unhinted = (names) =>
  swap([new RegExp(`def (?:${names})\\(.*`, 'g'), swap([/ -> .*/, ':'], [/: [\w[\]]+/g, ''], [/ = /g, '='])]);

const dedent = (lines, width) => lines.replace(new RegExp(`^ {${width}}`, 'gm'), '');

export const CASES = [
  {
    name: 'rename-1',
    from: 'semver',
    files: ['src/identifier.rs'],
    instruction:
      'repr_to_ptr should be untag_ptr, and its _mut twin untag_ptr_mut. The function for the other direction keeps its name.',
    guards: { must_not_remain: 'repr_to_ptr' },
    judge: becomes(swap([/repr_to_ptr/g, 'untag_ptr'])),
  },
  {
    name: 'rename-2',
    from: 'hugo',
    files: ['hugofs/hashing_fs.go'],
    instruction: 'h.h.Write(p) is unreadable. Name the field of hashingFile `hasher`; the receiver can stay h.',
    judge: apartFrom(
      swap([/ +(?=hash\.Hash64)/, ' ']),
      becomes(swap([/\bh(?=: | hash\.Hash64)|(?<=\bh\.)h\b/g, 'hasher'])),
    ),
  },
  {
    name: 'rename-3',
    from: VIEW,
    files: ['cache_expiry.rb'],
    instruction: 'Метод build_watcher переименуй в refresh_watcher, вместе с вызовами. rebuild_watcher не трогай.',
    judge: renamed('build_watcher', 'refresh_watcher'),
  },
  {
    name: 'rename-4',
    from: GSON,
    files: ['internal/bind/TypeAdapterRuntimeTypeWrapper.java'],
    instruction:
      'Rename the `delegate` field and its constructor parameter to `declared`. The local variable of the same name in isReflective is something else, leave that.',
    judge: becomes(swap([/^[^]*?private static boolean isReflective/, swap([/\bdelegate\b/g, 'declared'])])),
  },
  {
    name: 'rename-5',
    from: 'pytest',
    files: ['src/_pytest/{thread,unraisable}exception.py'],
    instruction: 's/prev_hook/original_hook/ in both plugins, keyword arguments included',
    guards: { match: 'prev_hook', must_not_remain: 'prev_hook' },
    judge: parsesAs(swap([/\bprev_hook\b/g, 'original_hook'])),
  },
  {
    name: 'rename-6',
    from: 'ky',
    files: ['source/core/retry-timing.ts'],
    instruction:
      'Could you give two module-level names better ones? getCapture would be groupOf, and the months array monthNames.',
    judge: parsesAs(swap([/\bgetCapture\b/g, 'groupOf'], [/\bmonths\b/g, 'monthNames'])),
  },
  {
    name: 'rename-7',
    from: 'express',
    files: ['examples/auth/index.js'],
    instruction:
      'In both callbacks passed to hash(), the last parameter shadows the function. Call that parameter digest. The stored .hash property and the comments stay as they are.',
    judge: parsesAs(swap([/(?<=salt, )hash(?=\))|(?<== )hash(?=;)|hash(?= ===)/g, 'digest'])),
  },
  {
    name: 'rename-8',
    from: 'pylint',
    files: ['pylint/reporters/multi_reporter.py'],
    instruction: 'No abbreviations in loop variables, please: every `rep` is to be `sub_reporter`.',
    guards: { must_not_remain: '\\brep\\b' },
    judge: parsesAs(swap([/\brep\b/g, 'sub_reporter'])),
  },
  {
    name: 'docs-1',
    from: 'hugo',
    files: ['common/collections/stack.go'],
    instruction:
      'Write Go doc comments, starting with the method name, for Pop and Peek on both stack types. Say what the bool means. No other comments.',
    guards: { only: 'comments' },
    judge: documented(/^func \(.*?\) (?<name>Pop|Peek)\(/gm),
  },
  {
    name: 'docs-2',
    from: 'hugo',
    files: ['resources/images/{auto_orient,padding,process}.go'],
    instruction:
      'The linter wants a comment of the form "Name ..." on every exported interface type. Add those, on the types only and not on their methods.',
    judge: documented(/^type (?<name>[A-Z]\w+) interface/gm),
  },
  {
    name: 'docs-3',
    from: VIEW,
    files: ['path_registry.rb'],
    instruction:
      'Ajoute un court commentaire en anglais juste au-dessus de chacune des cinq méthodes `def self.…` pour dire ce qu’elle fait.',
    guards: { only: 'comments' },
    judge: documented(/^ +def self\./gm),
  },
  {
    name: 'docs-4',
    from: GSON_TESTS,
    files: ['InnerClassExclusionStrategyTest.java'],
    instruction: 'one sentence of Javadoc on each private assert helper, none on the tests',
    guards: { only: 'comments' },
    judge: documented(/^ {2}private void assert/gm),
  },
  {
    name: 'docs-5',
    from: 'ky',
    files: ['source/{types/common,utils/types}.ts'],
    instruction:
      'These generic utility types are cryptic. Describe each in a /** */ block above it. Primitive is obvious and needs none.',
    guards: { only: 'comments' },
    judge: documented(/^export type \w+</gm),
  },
  {
    name: 'docs-6',
    from: 'sphinx',
    files: ['sphinx/ext/duration.py'],
    instruction:
      'None of the methods of DurationDomain has a docstring. Add a short one to all five, the property included. Skip setup().',
    judge: documented(/^ {4}def /gm),
  },
  {
    name: 'hints-1',
    from: 'pytest',
    files: ['src/_pytest/assertion/truncate.py'],
    prepare: unhinted('truncate_if_required|_get_truncation_parameters|_truncate_by_char_count'),
    instruction:
      'Three functions here are untyped. Annotate their parameters and results in the style of _truncate_explanation: lines are a list of str, item is an Item, and a tuple names the type of each element.',
    judge: hinted({
      'truncate_if_required.explanation': STRINGS,
      'truncate_if_required.item': /^Item$/,
      'truncate_if_required.return': STRINGS,
      '_get_truncation_parameters.item': /^Item$/,
      '_get_truncation_parameters.return': /^[tT]uple\[bool, int, int\]$/,
      '_truncate_by_char_count.input_lines': STRINGS,
      '_truncate_by_char_count.max_chars': /^int$/,
      '_truncate_by_char_count.return': STRINGS,
    }),
  },
  {
    name: 'hints-2',
    from: 'sphinx',
    files: ['sphinx/util/rst.py'],
    prepare: unhinted('escape|textwidth|charwidth'),
    instruction:
      'escape、textwidth と、その中の charwidth に、引数と戻り値の型ヒントを付けてください。引数はすべて文字列です。',
    judge: hinted({
      'escape.text': /^str$/,
      'escape.return': /^str$/,
      'textwidth.text': /^str$/,
      'textwidth.widechars': /^str$/,
      'textwidth.return': /^int$/,
      'charwidth.char': /^str$/,
      'charwidth.widechars': /^str$/,
      'charwidth.return': /^(?:int|Literal\[(?:1, 2|2, 1)\])$/,
    }),
  },
  {
    name: 'hints-3',
    from: 'pylint',
    files: ['pylint/lint/utils.py'],
    prepare: unhinted('prepare_crash_report|get_fatal_error_message'),
    instruction:
      'mypy --strict rejects prepare_crash_report and get_fatal_error_message. Give them full signatures. ex is any Exception, filepath and crash_file_path are plain strings, and issue_template_path is what the first function returns.',
    judge: hinted({
      'prepare_crash_report.ex': /^Exception$/,
      'prepare_crash_report.filepath': /^str$/,
      'prepare_crash_report.crash_file_path': /^str$/,
      'prepare_crash_report.return': /^Path$/,
      'get_fatal_error_message.filepath': /^str$/,
      'get_fatal_error_message.issue_template_path': /^Path$/,
      'get_fatal_error_message.return': /^str$/,
    }),
  },
  {
    name: 'hints-4',
    from: 'sphinx',
    files: ['sphinx/{extension,transforms/compact_bullet_list,environment/collectors/metadata}.py'],
    prepare: unhinted('setup'),
    instruction:
      'Each setup() takes the Sphinx application and returns ExtensionMetadata. Say so with annotations; both names are already imported.',
    judge: hinted({ 'setup.app': /^Sphinx$/, 'setup.return': /^ExtensionMetadata$/ }),
  },
  {
    name: 'remove-1',
    from: GSON,
    files: ['internal/NonNullElementWrapperList.java'],
    instruction:
      'sort and spliterator are not available on old Android versions. Take out both overrides, and the imports left unused.',
    guards: { must_not_remain: 'Comparator|Spliterator' },
    judge: becomes(
      swap(
        [/^ {2}@Override\n.* (?:sort|spliterator)\(.*\n.*\n {2}\}\n/gm, GAP],
        [/^import java\.util\.(?:Comparator|Spliterator);\n/gm, ''],
      ),
    ),
  },
  {
    name: 'remove-2',
    from: GSON_TESTS,
    files: ['{JsonStreamParser,functional/JavaUtil,functional/FieldExclusion}Test.java'],
    instruction: 'setUp() throws nothing checked in these tests, so its throws clause can go.',
    judge: becomes(swap(['setUp() throws Exception', 'setUp()'])),
  },
  {
    name: 'remove-3',
    from: 'rails',
    files: ['activesupport/lib/active_support/dependencies/interlock.rb'],
    instruction:
      'Apague os dois métodos que não usam o @lock e só fazem yield: loading e permit_concurrent_loads. Os métodos de unloading continuam.',
    judge: becomes(swap([/^ {6}def (?:loading|permit_concurrent_loads)\([^]*?^ {6}end\n/gm, GAP])),
  },
  {
    name: 'remove-4',
    from: 'hugo',
    files: ['resources/resource_transformers/integrity/integrity.go'],
    instruction:
      'Drop md5 as a fingerprint algorithm: its case, its import, and its entry in the list in the error message. I will rewrite the comments myself, so do not touch them.',
    judge: becomes(swap(['\t"crypto/md5"\n', ''], [/^\tcase "md5":\n.*\n/m, ''], ['either md5, ', 'either '])),
  },
  {
    name: 'remove-5',
    from: 'sphinx',
    files: ['sphinx/ext/imgconverter.py'],
    instruction:
      'Our fork does not run on Windows. In setup(), delete the win32 branch, so that the body of the else, with its comment unchanged, always runs. Remove the import this makes unnecessary.',
    guards: { must_not_remain: 'win32' },
    judge: apartFrom(
      swap([/\n+(?= +# On other platform)/, '\n']),
      parsesAs(
        swap(
          ['import sys\n', ''],
          [/^ {4}if sys\.platform[^]*?^ {4}else:\n((?: {8}.*\n)+)/m, (_, body) => dedent(body, 4)],
        ),
      ),
    ),
  },
  {
    name: 'remove-6',
    from: DISPATCH,
    files: ['system_testing/browser.rb'],
    instruction:
      'We require selenium-webdriver 4.20 or later now. Remove the version check, the comment above it and the legacy branch, and dedent what is left.',
    judge: becomes(swap([/^ +# The path method.*\n.*\n([^]*?)^ +else\n.*\n +end\n/m, (_, body) => dedent(body, 2)])),
  },
  {
    name: 'remove-7',
    from: 'ky',
    files: ['test/prefix.ts'],
    instruction:
      'Passing prefixUrl is not going to throw any more. Delete all the t.throws assertions; every t.is stays, even the one that mentions prefixUrl.',
    guards: { must_not_remain: 't\\.throws' },
    judge: becomes(swap([/^\tt\.throws\([^]*?^\t\);\n/gm, GAP])),
  },
  {
    name: 'api-1',
    from: GSON_TESTS,
    files: ['{Comments,JsonNull,functional/Interface}Test.java'],
    instruction:
      'Port to JUnit 5: Test comes from org.junit.jupiter.api, and Before becomes BeforeEach from the same package. Modifiers and assertions stay the same.',
    judge: becomes(swap([/org\.junit\./g, 'org.junit.jupiter.api.'], [/(?<=[.@])Before\b/g, 'BeforeEach'])),
  },
  {
    name: 'api-2',
    from: 'hugo',
    files: ['tpl/{cast/cast,inflect/inflect}.go'],
    instruction:
      'The import aliases that start with an underscore are not needed. Import those packages without an alias and use their real names, cast and flect.',
    guards: { must_not_remain: '\\b_(cast|inflect)\\b' },
    judge: becomes(swap([/\t_\w+ "/, '\t"'], [/\b_cast\./g, 'cast.'], [/\b_inflect\./g, 'flect.'])),
  },
  {
    name: 'api-3',
    from: 'hugo',
    files: ['resources/postpub/fields.go'],
    instruction:
      'reflect.Method and reflect.StructField have IsExported(). Use it in the two conditions instead of comparing PkgPath with the empty string; same behaviour, same `continue`s.',
    guards: { must_not_remain: 'PkgPath' },
    judge: becomes(swap([/(\w+)\.PkgPath != ""/g, '!$1.IsExported()'])),
  },
  {
    name: 'api-4',
    from: DISPATCH,
    files: ['testing/request_encoder.rb'],
    instruction: 'Stabby lambdas need parentheses around their parameters: `-> x { x }` is written `->(x) { x }`.',
    judge: becomes(swap([/-> (\w+) \{/g, '->($1) {'])),
  },
  {
    name: 'api-5',
    from: 'express',
    files: ['test/{res.locals,req.acceptsEncodings,acceptance/vhost}.js'],
    instruction:
      'Check status and body separately: split every .expect(status, body, done) into .expect(status).expect(body, done).',
    judge: parsesAs(swap([/\.expect\((\d+), /g, '.expect($1).expect('])),
  },
  {
    name: 'api-6',
    from: 'sphinx',
    files: ['sphinx/util/images.py'],
    instruction:
      'parse_data_uri schneidet zweimal ein Präfix mit einem festen Index ab. Nimm dort str.removeprefix mit dem jeweils geprüften Präfix. Die startswith-Prüfungen bleiben.',
    judge: parsesAs(swap(['uri[5:]', "uri.removeprefix('data:')"], ['prop[8:]', "prop.removeprefix('charset=')"])),
  },
  {
    name: 'api-7',
    from: 'pylint',
    files: ['pylint/testutils/utils.py'],
    instruction:
      'Two simplifications. In create_files, call os.makedirs with exist_ok=True rather than testing isdir first. In _test_sys_path, use the .copy() method of the list, and stop importing from copy.',
    judge: parsesAs(
      swap(
        [/if not os\.path\.isdir.*\n.*/, 'os.makedirs(dirpath, exist_ok=True)'],
        ['copy(replacement_sys_path)', 'replacement_sys_path.copy()'],
        ['from copy import copy\n', ''],
      ),
    ),
  },
  {
    name: 'api-8',
    from: 'semver',
    files: ['tests/test_version_req.rs'],
    instruction:
      'Borrow on the right-hand side: `let ref x = expr;` should read `let x = &expr;` throughout. Leave the allow list at the top alone.',
    guards: { match: 'let ref ', must_not_remain: 'let ref ' },
    judge: becomes(swap([/let ref (\w+) = /g, 'let $1 = &'])),
  },
  {
    name: 'codemod-1',
    from: FIXTURES,
    files: ['pure-component2.input.js'],
    instruction:
      'Turn each class whose only method is render into `const Name = props => { return ...; };`, in place, with props for this.props. If it uses no props, it takes no parameter. The Flow type of a `props` field becomes the type of the parameter, and a static propTypes becomes an assignment to Name.propTypes right after the function.',
    judge: asFixture,
  },
  {
    name: 'codemod-2',
    from: FIXTURES,
    files: ['class/{export-default-class,class-pure-mixin1}.input.js'],
    instruction:
      'Replace React.createClass with class declarations, named like the variable, or anonymous for a default export. No constructors: first `static propTypes` if there are any, then a `state` property from getInitialState, then the render method. Extend React.Component, or React.PureComponent in place of the pure render mixin, whose require then goes. Keep all comments.',
    guards: { must_not_remain: 'createClass' },
    judge: asFixture,
  },
  {
    name: 'codemod-3',
    from: FIXTURES,
    files: ['class/class-no-display-name.input.js'],
    instruction:
      "This component has mixins and cannot become a class. Call createReactClass instead of React.createClass, with the same spec, and load it from 'create-react-class' in a var statement of its own below the React require.",
    judge: asFixture,
  },
  {
    name: 'translate-1',
    from: 'hugo',
    files: ['resources/images/mask.go'],
    instruction:
      'Put all comments into German, also those inside Draw. The three doc comments must still begin with the Go name they describe.',
    guards: { only: 'comments' },
    judge: keeping(/^\/\/ (?:maskFilter|Draw|Bounds)\b/gm, translated('de')),
  },
  {
    name: 'translate-2',
    from: VIEW,
    files: ['{flows,template_path}.rb'],
    instruction:
      'Our Shanghai team takes these over: translate the comments to Simplified Chinese. Magic comments, :nodoc: markers and the "= Action View" heading line stay as they are, and so do method names.',
    judge: keeping(/# = .*|_layout_for|content_for/g, translated('zh', { stays: /frozen_string_literal/ })),
  },
  {
    name: 'translate-3',
    from: 'pylint',
    files: ['pylint/reporters/ureports/text_writer.py'],
    instruction:
      'Docstrings and comments in Spanish, please, except the licence header. Strings that the code prints are not to be translated.',
    guards: { only: 'comments' },
    judge: translated('es', { stays: /Licensed under/ }),
  },
  {
    name: 'translate-4',
    from: 'express',
    files: ['examples/README.md'],
    instruction:
      'Translate this page into Spanish: the title, the intro and every description. The links name folders, so keep both their text and their target.',
    judge: keeping(/\[.*?\]\(.*?\)/g, translated('es')),
  },
];
