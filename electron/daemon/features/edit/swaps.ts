import { diffArrays, type ArrayChange } from 'diff';
import { clip, formatCount, lettersOf, plural } from '../../../contract/text.ts';

const SHOWN = { kinds: 8, characters: 60 };
/** A place that differs in more words than this was rewritten, and counts as one swap. */
const MOST_CHANGED_WORDS = 30;

type Swap = [before: string, after: string];

/** What an edit put in place of what, word by word. */
export function swapsIn(diff: string): string[] {
  const hunks = diff
    .split(/\r?\n/)
    .slice(2)
    .filter((line) => !line.startsWith('\\'))
    .map((line) => ({ value: [line.slice(1)], added: line[0] === '+', removed: line[0] === '-' }));
  const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_]+|\s+|[^]/gu) ?? [];
  const inWords = (place: Swap): Swap[] => {
    const words = diffArrays(wordsOf(place[0]), wordsOf(place[1]), { maxEditLength: MOST_CHANGED_WORDS });
    const places = words ? placesIn(words, '') : [];
    const kept = words?.flatMap(({ value, added, removed }) => (added || removed ? [] : value)) ?? [];
    // A translation keeps little but the spaces, and its words do not pair off.
    const isRewritten = places.length > 2 && 2 * lettersOf(kept.join('')).length < lettersOf(place[0]).length;
    return words && !isRewritten ? places : [place];
  };
  const shown = (text: string): string => `\`${clip(text.replace(/\s+/g, ' ').trim(), SHOWN.characters)}\``;
  return placesIn(hunks, '\n')
    .flatMap(inWords)
    .map(([before, after]) => {
      if (!before.trim() && !after.trim()) return 'spacing';
      if (!before.trim()) return `added ${shown(after)}`;
      return after.trim() ? `${shown(before)} to ${shown(after)}` : `removed ${shown(before)}`;
    });
}

function placesIn(changes: Omit<ArrayChange<string>, 'count'>[], separator: string): Swap[] {
  const places: Swap[] = [['', '']];
  for (const { value, added, removed } of changes) {
    if (added || removed) places.at(-1)![added ? 1 : 0] += value.join('') + separator;
    else places.push(['', '']);
  }
  return places.filter(([before, after]) => before !== after);
}

/** A model may change more than it was asked to, and still pass every check. The caller sees that without the diff. */
export function describeSwaps(swaps: string[]): string {
  const counts = new Map<string, number>();
  for (const swap of swaps) counts.set(swap, (counts.get(swap) ?? 0) + 1);
  const kinds = [...counts]
    .sort((a, b) => b[1] - a[1])
    .map(([swap, count]) => (count > 1 ? `${swap} ×${formatCount(count)}` : swap));
  const more = kinds.length > SHOWN.kinds ? [`${plural(kinds.length - SHOWN.kinds, 'other')} in the diff`] : [];
  return `Changes: ${[...kinds.slice(0, SHOWN.kinds), ...more].join('; ') || 'blank lines'}`;
}
