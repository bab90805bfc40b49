import { isLibraryFrame, markOf, type Mark } from '../../workspace/search/logs/marks.ts';
import { linesOf, type Line, type Shown } from './excerpts.ts';

/** What scores below this share of the best is more often noise than a second failure. */
const LEAST_SHARE = 0.82;
const MOST_CAUSES = 2;
const LINES_AFTER = 6;
const LAST_LINES = 3;
/** Two messages that share more of their words than this say the same. */
const ALIKE = 0.6;

/** Says only that something else failed. */
const HOLLOW =
  /\b(?:exit(?:ed)?|return(?:ed)?|with) (?:with )?(?:exit )?(?:code|status)\b|non-zero exit|Traceback \(most/i;
const COMPARED = /^\s*(?:E\s+)?(?:[-+] )?(?:expected|received|actual|got|want|left|right)\b.{0,20}[:=]/i;
/** A test's own report, as Go prints it. */
const REPORTED = /^\s+\S+\.\w+:\d+: \S/;
const REPORT_WEIGHT = 0.9;
const STEP = /^##\[group\]Run /;
const CAUSED_BY = /^\s*Caused by:/;

interface Marked extends Line {
  mark?: Mark;
}

const wordsIn = ({ text }: Line): Set<string> => new Set(text.replace(/\S*[/\\]\S*|"[^"]*"/g, '').match(/\p{L}{3,}/gu));

const indentOf = ({ text }: Line): number => text.search(/\S/);

function saysNoMore(line: Line, other: Line): boolean {
  const [own, theirs] = [wordsIn(line), wordsIn(other)];
  return [...own].filter((word) => theirs.has(word)).length >= ALIKE * own.size;
}

const following = (line: Line, lines: Marked[]): Marked[] =>
  lines.filter(
    ({ excerpt, index }) => excerpt === line.excerpt && index > line.index && index <= line.index + LINES_AFTER,
  );

/** A line with what completes it: the values that were compared, or the message that it only announces. */
function completed(line: Line, lines: Marked[]): Line[] {
  const after = following(line, lines);
  const announced = line.text.trimEnd().endsWith(':') ? after.slice(0, 1) : [];
  return [line, ...announced, ...after.filter(({ text }) => COMPARED.test(text)).slice(0, 2)];
}

/** The first test that failed. Under the name of its file, a runner may give its own. */
function failedTest(lines: Marked[]): Marked | undefined {
  const first = lines.find(({ mark }) => mark?.role === 'test');
  const next = first && following(first, lines)[0];
  return next?.mark?.role === 'test' && indentOf(next) > indentOf(first!) ? next : first;
}

/** The strongest lines that say why, each in other words than the last. */
function causesIn(lines: Marked[], hasTest: boolean): Marked[] {
  const weightOf = ({ mark, text, excerpt }: Marked): number => {
    const own = mark?.role === 'cause' ? mark.weight : hasTest && REPORTED.test(text) ? REPORT_WEIGHT : 0;
    // Of a chain of causes, the last is the root.
    const isLink =
      CAUSED_BY.test(text) &&
      lines.findLast((each) => each.excerpt === excerpt && CAUSED_BY.test(each.text))!.text !== text;
    return isLink || HOLLOW.test(text) ? 0 : own * (excerpt.score ?? 1);
  };
  const ranked = lines.filter((line) => weightOf(line) > 0).sort((a, b) => weightOf(b) - weightOf(a));
  const causes: Marked[] = [];
  for (const line of ranked.filter((each) => weightOf(each) >= LEAST_SHARE * weightOf(ranked[0]!)))
    if (causes.length < MOST_CAUSES && !causes.some((other) => saysNoMore(line, other))) causes.push(line);
  return causes;
}

/** Where no line is marked as a cause: a test's own report, or the step and what it printed last before it gave up. */
function lastWords(lines: Marked[], test: Marked | undefined): Line[] {
  const own = lines.filter(({ excerpt }) => excerpt === (test ?? lines[0]!).excerpt);
  if (test) {
    const compared = own.filter(({ index, text }) => index > test.index && COMPARED.test(text)).slice(0, 2);
    const values = compared.flatMap((line) =>
      line.text.trimEnd().endsWith(':') ? [line, ...following(line, own).slice(0, 1)] : line,
    );
    return values.length > 0 ? values : following(test, own).slice(0, LAST_LINES);
  }
  const end = own.findIndex(({ mark }) => mark?.role === 'echo' || mark?.role === 'verdict');
  const told = own.filter(
    ({ mark, text }, at) =>
      (at < end || mark?.role === 'summary' || mark?.role === 'verdict') &&
      !HOLLOW.test(text) &&
      !/^##\[\w*group/.test(text),
  );
  return [...own.filter(({ text }, at) => at < end && STEP.test(text)).slice(-1), ...told.slice(-LAST_LINES)];
}

/** The few lines of a log's best excerpts that say what failed and why. A small model's prose often misses either. */
export function decisiveLines(excerpts: Shown[]): Line[] {
  const best = excerpts[0]?.score ?? 0;
  const lines = excerpts
    .filter(({ score = 0 }) => score >= LEAST_SHARE * best)
    .flatMap((excerpt) => linesOf(excerpt).map((text, index): Marked => ({ excerpt, index, text, mark: markOf(text) })))
    .filter(({ text, mark }) => mark ?? (/[\p{L}\p{N}]/u.test(text) && !isLibraryFrame(text)));
  if (!lines.some(({ mark }) => mark && mark.role !== 'hint')) return [];
  const test = failedTest(lines);
  const causes = causesIn(lines, test !== undefined);
  const why = causes.length > 0 ? causes.flatMap((line) => completed(line, lines)) : lastWords(lines, test);
  return [...new Set([...(test ? [test] : []), ...why])];
}

export const tellsOfFailedJob = (excerpts: Shown[]): boolean =>
  excerpts.flatMap(linesOf).some((text) => ['verdict', 'test'].includes(markOf(text)?.role ?? ''));
