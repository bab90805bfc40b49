import * as z from 'zod';
import { backend, filledText, patternParameter, someFiles } from '../../../contract/parameters.ts';
import { operationsUsing } from '../../operations/operation.ts';
import { answerOf } from '../../operations/task-results.ts';
import type { TaskDeps } from '../../tasks/deps.ts';
import { withPicked } from '../../tasks/picked-files.ts';
import { prepareEdit } from './edit.ts';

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
      'Make one precise change in many files (paths, globs) unread: rename, remove, document, translate, swap an API. ' +
      'Checked, undoable. match: regex of the lines. check: a command such as npm test; what breaks it is rolled back. ' +
      'apply false: only propose. Not for one small edit or subtle logic.',
    alwaysLoad: true,
    input: {
      instruction: filledText.max(4000),
      files: someFiles,
      match: patternParameter,
      only: z.enum(['comments']).optional(),
      must_not_remain: patternParameter,
      check: filledText.optional(),
      apply: z.boolean().optional(),
      backend,
    },
    run: ({ apply = true, match, must_not_remain, ...input }, call) =>
      call.tasks.start(call.caller, () =>
        prepareEdit(
          call,
          { ...input, apply, match: match || undefined, mustNotRemain: must_not_remain || undefined },
          call.caller,
        ),
      ),
    answer: answerOf,
  }),
};
