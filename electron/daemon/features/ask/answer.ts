import { sum } from '../../../contract/sum.ts';
import { plural } from '../../../contract/text.ts';
import { overlap, type Finding } from '../../inference/answers/answer.ts';
import { describeSearched, linesOf, rangeOf, type Line, type Shown } from '../../inference/answers/excerpts.ts';
import { positionIn } from '../../workspace/reading/passage.ts';
import { excerptsAsAnswer, missedBy, OPENED_PLACES } from './find.ts';
import { shownExcerpt } from './findings.ts';
import type { Answer } from './job.ts';

const SHOWN_CHARACTERS = 1800;
const NAMED_PLACES = 4;
const LONG_LINE = /^(.{170}).{10,}(.{110})$/u;

/** One answer for all files: the model's reading, then the lines that it rests on. */
export function answerWith(finding: Finding, match?: string): Answer {
  const { answer, failure, evidence, found, read, files, citations, isLate } = finding;
  const isAnswered = answer !== undefined || failure.length > 0;
  // With the best match beside it, a wrong reading is seen to be wrong.
  const others = found.filter((excerpt) => !evidence.some((other) => overlap(excerpt, other)));
  const extra = answer ? others.filter((excerpt) => excerpt === found[0]) : others;
  let room = SHOWN_CHARACTERS - sum(evidence.map(({ text }) => text.length));
  const shown = [
    ...evidence,
    ...extra.filter(({ text }, index) => (room -= text.length) >= 0 || (!answer && index === 0)),
  ];
  const unshown = others.filter((excerpt) => !shown.includes(excerpt)).slice(0, NAMED_PLACES);
  const { details, rows } = excerptsAsAnswer(shown);
  const statement = statementOf(finding, match);
  const cited = [
    ...citations,
    ...failure.map(({ excerpt, index }) => ({ path: excerpt.label, line: positionIn(excerpt, index).line })),
  ];
  return {
    lead: [statement, answer && `The model's reading, which may be wrong: ${answer}`].filter(Boolean).join(' '),
    shown: {
      statements: statement ? [statement] : [],
      reading: answer,
      excerpts: [...shown, ...unshown].map((excerpt) => shownExcerpt(excerpt, cited)),
    },
    details: unshown.length > 0 ? [...details, `Other matches: ${unshown.map(rangeOf).join(', ')}`] : details,
    citations,
    rows,
    files,
    alone: isAnswered ? { by: 'search', found, opened: [...evidence, ...extra].slice(0, OPENED_PLACES) } : undefined,
    isPartial: isLate && !isAnswered,
    coverage: `${describeSearched(files)} The model read ${describeRead(read)}.`,
  };
}

/** A long message often ends with its reason, so it loses its middle. */
function quoted({ excerpt, index, text }: Line, at: number, lines: Line[]): string {
  const spaced = text.trim().replace(/\s+/g, ' ');
  const shown = spaced.replace(LONG_LINE, '$1…$2');
  const label = lines[at - 1]?.excerpt.label === excerpt.label ? '' : excerpt.label;
  return `\`${shown}\` (${label}:${positionIn(excerpt, index).line})`;
}

/** What code can say beside the model's reading, or in its place. */
function statementOf({ answer, failure, found, read, isLate }: Finding, match?: string): string | undefined {
  if (failure.length > 0) return `The log says ${failure.map(quoted).join(', ')}.`;
  if (answer) return undefined;
  if (found.length === 0) return `No answer: no ${missedBy(match)}.`;
  if (isLate) return `No answer yet: the time ran out. These are the best matches.`;
  return `No answer: the model saw none in the ${plural(read.length, 'excerpt')} that it read. The best matches follow.`;
}

const describeRead = (read: Shown[]): string =>
  read.length === 0 ? 'nothing' : `${plural(sum(read.map((excerpt) => linesOf(excerpt).length)), 'line')} of them`;
