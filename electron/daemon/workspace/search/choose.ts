import { passageOf } from '../reading/passage.ts';
import type { Candidate } from './candidates.ts';
import { charactersOf, HEADING_CHARACTERS, type Excerpt } from './excerpt.ts';
import type { Part } from './parts.ts';
import { bestStretch, bestWindow, type Wanted } from './window.ts';

const USUAL_EXCERPTS = 7;
const SMALLEST_EXCERPT = 300;
const LARGEST_EXCERPT = 2000;
/** The best one may take this many times the usual. */
const FIRST_EXCERPT = 1.5;
/** What scores less than this share of the best is not worth the caller's tokens. */
const WEAKEST = 0.3;
const REPEATED_FILE = 0.7;

/** Fills `characters` with the best parts of each file, which come best first. */
export function chooseExcerpts(files: Candidate[][], characters: number, wanted: Wanted): Excerpt[] {
  const best = Math.max(...files.map((own) => own[0]?.score ?? 0));
  const ranked = files
    .flatMap((own) =>
      own
        .filter(({ score }) => wanted.match || score >= best * WEAKEST)
        // Each further part of a file counts for less, so that the result spreads over files.
        .map((candidate, index) => ({ ...candidate, score: candidate.score * REPEATED_FILE ** Math.sqrt(index) })),
    )
    .sort((a, b) => b.score - a.score);
  const share = characters / Math.min(USUAL_EXCERPTS, ranked.length) - 2 * HEADING_CHARACTERS;
  const usual = Math.min(LARGEST_EXCERPT, Math.max(SMALLEST_EXCERPT, share));
  const excerpts: Excerpt[] = [];
  let left = characters;
  for (const candidate of ranked) {
    const isFirst = excerpts.length === 0;
    const heading = charactersOf({ label: candidate.label, text: '', within: withinOf(candidate.part) });
    const room = Math.floor(Math.min(left - heading, isFirst ? usual * FIRST_EXCERPT : usual));
    if (room < (isFirst ? 1 : SMALLEST_EXCERPT / 2)) break;
    const part = widened(candidate, ranked.slice(0, 2 * USUAL_EXCERPTS));
    const excerpt = excerptOf({ ...candidate, part }, room, wanted);
    if (excerpts.some((other) => overlap(other, excerpt))) continue;
    excerpts.push(excerpt);
    left -= charactersOf(excerpt);
  }
  return excerpts;
}

type Range = Pick<Excerpt, 'label' | 'firstLine' | 'lastLine'>;

export const overlap = (one: Range, other: Range): boolean =>
  one.label === other.label && one.firstLine <= other.lastLine && other.firstLine <= one.lastLine;

/** The first line of a class says little alone, so it goes on into its members, short of any that may be shown too. */
function widened({ text, part }: Candidate, others: Candidate[]): Part {
  const later = others.filter((other) => other.text === text && other.part.first > part.last);
  const end = Math.min(
    part.isStart ? part.chain.at(-1)!.last : part.last,
    ...later.map((other) => other.part.first - 1),
  );
  let { last } = part;
  let size = text.lines.slice(part.first, last + 1).join('\n').length;
  while (last < end && (size += text.lines[last + 1]!.length + 1) < SMALLEST_EXCERPT) last++;
  return { ...part, last };
}

const withinOf = ({ chain }: Part): string =>
  chain
    .slice(-2)
    .map(({ title }) => title)
    .join(', ');

export function excerptOf({ label, text, part, score }: Candidate, room: number, wanted: Wanted): Excerpt {
  const anchor = part.isStart ? part.chain.at(-1)!.first - part.first : undefined;
  const [first, last] = bestWindow(text.lines.slice(part.first, part.last + 1), room, wanted, anchor);
  const records = text.records.slice(part.first + first, part.first + last + 1);
  const passage = passageOf(label, { records, place: text.place });
  const within = withinOf(part);
  return {
    ...passage,
    ...(passage.text.length > room && { text: bestStretch(passage.text, room, wanted), isCut: true }),
    lastLine: records.at(-1)!.line,
    score,
    ...(within && { within }),
  };
}
