import type { Caller } from '../../../contract/caller.ts';
import { HomeswarmError } from '../../../contract/errors.ts';
import { parseJson } from '../../../contract/json.ts';
import type { Sampling } from '../../../contract/parameters.ts';
import type { JsonSchema, Message } from '../../hosts/driver.ts';
import { checkLineNumbers } from '../../inference/evidence/line-numbers.ts';
import { refuseBadSchema, schemaInstruction } from '../../inference/replies/schema.ts';
import { messageAbout } from '../../inference/shared-text.ts';
import { TooLong } from '../../inference/sizing.ts';
import type { ActiveTask } from '../../tasks/active-task.ts';
import { costOfReading, costOfRetyping, NO_CREDIT, withWriting, type Credit } from '../../tasks/cost-alone.ts';
import type { TaskDeps } from '../../tasks/deps.ts';
import { planOutput, replacedBy, type Output } from '../../tasks/output.ts';
import { namesOf } from '../../tasks/subject.ts';
import type { Outcome, Prepared } from '../../tasks/tasks.ts';
import { planCheck } from '../../tasks/writing/check.ts';
import { gather, type Gathered } from '../../workspace/reading/inputs.ts';
import type { Passage } from '../../workspace/reading/passage.ts';
import { runsProgram } from '../../workspace/reading/references.ts';
import { isOwnInput, ReplyFile, type FileJob } from './reply-file.ts';

// What goes to a file is usually long, and costs the caller nothing.
const FILE_REPLY_TOKENS = 4096;
const USUAL_BYTES_PER_TOKEN = 4;
const MOST_BYTES_PER_TOKEN = 16;

interface Prompt extends Sampling {
  prompt: string;
  systemPrompt?: string;
  backend?: string;
  files: string[];
  schema?: JsonSchema;
  outputPath?: string;
  check?: string;
}

/** Files are read when the task is submitted, so it answers about what the caller saw. */
export interface PromptInput extends FileJob {
  output?: Output;
  unread?: string[];
  notes: string[];
  /** What reading the files would have cost the caller. */
  reading?: Credit;
  /** What the line numbers of a reply to the caller are held to. */
  passages?: Passage[];
}

/** Everything that can be refused is refused here, before the caller is given a task to wait for. */
export async function preparePrompt(deps: TaskDeps, given: Prompt, caller: Caller): Promise<Prepared<PromptInput>> {
  const { prompt, systemPrompt, files, outputPath, check: command, ...settings } = given;
  if (command && outputPath === undefined)
    throw new HomeswarmError('invalid', 'check tests a written file. Give output_path, or leave out check.');
  const output = outputPath === undefined ? undefined : planOutput(deps.grants.workspaceOf(caller), outputPath);
  const check = command ? planCheck(deps, command, caller, output!.path) : undefined;
  if (given.schema) await refuseBadSchema(given.schema);
  if (files.some(runsProgram)) deps.modelCalls.warmUp(given);
  const gathered = files.length > 0 ? await gatherIfItCanFit(deps, given, caller) : undefined;
  const editing = output && gathered && isOwnInput(output, gathered.sources) ? prompt : undefined;

  const content = [prompt, given.schema && schemaInstruction(given.schema)].filter(Boolean).join('\n\n');
  const messages: Message[] = [
    ...(systemPrompt ? [{ role: 'system' as const, content: systemPrompt }] : []),
    gathered?.text
      ? messageAbout(gathered.text, content, gathered.images)
      : { role: 'user', content, images: gathered?.images },
  ];
  const request = { ...settings, messages, expectedTokens: output && FILE_REPLY_TOKENS };
  const backend = await deps.backends.choose(deps.modelCalls.requirementsFor(request));
  if (gathered?.images && !backend.model.abilities.includes('vision')) {
    throw new HomeswarmError(
      'invalid',
      `${backend.name} cannot see images. Name a backend that can, or leave them out.`,
    );
  }
  await deps.sizing.measure(backend, messages);
  const passages = output ? undefined : gathered?.passages.filter(({ image }) => !image);
  return {
    kind: 'prompt',
    title: prompt,
    backend: backend.name,
    subject: { files: [...namesOf(gathered?.sources ?? []), ...(outputPath ? [outputPath] : [])] },
    input: {
      request,
      output,
      check,
      editing,
      unread: gathered?.unread,
      notes: gathered?.notes ?? [],
      reading: gathered && costOfReading(gathered.sources, gathered.passages),
      passages,
    },
  };
}

export async function runPrompt(
  deps: TaskDeps,
  { output, unread, notes, reading = NO_CREDIT, passages, ...job }: PromptInput,
  task: ActiveTask,
): Promise<Outcome> {
  task.omit({ unread, notes });
  if (output) {
    const file = await replacedBy(deps, task, output);
    if (job.editing && file.baseHash !== output.baseHash)
      task.note(
        `The model was shown ${file.label} as the first task found it, so this proposal lacks any later change.`,
      );
    const { receipt, content } = await new ReplyFile(deps, task, file, job).write();
    const change = job.editing ? task.record.changes?.[0] : undefined;
    const whole = withWriting(reading, content);
    // To change a file, the caller would not have typed all of it again.
    const tokens = Math.min(whole.tokens, change ? reading.tokens + costOfRetyping(change) : Infinity);
    task.earn({ ...whole, tokens }, [job.request.messages, output.path]);
    return { result: receipt };
  }
  const { text } = await deps.modelCalls.complete({ ...job.request, live: true }, task);
  if (passages && parseJson(text) === undefined) task.note(...checkLineNumbers(text, passages));
  task.earn(withWriting(reading, text), job.request.messages);
  return { result: text };
}

/** Refuses by size alone what no backend could hold, so that a huge file is never read. */
function gatherIfItCanFit(
  deps: TaskDeps,
  { files, backend: name, outputPath }: Prompt,
  caller: Caller,
): Promise<Gathered> {
  const checkSize = (bytes: number): void => {
    const usable = deps.backends.matching(name).filter((backend) => !deps.backends.problemWith(backend));
    const [largest] = usable.sort((a, b) => b.model.context - a.model.context);
    if (largest && !largest.model.contextAssumed && bytes > MOST_BYTES_PER_TOKEN * largest.model.context) {
      throw new TooLong(largest, bytes / USUAL_BYTES_PER_TOKEN);
    }
  };
  return gather(files, deps.grants.workspaceOf(caller), deps.stored, { checkSize, outputPath });
}
