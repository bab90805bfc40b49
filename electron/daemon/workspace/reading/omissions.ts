import { clip, plural } from '../../../contract/text.ts';
import { MASK } from '../secrets/masks.ts';
import type { Progress } from './lines.ts';

const NAMED_FILES = 3;

/** What became of the input that the result does not rest on. Each is a sentence that starts with a file's name. */
export interface Omissions {
  /** The caller named or meant this, so the result must say first that it was not read. */
  unread: string[];
  /** Left out by design, or read in a way that the caller may not expect. */
  notes: string[];
}

export function omissionsOf(
  files: ({ label: string; error?: string } & Pick<Progress, 'gaps' | 'remarks' | 'isMasked'>)[],
): Omissions {
  const remarks = files.flatMap(({ label, remarks }) => remarks.map((remark) => `${label} ${remark}`));
  const masked = files.filter(({ isMasked }) => isMasked).map(({ label }) => label);
  const more = remarks.length - NAMED_FILES;
  return {
    unread: files.flatMap(({ label, error, gaps }) => error ?? gaps.map((gap) => `${label} ${gap}`)),
    notes: [
      ...remarks.slice(0, NAMED_FILES),
      ...(more > 0 ? [`…and ${plural(more, 'more such file')}.`] : []),
      ...(masked.length > 0 ? [describeMasked(masked)] : []),
    ],
  };
}

function describeMasked(labels: string[]): string {
  const count = labels.length > NAMED_FILES ? `${plural(labels.length, 'file')}: ` : '';
  return `Secrets were masked as ${MASK} in ${count}${someNames(labels)}. Name a file in full to have it read as it is.`;
}

export const joinOmissions = (...all: Partial<Omissions>[]): Omissions => ({
  unread: all.flatMap(({ unread }) => unread ?? []),
  notes: all.flatMap(({ notes }) => notes ?? []),
});

export function someNames(labels: string[]): string {
  const names = labels.slice(0, NAMED_FILES).map((label) => clip(label, 80));
  return names.join(', ') + (labels.length > NAMED_FILES ? ', …' : '');
}
