import type { Span } from './span.ts';
import { couldBePassword, looksRandom } from './values.ts';

const isPassword = (value: string): boolean => couldBePassword(value, 6);

/** A text that is quick to find, the pattern that is held against each place of it, and what its group must be. */
const PLACES: [trace: string, pattern: RegExp, isSecret: (value: string) => boolean][] = [
  // The password itself may hold more at signs.
  ['@', /(?<=:\/\/[^\s/@:]{0,200}:([^\s/"'`]{1,200}?))@[\w[$]/dy, isPassword],
  // A token in the user's place, and Go's addresses for MySQL.
  ['@', /(?<=https:\/\/([\w-]{20,200}))@\w/dy, looksRandom],
  ['@tcp(', /(?<=\w:([^\s:"'`]{1,200}))@/dy, isPassword],
  ['curl ', /curl .{0,300}?(?<= )(?:-u|--user) ?["']?[^\s:]{1,100}:([^\s"'`]{1,200})/dy, isPassword],
  ['mysql', /mysql\w{0,5} .{0,200}?(?<= )-p["']?([^\s"'`]{1,200})/dy, isPassword],
  ['requirepass', /requirepass "?([^\s"'`]{1,200})/dy, isPassword],
  ['IDENTIFIED BY', /IDENTIFIED BY '([^\s']{1,200})'/dy, isPassword],
];

/** The passwords that stand beside a user's name, in an address or a command, with no name of their own. */
export function loginsIn(text: string): Span[] {
  const spans: Span[] = [];
  for (const [trace, pattern, isSecret] of PLACES) {
    for (let at = text.indexOf(trace); at !== -1; at = text.indexOf(trace, at + 1)) {
      pattern.lastIndex = at;
      const match = pattern.exec(text);
      if (!match || !isSecret(match[1]!)) continue;
      const [start, end] = match.indices![1]!;
      spans.push({ start, end });
    }
  }
  return spans;
}
