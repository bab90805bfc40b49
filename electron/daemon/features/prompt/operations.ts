import * as z from 'zod';
import {
  backend,
  count,
  filesParameter,
  filledText,
  objectParameter,
  samplingOf,
  samplingParameters,
} from '../../../contract/parameters.ts';
import type { TaskSummary } from '../../../contract/task.ts';
import { operationsUsing, type Strict, type ToolCall } from '../../operations/operation.ts';
import { answerOf } from '../../operations/task-results.ts';
import type { TaskDeps } from '../../tasks/deps.ts';
import { startReading } from '../../tasks/reading-tasks.ts';
import { prepareCompact } from './compact.ts';
import { preparePrompt } from './prompt.ts';
import { classifyRisk } from './risk.ts';

const { tool } = operationsUsing<TaskDeps>();

const promptParameters = {
  prompt: filledText,
  files: filesParameter.optional(),
  schema: objectParameter.optional(),
  output_path: filledText.optional(),
  check: filledText.optional(),
  system_prompt: z.string().optional(),
  backend,
  ...samplingParameters,
};

function startPrompt(
  input: z.output<Strict<typeof promptParameters>>,
  call: TaskDeps & ToolCall,
): Promise<TaskSummary> {
  const { prompt, files = [], schema, backend, check, output_path: outputPath, system_prompt: systemPrompt } = input;
  const given = { prompt, files, schema, backend, check, outputPath, systemPrompt, ...samplingOf(input) };
  return startReading(call, preparePrompt, given);
}

export const promptTools = {
  delegate_task: tool({
    description:
      'Run one prompt on a free local model. Saves your tokens when input or output is long: pass files ' +
      '(paths, globs, path:10-80, task:ID, git:diff) without reading them, and output_path to save the reply ' +
      'to a file (check: a command that tests it). schema (JSON Schema) forces JSON. Good for summaries, extraction, boilerplate. ' +
      'Not for short input, text you already read, or hard reasoning.',
    alwaysLoad: true,
    input: promptParameters,
    run: startPrompt,
    answer: answerOf,
  }),
  spawn_task: tool({
    description: 'delegate_task in the background: returns a task id. For batches.',
    input: promptParameters,
    run: startPrompt,
    answer: ({ id }) => id,
  }),
  compact_context: tool({
    description:
      'Summarise text of any length on a local model, keeping facts, figures, paths and decisions. ' +
      'Pass files and not text where you can: pasted text costs you what it would save.',
    readOnly: true,
    input: {
      text: z.string().optional(),
      files: filesParameter.optional(),
      target_tokens: count.default(500),
      preserve_instructions: z.string().optional().describe('What the summary must keep'),
      backend,
    },
    run: ({ text = '', files = [], target_tokens: targetTokens, preserve_instructions: preserve, backend }, call) =>
      startReading(call, prepareCompact, { text, files, targetTokens, preserve, backend }),
    answer: answerOf,
  }),
  estimate_tokens: tool({
    description: 'A rough token count of text. No model call.',
    readOnly: true,
    input: { text: z.string() },
    run: ({ text }) => {
      const bytes = Buffer.byteLength(text);
      const estimate = `~${Math.max(Math.floor(bytes / 4), Math.min(bytes, 1))} tokens (heuristic estimate over ${bytes} chars)`;
      return { texts: bytes === text.length ? [estimate] : [estimate, 'The length is counted in UTF-8 bytes.'] };
    },
  }),
  classify_task_risk: tool({
    description: 'Whether a task is too risky for a small model, judged from its wording. No model call.',
    readOnly: true,
    input: { description: z.string() },
    run: ({ description }) => classifyRisk(description),
  }),
};
