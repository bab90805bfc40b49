import type { Range } from './range.ts';

/** Text in a program that is not code. A string that holds expressions is one literal for each part around them. */
export interface Literal extends Range {
  kind: 'comment' | 'docstring' | 'string';
  /** The whole string, with its expressions. */
  whole?: Range;
}
