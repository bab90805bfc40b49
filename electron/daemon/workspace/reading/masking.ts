import { findSecrets } from '../secrets/find.ts';
import { MASK, masked } from '../secrets/masks.ts';
import { isSecretCell } from '../secrets/named-values.ts';
import { openKeyIn } from '../secrets/private-keys.ts';
import type { Span } from '../secrets/span.ts';
import type { Block, SourceRecord } from './record.ts';

const CARRIED_CHARACTERS = 200;
const RANDOM_CELL = 'q7Zk2Xw9Lp4Vb8Rt';

/** Masks the secrets in the blocks of one source, which it must be shown in their order. */
export class Masking {
  /** The end of the last block, where a key or a setting may have begun. */
  #before = '';

  constructor(private readonly label: string) {}

  /** Changes the block's records, and says whether it did. */
  async mask(block: Block): Promise<boolean> {
    const { records, uncut } = block;
    if (records.length === 0) return false;
    // Most text holds none, and joining its lines again would take as long as finding that out.
    const quick = uncut && this.#before + uncut;
    if (quick && (await findSecrets(quick, this.label)).length === 0) {
      this.#before = endOf(quick);
      return false;
    }
    let offset = this.#before.length;
    const text = `${this.#before}${records.map((record) => record.text).join('\n')}\n`;
    this.#before = endOf(text);
    const spans = (await findSecrets(text, this.label)).filter(({ start }) => start >= offset);
    for (let at = 0, next = 0; next < spans.length; at++) {
      const record = records[at]!;
      const end = offset + record.text.length;
      const own: Span[] = [];
      for (let span; (span = spans[next]) && span.start < end; next++)
        own.push({ start: span.start - offset, end: span.end - offset });
      if (own.length > 0) maskRecord(record, own);
      offset = end + 1;
    }
    const hasSecretCells = block.kind === 'table' && (await this.#maskTable(block));
    return hasSecretCells || spans.length > 0;
  }

  /** In a table a value's name is that of its column. And a row that was taken for the header may hold secrets too. */
  async #maskTable(block: Block): Promise<boolean> {
    const { columns = [], header, records } = block;
    if (header) header.text = masked(header.text, await findSecrets(header.text, this.label));
    const names = columns.join('\0');
    const inNames = await findSecrets(names, this.label);
    if (inNames.length > 0) block.columns = masked(names, inNames).split('\0');
    let hasAny = false;
    for (const [index, column] of columns.entries()) {
      if (!isSecretCell(column, RANDOM_CELL)) continue;
      for (const record of records) {
        const cell = record.cells?.[index];
        if (!cell || !isSecretCell(column, cell)) continue;
        record.text = record.text.replaceAll(cell, MASK);
        record.cells![index] = MASK;
        hasAny = true;
      }
    }
    return hasAny;
  }
}

const endOf = (text: string): string => text.slice(openKeyIn(text) ?? -CARRIED_CHARACTERS);

function maskRecord(record: SourceRecord, spans: Span[]): void {
  const secrets = spans.map(({ start, end }) => record.text.slice(start, end));
  record.text = masked(record.text, spans);
  // A secret that seemed to run on over a delimiter is in several cells.
  const pieces = record.cells
    ? secrets.flatMap((secret) => [secret, ...secret.split(/[,;\t|"]/, 1)]).filter(Boolean)
    : [];
  record.cells &&= record.cells.map((cell) => pieces.reduce((shown, piece) => shown.replaceAll(piece, MASK), cell));
}
