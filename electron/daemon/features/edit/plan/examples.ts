import type { Lesson } from '../../../inference/lesson.ts';
import type { FormOf, Kind } from './step.ts';

export const STEP_LESSONS: { [Own in Exclude<Kind, 'document' | 'types'>]: Lesson<FormOf<Own>> } = {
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

export const COMMENTS_LESSON: Lesson<{ comments: 'change' | 'keep' | 'not mentioned' }> = {
  rule: 'What does the request say about comments?',
  examples: [
    ['Call getUser fetchUser. getUsers stays as it is.', { comments: 'not mentioned' }],
    ['Nenne n count, auch in den Kommentaren', { comments: 'change' }],
    ['Rename on to bind, and leave the comments', { comments: 'keep' }],
    ['Rename size to limit. Change nothing else, and do not touch the tests.', { comments: 'not mentioned' }],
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
