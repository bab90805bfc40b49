import { delimiter } from 'node:path';
import { shellEnvironment, type ShellEnvironment } from '../contract/shell-environment.ts';
import { absolutePath } from './options.ts';

/** The variables of this shell that a daemon, which may have been started elsewhere, needs for models. */
export const thisShell = (): { environment: ShellEnvironment; folders: string[] } => ({
  environment: shellEnvironment(process.env),
  folders: (process.env.HOMESWARM_MODELS ?? '')
    .split(delimiter)
    .filter((path) => path.trim())
    .map((path) => absolutePath(path.trim())),
});
