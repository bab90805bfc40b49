import lt from 'semver/functions/lt.js';
import valid from 'semver/functions/valid.js';
import { VERSION } from '../contract/version.ts';

/** What is no version, as in a damaged file, gives way too. */
export const isOlderThanThis = (version: string): boolean => !valid(version) || lt(version, VERSION);
