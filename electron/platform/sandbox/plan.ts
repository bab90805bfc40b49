import { join } from 'node:path';

/** What a confined program may touch. All paths are full. */
export interface Confinement {
  /** Cannot be read, but for what `readable` and `writable` name inside them. */
  hidden: string[];
  readable: string[];
  /** Nothing else can be written, but for a temporary folder of the program's own. */
  writable: string[];
  /** Inside `writable`. On Linux only what exists can be held so. */
  readOnly: string[];
  /** As `example.com`, `example.com:8080` or `*.example.com`. */
  hosts: string[];
}

/** What the daemon tells the launcher. */
export interface Plan extends Confinement {
  words: string[];
  folder: string;
  /** Made for this run, and removed after it. */
  runFolder: string;
  /** bubblewrap and socat, on Linux. */
  bwrapPath?: string;
  socatPath?: string;
}

export const PLAN_VARIABLE = 'HOMESWARM_SANDBOX_PLAN';
/** The launcher is not confined, so the program's variables, such as NODE_OPTIONS, pass through it under other names. */
export const VARIABLE_PREFIX = 'HOMESWARM_CONFINED_';

export const temporaryFolderOf = (runFolder: string): string => join(runFolder, 'tmp');
/** Made from inside, and so tells a program that failed from a sandbox that did. */
export const startedMarkOf = (runFolder: string): string => join(runFolder, 'started', 'yes');

/** The library takes a path with one of these for a pattern, and has no way to escape them. */
export const PATTERN_CHARACTERS = /[*?[\]]/g;
