import type { AgentStep, Citation, FileChange } from '../../contract/task.ts';
import { clip } from '../../contract/text.ts';
import { describeCitation } from '../inference/evidence/citations.ts';
import type { ActiveTask } from '../tasks/active-task.ts';
import { readSource } from '../workspace/reading/inputs.ts';
import type { Passage } from '../workspace/reading/passage.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { evidenceFor, unfoundedFigures } from './evidence.ts';
import { describeFailures, hasEffects } from './failures.ts';
import type { AgentState } from './state.ts';
import { sourcesOf } from './tools/reading-tools.ts';
import type { ToolContext } from './tools/tool.ts';

const NOTHING_SUCCEEDED =
  'No tool call of the agent succeeded, so its answer rests on nothing that it looked up or did.';
const ONLY_LISTED = 'UNCHECKED: the agent only listed files. Whatever it says of their contents is a guess.';
const MOST_FILES = 30;
const LARGEST_FILE_BYTES = 2 ** 20;

export interface CheckedReport {
  citations: Citation[];
  notes: string[];
}

/** What code could confirm of an agent's answer, and what the caller should doubt. */
export async function checkReport(
  answer: string,
  { prompt, workspace }: { prompt: string; workspace: Workspace },
  { steps, messages, hits = '', found = [] }: AgentState,
  context: ToolContext,
): Promise<CheckedReport> {
  if (found.length === 0 && steps.every(({ isError }) => isError)) return { citations: [], notes: [NOTHING_SUCCEEDED] };
  const opened = pathsRead(steps);
  const read = [...found.filter((path) => !opened.includes(path)), ...opened];
  const passages: Passage[] = [];
  for (const path of read.slice(-MOST_FILES)) {
    const [source] = await sourcesOf({ workspace }, path, context).catch(() => []);
    if (source && source.size <= LARGEST_FILE_BYTES)
      passages.push(
        ...(await readSource(source).then(
          (document) => document.passages,
          () => [],
        )),
      );
  }

  const notes = describeFailures(steps);
  // Steps keep only the start of a result, and messages only the latest results.
  const seen = [
    hits,
    ...steps.map(({ result }) => result),
    ...messages.flatMap(({ role, content }) => (role === 'assistant' ? [] : content)),
    ...passages.map(({ text }) => text),
  ];
  const figures = unfoundedFigures(answer, seen);
  if (figures.length > 0) notes.push(`UNCHECKED: nothing that the agent read holds ${figures.slice(0, 5).join(', ')}.`);
  const { citations, unconfirmed } = evidenceFor(answer, prompt, passages);
  const done = steps.filter(({ isError }) => !isError);
  if (citations.length === 0 && done.length > 0 && done.every(({ tool }) => tool === 'list_files'))
    return { citations, notes: [...notes, ONLY_LISTED] };
  if (read.length === 0) return { citations, notes };
  notes.push(...citations.map((citation) => `Checked: ${describeCitation(citation)}`));
  if (unconfirmed.length > 0) notes.push(`Cited, but not confirmed by the source: ${unconfirmed.join(', ')}.`);
  else if (citations.length === 0 && !steps.some(hasEffects))
    notes.push('Nothing in the answer could be checked against the files.');
  return { citations, notes };
}

/** Tells the caller what was written as it happens, since the task may yet fail or be cancelled. */
export function showChanges({ record }: ActiveTask, changes: FileChange[]): void {
  const earlier = record.changes && noteOf(record.changes);
  record.changes = changes;
  record.notes = [noteOf(changes), ...record.notes.filter((note) => note !== earlier)];
}

export function noteOf(changes: FileChange[]): string {
  const paths = [...new Set(changes.map(({ path }) => path))].join(', ');
  return `The agent changed ${clip(paths, 600)}. undo_task restores what it wrote.`;
}

function pathsRead(steps: AgentStep[]): string[] {
  const paths = steps.flatMap(({ tool, arguments: input, isError }) =>
    tool === 'read_file' && !isError ? (input as { path: string }).path : [],
  );
  return [...new Set(paths)];
}
