import * as z from 'zod';
import { taught, type Lesson } from '../../../inference/lesson.ts';
import { shapedAs } from '../../../inference/replies/own-schema.ts';
import type { Ask } from '../model.ts';

const AT_ONCE = 8;

const listed = (lines: string[], request: string): string =>
  `${lines.map((line, at) => `${at + 1}. ${line}`).join('\n')}\nRequest: ${request}`;

const LESSON: Lesson<{ lines: number[] }> = {
  rule: 'Give the numbers of the lines that the request is to change.',
  examples: [
    [
      listed(['on("click", open)', 'on("resize", layout)', 'on("scroll", track)'], 'Remove the handler for resizing'),
      { lines: [2] },
    ],
    [
      listed(
        ['RED = "#f00"', 'WIDTH = 80', 'BLUE = "#00f"', 'DEPTH = 3'],
        'Weg mit den Konstanten für Farben, die anderen bleiben',
      ),
      { lines: [1, 3] },
    ],
    [listed(['void start() {', 'private void stop() {'], 'Comment each of the methods'), { lines: [1, 2] }],
  ],
};

export type Verdict = 'meant' | 'in doubt' | 'not meant';

/**
 * Which of some places a request describes. Asked about each alone, a small model gives one answer for all. In a list it
 * compares them, but adds some for their position. So it gets each list in both orders.
 */
export async function verdictsOn(ask: Ask, request: string, places: string[]): Promise<Verdict[]> {
  const distinct = [...new Set(places)];
  const size = Math.ceil(distinct.length / Math.ceil(distinct.length / AT_ONCE));
  const verdicts = new Map<string, Verdict>();
  for (let first = 0; first < distinct.length; first += size) {
    const batch = distinct.slice(first, first + size);
    const picks = [await picked(ask, request, batch), await picked(ask, request, batch.toReversed())];
    for (const place of batch)
      verdicts.set(
        place,
        (['not meant', 'in doubt', 'meant'] as const)[picks.filter((each) => each.has(place)).length]!,
      );
  }
  return places.map((place) => verdicts.get(place)!);
}

async function picked(ask: Ask, request: string, places: string[]): Promise<Set<string>> {
  const form = z.object({ lines: z.array(z.literal(places.map((_, at) => at + 1))).max(places.length) });
  const reply = await ask({ messages: taught(LESSON, listed(places, request)), ...shapedAs(form) });
  return new Set((JSON.parse(reply) as z.output<typeof form>).lines.map((number) => places[number - 1]!));
}
