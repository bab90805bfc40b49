import * as z from 'zod';
import { messageOf, plainOf } from '../../../contract/errors.ts';
import { INSTALL_SOURCES, type Progress } from '../../../contract/runtime.ts';
import { operationsUsing } from '../../operations/operation.ts';
import type { ModelsDeps } from './deps.ts';
import { commandInShell, streamingInShell } from './shell.ts';

const { command } = operationsUsing<ModelsDeps>();

const source = z.enum(INSTALL_SOURCES).optional();

export const runtimeCommands = {
  'hardware.get': commandInShell({}, (_, { provisioning }) => provisioning.hardware({ fresh: true })),
  'runtime.status': commandInShell({}, async (_, { provisioning }) => {
    const { server, failure = provisioning.installer.failure } = await provisioning.servers
      .find()
      .catch((error: unknown) => ({ server: undefined, failure: error }));
    return {
      server,
      problem: failure ? messageOf(failure) : undefined,
      failure: failure ? plainOf(failure) : undefined,
      installing: provisioning.installer.progress,
    };
  }),
  'runtime.offer': commandInShell({ source, cpu: z.boolean().default(false) }, (choice, { provisioning, signal }) =>
    provisioning.installer.offer(choice, signal),
  ),
  /** Keeps a llama-server that works, unless `update`, `source` or `cpu` asks for another. */
  'runtime.install': streamingInShell<Progress>()(
    { source, cpu: z.boolean().default(false), update: z.boolean().default(false), offered: source },
    (choice, { provisioning, signal, update }) =>
      provisioning.installer.install({ ...choice, signal, onProgress: update }),
  ),
  /** Stops the install that is under way, if there is one. */
  'runtime.cancelInstall': command({}, (_, { provisioning }) => provisioning.installer.cancel()),
};
