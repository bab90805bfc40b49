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

const BIND = 'gson/gson/src/main/java/com/google/gson/internal/bind';
const FIXTURES = 'react-codemod/transforms/__testfixtures__';
const STORAGE = 'rails/activestorage/lib/active_storage';

export const CASES = [
  {
    name: 'rename-1',
    from: 'hugo',
    files: ['watcher/batcher.go'],
    instruction: 'The slice evs in run() holds the events that have not been sent yet. Call it pending.',
    judge: renamed('evs', 'pending'),
  },
  {
    name: 'rename-2',
    from: STORAGE,
    files: ['previewer/*_previewer.rb'],
    instruction: 'Rename the private helper draw_first_page_from to render_cover, definition and calls.',
    guards: { match: 'draw_first_page_from', must_not_remain: 'draw_first_page_from' },
    judge: renamed('draw_first_page_from', 'render_cover'),
  },
  {
    name: 'rename-3',
    from: 'pylint',
    files: ['pylint/reporters/reports_handler_mix_in.py'],
    instruction:
      'Nur in register_report: Die Parameter r_title und r_cb sollen title und callback heißen, auch im Docstring. Die Schleifenvariablen in make_reports bleiben.',
    judge: parsesAs(
      swap([/def register_report[^]*?def enable_report/, swap([/r_title/g, 'title'], [/r_cb/g, 'callback'])]),
    ),
  },
  {
    name: 'rename-4',
    from: 'express',
    files: ['examples/web-service/index.js'],
    instruction:
      'A helper function named error() is hard to grep for. Make it httpError(). The JSON responses and the comments must not change.',
    judge: parsesAs(swap([/\berror\(/g, 'httpError('])),
  },
  {
    name: 'rename-5',
    from: BIND,
    files: ['{ArrayTypeAdapter,CollectionTypeAdapterFactory}.java'],
    instruction: 'local variable `instance` in read() -> `item`',
    judge: becomes(swap([/\binstance(?= =|\);)/g, 'item'])),
  },
  {
    name: 'docs-1',
    from: 'sphinx',
    files: ['sphinx/util/display.py'],
    instruction:
      'Give the two module-level functions and the two classes a one-line docstring each. Methods and nested functions do not need one.',
    guards: { only: 'comments' },
    judge: documented(/^(?:def|class) \w+/gm),
  },
  {
    name: 'docs-2',
    from: STORAGE,
    files: ['attached/changes/purge_{one,many}.rb'],
    instruction:
      'Explain purge and purge_later with a short comment above each, so that a reader sees how they differ.',
    guards: { only: 'comments' },
    judge: documented(/^ +def purge/gm),
  },
  {
    name: 'docs-3',
    from: 'hugo',
    files: ['common/{types/evictingqueue,loggers/handlerterminal}.go'],
    instruction: 'Len 和 HandleLog 这两个方法还没有文档注释。请按 Go 的惯例补上英文注释，以方法名开头。',
    judge: documented(/^func \(.*?\) (?<name>Len|HandleLog)\(/gm),
  },
  {
    name: 'docs-4',
    from: 'ky',
    files: ['source/errors/HTTPError.ts'],
    instruction:
      'Editors show no tooltip for the response, request, options and data fields. Put a brief /** */ comment on each of the four.',
    guards: { only: 'comments' },
    judge: documented(/^\t(?:response|request|options|data):/gm),
  },
  {
    name: 'hints-1',
    from: 'pytest',
    files: ['src/_pytest/stash.py'],
    prepare: swap([/(def __(?:init|setitem|delitem|contains|len)__\(.*\)) -> \w+:/g, '$1:']),
    instruction: 'Several dunder methods of Stash have no return annotation. Fill those in.',
    judge: hinted({
      '__init__.return': /^None$/,
      '__setitem__.return': /^None$/,
      '__delitem__.return': /^None$/,
      '__contains__.return': /^bool$/,
      '__len__.return': /^int$/,
    }),
  },
  {
    name: 'hints-2',
    from: 'pylint',
    files: ['pylint/extensions/docstyle.py'],
    prepare: swap([/(def visit_\w+\(self, node).*/g, '$1):']),
    instruction:
      'Type the three visit_* methods. node is the matching astroid class (nodes.Module, nodes.ClassDef, nodes.FunctionDef), and none of them returns anything.',
    judge: hinted({
      'visit_module.node': /^nodes\.Module$/,
      'visit_module.return': /^None$/,
      'visit_classdef.node': /^nodes\.ClassDef$/,
      'visit_classdef.return': /^None$/,
      'visit_functiondef.node': /^nodes\.FunctionDef$/,
      'visit_functiondef.return': /^None$/,
    }),
  },
  {
    name: 'hints-3',
    from: 'sphinx',
    files: ['sphinx/util/tags.py'],
    prepare: swap([/(def (?:has|add|remove)\(self, tag).*/g, '$1):']),
    instruction:
      'Añade anotaciones de tipo, parámetro y retorno, a los métodos has, add y remove de Tags. Las etiquetas son cadenas.',
    judge: hinted({
      'has.tag': /^str$/,
      'has.return': /^bool$/,
      'add.tag': /^str$/,
      'add.return': /^None$/,
      'remove.tag': /^str$/,
      'remove.return': /^None$/,
    }),
  },
  {
    name: 'remove-1',
    from: 'ky',
    files: ['test/methods.ts'],
    instruction: 'Take out the t.plan() calls.',
    guards: { must_not_remain: 't\\.plan\\(' },
    judge: becomes(swap([/^\tt\.plan.*\n/gm, GAP])),
  },
  {
    name: 'remove-2',
    from: 'gson',
    files: ['extras/src/test/java/com/google/gson/typeadapters/UtcDateTypeAdapterTest.java'],
    instruction:
      'Delete testUtcWithJdk7Default and any imports that only it needed. Also delete the commented-out println.',
    judge: becomes(
      swap(
        [/^ {2}@Test\n.*testUtcWithJdk7Default[^]*?^ {2}\}\n/m, GAP],
        [/^import java\.(?:text\.SimpleDateFormat|util\.Locale);\n/gm, ''],
        [/^ *\/\/ System\.out.*\n/m, GAP],
      ),
    ),
  },
  {
    name: 'remove-3',
    from: 'semver',
    files: ['tests/test_version.rs'],
    instruction: 'test_ge und test_le werden nicht mehr gebraucht. Bitte beide Tests samt Attribut entfernen.',
    judge: becomes(swap([/^#\[test\]\nfn test_[gl]e\(\)[^]*?^\}\n/gm, GAP])),
  },
  {
    name: 'remove-4',
    from: STORAGE,
    files: ['{analyzer,transformers/transformer}.rb'],
    instruction:
      'Private methods should no longer show up in the API docs: strip the trailing "# :doc:" markers from the def lines.',
    guards: { match: ':doc:', must_not_remain: ':doc:' },
    judge: becomes(swap([/ # :doc:$/gm, ''])),
  },
  {
    name: 'api-1',
    from: 'pylint',
    files: ['pylint/extensions/overlapping_exceptions.py'],
    instruction:
      'astroid has deprecated its top-level node aliases. Write nodes.ClassDef and nodes.BoolOp instead of astroid.ClassDef and astroid.BoolOp. Instance and InferenceError are not nodes and stay on astroid.',
    guards: { must_not_remain: 'astroid\\.(ClassDef|BoolOp)' },
    judge: parsesAs(swap([/astroid\.(?=ClassDef|BoolOp)/g, 'nodes.'])),
  },
  {
    name: 'api-2',
    from: 'ky',
    files: ['test/base-url.ts'],
    instruction:
      'createHttpTestServer closes the server on teardown when it is given the test context. Pass t to it, and drop the manual server.close() calls.',
    judge: becomes(
      swap([/createHttpTestServer\(\)/g, 'createHttpTestServer(t)'], [/^\tawait server\.close.*\n/gm, GAP]),
    ),
  },
  {
    name: 'api-3',
    from: 'express',
    files: ['test/req.{secure,stale}.js'],
    instruction:
      'Use the generic setter for settings: app.enable(name) becomes app.set(name, true), and app.disable(name) becomes app.set(name, false).',
    guards: { must_not_remain: 'app\\.(en|dis)able\\(' },
    judge: parsesAs(
      swap([/app\.enable\(('.*')\)/g, 'app.set($1, true)'], [/app\.disable\(('.*')\)/g, 'app.set($1, false)']),
    ),
  },
  {
    name: 'api-4',
    from: 'pytest',
    files: ['src/_pytest/_argcomplete.py'],
    instruction: '把 `from glob import glob` 改成 `import glob`，位置不变，并相应修改所有调用。',
    judge: parsesAs(swap(['from glob import glob', 'import glob'], [/\bglob\(/g, 'glob.glob('])),
  },
  {
    name: 'api-5',
    from: STORAGE,
    files: ['attached/changes/detach_{one,many}.rb'],
    instruction:
      'Records now have discard_attachment_change(name). Call that instead of deleting from record.attachment_changes directly.',
    judge: apartFrom(
      swap([/(?<=discard_attachment_change) name$/gm, '(name)']),
      becomes(swap([/attachment_changes\.delete/g, 'discard_attachment_change'])),
    ),
  },
  {
    name: 'codemod-1',
    from: FIXTURES,
    files: ['update-react-imports/{jsx-element,destructure-named-imports}.input.js'],
    instruction:
      'With the new JSX transform, JSX does not need React in scope. Delete the React import where only JSX used it. Where members of React are used, import those by name and call them directly.',
    judge: asFixture,
  },
  {
    name: 'codemod-2',
    from: FIXTURES,
    files: ['create-element-to-jsx-{object-assign,spread-props}.input.js'],
    instruction:
      'Write these elements as self-closing JSX. A props variable is spread. Flatten Object.assign in its order: object literals give plain string attributes, and anything else is spread. Keep the require.',
    guards: { must_not_remain: 'createElement' },
    judge: asFixture,
  },
  {
    name: 'translate-1',
    from: 'hugo',
    files: ['watcher/filenotify/filenotify.go'],
    instruction:
      'Translate the comments on the interface and the three functions into Spanish, each still starting with its Go name. The package comment stays in English.',
    guards: { only: 'comments' },
    judge: keeping(/^\/\/ (?:FileWatcher|New\w*)/gm, translated('es', { stays: /Package filenotify/ })),
  },
  {
    name: 'translate-2',
    from: STORAGE,
    files: ['attached.rb'],
    instruction:
      'Übersetze den Kommentar über der Klasse ins Deutsche. Die Überschrift mit dem = und der Magic Comment bleiben, wie sie sind.',
    judge: keeping(/# = .*|ActiveStorage::Attached::\w+/g, translated('de', { stays: /frozen_string_literal/ })),
  },
  {
    name: 'translate-3',
    from: 'sphinx',
    files: ['sphinx/util/_files.py'],
    instruction:
      'Both class docstrings should be in Simplified Chinese. Keep the ".. important::" directive name and the NoQA comments as they are.',
    judge: keeping(/\.\. important::|# NoQA.*/g, apartFrom(swap([/ {2}# NoQA.*/g, '']), translated('zh'))),
  },
];
