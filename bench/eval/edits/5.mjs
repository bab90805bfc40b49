// Jobs that `edit_files` may be tuned on. A model wrote the instructions and the expected changes.
import { asFixture, becomes, documented, GAP, hinted, parsesAs, renamed, swap, translated } from '../edit-judges.mjs';

const FIXTURES = 'react-codemod/transforms/__testfixtures__';
const GSON = 'gson/gson/src/main/java/com/google/gson';

export const CASES = [
  {
    name: 'rename-11',
    from: 'pylint',
    files: ['pylint/config/_pylint_config/{main,help_message,generate_command}.py'],
    instruction: 'Rename the function get_help to format_main_help, and update the import and the call site.',
    guards: { must_not_remain: '\\bget_help\\b' },
    judge: renamed('get_help', 'format_main_help'),
  },
  {
    name: 'rename-12',
    from: 'hugo',
    files: ['hugofs/openfiles_fs.go'],
    instruction:
      'The unexported struct field `openFiles` really holds reference counts, so it should be `refCounts`. The exported OpenFiles() method and the type names stay.',
    judge: renamed('openFiles', 'refCounts'),
  },
  {
    name: 'rename-13',
    from: GSON,
    files: ['Json{IO,Syntax}Exception.java'],
    instruction: 'Der Konstruktorparameter msg soll überall message heißen.',
    judge: renamed('msg', 'message'),
  },
  {
    name: 'rename-14',
    from: 'semver',
    files: ['tests/{util/mod,test_identifier}.rs'],
    instruction: 'test helper prerelease_err => invalid_prerelease (definition + callers)',
    judge: renamed('prerelease_err', 'invalid_prerelease'),
  },
  {
    name: 'docs-9',
    from: 'rails',
    files: ['activestorage/app/models/active_storage/blob/{servable,identifiable}.rb'],
    instruction: 'Add a brief RDoc comment above each public method. Methods below `private` do not need one.',
    guards: { only: 'comments' },
    judge: documented(/^ {2}def \w+/gm),
  },
  {
    name: 'docs-10',
    from: 'hugo',
    files: ['parser/frontmatter.go', 'hugofs/hasbytes_fs.go'],
    instruction:
      'Write Go doc comments for InterfaceToConfig, InterfaceToFrontMatter and NewHasBytesReceiver. One sentence each, starting with the name.',
    judge: documented(/^func (?<name>[A-Z]\w*)/gm),
  },
  {
    name: 'docs-11',
    from: 'pytest',
    files: ['scripts/generate-gh-release-notes.py'],
    instruction: 'Ajoute une docstring d’une ligne, en anglais, à chaque fonction de ce script.',
    guards: { only: 'comments' },
    judge: documented(/^def \w+/gm),
  },
  {
    name: 'docs-12',
    from: 'ky',
    files: ['test/helpers/{parse-body,with-performance}.ts'],
    instruction: 'The exported helpers have no JSDoc. Add a short /** */ summary to each, without @param tags.',
    judge: documented(/^export (?:const|async function) \w+/gm),
  },
  {
    name: 'hints-5',
    from: 'pylint',
    files: ['pylint/extensions/empty_comment.py'],
    prepare: swap([/^def \w*comment.*/gm, (line) => line.replace(/: \w+| -> \w+/g, '')]),
    instruction:
      'Add the missing type annotations to is_line_commented and comment_part_of_string. Note that the lines are bytes, not str.',
    judge: hinted({
      'is_line_commented.line': /^bytes$/,
      'is_line_commented.return': /^bool$/,
      'comment_part_of_string.line': /^bytes$/,
      'comment_part_of_string.comment_idx': /^int$/,
      'comment_part_of_string.return': /^bool$/,
    }),
  },
  {
    name: 'hints-6',
    from: 'pytest',
    files: ['src/_pytest/{freeze_support,tracemalloc}.py'],
    prepare: swap([/^(def .*\)) -> .*:$/gm, '$1:']),
    instruction: 'mypy says "Function is missing a return type annotation" in both files. Add the return types.',
    judge: hinted({
      'freeze_includes.return': /^list\[str\]$/,
      'tracemalloc_message.return': /^str$/,
    }),
  },
  {
    name: 'hints-7',
    from: 'sphinx',
    files: ['sphinx/util/png.py'],
    prepare: swap([/^def .*/gm, (line) => line.replace(/: str \| os\.PathLike\[str\]|: int| -> [^:]+/g, '')]),
    instruction: '给这两个函数加上类型注解（参数和返回值）。filename 是 str，可选值用 `X | None` 的写法。',
    judge: hinted({
      'read_png_depth.filename': /^str$/,
      'read_png_depth.return': /^(int \| None|None \| int)$/,
      'write_png_depth.filename': /^str$/,
      'write_png_depth.depth': /^int$/,
      'write_png_depth.return': /^None$/,
    }),
  },
  {
    name: 'hints-8',
    from: 'ky',
    files: ['test/helpers/with-performance.ts'],
    instruction: 'Give withPerformance an explicit return type, for @typescript-eslint/explicit-module-boundary-types.',
    judge: parsesAs(swap(['}: Argument) {', '}: Argument): Promise<void> {'])),
  },
  {
    name: 'remove-9',
    from: 'rails',
    files: ['actioncable/lib/action_cable/connection/internal_channel.rb'],
    instruction: 'These logger.info lines flood production. Remove them, but keep the logger.error ones.',
    guards: { must_not_remain: 'logger\\.info' },
    judge: becomes(swap([/^ *logger\.info .*\n/gm, ''])),
  },
  {
    name: 'remove-10',
    from: 'gson',
    files: [
      'gson/src/main/java/com/google/gson/stream/{JsonScope,JsonToken}.java',
      'metrics/src/main/java/com/google/gson/metrics/{SerializationBenchmark,NonUploadingCaliperRunner}.java',
    ],
    instruction: 'Delete all @author tags from the Javadoc. Leave the rest of each comment as it is.',
    guards: { only: 'comments', must_not_remain: '@author' },
    judge: becomes(swap([/^ \* @author .*\n/gm, '']), swap([/^ \* @author .*\n/gm, ''], [' *\n */', ' */'])),
  },
  {
    name: 'remove-11',
    from: 'express',
    files: ['examples/{hello-world,markdown}/index.js'],
    instruction:
      'Remove the `if (!module.parent) { ... }` block at the end of each example, together with the istanbul comment above it.',
    judge: becomes(swap([/^\/\* istanbul[^]*/m, GAP])),
  },
  {
    name: 'remove-12',
    from: 'semver',
    files: ['tests/util/mod.rs'],
    instruction: 'Rimuovi la funzione comparator_err, compreso il suo attributo #[track_caller].',
    judge: becomes(swap([/^#\[track_caller\]\n.*fn comparator_err[^]*?\n\}\n/m, GAP])),
  },
  {
    name: 'remove-13',
    from: 'pylint',
    files: ['pylint/{pyreverse/printer_factory,reporters/collecting_reporter}.py'],
    instruction:
      'We target 3.10+ and no longer want `from __future__ import annotations` in printer_factory.py; drop it there. collecting_reporter.py still needs it.',
    judge: becomes((text, path) => (path.includes('printer') ? text.replace(/^from __future__ .*\n/m, GAP) : text)),
  },
  {
    name: 'api-12',
    from: 'hugo',
    files: ['hugofs/createcounting_fs.go'],
    instruction: 'Use slices.Sort instead of sort.Strings and fix the imports.',
    guards: { must_not_remain: '\\bsort\\b' },
    judge: becomes(swap(['"sort"', '"slices"'], ['sort.Strings', 'slices.Sort'])),
  },
  {
    name: 'api-13',
    from: 'express',
    files: ['examples/multi-router/controllers/api_v{1,2}.js'],
    instruction: 'Convert the route handlers from anonymous functions to arrow functions, keeping the braces.',
    judge: parsesAs(swap([/function(\(req, res\))/g, '$1 =>'])),
  },
  {
    name: 'api-14',
    from: 'gson',
    files: ['extras/src/main/java/com/google/gson/extras/examples/rawcollections/RawCollectionsExample.java'],
    instruction: 'We are on Java 17 now: replace String.format(template, args...) with template.formatted(args...).',
    guards: { match: 'String\\.format' },
    judge: becomes(swap([/String\.format\((".*"), /, '$1.formatted('])),
  },
  {
    name: 'api-15',
    from: 'sphinx',
    files: ['utils/bump_docker.py'],
    instruction: 'git can hang here. Pass timeout=120 to the subprocess.run call.',
    judge: parsesAs(
      ...[/^ {8}cwd=/m, /^ {8}check=/m, /^ {8}text=/m, /^ {8}encoding=/m, /^ {4}\)\n\n\ngit/m].map((next) =>
        swap([next, '        timeout=120,\n$&']),
      ),
    ),
  },
  {
    name: 'api-16',
    from: 'semver',
    files: ['benches/parse.rs'],
    instruction: 'Замени каждый .unwrap() на .expect("valid input").',
    judge: becomes(swap([/\.unwrap\(\)/g, '.expect("valid input")'])),
  },
  {
    name: 'codemod-7',
    from: FIXTURES,
    files: ['replace-use-form-state/{default,named,wildcard,other}-import.input.js'],
    instruction:
      'useFormState is now called useActionState. Update named imports, direct calls and ReactDOM.useFormState; keep importing from "react-dom".',
    guards: { must_not_remain: 'useFormState' },
    judge: asFixture,
  },
  {
    name: 'codemod-8',
    from: FIXTURES,
    files: ['ReactNative-View-propTypes/{destructured-import-multi-reference,noop-import}.input.js'],
    instruction:
      "View.propTypes is deprecated. Use ViewPropTypes instead, adding it at the end of the existing import from 'react-native'.",
    judge: asFixture,
  },
  {
    name: 'codemod-9',
    from: FIXTURES,
    files: ['remove-forward-ref/{function-expression,props-identifier}.input.js'],
    instruction:
      'React 19 passes ref as a prop. Unwrap forwardRef(...) so that the inner function is assigned directly, change its parameters from (props, ref) to ({ ref, ...props }), and delete the forwardRef import.',
    judge: asFixture,
  },
  {
    name: 'codemod-10',
    from: FIXTURES,
    files: ['react-to-react-dom/{import,require}-server-base.input.js'],
    instruction:
      "renderToString and renderToStaticMarkup moved to 'react-dom/server'. Load that module as ReactDOMServer in place of React, in the same import or require style, and call them on it.",
    judge: asFixture,
  },
  {
    name: 'translate-5',
    from: 'hugo',
    files: ['bufferpool/bufpool.go', 'common/collections/order.go'],
    instruction: 'Translate the Go doc comments into Simplified Chinese. Keep the Apache licence header in English.',
    guards: { only: 'comments' },
    judge: translated('zh', { stays: /Copyright/ }),
  },
  {
    name: 'translate-6',
    from: 'rails',
    files: ['activestorage/app/jobs/active_storage/{purge,mirror}_job.rb'],
    instruction:
      'Pasa al español el comentario que describe cada clase. El comentario mágico frozen_string_literal no se toca.',
    judge: translated('es', { stays: /frozen_string_literal/ }),
  },
  {
    name: 'translate-7',
    from: 'pytest',
    files: ['src/_pytest/tracemalloc.py'],
    instruction: 'Put the # comments into German. The user-facing messages must remain English.',
    guards: { only: 'comments' },
    judge: translated('de'),
  },
  {
    name: 'translate-8',
    from: 'hugo',
    files: ['.github/SUPPORT.md'],
    instruction: 'Translate this page to Spanish, heading included, and keep the link target.',
    judge: translated('es'),
  },
];
