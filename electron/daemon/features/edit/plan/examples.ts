import type { Lesson } from '../../../inference/lesson.ts';
import type { FormOf, Kind } from './step.ts';

/** The kinds of step, in the words by which a model tells them apart best. */
export const ACTIONS = {
  replace: 'change',
  rename: 'rename',
  remove: 'remove',
  translate: 'reword',
  'add doc comments': 'document',
  'add type hints': 'types',
  'add line': 'insert',
  'fix spelling': 'reword',
  'fix whitespace': 'spacing',
} as const satisfies Record<string, Kind>;

export type Action = keyof typeof ACTIONS;

export const SUBJECTS = ['code', 'a name', 'comments', 'types', 'text'] as const;

/** A model that has first said what a request is about seldom mistakes what it does. */
export const ACTION_LESSON: Lesson<{ about: (typeof SUBJECTS)[number]; does: Action; also: Action | 'nothing' }> = {
  rule: `Say what the request is about, and what it does: ${Object.keys(ACTIONS).join(', ')}.`,
  examples: (
    [
      ['len is out. Use x.size for len(x), and drop the import', 'code', 'replace', 'remove'],
      ['Call getUser fetchUser from now on, and update its docs', 'a name', 'rename'],
      ['Nothing needs the option loud. Take it out', 'code', 'remove'],
      ['The linter misses a comment on each class. Mend that', 'comments', 'add doc comments'],
      ['Add timeout=5 to each get call', 'code', 'replace'],
      ['load takes a string and gives a list. Say so in its signature', 'types', 'add type hints'],
      ['Put @cached on load', 'code', 'add line'],
      ['Our readers are Dutch, so the comments should be too. Keep the header', 'comments', 'translate'],
      ['Mach aus den Schleifen Rekursion', 'code', 'replace'],
      ['The field recieved is misspelt', 'a name', 'rename'],
      ['Each handler should state that its event is an Event', 'types', 'add type hints'],
      ['Run the tests on Node 22', 'code', 'replace'],
    ] as const
  ).map(([request, about, does, also]) => [request, { about, does, also: also ?? 'nothing' }]),
};

export const STEP_LESSONS: { [Own in Kind]: Lesson<FormOf<Own>> } = {
  rename: {
    rule: 'Fill in the form for the request.',
    examples: [
      [
        'The helper `getUser` has a bad name. Call it `fetchUser`, also in imports. `getUsers` stays.',
        { names: [{ old: 'getUser', new: 'fetchUser' }], what: 'function', in: [], except: [] },
      ],
      [
        'In parse(), die Variable n soll count heißen',
        { names: [{ old: 'n', new: 'count' }], what: 'variable', in: ['parse'], except: [] },
      ],
      [
        'Rename methods .on to .bind, .off to .unbind, but not in strings',
        {
          names: [
            { old: 'on', new: 'bind' },
            { old: 'off', new: 'unbind' },
          ],
          what: 'method',
          in: [],
          except: ['strings'],
        },
      ],
    ],
  },

  remove: {
    rule: 'Fill in the form for the request. find is text that the code holds.',
    examples: [
      [
        'Get rid of the alert(...) calls. The confirm calls stay.',
        { targets: [{ what: 'call', find: 'alert' }], in: [], if: '' },
      ],
      ['Lösche den FIXME-Kommentar in load', { targets: [{ what: 'comment', find: 'FIXME' }], in: ['load'], if: '' }],
      ['Drop commented-out code', { targets: [{ what: 'comment', find: '' }], in: [], if: 'commented-out code' }],
      [
        'Function `old_sum` is dead. Delete it and the import of re, and keep `new_sum`.',
        {
          targets: [
            { what: 'definition', find: 'old_sum' },
            { what: 'import', find: 're' },
          ],
          in: [],
          if: '',
        },
      ],
      [
        'Take parameter loud out of run and its calls',
        { targets: [{ what: 'argument', find: 'loud' }], in: ['run'], if: '' },
      ],
      [
        'No more @Slow and "use asm"',
        {
          targets: [
            { what: 'line', find: '@Slow' },
            { what: 'line', find: 'use asm' },
          ],
          in: [],
          if: '',
        },
      ],
      [
        'Delete the `if (DEV) { ... }` block with the eslint comment before it',
        {
          targets: [
            { what: 'line', find: 'if (DEV)' },
            { what: 'comment', find: 'eslint' },
          ],
          in: [],
          if: '',
        },
      ],
      [
        'Delete the method that parses dates',
        { targets: [{ what: 'definition', find: '' }], in: [], if: 'it parses dates' },
      ],
      ['Remove the final keyword', { targets: [{ what: 'part', find: 'final' }], in: [], if: '' }],
    ],
  },

  document: {
    rule: 'Fill in the form for the request. in has the names that it gives.',
    examples: [
      ['Schreib Docstrings für load und save', { which: 'all', what: ['function'], in: ['load', 'save'] }],
      ['Document every class and method that lacks it', { which: 'all', what: ['class', 'method'], in: [] }],
      ['Give each exported type a doc comment', { which: 'only public', what: ['class'], in: [] }],
      ['Exported functions that lack a comment need one', { which: 'only public', what: ['function'], in: [] }],
      ['Explain the private helpers', { which: 'only private', what: ['function'], in: [] }],
      ['Comment the functions, but not the private ones', { which: 'only public', what: ['function'], in: [] }],
    ],
  },

  types: {
    rule: 'Fill in the form for the request. in has the names that it gives.',
    examples: [
      ['Add type hints to load and save', { what: 'all', which: 'all', in: ['load', 'save'] }],
      ['Gib öffentlichen Funktionen einen Rückgabetyp', { what: 'returns', which: 'only public', in: [] }],
      ['Annotate every function', { what: 'all', which: 'all', in: [] }],
    ],
  },

  reword: {
    rule: 'Fill in the form for the request. find is text that the file holds.',
    examples: [
      ['Übersetze die Kommentare ins Französische', { what: 'comments', find: [], in: [], language: 'French' }],
      ['Make the docstring of load say that it blocks', { what: 'docstrings', find: [], in: ['load'], language: '' }],
      ['Translate this page into Dutch, keep the links', { what: 'text', find: [], in: [], language: 'Dutch' }],
      ['Fix "teh" in comments and docstrings', { what: 'both', find: ['teh'], in: [], language: '' }],
      ['Put the messages of raise Error in Polish', { what: 'strings', find: ['raise'], in: [], language: 'Polish' }],
    ],
  },

  insert: {
    rule: 'Fill in the form for the request. text is what to add, if the request spells it out.',
    examples: [
      ['Start each file with // (c) Acme', { where: 'top', find: [], in: [], text: '// (c) Acme' }],
      ['Importiere re', { where: 'imports', find: [], in: [], text: 'import re' }],
      ['Put @cached on load and save', { where: 'before', find: [], in: ['load', 'save'], text: '@cached' }],
      ['Log the result after each db.run call', { where: 'after', find: ['db.run'], in: [], text: '' }],
      ['Make check() the first line of main', { where: 'body', find: [], in: ['main'], text: 'check()' }],
    ],
  },

  change: {
    rule: 'Fill in the form for the request. old is short text that the code holds now. new is given only if the request spells it out.',
    examples: [
      [
        'Use x.size instead of len(x), whatever x is',
        { swaps: [{ old: 'len(x)', new: 'x.size' }], in: [], span: 'line' },
      ],
      [
        'Add timeout=5 to each get and put call in load',
        {
          swaps: [
            { old: 'get(', new: '' },
            { old: 'put(', new: '' },
          ],
          in: ['load'],
          span: 'line',
        },
      ],
      ['Mach aus den while-Schleifen Rekursion', { swaps: [{ old: 'while', new: '' }], in: [], span: 'block' }],
      [
        'net/legacy is gone. Take net.Dial in place of the legacy function of that name, and test with n > 0 rather than n != 0.',
        {
          swaps: [
            { old: 'legacy.Dial', new: 'net.Dial' },
            { old: 'n != 0', new: 'n > 0' },
          ],
          in: [],
          span: 'line',
        },
      ],
      ['Turn the + concatenation into templates', { swaps: [{ old: '+', new: '' }], in: [], span: 'line' }],
      ['Raise `RETRIES` to 4', { swaps: [{ old: 'RETRIES', new: '' }], in: [], span: 'line' }],
      [
        'warn heißt jetzt warning, und statt Db::V1 nimm V2',
        {
          swaps: [
            { old: 'warn', new: 'warning' },
            { old: 'Db::V1', new: 'Db::V2' },
          ],
          in: [],
          span: 'line',
        },
      ],
      ['Make save return early when empty', { swaps: [], in: ['save'], span: 'block' }],
    ],
  },

  spacing: {
    rule: 'Fill in the form for the request.',
    examples: [
      ['Indent with tabs', { what: 'tabs' }],
      ['Put a space after commas', { what: 'other' }],
      ['Keine Leerzeichen am Zeilenende', { what: 'trailing' }],
    ],
  },
};

export const IMPORTS_LESSON: Lesson<{ imports: 'remove' | 'keep' | 'not mentioned' }> = {
  rule: 'What does the request say about imports that are no longer used?',
  examples: [
    ['Delete the alert calls', { imports: 'not mentioned' }],
    ['Nimm pathlib statt os, und räum die Imports auf', { imports: 'remove' }],
    ['Drop the log calls, but leave the import', { imports: 'keep' }],
    ['No more trace calls, nor the line that loads trace', { imports: 'remove' }],
    ['Turn the loops into maps, and change nothing else', { imports: 'not mentioned' }],
  ],
};

export const ADDITION_LESSON: Lesson<{ adds: 'code' | 'comment' }> = {
  rule: 'What does the request add to each function?',
  examples: [
    ['Start each handler by logging its name', { adds: 'code' }],
    ['Schreib über jede Funktion, was sie tut', { adds: 'comment' }],
    ['Put a // line before load that explains it', { adds: 'comment' }],
    ['Check the arguments in save', { adds: 'code' }],
  ],
};

export const CLAUSE_LESSON: Lesson<{ wants: 'change' | 'keep' }> = {
  rule: 'You get a part of a request to edit code. Say whether it wants something changed or kept.',
  examples: [
    ['open stays as it is', { wants: 'keep' }],
    ['Only in parse', { wants: 'change' }],
    ['aber nicht in init', { wants: 'keep' }],
    ['run and stop', { wants: 'change' }],
    ['Skip main and the like', { wants: 'keep' }],
    ["Don't touch warn", { wants: 'keep' }],
    ['Update its callers in load too', { wants: 'change' }],
    ['util.py depends on it', { wants: 'keep' }],
    ['and in main.py', { wants: 'change' }],
    ['save is for later', { wants: 'keep' }],
  ],
};

/** Asked of a whole request, a model misses most conditions. It can copy them out, and then judge those few words. */
export const CONDITION_LESSON: Lesson<{ only: string }> = {
  rule: 'The request replaces code. If it replaces only some occurrences, copy the words that say which. If it replaces all, leave it empty.',
  examples: [
    ['len is deprecated. Use x.size for len(x), whatever x is, and fix the imports.', { only: '' }],
    ['Use get for fetch if the result is unused', { only: 'if the result is unused' }],
    ['Ersetze warn durch warning, sonst nichts ändern', { only: '' }],
    ['map statt each, aber nicht in Tests', { only: 'nicht in Tests' }],
    ['Wherever open is called, call create, since they are the same now', { only: '' }],
    [
      'Empty Array() calls in constructors should be List(). Keep the style.',
      { only: 'Empty Array() calls in constructors' },
    ],
  ],
};

export const REACH_LESSON: Lesson<{ means: 'all' | 'some' }> = {
  rule: 'You get a part of a request to replace code. Say whether it means all occurrences, or only some that meet a condition.',
  examples: [
    ['if the result is unused', { means: 'some' }],
    ['every call of len', { means: 'all' }],
    ['nicht in Tests', { means: 'some' }],
    ['open becomes create in this project', { means: 'all' }],
    ['Empty Array() calls', { means: 'some' }],
    ['Ersetze warn überall durch warning', { means: 'all' }],
    ['get calls in constructors', { means: 'some' }],
    ['in the given modules', { means: 'all' }],
  ],
};
