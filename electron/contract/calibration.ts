import * as z from 'zod';
import { formatCount } from './text.ts';

export const JOB_KINDS = ['answers', 'counts', 'extraction', 'edits'] as const;

export type JobKind = (typeof JOB_KINDS)[number];

const score = z.strictObject({ right: z.int(), of: z.int() });

/** What a few trial jobs showed of one backend. */
export const calibrationSchema = z.strictObject({
  at: z.number(),
  /** The size of the model that was tried, since a server may put another behind the same name. */
  parameters: z.number().optional(),
  /** Tokens a second. Absent where the host was too quick to time. */
  read: z.number().optional(),
  write: z.number().optional(),
  scores: z.record(z.enum(JOB_KINDS), score),
});

export type Calibration = z.output<typeof calibrationSchema>;

/** The trials are easy, so a model that fails most of them will fail real work. */
export const canDo = ({ scores }: Calibration, kind: JobKind): boolean => 2 * scores[kind].right >= scores[kind].of;

const describeScores = (calibration: Calibration): string =>
  JOB_KINDS.map((kind) => {
    const { right, of } = calibration.scores[kind];
    return `${kind} ${right} of ${of}${canDo(calibration, kind) ? '' : ' (declined)'}`;
  }).join(', ');

export function describeCalibration(calibration: Calibration): string {
  const { read, write } = calibration;
  const speed = read && write ? ` It reads ${formatCount(read)} tokens a second and writes ${formatCount(write)}.` : '';
  return `Right in its trials: ${describeScores(calibration)}.${speed}`;
}
