// Jobs that `edit_files` may be tuned on. A model wrote the instructions and the expected changes.
import { asFixture, becomes, documented, GAP, hinted, parsesAs, renamed, swap, translated } from '../edit-judges.mjs';

const FIXTURES = 'react-codemod/transforms/__testfixtures__';
const GSON = 'gson/gson/src/main/java/com/google/gson';

export const CASES = [
  {
    name: 'rename-6',
    from: 'rails',
    files: ['activestorage/app/javascript/activestorage/{blob_upload,blob_record,direct_upload}.js'],
    instruction:
      'Rename the class `BlobUpload` to `BlobTransfer` and update its import and usages. The file is not being renamed, so the import path stays the same.',
    guards: { must_not_remain: '\\bBlobUpload\\b' },
    judge: renamed('BlobUpload', 'BlobTransfer'),
  },
  {
    name: 'rename-7',
    from: GSON,
    files: ['internal/sql/Sql{Date,Time,Timestamp}TypeAdapter.java'],
    instruction: 'The private DateFormat field is just called `format`, which reads badly. Call it `dateFormat`.',
    judge: becomes(swap([/\bformat(?=\.\w| =)/g, 'dateFormat'])),
  },
  {
    name: 'rename-8',
    from: 'hugo',
    files: ['helpers/emoji.go'],
    instruction: 'Renomme la variable de package `emojis` en `byKey`, partout où elle est utilisée.',
    judge: renamed('emojis', 'byKey'),
  },
  {
    name: 'rename-9',
    from: 'sphinx',
    files: ['sphinx/util/index_entries.py'],
    instruction: "_split_into's `type` parameter shadows the builtin, make it `kind`",
    judge: becomes(swap([', type: str', ', kind: str'], ['{type}', '{kind}'])),
  },
  {
    name: 'rename-10',
    from: 'rails',
    files: ['actioncable/lib/action_cable/subscription_adapter/{test,inline}.rb'],
    instruction:
      'Rename the private method channels_data to messages_by_channel, along with the instance variable that memoizes it.',
    judge: renamed('channels_data', 'messages_by_channel'),
  },
  {
    name: 'docs-5',
    from: 'pylint',
    files: ['pylint/reporters/progress_reporters.py'],
    instruction:
      'Document the public methods of ProgressReporter with a single-sentence docstring each. Skip `__init__` and anything else that starts with an underscore.',
    guards: { only: 'comments' },
    judge: documented(/^ +def [a-z]\w*/gm),
  },
  {
    name: 'docs-6',
    from: 'hugo',
    files: ['common/types/hstring/stringtypes.go', 'common/loggers/loggerglobal.go'],
    instruction:
      'The linter reports "exported function/method should have comment" for HTML.String, HTML.PrintableValue and Log. Fix these three warnings. Each comment has to begin with the bare function name.',
    judge: documented(/^func (?:\(.*?\) )?(?<name>String|PrintableValue|Log)\(/gm),
  },
  {
    name: 'docs-7',
    from: GSON,
    files: ['internal/NumberLimits.java'],
    instruction: 'Adicione um Javadoc curto aos dois métodos públicos. Os privados não precisam.',
    guards: { only: 'comments' },
    judge: documented(/^ +public static \w+ \w+/gm),
  },
  {
    name: 'docs-8',
    from: 'semver',
    files: ['build.rs', 'fuzz/sort_version.rs'],
    instruction:
      "It isn't obvious what rustc_minor_version and three_versions return. Could you put a rustdoc line above each of them?",
    judge: documented(/^fn (?:rustc_minor_version|three_versions)/gm),
  },
  {
    name: 'hints-3',
    from: 'sphinx',
    files: ['sphinx/util/{_uri,_lines}.py'],
    prepare: swap([/^def .*/gm, (line) => line.replace(/: \w+| -> [^:]+/g, '')]),
    instruction:
      'These functions fail mypy --disallow-untyped-defs. Annotate their arguments and return values (Python 3.11 style, no Any).',
    judge: hinted({
      'encode_uri.uri': /^str$/,
      'encode_uri.return': /^str$/,
      'is_url.url': /^str( \| None)?$/,
      'is_url.return': /^bool$/,
      'parse_line_num_spec.spec': /^str$/,
      'parse_line_num_spec.total': /^int$/,
      'parse_line_num_spec.return': /^list\[int\]$/,
    }),
  },
  {
    name: 'hints-4',
    from: 'pytest',
    files: ['doc/en/example/nonpython/conftest.py'],
    instruction:
      'In YamlItem, give `__init__` and `runtest` the return annotation `-> None`. Leave parameters and the other methods unannotated.',
    judge: hinted({ '__init__.return': /^None$/, 'runtest.return': /^None$/ }),
  },
  {
    name: 'remove-5',
    from: 'sphinx',
    files: ['utils/generate_js_fixtures.py'],
    instruction: 'this script is too chatty in CI, take out all the prints',
    judge: becomes(swap([/^ *print\(.*\n/gm, GAP])),
  },
  {
    name: 'remove-6',
    from: 'rails',
    files: ['actioncable/lib/action_cable/{channel/naming,server/tagged_logger_proxy,server/socket/message_buffer}.rb'],
    instruction:
      'Markdown is now the default for RDoc here, so delete the `# :markup: markdown` directive wherever it appears. Keep all other comments.',
    guards: { must_not_remain: ':markup:' },
    judge: becomes(swap(['# :markup: markdown\n', GAP])),
  },
  {
    name: 'remove-7',
    from: 'express',
    files: ['examples/mvc/controllers/{pet,user-pet}/index.js'],
    instruction: 'Drop the `next` parameter from the handlers that never use it.',
    judge: parsesAs(swap([/(exports\.(?:show|edit|update) = .*), next\)/g, '$1)'])),
  },
  {
    name: 'remove-8',
    from: 'hugo',
    files: ['common/text/transform.go'],
    instruction: '删除 RemoveAccents 函数及其文档注释，RemoveAccentsString 要保留。',
    guards: { must_not_remain: '\\bRemoveAccents\\b' },
    judge: becomes(swap([/^\/\/ RemoveAccents [^]*?\n\}\n/m, GAP])),
  },
  {
    name: 'api-6',
    from: 'hugo',
    files: ['tpl/collections/{complement,symdiff}.go'],
    instruction:
      'Where fmt.Errorf is called with a constant message and no format arguments, use errors.New. Add or remove imports as needed so that each file still compiles, and keep them sorted.',
    judge: becomes((text) => {
      const edited = text.replace(/fmt\.Errorf(\("[^"%]*"\))/g, 'errors.New$1');
      return edited.replace(/(?:\t"errors"\n)?(\t"fmt"\n)/, `\t"errors"\n${edited.includes('fmt.') ? '$1' : ''}`);
    }),
  },
  {
    name: 'api-7',
    from: 'rails',
    files: ['actioncable/lib/action_cable/subscription_adapter/{subscriber_map,channel_prefix}.rb'],
    instruction: 'Fix the Style/NegatedIf offenses: `return if !cond` should be written with `unless`.',
    guards: { match: '\\bif !' },
    judge: becomes(swap([/\bif !/g, 'unless '])),
  },
  {
    name: 'api-8',
    from: 'express',
    files: ['examples/route-separation/{user,post}.js'],
    instruction: 'Usa template literals en lugar de concatenar cadenas con +.',
    judge: parsesAs(swap([/'([^'\n]*)' \+ ([\w.]+)/g, (_, text, value) => `\`${text}\${${value}}\``])),
  },
  {
    name: 'api-9',
    from: 'pylint',
    files: ['pylint/lint/caching.py'],
    instruction:
      '`data_file` is already a pathlib.Path, so open it through its own .open() method instead of the builtin open(). Same modes as now.',
    judge: parsesAs(...['', 'mode='].map((keyword) => swap([/\bopen\(data_file, /g, `data_file.open(${keyword}`]))),
  },
  {
    name: 'api-10',
    from: 'rails',
    files: ['actioncable/app/javascript/action_cable/subscription_guarantor.js'],
    instruction: 'Use Array.prototype.includes rather than comparing indexOf with -1. Behaviour must not change.',
    guards: { must_not_remain: 'indexOf' },
    judge: parsesAs(swap([/([\w.]+)\.indexOf(\(\w+\)) == -1/, '!$1.includes$2'])),
  },
  {
    name: 'api-11',
    from: 'ky',
    files: ['source/errors/{Timeout,Network,Ky}Error.ts'],
    instruction: 'Make the `request` property of the error classes readonly.',
    judge: becomes(swap([/^\trequest:/m, '\treadonly request:'])),
  },
  {
    name: 'codemod-4',
    from: FIXTURES,
    files: ['use-context-hook/{use-context,use-context-2,any-use-context}.input.js'],
    instruction:
      "Switch from React's useContext to the new `use` API, whether it is a named import or called as React.useContext. A useContext that belongs to another library is not affected.",
    judge: asFixture,
  },
  {
    name: 'codemod-5',
    from: FIXTURES,
    files: ['React-DOM-to-react-dom-factories/react-dom-{basic-case,no-change-import}.input.js'],
    instruction:
      "The React.DOM factories are gone. Rewrite React.DOM.tag(props, ...children) as React.createElement('tag', props, ...children).",
    guards: { match: 'React\\.DOM\\.' },
    judge: asFixture,
  },
  {
    name: 'codemod-6',
    from: FIXTURES,
    files: ['manual-bind-to-arrow/manual-bind-to-arrow1.input.js'],
    instruction:
      'Make the method that is bound in the constructor an arrow function class property. Remove the bind, and the constructor too if only super() is left in it.',
    judge: asFixture,
  },
  {
    name: 'insert-2',
    from: 'express',
    files: ['examples/cookie-sessions/index.js'],
    instruction: "Call app.disable('x-powered-by') straight after the app is created. No comment needed.",
    judge: parsesAs(swap([/^var app = .*\n/m, "$&app.disable('x-powered-by');\n"])),
  },
  {
    name: 'config-2',
    from: 'express',
    files: ['.github/dependabot.yml'],
    instruction: 'Have Dependabot check npm weekly, with at most 5 open PRs. GitHub Actions stays as it is.',
    judge: becomes(
      ...['', '\n'].map((end) => swap([/monthly(?=\n +time:)/, 'weekly'], ['limit: 10', 'limit: 5'], [/$/, end])),
    ),
  },
  {
    name: 'translate-3',
    from: 'pytest',
    files: ['doc/en/example/customdirectory/conftest.py'],
    instruction: 'Bitte die Kommentare auf Deutsch umschreiben; Datei- und Funktionsnamen darin nicht übersetzen.',
    judge: translated('de'),
  },
  {
    name: 'translate-4',
    from: 'ky',
    files: ['source/errors/NonError.ts'],
    instruction:
      'Translate every comment, the JSDoc block included, to Simplified Chinese. String literals remain in English.',
    guards: { only: 'comments' },
    judge: translated('zh'),
  },
];
