import type { PathNeed } from '../../../contract/grant.ts';
import { withSlashes } from '../../../platform/paths.ts';
import { isWide } from './kinds.ts';
import { NeedsGrant, type Need } from './needs-grant.ts';
import { sameAs } from './requests.ts';
import { looksSecret } from './rules.ts';

/**
 * As many as a person reads in a dialog.
 * @limit Paths in one dialog of a client
 */
const MOST_PATHS = 5;

/** What a client may ask its user for after this error. Anything weightier is left to the window and the terminal. */
export function pathsToAskFor(error: unknown): PathNeed[] | undefined {
  if (!(error instanceof NeedsGrant)) return undefined;
  const needs = error.needs.filter((need, index, all) => all.findIndex(sameAs(need)) === index);
  return needs.length <= MOST_PATHS && needs.every(isOrdinary)
    ? needs.map(({ kind, value }) => ({ kind, value }))
    : undefined;
}

const isOrdinary = (need: Need): boolean =>
  ['read', 'write', 'folder'].includes(need.kind) &&
  !isWide(need) &&
  !['', '/'].some((ending) => looksSecret(withSlashes(need.value) + ending));
