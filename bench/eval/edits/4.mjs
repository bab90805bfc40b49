// Jobs that `edit_files` may be tuned on. A model wrote the instructions and the expected changes.
import { asFixture, becomes, documented, GAP, hinted, parsesAs, renamed, swap, translated } from '../edit-judges.mjs';

const FIXTURES = 'react-codemod/transforms/__testfixtures__';

export const CASES = [
  {
    name: 'rename-ruby-constant',
    from: 'rails',
    files: ['actioncable/lib/action_cable/server/{connections,worker}.rb'],
    instruction: 'BEAT_INTERVAL does not say its unit. Change the constant to BEAT_INTERVAL_SECONDS.',
    judge: renamed('BEAT_INTERVAL', 'BEAT_INTERVAL_SECONDS'),
  },
  {
    name: 'rename-go-type',
    from: 'hugo',
    files: ['common/para/para.go'],
    instruction: '型 errGroupRunner の名前を groupRunner に変更してください。',
    guards: { must_not_remain: 'errGroupRunner' },
    judge: renamed('errGroupRunner', 'groupRunner'),
  },
  {
    name: 'rename-js-two-names',
    from: 'express',
    files: ['examples/view-constructor/github-view.js'],
    instruction: 'In render, rename `buf` to `body` and `opts` to `requestOptions`.',
    judge: becomes(swap([/\bbuf\b/g, 'body'], [/\bopts\b/g, 'requestOptions'])),
  },
  {
    name: 'docs-java-overrides',
    from: 'gson',
    files: ['extras/src/main/java/com/google/gson/interceptors/InterceptorFactory.java'],
    instruction: 'Add one-line Javadoc to the write and read methods of InterceptorAdapter.',
    guards: { only: 'comments' },
    judge: documented(/^ {4}@Override/gm),
  },
  {
    name: 'docs-python-missing',
    from: 'pylint',
    files: ['pylint/extensions/while_used.py', 'script/get_unused_message_id_category.py'],
    instruction:
      'Fill in the missing docstrings: every class, method and function should have one. Keep them to a line, and do not reword existing ones.',
    guards: { only: 'comments' },
    judge: documented(/^ *(?:def|class) .*:\n(?! *""")/gm),
  },
  {
    name: 'docs-js-exports',
    from: 'express',
    files: ['examples/content-negotiation/{users,db}.js'],
    instruction: 'Documenta con JSDoc las tres funciones exportadas (html, text y json).',
    judge: documented(/^exports\.\w+/gm),
  },
  {
    name: 'hints-python-varargs',
    from: 'pytest',
    files: ['testing/example_scripts/perf_examples/collect_stats/generate_folders.py'],
    instruction: 'Type-annotate generate_folders. root is a pathlib.Path; the rest are ints.',
    judge: hinted({
      'generate_folders.root': /^pathlib\.Path$/,
      'generate_folders.elements': /^int$/,
      'generate_folders.more_numbers': /^int$/,
      'generate_folders.return': /^None$/,
    }),
  },
  {
    name: 'hints-python-partial',
    from: 'sphinx',
    files: ['sphinx/ext/githubpages.py'],
    prepare: swap(['(url: str) -> str', '(url)'], ['BuildEnvironment) -> None', 'BuildEnvironment)']),
    instruction:
      'Some signatures are only partly typed. Complete them without changing the annotations that are already there.',
    judge: hinted({
      '_get_domain_from_url.url': /^str( \| None)?$/,
      '_get_domain_from_url.return': /^str$/,
      'create_nojekyll_and_cname.return': /^None$/,
    }),
  },
  {
    name: 'hints-typescript-returns',
    from: 'ky',
    files: ['source/utils/is-network-error.ts'],
    prepare: swap(['unknown): value is Error', 'unknown)'], ['unknown): error is TypeError', 'unknown)']),
    instruction: 'Add return types as type predicates: isError narrows to Error, and isRawNetworkError to TypeError.',
    judge: parsesAs(swap(['(value: unknown)', '$&: value is Error'], ['(error: unknown)', '$&: error is TypeError'])),
  },
  {
    name: 'remove-python-branch',
    from: 'sphinx',
    files: ['sphinx/util/_importer.py'],
    instruction:
      'Remove the `source` parameter of import_object and the `if source:` branch. object_name stays positional-only.',
    guards: { must_not_remain: '\\bsource\\b' },
    judge: parsesAs(swap([", source: str = ''", ''], [/^ +if source:\n.*\n.*\n/m, ''])),
  },
  {
    name: 'remove-ruby-nodoc',
    from: 'rails',
    files: ['activejob/lib/active_job/serializers/{duration,symbol,range}_serializer.rb'],
    instruction: 'These classes are public API now, so strip the trailing `# :nodoc:` markers.',
    guards: { must_not_remain: ':nodoc:' },
    judge: becomes(swap([' # :nodoc:', ''])),
  },
  {
    name: 'remove-js-method',
    from: 'express',
    files: ['examples/view-locals/user.js'],
    instruction: 'User.count не используется, удали его.',
    judge: becomes(swap([/^User\.count[^]*?\n\};\n/m, GAP])),
  },
  {
    name: 'api-ruby-option',
    from: 'rails',
    files: [
      'actionmailbox/app/jobs/action_mailbox/routing_job.rb',
      'activestorage/app/jobs/active_storage/{analyze,transform,create_variants}_job.rb',
    ],
    instruction: 'Lower the retry_on attempts from 10 to 5 in all of these jobs.',
    judge: becomes(swap([/attempts: 10/g, 'attempts: 5'])),
  },
  {
    name: 'api-js-chain',
    from: 'express',
    files: ['examples/error/index.js'],
    instruction: 'Chain res.status(500) and the res.send after it into one statement.',
    judge: parsesAs(swap([/res\.status\(500\);\n *res/, 'res.status(500)'])),
  },
  {
    name: 'api-python-stderr',
    from: 'sphinx',
    files: ['utils/convert_attestations.py'],
    instruction: 'Progress messages should go to stderr: add file=sys.stderr to every print call.',
    guards: { match: '\\bprint\\(' },
    judge: parsesAs(swap([/print\((.+)\)/g, 'print($1, file=sys.stderr)'], ['print()', 'print(file=sys.stderr)'])),
  },
  {
    name: 'api-go-errors',
    from: 'hugo',
    files: ['common/rungroup/rungroup.go'],
    instruction:
      'Enqueue swallows cancellation. When r.ctx is done it should return r.ctx.Err() rather than nil. Leave the worker loop in Run alone.',
    judge: becomes(swap(['<-r.ctx.Done():\n\t\treturn nil', '<-r.ctx.Done():\n\t\treturn r.ctx.Err()'])),
  },
  {
    name: 'codemod-act-import',
    from: FIXTURES,
    files: ['replace-act-import/{named,other}-import.input.js'],
    instruction:
      'Import `act` from "react" instead of "react-dom/test-utils". Other test-utils imports are unaffected.',
    judge: asFixture,
  },
  {
    name: 'codemod-lifecycle-properties',
    from: FIXTURES,
    files: ['rename-unsafe-lifecycles/{arrow-functions,manually-calling-lifecycles}.input.js'],
    instruction:
      'componentWillMount, componentWillReceiveProps and componentWillUpdate need the UNSAFE_ prefix, as class properties and in method calls. String literals stay unchanged.',
    judge: asFixture,
  },
  {
    name: 'codemod-jsx-spread',
    from: FIXTURES,
    files: ['create-element-to-jsx-{single-element,spread}.input.js'],
    instruction: 'createElement -> JSX, with self-closing tags and plain quoted string attributes. Keep the require.',
    guards: { must_not_remain: 'createElement' },
    judge: asFixture,
  },
  {
    name: 'codemod-find-dom-node',
    from: FIXTURES,
    files: ['findDOMNode.input.js'],
    instruction: 'Replace x.getDOMNode() with React.findDOMNode(x), whatever the receiver is.',
    judge: asFixture,
  },
  {
    name: 'translate-js-trailing',
    from: 'express',
    files: ['examples/session/index.js'],
    instruction:
      'Translate the comments to German, including the ones at line ends. Shell commands, URLs and the istanbul directive stay as they are.',
    guards: { only: 'comments' },
    judge: translated('de', { stays: /istanbul/ }),
  },
  {
    name: 'translate-python-docstrings',
    from: 'pylint',
    files: ['pylint/config/exceptions.py'],
    instruction: '把所有 docstring 翻译成中文，文件头的许可证注释不要动。',
    judge: translated('zh', { stays: /Licensed/ }),
  },
  {
    name: 'translate-readme-link',
    from: 'gson',
    files: ['proto/README.md'],
    instruction: 'I need this README in Spanish. Keep the title and the URL.',
    judge: translated('es', { stays: /^proto$/ }),
  },
  {
    name: 'rename-rust-local',
    from: 'semver',
    files: ['tests/node/mod.rs'],
    instruction: 'Call the local variable `out` in matches() `output` instead.',
    judge: renamed('out', 'output'),
  },
];
