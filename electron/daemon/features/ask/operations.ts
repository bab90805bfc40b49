import * as z from 'zod';
import { backend, filledText, objectParameter, patternParameter, someFiles } from '../../../contract/parameters.ts';
import { ASK_MODES } from '../../../contract/task.ts';
import { operationsUsing } from '../../operations/operation.ts';
import { answerOf } from '../../operations/task-results.ts';
import type { TaskDeps } from '../../tasks/deps.ts';
import { withPicked } from '../../tasks/picked-files.ts';
import { startReading } from '../../tasks/reading-tasks.ts';
import { prepareAsk } from './prepare.ts';

const { command, tool } = operationsUsing<TaskDeps>();

export const askCommands = {
  /** A question about files that the user has picked in the window. */
  'window.ask': command(
    {
      question: z.string().max(4000),
      paths: someFiles,
      mode: z.enum(ASK_MODES).optional(),
      match: patternParameter,
      perFile: z.boolean().default(false),
      schema: objectParameter.optional(),
      backend,
    },
    ({ paths, match, ...input }, call) => {
      const { caller, files } = withPicked(call.caller, paths);
      const given = { ...input, files, match: match || undefined, confirm: false };
      return call.tasks.start(caller, () => prepareAsk(call, given, caller));
    },
  ),
};

export const askTools = {
  ask_files: tool({
    description:
      'Search or ask about repos, logs, tables and documents of any size without reading them. files also takes git:diff, git:staged, run:COMMAND. ' +
      'mode find: ranked ' +
      'verbatim excerpts, in seconds. outline: symbols with lines. answer: a local model reads the best excerpts. ' +
      'count, list: exact, by code. match: a regex that lines must match. per_file: one answer each. ' +
      'schema: extract or classify, into output_path (.json, .jsonl, .csv). Not when grep or one short file will do.',
    alwaysLoad: true,
    input: {
      question: z.string().max(4000).optional(),
      files: someFiles,
      mode: z.enum(ASK_MODES).optional(),
      match: patternParameter,
      per_file: z.boolean().optional(),
      schema: objectParameter.optional(),
      output_path: filledText.optional(),
      backend,
      confirm: z.boolean().optional(),
      max_minutes: z.number().positive().optional(),
    },
    run: (
      {
        question = '',
        per_file: perFile = false,
        output_path: outputPath,
        max_minutes: maxMinutes,
        confirm = false,
        ...input
      },
      call,
    ) => startReading(call, prepareAsk, { ...input, question, perFile, outputPath, maxMinutes, confirm }),
    answer: answerOf,
  }),
};
