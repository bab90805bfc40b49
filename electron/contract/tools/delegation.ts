import * as z from 'zod';
import { filledText } from '../commands/tasks.ts';
import { stringsParameter } from '../sprawl.ts';
import { TASK_STATUSES } from '../task.ts';
import { backend, count, filesParameter, objectParameter, offset, samplingParameters, task_id, tool } from './tool.ts';

const promptParameters = {
  prompt: filledText,
  files: filesParameter.optional(),
  schema: objectParameter.optional(),
  output_path: filledText.optional(),
  system_prompt: z.string().optional(),
  backend,
  ...samplingParameters,
};

export const delegationTools = {
  delegate_task: tool(
    'Run one prompt on a free local model. Saves your tokens when input or output is long: pass files ' +
      '(paths, globs, path:10-80, scratch:KEY, task:ID) without reading them, and output_path to save the reply ' +
      'to a file. schema (JSON Schema) forces JSON. Good for summaries, extraction, boilerplate. ' +
      'Not for short input, text you already read, or hard reasoning.',
    promptParameters,
    { alwaysLoad: true },
  ),
  spawn_task: tool('delegate_task in the background: returns a task id. For batches.', promptParameters),
  spawn_agent_task: tool(
    'A local agent searches, reads and edits the workspace (undoable), then reports. Returns a task id. For when you cannot name the files.',
    {
      prompt: filledText,
      system_prompt: z.string().optional(),
      backend,
      mcp_servers: stringsParameter,
      read_only: z.boolean().optional(),
      max_iterations: z.number().transform(Math.trunc).optional(),
      ...samplingParameters,
    },
  ),
  wait_task: tool(
    'Wait for a task and get its result.',
    { task_id, timeout_seconds: z.number().nonnegative().optional() },
    { readOnly: true, alwaysLoad: true },
  ),
  cancel_task: tool('Stop a task.', { task_id }),
  task_status: tool("A task's state and, once finished, its result. Does not wait.", { task_id }, { readOnly: true }),
  list_tasks: tool(
    'Tasks, newest first, with the start of each result.',
    { status: z.enum(TASK_STATUSES).optional(), offset },
    { readOnly: true },
  ),
  compact_context: tool(
    'Summarise text of any length on a local model, keeping facts, figures, paths and decisions. ' +
      'Pass files and not text where you can: pasted text costs you what it would save.',
    {
      text: z.string().optional(),
      files: filesParameter.optional(),
      target_tokens: count.default(500),
      preserve_instructions: z.string().optional().describe('What the summary must keep'),
      backend,
    },
    { readOnly: true },
  ),
  read_result: tool(
    'Read on in a result that was too long to return whole.',
    { result_id: z.string(), offset },
    { readOnly: true },
  ),
  estimate_tokens: tool('A rough token count of text. No model call.', { text: z.string() }, { readOnly: true }),
  classify_task_risk: tool(
    'Whether a task is too risky for a small model, judged from its wording. No model call.',
    { description: z.string() },
    { readOnly: true },
  ),
};
