import { describeCalibration, JOB_KINDS, type Calibration } from '../../../contract/calibration.ts';
import { tokensPerSecond } from '../../../contract/speed.ts';
import type { Backend } from '../../hosts/host.ts';
import { isOwnFault } from '../../inference/parts/map.ts';
import { scheduledChat } from '../../inference/scheduled-chat.ts';
import type { Scheduler } from '../../scheduler/scheduler.ts';
import type { ActiveTask } from '../../tasks/active-task.ts';
import type { TaskDeps } from '../../tasks/deps.ts';
import type { Outcome } from '../../tasks/tasks.ts';
import { TRIALS, type Tools } from './trials.ts';

const TIMED_TOKENS = 64;
const TIMED_PROMPT = `${'Rivers run down to the sea, and the tide brings the water back twice a day. '.repeat(16)}Write a long story about a fox.`;

export interface CalibrationInput {
  backend: string;
}

interface CalibrationDeps extends TaskDeps {
  scheduler: Scheduler;
  toolsFor(deps: TaskDeps, backend: string, task: ActiveTask): Tools;
}

/** Has a backend do the trial jobs and times it. The outcome is stored only if all of them ran. */
export async function runCalibration(
  deps: CalibrationDeps,
  input: CalibrationInput,
  task: ActiveTask,
): Promise<Outcome> {
  const { settings, modelCalls } = deps;
  const backend = await modelCalls.backendFor({ name: input.backend }, task);
  // A remembered reply may be another model's.
  const tools = deps.toolsFor({ ...deps, partResults: { remember: (_, compute) => compute() } }, backend.name, task);
  const scores = {} as Calibration['scores'];
  for (const kind of JOB_KINDS) {
    scores[kind] = { right: 0, of: TRIALS[kind].length };
    for (const [index, trial] of TRIALS[kind].entries()) {
      task.stage = `Trying ${kind}, ${index + 1} of ${scores[kind].of}`;
      const isRight = await trial(tools).catch((error: unknown) => {
        if (!isOwnFault(error)) throw error;
      });
      if (isRight) scores[kind].right++;
    }
  }
  task.stage = undefined;
  task.report('Timing it');
  // Fails where the host went down, which must not count against its model.
  const speed = await speedOf(deps, backend, task);
  const calibration = { at: Date.now(), parameters: backend.model.parameters, ...speed, scores };
  settings.set({ calibrations: { ...settings.current.calibrations, [backend.name]: calibration } });
  return { result: `${backend.name}: ${describeCalibration(calibration)}` };
}

/** The prompt starts with the task's id, so that no server has it cached. */
async function speedOf(
  { scheduler, sizing }: CalibrationDeps,
  { name }: Backend,
  task: ActiveTask,
): Promise<Pick<Calibration, 'read' | 'write'>> {
  const messages = [{ role: 'user' as const, content: `${task.id}. ${TIMED_PROMPT}` }];
  const chat = scheduledChat(sizing, { messages, maxTokens: TIMED_TOKENS, temperature: 0, backend: name }, () => ({
    onText: () => undefined,
  }));
  const { attempt, usage } = await scheduler.send(chat, task);
  const { promptTokens, completionTokens, firstTokenMs, replyMs } = attempt.timing(usage);
  return { read: tokensPerSecond(promptTokens, firstTokenMs), write: tokensPerSecond(completionTokens - 1, replyMs) };
}
