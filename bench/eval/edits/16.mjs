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

export const CASES = [
  {
    name: 'rename-1',
    from: 'hugo',
    files: ['tpl/collections/querify.go'],
    instruction:
      'We write `any` everywhere now, so interfaceSliceToStringSlice should be anySliceToStringSlice. Rename it, in the comment too.',
    guards: { must_not_remain: 'interfaceSliceToStringSlice' },
    judge: renamed('interfaceSliceToStringSlice', 'anySliceToStringSlice'),
  },
  {
    name: 'rename-2',
    from: GSON_TESTS,
    files: ['{GenericArray,Parameterized}TypeTest.java'],
    instruction: 'Rename the field ourType to subject in both tests. Test method names stay, CI filters on them.',
    judge: renamed('ourType', 'subject'),
  },
  {
    name: 'rename-3',
    from: SUPPORT,
    files: ['number_helper/number_to_rounded_converter.rb'],
    instruction: 'Give the one-letter locals in convert real names: s -> decimal, a -> whole, b -> fraction.',
    judge: becomes(swap([/\bs(?= =|\.split)/g, 'decimal'], [/\ba\b/g, 'whole'], [/\bb\b/g, 'fraction'])),
  },
  {
    name: 'rename-4',
    from: 'semver',
    files: ['src/lib.rs'],
    instruction:
      'The parameter of the parse() and new() functions is called `text` here but `input` in the rest of the crate. Make it `input`.',
    judge: becomes(swap([/\(text(?=: &str|\))/g, '(input'])),
  },
  {
    name: 'rename-5',
    from: 'pytest',
    files: ['src/_pytest/_py/error.py'],
    instruction:
      'PEP 8 names, please:\n_winerrnomap → _WIN_ERRNO_MAP\n_geterrnoclass → _get_errno_class\nerrorcls → error_class',
    guards: { must_not_remain: '_winerrnomap|_geterrnoclass|errorcls' },
    judge: parsesAs(
      swap([/_winerrnomap/g, '_WIN_ERRNO_MAP'], [/_geterrnoclass/g, '_get_errno_class'], [/errorcls/g, 'error_class']),
    ),
  },
  {
    name: 'rename-6',
    from: 'ky',
    files: ['source/index.ts'],
    instruction:
      'Die lokale Variable ky in createInstance verdeckt die Konstante auf Modulebene. Benenne die lokale in instance um; der Default-Export heißt weiter ky.',
    judge: parsesAs(swap([/(?<=^\t+(?:const |return )?)ky\b/gm, 'instance'])),
  },
  {
    name: 'rename-7',
    from: 'express',
    files: ['test/app.engine.js'],
    instruction: 'The render() helper at the top is easy to confuse with app.render. Call the helper renderTemplate.',
    judge: parsesAs(swap([/(?<=function |, )render\b/g, 'renderTemplate'])),
  },
  {
    name: 'rename-8',
    from: 'hugo',
    files: ['tpl/collections/merge.go'],
    instruction: 'in mergeMap rename sv to srcVal, dv to dstVal, sve to srcElem and dve to dstElem',
    judge: becomes(
      swap([/\bsv\b/g, 'srcVal'], [/\bdv\b/g, 'dstVal'], [/\bsve\b/g, 'srcElem'], [/\bdve\b/g, 'dstElem']),
    ),
  },
  {
    name: 'docs-1',
    from: 'hugo',
    files: ['parser/metadecoders/format.go', 'tpl/collections/merge.go'],
    instruction:
      'Every top-level func and type in these files should have a Go doc comment that starts with its name, unexported ones included. Add those that are missing and do not reword the others.',
    guards: { only: 'comments' },
    judge: documented(/^(?:type|func) (?<name>Format|isLowerIndexThan|caseInsensitiveLookup|mergeMap)\b/gm),
  },
  {
    name: 'docs-2',
    from: GSON_TESTS,
    files: ['VersionExclusionStrategyTest.java'],
    instruction:
      'Add a short Javadoc to the four assert* helpers. Mention that they check both serialization and deserialization.',
    judge(file) {
      const count = file.after.match(/\/\*\*(?:(?!\*\/)[^])*serializ/gi)?.length;
      return (
        documented(/^ {2}private static void assert/gm)(file) || (count !== 4 && 'a comment lacks what was asked for')
      );
    },
  },
  {
    name: 'docs-3',
    from: SUPPORT,
    files: ['secure_compare_rotator.rb'],
    instruction: 'Documente rotate et secure_compare! avec un court commentaire RDoc, en anglais. Rien sur initialize.',
    guards: { only: 'comments' },
    judge: documented(/^ +def (?:rotate|secure_compare!)\(/gm),
  },
  {
    name: 'docs-4',
    from: 'semver',
    files: ['src/lib.rs'],
    instruction:
      'as_str and is_empty have no rustdoc, on Prerelease or on BuildMetadata. Add a one-line /// to each of the four.',
    guards: { only: 'comments' },
    judge: documented(/^ {4}pub fn (?:as_str|is_empty)\(/gm),
  },
  {
    name: 'docs-5',
    from: 'pylint',
    files: ['pylint/extensions/redefined_loop_name.py'],
    instruction: 'Write docstrings for the checker class and its visit_*/leave_* methods.',
    guards: { only: 'comments' },
    judge: keeping(
      /.*# pylint:.*/g,
      apartFrom(swap([/ +# pylint:.*/g, '']), documented(/^(?:class | {4}def (?:visit|leave)_)\w+/gm)),
    ),
  },
  {
    name: 'docs-6',
    from: 'express',
    files: ['test/{app.engine,req.query}.js'],
    instruction:
      'Each of these tests has one top-level helper function. Put a JSDoc block on it, with a sentence on what it does and @param tags.',
    judge: (file) => documented(/^function \w+/gm)(file) || (!/@param/.test(file.after) && 'there is no @param'),
  },
  {
    name: 'hints-1',
    from: 'sphinx',
    files: ['sphinx/project.py'],
    prepare: swap(
      [/def restore.*/, 'def restore(self, other):'],
      [/def doc2path.*/, 'def doc2path(self, docname, absolute):'],
    ),
    instruction:
      'restore and doc2path are the last untyped methods of Project. Annotate their parameters and return values.',
    judge: hinted({
      'restore.other': /^Project$/,
      'restore.return': /^None$/,
      'doc2path.docname': /^str$/,
      'doc2path.absolute': /^bool$/,
      'doc2path.return': /^_StrPath$/,
    }),
  },
  {
    name: 'hints-2',
    from: 'pylint',
    files: ['pylint/message/message_definition_store.py'],
    prepare: swap([/(def (?:register_|get_|help_|list_).*\)) -> .*:$/gm, '$1:']),
    instruction: 'Add the missing return annotations. Built-in generics (list[...]), nothing from typing.',
    judge: hinted({
      'register_messages_from_checker.return': /^None$/,
      'register_message.return': /^None$/,
      'get_message_definitions.return': /^list\[MessageDefinition\]$/,
      'get_msg_display_string.return': /^str$/,
      'help_message.return': /^None$/,
      'list_messages.return': /^None$/,
    }),
  },
  {
    name: 'hints-3',
    from: 'sphinx',
    files: ['sphinx/util/requests.py'],
    prepare: swap([/def (get|head)\(.*/g, 'def $1(url, **kwargs):']),
    instruction:
      'Añade anotaciones de tipo a get() y head(): url es una cadena, kwargs es Any y ambas devuelven un requests.Response.',
    judge: hinted({
      'get.url': /^str$/,
      'get.kwargs': /^Any$/,
      'get.return': /^requests\.Response$/,
      'head.url': /^str$/,
      'head.kwargs': /^Any$/,
      'head.return': /^requests\.Response$/,
    }),
  },
  {
    name: 'hints-4',
    from: 'pylint',
    files: ['pylint/checkers/async_checker.py'],
    prepare: swap([/^ *def .*/gm, swap([/: [\w.]+| -> None/g, ''])]),
    instruction:
      'Type all the function signatures in this checker. A visit_xxx method gets the matching astroid class from `nodes`, and register gets a PyLinter.',
    judge: hinted({
      'open.return': /^None$/,
      'visit_asyncfunctiondef.node': /^nodes\.AsyncFunctionDef$/,
      'visit_asyncfunctiondef.return': /^None$/,
      'visit_asyncwith.node': /^nodes\.AsyncWith$/,
      'visit_asyncwith.return': /^None$/,
      'register.linter': /^PyLinter$/,
      'register.return': /^None$/,
    }),
  },
  {
    name: 'remove-1',
    from: GSON_TESTS,
    files: ['internal/bind/util/ISO8601UtilsTest.java'],
    instruction:
      'UndefinedEquals and JavaUtilDate are now switched off in the pom, so drop their @SuppressWarnings. The MemberName one is still needed.',
    guards: { must_not_remain: 'UndefinedEquals|JavaUtilDate' },
    judge: becomes(swap([/^ {2}@SuppressWarnings.*\n/gm, ''])),
  },
  {
    name: 'remove-2',
    from: 'pylint',
    files: ['pylint/checkers/async_checker.py'],
    instruction:
      "We haven't run on Python 3.5 for years. Take the version check out of the condition in visit_asyncfunctiondef, and the import it needed. Leave minversion in msgs alone.",
    guards: { must_not_remain: '\\bsys\\b' },
    judge: parsesAs(swap(['import sys\n', ''], [/\(\n +sys\.version_info.* or (.*)\n +\):/, '$1:'])),
  },
  {
    name: 'remove-3',
    from: SUPPORT,
    files: ['duration/iso8601_serializer.rb'],
    instruction:
      'Nobody passes precision any more. Remove the keyword argument and the ivar; format_seconds then just returns seconds.to_s (keep the method).',
    guards: { must_not_remain: 'precision' },
    judge: becomes(
      swap([', precision: nil', ''], [/^ +@precision = .*\n/m, ''], [/if @precision[^]*?end/, 'seconds.to_s']),
    ),
  },
  {
    name: 'remove-4',
    from: 'express',
    files: ['test/res.vary.js'],
    instruction: "Delete the 'with an empty array' describe block, and any require that only it used.",
    judge: becomes(swap([/^ {2}describe\('with an empty array'[^]*?^ {2}\}\)\n/m, GAP], [/^var utils.*\n/m, ''])),
  },
  {
    name: 'remove-5',
    from: 'ky',
    files: ['source/index.ts'],
    instruction: 'ForceRetryError と isForceRetryError は公開 API から外すので、この2つの export を削除してください。',
    judge: parsesAs(swap([/^.*ForceRetryError.*\n/gm, ''])),
  },
  {
    name: 'remove-6',
    from: 'hugo',
    files: ['common/math/math.go'],
    instruction: 'Strip the "// may overflow" comments, they are just noise.',
    guards: { only: 'comments', must_not_remain: 'may overflow' },
    judge: becomes(swap([/ \/\/ may overflow/g, ''])),
  },
  {
    name: 'remove-7',
    from: 'hugo',
    files: ['common/types/convert.go'],
    instruction:
      'ToDuration and ToDurationE have moved to package htime. Delete them here, comments and all, and fix the imports.',
    judge: becomes(swap([/^\/\/ ToDuration[^]*?^\}\n/gm, GAP], ['\t"time"\n', ''])),
  },
  {
    name: 'api-1',
    from: GSON_TESTS,
    files: ['{GenericArray,Parameterized}TypeTest.java'],
    instruction: 'assertThat(a.equals(b)).isFalse() gives useless failure messages. Use assertThat(a).isNotEqualTo(b).',
    guards: { match: '\\.equals\\(', must_not_remain: '\\.equals\\(' },
    judge: becomes(swap([/\.equals\((\w+)\)\)\.isFalse\(\)/g, ').isNotEqualTo($1)'])),
  },
  {
    name: 'api-2',
    from: 'gson',
    files: ['gson/src/main/java/com/google/gson/internal/sql/SqlTypesSupport.java'],
    instruction:
      'We target Java 11 now: build SQL_TYPE_FACTORIES with List.of in both branches, and remove the imports that are no longer used.',
    judge: apartFrom(
      swap([/(?<=SQL_TYPE_FACTORIES =)\s+/g, ' '], [/\(\n +/g, '(']),
      becomes(
        swap(
          [/Collections\.unmodifiableList\(Arrays\.asList(\(.*?\))\)/, 'List.of$1'],
          ['Collections.emptyList', 'List.of'],
          [/^import java\.util\.(?:Arrays|Collections);\n/gm, ''],
        ),
      ),
    ),
  },
  {
    name: 'api-3',
    from: 'hugo',
    files: ['common/math/math.go'],
    instruction:
      'I added ErrBadOperands and ErrDivideByZero to errors.go in this package. Return them instead of the inline "can\'t apply the operator" and "can\'t divide" errors. The unknown-operation error stays inline.',
    judge: becomes(
      swap([/errors\.New\("can't apply.*/g, 'ErrBadOperands'], [/errors\.New\("can't divide.*/, 'ErrDivideByZero']),
    ),
  },
  {
    name: 'api-4',
    from: 'hugo',
    files: ['parser/metadecoders/format.go'],
    instruction:
      "В FormatFromContentString замени strings.Index с односимвольной строкой на strings.IndexByte с байтовым литералом, например '{'. IndexRune не трогай.",
    judge: becomes(swap([/strings\.Index\(data, "(.)"\)/g, "strings.IndexByte(data, '$1')"])),
  },
  {
    name: 'api-5',
    from: 'pytest',
    files: ['src/_pytest/_py/error.py'],
    instruction:
      'Error.__str__ still uses str.format. Return an f-string directly, without the variable s. __repr__ is too long for one, leave it.',
    judge: parsesAs(
      swap([/s = "\[\{\}\][^]*?return s\n/, `return f"[{self.__class__.__doc__}]: {' '.join(map(str, self.args))}"\n`]),
    ),
  },
  {
    name: 'api-6',
    from: 'pylint',
    files: ['pylint/message/message_definition_store.py'],
    instruction:
      'The store should write to its own stream. Pass file=self.out to every print call; I will add the attribute myself.',
    guards: { match: 'print\\(' },
    judge: parsesAs(swap([/(print\(.*)\)$/gm, '$1, file=self.out)'])),
  },
  {
    name: 'api-7',
    from: 'express',
    files: ['examples/error-pages/index.js'],
    instruction:
      "Use http-errors in the /403 and /500 routes: each becomes a single next(createError(status, message)) with the same message. Add var createError = require('http-errors') right after the express require. Keep the comments.",
    judge: parsesAs(
      swap(
        [/^var express.*\n/m, "$&var createError = require('http-errors');\n"],
        [/var err = new Error\((.*)\);[^]*?next\(err\)/, 'next(createError(403, $1))'],
        ["new Error('keyboard", "createError(500, 'keyboard"],
      ),
    ),
  },
  {
    name: 'api-8',
    from: 'rails',
    files: ['activestorage/lib/active_storage/analyzer/image_analyzer/image_magick.rb'],
    instruction:
      'Switch the logger calls to block form with braces, logger.info { "..." }, so that the messages are built lazily. Same levels.',
    guards: { must_not_remain: 'logger\\.\\w+ "' },
    judge: becomes(swap([/(logger\.\w+) (".*")/g, '$1 { $2 }'])),
  },
  {
    name: 'api-9',
    from: 'semver',
    files: ['src/lib.rs'],
    instruction:
      'Replace the Type::from_str(text) calls with text.parse(), no turbofish. The FromStr import is unused after that, so drop it.',
    judge: becomes(swap([/\w+::from_str\(text\)/g, 'text.parse()'], ['use core::str::FromStr;\n', ''])),
  },
  {
    name: 'codemod-1',
    from: FIXTURES,
    files: ['rename-unsafe-lifecycles/{create-react-class,standalone-function}.input.js'],
    instruction:
      'Prefix the deprecated React lifecycle methods (componentWillMount, componentWillReceiveProps, componentWillUpdate) with UNSAFE_, in mixins too. Only methods of components: no plain functions, no comments.',
    judge: asFixture,
  },
  {
    name: 'codemod-2',
    from: FIXTURES,
    files: ['React-DOM-to-react-dom-factories/react-dom-deconstructed-require{,-part-two}.input.js'],
    instruction:
      "React.DOM is gone in React 16. Destructure createElement in place of DOM, and turn DOM.tag(...) into createElement('tag', ...).",
    judge: asFixture,
  },
  {
    name: 'translate-1',
    from: 'semver',
    files: ['README.md'],
    instruction:
      'Translate the README into German. Leave the title, the badges, the code blocks and the whole License section as they are, and keep the link label [Specifying Dependencies] so that the link still resolves.',
    judge: keeping(
      /(?<=\[)Specifying(?=\s+Dependencies\])/g,
      translated('de', { stays: /^(?:semver\n|\[<img|```|fn main| {4}|<br>|\[Specifying|License$|<su[pb]>)/ }),
    ),
  },
  {
    name: 'translate-2',
    from: SUPPORT,
    files: ['secure_compare_rotator.rb'],
    instruction: '把类上方的文档注释翻译成简体中文。示例代码、类名和第一行的魔法注释保持原样。',
    judge: keeping(/^ {2}# {3}.*|ActiveSupport::\w+/gm, translated('zh', { stays: /frozen_string_literal/ })),
  },
  {
    name: 'translate-3',
    from: 'sphinx',
    files: ['sphinx/project.py'],
    instruction:
      'Translate the docstrings and comments to Spanish. Keep the reST roles and the #: markers. Log messages go through gettext, so they stay English.',
    guards: { only: 'comments' },
    judge: keeping(/#:|:(?:attr|confval):/g, translated('es')),
  },
  {
    name: 'translate-4',
    from: 'hugo',
    files: ['tpl/transform/remarshal.go'],
    instruction: 'comments to German please',
    judge: translated('de'),
  },
];
