import { homedir } from 'node:os';
import { dirname, isAbsolute } from 'node:path';
import { lineOf, wordsOf } from '../../../contract/command-line.ts';
import { HomeswarmError } from '../../../contract/errors.ts';
import { holdsPath, type Grant, type GrantKind } from '../../../contract/grant.ts';
import { serverName } from '../../../contract/tool-server.ts';
import { expandTilde } from '../../../platform/home.ts';
import { isDirectory, isInside, realPath } from '../../../platform/paths.ts';
import { coversCommand } from './chaining.ts';
import type { Need } from './needs-grant.ts';

interface Rules {
  /** What the user typed, as it is stored. */
  normalise(given: string): string;
  covers(granted: string, wanted: string): boolean;
  /** The lesser kinds that it gives too. */
  includes?: GrantKind[];
  /** The subject of a sentence, such as "Running x". */
  doing(wanted: string): string;
}

const COMMANDS: Omit<Rules, 'doing'> = {
  normalise(given) {
    wordsOf(given);
    return given.trim();
  },
  covers: (granted, wanted) => coversCommand(wordsOf(granted), wordsOf(wanted)),
};

export const KINDS: Record<GrantKind, Rules> = {
  read: {
    normalise: fullPathOf,
    covers: isInside,
    doing: (wanted) => `Reading ${wanted}`,
  },
  write: {
    normalise(given) {
      const path = fullPathOf(given);
      if (!isDirectory(path)) return path;
      throw new HomeswarmError('invalid', `${given} is a folder. Name one file, or allow it as a folder.`);
    },
    covers: (granted, wanted) => granted === wanted,
    includes: ['read'],
    doing: (wanted) => `Writing ${wanted}`,
  },
  folder: {
    normalise(given) {
      const path = expandTilde(given);
      if (isAbsolute(path) && isDirectory(path)) return realPath(path);
      throw new HomeswarmError('invalid', `${given} is not a folder. Give the full path of one that exists.`);
    },
    covers: isInside,
    includes: ['read', 'write'],
    doing: (wanted) => `Using the folder ${wanted}`,
  },
  run: { ...COMMANDS, doing: (wanted) => `Running "${wanted}"` },
  unconfined: { ...COMMANDS, doing: (wanted) => `Running "${wanted}" without the sandbox` },
  fetch: {
    normalise: hostPatternOf,
    covers: coversHost,
    doing: (wanted) => `Fetching from ${wanted}`,
  },
  server: {
    normalise: (given) => lineOf(wordsOf(given)),
    // One more argument could widen what a server reaches, so only the same line counts.
    covers: (granted, wanted) => granted === wanted,
    doing: (wanted) => `Starting the tool server "${wanted}"`,
  },
  file: {
    normalise: fullPathOf,
    covers: isInside,
    doing: (wanted) => `Using the protected file ${wanted}`,
  },
  tool: {
    normalise(given) {
      const value = given.trim();
      if (serverName.safeParse(value.split('__')[0]).success && !value.endsWith('__')) return value;
      throw new HomeswarmError(
        'invalid',
        `"${given}" is not a tool. Give SERVER__TOOL, or SERVER for all of its tools.`,
        {
          plain: {
            text: `"${given}" is not a tool. Give a tool server's name, or one of its tools as in notes__delete.`,
          },
        },
      );
    },
    covers: (granted, wanted) => granted === wanted || granted === wanted.split('__')[0],
    doing: (wanted) => `Calling ${wanted}`,
  },
};

export const gives = (grant: Grant, { kind, value, client }: Need): boolean =>
  (grant.client === undefined || grant.client === client) &&
  (grant.kind === kind || KINDS[grant.kind].includes?.includes(kind) === true) &&
  KINDS[grant.kind].covers(grant.value, value);

/** It takes in the user's whole home folder, or a whole disk. */
export const isWide = ({ kind, value }: Need): boolean =>
  holdsPath(kind) && (dirname(value) === value || isInside(value, realPath(homedir())));

function fullPathOf(given: string): string {
  const path = expandTilde(given);
  if (isAbsolute(path)) return realPath(path);
  throw new HomeswarmError('invalid', `${given} is not a full path. Give the full path of a file or a folder.`);
}

/** `example.com`, `example.com:8080` or `*.example.com`, from one of these or from an address. */
function hostPatternOf(given: string): string {
  const [, wildcard = '', rest = ''] = /^(\*\.)?(.*)$/s.exec(given.trim().replace(/^https?:\/\//i, ''))!;
  // Each scheme drops its own default port, so one of the two keeps any port.
  const [plain, secure] = ['http', 'https'].map((scheme) => URL.parse(`${scheme}://${rest}`));
  if (!plain || !secure || plain.username || !/^([\w.-]+|\[.+\])$/.test(plain.hostname) || rest.includes('://')) {
    const examples = 'example.com, example.com:8080 or *.example.com';
    throw new HomeswarmError('invalid', `"${given}" is not a host. Give one such as ${examples}.`);
  }
  if (plain.pathname !== '/') {
    const remedy = `To allow all of it, give ${wildcard}${plain.host}.`;
    throw new HomeswarmError('invalid', `"${given}" names a part of a host, and a grant covers the whole. ${remedy}`);
  }
  const port = plain.port || secure.port;
  return wildcard + plain.hostname + (port && `:${port}`);
}

/** A grant without a port covers every port, and a wanted host without one is on 80 or 443. */
function coversHost(granted: string, wanted: string): boolean {
  const partsOf = (host: string): string[] => /^(.*?)(?::(\d+))?$/.exec(host)!.slice(1);
  const [name = '', port] = partsOf(granted);
  const [wantedName = '', wantedPort] = partsOf(wanted);
  const samePort = !port || (wantedPort ? port === wantedPort : ['80', '443'].includes(port));
  return samePort && (name.startsWith('*.') ? wantedName.endsWith(name.slice(1)) : name === wantedName);
}
