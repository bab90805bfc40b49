import { onScopeDispose, reactive } from 'vue';
import { CLIENT_NAMES, type ClientId } from '../../../electron/contract/client.ts';
import { describeError } from '../../../electron/contract/errors.ts';
import type { Plain } from '../../../electron/contract/plain.ts';
import { agreeTo, type SetupPlan, type SetupUpdate } from '../../../electron/contract/setup.ts';
import type { Task } from '../../../electron/contract/task.ts';
import { failureOf } from '../../api/failure.ts';
import { run } from '../../api/run.ts';
import { complain } from '../../state/toasts.ts';

export const TEST_QUESTION = 'What is the capital of France?';

// With a schema the test also proves the checked replies that delegated work relies on, and no model can ramble.
const TEST_SCHEMA = {
  type: 'object',
  properties: { answer: { type: 'string', minLength: 1, maxLength: 240 } },
  required: ['answer'],
  additionalProperties: false,
};

export interface Choices {
  plan: SetupPlan;
  clients: ClientId[];
  skill: boolean;
  /** Those that are to have the hook for large reads. */
  hooked: ClientId[];
}

export interface FirstRun {
  busy: boolean;
  notes: string[];
  modelProblem?: Plain;
  clientProblems: Partial<Record<ClientId, Plain>>;
  /** What the test is doing now. */
  testing?: string;
  testProblem?: Plain;
  answer?: { text: string; task: Task };
  start(choices: Choices): Promise<void>;
}

/** Everything that set-up does after its one click. A step that fails says why, and `start` can be called again. */
export function useFirstRun(): FirstRun {
  const leaving = new AbortController();
  onScopeDispose(() => leaving.abort());

  const state: FirstRun = reactive({
    busy: false,
    notes: [],
    clientProblems: {},
    async start({ plan, ...choices }: Choices) {
      Object.assign(state, {
        busy: true,
        notes: [],
        clientProblems: {},
        modelProblem: undefined,
        testProblem: undefined,
        answer: undefined,
      });
      await Promise.all([
        connect(choices),
        fetchModel(plan).then(test, (error: unknown) => (state.modelProblem = problemOf(error, 'Set-up failed.'))),
      ]);
      state.busy = false;
    },
  });

  /** What the user cancelled is no problem. Once the page has been left, only a toast can say it. */
  function problemOf(error: unknown, lead: string): Plain | undefined {
    if (describeError(error).code === 'cancelled') return undefined;
    const failure = failureOf(error);
    if (leaving.signal.aborted) complain({ ...failure, text: `${lead} ${failure.text}` });
    return failure;
  }

  async function connect({ clients, skill, hooked }: Omit<Choices, 'plan'>): Promise<void> {
    for (const id of clients) {
      await run('clients.add', { id, skill, largeReads: hooked.includes(id) || undefined }).catch(
        (error: unknown) => (state.clientProblems[id] = problemOf(error, `${CLIENT_NAMES[id]} was not connected.`)),
      );
    }
  }

  /** It goes on when the user leaves the page. Its progress comes with the lists of the daemon. */
  async function fetchModel(plan: SetupPlan): Promise<string | undefined> {
    if (!plan.needed) return undefined;
    const onUpdate = (update: SetupUpdate): void => void (update.type === 'note' && state.notes.push(update.message));
    return (await run('setup.run', agreeTo(plan), { onUpdate })).backend;
  }

  async function test(backend?: string): Promise<void> {
    const { signal } = leaving;
    state.testing = 'Asking the model';
    try {
      const { id } = await run('spawn_task', { prompt: TEST_QUESTION, schema: TEST_SCHEMA, backend }, { signal });
      const task = await run(
        'tasks.wait',
        { id },
        { signal, onUpdate: (update) => update.type === 'progress' && (state.testing = update.message) },
      );
      if (task.result === undefined) state.testProblem = failureOf(task.error ?? 'The test was cancelled.');
      else state.answer = { task, text: (JSON.parse(task.result) as { answer: string }).answer };
    } catch (error) {
      state.testProblem = failureOf(error);
    }
    state.testing = undefined;
  }

  return state;
}
