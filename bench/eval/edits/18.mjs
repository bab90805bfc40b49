// Jobs that a model wrote without seeing the engine.
import { apartFrom, becomes, documented, GAP, hinted, parsesAs, renamed, swap } from '../edit-judges.mjs';

const GSON = 'gson/gson/src/main/java/com/google/gson';
const GSON_TESTS = 'gson/gson/src/test/java/com/google/gson';
const SUPPORT = 'rails/activesupport/lib/active_support';

export const CASES = [
  {
    name: 'rename-1',
    from: 'hugo',
    files: ['common/hstore/scratch.go'],
    instruction: "Scratch's methods all use c as the receiver. Make it s.",
    judge: becomes(swap([/\bc(?=\.| \*Scratch)/g, 's'])),
  },
  {
    name: 'rename-2',
    from: GSON,
    files: ['internal/sql/SqlDateTypeAdapter.java'],
    instruction: '`format.format(value)` reads badly. Rename the field to dateFormat.',
    judge: apartFrom(
      swap([/; +\/\//g, '; //'], [/(?<=[=(])\n +/g, ' '], [/\( /g, '(']),
      becomes(swap([/\bformat(?=\.| =)/g, 'dateFormat'])),
    ),
  },
  {
    name: 'rename-3',
    from: SUPPORT,
    files: ['duration/iso8601_parser.rb'],
    instruction:
      'DATE_COMPONENTS and TIME_COMPONENTS are too easy to confuse with the regexps. Rename the two arrays to DATE_PARTS and TIME_PARTS; the singular regexp constants keep their names.',
    guards: { must_not_remain: '_COMPONENTS' },
    judge: becomes(swap([/_COMPONENTS/g, '_PARTS'])),
  },
  {
    name: 'rename-4',
    from: 'pytest',
    files: ['src/_pytest/{thread,unraisable}exception.py'],
    instruction: 'prev_hook -> original_hook in both plugins, including the keyword argument passed to cleanup',
    guards: { match: 'prev_hook', must_not_remain: 'prev_hook' },
    judge: parsesAs(swap([/prev_hook/g, 'original_hook'])),
  },
  {
    name: 'rename-5',
    from: 'pylint',
    files: ['pylint/utils/pragma_parser.py'],
    instruction:
      'In parse_pragma bitte sprechendere Namen: mo wird zu token_match, kind zu token_kind und value zu token_text. Sonst nichts ändern.',
    judge: parsesAs(swap([/\bmo\b/g, 'token_match'], [/\bkind\b/g, 'token_kind'], [/\bvalue\b/g, 'token_text'])),
  },
  {
    name: 'rename-6',
    from: 'ky',
    files: ['source/errors/{Network,Timeout}Error.ts'],
    instruction:
      "I renamed the KyRequest type to TypedRequest in types/request.ts. Update these two to match. The import path hasn't changed.",
    judge: renamed('KyRequest', 'TypedRequest'),
  },
  {
    name: 'rename-7',
    from: 'express',
    files: ['test/req.range.js'],
    instruction:
      "Having both `request` and `req` in here is confusing. Call the variable that holds require('supertest') `supertest` and update its uses.",
    judge: parsesAs(swap([/\brequest\b/g, 'supertest'])),
  },
  {
    name: 'rename-8',
    from: 'sphinx',
    files: ['sphinx/builders/manpage.py'],
    instruction:
      'snake_case the run-together locals in write_documents: docsettings, targetname, largetree, pendingnode. docname, docnames and dirname are fine as they are.',
    judge: parsesAs(swap([/\b(doc(?=settings)|target(?=name)|large(?=tree)|pending(?=node))/g, '$1_'])),
  },
  {
    name: 'docs-1',
    from: 'hugo',
    files: ['markup/goldmark/autoid.go'],
    instruction:
      'Add Go doc comments to the three sanitizeAnchorName* functions and to the idFactory type. Usual convention, begin with the name.',
    guards: { only: 'comments' },
    judge: documented(/^(?:func|type) (?<name>sanitizeAnchorName\w*|idFactory)\b/gm),
  },
  {
    name: 'docs-2',
    from: GSON,
    files: ['internal/ReflectionAccessFilterHelper.java'],
    instruction:
      'The public is...Type(Class) methods need Javadoc saying which package prefixes they accept. The private String overloads can do without.',
    judge: documented(/^ {2}public static boolean is\w+Type\(/gm),
  },
  {
    name: 'docs-3',
    from: 'rails',
    files: ['activestorage/lib/active_storage/previewer.rb'],
    instruction:
      'Añade un comentario breve en inglés encima de open_tempfile, instrument y capture que explique qué hace cada uno.',
    guards: { only: 'comments' },
    judge: documented(/^ +def (?:open_tempfile|instrument|capture)\b/gm),
  },
  {
    name: 'docs-4',
    from: 'sphinx',
    files: ['sphinx/util/template.py'],
    instruction: 'One-line class docstring for each of the renderer classes, please. No method docstrings.',
    judge: documented(/^class \w+Renderer\b/gm),
  },
  {
    name: 'docs-5',
    from: 'pylint',
    files: ['pylint/message/message_id_store.py'],
    instruction:
      'Some public methods of MessageIdStore have no docstring. Write them, and mention the exception where one can be raised. Skip the dunder methods and do not reword the existing docstrings.',
    guards: { only: 'comments' },
    judge: documented(/^ {4}def (?:get_symbol|get_msgid|register_message_definition|check_msgid_and_symbol)\(/gm),
  },
  {
    name: 'docs-6',
    from: 'ky',
    files: ['source/core/constants.ts'],
    instruction:
      'Give each exported supports* flag a /** */ doc comment that says what it detects, in the same style as the one on `stop`.',
    judge: documented(/^export const supports/gm),
  },
  {
    name: 'hints-1',
    from: 'pylint',
    files: ['pylint/testutils/_primer/package_to_lint.py'],
    prepare: swap([/(def (?:clone_directory|paths_to_lint|pylint_args|_\w+_repository)\(self\)) -> .*:/g, '$1:']),
    instruction: 'A few properties and methods of PackageToLint are missing their return annotation. Fill those in.',
    judge: hinted({
      'clone_directory.return': /^Path$/,
      'paths_to_lint.return': /^[lL]ist\[str\]$/,
      'pylint_args.return': /^[lL]ist\[str\]$/,
      '_clone_repository.return': /^str$/,
      '_pull_repository.return': /^str$/,
    }),
  },
  {
    name: 'hints-2',
    from: 'sphinx',
    files: ['sphinx/transforms/post_transforms/code.py'],
    prepare: swap([/(def (?:strip_doctest_flags|is_pyconsole|setup)\(.*?): [\w.]+\) -> \w+:/g, '$1):']),
    instruction:
      'Type strip_doctest_flags, is_pyconsole and setup (params and return). strip_doctest_flags takes any TextElement, is_pyconsole only ever gets literal blocks. No new imports should be needed.',
    judge: hinted({
      'strip_doctest_flags.node': /^(?:nodes\.)?TextElement$/,
      'strip_doctest_flags.return': /^None$/,
      'is_pyconsole.node': /^nodes\.literal_block$/,
      'is_pyconsole.return': /^bool$/,
      'setup.app': /^Sphinx$/,
      'setup.return': /^ExtensionMetadata$/,
    }),
  },
  {
    name: 'hints-3',
    from: 'pytest',
    files: ['src/_pytest/threadexception.py'],
    prepare: swap([/^(def pytest_\w+\(\w+): \w+\) -> None:/gm, '$1):']),
    instruction: '给四个 pytest_ 开头的 hook 函数补上参数和返回值的类型注解，Config 和 Item 已经导入了。',
    judge: hinted({
      'pytest_configure.config': /^Config$/,
      'pytest_configure.return': /^None$/,
      'pytest_runtest_setup.item': /^Item$/,
      'pytest_runtest_setup.return': /^None$/,
      'pytest_runtest_call.item': /^Item$/,
      'pytest_runtest_call.return': /^None$/,
      'pytest_runtest_teardown.item': /^Item$/,
      'pytest_runtest_teardown.return': /^None$/,
    }),
  },
  {
    name: 'remove-1',
    from: 'hugo',
    files: ['common/collections/slice.go'],
    instruction: 'SortedStringSlice has no users left. Delete the type and its methods, and fix up the imports.',
    guards: { must_not_remain: 'SortedStringSlice' },
    judge: apartFrom(
      swap([/import \(\n\t(".*")\n\)/, 'import $1']),
      becomes(swap([/^type SortedStringSlice[^]*/m, GAP], [/import \([^)]*\)/, 'import "reflect"'])),
    ),
  },
  {
    name: 'remove-2',
    from: GSON_TESTS,
    files: ['ObjectTypeAdapterTest.java'],
    instruction:
      'The two DeeplyNested tests now live in the stress suite. Remove them from this class, along with any imports only they needed.',
    judge: becomes(
      swap(
        [/^ {2}\/\*\* Deeply nested[^]*?^ {2}\}\n/gm, GAP],
        [/^import .*\.(?:JsonReader|IOException|StringReader|List);\n/gm, ''],
      ),
    ),
  },
  {
    name: 'remove-3',
    from: SUPPORT,
    files: ['syntax_error_proxy.rb'],
    instruction: 'Retire les marqueurs `# :nodoc:` des deux classes imbriquées. Celui de SyntaxErrorProxy doit rester.',
    judge: becomes(swap([/(class BacktraceLocation.*) # :nodoc:/g, '$1'])),
  },
  {
    name: 'remove-4',
    from: 'express',
    files: ['test/res.attachment.js'],
    instruction:
      "Drop both 'should set the Content-Type' tests, they're covered elsewhere. The Buffer require goes too if nothing else uses it.",
    judge: becomes(
      swap([/^ {4}it\('should set the Content-Type'[^]*?^ {4}\}\)\n/gm, GAP], [/^const \{ Buffer.*\n/m, GAP]),
    ),
  },
  {
    name: 'remove-5',
    from: 'pytest',
    files: ['src/_pytest/{thread,unraisable}exception.py'],
    instruction: 'remove the empty `if TYPE_CHECKING: pass` block and the TYPE_CHECKING import',
    guards: { match: 'TYPE_CHECKING', must_not_remain: 'TYPE_CHECKING' },
    judge: becomes(swap(['from typing import TYPE_CHECKING\n', ''], ['if TYPE_CHECKING:\n    pass\n', GAP])),
  },
  {
    name: 'remove-6',
    from: 'hugo',
    files: ['common/hmaps/ordered.go'],
    instruction:
      'Writing to a nil Ordered should panic like a built-in map does, so take the nil check out of Set. Also delete the stale TODO on Range. The other nil checks and comments stay.',
    judge: becomes(swap([/(?<=\) Set\(.*\n)\tif m == nil \{\n.*\n\t\}\n/, ''], [/^\/\/ TODO.*\n/m, ''])),
  },
  {
    name: 'remove-7',
    from: GSON_TESTS,
    files: ['functional/JsonTreeTest.java'],
    instruction:
      'getAsJsonObject() already throws for a non-object, so the isJsonObject() assertions are redundant. Remove them, and the needless `throws Exception` on setUp.',
    guards: { must_not_remain: 'isJsonObject|throws Exception' },
    judge: becomes(swap([/^.*isJsonObject.*\n/gm, ''], [' throws Exception', ''])),
  },
];
