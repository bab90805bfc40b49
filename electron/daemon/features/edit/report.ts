import { posix } from 'node:path';
import type { FileChange } from '../../../contract/task.ts';
import { sum } from '../../../contract/sum.ts';
import { formatCount, plural } from '../../../contract/text.ts';
import { estimateTokens } from '../../workspace/reading/tokens.ts';
import { describeSwaps, swapsIn } from './swaps.ts';
import type { Edit } from './editor.ts';

const LISTED = { changes: 60, files: 32 };
const WHOLE_DIFF_TOKENS = 300;

/** A small diff whole, without the lines around it. A large one as its files and its distinct changes. */
export function describeChanges(changes: FileChange[]): string[] {
  if (changes.length === 0) return [];
  const whole = changes.length < LISTED.files ? changes.flatMap(changedLines) : [];
  if (whole.length > 0 && estimateTokens(whole.join('\n')) <= WHOLE_DIFF_TOKENS) return whole;
  return [...byFolder(changes), describeSwaps(changes.flatMap(({ diff }) => swapsIn(diff)))];
}

/** Each run of changed lines is headed by its place in the new file. */
function changedLines({ path, diff }: FileChange): string[] {
  let [line, isInRun, name] = [0, false, path];
  return diff
    .split(/\r?\n/)
    .slice(2)
    .flatMap((text) => {
      if (text.startsWith('\\')) return [];
      const isChange = /^[+-]/.test(text);
      const head = isChange && !isInRun ? [`${name}:${line}`] : [];
      if (isChange) name = '';
      isInRun = isChange;
      line = Number(/^@@ \S+ \+(\d+)/.exec(text)?.[1] ?? line + (text.startsWith('-') ? 0 : 1));
      return isChange ? [...head, text] : [];
    });
}

/** A line for each folder, to spare the caller the same prefix many times. */
function byFolder(changes: FileChange[]): string[] {
  const folders = new Map<string, string[]>();
  for (const { path, added, removed } of changes.slice(0, LISTED.changes)) {
    const { dir, base } = posix.parse(path);
    folders.set(dir, [...(folders.get(dir) ?? []), `${base} +${added}-${removed}`]);
  }
  const lines = [...folders].map(([folder, files]) => `${folder ? `${folder}/: ` : ''}${files.join(', ')}`);
  return [...lines, ...andMore(changes.length - LISTED.changes)];
}

/** What code has shown of the edits, and what it cannot. */
export function describeProofs(
  edits: Edit[],
  { onlyComments, noneRemains }: { onlyComments: boolean; noneRemains: boolean },
): string[] {
  if (edits.length === 0) return [];
  const lacking = (proof: 'isParsed' | 'hasNames'): number => edits.filter(({ proved }) => !proved[proof]).length;
  const where = (count: number): string => (count < edits.length ? ` in ${plural(count, 'file')}` : '');
  const [unparsed, unnamed] = [lacking('isParsed'), onlyComments ? 0 : lacking('hasNames')];
  const sites = sum(edits.map(({ draft, proved }) => draft.sites + proved.mends.flat().length));
  const byModel = sum(edits.map(({ draft }) => draft.modelSites));
  const assumed = sum(edits.map(({ draft }) => draft.assumedSites));
  const proved = [
    `only ${plural(sites, 'site')} changed`,
    onlyComments && 'no code changed',
    unparsed === 0 && 'no new syntax error',
    unnamed === 0 && !onlyComments && 'no new undefined name',
    noneRemains && 'nothing matches must_not_remain',
  ];
  const open = [
    byModel > 0 && `that the model is right at ${plural(byModel, 'site')}`,
    assumed > 0 && `whose member it is at ${plural(assumed, 'site')}`,
    unparsed > 0 && `syntax${where(unparsed)}`,
    unnamed > 0 && `names${where(unnamed)}`,
  ].filter(Boolean);
  return [`Proved: ${proved.filter(Boolean).join(', ')}.${open.length > 0 ? ` Not proved: ${open.join(', ')}.` : ''}`];
}

export const listed = (items: string[]): string[] => [
  ...items.slice(0, LISTED.files),
  ...andMore(items.length - LISTED.files),
];

const andMore = (count: number): string[] => (count > 0 ? [`…and ${formatCount(count)} more`] : []);
