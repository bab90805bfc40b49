import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import * as z from 'zod';
import { HomeswarmError } from '../../../contract/errors.ts';
import { filledText } from '../../../contract/parameters.ts';
import { TEAM_FILE, teamSourceSchema, type TeamUpdate } from '../../../contract/team.ts';
import { expandTilde } from '../../../platform/home.ts';
import { isDirectory, realPath } from '../../../platform/paths.ts';
import { swarmHomeOf } from '../../../platform/swarm-home.ts';
import { operationsUsing } from '../../operations/operation.ts';
import type { ActiveTask } from '../../tasks/active-task.ts';
import { loadTeam } from './format/load.ts';
import type { MemberInstance } from './member-instance.ts';
import { open, openAlone, planToRestore, trustAsShown } from './opening.ts';
import { serveAlone, serveSchema } from './serve.ts';
import type { SessionDeps } from './session-context.ts';
import { clean } from './sessions/clean.ts';
import { SessionFolder } from './sessions/folder.ts';
import { readTranscript } from './sessions/log.ts';
import type { Teams } from './teams.ts';

interface Deps extends SessionDeps {
  teams: Teams;
}

const { command, streaming } = operationsUsing<Deps>();

const source = teamSourceSchema.shape;
const id = z.string();
/** `CLAUDE_SWARM_HOME`, where the caller has set it. */
const swarmHome = z.string().optional();
/** Without the caller's instance id, the caller is the user. */
const conversation = { id, member: z.string(), callerId: id.optional() };
const pid = z.int().min(2).optional();
const opening = {
  /** The main member gets this one task, and then the session ends. */
  prompt: filledText.optional(),
  streamLogs: z.boolean().default(false),
  pid,
  /** The fingerprint that the user has just agreed to, or true for whatever the file holds. */
  trust: z.union([z.boolean(), z.string()]).default(false),
};

export const teamCommands = {
  'teams.check': command(source, async (source, { teams }) => teams.trust.check(await loadTeam(source))),
  /** Also keeps the variables that the file names, sealed, for runs that no shell starts. */
  'teams.trust': command(
    { ...source, fingerprint: z.string().optional() },
    async ({ fingerprint, ...source }, { teams }) => {
      const loaded = await loadTeam(source);
      trustAsShown(teams, loaded, fingerprint, true);
      return teams.trust.check(loaded);
    },
  ),
  'teams.untrust': command({ file: z.string() }, ({ file }, { teams }) => teams.trust.remove(file)),
  /** The session lasts until it is stopped, its prompt is answered, or the caller hangs up. */
  'teams.start': streaming<TeamUpdate>()(
    { ...source, ...opening, id: id.optional() },
    async ({ id = randomUUID(), prompt, streamLogs, pid, trust: agreed, ...source }, call) => {
      const swarmHome = swarmHomeOf(source.environment.CLAUDE_SWARM_HOME ?? '');
      const folder = SessionFolder.of(swarmHome, source.root, id);
      if (SessionFolder.all(swarmHome).some((other) => other.id === id))
        throw new HomeswarmError('invalid', `There is a session ${id} already. Restore it, or choose another id.`);
      return open({ id, folder, swarmHome, loaded: await loadTeam(source), prompt, streamLogs, pid }, agreed, call);
    },
  ),
  'teams.restore': streaming<TeamUpdate>()(
    {
      id,
      environment: source.environment,
      options: source.options,
      ...opening,
      /** Leaves a prompt that was not answered, and waits for tasks. */
      interactive: z.boolean().default(false),
    },
    async ({ environment, options: changes, trust: agreed, interactive, ...given }, call) => {
      const swarmHome = swarmHomeOf(environment.CLAUDE_SWARM_HOME ?? '');
      const plan = await planToRestore(call.teams.folderOf(given.id, swarmHome), environment, changes);
      const prompt = given.prompt ?? (interactive ? undefined : plan.prompt);
      return open({ ...plan, ...given, swarmHome, prompt }, agreed, call);
    },
  ),
  /** For the window, which has no shell. With the fingerprint that the user has `agreed` to, the file is trusted. */
  'teams.review': command(
    { file: z.string(), root: z.string().optional(), agreed: z.string().optional() },
    async ({ file: given, root: known, agreed }, { teams }) => {
      const path = expandTilde(given);
      if (!isAbsolute(path)) throw new HomeswarmError('invalid', `${given} is not a full path.`);
      const root = known ?? realPath(isDirectory(path) ? path : dirname(path));
      const file = known ? path : join(root, isDirectory(path) ? TEAM_FILE : basename(path));
      if (!existsSync(file)) throw new HomeswarmError('not_found', `There is no file ${file}.`);
      const loaded = await loadTeam({ file, root, options: {}, environment: teams.environmentOf(file, root) });
      if (agreed) trustAsShown(teams, loaded, agreed, false);
      return { ...teams.trust.check(loaded), root };
    },
  ),
  /** Gives a trusted team a task, and answers once its session is open. The session outlives the call. */
  'teams.run': command(
    { file: z.string(), root: z.string(), prompt: filledText, options: source.options },
    async ({ prompt, ...team }, call) => {
      const loaded = await call.teams.loadTrusted(team);
      const [id, swarmHome] = [randomUUID(), swarmHomeOf(loaded.environment.CLAUDE_SWARM_HOME)];
      return openAlone(
        { id, folder: SessionFolder.of(swarmHome, team.root, id), swarmHome, loaded, prompt },
        false,
        call,
      );
    },
  ),
  /** Restores a session in the same way. Without a prompt, it carries on with the one that it had not answered. */
  'teams.resume': command(
    { id, prompt: opening.prompt, options: source.options, trust: opening.trust },
    async ({ id, prompt: given, options, trust: agreed }, call) => {
      const { teams } = call;
      const { file, root } = teams.describe(id);
      const plan = await planToRestore(teams.folderOf(id), teams.environmentOf(file, root), options);
      const prompt = given ?? plan.prompt;
      if (!prompt) throw new HomeswarmError('invalid', 'This session has no unfinished task. Give it a new one.');
      return openAlone({ ...plan, prompt }, agreed, call);
    },
  ),
  /** Names the process of a main member that runs on a terminal, so that it ends with the session. None: it has ended. */
  'teams.adopt': command({ id, pid }, ({ id, pid }, { teams }) => {
    const { terminal } = teams.running(id);
    if (terminal) terminal.pid = pid;
  }),
  'teams.stop': command({ id }, ({ id }, { teams }) => teams.running(id).session.stop()),
  /** Hosts one member until the caller hangs up. Its update is the id to ask it by. */
  'teams.serve': streaming<{ id: string }>()(serveSchema.shape, (input, call) => {
    const { teams } = call;
    const serve = (task: ActiveTask): Promise<void> => {
      const serving = serveAlone(call, input, task, (instance) => {
        teams.served.set(task.id, instance);
        call.update({ id: task.id });
      });
      return teams.untilClose(serving).finally(() => teams.served.delete(task.id));
    };
    const title = `Team member ${input.name}`;
    return teams.attend(undefined, title, call, serve, () => ({ result: 'Its client has gone.' }));
  }),
  'teams.ask': streaming<{ message: string }>()(
    { ...conversation, prompt: filledText, newSession: z.boolean().default(false) },
    async ({ prompt, newSession, ...address }, { signal, update, teams }) => {
      const [instance, from] = instancesOf(address, teams);
      const { session } = instance;
      const listener = (message: string): void => update({ message });
      session.progressListeners.add(listener);
      try {
        if (from) return await instance.team.delegate(from, address.member, prompt, newSession, signal);
        return await instance.ask(prompt, newSession, AbortSignal.any([signal, session.signal]));
      } finally {
        session.progressListeners.delete(listener);
      }
    },
  ),
  'teams.conversation': command(
    { ...conversation, reset: z.boolean().default(false) },
    async ({ reset, ...address }, { teams }) => {
      const [instance] = instancesOf(address, teams);
      if (reset) await instance.reset();
      const { directories, description } = instance.member;
      return { conversationId: instance.conversationId, directory: directories[0]!, description };
    },
  ),
  /** Newest first. */
  'teams.sessions': command(
    { swarmHome, running: z.boolean().default(false), limit: z.int().positive().default(50) },
    ({ swarmHome, running, limit }, { teams }) => teams.list(swarmHome, running, limit),
  ),
  'teams.session': command({ id, swarmHome }, ({ id, swarmHome }, { teams }) => teams.describe(id, swarmHome)),
  /** The latest entries. */
  'teams.transcript': command(
    { id, member: z.string(), limit: z.int().positive().optional() },
    ({ id, member, limit }, { teams }) => readTranscript(teams.folderOf(id).path, member, limit),
  ),
  'teams.clean': command({ swarmHome, days: z.number().nonnegative().default(7) }, ({ swarmHome, days }, { teams }) =>
    clean(swarmHomeOf(swarmHome), days, teams.isRunning),
  ),
};

/** The instance that a call is for, and the instance that calls it. */
function instancesOf(
  { id, member, callerId }: { id: string; member: string; callerId?: string },
  teams: Teams,
): [MemberInstance, MemberInstance?] {
  const alone = teams.served.get(id);
  if (alone) return [alone];
  const { team } = teams.running(id);
  if (callerId === undefined) return [team.instanceOf(member)];
  const from = team.instances.get(callerId);
  if (!from) throw new HomeswarmError('not_found', `Session ${id} has no instance ${callerId}. Start the team again.`);
  return [team.instanceOf(member, from), from];
}
