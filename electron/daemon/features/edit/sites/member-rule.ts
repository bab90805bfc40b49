import { posix } from 'node:path';
import { getOrCreate } from '../../../../contract/maps.ts';
import { belongingOf, familyOf, type Belonging } from '../members/belonging.ts';
import type { Types } from '../members/types.ts';
import type { StepOf } from '../plan/step.ts';
import type { Mention } from './site.ts';

const ownersOf = (declarations: Mention[]): string[] => [...new Set(declarations.flatMap(({ owner }) => owner ?? []))];

/** The declarations that fit a step best: of the very types and the kind that it names, and not a library's in origin. */
function askedOf(declarations: Mention[], { in: scopes, what }: StepOf<'rename'>): Mention[] {
  const tests: ((site: Mention) => boolean)[] = [
    ({ owner }) => scopes.includes(owner!),
    ({ isCallable }) => what === 'any' || Boolean(isCallable) === (what === 'method' || what === 'function'),
    ({ isOverride }) => !isOverride,
  ];
  return tests.reduce((kept, test) => (kept.some(test) ? kept.filter(test) : kept), declarations);
}

/** Whose member each of `all` is. Undefined where the step's scope declares none. */
export function memberRule(
  step: StepOf<'rename'>,
  types: Types,
  all: Mention[],
): ((site: Mention) => Belonging) | undefined {
  const declarations = all.filter(({ role, declares }) => role === 'member' && declares);
  const asked = askedOf(
    declarations.filter(({ isInScope }) => isInScope),
    step,
  );
  if (asked.length === 0) return undefined;
  const { name } = asked[0]!;
  const declarers = ownersOf(declarations);
  const family = familyOf(types, name, ownersOf(asked), declarers);
  const rivals = declarers.filter((each) => !family.has(each));
  const isText = ({ role }: Mention): boolean => role === 'comment' || role === 'string';
  const uses = all.filter((site) => site.holder ?? (site.role === 'member' && site.receiver !== undefined));
  const reaches = ({ reach, label }: Mention, user: string): boolean =>
    reach === 'file' ? label === user : reach !== 'folder' || `/${user}`.startsWith(posix.join('/', label, '..', '/'));
  const byFile = new Map<string, string[]>();
  const ownersFor = (user: string): string[] =>
    getOrCreate(byFile, user, () => ownersOf(declarations.filter((each) => reaches(each, user))));
  const belonging = belongingOf(types, { name, family, ownersFor }, uses);
  return (site) => {
    const { owner, receiver } = site;
    if (isText(site)) {
      const type = receiver && types.has(receiver) ? receiver : owner;
      const found = type ? types.membersOf({ type }, name) : [];
      return (found.length > 0 ? found.some((each) => family.has(each.owner)) : rivals.length === 0)
        ? 'meant'
        : 'other';
    }
    if (!asked.some(({ isPrivate }) => isPrivate === site.isPrivate)) return 'other';
    if (site.role !== 'member' || !site.declares) return belonging(site);
    if (owner === undefined) return site.isInScope && asked.some((each) => !each.owner) ? 'meant' : belonging(site);
    return family.has(owner) ? 'meant' : site.isInScope && site.isOverride ? 'doubtful' : 'other';
  };
}
