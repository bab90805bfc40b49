// Jobs that `edit_files` may be tuned on. A model wrote the instructions and the expected changes.
import { asFixture, becomes, documented, GAP, hinted, parsesAs, renamed, swap, translated } from '../edit-judges.mjs';

const FIXTURES = 'react-codemod/transforms/__testfixtures__';
const GSON = 'gson/gson/src/main/java/com/google/gson';

export const CASES = [
  {
    name: 'rename-1',
    from: 'sphinx',
    files: ['sphinx/util/_inventory_file_reader.py'],
    instruction: 'In read_compressed_lines, the local buf is confusing next to self.buffer. Name the local pending.',
    guards: { must_not_remain: '\\bbuf\\b' },
    judge: parsesAs(swap([/\bbuf\b/g, 'pending'])),
  },
  {
    name: 'rename-2',
    from: GSON,
    files: ['internal/bind/NumberTypeAdapter.java'],
    instruction: 'Die private Methode newFactory soll createFactory heißen. Bitte auch die Aufrufe anpassen.',
    judge: renamed('newFactory', 'createFactory'),
  },
  {
    name: 'rename-3',
    from: 'hugo',
    files: ['tpl/{hugo,site}/init.go'],
    instruction: 'Give the package constant `name` the clearer name `nsName`, and call the cctx parameter plain ctx.',
    judge: becomes(swap([/\bname\b/g, 'nsName'], ['cctx', 'ctx'])),
  },
  {
    name: 'rename-4',
    from: 'rails',
    files: ['actiontext/lib/action_text/bottom_up_reducer.rb'],
    instruction: 'rename locals: call_stack to unvisited, processing_stack to visited',
    judge: becomes(swap([/call_stack/g, 'unvisited'], [/processing_stack/g, 'visited'])),
  },
  {
    name: 'docs-1',
    from: 'pylint',
    files: ['pylint/extensions/{bad_builtin,dict_init_mutate}.py'],
    instruction:
      'Add a one-line docstring to every function or method that lacks one. Classes do not need any, and existing docstrings stay.',
    guards: { only: 'comments' },
    judge: documented(/^ *def .*:\n(?! +""")/gm),
  },
  {
    name: 'docs-2',
    from: 'gson/extras/src/main/java/com/google/gson',
    files: ['typeadapters/PostConstructAdapterFactory.java'],
    instruction:
      'Checkstyle wants Javadoc on types. Add a sentence for the factory class and one for its nested class; methods are exempt.',
    judge: documented(/^(?:public| +static final) class /gm),
  },
  {
    name: 'docs-3',
    from: 'ky',
    files: ['source/types/standard-schema.ts'],
    instruction:
      'Añade un comentario /** … */ breve, en inglés, encima de cada uno de los tres tipos cuyo nombre termina en Result.',
    judge: documented(/^export type \w+Result\b/gm),
  },
  {
    name: 'docs-4',
    from: 'rails',
    files: ['actiontext/lib/action_text/attachables/missing_attachable.rb'],
    instruction: 'Describe each method except initialize in a one-line comment right above its def.',
    judge: documented(/^ +def (?!initialize)\w+/gm),
  },
  {
    name: 'hints-1',
    from: 'pytest',
    files: ['src/_pytest/timing.py'],
    prepare: swap(
      ['seconds: float) -> None:', 'seconds):'],
      ['def time(self) -> float:', 'def time(self):'],
      ['monkeypatch: MonkeyPatch) -> None:', 'monkeypatch):'],
    ),
    instruction:
      'The methods of MockTiming are untyped. Add parameter and return annotations: times are floats, and MonkeyPatch is already imported.',
    judge: hinted({
      'sleep.seconds': /^float$/,
      'sleep.return': /^None$/,
      'time.return': /^float$/,
      'patch.monkeypatch': /^MonkeyPatch$/,
      'patch.return': /^None$/,
    }),
  },
  {
    name: 'hints-2',
    from: 'sphinx',
    files: ['sphinx/search/zh.py'],
    prepare: swap([/(def (?:split|word_filter|stem)\(.*\)) -> .*:/g, '$1:']),
    instruction:
      'split, word_filter and stem are missing their return types. Work them out from the bodies and add them.',
    judge: hinted({ 'split.return': /^[Ll]ist\[str\]$/, 'word_filter.return': /^bool$/, 'stem.return': /^str$/ }),
  },
  {
    name: 'hints-3',
    from: 'ky',
    files: ['test/helpers/create-large-file.ts'],
    prepare: swap(['(sizeInMB: number): Blob', '(sizeInMB)']),
    instruction: 'Give the exported helper an explicit parameter type and return type. Locals can stay inferred.',
    judge: parsesAs(swap(['createLargeBlob(sizeInMB)', 'createLargeBlob(sizeInMB: number): Blob'])),
  },
  {
    name: 'hints-4',
    from: 'pytest',
    files: ['src/_pytest/scope.py'],
    prepare: swap([/\(self\) -> Scope:/g, '(self):'], ['other: Scope) -> bool:', 'other):']),
    instruction:
      'Adicione type hints a next_lower, next_higher e __lt__. Os dois primeiros devolvem um Scope; o último recebe outro Scope e devolve bool.',
    judge: hinted({
      'next_lower.return': /^Scope$/,
      'next_higher.return': /^Scope$/,
      '__lt__.other': /^Scope$/,
      '__lt__.return': /^bool$/,
    }),
  },
  {
    name: 'remove-1',
    from: 'rails',
    files: [
      'actioncable/lib/action_cable/{server/socket/web_socket,subscription_adapter/base}.rb',
      'activejob/lib/active_job/serializers/time_with_zone_serializer.rb',
    ],
    instruction:
      'Markdown is now the default for our RDoc, so strip the :markup: directive from the files that have it.',
    guards: { must_not_remain: ':markup:' },
    judge: becomes(swap([/^# :markup: markdown\n/m, GAP])),
  },
  {
    name: 'remove-2',
    from: 'express',
    files: ['examples/mvc/lib/boot.js'],
    instruction:
      'Get rid of the verbose logging, and of the variable that switches it on. Leave the function signature as it is.',
    judge: becomes(swap([/^ +(?:var verbose|verbose &&) .*\n/gm, GAP])),
  },
  {
    name: 'remove-3',
    from: 'hugo',
    files: ['tpl/safe/safe.go'],
    instruction: '删除 HTMLAttr 和 JSStr 这两个方法以及它们的注释，HTML 和 JS 要保留。',
    judge: becomes(swap([/^\/\/ (?:HTMLAttr|JSStr) [^]*?^\}\n/gm, GAP])),
  },
  {
    name: 'remove-4',
    from: 'sphinx',
    files: ['sphinx/writers/{xml,html}.py'],
    instruction:
      'docutils has stubs now, so the "# type: ignore[misc]" comments are unused. Remove them; ignores with another code are still needed.',
    guards: { only: 'comments', must_not_remain: 'ignore\\[misc\\]' },
    judge: becomes(swap([/ +# type: ignore\[misc\]/g, ''])),
  },
  {
    name: 'remove-5',
    from: 'pylint',
    files: ['pylint/message/message.py'],
    instruction:
      'Nobody reads Message.C or Message.category any more. Remove both fields, their assignments, and the import that this leaves unused.',
    judge: becomes(
      swap([/^ +(?:C: |category: |self\.(?:C|category) = ).*\n/gm, ''], [/^from .* import MSG_TYPES\n/m, GAP]),
    ),
  },
  {
    name: 'api-1',
    from: 'hugo',
    files: ['tpl/internal/resourcehelpers/helpers.go'],
    instruction: 'Use errors.New in place of fmt.Errorf wherever the message is constant and nothing is formatted.',
    guards: { match: 'fmt\\.Errorf' },
    judge: becomes(swap([/fmt\.Errorf(?=\("[^"%]*"\))/g, 'errors.New'])),
  },
  {
    name: 'api-2',
    from: 'pylint',
    files: ['pylint/testutils/functional/lint_module_output_update.py'],
    instruction:
      'Move to pathlib: os.path.exists(p) becomes Path(p).exists(), os.remove(p) becomes Path(p).unlink(), and `from pathlib import Path` takes the place of `import os`. Leave open() alone.',
    judge: parsesAs(
      swap(
        ['import os', 'from pathlib import Path'],
        [/os\.path\.exists\((.*)\)/, 'Path($1).exists()'],
        [/os\.remove\((.*)\)/, 'Path($1).unlink()'],
      ),
    ),
  },
  {
    name: 'api-3',
    from: 'express',
    files: ['examples/{mvc/db,multi-router/index}.js'],
    instruction: 'None of these variables is ever reassigned, so declare them with const rather than var.',
    guards: { must_not_remain: '\\bvar\\b' },
    judge: parsesAs(swap([/^var /gm, 'const '])),
  },
  {
    name: 'api-4',
    from: 'hugo',
    files: ['markup/org/convert.go'],
    instruction:
      'Ces deux échecs ont une solution de repli : journalise-les avec Warnf plutôt qu’avec Errorf, sans changer les messages.',
    judge: becomes(swap([/logger\.Errorf/g, 'logger.Warnf'])),
  },
  {
    name: 'api-5',
    from: GSON,
    files: ['FieldNamingStrategy.java'],
    instruction:
      'We are on Java 11 now: return List.of() instead of Collections.emptyList(), and clean up the import that is no longer used.',
    judge: becomes(swap(['Collections.emptyList()', 'List.of()'], ['import java.util.Collections;\n', ''])),
  },
  {
    name: 'codemod-1',
    from: FIXTURES,
    files: ['create-element-to-jsx-{call-as-children,children-map,props-array}.input.js'],
    instruction:
      'Convert React.createElement to JSX. Children that are expressions go in braces, an element without children closes itself, and the require stays.',
    guards: { must_not_remain: 'createElement' },
    judge: asFixture,
  },
  {
    name: 'codemod-2',
    from: FIXTURES,
    files: ['remove-forward-ref/{arrow-function-expression,callee-is-member-expression}.input.js'],
    instruction:
      'Drop the forwardRef wrapper and keep the arrow function, whose parameters become ({ ref, ...props }). Delete a named import of forwardRef, but keep a namespace import.',
    judge: asFixture,
  },
  {
    name: 'codemod-3',
    from: FIXTURES,
    files: ['replace-act-import/{default,wildcard}-import.input.js'],
    instruction:
      'act теперь находится в "react". Импортируй React из "react" вместо ReactTestUtils, сохранив вид импорта (default или * as), и вызывай React.act().',
    judge: asFixture,
  },
  {
    name: 'codemod-4',
    from: FIXTURES,
    files: ['pure-render-mixin{2,3}.input.js'],
    instruction:
      'Retire PureRenderMixin. Delete its var, and in place of the mixins entry put `shouldComponentUpdate: function(nextProps, nextState)`, which returns React.addons.shallowCompare(this, nextProps, nextState).',
    judge: asFixture,
  },
  {
    name: 'translate-1',
    from: 'rails',
    files: ['actionmailbox/app/jobs/action_mailbox/incineration_job.rb'],
    instruction:
      'I need the class comment in German. Keep the +code+ and <tt> markup, and do not touch the magic comment.',
    guards: { only: 'comments' },
    judge: translated('de', { stays: /frozen_string_literal/ }),
  },
  {
    name: 'translate-2',
    from: 'rails',
    files: ['CODE_OF_CONDUCT.md'],
    instruction: '把这份文档翻译成简体中文，标题也要翻译，网址保持不变。',
    judge: translated('zh', { stays: /^https:/ }),
  },
  {
    name: 'translate-3',
    from: 'pylint',
    files: ['pylint/testutils/decorator.py'],
    instruction: 'Docstrings and comments to Spanish, please, except for the three licence lines at the top.',
    judge: translated('es', { stays: /Licensed under/ }),
  },
  {
    name: 'translate-4',
    from: 'hugo',
    files: ['markup/blackfriday/anchors.go', 'markup/highlight/chromalexers/chromalexers.go'],
    instruction:
      'Localize the doc comments into Simplified Chinese, keeping identifiers and URLs. The copyright notice must remain in English.',
    judge: translated('zh', { stays: /Copyright/ }),
  },
];
