import type { Range } from './range.ts';

/** A name that is looked up in a scope, unlike a property's or a keyword argument's. */
export interface Variable extends Range {
  name: string;
  /** Absent when the file does not define it. A `member` is defined in a class. */
  binding?: 'local' | 'top' | 'member' | 'import';
  /** Where the binding holds. */
  scope?: Range;
  declares: boolean;
  /** It names a property too, as in `{ name }`. */
  isShorthand?: boolean;
  /** It is a constant, and is assigned to here. */
  isReassigned?: boolean;
}
