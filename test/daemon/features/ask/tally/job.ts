import type { Answer, AskJob } from '../../../../../electron/daemon/features/ask/job.ts';
import { tally } from '../../../../../electron/daemon/features/ask/tally/tally.ts';
import type { Prompt } from '../../../../../electron/daemon/inference/job-model.ts';
import type { Source } from '../../../../../electron/daemon/workspace/reading/source.ts';

export type Where = [field: string, op: string, value: unknown][];

const sourcesOf = (files: Record<string, string>): Source[] =>
  Object.entries(files).map(([label, text]) => ({ label, text, size: text.length }));

export const linesOf = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');

/** A model that writes these queries in turn, and then the last again. To anything else it replies `otherwise`. */
export function writing(queries: string | string[], otherwise: object = {}) {
  const left = [queries].flat();
  return ({ schema }: Prompt): Promise<string> => {
    const wantsQuery = 'sql' in (schema!.properties as object);
    return Promise.resolve(JSON.stringify(wantsQuery ? { sql: left.length > 1 ? left.shift() : left[0] } : otherwise));
  };
}

function comparison([field, op, value]: Where[number]): string {
  if (value === null) return `${field} IS ${op === '=' ? '' : 'NOT '}NULL`;
  if (op === 'contains') return `${field} LIKE '%${value as string}%'`;
  return `${field} ${op} ${typeof value === 'string' ? `'${value}'` : (value as number)}`;
}

/** A model that writes the query of these parts. */
export function choosing(where: Where, select = 'count', group: string | null = null, otherwise: object = {}) {
  const figure = { count: 'COUNT(*)', list: '*' }[select] ?? select.replace('unique(', 'COUNT(DISTINCT ');
  const filter = where.length > 0 ? ` WHERE ${where.map(comparison).join(' AND ')}` : '';
  return writing(`SELECT ${figure} FROM t${filter}${group ? ` GROUP BY ${group}` : ''}`, otherwise);
}

export async function tallied(
  files: Record<string, string>,
  question: string,
  ask?: AskJob['ask'],
  { mode = 'count', ...rest }: Partial<AskJob> & { mode?: 'count' | 'list' } = {},
): Promise<Answer & { first: string }> {
  const job = { question, sources: sourcesOf(files), terms: [], ask, slots: 1, signal: new AbortController().signal };
  const answer = await tally({ ...job, hasTimeFor: () => true, report: () => undefined, ...rest }, mode);
  return { ...answer, first: answer.lead.split('\n')[0]! };
}
