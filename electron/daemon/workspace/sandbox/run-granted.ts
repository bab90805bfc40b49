import { homedir } from 'node:os';
import { basename, isAbsolute } from 'node:path';
import { wordsOf } from '../../../contract/command-line.ts';
import { HomeswarmError } from '../../../contract/errors.ts';
import type { Grant, GrantKind } from '../../../contract/grant.ts';
import { expandTilde } from '../../../platform/home.ts';
import { isInside, realPath } from '../../../platform/paths.ts';
import { runProgram, type ProgramResult, type Runnable } from '../../../platform/processes/run-program.ts';
import { runConfined, whyNoSandbox, type Confine } from '../../../platform/sandbox/run-confined.ts';
import type { Asker, Grants } from '../grants/grants.ts';
import { looksSecret } from '../grants/rules.ts';
import { labelOf, type Workspace } from '../workspace.ts';
import type { Journal } from '../writing/journal.ts';
import { confinementOf, type Confined, type Reach } from './confinement.ts';
import { adviceOn, mayBeDenial } from './notes.ts';
import { setAside } from './project-files.ts';

export interface RunDeps {
  grants: Grants;
  journal: Pick<Journal, 'hasWrittenIn'>;
}

export interface GrantedRun extends Runnable {
  /** What a grant would name. Of several, any will do, and the first is asked for. */
  commands: [string, ...string[]];
  workspace: Workspace;
  seconds: number;
  /** A check runs changed code by its nature, and its grant says so. It needs no further leave. */
  isCheck?: boolean;
  /** It is a shell's line, in which Git may be run. */
  isShell?: boolean;
}

export interface GrantedResult extends ProgramResult {
  /** What the sandbox did or may have done to it, and how the user lifts that. */
  notes: string[];
}

/**
 * Starts every program that a client or a model chose, once it is allowed: in the sandbox, unless the user has lifted
 * that for the command or there is none.
 */
export async function runGranted(deps: RunDeps, run: GrantedRun, asker: Asker): Promise<GrantedResult> {
  const { grants } = deps;
  const { seconds, workspace, commands, isCheck, ...program } = run;
  const lifted = commands.find((command) => grants.has('unconfined', command, asker.client));
  const lack = lifted ? undefined : await whyNoSandbox(run.folder);
  if (lifted) await grants.require('unconfined', lifted, asker);
  else if (lack && !isCheck) await requireLeave(deps, run, asker, lack);

  const isConfined = !lifted && !lack;
  const relied = grantsBehind(grants, run, asker, isConfined);
  return untilWithdrawn(grants, relied, asker, async (signal) => {
    if (!isConfined) return { ...(await runProgram(program, seconds, signal)), notes: [] };
    const reach = reachOf(run, relied);
    let confined: Confined | undefined;
    const confine: Confine = async (command, temporary) =>
      (confined = await confinementOf(reach, command, temporary, signal));
    const notes: string[] = [];
    const result = await runConfined(program, confine, seconds, signal).finally(() =>
      notes.push(...setAside(confined?.forbidden ?? [])),
    );
    const secrets = confined?.secrets.map((path) => labelOf(workspace, path)) ?? [];
    if (mayBeDenial(result)) notes.push(adviceOn(commands[0], secrets));
    return { ...result, notes };
  });
}

async function requireLeave({ grants, journal }: RunDeps, run: GrantedRun, asker: Asker, lack: string): Promise<void> {
  if (!journal.hasWrittenIn(run.workspace.folders) || grants.audit.gaveLeave(asker.taskId)) return;
  const why = `${lack} A model has changed files in this workspace, and the task's programs would run them with the account's full rights.`;
  await grants.require('unconfined', run.commands[0], { ...asker, forTask: true }, why);
}

function grantsBehind(grants: Grants, { commands }: GrantedRun, { client }: Asker, isConfined: boolean): Grant[] {
  const ofCommand = commands.flatMap((command) =>
    (['run', 'unconfined'] as const).flatMap((kind) => grants.covering(kind, command, client)),
  );
  const opening = grants
    .list()
    .filter((grant) => ['read', 'write', 'folder', 'file', 'fetch'].includes(grant.kind))
    .filter((grant) => (grant.client ?? client) === client);
  return isConfined ? [...ofCommand, ...opening] : ofCommand;
}

/** A sandbox cannot be narrowed once it stands, so the program ends with any grant that it was started under. */
async function untilWithdrawn<Result>(
  grants: Grants,
  relied: Grant[],
  { client, signal }: Asker,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const withdrawal = new AbortController();
  const stopListening = grants.onWithdrawn(() => {
    const gone = relied.find(({ kind, value }) => !grants.has(kind, value, client));
    if (!gone) return;
    const cause = `The program was stopped, since the grant "${gone.kind} ${gone.value}" ended while it ran.`;
    withdrawal.abort(new HomeswarmError('refused', `${cause} Run it again.`));
  });
  return work(AbortSignal.any([withdrawal.signal, ...(signal ? [signal] : [])])).finally(stopListening);
}

function reachOf({ workspace, folder, words, isShell }: GrantedRun, relied: Grant[]): Reach {
  const { folders, readable = [], writable = [], home } = workspace;
  const granted = (kind: GrantKind): string[] => relied.flatMap((grant) => (grant.kind === kind ? grant.value : []));
  // The user's own words, as in `node /home/me/check.js`. A path of the workspace could be a program's link to anywhere.
  const named = granted('run')
    .flatMap(wordsOf)
    .map(expandTilde)
    .filter((word) => isAbsolute(word) && !folders.some((each) => isInside(each, word)))
    .filter((path) => !isInside(realPath(path), realPath(homedir())));
  const opened = granted('file');
  const isOpen = (path: string): boolean =>
    !isInside(home, realPath(path)) && (!looksSecret(realPath(path)) || opened.some((each) => isInside(each, path)));
  return {
    folder,
    home,
    writes: [...folders.filter((each) => !isInside(home, each)), ...writable.filter(isOpen)],
    reads: [...readable, ...named].filter(isOpen),
    opened,
    hosts: granted('fetch'),
    usesGit: isShell ?? basename(words[0]!) === 'git',
  };
}
