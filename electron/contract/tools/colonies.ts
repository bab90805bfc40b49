import * as z from 'zod';
import { filledText } from '../commands/tasks.ts';
import { backend, tool } from './tool.ts';

// Schemas are shared between parameters, because the bridge builds each one whenever it starts.
const text = z.string();
const optionalText = text.default('');
const [yes, no] = [z.boolean().default(true), z.boolean().default(false)];
const integer = z.int();
const four = integer.default(4);
const language = text.default('python');
const minutes = z.number().nonnegative().optional();
/** Listed as a string that holds JSON. A real array is taken too. */
const list = z.preprocess((value) => (Array.isArray(value) ? JSON.stringify(value) : value), text);
const run = { backend, max_minutes: minutes };
const readOnly = { readOnly: true };

/** The tools that run as tasks. */
export const swarmTools = {
  deploy_swarm: tool('Have a colony answer short prompts in parallel. tasks: [{prompt, context?}].', {
    colony_id: text,
    tasks: list,
    ...run,
  }),
  quick_swarm: tool('Answer short prompts in parallel in a new colony. tasks: [{prompt, context?}].', {
    tasks: list,
    colony_type: text.default('fast'),
    ...run,
  }),
  code_review_swarm: tool(
    'Review code of any size for security, performance, style and refactoring, with checked path:line quotes. ' +
      'Give filepath (a file, folder or glob) and not code where you can.',
    { code: optionalText, filepath: optionalText, ...run },
    readOnly,
  ),
  code_gen_swarm: tool(
    'Generate code, then its tests, docs and examples. Code is parsed, not run. Writes nothing.',
    { spec: filledText, language, ...run },
    readOnly,
  ),
  file_swarm: tool(
    'Workspace file operations, in order and undoable. operations: [{action: read|write|append|exists|delete, path, content?}].',
    { operations: list },
  ),
  exec_swarm: tool('Run commands that the user has allowed, 8 at once, without a shell. commands: string[].', {
    commands: list,
  }),
  api_swarm: tool(
    'HTTP requests to hosts that the user has allowed, 10 at once. requests: [{url, method?, headers?, body?}].',
    { requests: list },
  ),
  kmkb_swarm: tool(
    "Ask the knowledge base, or else the workspace's documents, with sources. queries: string[] or one topic.",
    { queries: list, synthesize: yes, ...run },
    readOnly,
  ),
  tool_swarm: tool(
    'Tool-using agents in parallel; only workers write, run and fetch. tasks: [{prompt, context?} or {path, content}]. deep: more steps.',
    { tasks: list, colony_type: text.default('hybrid'), deep: no, synthesize: no, ...run },
  ),
  system_health_swarm: tool(
    'Measure CPU, memory, disks, processes and model hosts. The verdict comes from thresholds.',
    { synthesize: yes, ...run },
    readOnly,
  ),
  recon_swarm: tool(
    'Survey a project folder: its type, sizes, main files and README. deep: also its manifests and docs.',
    { target_path: filledText, deep: no, synthesize: yes, ...run },
    readOnly,
  ),
  deep_analysis_swarm: tool(
    "Measure a folder's sizes, caches and clean-up candidates. analysis_type: full, redundant, sizes or cleanup.",
    { target_path: filledText, analysis_type: text.default('full'), synthesize: yes, ...run },
    readOnly,
  ),
  worker_task: tool('One agent that can read and write files, and run and fetch what the user has allowed.', {
    task: filledText,
    context: optionalText,
    ...run,
  }),
  heavy_write: tool('Write text to a workspace file, with no model. Undoable.', { path: filledText, content: text }),
  synthesize: tool(
    'Merge the results of a swarm into one summary. results: [{answer | response | result}].',
    { results: list, context: optionalText, ...run },
    readOnly,
  ),
  chunked_write: tool(
    'Plan a long document, write its 2-10 sections in parallel and save it. doc_type: markdown, text or code.',
    {
      output_path: filledText,
      spec: filledText,
      num_sections: integer.default(5),
      doc_type: text.default('markdown'),
      ...run,
    },
  ),
  chunked_code_gen: tool('Plan a source file, write its 2-8 functions in parallel, parse it and save it.', {
    output_path: filledText,
    spec: filledText,
    language,
    num_functions: four,
    ...run,
  }),
  chunked_analysis: tool(
    'Answer a question about a file, folder, glob or text of any size from 2-6 perspectives, with checked quotes.',
    { target: filledText, question: filledText, num_perspectives: four, ...run },
    readOnly,
  ),
};

export type SwarmToolName = keyof typeof swarmTools;

export const colonyTools = {
  spawn_colony: tool('Make a colony. colony_type: standard, fast, heavy or hybrid.', {
    colony_type: text.default('standard'),
  }),
  list_colonies: tool('List the colonies.', {}, readOnly),
  colony_status: tool("A colony's members and their work.", { colony_id: text }, readOnly),
  quick_colony: tool('Whether swarms can run now, and why not.', {}, readOnly),
  farm_stats: tool('Totals, measured speed-ups and the model of each role.', {}, readOnly),
  dissolve_colony: tool('Remove a colony.', { colony_id: text }),
  cleanup_idle: tool('Remove the colonies that have done nothing, or nothing for idle_minutes (60).', {
    idle_minutes: minutes,
  }),
  ...swarmTools,
};
