// Jobs that are not worth a calibrated backend's time or the caller's tokens. Naming the backend overrides both rules.
import { canDo, type JobKind } from '../../contract/calibration.ts';
import type { Caller } from '../../contract/caller.ts';
import { HomeswarmError } from '../../contract/errors.ts';
import { quoteArgument } from '../../contract/text.ts';
import { calibrationOf } from '../hosts/calibration.ts';
import type { Backend } from '../hosts/host.ts';
import { bytesOf, isPlainText, type Source } from '../workspace/reading/source.ts';
import type { TaskDeps } from './deps.ts';

/** About the 300 tokens that a call and its result cost the caller. */
const SHORT_FILE_BYTES = 1200;

const INSTEAD: Record<JobKind, string> = {
  answers: 'Use mode "find", which needs no model',
  counts: 'Give match and no question, which needs no model',
  extraction: 'Do it yourself',
  edits: 'Do it yourself',
};

interface Job {
  /** As the caller gave it. */
  backend?: string;
}

function declined(reason: string, instead: string, { name }: Backend): HomeswarmError {
  const remedy = `${instead}, or give backend ${quoteArgument(name)} to have it tried all the same.`;
  return new HomeswarmError('refused', `Declined: ${reason}.`, {
    remedy,
    reason: 'declined',
    plain: { text: `${reason}.`, subject: name },
  });
}

export function declineIfUnable({ settings }: TaskDeps, job: Job, backend: Backend, kind: JobKind): void {
  const calibration = job.backend === undefined && calibrationOf(settings, backend);
  if (!calibration || canDo(calibration, kind)) return;
  const { right, of } = calibration.scores[kind];
  throw declined(`${backend.name} got only ${right} of ${of} trials of ${kind} right`, INSTEAD[kind], backend);
}

/** Only an assistant pays for a call, and it alone has a patience. Each further file would cost it a turn. */
export function declineIfShort(
  { settings }: TaskDeps,
  job: Job & { sources: Source[] },
  backend: Backend,
  { patienceSeconds }: Caller,
): void {
  const [only, ...others] = job.sources;
  if (job.backend !== undefined || patienceSeconds === undefined || !calibrationOf(settings, backend)) return;
  if (only && others.length === 0 && 'path' in only && isPlainText(only) && bytesOf([only]) <= SHORT_FILE_BYTES)
    throw declined(`${only.label} is so short that reading it costs you less than a result`, 'Read it', backend);
}
