import * as z from 'zod';
import { backend, filledText, someFiles } from '../../../contract/parameters.ts';
import { operationsUsing } from '../../operations/operation.ts';
import { answerOf } from '../../operations/task-results.ts';
import type { TaskDeps } from '../../tasks/deps.ts';
import { prepareEdit } from './edit.ts';

const { tool } = operationsUsing<TaskDeps>();

export const editTools = {
  edit_files: tool({
    description:
      'Have a local model make one simple, precise change in many files (paths, globs), without your reading them. ' +
      'Edits are parse-checked and undoable. check: a command such as npm test; what breaks it is rolled back. ' +
      'apply false: only propose. Not for one small edit or subtle logic.',
    alwaysLoad: true,
    input: {
      instruction: filledText.max(4000),
      files: someFiles,
      check: filledText.optional(),
      apply: z.boolean().optional(),
      backend,
    },
    run: ({ apply = true, ...input }, call) =>
      call.tasks.start(call.caller, () => prepareEdit(call, { ...input, apply }, call.caller)),
    answer: answerOf,
  }),
};
