import type { Workspace } from '../permissions/workspace.ts';
import {
  describeSkipped,
  listSources,
  readSource,
  refuseOverLimits,
  type Document,
  type Stored,
} from './references.ts';

export interface Gathered {
  /** Every document, each marked with its name. */
  text: string;
  notes: string[];
}

/** Reads everything that `references` names. `checkSize` sees the bytes of the whole files first, and may refuse. */
export async function gather(
  references: string[],
  workspace: Workspace,
  stored: Stored,
  checkSize?: (bytes: number) => void,
): Promise<Gathered> {
  const listing = await listSources(references, workspace, stored);
  checkSize?.(listing.sources.reduce((total, source) => total + ('lines' in source ? 0 : source.size), 0));
  refuseOverLimits(listing);
  const parts: string[] = [];
  for (const source of listing.sources) parts.push(framed(await readSource(source)));
  return { text: parts.join('\n\n'), notes: describeSkipped(listing.skipped) };
}

export function framed({ label, text, firstLine }: Document): string {
  const from = firstLine > 1 ? ` from_line="${firstLine}"` : '';
  return `<file path=${JSON.stringify(label)}${from}>\n${text.replace(/\n$/, '')}\n</file>`;
}
