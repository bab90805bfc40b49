// What an instruction names in order to leave it alone.
import { hasTerm } from '../sites/file.ts';
import { scopesOf, subjectsOf, type Command } from './command.ts';
import { fileNamesIn, type Ground } from './named.ts';
import { renameIn } from './read.ts';
import type { Step } from './step.ts';

const withoutCall = (text: string): string => text.replace(/\(\)$/, '');

/** What commands are about, as a step names it. */
export const namesOf = (commands: Command[]): string[] => commands.flatMap(subjectsOf).map(withoutCall);

export const sparedNames = (kept: Command[]): string[] =>
  kept.flatMap((command) => [...subjectsOf(command), ...scopesOf(command)]).map(withoutCall);

export function sparedFiles(commands: Command[], labels: string[]): string[] {
  const names = commands.flatMap(({ kind, line }) =>
    kind === 'keep' ? fileNamesIn(line.split(/ (?:in|of|from) /)[0]!).split(' ') : [],
  );
  const spared = labels.filter((label) => names.some((name) => name && `/${label}`.endsWith(`/${name}`)));
  return spared.length < labels.length ? spared : [];
}

export function withoutSpared(step: Step, kept: Command[], { defined }: Ground): Step {
  if (step.kind === 'spacing') return step;
  const addsToAll = step.kind === 'document' || step.kind === 'types';
  // A model may leave a plain name bare.
  const bare = addsToAll
    ? [...defined.keys()].filter((name) => kept.some(({ line }) => hasTerm(line.replace(/^\w+/, ''), name)))
    : [];
  const all = [...new Set([...sparedNames(kept), ...bare])];
  // What a command limits a change to is not also spared: "keep the order in load" is about the order.
  const names = all.filter((name) => !step.in.includes(name));
  const meant = { ...step, spared: [...(step.spared ?? []), ...names.filter((name) => defined.has(name))] };
  if (meant.kind === 'change')
    return { ...meant, find: meant.find.filter((name, at) => at === 0 || !names.includes(name)) };
  if (meant.kind === 'remove') {
    const others = meant.targets.filter(({ find }) => !names.includes(withoutCall(find)));
    // With nothing else to remove, some of its places are meant.
    const targets = others.some(({ what }) => what !== 'import') ? others : meant.targets;
    const spared = meant.spared.filter((name) => !targets.some(({ find }) => hasTerm(find, name)));
    return { ...meant, targets, spared };
  }
  if (meant.kind !== 'rename') return meant;
  const said = kept.map(({ words }) => words).join();
  return {
    ...meant,
    // A function that keeps its own name may still have the locals that are to change.
    spared: kept.flatMap(scopesOf).filter((name) => meant.spared.includes(name)),
    except: (['comments', 'strings'] as const).filter(
      (each) => meant.except.includes(each) || new RegExp(`\\b${each}?\\b`).test(said),
    ),
  };
}

/** A name is to change or go in some places and stay in others, and nothing in the step tells them apart. */
export function isContested(step: Step, kept: Command, { defined }: Ground): boolean {
  if (step.kind !== 'rename' && step.kind !== 'remove') return false;
  if ([...step.in, ...scopesOf(kept)].some((name) => defined.has(name))) return false;
  if (step.kind === 'remove')
    return !step.clues?.length && step.targets.some(({ find }) => namesOf([kept]).includes(withoutCall(find)));
  const { what } = renameIn(kept);
  return step.names.some(({ old }) => namesOf([kept]).includes(old)) && (what === 'any' || what === step.what);
}
