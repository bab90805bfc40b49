import { formatCount } from '../../../contract/text.ts';
import { BadReply } from '../../hosts/bad-reply.ts';
import { describeSearched } from '../../inference/answers/excerpts.ts';
import { STORED_CITATIONS } from '../../inference/evidence/citations.ts';
import { RESULT_ROOM } from '../../operations/paging.ts';
import type { ActiveTask } from '../../tasks/active-task.ts';
import type { TaskDeps } from '../../tasks/deps.ts';
import { saveOutput } from '../../tasks/output.ts';
import { nothingRead } from '../../workspace/reading/inputs.ts';
import { joinOmissions, omissionsOf } from '../../workspace/reading/omissions.ts';
import { isImage } from '../../workspace/reading/source.ts';
import { findingsOf } from './findings.ts';
import type { Answer, AskInput } from './job.ts';
import { isTabular, serialise } from './records.ts';

const PARTIAL = 'PARTIAL: the time ran out before all was read.';
/** For the line that says where the rest is. */
const POINTER_CHARACTERS = 200;

/** Words an answer for the caller, and writes it where the caller asked. */
export async function deliver(deps: TaskDeps, task: ActiveTask, answer: Answer, input: AskInput): Promise<string> {
  const { output, schema } = input;
  const { lead, details, files, failure, isPartial, coverage = describeSearched(files) } = answer;
  const omissions = joinOmissions(input, omissionsOf(files));
  const isBlank =
    files.every(({ lineCount }) => lineCount === 0) && details.length === 0 && !input.sources.some(isImage);
  if (isBlank && !isPartial && failure === undefined && !input.match) throw nothingRead(omissions);
  task.omit(omissions);
  task.record.citations = answer.citations.slice(0, STORED_CITATIONS);
  task.record.findings = findingsOf(deps, task, answer, coverage);

  // A file of records that lacks those of a whole source would pass for complete.
  if (failure !== undefined || (output && files.some(({ error }) => error))) {
    const message = [
      `INCOMPLETE${output ? ', so nothing was written' : ''}.`,
      coverage,
      failure,
      'Calling again reads only what failed.',
    ];
    const found =
      details.length > 0
        ? `From the parts that were read:\n${joined([lead, ...brief(deps, task, details, RESULT_ROOM)])}`
        : '';
    throw new BadReply(message.filter(Boolean).join(' '), found, undefined, {
      plain: {
        text: `Some of it could not be read${output ? ', so nothing was written' : ''}. Another try reads only what failed.`,
        detail: failure || undefined,
      },
    });
  }
  const start = isPartial ? [PARTIAL, lead] : [lead];
  if (!output)
    return joined([
      ...start,
      ...brief(deps, task, details, RESULT_ROOM - joined([...start, coverage]).length),
      coverage,
    ]);
  const content =
    schema || isTabular(output.path)
      ? serialise(answer.rows, output.path)
      : `${joined([...start, ...details, coverage])}\n`;
  return joined([...start, await saveOutput(deps, task, output, content), coverage]);
}

const joined = (lines: string[]): string => lines.filter(Boolean).join('\n');

/** As many details as fit. The rest are saved and named. */
function brief({ savedResults }: TaskDeps, task: ActiveTask, details: string[], room: number): string[] {
  if (details.join('\n').length <= room) return details;
  let left = room - POINTER_CHARACTERS;
  const shown = details.filter((line) => (left -= line.length + 1) >= 0);
  const { id, path } = savedResults.save(details.join('\n'), task.id);
  return [
    ...shown,
    `…and ${formatCount(details.length - shown.length)} more: all are in ${path} (read_result id ${id}).`,
  ];
}
