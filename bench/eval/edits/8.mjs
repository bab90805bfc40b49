// Jobs that `edit_files` may be tuned on. A model wrote the instructions and the expected changes.
import { asFixture, becomes, documented, GAP, hinted, parsesAs, renamed, swap, translated } from '../edit-judges.mjs';

const FIXTURES = 'react-codemod/transforms/__testfixtures__';
const GSON = 'gson/gson/src/main/java/com/google/gson';

export const CASES = [
  {
    name: 'rename-1',
    from: 'pylint',
    files: ['pylint/checkers/threading_checker.py'],
    instruction: 'Fix the typo in the variable name infered_function (it needs a double r).',
    guards: { must_not_remain: 'infered' },
    judge: parsesAs(swap([/infered_function/g, 'inferred_function'])),
  },
  {
    name: 'rename-2',
    from: 'hugo',
    files: ['hugofs/stacktracer_fs.go'],
    instruction: 'Rename the struct field re of stacktracerFs to nameFilter, wherever it is declared, set or read.',
    judge: renamed('re', 'nameFilter'),
  },
  {
    name: 'rename-3',
    from: 'rails',
    files: ['actiontext/lib/action_text/encryption.rb'],
    instruction:
      'Renomme la méthode encryptable_rich_texts en protected_texts, ainsi que la variable d’instance qui la mémoïse.',
    judge: renamed('encryptable_rich_texts', 'protected_texts'),
  },
  {
    name: 'rename-4',
    from: 'express',
    files: ['examples/search/public/client.js'],
    instruction:
      'The variable search holds an input element, so call it searchBox. The selector and the URL must keep working.',
    judge: parsesAs(swap([/\bsearch(?= =|\.)/g, 'searchBox'])),
  },
  {
    name: 'docs-1',
    from: 'hugo',
    files: ['tpl/diagrams/goat.go'],
    instruction:
      'Write a Go doc comment for each of the four methods of goatDiagram, starting with the name of the method.',
    guards: { only: 'comments' },
    judge: documented(/^func \(d goatDiagram\) (?<name>\w+)/gm),
  },
  {
    name: 'docs-2',
    from: 'rails',
    files: ['actionmailbox/lib/action_mailbox/mail_ext/addresses.rb'],
    instruction:
      'Put an RDoc comment above from_address, reply_to_address and recipients_addresses that says what each returns. The other methods are obvious.',
    judge: documented(/^ +def (?:from_address|reply_to_address|recipients_addresses)$/gm),
  },
  {
    name: 'docs-3',
    from: 'sphinx',
    files: ['sphinx/builders/html/_build_info.py'],
    instruction:
      'load と dump の2つのメソッドに、英語で1行の docstring を追加してください。ほかは変更しないでください。',
    judge: documented(/^ {4}def (?:load|dump)\(/gm),
  },
  {
    name: 'docs-4',
    from: 'hugo',
    files: ['identity/predicate_identity.go'],
    instruction:
      'The linter says "exported method should have comment" three times in this file. Fix that, in the usual "// Name does …" form.',
    judge: documented(/^func \(id \*predicateIdentity\) (?<name>\w+)/gm),
  },
  {
    name: 'hints-1',
    from: 'sphinx',
    files: ['sphinx/builders/dirhtml.py'],
    prepare: swap(['page_name: str, /) -> Path:', 'page_name, /):'], ['(app: Sphinx) -> ExtensionMetadata:', '(app):']),
    instruction:
      'Annotate get_output_path (takes a str, gives a Path) and setup (takes the Sphinx app, gives ExtensionMetadata).',
    judge: hinted({
      'get_output_path.page_name': /^str$/,
      'get_output_path.return': /^Path$/,
      'setup.app': /^Sphinx$/,
      'setup.return': /^ExtensionMetadata$/,
    }),
  },
  {
    name: 'hints-2',
    from: 'pylint',
    files: ['pylint/checkers/bad_chained_comparison.py'],
    prepare: swap(['operators: list[str]) -> bool:', 'operators):']),
    instruction:
      'mypy reports no-untyped-def for _has_diff_semantic_groups. It gets a list of strings; complete its signature.',
    judge: hinted({
      '_has_diff_semantic_groups.operators': /^[Ll]ist\[str\]$/,
      '_has_diff_semantic_groups.return': /^bool$/,
    }),
  },
  {
    name: 'hints-3',
    from: 'pylint',
    files: ['pylint/exceptions.py'],
    instruction: 'Every __init__ should declare that it returns None.',
    guards: { match: 'def __init__' },
    judge: parsesAs(swap([/_explanation: str\):/g, '_explanation: str) -> None:'])),
  },
  {
    name: 'hints-4',
    from: 'sphinx',
    files: ['sphinx/environment/collectors/dependencies.py'],
    prepare: swap(['app: Sphinx, env: BuildEnvironment, docname: str) -> None:', 'app, env, docname):']),
    instruction:
      'Добавь аннотации типов в clear_doc, включая возвращаемое значение. app и env имеют те же типы, что в merge_other, docname — строка.',
    judge: hinted({
      'clear_doc.app': /^Sphinx$/,
      'clear_doc.env': /^BuildEnvironment$/,
      'clear_doc.docname': /^str$/,
      'clear_doc.return': /^None$/,
    }),
  },
  {
    name: 'remove-1',
    from: 'sphinx',
    files: ['sphinx/builders/latex/nodes.py'],
    instruction: 'A class that has a docstring does not need `pass`. Drop those statements.',
    guards: { must_not_remain: '\\bpass\\b' },
    judge: becomes(swap([/^ {4}pass\n/gm, GAP])),
  },
  {
    name: 'remove-2',
    from: 'rails',
    files: ['actiontext/lib/action_text/attachments/trix_conversion.rb'],
    instruction:
      'Undeprecate this module: remove the deprecate calls and the DEPRECATED comment. All the methods stay.',
    judge: becomes(swap([/^ +(?:deprecate :.*|# DEPRECATED)\n/gm, GAP])),
  },
  {
    name: 'remove-3',
    from: GSON,
    files: ['JsonParseException.java'],
    instruction: 'Delete the constructor that takes nothing but a Throwable, along with its Javadoc.',
    judge: becomes(swap([/^ {2}\/\*\*\n.*with the specified cause\.[^]*?^ {2}\}\n/m, GAP])),
  },
  {
    name: 'remove-4',
    from: 'pylint',
    files: ['pylint/testutils/_primer/primer_prepare_command.py'],
    instruction:
      'Togli le print di avanzamento dentro i tre cicli for. Quella che stampa il contenuto del file deve restare.',
    judge: becomes(swap([/^ +print\(f".*\n/gm, GAP])),
  },
  {
    name: 'remove-5',
    from: 'express',
    files: ['test/res.sendStatus.js'],
    instruction:
      'The test about an unknown code duplicates one elsewhere. Cut that whole it() block and keep the other two.',
    guards: { must_not_remain: '599' },
    judge: becomes(swap([/^ {4}it\('should work with unknown code'[^]*?^ {4}\}\)\n/m, GAP])),
  },
  {
    name: 'api-1',
    from: 'express',
    files: ['test/{req.get,app.listen}.js'],
    instruction:
      'Where the whole argument of assert() is a single a === b comparison, use assert.strictEqual(a, b). Conditions with && or ! stay.',
    judge: parsesAs(swap([/assert\(([^&\n]+) === (.+)\)/g, 'assert.strictEqual($1, $2)'])),
  },
  {
    name: 'api-2',
    from: 'rails',
    files: ['actionmailbox/app/controllers/action_mailbox/base_controller.rb'],
    instruction:
      'Read the environment with ENV.fetch(key, nil) instead of ENV[key], and spell Rails.app out as Rails.application.',
    guards: { must_not_remain: 'ENV\\[|Rails\\.app\\b' },
    judge: becomes(swap([/ENV\[(.*?)\]/, 'ENV.fetch($1, nil)'], ['Rails.app.', 'Rails.application.'])),
  },
  {
    name: 'api-3',
    from: 'pytest',
    files: ['src/_pytest/setuponly.py'],
    instruction:
      'One str.format call is left in here. Turn it into an f-string with the same output, without a new variable.',
    guards: { must_not_remain: '\\.format\\(' },
    judge: parsesAs(swap(['" (fixtures used: {})".format(", ".join(deps))', `f" (fixtures used: {', '.join(deps)})"`])),
  },
  {
    name: 'api-4',
    from: 'rails',
    files: ['actionmailbox/app/models/action_mailbox/inbound_email/message_id.rb'],
    instruction:
      'Die Prüfsumme soll mit OpenSSL::Digest::SHA256 statt SHA1 berechnet werden, und die Meldung zur fehlenden Message-ID wird nur noch mit logger.info geloggt.',
    judge: becomes(swap(['SHA1', 'SHA256'], ['logger.warn', 'logger.info'])),
  },
  {
    name: 'api-5',
    from: 'express',
    files: ['test/req.xhr.js'],
    instruction: "Switch supertest's .set(name, value) calls to the object form, .set({ 'Header-Name': value }).",
    judge: parsesAs(swap([/\.set\(('.*?'), ('.*?')\)/g, '.set({ $1: $2 })'])),
  },
  {
    name: 'codemod-1',
    from: FIXTURES,
    files: ['React-PropTypes-to-prop-types/{default-and-named-import,already-migrated-import}.input.js'],
    instruction:
      "PropTypes must be the default import from 'prop-types', never taken from React, whether by a named import or as React.PropTypes. Add the import only where it is missing.",
    judge: asFixture,
  },
  {
    name: 'codemod-2',
    from: FIXTURES,
    files: ['manual-bind-to-arrow/manual-bind-to-arrow{6,7}.input.js'],
    instruction:
      'Where the constructor only rebinds a method (x = this.x.bind(this)), delete that line and make the method an arrow function property, in the same place and with the same types. A bind that is wrapped in another call stays, as does the rest of the constructor.',
    judge: asFixture,
  },
  {
    name: 'codemod-3',
    from: FIXTURES,
    files: ['rename-unsafe-lifecycles/{manually-invoked-mixin-methods,variable-within-class-method}.input.js'],
    instruction:
      'componentWillMount 生命周期方法要改名为 UNSAFE_componentWillMount，对 mixin 上同名方法的调用也要改。同名的局部变量和其他生命周期方法不要动。',
    judge: asFixture,
  },
  {
    name: 'codemod-4',
    from: FIXTURES,
    files: ['replace-reactdom-render/{default,nested}.input.js'],
    instruction:
      'Upgrade to the React 18 root API: a render(element, container) from react-dom becomes `const root = createRoot(container);` followed by `root.render(element);`. Import { createRoot } from "react-dom/client" and leave the existing imports in place.',
    judge: asFixture,
  },
  {
    name: 'translate-1',
    from: 'hugo',
    files: ['tpl/tplimpl/template_info.go'],
    instruction:
      'Translate the comments below the licence header into Spanish. Identifiers and template snippets stay as written.',
    guards: { only: 'comments' },
    judge: translated('es', { stays: /Copyright/ }),
  },
  {
    name: 'translate-2',
    from: 'rails',
    files: ['actionmailbox/README.md'],
    instruction:
      'Bitte diese README ins Deutsche übersetzen. Produktnamen, Code und Link-Adressen bleiben unverändert.',
    judge: translated('de', { stays: /^Action Mailbox$/ }),
  },
  {
    name: 'translate-3',
    from: 'sphinx',
    files: ['sphinx/environment/collectors/title.py'],
    instruction:
      'Rewrite the # comments in Simplified Chinese. The docstrings stay English, and so does the type: ignore pragma.',
    judge: translated('zh', { stays: /^"""|type: ignore/ }),
  },
  {
    name: 'translate-4',
    from: 'rails',
    files: ['actioncable/lib/action_cable/connection/identification.rb'],
    instruction:
      'The comments on the two public methods should be in German. The directives at the top of the file are not prose, so skip them.',
    judge: translated('de', { stays: /frozen_string_literal|:markup:/ }),
  },
];
