import type { Kind, StepOf } from './step.ts';

/** A small model follows examples better than rules. */
export interface Lesson<Form> {
  rule: string;
  examples: [request: string, form: Form][];
}

/** The kinds of step, in the words by which a model tells them apart best. */
export const ACTIONS = {
  replace: 'change',
  rename: 'rename',
  remove: 'remove',
  translate: 'reword',
  'add docstrings': 'document',
  'add type hints': 'types',
  'add line': 'insert',
  'fix spelling': 'reword',
  'fix whitespace': 'spacing',
} as const satisfies Record<string, Kind>;

export type Action = keyof typeof ACTIONS;

export const ACTION_LESSON: Lesson<{ does: Action; also: Action | 'nothing' }> = {
  rule: `Say what the request does: ${Object.keys(ACTIONS).join(', ')}.`,
  examples: [
    ['len is out. Use x.size for len(x), and drop the import', { does: 'replace', also: 'remove' }],
    ['Call getUser fetchUser from now on, and update its docs', { does: 'rename', also: 'nothing' }],
    ['Nothing needs the option loud. Take it out', { does: 'remove', also: 'nothing' }],
    ['Give each class a doc comment', { does: 'add docstrings', also: 'nothing' }],
    ['Add timeout=5 to each get call', { does: 'replace', also: 'nothing' }],
    ['Put @cached on load', { does: 'add line', also: 'nothing' }],
    ['Mach aus den Schleifen Rekursion', { does: 'replace', also: 'nothing' }],
    ['Run the tests on Node 22', { does: 'replace', also: 'nothing' }],
  ],
};

export const STEP_LESSONS: { [Own in Kind]: Lesson<Omit<StepOf<Own>, 'kind'>> } = {
  rename: {
    rule: 'Fill in the form for the request.',
    examples: [
      [
        'Call getUser fetchUser from now on, also where it is imported',
        { names: [{ old: 'getUser', new: 'fetchUser' }], what: 'function', in: [], except: [] },
      ],
      [
        'In parse(), die Variable n soll count heißen. m bleibt.',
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
        'Get rid of the alert() calls and their import, keep confirm',
        {
          targets: [
            { what: 'call', find: 'alert' },
            { what: 'import', find: 'alert' },
          ],
          in: [],
          if: '',
        },
      ],
      ['Lösche den FIXME-Kommentar in load', { targets: [{ what: 'comment', find: 'FIXME' }], in: ['load'], if: '' }],
      ['Drop commented-out code', { targets: [{ what: 'comment', find: '' }], in: [], if: 'commented-out code' }],
      ['Function old_sum is dead, delete it', { targets: [{ what: 'definition', find: 'old_sum' }], in: [], if: '' }],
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
      ['Remove the final keyword', { targets: [{ what: 'part', find: 'final' }], in: [], if: '' }],
    ],
  },

  document: {
    rule: 'Fill in the form for the request. in has the names that it gives.',
    examples: [
      ['Give each exported type and function a doc comment', { what: ['class', 'function'], public: true, in: [] }],
      ['Schreib Docstrings für load und save', { what: ['function'], public: false, in: ['load', 'save'] }],
      ['Document the methods that lack it', { what: ['method'], public: false, in: [] }],
    ],
  },

  types: {
    rule: 'Fill in the form for the request. in has the names that it gives.',
    examples: [
      ['Add type hints to load and save', { what: 'all', public: false, in: ['load', 'save'] }],
      ['Gib öffentlichen Funktionen einen Rückgabetyp', { what: 'returns', public: true, in: [] }],
      ['Annotate every function', { what: 'all', public: false, in: [] }],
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
    rule: 'Fill in the form for the request. find is short text that the old code holds.',
    examples: [
      ['Use x.size instead of len(x)', { find: ['len('], in: [], span: 'line' }],
      [
        'Add timeout=5 to each http.get and http.put call in load',
        { find: ['http.get', 'http.put'], in: ['load'], span: 'line' },
      ],
      ['Write k in d for d.has_key(k), whatever d is', { find: ['.has_key('], in: [], span: 'line' }],
      ['Mach aus den while-Schleifen Rekursion', { find: ['while'], in: [], span: 'block' }],
      ['Raise RETRIES from 2 to 4', { find: ['RETRIES'], in: [], span: 'line' }],
      ['Compare strictly, e.g. a != b becomes a !== b', { find: ['==', '!='], in: [], span: 'line' }],
      ['Make save return early when empty', { find: [], in: ['save'], span: 'block' }],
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
