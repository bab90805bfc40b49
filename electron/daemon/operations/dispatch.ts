import type { Caller } from '../../contract/caller.ts';
import { describeError, HomeswarmError } from '../../contract/errors.ts';
import { formatCount, head } from '../../contract/text.ts';
import { validate } from '../../contract/validate.ts';
import { VERSION } from '../../contract/version.ts';
import type { Dispatch } from '../../contract/wire.ts';
import type { SavedResults } from '../store/saved-results.ts';
import type { TaskStore } from '../store/tasks.ts';
import type { Grants } from '../workspace/grants/grants.ts';
import { taskConcerned } from './ledger.ts';
import type { Call, Operation, Policy } from './operation.ts';
import { RESULT_ROOM } from './paging.ts';

export interface Registry<Deps> {
  operations: Record<string, Operation<Deps>>;
  /** By the name of a drop-in. It is given the settings that its front sends. */
  policies: Record<string, (settings: never, deps: Deps) => Policy | Promise<Policy>>;
}

interface Stores {
  savedResults: SavedResults;
  taskStore: TaskStore;
}

/** Every call passes through here once, whichever front it came from. */
export function dispatcher<Deps extends { grants: Grants } & Stores>(
  { operations, policies }: Registry<NoInfer<Deps>>,
  deps: Deps,
): (caller: Caller) => Dispatch {
  return (caller) =>
    async (name, input, { onUpdate, signal = new AbortController().signal } = {}) => {
      const operation = Object.hasOwn(operations, name) ? operations[name] : undefined;
      if (!operation)
        throw new HomeswarmError('not_found', `Homeswarm ${VERSION} has no command "${name}". Update it.`);
      const { patienceSeconds, dropIn, key } = caller;
      const start = performance.now();
      const policy =
        dropIn && Object.hasOwn(policies, dropIn.name)
          ? await policies[dropIn.name]!(dropIn.settings as never, deps)
          : {};
      const call: Deps & Call<unknown> = {
        ...deps,
        // A copy, since what a call reaches through grants is noted against this object.
        ...{ caller: { ...caller }, policy, signal },
        update: (value) => onUpdate?.(value as never),
        patienceLeft: () => patienceSeconds && Math.max(0, patienceSeconds - (performance.now() - start) / 1000),
        shorten: (text, room) =>
          policy.wholeResults ? { text } : shorten(deps, taskConcerned(input, key), text, room),
      };
      try {
        return await operation.run(validate(operation.input, input, name), call);
      } catch (error) {
        deps.grants.report(error, caller);
        throw error;
      }
    };
}

function shorten(
  { savedResults, taskStore }: Stores,
  taskId: string,
  text: string,
  room = RESULT_ROOM,
): { text: string; note?: string } {
  if (text.length <= room) return { text };
  const start = head(text, room);
  const cut = `Only the first ${formatCount(start.length)} of ${formatCount(text.length)} characters are shown.`;
  try {
    const isSealed = taskStore.get(taskId)?.isSealed;
    const { id, path } = savedResults.save(text, taskId, isSealed);
    const more = `more_tools read_result {"result_id":"${id}","offset":${start.length}}`;
    return { text: start, note: `${cut} ${isSealed ? 'Read' : `All of it is in ${path}, or read`} on with ${more}.` };
  } catch (error) {
    return { text: start, note: `${cut} ${describeError(error).message}` };
  }
}
