// Jobs that `edit_files` may be tuned on. A model wrote the instructions and the expected changes.
import { asFixture, becomes, documented, GAP, hinted, parsesAs, renamed, swap, translated } from '../edit-judges.mjs';

const FIXTURES = 'react-codemod/transforms/__testfixtures__';
const GSON = 'gson/gson/src/main/java/com/google/gson';

export const CASES = [
  {
    name: 'rename-1',
    from: 'sphinx',
    files: ['sphinx/search/{nl,sv,hu}.py'],
    instruction:
      'The self.stemmer attribute is internal, so make it self._stemmer. The call into snowballstemmer keeps its name.',
    guards: { must_not_remain: 'self\\.stemmer' },
    judge: becomes(swap([/self\.stemmer/g, 'self._stemmer'])),
  },
  {
    name: 'rename-2',
    from: 'hugo',
    files: ['resources/resource/resource_helpers.go'],
    instruction: 'The unexported getParam is too easy to confuse with GetParam. Call it lookupParam.',
    judge: renamed('getParam', 'lookupParam'),
  },
  {
    name: 'rename-3',
    from: 'pylint',
    files: ['pylint/extensions/consider_ternary_expression.py'],
    instruction: 'bst => body_stmt, ost => else_stmt',
    judge: parsesAs(swap([/\bbst\b/g, 'body_stmt'], [/\bost\b/g, 'else_stmt'])),
  },
  {
    name: 'rename-4',
    from: 'rails',
    files: ['activemodel/lib/active_model/type/registry.rb'],
    instruction:
      'Rinomina registrations in factories, sia la variabile di istanza sia il reader. La variabile locale registration resta com’è.',
    judge: renamed('registrations', 'factories'),
  },
  {
    name: 'docs-1',
    from: 'rails',
    files: [
      'activestorage/app/models/active_storage/named_variant.rb',
      'activestorage/lib/active_storage/service/configurator.rb',
    ],
    instruction:
      'Each def that comes before `private` should have a short # comment on the line above, explaining its purpose. Nothing for the ones after it.',
    guards: { only: 'comments' },
    judge: documented(/(?<!^ +private\n[^]*)^ +def \w+/gm),
  },
  {
    name: 'docs-2',
    from: 'hugo',
    files: ['resources/images/{opacity,overlay}.go'],
    instruction:
      'godoc shows nothing for Draw and Bounds. Document both methods; by convention the comment opens with the method name.',
    judge: documented(/^func \(.*?\) (?<name>\w+)/gm),
  },
  {
    name: 'docs-3',
    from: 'sphinx',
    files: ['sphinx/util/_io.py'],
    instruction:
      'Ajoute une docstring d’une ligne, en anglais, aux trois méthodes de TeeStripANSI. Ne touche pas à SupportsWrite.',
    guards: { only: 'comments' },
    judge: documented(/^ {4}def \w+/gm),
  },
  {
    name: 'docs-4',
    from: 'express',
    files: ['test/support/utils.js'],
    instruction: 'The last two functions have no JSDoc block. Add one to each.',
    judge: documented(/^function (?:getMajorVersion|shouldSkipQuery)/gm),
  },
  {
    name: 'hints-1',
    from: 'sphinx',
    files: ['sphinx/builders/latex/util.py'],
    prepare: swap([
      'language_code: str, use_polyglossia: bool = False) -> None:',
      'language_code, use_polyglossia=False):',
    ]),
    instruction:
      'The constructor is the only method without type hints. Give it hints for both arguments and for what it returns.',
    judge: hinted({
      '__init__.language_code': /^str$/,
      '__init__.use_polyglossia': /^bool$/,
      '__init__.return': /^None$/,
    }),
  },
  {
    name: 'hints-2',
    from: 'pylint',
    files: ['pylint/{checkers/ellipsis_checker,extensions/broad_try_clause}.py'],
    prepare: swap([/, node: nodes\.(?:Const|Try)\)/, ', node)'], ['(linter: PyLinter)', '(linter)']),
    instruction:
      'Type the bare parameters: linter is a PyLinter, and the node of a visit_xyz method is a nodes.Xyz. The imports are there already.',
    judge: hinted({
      'visit_const.node': /^nodes\.Const$/,
      'visit_try.node': /^nodes\.Try$/,
      'register.linter': /^PyLinter$/,
    }),
  },
  {
    name: 'hints-3',
    from: 'sphinx',
    files: ['sphinx/builders/dummy.py'],
    prepare: swap(['docname: str, typ: str | None = None) -> str:', 'docname, typ=None):']),
    instruction: '给 get_target_uri 的参数和返回值加上类型注解。docname 是字符串，typ 是字符串或 None。',
    judge: hinted({
      'get_target_uri.docname': /^str$/,
      'get_target_uri.typ': /^(?:str \| None|None \| str|Optional\[str\]|Union\[str, None\])$/,
      'get_target_uri.return': /^str$/,
    }),
  },
  {
    name: 'hints-4',
    from: 'ky',
    files: ['source/errors/SchemaValidationError.ts'],
    prepare: swap([/issues: readonly StandardSchemaV1Issue\[\]/g, 'issues']),
    instruction:
      'The issues field and the constructor parameter are implicitly any. Type both as a read-only array of the imported issue type.',
    judge: parsesAs(
      ...[
        'readonly StandardSchemaV1Issue[]',
        'ReadonlyArray<StandardSchemaV1Issue>',
        'Readonly<StandardSchemaV1Issue[]>',
      ].map((type) => swap([/(?<=readonly |constructor\()issues/g, `issues: ${type}`])),
    ),
  },
  {
    name: 'remove-1',
    from: 'rails',
    files: ['activestorage/app/jobs/active_storage/preview_image_job.rb'],
    instruction: 'We are keeping this job after all. Its initialize exists only to warn, so take the whole method out.',
    guards: { must_not_remain: 'deprecator' },
    judge: becomes(swap([/^ {2}def initialize[^]*?^ {2}end\n/m, GAP])),
  },
  {
    name: 'remove-2',
    from: GSON,
    files: ['Json{Des,S}erializationContext.java'],
    instruction: 'No more @return tags in these Javadoc comments, please. Keep @param, @throws and @author.',
    guards: { only: 'comments', must_not_remain: '@return' },
    judge: becomes(swap([/^ +\* @return .*\n/gm, ''])),
  },
  {
    name: 'remove-3',
    from: 'express',
    files: ['examples/{route-separation,resource}/index.js'],
    instruction: 'We stopped using istanbul: delete its ignore comments, but not the code under them.',
    judge: becomes(swap([/^\/\* istanbul.*\n/gm, GAP])),
  },
  {
    name: 'remove-4',
    from: 'hugo',
    files: ['resources/page/pages_prev_next.go'],
    instruction: 'Удали метод Next вместе с его комментарием. Prev оставь.',
    judge: becomes(swap([/^\/\/ Next [^]*?\n\}\n/m, GAP])),
  },
  {
    name: 'remove-5',
    from: 'pylint',
    files: ['pylint/checkers/clear_lru_cache.py'],
    instruction:
      'infer_all and _similar_names are not cached any more; take them out of the list and drop their imports.',
    judge: becomes(swap([/^ +(?:infer_all|_similar_names),\n/gm, ''], [/^from .* import _similar_names\n/m, GAP])),
  },
  {
    name: 'api-1',
    from: 'hugo',
    files: ['hugofs/glob.go'],
    instruction: 'Compare err with the done sentinel through errors.Is rather than with !=. The nil checks are fine.',
    guards: { match: '!= done' },
    judge: becomes(swap(['err != done', '!errors.Is(err, done)'])),
  },
  {
    name: 'api-2',
    from: 'express',
    files: ['examples/view-constructor/index.js'],
    instruction:
      'Make the handlers of the two app.get routes arrow functions, keeping their block bodies and comments. The callbacks in app.engine stay as they are.',
    judge: parsesAs(swap([/function\(req, res\)\{/g, '(req, res) => {'])),
  },
  {
    name: 'api-3',
    from: 'rails',
    files: ['activestorage/lib/active_storage/attached/changes/create_many.rb'],
    instruction: 'Two style fixes: collect becomes map, and select becomes filter.',
    guards: { must_not_remain: '\\.(collect|select)\\b' },
    judge: becomes(swap([/\.collect\b/g, '.map'], [/\.select\b/g, '.filter'])),
  },
  {
    name: 'api-4',
    from: 'pylint',
    files: ['pylint/testutils/get_test_info.py'],
    instruction: 'Three strings are built with + here, all of them arguments of join. Write each as one f-string.',
    judge: parsesAs(swap(['prefix + "*" + suffix', 'f"{prefix}*{suffix}"'], [/fbase \+ "(.*?)"/g, 'f"{fbase}$1"'])),
  },
  {
    name: 'api-5',
    from: 'rails',
    files: ['activemodel/lib/active_model/validations/resolve_value.rb'],
    instruction:
      'Ersetze record.send durch record.public_send und den Vergleich arity == 0 durch arity.zero?, sonst nichts.',
    judge: becomes(swap(['record.send', 'record.public_send'], ['arity == 0', 'arity.zero?'])),
  },
  {
    name: 'codemod-1',
    from: FIXTURES,
    files: [
      'ReactNative-View-propTypes/{destructured-import-only-reference,destructured-require-only-reference,noop-require}.input.js',
    ],
    instruction:
      "View.propTypes has become ViewPropTypes. In files that use it, switch over, and take ViewPropTypes from 'react-native' in the place of View.",
    guards: { must_not_remain: 'View\\.propTypes' },
    judge: asFixture,
  },
  {
    name: 'codemod-2',
    from: FIXTURES,
    files: ['create-element-to-jsx-{children-literal,member-expression-as-prop,call-expression-as-prop}.input.js'],
    instruction:
      'Use JSX in place of createElement. A props expression gets spread, and a string child becomes plain text. Do not touch the first line.',
    judge: asFixture,
  },
  {
    name: 'codemod-3',
    from: FIXTURES,
    files: ['replace-use-form-state/named-import-{2,3}.input.js'],
    instruction:
      'The useFormState hook is now called useActionState. Update the code, importing from the same package and keeping any local alias.',
    judge: asFixture,
  },
  {
    name: 'codemod-4',
    from: FIXTURES,
    files: [
      'React-DOM-to-react-dom-factories/react-dom-{deconstructed-import,no-change-local-dom-from-other-libraries}.input.js',
    ],
    instruction:
      "Where DOM is imported from 'react', import createElement in its place and turn DOM.tag(...) into createElement('tag', ...). Any other DOM is unrelated.",
    judge: asFixture,
  },
  {
    name: 'translate-1',
    from: 'hugo',
    files: ['resources/page/page_data.go', 'common/types/css/csstypes.go'],
    instruction: 'Übersetze die Kommentare ins Deutsche. Der Lizenzkopf bleibt englisch.',
    guards: { only: 'comments' },
    judge: translated('de', { stays: /Copyright/ }),
  },
  {
    name: 'translate-2',
    from: 'rails',
    files: ['activemodel/lib/active_model/secure_password/bcrypt_password.rb'],
    instruction:
      'Our Madrid team maintains this now: put the comments in Spanish. The magic comment on line 1, the :nodoc: marker and all strings must not change.',
    judge: translated('es', { stays: /frozen_string_literal/ }),
  },
  {
    name: 'translate-3',
    from: GSON,
    files: ['internal/JsonReaderInternalAccess.java'],
    instruction:
      'Translate the two Javadoc comments into Simplified Chinese. Leave the licence and the // comment in English.',
    guards: { only: 'comments' },
    judge: translated('zh', { stays: /Copyright|^\/\// }),
  },
  {
    name: 'translate-4',
    from: 'gson',
    files: ['test-shrinker/README.md'],
    instruction: 'Pasa este README al español. El título y lo que va entre comillas invertidas se quedan igual.',
    judge: translated('es', { stays: /^test-shrinker$/ }),
  },
];
