import { joined, numbered, type LineRange, type ShortenedRead } from '../../../contract/large-reads.ts';
import type { Ledger } from '../../../contract/task.ts';
import { clip, formatCount } from '../../../contract/text.ts';
import { estimateTokens } from '../../workspace/reading/tokens.ts';
import { rankParts, type Candidate } from '../../workspace/search/candidates.ts';
import { partsOf } from '../../workspace/search/parts.ts';
import { profileOf } from '../../workspace/search/profile.ts';
import { queryOf } from '../../workspace/search/query.ts';
import { Ranking } from '../../workspace/search/ranking.ts';
import { chainsOf, type Definition, type Text } from '../../workspace/search/symbols/definition.ts';
import { parsedDefinitions } from '../../workspace/search/symbols/definitions.ts';
import { keysOf } from '../../workspace/search/symbols/keys.ts';
import { readTexts } from '../../workspace/search/text.ts';

/** Of what the client would have shown. */
const SHARE = 0.31;
/** @limit {characters} A read that the hook has shortened */
const MOST_CHARACTERS = 16_000;
/** Of the room, at most. */
const OUTLINE_SHARE = 0.35;
/** Claude Code's own cap on one read. Our estimate of the same text can be higher. */
const MOST_READ_TOKENS = 25_000;
const FEWEST_DEFINITIONS = 3;
const TITLE_CHARACTERS = 80;
/** What scores less than this share of the best is not worth the client's tokens. */
const WEAKEST = 0.3;

export interface Read {
  /** The file's name, for its language. */
  name: string;
  /** The file from its first line on, as far as the client has read it. */
  text: string;
  totalLines: number;
  /** What was asked, the latest first. */
  prompts: string[];
}

/** A read's outline and best excerpts. Undefined where it has no outline to go on from, or nothing in it matches. */
export async function run(read: Read): Promise<(ShortenedRead & { ledger: Ledger }) | undefined> {
  const lines = read.text.split('\n');
  const text = await searchable(read, lines);
  const definitions = text ? (keysOf(read.name, lines) ?? (await parsedDefinitions(read.name, text))) : [];
  if (!text || definitions.length < FEWEST_DEFINITIONS) return undefined;
  const candidates = ranked(read, text, definitions);
  if (candidates.length === 0) return undefined;

  const whole = numbered(lines, 1);
  const room = Math.min(MOST_CHARACTERS, whole.length * SHARE);
  const isCut = lines.length < read.totalLines;
  const outline = outlineOf(definitions, candidates, room * OUTLINE_SHARE, isCut ? lastOf(definitions) : undefined);
  const start = [noticeOf(lines.length, read.totalLines), outline, 'Excerpts:'].join('\n\n');
  const shown = chosen(candidates, lines, room - start.length);
  if (shown.length === 0) return undefined;
  const shortened = `${start}\n${excerptsOf(shown, lines)}`;
  const alone = Math.min(MOST_READ_TOKENS, estimateTokens(whole));
  return { text: shortened, shown, ledger: { spent: estimateTokens(shortened), alone } };
}

/** Undefined for a log or a table. Its lines are the client's own, however our readers would have cut them. */
async function searchable({ name, text }: Read, lines: string[]): Promise<Text | undefined> {
  const { texts } = await readTexts({ label: name, text, size: text.length, showsSecrets: true });
  return texts && { kind: 'text', lines, records: lines.map((text, index) => ({ line: index + 1, text })) };
}

function ranked(
  { name, prompts: [latest = '', ...earlier] }: Read,
  text: Text,
  definitions: Definition[],
): Candidate[] {
  const query = queryOf({ query: latest, terms: earlier });
  const texts = [{ ...text, parts: partsOf(text.lines, definitions) }];
  const ranking = new Ranking(query);
  // With no name, since the file has been chosen already: that its name was asked for says nothing about its parts.
  const hits = ranking.add(profileOf(texts), '');
  return rankParts({ label: name, texts, hits, standing: 1 }, { query, ranking, worth: ranking.worth() });
}

function noticeOf(lineCount: number, totalLines: number): string {
  const isCut = lineCount < totalLines;
  const covered = isCut ? `lines 1-${lineCount} of its ${totalLines}` : `its ${totalLines} lines`;
  return (
    `This is NOT the whole file. Homeswarm shortened this read to an outline of ${covered}, and the excerpts that ` +
    'best match the request. For other lines, Read with offset and limit. ' +
    // The client adds a notice of its own, which is about the page that it cut.
    (isCut
      ? 'A notice that this whole page is shown is wrong: for that, repeat this Read.'
      : 'For all of it, repeat this Read.')
  );
}

const lastOf = (definitions: Definition[]): number => definitions.reduce((most, { last }) => Math.max(most, last), 0);

/** Where not all fit, those that match go first, and then the outer ones. What ends at `openEnd` may go on unread. */
function outlineOf(definitions: Definition[], candidates: Candidate[], room: number, openEnd?: number): string {
  const matching = new Set(candidates.flatMap(({ part }) => part.chain));
  const entries = chainsOf(definitions).map((chain) => {
    const own = chain.at(-1)!;
    const range = `${own.first + 1}-${own.last === openEnd ? '?' : own.last + 1}`;
    const text = `${' '.repeat(chain.length - 1)}${range} ${clip(own.title, TITLE_CHARACTERS)}`;
    return { text, rank: (matching.has(own) ? 0 : 100) + chain.length, length: own.last - own.first };
  });
  let left = room;
  const fitting = new Set(
    entries
      .toSorted((a, b) => a.rank - b.rank || b.length - a.length)
      .filter(({ text }) => (left -= text.length + 1) >= 0),
  );
  const some = fitting.size < entries.length ? ` (${formatCount(fitting.size)} of ${formatCount(entries.length)})` : '';
  return [`Outline${some}:`, ...entries.filter((entry) => fitting.has(entry)).map(({ text }) => text)].join('\n');
}

/** The best part comes with the whole of its definition, where that fits. */
function chosen(candidates: Candidate[], lines: string[], room: number): LineRange[] {
  let shown: LineRange[] = [];
  for (const [index, { part, score }] of candidates.entries()) {
    if (score < candidates[0]!.score * WEAKEST) break;
    const own = index === 0 ? part.chain.at(-1) : undefined;
    const choices: LineRange[] = [[part.first + 1, part.last + 1]];
    if (own) choices.unshift([Math.min(own.first, part.first) + 1, own.last + 1]);
    const fitting = choices
      .map((range) => joined([...shown, range]))
      .find((ranges) => excerptsOf(ranges, lines).length <= room);
    shown = fitting ?? shown;
  }
  return shown;
}

const excerptsOf = (ranges: LineRange[], lines: string[]): string =>
  ranges.map(([first, last]) => numbered(lines.slice(first - 1, last), first)).join('\n…\n');
