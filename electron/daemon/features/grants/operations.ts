import * as z from 'zod';
import { HomeswarmError } from '../../../contract/errors.ts';
import { GRANT_KINDS, GRANT_LENGTH, KEPT_AUDIT_ENTRIES, LONGEST_GRANT_SECONDS } from '../../../contract/grant.ts';
import { whyNoSandbox } from '../../../platform/sandbox/run-confined.ts';
import { operationsUsing } from '../../operations/operation.ts';
import type { Grants } from '../../workspace/grants/grants.ts';
import { sameAs } from '../../workspace/grants/requests.ts';

const { command } = operationsUsing<{ grants: Grants }>();

const grant = { kind: z.enum(GRANT_KINDS), value: z.string().min(1).max(GRANT_LENGTH) };

const client = z.string().min(1).max(200);
/** A request, with the client that made it. */
const request = { ...grant, client: z.string().optional() };
const terms = {
  client: client.optional(),
  seconds: z.number().positive().max(LONGEST_GRANT_SECONDS).optional(),
  /** Needed for the home folder or a whole disk. */
  confirmed: z.boolean().optional(),
};

export const grantCommands = {
  'grants.add': command({ ...grant, ...terms }, ({ kind, value, ...terms }, { caller, grants }) =>
    grants.add(kind, value, { ...terms, by: caller.client }),
  ),
  /** With a `client`, only that one's grant, and with null only the one for all. Answers with wider ones that remain. */
  'grants.revoke': command({ ...grant, client: client.nullish() }, ({ kind, value, client }, { caller, grants }) =>
    grants.revoke(kind, value, { client, by: caller.client }),
  ),
  'grants.list': command({}, (_, { grants }) => grants.list()),
  /** Why programs cannot be confined here, or null when they can. */
  'grants.noSandbox': command({}, async () => (await whyNoSandbox()) ?? null),
  'grants.requests': command({}, (_, { grants }) => grants.requests.list()),
  /** Lets the work that waits for this go on, and stores no grant. */
  'grants.allowOnce': command(request, (wanted, { grants }) => {
    if (wanted.kind === 'server')
      throw new HomeswarmError('invalid', 'A tool server is kept, so it cannot be allowed once. Allow it or deny it.');
    if (!grants.requests.list().find(sameAs(wanted))?.waiting)
      throw new HomeswarmError('not_found', 'Nothing waits for this any longer. Allow it, and ask again.');
    grants.requests.answer('allowed once', sameAs(wanted));
  }),
  /** Work that waits for this is refused. */
  'grants.dismiss': command(request, (wanted, { grants }) => grants.requests.answer('denied', sameAs(wanted))),
  /** Newest first. */
  'grants.audit': command({ limit: z.int().min(1).max(KEPT_AUDIT_ENTRIES).default(50) }, ({ limit }, { grants }) =>
    grants.audit.recent(limit),
  ),
};
