import type { Span } from './span.ts';
import { tracesIn, type Trace } from './traces.ts';
import { couldBePassword, looksRandom } from './values.ts';

/** Each is held against the places of its trace. A `token` stands in the user's place, and so must look like no name. */
const LOGINS: Partial<Record<Trace, RegExp>> = {
  // The password itself may hold at signs.
  '://': /:\/\/(?:[^\s/@:]{0,200}:(?<password>[^\s/"'`]{1,200})|(?<=https:\/\/)(?<token>[\w-]{20,200}))@[\w[$]/dy,
  // Go's addresses for MySQL.
  '@tcp(': /(?<=\w:(?<password>[^\s:"'`]{1,200}))@/dy,
  'curl ': /curl .{0,300}?(?<= )(?:-u|--user) ?["']?[^\s:]{1,100}:(?<password>[^\s"'`]{1,200})/dy,
  mysql: /mysql\w{0,5} .{0,200}?(?<= )-p["']?(?<password>[^\s"'`]{1,200})/dy,
  requirepass: /requirepass "?(?<password>[^\s"'`]{1,200})/dy,
  'identified by': /identified by '(?<password>[^\s']{1,200})'/diy,
};

/** The passwords that stand beside a user's name, in an address or a command, with no name of their own. */
export function loginsIn(text: string, places = tracesIn(text)): Span[] {
  const spans: Span[] = [];
  for (const [trace, at] of places) {
    const pattern = LOGINS[trace];
    if (!pattern) continue;
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (!match) continue;
    const { password, token } = match.groups!;
    if (password ? !couldBePassword(password, 6) : !looksRandom(token!)) continue;
    const [start, end] = match.indices!.groups![password ? 'password' : 'token']!;
    spans.push({ start, end });
  }
  return spans;
}
