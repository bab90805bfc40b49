import pMap from 'p-map';
import { messageOf } from '../../../../contract/errors.ts';
import { runJob, type JobLimits } from '../../../../platform/workers/run-job.ts';
import type { Draft } from '../draft.ts';
import { withTypes } from '../members/load.ts';
import type { Member, Type } from '../members/members-job.ts';
import type { Ground } from '../plan/named.ts';
import type { Step } from '../plan/step.ts';
import { chooserFor, type Chooser } from './choose.ts';
import { isDistinctive } from './file.ts';
import { fixedWordsOf } from './pattern.ts';
import type { Found, Sought } from './sites-job.ts';

const AT_ONCE = 2;

export interface Located {
  step: Step;
  choose: Chooser;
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
  const read = (some: Draft[]): Promise<[Type[], Member[]][]> =>
    pMap(
      some,
      ({ target: { label }, text }) =>
        runJob('members', { label, text }, limitsFor(label)).catch((): [Type[], Member[]] => [[], []]),
      { concurrency: AT_ONCE, signal },
    );
  const choose = await chooserFor(step, found, {
    onlyComments,
    withTypes: (first, decide) => withTypes(drafts, first, read, decide),
  });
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
