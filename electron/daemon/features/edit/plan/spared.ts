// What an instruction names in order to leave it alone.
import { hasTerm } from '../sites/file.ts';
import { scopesOf, subjectsOf, type Command } from './command.ts';
import { fileNamesIn, type Ground } from './named.ts';
import { renameIn } from './read.ts';
import type { Step } from './step.ts';

const withoutCall = (text: string): string => text.replace(/\(\)$/, '');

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
  const isMeant = (name: string, at: number): boolean => at === 0 || !names.includes(name);
  if (meant.kind === 'change') return { ...meant, find: meant.find.filter(isMeant) };
  if (meant.kind === 'remove') {
    const targets = meant.targets.filter(({ find }, at) => isMeant(find, at));
    return {
      ...meant,
      targets,
      spared: meant.spared.filter((name) => !targets.some(({ find }) => hasTerm(find, name))),
    };
  }
  if (meant.kind !== 'rename') return meant;
  const said = kept.map(({ words }) => words).join();
  return {
    ...meant,
    // A function that keeps its own name may still have the locals that are to change.
    spared: kept.flatMap(scopesOf).filter((name) => meant.spared.includes(name)),
    except: (['comments', 'strings'] as const).filter(
      (each) => meant.except.includes(each) || said.includes(each.slice(0, -1)),
    ),
  };
}

/** A name is to change in some places and stay in others, and neither a scope nor a kind tells them apart. */
export function isContested(step: Step, kept: Command, { defined }: Ground): boolean {
  if (step.kind !== 'rename' || !step.names.some(({ old }) => subjectsOf(kept).includes(old))) return false;
  const { what } = renameIn(kept);
  return ![...step.in, ...scopesOf(kept)].some((name) => defined.has(name)) && (what === 'any' || what === step.what);
}
