import * as z from 'zod';
import { command } from '../command.ts';
import { LIMITS } from '../limits.ts';
import { TASK_STATUSES, type Task, type TaskSummary, type TaskUpdate } from '../task.ts';

export const filledText = z.string().regex(/\S/, 'must not be empty');
export const references = z.array(filledText.max(LIMITS.pathLength)).max(LIMITS.references);
export const jsonSchema = z.record(z.string(), z.unknown());

export const sampling = {
  maxTokens: z.int().positive().optional(),
  temperature: z.number().min(0).max(2).optional(),
  topP: z.number().min(0).max(1).optional(),
};

const id = z.string();

/** Commands that start a task store it, then answer at once. `tasks.wait` follows it. */
export const taskCommands = {
  'tasks.prompt': command<TaskSummary>()({
    prompt: filledText,
    systemPrompt: z.string().optional(),
    backend: z.string().optional(),
    files: references.default([]),
    schema: jsonSchema.optional(),
    outputPath: filledText.optional(),
    ...sampling,
  }),
  'tasks.compact': command<TaskSummary>()({
    text: z.string().default(''),
    files: references.default([]),
    targetTokens: z.int().positive().default(500),
    preserve: z.string().optional(),
    backend: z.string().optional(),
  }),
  'tasks.ask': command<TaskSummary>()({
    question: filledText.max(4000),
    files: references.min(1),
    perFile: z.boolean().default(false),
    schema: jsonSchema.optional(),
    outputPath: filledText.optional(),
    backend: z.string().optional(),
    /** Run it whole, however long that takes. */
    confirm: z.boolean().default(false),
    /** Read only the best-matching parts that fit in this time. */
    maxMinutes: z.number().positive().optional(),
  }),
  'tasks.edit': command<TaskSummary>()({
    instruction: filledText.max(4000),
    files: references.min(1),
    check: filledText.optional(),
    apply: z.boolean().default(true),
    backend: z.string().optional(),
  }),
  'tasks.agent': command<TaskSummary>()({
    prompt: filledText,
    systemPrompt: z.string().optional(),
    backend: z.string().optional(),
    /** Only the tools of these MCP servers. Without any: the built-in tools and those of every server. */
    servers: z.array(z.string()).max(100).default([]),
    /** More servers, from a drop-in's config file. Their JSON is sealed, since it is stored and may hold keys. */
    sealedServers: z.string().optional(),
    readOnly: z.boolean().default(false),
    maxIterations: z.int().positive().max(200).default(8),
    ...sampling,
  }),
  'tasks.get': command<Task>()({ id }),
  /** What the task was asked to do, as it was stored. */
  'tasks.input': command<unknown>()({ id }),
  /** Answers when the task ends or `seconds` pass. An `owner` cancels the task by cancelling the call. */
  'tasks.wait': command<Task, TaskUpdate>()({
    id,
    seconds: z.number().nonnegative().optional(),
    owner: z.boolean().default(false),
  }),
  /** Newest first. */
  'tasks.list': command<{ tasks: TaskSummary[]; total: number }>()({
    status: z.enum(TASK_STATUSES).optional(),
    search: z.string().optional(),
    offset: z.int().nonnegative().default(0),
    limit: z.int().positive().max(1000).default(100),
  }),
  'tasks.cancel': command()({ id }),
  /** Runs a finished task's input again, as a new task. */
  'tasks.retry': command<TaskSummary>()({ id }),
  /** Writes the changes that a task proposed, and answers with their paths. */
  'tasks.apply': command<string[]>()({ id }),
  /** Restores every file that a task wrote, and answers with their paths. */
  'tasks.undo': command<string[]>()({ id }),
};
