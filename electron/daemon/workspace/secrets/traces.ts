/** What each name and login that may lead to a secret starts with. */
const TRACES = [
  ...['pass', 'pwd', 'secret', 'token', 'auth', 'key', 'bearer '],
  ...['://', '@tcp(', 'curl ', 'mysql', 'requirepass', 'identified by'],
] as const;

export type Trace = (typeof TRACES)[number];
type Place = [trace: Trace, at: number];

/** Five bits of each of three characters, which leaves out their case. */
const keyOf = (three: number): number => (three & 0x1f) | ((three >> 3) & 0x3e0) | ((three >> 6) & 0x7c00);

/** Of each trace, two neighbouring triples, so that a look at every other place of a text meets one. */
const CANDIDATES = new Map<number, [trace: Trace, offset: number][]>();
for (const trace of TRACES) {
  for (const offset of [0, 1]) {
    // Any character may follow a trace of three.
    for (let after = 0; after < (offset + 3 > trace.length ? 32 : 1); after++) {
      const key = keyOf(Buffer.from(trace + String.fromCharCode(after)).readUIntLE(offset, 3));
      CANDIDATES.set(key, [...(CANDIDATES.get(key) ?? []), [trace, offset]]);
    }
  }
}
const IS_CANDIDATE = Uint8Array.from({ length: 2 ** 15 }, (_, key) => Number(CANDIDATES.has(key)));

const buffer = Buffer.alloc(2 ** 18);

/** The low byte of each character, which is far quicker to go through than a string. It lasts until the next call. */
function bytesOf(text: string): Buffer {
  const bytes = text.length + 4 > buffer.length ? Buffer.alloc(text.length + 4) : buffer;
  bytes.write(text, 'latin1');
  return bytes;
}

/** Where a text may hold a trace, in any case, and in order. One pass takes half the time of a search for each. */
export function tracesIn(text: string): Place[] {
  const bytes = bytesOf(text);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const places: Place[] = [];
  for (let at = 0; (at = nextCandidate(view, at, text.length, IS_CANDIDATE)) < text.length; at += 2) {
    for (const [trace, offset] of CANDIDATES.get(keyOf(view.getUint32(at, true)))!)
      if (startsWith(bytes, at - offset, trace)) places.push([trace, at - offset]);
  }
  return places;
}

/** It uses nothing of the module, not even `keyOf`, since a bundle makes slower variables of constants. */
function nextCandidate(view: DataView, from: number, end: number, isCandidate: Uint8Array): number {
  let at = from;
  for (; at < end; at += 2) {
    const three = view.getInt32(at, true);
    if (isCandidate[(three & 0x1f) | ((three >> 3) & 0x3e0) | ((three >> 6) & 0x7c00)] === 1) break;
  }
  return at;
}

function startsWith(bytes: Buffer, at: number, trace: string): boolean {
  for (let index = 0; index < trace.length; index++)
    if ((bytes[at + index]! | 0x20) !== (trace.charCodeAt(index) | 0x20)) return false;
  return true;
}
