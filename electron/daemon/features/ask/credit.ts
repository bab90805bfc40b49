import {
  costOfCommand,
  costOfReading,
  costOfSearch,
  NO_CREDIT,
  withWriting,
  type Credit,
} from '../../tasks/cost-alone.ts';
import type { Answer, AskInput } from './job.ts';

/** For the ledger: what this answer would have cost the caller. */
export function creditFor({ alone, isPartial, details, files }: Answer, input: AskInput): Credit {
  if (!alone) return NO_CREDIT;
  const { question, match = '', sources, output, schema, perFile } = input;
  const words = `${question} ${match}`;
  // What code made, a command would have sent to the file unseen. What a model made, the caller would have typed.
  const written = output && (schema || perFile) ? details.join('\n') : '';
  if (isPartial) return withWriting(NO_CREDIT, written);
  if (alone.by === 'command') return { tokens: costOfCommand(words, output ? '' : alone.printed), files: [] };
  if (alone.by === 'reading') return withWriting(costOfReading(sources, alone.read), written);
  const lineCounts = new Map(files.map(({ label, lineCount }) => [label, lineCount]));
  return withWriting(costOfSearch(sources, { ...alone, words, lineCounts }), written);
}

/** The same for two calls that differ only in how hard Homeswarm is to try, or in how it is to answer. */
export const askedIn = ({ question, match, schema, perFile, sources, output }: AskInput): unknown => [
  question.trim().toLowerCase(),
  ...[match, schema, perFile, output?.path, sources],
];
