import { clip, formatCount } from '../../../contract/text.ts';
import { plainText } from '../../workspace/reading/formats.ts';
import { isData, languageOf } from '../../workspace/syntax/language.ts';
import type { Range } from '../../workspace/syntax/range.ts';
import type { Draft, Note } from './draft.ts';
import type { Edit } from './editor.ts';
import type { Plan } from './plan/combine.ts';
import { describeStep } from './plan/describe.ts';
import { addsImport } from './plan/given.ts';
import { fileNamesIn } from './plan/named.ts';
import type { Step } from './plan/step.ts';
import { hasTerm, hitsOf, isDistinctive } from './sites/file.ts';
import type { Located } from './sites/locate.ts';
import { fixedWordsOf } from './sites/pattern.ts';

const SHOWN_LINES = 8;
const DOC_TAGS = /[@:](param|return|throws|raises)/g;
/** About a line to either side. */
const NEAR_CHARACTERS = 80;

/** What the edit has not done, in lines for the caller. `isIncomplete` unless all of it is only in doubt. */
export interface Undone {
  lines: string[];
  /** The same, for someone who calls no tool. */
  plainLines: string[];
  isIncomplete: boolean;
}

interface Facts {
  instruction: string;
  /** Where `must_not_remain` matches. */
  remains: Map<Draft, Range[]>;
  isMatched: boolean;
  steps: Located[];
  plan: Plan;
  drafts: Draft[];
  kept: Edit[];
}

export function undoneOf({ instruction, remains, isMatched, steps, plan, drafts, kept }: Facts): Undone {
  const { unread = [], overlooked = [] } = plan;
  const remaining = (draft: Draft): Note[] =>
    (remains.get(draft) ?? []).map(({ from }) => ({ at: from, why: 'matches must_not_remain', hasFailed: true }));
  const notes = new Map(drafts.map((draft) => [draft, [...draft.notes, ...remaining(draft)]]));
  for (const { draft, proved } of kept)
    notes.get(draft)!.push(
      ...proved.unusedImports.map((name) => ({
        at: hitsOf(draft.text, name)[0]?.from ?? 0,
        why: `the import of ${name} is now unused`,
      })),
    );
  const words = isMatched
    ? []
    : steps.some(({ step }) => step.kind === 'change')
      ? wordsTakenOut(instruction, kept).map((word) => [word])
      : wordsReplaced(steps);
  for (const [draft, own] of notes)
    if (own.length === 0 && !draft.bounds)
      own.push(
        ...words.flatMap(([word = '', ...others]) =>
          hitsOf(draft.text, word)
            .filter(({ from, to }) =>
              others.every((other) =>
                hasTerm(draft.text.slice(Math.max(0, from - NEAR_CHARACTERS), to + NEAR_CHARACTERS), other),
              ),
            )
            .map(({ from }) => ({ at: from, why: `${word} stands here too` })),
        ),
      );

  // Where only comments or types are added, the instruction's other names are what they are to say.
  const changesCode = steps.some(({ step }) => !step.isGiven && /^(change|remove|insert|rename)$/.test(step.kind));
  const changedLines = kept.flatMap(({ change }) => change.diff.match(/^[+-].*/gm)?.slice(2) ?? []).join('\n');
  for (const name of changesCode && !isMatched ? overlooked.filter((each) => !hasTerm(changedLines, each)) : [])
    for (const [draft, own] of notes)
      own.push(
        ...hitsOf(draft.text, name).map(({ from }) => ({
          at: from,
          why: `you named ${name}, and nothing was done to it`,
        })),
      );

  // One rename may take in a second, as a method's does the field of its name.
  const renamed = steps.flatMap(({ step, count }) =>
    step.kind === 'rename' && count > 0 ? step.names.map(({ old }) => old) : [],
  );
  const unplaced = steps.map(
    // An import that no file has come to need is not missed.
    ({ step, count }) =>
      count === 0 &&
      !(step.kind === 'rename' && step.names.every(({ old }) => renamed.includes(old))) &&
      !(step.isGiven && addsImport(step) && kept.length > 0) &&
      `No place was found to ${describeStep(step, isMatched)}.`,
  );
  const ofSteps = (advice: string): string[] =>
    steps.flatMap(({ missing }, at) => [
      ...missing.map((name) => `No file defines ${name}.`),
      ...(unplaced[at] ? [unplaced[at] + advice] : []),
    ]);
  const general: string[] = [];
  const areData = kept.every(({ label }) => isData(languageOf(label)));
  const isPlaced = (value: string): boolean =>
    drafts.some(({ text, original }) => text.includes(value) || original.includes(value));
  const tags = steps.some(({ step }) => step.kind === 'document') ? instruction.match(DOC_TAGS) : null;
  const unplacedValues = [
    ...(changesCode ? valuesIn(instruction, areData).filter((value) => !isPlaced(value)) : []),
    ...new Set(tags?.filter((tag) => !changedLines.includes(tag))),
  ];
  const edited = kept
    .slice(0, SHOWN_LINES)
    .map(({ label }) => label)
    .join(', ');
  if (edited && unplacedValues.length > 0) general.push(`${edited}: ${unplacedValues.join(', ')} was put nowhere`);
  for (const line of unread.map((each) => clip(each, 100))) {
    if (edited) general.push(`${edited}: if you meant it, ask on its own to ${line}`);
    else if (steps.length === 0) general.push(`No place was found to ${line}.`);
  }
  // A step may have found some of its targets only.
  const lost = changedLines.replace(/^\+.*/gm, '');
  for (const { step } of edited && [...notes.values()].flat().length === 0 ? steps : [])
    for (const target of step.kind === 'remove' && step.targets.length > 1 ? step.targets : [])
      if (
        target.what !== 'import' &&
        !(target.find.match(/[\p{L}\p{N}_$]+/gu) ?? []).slice(-1).every((word) => hasTerm(lost, word, 'i'))
      )
        general.push(
          `${edited}: no place was found to ${describeStep({ ...step, targets: [target] } as Step, isMatched)}`,
        );
  const matchesNothing = isMatched && steps.length === 0 && unread.length === 0 && drafts.length > 0;
  const noted = [...notes].flatMap(([draft, own]) => describeNotes(draft, own));
  const linesWith = (advice: string, pattern: string): string[] => [
    ...ofSteps(advice),
    ...general,
    ...(matchesNothing ? [`No line matches ${pattern}.`] : []),
    ...noted,
  ];
  const hasFailed = [...notes.values()].flat().some((note) => note.hasFailed);
  return {
    lines: linesWith(kept.length === 0 ? ' If there is one, point at it with match.' : '', 'match'),
    plainLines: linesWith('', 'the pattern'),
    isIncomplete: hasFailed || kept.length === 0 || steps.some(({ missing }) => missing.length > 0),
  };
}

/** The figures, quoted names and members that an instruction gives. Outside settings, a figure after a name is mostly its version. */
function valuesIn(instruction: string, areData: boolean): string[] {
  const figures = areData ? /\b\d+(?:\.\d+)*\b/g : /(?<=\b\p{Ll}+ )\d{2,}\b(?![.+]\d|\+)/gu;
  const quoted = /(?<=(?<![\w([=])['"])[\w@][\w./@-]+(?=['"](?![\w)\]]))/g;
  const members = instruction.replace(/(?<!\S)\S*\/\S*/g, '').match(/(?<=\b[A-Za-z_]\w+\.)[a-z_]\w{3,}/g) ?? [];
  // One that stands twice is an example's placeholder.
  const inCode = members.filter(
    (name) => hitsOf(instruction, name).length === 1 && !hasTerm(fileNamesIn(instruction), name),
  );
  return [...new Set([...(instruction.match(figures) ?? []), ...(instruction.match(quoted) ?? []), ...inCode])];
}

/** The instruction's names that the edit took out somewhere. Where they remain, a site may have been missed. */
function wordsTakenOut(instruction: string, edits: Edit[]): string[] {
  const names = [...instruction.matchAll(/(?<mark>[.`])?(?<word>[\w$]{3,})(?![\w$]|\.\w)(?<call>\()?/g)].map(
    ({ groups }) => groups!,
  );
  const words = [
    ...new Set(names.filter(({ mark, word, call }) => mark || call || isDistinctive(word!)).map(({ word }) => word!)),
  ];
  return words.filter((word) =>
    edits.some(
      ({ draft: { original, text } }) =>
        hasTerm(original, word) && hitsOf(plainText(original), word).length > hitsOf(text, word).length,
    ),
  );
}

/** The names that each unlimited replacement does away with. Where they remain together, the code has another form than the pattern. */
function wordsReplaced(steps: Located[]): string[][] {
  const all = steps.flatMap(({ step }) => (step.kind === 'replace' ? step : []));
  const brought = all.map(({ to }) => to).join(' ');
  const unlimited = all.filter((step) => !step.match && step.in.length === 0 && !step.spared?.length);
  return unlimited
    .map(({ find }) => fixedWordsOf(find, brought).filter((word, at) => at === 0 || /\D/.test(word)))
    .filter(({ length }) => length > 0);
}

/** One line for each reason, as `a.js:3,9 reason`. */
function describeNotes({ text, target }: Draft, notes: Note[]): string[] {
  const byReason = new Map<string, Set<number>>();
  let [line, counted] = [1, 0];
  for (const { at, why } of notes.toSorted((a, b) => a.at - b.at)) {
    line += text.slice(counted, at).split('\n').length - 1;
    counted = at;
    byReason.set(why, (byReason.get(why) ?? new Set<number>()).add(line));
  }
  return [...byReason].map(([why, lines]) => {
    const more = lines.size > SHOWN_LINES ? ` and ${formatCount(lines.size - SHOWN_LINES)} more` : '';
    return `${target.label}:${[...lines].slice(0, SHOWN_LINES).join(',')}${more}: ${clip(why, 200)}`;
  });
}
