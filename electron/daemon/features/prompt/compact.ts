import type { Caller } from '../../../contract/caller.ts';
import { HomeswarmError } from '../../../contract/errors.ts';
import { formatCount } from '../../../contract/text.ts';
import { condense, type Brief } from '../../inference/parts/summarise.ts';
import type { ActiveTask } from '../../tasks/active-task.ts';
import { costOfReading, NO_CREDIT, withWriting, type Credit } from '../../tasks/cost-alone.ts';
import type { TaskDeps } from '../../tasks/deps.ts';
import { namesOf } from '../../tasks/subject.ts';
import type { Outcome, Prepared } from '../../tasks/tasks.ts';
import { gather } from '../../workspace/reading/inputs.ts';
import { estimateTokens } from '../../workspace/reading/tokens.ts';

export interface CompactInput {
  text: string;
  brief: Brief;
  unread?: string[];
  notes: string[];
  /** What reading the files would have cost the caller. */
  reading?: Credit;
}

export async function prepareCompact(
  deps: TaskDeps,
  given: Brief & { text: string; files: string[] },
  caller: Caller,
): Promise<Prepared<CompactInput>> {
  const { text: inline, files, ...brief } = given;
  const gathered = await gather(files, deps.grants.workspaceOf(caller), deps.stored);
  if (gathered.images) throw new HomeswarmError('invalid', 'Images cannot be summarised here. Use ask_files for them.');
  const text = [gathered.text, inline].filter(Boolean).join('\n\n');
  if (text.trim() === '') throw new HomeswarmError('invalid', 'There is nothing to summarise. Give text or files.');
  const backend = await deps.backends.choose({ name: brief.backend });
  const title = `Summarise ${files.join(', ') || inline}`;
  return {
    kind: 'compact',
    title,
    backend: backend.name,
    subject: { files: namesOf(gathered.sources) },
    input: {
      text,
      brief,
      unread: gathered.unread,
      notes: gathered.notes,
      reading: costOfReading(gathered.sources, gathered.passages),
    },
  };
}

export async function runCompact(
  deps: TaskDeps,
  { text, brief, unread, notes, reading = NO_CREDIT }: CompactInput,
  task: ActiveTask,
): Promise<Outcome> {
  task.omit({ unread, notes });
  const result = await condense(deps, task, text, brief);
  const size = estimateTokens(result);
  if (size > 2 * brief.targetTokens)
    task.note(`The summary is about ${formatCount(size)} tokens, well over the target.`);
  task.earn(withWriting(reading, result), [text, brief]);
  return { result };
}
