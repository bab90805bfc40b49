import { BadReply } from '../../../hosts/bad-reply.ts';
import { taught, type Lesson } from '../../../inference/lesson.ts';
import { estimateTokens } from '../../../workspace/reading/tokens.ts';
import type { Ask } from '../model.ts';
import { commandOf, type Command } from './command.ts';

const SPARE_TOKENS = 200;

/** Given a form, a small model fills every field, whether the request speaks of it or not. In its own words it adds little. */
const LESSON: Lesson<string> = {
  rule: 'Restate the request as commands in English, one on each line. Copy names and code exactly. Leave out reasons and matters of style.',
  examples: [
    [
      'The helper getUser has a bad name. Call it fetchUser, also in its comment and its callers. getUsers stays.',
      'rename function `getUser` to `fetchUser`\nkeep `getUsers`',
    ],
    [
      'The linter misses a JSDoc on each exported class. Mend that, one sentence is enough.',
      'add comments to public classes',
    ],
    [
      'Nothing uses old_sum any more. Delete it, with the imports that are left over.',
      'remove definition `old_sum`\nremove unused imports',
    ],
    [
      'len is out. Use x.size for len(x), whatever x is, and drop the import of len.',
      'replace `len(x)` with `x.size`\nremove import `len`',
    ],
    [
      'Kürzere Namen in parse(): var number -> n, und der Parameter source wird s.',
      'rename variable `number` to `n` in `parse`\nrename parameter `source` to `s` in `parse`',
    ],
    [
      'load takes a string path and gives a list. Say so in its signature, and annotate save too.',
      'add types to `load`, `save`',
    ],
    [
      'Our readers are Dutch, so the comments and docstrings should be too. Keep the header.',
      'translate comments and docstrings into Dutch\nkeep header',
    ],
    ['Schreib Docstrings für open und close, so wie bei read.', 'add comments to `open`, `close`'],
    [
      'We have a debugger now. Get rid of the alert(...) calls and the FIXME comment in load. The confirm calls stay.',
      'remove call `alert`\nremove comment `FIXME` in `load`\nkeep `confirm`',
    ],
    ['Pass timeout=5 to each get call', 'rewrite each `get` call'],
    [
      'Put a /// line above each method of Cache whose name starts with on_. Skip on_exit.',
      'add comments to methods `on_*` of `Cache`\nkeep `on_exit`',
    ],
    ['Put @cached on load', 'insert `@cached` before `load`'],
    [
      'Take the option loud out of run and its calls, and the @Slow marks too',
      'remove parameter `loud` of `run`\nremove line `@Slow`',
    ],
    ['Ajoute les types de retour aux méthodes privées', 'add return types to private methods'],
    ['Loops are out of fashion. Use recursion, and make sure that it still compiles.', 'rewrite each loop'],
    ['Delete the function that parses dates', 'remove function that parses dates'],
    ['There is a "teh" in the comments', 'fix spelling `teh` in comments'],
  ],
};

/** What an instruction in any language asks for and spares, as short commands that code can read. */
export async function restated(ask: Ask, instruction: string): Promise<Command[]> {
  const maxTokens = SPARE_TOKENS + 2 * estimateTokens(instruction);
  const reply = await ask({ messages: taught(LESSON, instruction), maxTokens }).catch((error: unknown) => {
    // By the time that a model repeats itself, it has said all.
    if (error instanceof BadReply && error.flaw === 'looping') return error.partial.replace(/.*$/, '');
    throw error;
  });
  const lines = reply
    .replace(/,? (?:except(?: for)?|but not|excluding) /g, '\nkeep ')
    .split('\n')
    .map((line) => line.replace(/^\s*(?:[-*]|\d+\.) /, '').trim());
  return [...new Set(lines)].filter((line) => /\p{L}/u.test(line)).map((line) => commandOf(line, instruction));
}
