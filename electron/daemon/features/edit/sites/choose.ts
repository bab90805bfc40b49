import type { Draft } from '../draft.ts';
import { belongingOf, familyOf } from '../members/belonging.ts';
import type { Types } from '../members/types.ts';
import type { Replacement } from '../plan/step.ts';
import type { Callee } from './argument-removals.ts';
import { renamer } from './choose-mentions.ts';
import { hasTerm, isDistinctive } from './file.ts';
import type { Decided, Lines, Mention, Site } from './site.ts';
import type { Found, Sought } from './sites-job.ts';

const PLACES: Lines['place'][] = ['code', 'string', 'comment'];
/** Where a pattern may match, best first: `max(a)` means `Math.max(a)` or `def max(a)` only if no plain call is there. */
const IN_CODE: Decided['place'][] = ['code', 'member', 'declaration'];
const MATCHED_PLACES: Record<NonNullable<Replacement['place']>, Decided['place'][]> = {
  text: [...IN_CODE, 'string', 'comment'],
  code: IN_CODE,
  strings: ['string'],
  comments: ['comment'],
};

/** Drops the sites that, seen across all files, are not meant. */
export type Chooser = (site: Site) => Exclude<Site, Mention>[];

interface Setting {
  onlyComments: boolean;
  /** Reads the types of some files, and of those that `decide` turns out to need. */
  withTypes: (first: Draft[], decide: (types: Types) => Chooser) => Promise<Chooser>;
}

export async function chooserFor(step: Sought, found: Map<Draft, Found>, setting: Setting): Promise<Chooser> {
  const sites = [...found.values()].flatMap((each) => each.sites);
  if (step.kind === 'replace') return inBestPlace(step, sites, setting.onlyComments);
  if (step.kind === 'rename') {
    const mentions = sites.filter((site) => site.kind === 'mention');
    const hasMembers = mentions.some(({ role, declares }) => role === 'member' && declares);
    const isInCode = (site: Site): boolean => site.kind === 'mention' && !/^(comment|string)$/.test(site.role);
    const first = hasMembers ? [...found].flatMap(([draft, own]) => (own.sites.some(isInCode) ? draft : [])) : [];
    return setting.withTypes(first, (types) => {
      const rename = renamer(step, mentions, { ...setting, types });
      return (site) => (site.kind === 'mention' ? rename(site) : [site]);
    });
  }
  const methods = step.callees?.filter(({ owner }) => owner) ?? [];
  const holders = [...found.keys()].filter(({ text }) => methods.some(({ name }) => hasTerm(text, name)));
  const inCode = inBestLines(sites);
  return setting.withTypes(holders, (types) => {
    const ofMethods = inOwnCalls(methods, sites, types);
    return (site) => inCode(site).flatMap(ofMethods);
  });
}

function inBestPlace({ find, to, place }: Replacement, sites: Site[], onlyComments: boolean): Chooser {
  const places = new Set(sites.map((site) => (site.kind === 'decided' ? site.place : undefined)));
  const asked = onlyComments ? 'comments' : place;
  const best = MATCHED_PLACES[asked ?? 'text'].find((each) => places.has(each));
  // One name for another means it as a member too.
  const isRename = best === 'code' && isDistinctive(find) && /^\w+ \w+$/.test(`${find} ${to}`);
  const meant = asked === 'text' ? MATCHED_PLACES.text : isRename ? IN_CODE : [best];
  return (site) => (site.kind === 'left' || (site.kind === 'decided' && meant.includes(site.place)) ? [site] : []);
}

/** A term that stands in code is not meant where it stands in a string or a comment. */
function inBestLines(sites: Site[]): Chooser {
  const best = new Map<string | undefined, number>();
  for (const site of sites)
    if (site.kind === 'lines')
      best.set(site.term, Math.min(best.get(site.term) ?? Infinity, PLACES.indexOf(site.place)));
  return (site) =>
    site.kind === 'mention' || (site.kind === 'lines' && site.term && PLACES.indexOf(site.place) > best.get(site.term)!)
      ? []
      : [site];
}

/** A method's argument goes only from the calls of that method, and not from those of its namesakes. */
function inOwnCalls(methods: Callee[], sites: Site[], types: Types): Chooser {
  const calls = sites.flatMap((site) => (site.kind === 'decided' && site.call) || []);
  const rules = new Map(
    [...new Set(methods.map(({ name }) => name))].map((name) => {
      const owners = methods.flatMap((each) => (each.name === name ? each.owner! : []));
      const declarers = types.ownersOf(name);
      const member = { name, family: familyOf(types, name, owners, declarers), ownersFor: () => declarers };
      return [
        name,
        belongingOf(
          types,
          member,
          calls.filter((call) => call.name === name),
        ),
      ];
    }),
  );
  return (site) => {
    if (site.kind === 'mention') return [];
    if (site.kind !== 'decided' || !site.call) return [site];
    const { name } = site.call;
    const belonging = rules.get(name)!(site.call);
    if (belonging === 'doubtful')
      return [{ ...site, kind: 'left', why: `this call of ${name} may pass the argument too` }];
    return belonging === 'other' ? [] : [{ ...site, isAssumed: belonging === 'assumed' && !isDistinctive(name) }];
  };
}
