import { homedir } from 'node:os';
import satisfies from 'semver/functions/satisfies.js';
import manifest from '../../../package.json' with { type: 'json' };
import { launchDaemon, type Launch } from '../../api/launch.ts';
import { messageOf } from '../../contract/errors.ts';
import { hasOwnNode } from '../../platform/processes/own-node.ts';
import { runUtility } from '../../platform/processes/run-program.ts';
import { findProgram, usualProgramFolders } from '../../platform/processes/search-path.ts';

const VERSION_SECONDS = 10;

/** A daemon of its own outlives Claude and can confine programs. With no Node to run one, it runs in this process. */
export async function launchFromExtension(home: string): Promise<Launch> {
  const node = hasOwnNode ? process.execPath : await usersNode();
  return node ? launchDaemon(home, node) : serveHere(home);
}

async function usersNode(): Promise<string | undefined> {
  const { platform, env } = process;
  const node = await findProgram('node', [env.PATH, ...usualProgramFolders(platform, homedir(), env)]);
  if (!node) return undefined;
  const { passed, stdout } = await runUtility(node, ['--version'], { seconds: VERSION_SECONDS });
  return passed && satisfies(stdout.trim(), manifest.engines.node) ? node : undefined;
}

async function serveHere(home: string): Promise<Launch> {
  const { startDaemon, AlreadyRunning } = await import('../../daemon/main/start.ts');
  try {
    const daemon = await startDaemon({ home, startedBy: 'demand' });
    const log = (error: unknown): void => daemon.logger.error({ err: error }, 'unhandled rejection');
    const stop = (): void => void daemon.stop();
    process.on('unhandledRejection', log).stdin.on('end', stop);
    void daemon.stopped.then(() => process.off('unhandledRejection', log).stdin.off('end', stop));
    return {};
  } catch (error) {
    return { outcome: error instanceof AlreadyRunning ? null : messageOf(error) };
  }
}
