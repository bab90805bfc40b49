import { relativeTo, withSlashes } from '../../../platform/paths.ts';
import { labelOf, rootOf, type Workspace } from '../workspace.ts';
import { looksSecret, runsCode } from './rules.ts';

/**
 * Why an agent needs a grant for this real path of its workspace. A caller may name any file on purpose, but a model
 * may only have been told to by another file.
 */
export function whyProtected(workspace: Workspace, real: string, access: 'read' | 'write'): string | undefined {
  const label = labelOf(workspace, real);
  if (looksSecret(withSlashes(real))) return `${label} looks secret.`;
  // A project may itself lie below a folder such as .claude, so only the part inside it counts.
  const folder = rootOf(workspace, real, access);
  if (access === 'write' && runsCode(folder && folder !== real ? relativeTo(folder, real) : withSlashes(real)))
    return `Other programs run what ${label} says.`;
  return undefined;
}
