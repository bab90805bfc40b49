import { stripVTControlCharacters } from 'node:util';

const ESCAPE = '\u001B';
/** `gh run view --log` and `cat -v` spell out the escape that starts a colour. */
const SPELT_ESCAPE = /\^\[(?=\[[\d;]*[mK])/g;
/** Window titles, links and colours with colons, of which Node's stripper leaves some behind. */
const UNSTRIPPED = new RegExp(`${ESCAPE}(\\][^\u0007${ESCAPE}]{0,2000}(\u0007|${ESCAPE}\\\\)|\\[[\\d;:]*m)`, 'g');
const FORWARD = new RegExp(`${ESCAPE}\\[\\d*[CG]`, 'g');
/** Erases the line, or goes to its start and erases from there. */
const ERASE = new RegExp(`${ESCAPE}\\[2K|(?:\\r|${ESCAPE}\\[[01]?G)${ESCAPE}\\[0?[KJ]`);
const PROGRESS = /\d ?%|\d\/\d|[#=.]{4}|[\u2580-\u259F\u2500\u2501\u2800-\u28FF]|\d ?[kMG]i?B?\b|^\s*[-\\|/](\s|$)/;

export const hasCodes = (line: string): boolean => line.includes(`${ESCAPE}[`);

export const isShownAsItIs = (text: string): boolean => !text.includes(ESCAPE) && !text.includes('^[[');

export const showsProgress = (state: string): boolean => PROGRESS.test(state);

/** A line without terminal codes. Where they move the cursor on, what they parted stays apart. */
export function withoutCodes(line: string): string {
  const coded = line.includes('^[[') ? line.replace(SPELT_ESCAPE, ESCAPE) : line;
  if (!coded.includes(ESCAPE)) return coded;
  const states = coded
    .split(ERASE)
    .map((state) =>
      stripVTControlCharacters(
        state.replace(UNSTRIPPED, '').replace(FORWARD, (move, at) => (at > 0 || move.endsWith('C') ? ' ' : '')),
      ),
    );
  return states.findLast((state) => state.trim() !== '') ?? '';
}

/** A line as a terminal leaves it, with a progress bar in its last state. Other text that a CR would hide is kept. */
export function asShown(line: string): string {
  const plain = withoutCodes(line);
  const drawn = plain.includes('\r') ? withoutRedrawn(plain) : plain;
  if (!drawn.includes('\b')) return drawn;
  const cells: string[] = [];
  let column = 0;
  for (const character of drawn) {
    if (character === '\b') column = Math.max(0, column - 1);
    else cells[column++] = character;
  }
  return cells.join('');
}

function withoutRedrawn(line: string): string {
  const states = line.split('\r').filter((state) => state.trim() !== '');
  const shapeOf = (state: string): string => state.replace(/\d+/g, '0').trim();
  const isRedrawn = (state: string, next?: string): boolean =>
    next !== undefined && (showsProgress(state) || shapeOf(next).startsWith(shapeOf(state)));
  return states.filter((state, index) => !isRedrawn(state, states[index + 1])).join(' ');
}
