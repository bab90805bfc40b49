import { dirname, join } from 'node:path';
import { errorFrom, HomeswarmError } from '../../../contract/errors.ts';
import {
  formatFindings,
  type TeamCheck,
  type TeamEnd,
  type TeamOptions,
  type TeamOutcome,
  type TeamUpdate,
} from '../../../contract/team.ts';
import type { Call } from '../../operations/operation.ts';
import type { ActiveTask } from '../../tasks/active-task.ts';
import { loadTeam, refuseProblems, type Loaded } from './format/load.ts';
import { isWorktreeName } from './format/member.ts';
import type { Environment } from './format/values.ts';
import { STOPPED, type SessionPlan } from './session-context.ts';
import type { SessionFolder } from './sessions/folder.ts';
import { outcomeOf, type Teams } from './teams.ts';

type TeamCall<Update> = Call<Update> & { teams: Teams };

/** Runs a session for as long as its caller listens. */
export async function open(
  plan: SessionPlan,
  agreed: boolean | string,
  call: TeamCall<TeamUpdate>,
): Promise<TeamOutcome> {
  const { teams } = call;
  const { trust } = teams;
  const { id, loaded, earlier, prompt } = plan;
  const { worktree } = loaded.options;
  refuseProblems(loaded);
  if (typeof worktree === 'string' && !isWorktreeName(worktree))
    throw new HomeswarmError(
      'invalid',
      `"${worktree}" cannot name a branch. Use letters, digits, "-", "_", "." and "/".`,
    );
  const check = trust.check(loaded);
  const agrees = agreed === true || agreed === check.fingerprint;
  if (!agrees && !check.trusted && check.risks.length > 0) return { untrusted: check };
  // A restored session runs its own copy, which may be older than what the user has trusted since.
  if (agrees && !earlier) trust.add(loaded);
  if (check.warnings.length > 0) call.update({ type: 'note', message: formatFindings(loaded.file, check.warnings) });
  const run = (task: ActiveTask): Promise<TeamEnd> => teams.run({ ...plan, tell: call.update }, task);
  return teams.attend(id, `Team ${check.name}`, call, run, (end) => outcomeOf(end, prompt !== undefined));
}

/** Starts a session that nobody attends. Its failures are then part of the session. */
export function openAlone(
  plan: SessionPlan,
  agreed: boolean | string,
  call: TeamCall<never>,
): Promise<{ id: string } | { untrusted: TeamCheck }> {
  return new Promise((resolve, reject) => {
    const update = ({ type }: TeamUpdate): void => void (type === 'opened' && resolve({ id: plan.id }));
    const ended = open(plan, agreed, { ...call, update, signal: new AbortController().signal });
    ended.then(
      (end) => ('untrusted' in end ? resolve(end) : reject(end.error ? errorFrom(end.error) : STOPPED)),
      reject,
    );
  });
}

/** A session runs again from its own copy of the team's file. */
export async function planToRestore(
  folder: SessionFolder,
  environment: Environment,
  changes: TeamOptions,
): Promise<SessionPlan> {
  const earlier = folder.metadata!;
  const options = { ...earlier.homeswarm?.options, ...changes };
  const loaded = await loadTeam({
    file: join(folder.path, 'config.yml'),
    root: earlier.root_directory,
    environment,
    options,
  });
  // Its folder is sessions/<project>/<id>.
  const swarmHome = dirname(dirname(dirname(folder.path)));
  return { id: folder.id, folder, swarmHome, loaded, earlier, prompt: earlier.homeswarm?.unanswered };
}

export function trustAsShown(teams: Teams, loaded: Loaded, shown: string | undefined, keepVariables: boolean): void {
  refuseProblems(loaded);
  if (shown !== undefined && shown !== loaded.fingerprint)
    throw new HomeswarmError('refused', `${loaded.file} changed meanwhile, so it was not trusted. Try again.`);
  teams.trust.add(loaded, keepVariables);
}
