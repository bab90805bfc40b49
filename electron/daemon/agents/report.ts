import { normalize } from 'node:path';
import type { AgentStep, FileChange } from '../../contract/task.ts';
import { clip, plural } from '../../contract/text.ts';
import { describeCitation } from '../ask/citations.ts';
import type { Document } from '../inputs/document-job.ts';
import { readSource } from '../inputs/inputs.ts';
import type { Workspace } from '../permissions/workspace.ts';
import type { ActiveTask } from '../queue/active-task.ts';
import { evidenceFor } from './evidence.ts';
import { sourcesOf } from './reading-tools.ts';
import { NUDGE } from './steps.ts';

const CHANGED = 'The agent changed';
const WRITERS = ['write_file', 'edit_file'];
const MOST_FAILURES = 6;
const MOST_FILES = 30;
const LARGEST_FILE_BYTES = 2 ** 20;

/** Puts beside an agent's answer what code could confirm of it, and what the caller should doubt. */
export async function checkReport(
  answer: string,
  prompt: string,
  workspace: Workspace,
  task: ActiveTask,
): Promise<void> {
  const steps = task.record.transcript ?? [];
  if (steps.every(({ isError }) => isError)) {
    return task.note('No tool call of the agent succeeded, so its answer rests on nothing that it looked up or did.');
  }
  task.note(...failuresIn(steps));

  const read = pathsRead(steps);
  if (read.length === 0) return;
  const documents: Document[] = [];
  for (const path of read.slice(-MOST_FILES)) {
    const [source] = await sourcesOf({ workspace }, path, task).catch(() => []);
    if (source && source.size <= LARGEST_FILE_BYTES)
      documents.push(...[await readSource(source).catch(() => [])].flat());
  }
  const { citations, unconfirmed } = evidenceFor(answer, prompt, documents);
  task.record.citations = citations;
  task.note(...citations.map((citation) => `Checked: ${describeCitation(citation)}`));
  if (unconfirmed.length > 0) task.note(`Cited, but not confirmed by the source: ${unconfirmed.join(', ')}.`);
  else if (citations.length === 0 && !task.record.changes)
    task.note('Nothing in the answer could be checked against the files.');
}

/** Tells the caller what was written as it happens, since the task may yet fail or be cancelled. */
export function showChanges({ record }: ActiveTask, changes: FileChange[]): void {
  const paths = [...new Set(changes.map(({ path }) => path))].join(', ');
  const others = record.notes.filter((note) => !note.startsWith(CHANGED));
  record.changes = changes;
  record.notes = [`${CHANGED} ${clip(paths, 600)}. undo_task restores what it wrote.`, ...others];
}

/** What failed and was not made good, whatever the answer says of it. */
function failuresIn(steps: AgentStep[]): string[] {
  const standing = new Map<string, string>();
  for (const { tool, arguments: input, result, isError } of steps.filter(({ result }) => result !== NUDGE)) {
    const { path, command } = input as { path?: unknown; command?: unknown };
    // Writing one file does not make up for another, nor does one command for another.
    const target = WRITERS.includes(tool) ? path : tool === 'run_program' ? command : undefined;
    const aim = typeof target === 'string' ? normalize(target) : tool;
    if (isError) {
      if (!standing.has(aim)) standing.set(aim, `${tool} failed, and did not succeed later: ${result.slice(0, 300)}`);
    } else if (tool === 'run_program' && !result.startsWith('Exit code 0.')) {
      standing.set(aim, `The last run of ${clip(String(command), 200)} failed. ${result.split('\n', 1)[0]}`);
    } else {
      standing.delete(aim);
      standing.delete(tool);
    }
  }
  const more = standing.size - MOST_FAILURES;
  return [
    ...[...standing.values()].slice(-MOST_FAILURES),
    ...(more > 0 ? [`${plural(more, 'earlier step')} failed too.`] : []),
  ];
}

function pathsRead(steps: AgentStep[]): string[] {
  const paths = steps.flatMap(({ tool, arguments: input, result, isError }) => {
    if (isError) return [];
    if (tool === 'read_file') return (input as { path: string }).path;
    return tool === 'search' ? result.split('\n').flatMap((line) => /^(.+?):\d+: /.exec(line)?.[1] ?? []) : [];
  });
  return [...new Set(paths)];
}
