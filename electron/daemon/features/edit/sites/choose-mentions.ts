import { isBuiltIn, type Belonging } from '../members/belonging.ts';
import type { Types } from '../members/types.ts';
import type { StepOf } from '../plan/step.ts';
import { isDistinctive } from './file.ts';
import { memberRule } from './member-rule.ts';
import type { Decided, Left, Mention } from './site.ts';

type Meaning = 'local' | 'top' | 'member';

/** Turns a mention into a site, or drops it. */
type Renamer = (site: Mention) => (Decided | Left)[];

interface Setting {
  types: Types;
  onlyComments: boolean;
}

/** Works out from the mentions in all files what each old name stands for. */
export function renamer(step: StepOf<'rename'>, mentions: Mention[], setting: Setting): Renamer {
  const rules = new Map(step.names.map(({ old, new: next }) => [old, ruleFor(step, old, next, mentions, setting)]));
  return (site) => rules.get(site.name)!(site);
}

function ruleFor(step: StepOf<'rename'>, name: string, next: string, mentions: Mention[], setting: Setting): Renamer {
  const { types, onlyComments } = setting;
  const all = mentions.filter((site) => site.name === name);
  const inScope = all.filter(({ isInScope }) => isInScope);
  const isDeclared = (role: Meaning): boolean => inScope.some((site) => site.declares && site.role === role);
  const meaning = meaningOf(step, inScope, isDeclared);
  const declared = isDeclared(meaning);
  const distinctive = (isDistinctive(name) && !isBuiltIn(name)) || !/^[\p{L}\p{N}_$]+[?!]?$/u.test(name);
  const calleesOf = (sites: Mention[]): Set<string | undefined> =>
    new Set(sites.flatMap(({ role, callee }) => (role === 'local' && callee ? [callee] : [])));
  const [callees, takers] = [calleesOf(inScope), calleesOf(all)];
  const wantsMethod = step.what === 'method' || step.what === 'function';
  const hasNamesakes =
    meaning === 'member' &&
    !/^(any|class)$/.test(step.what) &&
    inScope.some(({ declares, role, isMethod }) => declares && role === 'member' && isMethod === wantsMethod);
  // A step that says what it is for leaves what is declared as something else.
  const otherRole = meaning === 'top' ? 'member' : 'top';
  const hasOtherKind =
    declared && step.what !== 'any' && all.some(({ role, declares }) => role === otherRole && declares);
  const modules = new Set(all.flatMap((site) => (site.modules ? [...site.modules, 'exports', 'crate', 'super'] : [])));
  const folders = new Set([...new Set(all.map(({ label }) => label))].flatMap((label) => label.split(/\W+/)));
  const isFixture = inScope.some(({ role, declares, isInjected }) => role === 'top' && declares && isInjected);
  const isInCode = all.some(({ role }) => role !== 'comment' && role !== 'string');

  /** Code can tell that it is something else of the same name. */
  function isOther(site: Mention): boolean {
    const { role, receiver = '', mayBeMember, isShorthand } = site;
    if (hasNamesakes && site.isMethod === !wantsMethod && !isShorthand) return true;
    if (meaning === 'local') return false;
    if (site.isKeyword && takers.has(site.callee)) return true;
    if (!hasOtherKind) return false;
    if (meaning === 'member') return modules.has(receiver) || (role === 'top' && !mayBeMember && !isShorthand);
    return (
      role === 'key' ||
      (role === 'member' && (site.declares || types.has(receiver) || !(modules.has(receiver) || site.isForeign)))
    );
  }

  const candidates = all.filter((site) => !isOther(site));
  const members = candidates.filter(({ declares, role, isInScope }) => declares && role === 'member' && isInScope);
  const belongingOf = meaning === 'member' ? memberRule(step, types, candidates) : undefined;
  // An object literal is no instance of a class.
  const hasLiterals = distinctive || members.length === 0 || !members.every(({ isOfInstance }) => isOfInstance);

  /** Whether a word in a comment or a string is the name. */
  function isNamed(site: Mention): boolean {
    if (step.except.includes(site.role === 'comment' ? 'comments' : 'strings')) return false;
    if (meaning === 'local') return Boolean(site.localIn && site.role === 'comment' && (distinctive || site.isMarked));
    if (site.localIn === 'function' && !site.receiver && !isFixture && step.what !== 'any') return false;
    return (!isInCode || distinctive || Boolean(site.isMarked)) && belongingOf?.(site) !== 'other';
  }

  const asLocal = ({ role }: Mention): Belonging => (role === 'local' ? 'meant' : 'other');

  function asTop(site: Mention): Belonging {
    const { role, source, declares, isKeyword, receiver } = site;
    if (role === 'local' && isFixture && site.isInjected) return 'meant';
    if (role === 'local' || (declared && site.isOfLibrary && !modules.has(receiver!))) return 'other';
    const isUnknownSource = source && !source.some((word) => folders.has(word));
    const isElse = site.isGlobal || (isUnknownSource && !distinctive);
    if (isKeyword || (declared && !declares && isElse)) return 'doubtful';
    return distinctive || role === 'top' || modules.has(receiver!) ? 'meant' : 'doubtful';
  }

  function asMember(site: Mention): Belonging {
    const { role, isShorthand, isKeyword } = site;
    if (role === 'local' && !isShorthand) return 'other';
    const isKey = role === 'key' || (Boolean(isShorthand) && role !== 'member');
    if (isKey && hasNamesakes && wantsMethod) return 'other';
    const found = belongingOf?.(site) ?? 'assumed';
    if (found === 'meant' || found === 'other') return found;
    // A keyword sets a field where a class is called, or an instance is copied.
    const setsField = distinctive && /^(\p{Lu}|_?replace$|__init__$)/u.test(site.callee ?? '');
    if (isKeyword && declared && !setsField) return 'doubtful';
    const keyFits = hasLiterals && (isShorthand || step.what === 'field');
    const fits = distinctive || role === 'member' || (isKey ? keyFits : site.mayBeMember && !(declared && site.source));
    if (!fits) return role === 'local' || (role === 'top' && !site.mayBeMember && declared) ? 'other' : 'doubtful';
    return found;
  }

  function belonging(site: Mention): Belonging {
    const { role } = site;
    if (onlyComments) return role === 'comment' && site.isInScope ? 'meant' : 'other';
    if (isOther(site)) return 'other';
    if (meaning === 'local' && role === 'key') {
      if (callees.has(site.callee)) return 'meant';
      // A call may reach the function under another name, and would then fail.
      const mayBeArgument = site.isKeyword && callees.size > 0 && !takers.has(site.callee);
      const isNear = site.isInScope || declared;
      return mayBeArgument && isNear && (distinctive || site.callee === '__init__') ? 'doubtful' : 'other';
    }
    // What is declared in the scope is used outside it too.
    if (!site.isInScope && (meaning === 'local' || !declared)) return 'other';
    if (role !== 'comment' && role !== 'string') return { local: asLocal, top: asTop, member: asMember }[meaning](site);
    if (isNamed(site)) return 'meant';
    const mayLookItUp = meaning === 'member' && site.isWholeString && !step.except.includes('strings');
    return mayLookItUp ? 'doubtful' : 'other';
  }

  return (mention) => {
    // A function that takes the keyword itself hands it to no other.
    const site =
      mention.forwardedTo && !takers.has(mention.callee) ? { ...mention, callee: mention.forwardedTo } : mention;
    const { from, to, role, isShorthand } = site;
    const found = belonging(site);
    if (found === 'doubtful') return [{ kind: 'left', from, to, why: `this ${name} seems to be another one` }];
    if (found === 'other') {
      const isNamesake = step.isGiven && step.what === 'any' && role === 'local' && site.declares && site.isInScope;
      const why = `this ${name} is a variable, which needs a step of its own`;
      return isNamesake && !onlyComments ? [{ kind: 'left', from, to, why }] : [];
    }
    if (site.collides && (role !== 'local' || meaning === 'local'))
      return [{ kind: 'left', from, to, why: `${next} is already a name there`, stopsFile: true }];
    // `{ size }` is a key and a variable at once, and only one of them changes.
    const keepsKey = isShorthand && role === meaning && meaning !== 'top';
    const keepsValue =
      isShorthand && meaning === 'member' && (role === 'local' || (role === 'top' && (!distinctive || hasOtherKind)));
    const text = keepsKey ? `${name}: ${next}` : keepsValue ? `${next}: ${name}` : next;
    const renamed: Decided = {
      kind: 'decided',
      from,
      to,
      text,
      isAssumed: found === 'assumed' && declared && !distinctive,
    };
    // Beside the name, since a note at the name itself would count as dealt with.
    const ofFile: Left = { kind: 'left', from: to, to, why: `rename the file to ${next}.java` };
    return site.namesFile ? [renamed, ofFile] : [renamed];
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
