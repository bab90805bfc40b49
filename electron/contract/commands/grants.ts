import * as z from 'zod';
import { command } from '../command.ts';

/** A `run` grant holds a program and the start of its arguments, such as `npm test`. */
const grant = { kind: z.enum(['folder', 'run']), value: z.string().min(1) };

export type GrantKind = z.output<typeof grant.kind>;

export interface Grant {
  kind: GrantKind;
  value: string;
  createdAt: number;
}

/** Something that was refused for want of a grant, which the user can allow with one click. */
export interface GrantRequest extends Grant {
  client?: string;
}

export const grantCommands = {
  'grants.add': command<Grant>()(grant),
  'grants.revoke': command()(grant),
  'grants.list': command<Grant[]>()({}),
  'grants.requests': command<GrantRequest[]>()({}),
  'grants.dismiss': command()(grant),
  /** The folders that this caller's files may be in. Relative paths start at the first. */
  'workspace.get': command<string[]>()({}),
};
