// Jobs that `edit_files` may be tuned on. A model wrote the instructions and the expected changes.
import { asFixture, becomes, documented, GAP, hinted, parsesAs, renamed, swap, translated } from '../edit-judges.mjs';

const FIXTURES = 'react-codemod/transforms/__testfixtures__';
const GSON = 'gson/gson/src/main/java/com/google/gson';

export const CASES = [
  {
    name: 'rename-1',
    from: 'rails',
    files: ['actionmailbox/lib/action_mailbox/{router,routing,router/route}.rb'],
    instruction: 'mailbox_for returns a class, so rename it to mailbox_class_for: both definitions and every call.',
    guards: { must_not_remain: '\\bmailbox_for\\b' },
    judge: renamed('mailbox_for', 'mailbox_class_for'),
  },
  {
    name: 'rename-2',
    from: 'hugo',
    files: ['identity/question.go'],
    instruction:
      'Nobody here knows the Norwegian word `fasit`. Call that field `value`, and use the new word in the comment that mentions it too.',
    judge: renamed('fasit', 'value'),
  },
  {
    name: 'rename-3',
    from: 'semver',
    files: ['fuzz/parse_version{,_req}.rs'],
    instruction: 'v1 -> parsed, v2 -> reparsed',
    judge: becomes(swap([/\bv1\b/g, 'parsed'], [/\bv2\b/g, 'reparsed'])),
  },
  {
    name: 'rename-4',
    from: GSON,
    files: ['stream/MalformedJsonException.java'],
    instruction: 'Renomme le paramètre throwable en cause dans les constructeurs. Le type ne change pas.',
    judge: renamed('throwable', 'cause'),
  },
  {
    name: 'docs-1',
    from: 'rails',
    files: [
      'actiontext/lib/action_text/html_conversion.rb',
      'actionmailbox/app/models/action_mailbox/inbound_email/incineratable/incineration.rb',
    ],
    instruction:
      'Put a one-line comment above every public method, initialize included, that says what it does. Skip the private ones.',
    guards: { only: 'comments' },
    judge: documented(/^ {4}def \w+/gm),
  },
  {
    name: 'docs-2',
    from: 'hugo',
    files: ['common/hdebug/debug.go', 'hugofs/dirsmerger.go'],
    instruction:
      'Any exported function that lacks a doc comment should get one, Go style, beginning with its name. Leave existing comments alone.',
    judge: documented(/(?<!^\/\/.*\n)^func (?<name>[A-Z]\w*)/gm),
  },
  {
    name: 'docs-3',
    from: 'pytest',
    files: ['src/_pytest/setupplan.py'],
    instruction: 'Añade un docstring breve, en inglés, a cada uno de los tres hooks.',
    guards: { only: 'comments' },
    judge: documented(/^def \w+/gm),
  },
  {
    name: 'docs-4',
    from: 'express',
    files: ['test/support/tmpl.js'],
    instruction: 'Write JSDoc blocks for renderFile and generateVariableLookup. The inner functions do not need any.',
    judge: documented(/^(?:module\.exports = )?function \w+/gm),
  },
  {
    name: 'hints-1',
    from: 'pylint',
    files: ['pylint/testutils/_run.py'],
    prepare: swap(['(args: list[str]) -> list[str]:', '(args):']),
    instruction:
      '_add_rcfile_default_pylintrc is untyped. Annotate its parameter and return value, using built-in generics.',
    judge: hinted({
      '_add_rcfile_default_pylintrc.args': /^list\[str\]$/,
      '_add_rcfile_default_pylintrc.return': /^list\[str\]$/,
    }),
  },
  {
    name: 'hints-2',
    from: 'pylint',
    files: ['pylint/extensions/{set_membership,eq_without_hash}.py'],
    prepare: swap([/\) -> None:$/gm, '):']),
    instruction: 'Every function and method here needs a return annotation, __init__ too. Please add them.',
    judge: hinted(
      Object.fromEntries(
        ['__init__', 'visit_compare', '_check_in_comparison', 'visit_classdef', 'register'].map((name) => [
          `${name}.return`,
          /^None$/,
        ]),
      ),
    ),
  },
  {
    name: 'hints-3',
    from: 'sphinx',
    files: ['sphinx/ext/intersphinx/_cli.py'],
    prepare: swap(['(argv: list[str], /) -> int:', '(argv, /):']),
    instruction:
      'inspect_main に型ヒントを付けてください（引数と戻り値）。argv は文字列の list で、位置専用のままにします。',
    judge: hinted({ 'inspect_main.argv': /^[lL]ist\[str\]$/, 'inspect_main.return': /^int$/ }),
  },
  {
    name: 'hints-4',
    from: 'ky',
    files: ['source/utils/type-guards.ts'],
    prepare: swap([/: error is (?:Network|Timeout)Error \{/g, ' {']),
    instruction:
      "isNetworkError and isTimeoutError don't narrow their argument. Give them type predicates as return types, like the other guards have.",
    judge: parsesAs(swap([/(function is((?:Network|Timeout)Error)\(error: unknown\)) \{/g, '$1: error is $2 {'])),
  },
  {
    name: 'remove-1',
    from: 'rails',
    files: ['activejob/lib/active_job/queue_adapters/{resque,sneakers,backburner}_adapter.rb'],
    instruction: 'These adapters are no longer deprecated. Delete the check_adapter method from each.',
    guards: { must_not_remain: 'check_adapter' },
    judge: becomes(swap([/^ {6}def check_adapter\n[^]*?^ {6}end\n/m, GAP])),
  },
  {
    name: 'remove-2',
    from: GSON,
    files: ['JsonNull.java', 'internal/ObjectConstructor.java'],
    instruction: 'Strip the @since tags out of the Javadoc. All other tags stay.',
    guards: { only: 'comments', must_not_remain: '@since' },
    // A comment may keep or lose the empty line that stood before its tag.
    judge: (file) => {
      const tidy = swap([/^ +\*\n(?= +\*\/)/gm, ''], [/\/\*\*\n +\* (.*)\n +\*\//g, '/** $1 */']);
      const expected = file.before.replace(/^ +\* @since .*\n/gm, '');
      return tidy(file.after) !== tidy(expected) && 'it is not the expected text';
    },
  },
  {
    name: 'remove-3',
    from: 'express',
    files: ['examples/{static-files/index,session/redis}.js'],
    instruction:
      'Get rid of morgan: its require, the app.use line that installs it, and the "log requests" comment where there is one.',
    judge: becomes(swap([/^var logger = .*\n/m, ''], [/^(?:\/\/ log requests\n)?app\.use\(logger.*\n/m, GAP])),
  },
  {
    name: 'remove-4',
    from: 'hugo',
    files: ['common/hiter/iter.go'],
    instruction: 'Entferne die Funktion Concat2 samt ihrem Kommentar. Concat, Lock und Lock2 bleiben.',
    judge: becomes(swap([/^\/\/ Concat2 [^]*?\n\}\n/m, GAP])),
  },
  {
    name: 'remove-5',
    from: 'pytest',
    files: ['bench/{manyparam,skip}.py'],
    instruction: 'test_it2 only duplicates test_it; drop it.',
    judge: becomes(swap([/^def test_it2.*\n.*\n/m, GAP])),
  },
  {
    name: 'api-1',
    from: 'hugo',
    files: ['markup/internal/external.go'],
    instruction: 'Use bytes.ReplaceAll where bytes.Replace is called with -1.',
    guards: { match: 'bytes\\.Replace\\(' },
    judge: becomes(
      ...['[]byte("")', 'nil', '[]byte{}'].map((empty) =>
        swap([/bytes\.Replace(\(.*), \[\]byte\(""\), -1\)/, `bytes.ReplaceAll$1, ${empty})`]),
      ),
    ),
  },
  {
    name: 'api-2',
    from: 'express',
    files: ['examples/{ejs,content-negotiation}/index.js'],
    instruction:
      'Move the console.log that follows app.listen(3000) into a callback passed to listen, so that it prints once the server is up. Use a plain function, not an arrow.',
    judge: parsesAs(
      swap([/app\.listen\(3000\);\n {2}(console\.log.*)/, 'app.listen(3000, function () {\n    $1\n  });']),
    ),
  },
  {
    name: 'api-3',
    from: 'express',
    files: ['examples/mvc/controllers/user/index.js'],
    instruction:
      'Two things: use setImmediate instead of process.nextTick, and make the redirect a 303 by passing the status as the first argument.',
    guards: { must_not_remain: 'nextTick' },
    judge: parsesAs(swap(['process.nextTick', 'setImmediate'], ['redirect(', 'redirect(303, '])),
  },
  {
    name: 'api-4',
    from: 'pytest',
    files: ['bench/bench_argcomplete.py'],
    instruction:
      'Switch the `setup` template from % formatting to str.format with a positional field, and update both places that fill it in.',
    judge: parsesAs(
      ...['{}', '{0}'].map((field) => swap(['%s', field], [/setup % (imports\[\d\])/g, 'setup.format($1)'])),
    ),
  },
  {
    name: 'api-5',
    from: 'rails',
    files: ['actiontext/lib/action_text/attachables/remote_image.rb'],
    instruction: 'Замени все обращения вида node["x"] на node.attr("x"). Обращения к attributes[...] не трогай.',
    judge: becomes(swap([/node\[(".*?")\]/g, 'node.attr($1)'])),
  },
  {
    name: 'codemod-1',
    from: FIXTURES,
    files: ['react-to-react-dom/{import,require}-dom-base.input.js'],
    instruction:
      "All the methods called here now live in 'react-dom'. Load that package under the name ReactDOM instead of React, keeping each file's module style, and update the calls.",
    guards: { must_not_remain: '\\bReact\\b' },
    judge: asFixture,
  },
  {
    name: 'codemod-2',
    from: FIXTURES,
    files: ['create-element-to-jsx-{literal-prop,no-props-arg,deep-nesting}.input.js'],
    instruction:
      'Rewrite the React.createElement calls as JSX. Elements without children are self-closing, string props are plain attributes, and the require stays.',
    judge: asFixture,
  },
  {
    name: 'codemod-3',
    from: FIXTURES,
    files: ['React-PropTypes-to-prop-types/{require,no-change-require}.input.js'],
    instruction:
      "React.PropTypes is gone. Where it is used, write PropTypes instead and add `const PropTypes = require('prop-types');` at the top.",
    judge: asFixture,
  },
  {
    name: 'codemod-4',
    from: FIXTURES,
    files: ['manual-bind-to-arrow/manual-bind-to-arrow2.input.js'],
    instruction:
      'Turn the _onChange method into an arrow function class property, in place and with its Flow types, and delete the bind line from the constructor. Keep the `_onChange: Function;` declaration and the comment.',
    judge: asFixture,
  },
  {
    name: 'translate-1',
    from: 'hugo',
    files: ['resources/internal/key.go', 'common/urls/ref.go'],
    instruction: '把文档注释翻译成简体中文，文件开头的版权声明保持原样。',
    guards: { only: 'comments' },
    judge: translated('zh', { stays: /Copyright/ }),
  },
  {
    name: 'translate-2',
    from: 'rails',
    files: ['actionmailbox/app/models/action_mailbox/inbound_email/{routable,incineratable}.rb'],
    instruction:
      'Translate the comments into German, except for the frozen_string_literal line. Names between plus signs stay as they are.',
    judge: translated('de', { stays: /frozen_string_literal/ }),
  },
  {
    name: 'translate-3',
    from: 'ky',
    files: ['source/errors/ForceRetryError.ts'],
    instruction:
      'The // comments in the constructor should be in Spanish. The doc comment on the class is public, so it remains English.',
    guards: { only: 'comments' },
    judge: translated('es', { stays: /^\/\*\*/ }),
  },
  {
    name: 'translate-4',
    from: 'hugo',
    files: ['SECURITY.md'],
    instruction: 'Traduce este documento al español, con sus títulos. No cambies las direcciones de los enlaces.',
    judge: translated('es'),
  },
];
