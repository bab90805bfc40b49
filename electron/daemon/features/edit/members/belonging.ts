import { isDistinctive } from '../sites/file.ts';
import { FOREIGN, type Types } from './types.ts';
import { BASIC, type Use } from './value.ts';

/** The members of strings, lists and maps in the common languages. */
const BUILT_IN =
  /^(get|set|put|add|has|size|len|length|count|keys|values|items|entries|push|pop|append|insert|remove|delete|clear|update|copy|clone|find|filter|map|each|sort|join|split|replace|format|contains|index|first|last|next|iter|read|write|close|is_empty|isEmpty|as_str|to_string|toString|forEach|indexOf|containsKey|startsWith)$/;
const SCRIPT_TYPES = [String, Array, Map, Set, Promise, Error, RegExp, Date, Function];

export const isBuiltIn = (name: string): boolean =>
  BUILT_IN.test(name) || SCRIPT_TYPES.some(({ prototype }) => name in prototype);

/**
 * `assumed` is of a type that the code does not give, where nothing else is known to have such a member. `doubtful` is
 * the same where something has, or is of a type that the files do not declare.
 */
export type Belonging = 'meant' | 'assumed' | 'doubtful' | 'other';

/** The types whose member of a name is one and the same: `owners`, and those of `declarers` that override it or that it overrides. */
export function familyOf(types: Types, name: string, owners: string[], declarers: string[]): Set<string> {
  const family = new Set(owners);
  for (const own of family)
    for (const other of declarers)
      if (!family.has(other) && (types.overrides(own, other, name) || types.overrides(other, own, name)))
        family.add(other);
  return family;
}

/** Tells the uses of a family's member from those of its namesakes. `ownersFor` gives the types whose member a file may use. */
export function belongingOf(
  types: Types,
  { name, family, ownersFor }: { name: string; family: Set<string>; ownersFor: (label: string) => string[] },
  uses: Use[],
): (use: Use) => Belonging {
  const isRare = isDistinctive(name) && !isBuiltIn(name);
  function byType({ holder, label, isForeign, isOfLibrary }: Use): Belonging | undefined {
    if (isOfLibrary) return 'other';
    const type = types.typeOf(holder, label);
    const owners = type ? types.membersOf(type, name).map(({ owner }) => owner) : [];
    if (owners.some((owner) => family.has(owner)))
      return owners.every((each) => family.has(each)) ? 'meant' : 'doubtful';
    if (owners.length > 0 || type?.type === BASIC) return 'other';
    if (type && type.type !== FOREIGN && !types.has(type.type)) return 'doubtful';
    // A base that the files lack may stand between it and the family, and so may a library.
    const isOpen = type ? types.ancestry(type.type).some((each) => !types.has(each)) : isForeign;
    const isBase = type && [...family].some((each) => types.ancestry(each).includes(type.type));
    return isOpen && !isRare && !isBase ? 'doubtful' : undefined;
  }
  const known = new Map(uses.map((use) => [use, byType(use)]));
  const isOfLibrariesToo = isBuiltIn(name) || [...known.values()].includes('doubtful');
  const isNamedAfter = (owners: Iterable<string>, { receiver }: Use): boolean =>
    Boolean(receiver) && [...owners].some((owner) => owner.toLowerCase().endsWith(receiver!.toLowerCase()));
  return (use) => {
    // A file that is edited anew brings new uses.
    const found = known.has(use) ? known.get(use) : byType(use);
    if (found === 'meant' || found === 'other') return found;
    const owners = ownersFor(use.label);
    const rivals = owners.filter((each) => !family.has(each));
    if (family.size > 0 && rivals.length === owners.length) return 'other';
    const isShared = rivals.length > 0 || isOfLibrariesToo;
    const isLikely = (use.isForeign || !found) && isNamedAfter(family, use) && !isNamedAfter(rivals, use);
    return isLikely || (!found && !isShared) ? 'assumed' : 'doubtful';
  };
}
