import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { CLIENT_MARKER, CLIENT_NAMES, type ClientId, type ClientStatus } from '../../../contract/client.ts';
import { messageOf } from '../../../contract/errors.ts';
import { missingPart, type Launch } from '../../../platform/client-configs/launcher.ts';
import type { Location } from '../../../platform/client-configs/locations.ts';
import { SHAPES } from '../../../platform/client-configs/shapes.ts';
import { connectedFile, extensionFile } from '../../../platform/connected-clients.ts';
import { readSmallFile } from '../../../platform/files/small-files.ts';
import { expandTilde } from '../../../platform/home.ts';
import { Config } from './config.ts';
import { hasPlugin } from './plugin.ts';
import type { Registry } from './registry.ts';

type Verdict = Pick<ClientStatus, 'state' | 'todo' | 'fault' | 'connectedAt'>;

/** Reads the client's files anew each time, since clients and users change them behind our back. */
export function statusOf(
  id: ClientId,
  { found, files, skill, plugin }: Location,
  home: string,
  registry: Registry,
): ClientStatus {
  const name = CLIENT_NAMES[id];
  const configs: Config[] = [];
  let unreadable: string | undefined;
  for (const path of files) {
    try {
      configs.push(Config.read(path, SHAPES[id]));
    } catch (error) {
      unreadable ??= messageOf(error);
    }
  }
  const registered = configs.some(({ entry }) => entry !== undefined);

  let verdict: Verdict = { state: found ? 'found' : 'absent' };
  if (unreadable) verdict = { state: 'unreadable', todo: unreadable };
  else if (registered) verdict = judge(id, configs, home);
  else if (id === 'claude-desktop' && existsSync(readSmallFile(extensionFile(home)) ?? '')) {
    verdict = { state: 'connected', connectedAt: statSync(extensionFile(home)).mtime.toISOString() };
  } else if (found && files.some((path) => registry.configs[path])) {
    verdict.fault = `The entry is gone; ${name} may have dropped it when it saved its settings.`;
    verdict.todo = `${verdict.fault} To get it back, quit ${name} and add it again.`;
  }
  return {
    id,
    name,
    ...verdict,
    registered,
    files,
    skill: skill ? { path: skill, installed: existsSync(skill) } : undefined,
    largeReads: plugin ? hasPlugin(plugin) : undefined,
  };
}

/** Whether a launch leads to the daemon of this home folder. */
export const usesHome = ({ env }: Launch, home: string): boolean =>
  resolve(expandTilde(env.HOMESWARM_HOME || '~/.homeswarm')) === home;

function judge(id: ClientId, configs: Config[], home: string): Verdict {
  const firstOf = (find: (config: Config) => string | undefined): string | undefined => configs.map(find).find(Boolean);
  const fault = firstOf((config) => faultOf(config, home));
  if (fault) return { state: 'broken', fault, todo: `${fault} Add ${CLIENT_NAMES[id]} again to mend that.` };
  const blocker = firstOf((config) => config.blocker);
  if (blocker) return { state: 'blocked', todo: blocker };
  if (configs.some(({ launch }) => launch?.env[CLIENT_MARKER] !== id)) {
    const byHand = 'The entry was written by hand, so Homeswarm cannot see it connect.';
    return {
      state: 'waiting',
      fault: byHand,
      todo: `${byHand} Add ${CLIENT_NAMES[id]} again to change that.`,
    };
  }
  const connectedAt = statSync(connectedFile(home, id), { throwIfNoEntry: false })?.mtime.toISOString();
  return connectedAt ? { state: 'connected', connectedAt } : { state: 'waiting', todo: SHAPES[id].restart };
}

function faultOf({ path, entry, launch, text, readableText }: Config, home: string): string | undefined {
  if (entry === undefined) return `${path} lacks the entry.`;
  if (!launch) return `The entry in ${path} starts no program.`;
  if (text !== readableText) return `${path} starts with a byte order mark, which the client cannot read.`;
  const missing = missingPart(launch);
  if (missing) return `The entry starts ${missing}, which is gone.`;
  return usesHome(launch, home) ? undefined : `The entry uses another Homeswarm folder than ${home}.`;
}
