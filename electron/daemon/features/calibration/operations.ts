import { backend } from '../../../contract/parameters.ts';
import { operationsUsing } from '../../operations/operation.ts';
import type { TaskDeps } from '../../tasks/deps.ts';

const { command } = operationsUsing<TaskDeps>();

export const calibrationCommands = {
  /** Starts the task that tries a backend, or the default one. */
  'backends.calibrate': command({ backend }, ({ backend: wanted }, { tasks, backends, caller }) =>
    tasks.start(caller, async () => {
      const { name } = await backends.choose({ name: wanted });
      return { kind: 'calibration', title: `Calibrate ${name}`, backend: name, input: { backend: name } };
    }),
  ),
};
