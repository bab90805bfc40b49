// Tasks for paired.mjs. `judge` gets `{ answer, folder, file }`, where `file(path)` suits the judges of edits, and
// gives the fault, or nothing. Whether an explanation or a comment is true throughout is not judged.
import { spawnSync } from 'node:child_process';
import { documented, faultOf, renamed } from './edit-judges.mjs';

const mentions =
  (...patterns) =>
  ({ answer }) => {
    const missing = patterns.find((pattern) => !pattern.test(answer));
    return missing && `the answer lacks ${missing}`;
  };
const inFiles =
  (paths, judge) =>
  ({ file }) =>
    paths.map((path) => faultOf(judge, file(path))).find(Boolean);
const testsPass = ({ folder }) => spawnSync('npm', ['test'], { cwd: folder }).status !== 0 && 'the tests fail';

const UNDOCUMENTED_GO = /(?<!^\/\/.*\n)^func (?:\([^)]*\) )?(?<name>[A-Z]\w*)/gm;
const UNDOCUMENTED_PYTHON = /^def (?=(?:(?!:\n)[^])*:\n(?! +r?"""))/gm;
const GSON = 'gson/src/main/java/com/google/gson';
const EXPRESS = ['application', 'request', 'response', 'utils', 'view'].map((name) => `lib/${name}.js`);

export const TASKS = [
  {
    name: 'understand-pytest',
    from: 'pytest',
    prompt:
      'How does pytest choose its rootdir when neither --rootdir nor -c is given? List the steps in order, and name the functions.',
    judge: mentions(/determine_setup/, /get_common_ancestor/, /locate_config/, /setup\.py/),
  },
  {
    name: 'understand-rails',
    from: 'rails',
    prompt:
      'With has_many and dependent: :destroy_async, when exactly is the job enqueued, what limits the records of one job, and what does the job do if the owner still exists?',
    judge: mentions(/after_commit/, /destroy_association_async_batch_size/, /DestroyAssociationAsyncError/),
  },
  {
    name: 'debug-sklearn-log',
    from: 'logdx/cases/stress/pytest-sklearn-stress-001',
    files: ['raw.log'],
    prompt: 'raw.log is the log of a CI job that failed. Why did it fail?',
    judge: mentions(/callbacks\.rst/, /doctest/i, /LogisticRegression/),
  },
  {
    name: 'debug-express',
    from: 'express',
    prepare: { 'lib/response.js': (text) => text.replace('Math.floor(maxAge / 1000)', 'Math.floor(maxAge / 100)') },
    prompt: 'npm test fails. Find the cause and fix it.',
    judge: (run) =>
      testsPass(run) || (!/maxAge \/ 1000\)/.test(run.file('lib/response.js').after) && 'it is not fixed'),
  },
  {
    name: 'document-hugo',
    from: 'hugo',
    files: ['go.mod', 'common/**'],
    prompt: 'Give each exported function and method in common/herrors a Go doc comment where it has none. Skip tests.',
    judge: inFiles(['common/herrors/errors.go', 'common/herrors/file_error.go'], documented(UNDOCUMENTED_GO)),
  },
  {
    name: 'document-sphinx',
    from: 'sphinx',
    prompt: 'Give each top-level function in sphinx/util/nodes.py a one-line docstring where it has none.',
    judge: inFiles(['sphinx/util/nodes.py'], documented(UNDOCUMENTED_PYTHON)),
  },
  {
    name: 'change-gson',
    from: 'gson',
    prompt: 'Rename the method promoteNameToValue to treatNameAsValue everywhere.',
    judge: inFiles(
      [
        'stream/JsonReader',
        'internal/JsonReaderInternalAccess',
        'internal/bind/MapTypeAdapterFactory',
        'internal/bind/JsonTreeReader',
      ].map((name) => `${GSON}/${name}.java`),
      renamed('promoteNameToValue', 'treatNameAsValue'),
    ),
  },
  {
    name: 'change-express',
    from: 'express',
    prompt: 'In lib/, turn each concatenation that has a string literal in it into a template literal.',
    judge: (run) =>
      inFiles(EXPRESS, ({ after }) => /^[^*\n]*(' \+ | \+ ')/m.test(after) && 'a concatenation remains')(run) ||
      testsPass(run),
  },
];
