import pMap from 'p-map';
import { messageOf } from '../../../../contract/errors.ts';
import { runJob, type JobLimits } from '../../../../platform/workers/run-job.ts';
import type { Draft } from '../draft.ts';
import { withTypes } from '../members/load.ts';
import type { Member, Type } from '../members/members-job.ts';
import type { Ground } from '../plan/named.ts';
import type { Replacement, Step, StepOf } from '../plan/step.ts';
import { renamer, type Renamer } from './choose-mentions.ts';
import { isDistinctive } from './file.ts';
import { fixedWordsOf } from './pattern.ts';
import type { Decided, Lines, Mention, Site } from './site.ts';
import type { Found, Sought } from './sites-job.ts';

const AT_ONCE = 2;
const PLACES: Lines['place'][] = ['code', 'string', 'comment'];
/** Where a pattern may match, best first: `max(a)` means `Math.max(a)` only if no plain `max` is there. */
const MATCHED_PLACES: Record<NonNullable<Replacement['place']>, Decided['place'][]> = {
  text: ['code', 'member', 'string', 'comment'],
  code: ['code', 'member'],
  strings: ['string'],
  comments: ['comment'],
};

export interface Located {
  step: Step;
  /** Drops the sites that, seen across all files, are not meant. */
  choose: (site: Site) => Exclude<Site, Mention>[];
  count: number;
  /** Functions and classes that the step names and no file defines. */
  missing: string[];
}

/** Finds a step's sites in all files. A step that finds none may have been misread, and is tried in its nearest readings. */
export async function locate(
  planned: Step,
  drafts: Draft[],
  onlyComments: boolean,
  signal: AbortSignal,
): Promise<{ located: Located; found: Map<Draft, Found> }> {
  let step: Sought = planned;
  let found = await sitesIn(step, drafts, signal);
  let missing: string[] = [];
  if ('in' in step && step.in.length > 0) {
    const defined = new Set([...found.values()].flatMap(({ scopeNames }) => scopeNames));
    // A plain word that nothing defines, such as "imports", was never meant as a name.
    missing = step.in.filter(
      (name) => !defined.has(name) && (planned.isGiven || planned.isNamed || isDistinctive(name)),
    );
    // No name is private to a value such as `__all__`, so a rename only includes it.
    if (step.kind === 'rename' && !step.isGiven)
      for (const name of [...found.values()].flatMap(({ valueNames }) => valueNames)) defined.delete(name);
    const { length } = step.in;
    step = { ...step, in: step.in.filter((name) => defined.has(name) || missing.includes(name)) };
    if (step.in.length < length) found = await sitesIn(step, drafts, signal);
  }
  for (const other of otherReadings(step)) {
    if (hasWork(found) || isHeldUp(step, found)) break;
    const next = await sitesIn(other, drafts, signal);
    if (hasWork(next)) [step, found] = [other, next];
  }
  // Only the file that defines a function tells where its calls have the argument.
  const callees = [...found.values()].flatMap((each) => each.callees);
  if (callees.length > 0) found = await sitesIn((step = { ...step, callees }), drafts, signal);
  const rename = step.kind === 'rename' ? await renamerFor(step, drafts, found, onlyComments, signal) : undefined;
  const choose = chooserFor(step, found, onlyComments, rename);
  const count = [...found.values()].flatMap(({ sites }) => sites.flatMap(choose)).length;
  return { located: { step, choose, count, missing }, found };
}

const hasWork = (found: Map<Draft, Found>): boolean =>
  [...found.values()].some(({ sites }) => sites.some(({ kind }) => kind !== 'left'));

/** The parameter or line was found and must stay, so the step was read rightly. */
const isHeldUp = (step: Step, found: Map<Draft, Found>): boolean =>
  step.kind === 'remove' &&
  step.targets.some(({ what }) => what === 'argument' || what === 'line') &&
  [...found.values()].some(({ sites }) => sites.length > 0);

/** A model may call a statement a definition, or an attribute an argument. Only a caller's line may be a comment's. */
function otherReadings(step: Step): Step[] {
  if (step.kind === 'reword' && step.language && step.find.length > 0) return [{ ...step, find: [] }];
  if (step.kind === 'document' && step.what.join() === 'method') return [{ ...step, what: ['function'] }];
  if (step.kind !== 'remove') return [];
  if (step.targets.some(({ what, find }) => !find || /^(comment|docstring|import)$/.test(what))) return [];
  const kinds = step.targets.some(({ what }) => what === 'argument')
    ? (['part'] as const)
    : step.targets.every(({ what }) => what === 'line')
      ? (['call', 'definition', ...(step.isGiven ? (['comment'] as const) : [])] as const)
      : (['call'] as const);
  return kinds.map((what) => ({ ...step, targets: step.targets.map(({ find }) => ({ what, find })) }));
}

/** A file that holds none of the step's terms is not even parsed. */
export async function sitesIn(step: Sought, drafts: Draft[], signal: AbortSignal): Promise<Map<Draft, Found>> {
  const terms = termsOf(step)?.map((term) => /[^\s]*/.exec(term.toLowerCase())![0]);
  const found = new Map<Draft, Found>();
  const holdsTerm = (text: string): boolean => !terms || terms.some((term) => text.includes(term));
  await pMap(
    drafts,
    async (draft) => {
      const { target, text, bounds, matched } = draft;
      const names = [...('in' in step ? step.in : []), ...(step.callees ?? []).map(({ name }) => name)];
      if (!matched && !holdsTerm(text.toLowerCase()) && !names.some((name) => text.includes(name))) return;
      found.set(draft, { sites: [], scopeNames: [], valueNames: [], callees: [], secrets: [] });
      try {
        found.set(
          draft,
          await runJob('sites', { label: target.label, text, step, bounds, matched }, limitsFor(target.label)),
        );
      } catch (error) {
        draft.failure = messageOf(error);
      }
    },
    { concurrency: AT_ONCE, signal },
  );
  return found;
}

/** Those of the names that the files define. A file that cannot be read says so when its sites are sought. */
export async function definedIn(drafts: Draft[], names: string[], signal: AbortSignal): Promise<Ground['defined']> {
  const found = await pMap(
    drafts.filter(({ text }) => names.some((name) => text.includes(name))),
    ({ target: { label }, text }) => runJob('defined', { label, text, names }, limitsFor(label)).catch(() => []),
    { concurrency: AT_ONCE, signal },
  );
  // A type is what Rust's `impl` of its name is for.
  return new Map(found.flat().sort(([, one], [, other]) => Number(other === 'block') - Number(one === 'block')));
}

const limitsFor = (label: string): JobLimits => ({
  seconds: 60,
  doing: `Reading ${label}`,
  remedy: 'Edit it yourself.',
});

/** A site holds one of these. Undefined when it need not. */
function termsOf(step: Step): string[] | undefined {
  if (step.kind === 'rename') return step.names.map(({ old }) => old);
  if (step.kind === 'remove') return step.targets.map(({ find }) => /[\p{L}\p{N}_$]*(?=\W*$)/u.exec(find)![0]);
  if (step.kind === 'change' && step.find.length > 0) return step.find;
  if (step.kind === 'replace') return [fixedWordsOf(step.find)[0] ?? ''];
  return 'in' in step && step.in.length > 0 ? step.in.map((name) => /[^*]+/.exec(name)?.[0] ?? '') : undefined;
}

/** Types are read only where the name is a member's. */
function renamerFor(
  step: StepOf<'rename'>,
  drafts: Draft[],
  found: Map<Draft, Found>,
  onlyComments: boolean,
  signal: AbortSignal,
): Promise<Renamer> {
  const mentions = [...found.values()].flatMap(({ sites }) => sites.filter((site) => site.kind === 'mention'));
  const labels = new Set(mentions.flatMap(({ label, role }) => (role === 'comment' || role === 'string' ? [] : label)));
  const hasMembers = mentions.some(({ role, declares }) => role === 'member' && declares);
  const isMatched = drafts.some(({ matched }) => matched);
  const read = (some: Draft[]): Promise<[Type[], Member[]][]> =>
    pMap(
      some,
      ({ target: { label }, text }) =>
        runJob('members', { label, text }, limitsFor(label)).catch((): [Type[], Member[]] => [[], []]),
      { concurrency: AT_ONCE, signal },
    );
  const first = hasMembers ? drafts.filter(({ target }) => labels.has(target.label)) : [];
  return withTypes(drafts, first, read, (types) => renamer(step, mentions, { types, onlyComments, isMatched }));
}

function chooserFor(step: Step, found: Map<Draft, Found>, onlyComments: boolean, rename?: Renamer): Located['choose'] {
  const files = [...found.values()];
  if (step.kind === 'replace') {
    const placeOf = (site: Site): Decided['place'] => (site.kind === 'decided' ? site.place : undefined);
    const places = new Set(files.flatMap(({ sites }) => sites.map(placeOf)));
    const asked = onlyComments ? 'comments' : step.place;
    const best = MATCHED_PLACES.text.find((place) => places.has(place));
    // One name for another means it as a member too.
    const isRename = best === 'code' && isDistinctive(step.find) && /^\w+ \w+$/.test(`${step.find} ${step.to}`);
    const meant = asked ? MATCHED_PLACES[asked] : isRename ? MATCHED_PLACES.code : [best];
    return (site) => (site.kind === 'left' || (site.kind === 'decided' && meant.includes(site.place)) ? [site] : []);
  }
  // A term that stands in code is not meant where it stands in a string or a comment.
  const best = new Map<string | undefined, number>();
  for (const site of files.flatMap(({ sites }) => sites))
    if (site.kind === 'lines')
      best.set(site.term, Math.min(best.get(site.term) ?? Infinity, PLACES.indexOf(site.place)));
  return (site) => {
    if (site.kind === 'mention') return rename!(site);
    return site.kind === 'lines' && site.term && PLACES.indexOf(site.place) > best.get(site.term)! ? [] : [site];
  };
}
