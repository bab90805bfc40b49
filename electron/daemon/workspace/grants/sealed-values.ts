import { holdsCommand, type GrantKind } from '../../../contract/grant.ts';
import type { Vault } from '../../store/vault.ts';

const SEALED = 'sealed:';

/** Any word of a command may be a key, so all of it is stored encrypted. */
export const storedValue = (vault: Vault, kind: GrantKind, value: string): string =>
  holdsCommand(kind) ? SEALED + vault.seal(value) : value;

/** An earlier release stored commands in clear. Undefined when secret.key is not the one that sealed it. */
export const openedValue = (vault: Vault, kind: GrantKind, stored: string): string | undefined =>
  holdsCommand(kind) && stored.startsWith(SEALED) ? vault.open(stored.slice(SEALED.length)) : stored;
