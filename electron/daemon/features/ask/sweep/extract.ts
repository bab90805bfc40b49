import { isRecord } from '../../../../contract/record.ts';
import { sum } from '../../../../contract/sum.ts';
import { clip, plural } from '../../../../contract/text.ts';
import type { JsonSchema } from '../../../hosts/driver.ts';
import { citationAt } from '../../../inference/evidence/citations.ts';
import type { Prompt } from '../../../inference/job-model.ts';
import { Crowded } from '../../../inference/parts/map.ts';
import type { Part } from '../../../inference/parts/part.ts';
import type { Plan } from '../../../inference/parts/plan.ts';
import type { Answer } from '../job.ts';
import { extractedRows, rowForFile, rowsForItems, tallies, type Extraction } from '../records.ts';
import { itemsPrompt, MOST_ITEMS, recordsPrompt, valuePrompt } from './prompts.ts';
import { checkRecords } from './record-check.ts';

export interface Extracting {
  question: string;
  schema: JsonSchema;
  /** What one record stands for: a file, a line of the part, or whatever the model finds. */
  unit: 'file' | 'item' | 'finding';
  ask: (prompt: Prompt) => Promise<string>;
}

/** Such a record holds no word of its source, so only code can tell which item it is about. */
export function isOnlyChoices(schema: unknown): boolean {
  if (!isRecord(schema)) return false;
  if (schema.type === 'array') return isOnlyChoices(schema.items);
  const fields = isRecord(schema.properties) ? Object.values(schema.properties) : [];
  if (fields.length > 0) return fields.every(isOnlyChoices);
  return (
    'enum' in schema ||
    schema.type === 'boolean' ||
    ('minimum' in schema && 'maximum' in schema && Number(schema.maximum) - Number(schema.minimum) <= 10)
  );
}

export async function extractFrom(part: Part, { question, schema, unit, ask }: Extracting): Promise<Extraction> {
  const reply = async <Shape>(prompt: Prompt): Promise<Shape> => JSON.parse(await ask(prompt)) as Shape;
  if (unit === 'file')
    return { part, records: [{ data: await reply(valuePrompt(part, question, schema)), unchecked: [] }] };
  if (unit === 'item' && !part.image) {
    const items = part.text.replace(/\n$/, '').split('\n');
    const labels = await reply<Record<number, unknown>>(itemsPrompt(part, items, question, schema));
    const records = items.map((text, index) => ({
      data: labels[index + 1],
      citation: citationAt(part, index, text),
      unchecked: [],
    }));
    const given = records.filter(({ data }) => data !== null);
    return { part, records: given, passedOver: records.length - given.length };
  }
  const given = (await reply<{ records: unknown[] }>(recordsPrompt(part, question, schema))).records;
  const records = checkRecords(part, given, schema);
  // A reply that is filled with one record said again has not run out of room.
  if (!part.image && given.length >= MOST_ITEMS && records.length >= MOST_ITEMS / 3)
    throw new Crowded(`One line holds more than ${MOST_ITEMS} items. Put them on lines of their own.`, '');
  return { part, records };
}

/** `whole` are the files that were read to their end. */
export function asRecords(
  extractions: Extraction[],
  { files }: Plan,
  whole: Set<string>,
  unit: Extracting['unit'],
): Omit<Answer, 'files'> {
  const byFile = new Map(files.map(({ label }): [string, Extraction[]] => [label, []]));
  for (const extraction of extractions.toSorted((a, b) => a.part.firstLine - b.part.firstLine))
    byFile.get(extraction.part.label)!.push(extraction);
  // A verdict on a file that was read in part would pass for one on all of it.
  const rows =
    unit === 'file'
      ? [...byFile].flatMap(([file, own]) => (whole.has(file) ? [rowForFile(file, own)] : []))
      : (unit === 'item' && !extractions.some(({ part }) => part.image) ? rowsForItems : extractedRows)(
          [...byFile.values()].flat(),
        );
  const passedOver = sum(extractions.map((extraction) => extraction.passedOver ?? 0));
  const unplaced = rows.filter((row) => row._line === null).length;
  const doubtful = rows.filter((row) => row._unchecked).length;
  const conflicting = rows.filter((row) => row._conflicts).length;
  // Text that fills a reply is read again in halves, which an image cannot be.
  const crowded = extractions.filter(({ part, records }) => part.image && records.length >= MOST_ITEMS);
  const names = clip(crowded.map(({ part }) => part.label).join(', '), 200);
  const crowding = `image gives at most ${MOST_ITEMS} records, so there may be more in ${names}. Cut it into smaller images.`;
  const counts = [
    `${plural(rows.length, 'record')}.`,
    ...(passedOver > 0 ? [`The model passed over ${plural(passedOver, 'line')} as no item.`] : []),
  ];
  const categories = tallies(rows);
  const statements = [
    ...counts,
    crowded.length > 0 && `An ${crowding}`,
    unplaced + doubtful > 0 && 'A marked value is not in its file word for word, so the model may have made it up.',
    ...categories,
  ].filter((statement) => statement !== false);
  const lead = [
    crowded.length > 0 && `PARTIAL: an ${crowding}`,
    ...counts,
    unplaced > 0 &&
      `${unplaced} with _line null: none of their values is in the source word for word, so they may be invented.`,
    doubtful > 0 && `${doubtful} with _unchecked: those fields are not in the source word for word.`,
    conflicting > 0 && `${conflicting} with _conflicts: the parts of a long text disagreed.`,
    ...categories,
  ];
  const citations = extractions.flatMap(({ records }) => records.flatMap(({ citation }) => citation ?? []));
  return {
    lead: lead.filter(Boolean).join('\n'),
    details: rows.map((row) => JSON.stringify(row)),
    citations,
    rows,
    shown: { statements, rows },
  };
}
