import { messageOf } from '../../../../contract/errors.ts';
import { getOrCreate } from '../../../../contract/maps.ts';
import { isOwnFault } from '../../../inference/parts/map.ts';
import { isProse } from '../../../workspace/syntax/language.ts';
import type { Splice } from '../../../workspace/syntax/range.ts';
import type { Step, StepOf } from '../plan/step.ts';
import { hasTerm } from '../sites/file.ts';
import type { Lines, Mention, Site } from '../sites/site.ts';
import { byRule, kindOfSite, PRECEDENTS, ruleOf } from './alike.ts';
import { byExample, hasFormOf } from './by-example.ts';
import { agreedLines, changedLines, newLines } from './changed-lines.ts';
import { docComment } from './doc-comment.ts';
import type { Asking } from './question.ts';
import { reworded } from './reworded.ts';
import { typeHints } from './type-hints.ts';

/** After this many sites in a row that stay as they are, asking again is of no use. */
const MOST_MISSES = 3;

/** One site, and in the end what became of it. */
export interface Decision {
  site: Exclude<Site, Mention>;
  asking: Asking;
  splices?: Splice[];
  /** The model wrote the new text, or chose the site. */
  byModel?: boolean;
  /** The new text is what the instruction's example gives. */
  isAsExample?: boolean;
  /** Why it stays as it is. `hasFailed` if it should have changed. */
  left?: string;
  hasFailed?: boolean;
}

/** Whether the model has rewritten code there by itself, which no proof can show to be right. */
export const isFreeCode = ({ site, asking, splices, byModel, isAsExample }: Decision): boolean =>
  Boolean(byModel && splices?.length && !isAsExample) && site.kind === 'lines' && !isProse(asking.language);

/** Told to change some lines, the model has kept them and made up others. They were then mostly the wrong lines. */
export function onlyAddsLines(decision: Decision): boolean {
  const { site, splices, asking } = decision;
  if (site.kind !== 'lines' || !isFreeCode(decision)) return false;
  const linesOf = (text: string): string[] => text.split('\n').map((line) => line.trim().replace(/;$/, ''));
  const [old, now] = [linesOf(site.text), linesOf(splices![0]!.text)];
  return (
    old.every((line) => now.includes(line)) &&
    now.some((line) => !old.includes(line) && !asking.instruction.includes(line))
  );
}

type Each = (decisions: Decision[], work: (decision: Decision) => Promise<void>) => Promise<void>;

/** Fills in every decision. Of sites that are alike the first few go to the model, and the rest follow if those agree. */
export async function decideAll(
  decisions: Decision[],
  step: Step,
  each: Each,
  holdsEverywhere: () => Promise<boolean>,
): Promise<void> {
  const kinds = new Map<string, Decision[]>();
  const first: Decision[] = [];
  const later = new Map<Decision, Decision[]>();
  for (const decision of decisions) {
    const { site, asking } = decision;
    // Where the instruction gives the new text, the sites differ only in whether they are meant.
    const kind =
      site.kind === 'lines' &&
      site.hits.length === 1 &&
      !('swaps' in step && step.swaps.length > 0) &&
      kindOfSite(site, asking.instruction);
    const precedents = (kind && kinds.get(kind)) || [];
    if (precedents.length === PRECEDENTS) later.set(decision, precedents);
    else first.push(decision);
    const isNew = !precedents.some((other) => (other.site as Lines).text === (site as Lines).text);
    if (kind && isNew && precedents.length < PRECEDENTS) kinds.set(kind, [...precedents, decision]);
  }
  await each(first, (decision) => decide(decision, step));
  await each([...later.keys()], async (decision) => {
    const site = decision.site as Lines;
    const rule = ruleOf(later.get(decision)!.map((other) => [other.site as Lines, other.splices?.[0]?.text]));
    const text = rule && byRule(rule, site);
    if (text === undefined) return decide(decision, step);
    Object.assign(decision, { splices: [{ from: site.from, to: site.to, text }], byModel: true });
  });
  if (step.kind !== 'change') return;
  dropHalfDone(decisions);
  if (!decisions.some(({ left }) => left) || !(await holdsEverywhere())) return;
  for (const [decision, text] of laggingIn(decisions)) {
    const { from, to } = decision.site;
    Object.assign(decision, { splices: [{ from, to, text }], byModel: true, left: undefined, hasFailed: undefined });
  }
  await insist(decisions, step, each);
}

/** Asks again about the sites that were left, if the caller's pattern says that they are meant. */
async function insist(decisions: Decision[], step: Step, each: Each): Promise<void> {
  let misses = 0;
  for (const decision of decisions.filter(({ site, left }) => left && site.kind === 'lines' && site.hits.length > 0)) {
    if (misses === MOST_MISSES || !decision.asking.meansAll) break;
    const second: Decision = { site: decision.site, asking: { ...decision.asking, insists: true } };
    await each([second], () => decide(second, step));
    misses = second.splices ? 0 : misses + 1;
    if (second.splices) Object.assign(decision, second, { left: undefined, hasFailed: undefined });
  }
}

/** The sites that the model left or failed at, each as it becomes by the one change that it made at all others of its kind. */
function laggingIn(decisions: Decision[]): Map<Decision, string> {
  const kinds = new Map<string, Decision[]>();
  for (const decision of decisions) {
    const { site, asking } = decision;
    if (site.kind !== 'lines' || site.hits.length !== 1) continue;
    const kind = kindOfSite(site, asking.instruction);
    getOrCreate(kinds, kind, () => []).push(decision);
  }
  return new Map(
    [...kinds.values()].flatMap((own) => {
      const changed = own.filter(({ splices }) => splices?.length);
      const rule = ruleOf(changed.map(({ site, splices }) => [site as Lines, splices![0]!.text]));
      return own.flatMap((decision) => {
        const text = rule && decision.left && byRule(rule, decision.site as Lines);
        return text ? [[decision, text] as const] : [];
      });
    }),
  );
}

/** Where the model has done away with a term at most sites, one that it changed and that still has the term is half done. */
function dropHalfDone(decisions: Decision[]): void {
  const changed = decisions.flatMap((decision) => {
    const { site, splices: [splice] = [], byModel } = decision;
    const term = site.kind === 'lines' && site.term;
    return term && splice && byModel ? [{ decision, term, remains: hasTerm(splice.text, term) }] : [];
  });
  for (const term of new Set(changed.map((each) => each.term))) {
    const own = changed.filter((each) => each.term === term);
    const halfDone = own.filter(({ remains }) => remains);
    for (const { decision } of 2 * halfDone.length <= own.length ? halfDone : [])
      Object.assign(decision, { splices: undefined, left: `the model's reply still had ${term}`, hasFailed: true });
  }
}

async function decide(decision: Decision, step: Step): Promise<void> {
  try {
    Object.assign(decision, await outcomeOf(decision, step));
  } catch (error) {
    if (!isOwnFault(error)) throw error;
    Object.assign(decision, { left: messageOf(error), hasFailed: true });
  }
}

async function outcomeOf({ site, asking }: Decision, step: Step): Promise<Partial<Decision>> {
  const { from, to } = site;
  const written = (text: string): Partial<Decision> =>
    'text' in site && text === site.text
      ? { left: 'the model changed nothing' }
      : { splices: [{ from, to, text }], byModel: true };
  switch (site.kind) {
    case 'left':
      return { left: site.why, hasFailed: site.stopsFile };
    case 'decided':
      return { splices: [{ from, to, text: site.text }], byModel: site.isPicked };
    case 'lines': {
      const modelled = step.kind === 'change' ? byExample(site, step.swaps) : undefined;
      if (step.kind === 'change' && modelled !== undefined && (step.isPlain || asking.meansAll))
        return { splices: [{ from, to, text: modelled }] };
      if (
        step.kind === 'change' &&
        modelled === undefined &&
        !asking.meansAll &&
        !hasFormOf(site, step.swaps, asking.instruction)
      )
        return { left: "it differs from the instruction's example" };
      const first = await changedLines(asking, site, step);
      const isFree =
        step.kind === 'change' && modelled === undefined && first !== site.text && !isProse(asking.language);
      const text = isFree ? await agreedLines(asking, site, step, first) : first;
      if (text === undefined) return { left: 'the model gave a different reply each time', hasFailed: true };
      if (modelled !== undefined && text !== modelled && text !== site.text)
        return { left: "the model's reply differs from the instruction's example" };
      if (text === '') return { splices: [{ from: from - site.indent.length, to: to + 1, text }], byModel: true };
      // A piece of a whole text need not hold anything that is to change.
      return text === site.text && site.hits.length === 0
        ? { splices: [] }
        : { ...written(text), isAsExample: text === modelled };
    }
    case 'gap':
      return written(await newLines(asking, site));
    case 'doc':
      return written(await docComment(asking, site));
    case 'prose':
      return written(await reworded(asking, site, step as StepOf<'reword'>));
    case 'types':
      return { splices: await typeHints(asking, site), byModel: site.slots.some(({ known }) => !known) };
  }
}
