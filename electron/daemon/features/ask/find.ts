import * as z from 'zod';
import { clip, plural } from '../../../contract/text.ts';
import { describeExcerpt, endLineOf, linesOf, type Shown } from '../../inference/answers/excerpts.ts';
import { shapedAs } from '../../inference/replies/own-schema.ts';
import { positionIn } from '../../workspace/reading/passage.ts';
import { find } from '../../workspace/search/find.ts';
import { outline } from '../../workspace/search/outline.ts';
import { RESULT_ROOM } from '../../operations/paging.ts';
import { shownExcerpt } from './findings.ts';
import type { Answer, AskJob } from './job.ts';
import type { Row } from './records.ts';

/** What is left of a result beside its first and last lines. */
const EXCERPT_CHARACTERS = RESULT_ROOM - 300;
/** A caller goes on to read around what it is shown, so of the places that it would have opened only the best is spared. */
export const OPENED_PLACES = 1;
const REORDERED = 10;
const REORDER_TOKENS = { read: 500, written: 15 };

/** The best excerpts, and no prose. */
export async function findExcerpts(job: AskJob, home: string): Promise<Answer> {
  const { question: query, sources, terms, match } = job;
  const { excerpts, files } = await find({ sources, query, terms, match, characters: EXCERPT_CHARACTERS }, home);
  const ranked = await reordered(excerpts, job);
  const lead = ranked.length === 0 ? `No ${missedBy(match)}.` : '';
  const shown = { statements: lead ? [lead] : [], excerpts: ranked.map((excerpt) => shownExcerpt(excerpt)) };
  const result = { ...excerptsAsAnswer(ranked), lead, shown, files };
  if (ranked.length === 0) return result;
  return { ...result, alone: { by: 'search', found: ranked, opened: ranked.slice(0, OPENED_PLACES) } };
}

export const missedBy = (match?: string): string =>
  `line that was searched ${match ? `matches ${match}` : 'holds a telling word of the question'}`;

export function excerptsAsAnswer(excerpts: Shown[]): Pick<Answer, 'details' | 'citations' | 'rows'> {
  const rows = excerpts.map((excerpt): Row => {
    const { label: file, firstLine: line, text: quote } = excerpt;
    return { file, line, last_line: endLineOf(excerpt), quote };
  });
  const citations = excerpts.map((excerpt) => ({
    path: excerpt.label,
    ...positionIn(excerpt, 0),
    quote: excerpt.text,
  }));
  return { details: excerpts.map((excerpt) => `${describeExcerpt(excerpt)}\n`), citations, rows };
}

/** Where there is time, the model picks among the first excerpt of each file by its name. It only moves them up. */
async function reordered(excerpts: Shown[], job: AskJob): Promise<Shown[]> {
  const firsts = excerpts
    .filter(({ label }, index) => excerpts.findIndex((other) => other.label === label) === index)
    .slice(0, REORDERED);
  if (!job.ask || firsts.length < 3 || !job.hasTimeFor(REORDER_TOKENS.read, REORDER_TOKENS.written)) return excerpts;
  const choices = firsts.map(
    (excerpt, index) => `${index + 1}. ${excerpt.label}: ${clip(excerpt.within ?? linesOf(excerpt)[0]!.trim(), 90)}`,
  );
  const content = `${choices.join('\n')}\n\nQuestion: ${job.question}\n\nReply with JSON. "best": the numbers of the two places most likely to hold the answer.`;
  const reply = z.object({ best: z.array(z.literal(firsts.map((_, index) => index + 1))).max(2) });
  try {
    const { best } = reply.parse(
      JSON.parse(await job.ask({ messages: [{ role: 'user', content }], ...shapedAs(reply) })),
    );
    // The search is right about its first more often than a small model is.
    return [...new Set([excerpts[0]!, ...best.map((number) => firsts[number - 1]!), ...excerpts])];
  } catch {
    // The search needs no model, so nothing that befalls one may fail it.
    job.signal.throwIfAborted();
    return excerpts;
  }
}

/** Each file's symbols or headings, with their lines. */
export async function outlineFiles({ sources }: AskJob): Promise<Answer> {
  const { outlines, files } = await outline(sources);
  const details = outlines.flatMap(({ label, lineCount, entries }) => [
    `${label} (${plural(lineCount, 'line')}${entries.length > 0 ? '' : ', no symbols or headings'})`,
    ...entries.map(({ line, lastLine, depth, text }) => `${' '.repeat(depth)}${line}-${lastLine} ${text}`),
  ]);
  const rows = outlines.flatMap(({ label: file, entries }) =>
    entries.map(({ line, lastLine: last_line, depth, text }) => ({ file, line, last_line, depth, text })),
  );
  const alone: Answer['alone'] = rows.length > 0 ? { by: 'command', printed: details.join('\n') } : undefined;
  const shown = {
    statements: rows.length > 0 ? [] : ['There are no symbols or headings.'],
    rows: rows.map(({ file: _file, line: _line, last_line, text }) => ({ text, 'last line': last_line, _file, _line })),
  };
  return { lead: '', details, citations: [], rows, shown, files, alone };
}
