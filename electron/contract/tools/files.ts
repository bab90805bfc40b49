import * as z from 'zod';
import { filledText } from '../commands/tasks.ts';
import { backend, filesParameter, objectParameter, task_id, tool } from './tool.ts';

export const fileTools = {
  ask_files: tool(
    'Ask about files or logs of any size (also PDF, Word, images) without reading them: a free local model reads ' +
      'them all and you get a short answer with checked path:line quotes. per_file: one answer each. ' +
      'schema: extract or classify, into output_path (.json, .jsonl, .csv). Not when grep or one short file will do.',
    {
      question: filledText,
      files: filesParameter,
      per_file: z.boolean().optional(),
      schema: objectParameter.optional(),
      output_path: filledText.optional(),
      backend,
      confirm: z.boolean().optional(),
      max_minutes: z.number().positive().optional(),
    },
    { alwaysLoad: true },
  ),
  edit_files: tool(
    'Have a local model make one simple, precise change in many files (paths, globs), without your reading them. ' +
      'Edits are parse-checked and undoable. check: a command such as npm test; what breaks it is rolled back. ' +
      'apply false: only propose. Not for one small edit or subtle logic.',
    {
      instruction: filledText,
      files: filesParameter,
      check: filledText.optional(),
      apply: z.boolean().optional(),
      backend,
    },
    { alwaysLoad: true },
  ),
  apply_task: tool('Write the changes that edit_files proposed with apply false.', { task_id }),
  undo_task: tool('Restore the files that a task wrote.', { task_id }),
};
