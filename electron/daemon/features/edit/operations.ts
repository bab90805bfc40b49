import * as z from 'zod';
import { backend, filledText, patternParameter, someFiles } from '../../../contract/parameters.ts';
import { operationsUsing } from '../../operations/operation.ts';
import { answerOf } from '../../operations/task-results.ts';
import type { TaskDeps } from '../../tasks/deps.ts';
import { withPicked } from '../../tasks/picked-files.ts';
import { prepareEdit } from './edit.ts';
import { givenSteps, requestOf } from './plan/given.ts';

const { command, tool } = operationsUsing<TaskDeps>();

export const editCommands = {
  /** Proposes an edit to files that the user has picked in the window. */
  'window.edit': command(
    {
      instruction: filledText.max(4000),
      paths: someFiles,
      match: patternParameter,
      only: z.enum(['comments']).optional(),
      backend,
    },
    ({ paths, match, ...input }, call) => {
      const { caller, files } = withPicked(call.caller, paths);
      const given = { ...input, files, apply: false, match: match || undefined };
      return call.tasks.start(caller, () => prepareEdit(call, given, caller));
    },
  ),
};

export const editTools = {
  edit_files: tool({
    description:
      'Change many files (paths, globs) unread. Checked, undoable. match: regex of the lines. ' +
      'must_not_remain: regex of what must be gone. only comments: no code may change. ' +
      'check: a command such as npm test; what breaks it is rolled back. apply false: only propose. ' +
      'Not for one small edit or subtle logic. Give steps, run in order: a small model misreads an instruction. Exact:\n' +
      'rename find to, by scope (what: variable|function|method|field|class)\n' +
      'replace code (or what: comments|strings) find with to, in any spacing; $A is one expression or part of a string, $$$A any code; to "" deletes\n' +
      'remove what (definition|import|call|argument|comment|docstring|line) named find\n' +
      "insert the text in to; what: top|imports|end, or before|after a line with find, or body of function find. An import goes only where needed, joining its module's\n" +
      'types: parameter find (or return) gets type to\n' +
      'By the model, following instruction: document (what: function|class|field|constant|module), ' +
      'translate (comments|docstrings|strings, else all prose) to a language, and, often wrong, types without to, rewrite (line|block|comments) with find\n' +
      "A step's match limits it to those lines. in, except: names of functions or classes; except also private (document), strings, comments (rename).",
    alwaysLoad: true,
    input: {
      instruction: filledText.max(4000).optional(),
      steps: givenSteps.optional(),
      files: someFiles,
      match: patternParameter,
      only: z.enum(['comments']).optional(),
      must_not_remain: patternParameter,
      check: filledText.optional(),
      apply: z.boolean().optional(),
      backend,
    },
    run: ({ apply = true, match, must_not_remain, instruction, steps, ...input }, call) => {
      const guards = { match: match || undefined, mustNotRemain: must_not_remain || undefined };
      const given = { ...input, ...guards, ...requestOf(instruction, steps), apply };
      return call.tasks.start(call.caller, () => prepareEdit(call, given, call.caller));
    },
    answer: answerOf,
  }),
};
