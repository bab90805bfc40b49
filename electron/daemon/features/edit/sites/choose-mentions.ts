import { posix } from 'node:path';
import type { StepOf } from '../plan/step.ts';
import { SELF } from './receivers.ts';
import type { Decided, Left, Mention, Site } from './site.ts';

type Meaning = 'local' | 'top' | 'member';

/** Nobody writes such a name by chance, so wherever it stands it means the same thing. */
export const isDistinctive = (name: string): boolean => /\p{Ll}\p{Lu}|\p{L}_+\p{L}|^_|\p{Lu}{2}\p{Ll}/u.test(name);

/** The members of strings, lists and maps in the common languages. */
const BUILT_IN =
  /^(get|set|put|add|has|size|len|length|count|keys|values|items|entries|push|pop|append|insert|remove|delete|clear|update|copy|clone|find|filter|map|each|sort|join|split|replace|format|contains|index|first|last|next|iter|read|write|close|is_empty|isEmpty|as_str|to_string|toString|forEach|indexOf|containsKey|startsWith)$/;

/** Works out from all files what each old name stands for. The result turns a mention into a site, or drops it. */
export function renamer(
  step: StepOf<'rename'>,
  files: { label: string; sites: Site[] }[],
  onlyComments: boolean,
): (site: Mention) => (Decided | Left)[] {
  const rules = new Map(step.names.map(({ old, new: next }) => [old, ruleFor(step, old, next, files, onlyComments)]));
  return (site) => rules.get(site.name)!(site);
}

function ruleFor(
  step: StepOf<'rename'>,
  name: string,
  next: string,
  files: { label: string; sites: Site[] }[],
  onlyComments: boolean,
): (site: Mention) => (Decided | Left)[] {
  const own = (sites: Site[]): Mention[] =>
    sites.filter((site): site is Mention => site.kind === 'mention' && site.name === name);
  const all = files.flatMap(({ sites }) => own(sites));
  const inScope = all.filter(({ isInScope }) => isInScope);
  const isDeclared = (role: Meaning): boolean => inScope.some((site) => site.declares && site.role === role);
  const meaning = meaningOf(step, inScope, isDeclared);
  const declared = isDeclared(meaning);
  const distinctive = (isDistinctive(name) && !BUILT_IN.test(name)) || !/^[\p{L}\p{N}_$]+[?!]?$/u.test(name);
  const calleesOf = (sites: Mention[]): Set<string | undefined> =>
    new Set(sites.flatMap(({ role, callee }) => (role === 'local' && callee ? [callee] : [])));
  const [callees, takers] = [calleesOf(inScope), calleesOf(all)];
  const members = inScope.filter(({ declares, role }) => declares && role === 'member');
  const owners = new Set(members.flatMap(({ owner }) => owner ?? []));
  // An object literal is no instance of a class.
  const hasLiterals = distinctive || members.length === 0 || !members.every(({ isOfInstance }) => isOfInstance);
  const wantsMethod = step.what === 'method' || step.what === 'function';
  const hasNamesakes =
    meaning === 'member' &&
    !/^(any|class)$/.test(step.what) &&
    members.some(({ isMethod }) => isMethod === wantsMethod);
  const folders = new Set(files.flatMap(({ label }) => label.split(/\W+/)));
  // A function of `utils.py` is `utils.name` elsewhere.
  const modules = new Set(
    files
      .filter(({ sites }) => own(sites).some(({ declares }) => declares))
      .flatMap(({ label }) => [
        posix.parse(label).name,
        posix.basename(posix.dirname(label)),
        'exports',
        'crate',
        'super',
      ]),
  );
  const isInCode = all.some(({ role }) => role !== 'comment' && role !== 'string');

  /** Code can tell that it is something else of the same name. */
  const isOther = (site: Mention): boolean =>
    (hasNamesakes && site.isMethod === !wantsMethod && !site.isShorthand) ||
    (meaning !== 'local' && Boolean(site.isKeyword) && takers.has(site.callee));

  /** It seems to belong to a library, or to another type. */
  function isForeign({ role, source, receiver, receiverType, isKeyword, callee, isForeign }: Mention): boolean {
    if (source) return !source.some((word) => folders.has(word));
    if (isKeyword) return !owners.has(callee!);
    if (role !== 'member' || receiver === undefined || SELF.test(receiver) || modules.has(receiver)) return false;
    if (receiverType && owners.size > 0) return !owners.has(receiverType);
    const isNamedAsOwner =
      receiver !== '' && [...owners].some((owner) => owner.toLowerCase().endsWith(receiver.toLowerCase()));
    return !isNamedAsOwner && (Boolean(isForeign) || BUILT_IN.test(name));
  }

  function isMeant(site: Mention): boolean {
    const { role } = site;
    if (onlyComments) return role === 'comment' && site.isInScope;
    if (meaning === 'local' && role === 'key') return callees.has(site.callee);
    // What is declared in the scope is used outside it too.
    if ((!site.isInScope && (meaning === 'local' || !declared)) || site.isRival) return false;
    if (role === 'comment' || role === 'string') {
      if (step.except.includes(`${role}s`)) return false;
      if (meaning === 'local')
        return Boolean(site.isBesideLocal && role === 'comment' && (distinctive || site.isMarked));
      return !isInCode || distinctive || Boolean(site.isMarked);
    }
    if (meaning === 'local' || role === 'local') return role === meaning;
    if (declared && !distinctive && !site.declares && isForeign(site)) return false;
    if (site.isKeyword && meaning === 'top') return false;
    if (distinctive || role === meaning) return true;
    return meaning === 'top'
      ? modules.has(site.receiver!)
      : role === 'key'
        ? step.what === 'field' && hasLiterals
        : Boolean(site.mayBeMember);
  }

  return (mention) => {
    // A function that takes the keyword itself hands it to no other.
    const site =
      mention.forwardedTo && !takers.has(mention.callee) ? { ...mention, callee: mention.forwardedTo } : mention;
    const { from, to, role } = site;
    if (!onlyComments && isOther(site)) return [];
    if (isMeant(site)) {
      if (site.collides) return [{ kind: 'left', from, to, why: `${next} is already a name there`, stopsFile: true }];
      return [{ kind: 'decided', from, to, text: site.isShorthand && role === 'local' ? `${name}: ${next}` : next }];
    }
    if (
      site.isShorthand &&
      hasLiterals &&
      meaning === 'member' &&
      !onlyComments &&
      !(hasNamesakes && wantsMethod) &&
      (site.isInScope || declared)
    )
      return [{ kind: 'decided', from, to, text: `${next}: ${name}` }];
    const mayBeMeant =
      ['top', 'member', 'key'].includes(role) ||
      (meaning === 'member' && site.isWholeString && !step.except.includes('strings'));
    // A call may reach the function under another name, and would then fail.
    const mayBeArgument =
      site.isKeyword && callees.size > 0 && !takers.has(site.callee) && (distinctive || site.callee === '__init__');
    const isNamesake = step.isGiven && step.what === 'any' && role === 'local' && site.declares && site.isInScope;
    if (isNamesake && !onlyComments)
      return [{ kind: 'left', from, to, why: `this ${name} is a variable, which needs a step of its own` }];
    const isInDoubt =
      !onlyComments &&
      (site.isInScope || (declared && !site.isRival)) &&
      (meaning === 'local' ? site.isUnbound || mayBeArgument : mayBeMeant);
    return isInDoubt ? [{ kind: 'left', from, to, why: `this ${name} seems to be another one` }] : [];
  };
}

function meaningOf(
  { what, in: scopes }: StepOf<'rename'>,
  mentions: Mention[],
  isDeclared: (role: Meaning) => boolean,
): Meaning {
  const has = (role: Meaning): boolean => mentions.some((site) => site.role === role);
  const isMember = what === 'method' || what === 'field';
  if (isMember && has('member') && (isDeclared('member') || !isDeclared('top'))) return 'member';
  if (isDeclared('local') && (scopes.length > 0 || (what === 'variable' && !isDeclared('top')))) return 'local';
  const declared = (['top', 'member', 'local'] as const).find(isDeclared);
  return declared ?? (has('top') ? 'top' : 'member');
}
