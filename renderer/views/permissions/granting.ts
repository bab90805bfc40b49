import { ref, type Ref } from 'vue';
import { hasReason } from '../../../electron/contract/errors.ts';
import type { GrantKind, GrantTerms } from '../../../electron/contract/grant.ts';
import { run } from '../../api/run.ts';

type Wanted = GrantTerms & { kind: GrantKind; value: string };

export interface WideGrant {
  wanted: Wanted;
  warning: string;
}

/** `grant` stores a grant, unless it opens the home folder or a whole disk. That one waits in `wide` to be confirmed. */
export function useGranting(): { wide: Ref<WideGrant | undefined>; grant: (wanted: Wanted) => Promise<void> } {
  const wide = ref<WideGrant>();
  async function grant(wanted: Wanted): Promise<void> {
    try {
      await run('grants.add', wanted);
    } catch (error) {
      if (!hasReason(error, 'wide_grant')) throw error;
      wide.value = { wanted, warning: error.message };
    }
  }
  return { wide, grant };
}
