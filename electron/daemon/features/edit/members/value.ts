/** A type by its plain name. `element` is what a list, map or option of this type holds. */
export interface Named {
  type: string;
  element?: Value;
  /** A bare name may also be a member of these, which stand around the type. */
  outer?: string[];
}

/** What one file tells of a value's type. The rest is looked up in all files. */
export type Value =
  | Named
  /** Without `of`, it is a name at the top of some file. A function stands for its result. */
  | { member: string; of?: Value; isImported?: boolean }
  | { elementOf: Value }
  | { argument: number; of: Value };

/** A place that names a member. */
export interface Use {
  label: string;
  /** What it is a member of. */
  holder?: Value;
  /** The word before its dot, and whether the chain starts with an import or a built-in. */
  receiver?: string;
  isForeign?: boolean;
  /** That import cannot be one of the project's. */
  isOfLibrary?: boolean;
}

/** A string, number, list or the like, which no project defines. */
export const BASIC = 'basic type';

export const isWord = (text: string): boolean => /^[\p{L}_$]/u.test(text);

export const isCapitalised = (name: string): boolean => /^\p{Lu}/u.test(name);

export const memberOf = (of: Value | undefined, member: string): Value | undefined => of && { member, of };

export const elementOf = (value: Value | undefined): Value | undefined => value && { elementOf: value };
