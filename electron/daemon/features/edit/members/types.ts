import { posix } from 'node:path';
import { getOrCreate } from '../../../../contract/maps.ts';
import type { Member, Type } from './members-job.ts';
import { BASIC, isCapitalised, type Named, type Value } from './value.ts';

const MOST_STEPS = 30;
/** Methods of the standard collections that give one of their elements, and those that give them all again. */
const GIVES_ELEMENT = /^(get|at|pop|peek|first|last|next|find|lock|orElse(Throw)?)$/;
const GIVES_ALL = /^(values|iter(ator|_mut)?|into_iter|as_ref|as_mut|filter|slice|copy|clone)$/;

/** What a library's function or member gives. */
export const FOREIGN = 'foreign type';

/** The types of several files, by their plain names. Two types of one name count as one, and the nearer one's member wins. */
export class Types {
  /** The names that were looked for, so that the files that declare them can be added. */
  readonly sought = new Set<string>();
  readonly #types = new Map<string, Type[]>();
  readonly #members = new Map<string, Member[]>();

  add([types, members]: [Type[], Member[]]): void {
    for (const type of types) getOrCreate(this.#types, type.name, () => []).push(type);
    for (const member of members) getOrCreate(this.#members, `${member.owner}.${member.name}`, () => []).push(member);
  }

  has(type: string): boolean {
    this.sought.add(type);
    return this.#types.has(type);
  }

  /** The types that declare a member of this name. */
  ownersOf(name: string): string[] {
    return [...this.#members.values()].flatMap(([first]) => (first!.name === name && first!.owner) || []);
  }

  /** The type itself, and all that it has members from. */
  ancestry(type: string): string[] {
    const all = new Set([type]);
    for (const each of all) for (const base of this.#basesOf(each)) all.add(base);
    return [...all];
  }

  /** The declarations that a type's member of this name stands for: its own, or else those of its nearest bases. */
  membersOf({ type, outer = [] }: Named, name: string): Member[] {
    const seen = new Set<string>();
    const find = (each: string): Member[] => {
      if (seen.has(each)) return [];
      const bases = this.#basesOf(each);
      return seen.add(each) && (this.#members.get(`${each}.${name}`) ?? bases.flatMap(find));
    };
    return [type, ...outer].map(find).find(({ length }) => length > 0) ?? [];
  }

  /** Whether one type's member overrides or implements that of another. */
  overrides(type: string, base: string, name: string): boolean {
    if (!this.#members.get(`${type}.${name}`)?.some(({ overrides }) => overrides)) return false;
    const isMetBy = ({ methods }: Type): boolean =>
      methods?.includes(name) === true && methods.every((method) => this.membersOf({ type }, method).length > 0);
    return this.ancestry(type).includes(base) || (this.#types.get(base)?.some(isMetBy) ?? false);
  }

  /** Undefined where the code does not tell. */
  typeOf(value: Value | undefined, label: string, steps = 0): Named | undefined {
    if (!value || steps > MOST_STEPS) return undefined;
    // A letter that no file declares is a type parameter.
    if ('type' in value) return /^[A-Z]\d?$/.test(value.type) && !this.has(value.type) ? undefined : value;
    const follow = (next: Value | undefined, from = label): Named | undefined => this.typeOf(next, from, steps + 1);
    if ('elementOf' in value) return follow(this.#elementOf(follow(value.elementOf)));
    if ('argument' in value) {
      const isClass = 'member' in value.of && !value.of.of && this.has(value.of.member);
      const callee = 'member' in value.of && (isClass ? constructorOf(value.of) : value.of);
      const members = callee ? this.#lookUp(callee, follow(callee.of), label) : [];
      return agreed(members.map(({ parameters, label }) => follow(parameters?.[value.argument], label)));
    }
    const { member: name, of } = value;
    const holder = follow(of);
    const members = this.#lookUp(value, holder, label);
    if (members.length > 0) {
      // An attribute may be set many times, at first often to nothing. The first type that its class gives counts.
      const firsts = new Map(
        members
          .toReversed()
          .filter((each) => each.value || !each.owner)
          .map((each) => [`${each.label} ${each.owner}`, each]),
      );
      return agreed([...firsts.values()].map((each) => follow(each.value, each.label)));
    }
    const isTop = !of || (!holder && isModule(of));
    if (isTop || (holder && this.has(name))) return this.has(name) || isCapitalised(name) ? { type: name } : undefined;
    if (!holder) return undefined;
    if (name === 'super') return this.#basesOf(holder.type).map((type) => ({ type }))[0];
    // What gives an element in Rust gives it in an option, which is not followed.
    if (name === 'unwrap' || name === 'expect')
      return /^(Option|Result)$/.test(holder.type) ? follow(holder.element) : holder;
    if (name === 'new' || name === 'default' || GIVES_ALL.test(name)) return holder;
    if (GIVES_ELEMENT.test(name)) return follow(holder.element);
    return !holder.element && (holder.type === BASIC || !this.has(holder.type)) ? { type: FOREIGN } : undefined;
  }

  #basesOf(type: string): string[] {
    return this.has(type) ? this.#types.get(type)!.flatMap(({ bases }) => bases) : [];
  }

  #elementOf(type: Named | undefined): Value | undefined {
    return type && (this.has(type.type) ? this.#types.get(type.type)!.find(({ element }) => element) : type)?.element;
  }

  /** Of several declarations, those of the same file or else the same folder. */
  #lookUp({ member: name, of }: { member: string; of?: Value }, holder: Named | undefined, label: string): Member[] {
    const isTop = !of || (!holder && isModule(of));
    if (isTop) this.sought.add(name);
    const all = holder ? this.membersOf(holder, name) : isTop ? (this.#members.get(`.${name}`) ?? []) : [];
    const folder = posix.dirname(label);
    const nearest =
      of && isTop
        ? [all.filter((each) => each.label.split(/\W+/).includes((of as { member: string }).member))]
        : [all.filter((each) => each.label === label), all.filter((each) => posix.dirname(each.label) === folder), all];
    return nearest.find(({ length }) => length > 0) ?? [];
  }
}

const isModule = (value: Value): boolean => 'member' in value && Boolean(value.isImported);

const constructorOf = ({ member: type }: { member: string }): { member: string; of: Value } => ({
  member: 'constructor',
  of: { type },
});

const agreed = (types: (Named | undefined)[]): Named | undefined =>
  types.every((each) => each?.type === types[0]?.type) ? types[0] : undefined;
