import { findSecrets } from '../../../workspace/secrets/find.ts';
import { Code } from '../../../workspace/syntax/code.ts';
import { declarationsOf, type Declaration } from '../../../workspace/syntax/declarations.ts';
import { holds, indexAfter, type Range } from '../../../workspace/syntax/range.ts';
import { typeNameOf } from '../members/holders.ts';
import type { Step } from '../plan/step.ts';
import { calleesIn, type Callee } from './argument-removals.ts';
import { withDoc, type File } from './file.ts';
import { insertionsIn } from './insertions.ts';
import { linesToChange, piecesOf } from './lines.ts';
import { mentionsIn } from './mentions.ts';
import { paragraphsIn } from './paragraphs.ts';
import { removalsIn } from './removals.ts';
import { replacementsIn } from './replacements.ts';
import type { Site } from './site.ts';
import { spacingIn } from './spacing.ts';
import { undocumentedIn } from './undocumented.ts';
import { untypedIn } from './untyped.ts';

/** A step, with the functions in any file that it takes parameters from. */
export type Sought = Step & { callees?: Callee[] };

interface Request {
  label: string;
  /** With LF alone, and no BOM. */
  text: string;
  step: Sought;
  /** The lines that the caller named. */
  bounds?: Range;
  /** What the caller's `match` found. */
  matched?: Range[];
}

export interface Found {
  sites: Site[];
  /** Which of the functions and classes that the step names are here. */
  scopeNames: string[];
  /** Those of them that are only values. */
  valueNames: string[];
  /** The functions here that the step takes parameters from. */
  callees: Callee[];
  /** What no model may see, line by line. */
  secrets: string[];
}

export async function run({ label, text, step, bounds, matched }: Request): Promise<Found> {
  const code = await Code.of(label, text);
  const declarations = await declarationsOf(code);
  const scopeNames = 'in' in step ? step.in : [];
  const named = declarations.filter(({ name }) => scopeNames.some((each) => fits(name, each)));
  const narrow = narrowest(named, step.kind === 'document');
  // Go's methods stand outside their type, and may be in another file. Beside a function's name, a type's only says which.
  const areTypes = named.length > 0 ? named.every(({ kind }) => kind === 'class') : scopeNames.length === 1;
  const isAddedTo = /^(document|insert)$/.test(step.kind);
  const methods =
    code.language === 'go' && areTypes && !isAddedTo
      ? declarations.filter((each) => each.kind === 'method' && scopeNames.includes(typeNameOf(code, each)!))
      : [];
  const scopes = scopeNames.length > 0 ? [...narrow, ...methods] : undefined;
  const file = { code, declarations, scopes, scopeNames, matched };

  const lines = matched?.map(({ from, to }) => code.spanOf(code.lineOf(from), code.lineOf(Math.max(from, to - 1))));
  const isMatched = ({ from, to }: Range): boolean =>
    (lines?.[indexAfter(lines, from - 1)]?.from ?? Infinity) <= Math.max(from, to - 1);
  const isWhole = bounds && step.kind === 'change' && step.find.length === 0 && !matched && !scopes;
  const found = isWhole ? piecesOf(code, bounds) : await withPassedOver(file, step);
  // An import or a header has no line of its own to match.
  const isOfFile = (site: Site): boolean => step.kind === 'insert' && !site.about;
  // A renamed name must change also in what is otherwise left alone, unless the caller has said so.
  const isBound = (site: Site): boolean => site.kind === 'mention' && site.role !== 'local' && !step.isGiven;
  const spared = declarations.filter(({ name }) => step.spared?.some((each) => fits(name, each))).map(withDoc);
  const sites = found.flatMap((site): Site[] => {
    const about = site.about ?? site;
    if (!isBound(site) && spared.some((each) => holds(each, about))) return [];
    if ((lines && !isOfFile(site) && !isMatched(about)) || (bounds && !holds(bounds, about))) return [];
    return !bounds || holds(bounds, site)
      ? [site]
      : [{ kind: 'left', from: about.from, to: about.to, why: 'it reaches beyond the given lines' }];
  });

  const isShown = sites.some((site) => !['mention', 'left'].includes(site.kind));
  const spans = isShown ? await findSecrets(text, label) : [];
  const secrets = spans.flatMap(({ start, end }) =>
    text
      .slice(start, end)
      .split('\n')
      .map((line) => line.trim()),
  );
  return {
    sites,
    scopeNames: scopeNames.filter(
      (each) => (named.length === 0 && methods.length > 0) || named.some(({ name }) => fits(name, each)),
    ),
    valueNames: named.filter(({ kind }) => kind === 'constant').map(({ name }) => name),
    callees: step.kind === 'remove' ? calleesIn(file, step, sites) : [],
    secrets: [...new Set(secrets)].filter(Boolean),
  };
}

/** A star stands for the rest of a name. */
function fits(name: string, pattern: string): boolean {
  const [start, end] = pattern.split('*') as [string, string?];
  return end === undefined
    ? name === start || name === `#${start}`
    : name.length > start.length + end.length && name.startsWith(start) && name.endsWith(end);
}

/** A class that is named with its method only says which method is meant. */
function narrowest(all: Declaration[], keepsClass: boolean): Declaration[] {
  // A constructor may have its class's name.
  const named = all.filter(({ name, parent }) => name !== parent?.name);
  const members = named.filter(
    ({ parent }) => parent && named.includes(parent) && !/^(function|method)$/.test(parent.kind),
  );
  return named.filter(
    (each) =>
      members.includes(each) ||
      !members.some(({ name, parent }) => name === each.name || (parent === each && !keepsClass)),
  );
}

/** The step without the limit that a model has read into the instruction, and why that limit leaves a site. */
function widened(step: Step): [Step, why: string] | undefined {
  if (step.isGiven) return undefined;
  if ((step.kind === 'document' || step.kind === 'types') && step.which !== 'all' && !step.isLimitSaid)
    return [{ ...step, which: 'all' }, `understood as ${step.which} ones, so it was left`];
  if (step.kind === 'types' && step.what !== 'all')
    return [
      { ...step, what: step.what === 'returns' ? 'parameters' : 'returns' },
      `understood as only the types of ${step.what}, so others are still missing`,
    ];
  if (step.kind === 'reword' && /^(comments|docstrings)$/.test(step.what))
    return [{ ...step, what: 'both' }, `understood as only ${step.what}, so it was left`];
  return undefined;
}

/** A model often narrows a request, and nothing else would show it. */
async function withPassedOver(file: File, step: Sought): Promise<Site[]> {
  const sites = await sitesOf(file, step);
  const [wide, why] = widened(step) ?? [];
  if (!wide) return sites;
  const isOtherHalf = wide.kind === 'types' && step.kind === 'types' && wide.what !== step.what;
  const taken = new Set(isOtherHalf ? [] : sites.map(({ from }) => from));
  const others = (await sitesOf(file, wide)).filter(({ kind, from }) => kind !== 'left' && !taken.has(from));
  return [...sites, ...others.map(({ from, to, about }): Site => ({ kind: 'left', from, to, about, why: why! }))];
}

function sitesOf(file: File, step: Sought): Site[] | Promise<Site[]> {
  switch (step.kind) {
    case 'rename':
      return mentionsIn(file, step);
    case 'remove':
      return removalsIn(file, step, step.callees ?? []);
    case 'document':
      return undocumentedIn(file, step);
    case 'types':
      return untypedIn(file, step);
    case 'reword':
      return paragraphsIn(file, step);
    case 'insert':
      return insertionsIn(file, step);
    case 'change':
      return linesToChange(file, step);
    case 'replace':
      return replacementsIn(file, step);
    case 'spacing':
      return spacingIn(file, step);
  }
}
