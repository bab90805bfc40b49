import type { modelCommands } from '../../contract/commands/models.ts';
import { HomeswarmError } from '../../contract/errors.ts';
import type { Core } from '../core.ts';
import type { HandlersOf } from '../dispatch.ts';
import type { Provisioning } from '../provisioning/provisioning.ts';

/** Our own host, `local`: the model library and the llama-servers that we supervise. */
export interface Runtime {
  handlers: HandlersOf<typeof modelCommands>;
  close(): Promise<void>;
}

export function startRuntime(core: Core, provisioning: Provisioning): Runtime {
  void [core, provisioning];
  const unknown = ({ model }: { model?: string }): never => {
    throw new HomeswarmError('not_found', `There is no model "${model}".`);
  };
  return {
    handlers: {
      'models.list': () => ({ models: [], skipped: [] }),
      'models.fit': unknown,
      'models.catalogue': () => [],
      'models.start': unknown,
      'models.stop': () => [],
      'models.remove': unknown,
      'setup.plan': () => ({ needed: false, refused: [] }),
      'setup.run': unknown,
      'doctor.run': () => [],
    },
    close: () => Promise.resolve(),
  };
}
