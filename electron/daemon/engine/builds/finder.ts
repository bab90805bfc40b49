import { statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { HomeswarmError, messageOf, plainOf } from '../../../contract/errors.ts';
import type { LlamaServer } from '../../../contract/runtime.ts';
import { expandTilde } from '../../../platform/home.ts';
import { findProgram } from '../../../platform/processes/search-path.ts';
import type { Environment } from '../downloads/environment.ts';
import type { Build, Builds } from './builds.ts';
import { isSlow, probe } from './probe.ts';

const NAMES = ['llama-server', 'llama'];

type Origin = LlamaServer['origin'];

/** Finds the llama-server to use. Each file is run once, and again only when it has changed. */
export class Servers {
  readonly #probed = new Map<string, { stamp: string; server: Promise<LlamaServer> }>();

  constructor(
    private readonly environment: Pick<Environment, 'variables' | 'programFolders'>,
    private readonly builds: Builds,
  ) {}

  /** HOMESWARM_LLAMA_SERVER, else our build, else our last good one, else the user's. A slow one comes after all others. */
  async find(): Promise<{ server?: LlamaServer; failure?: unknown }> {
    const named = this.environment.variables.HOMESWARM_LLAMA_SERVER;
    if (named) return { server: await this.#named(named) };
    let failure: unknown;
    let slow: LlamaServer | undefined;
    const attempt = (server: Promise<LlamaServer>): Promise<LlamaServer | undefined> =>
      server.catch((error: unknown) => void (failure ??= error));
    const onPath = async (name: string): Promise<LlamaServer | undefined> => {
      const path = await findProgram(name, this.environment.programFolders);
      if (!path) return undefined;
      // Other programs are called `llama` too, so one that is not ours is no problem.
      return name === 'llama' ? this.at(path, 'system').catch(() => undefined) : attempt(this.at(path, 'system'));
    };
    const places = [
      ...this.builds.list().map((build) => () => attempt(this.ofBuild(build))),
      ...NAMES.map((name) => () => onPath(name)),
    ];
    for (const look of places) {
      const server = await look();
      if (server && !isSlow(server)) return { server, failure };
      slow ??= server;
    }
    return { server: slow, failure };
  }

  async ofBuild({ path, version }: Build, signal?: AbortSignal): Promise<LlamaServer> {
    return Object.assign(await this.at(path, 'homeswarm', signal), version && { version });
  }

  /** `place` is the program, or a folder that holds it. */
  async at(place: string, origin: Origin, signal?: AbortSignal): Promise<LlamaServer> {
    const path = await this.#programAt(expandTilde(place));
    const { ino, size, mtimeMs } = statSync(path);
    const stamp = [origin, ino, size, mtimeMs].join();
    const known = this.#probed.get(path);
    if (known?.stamp === stamp) return known.server;
    const server = probe(path, origin, signal);
    this.#probed.set(path, { stamp, server });
    // The user may install the library that it lacks.
    server.catch(() => this.#probed.delete(path));
    return server;
  }

  async #programAt(place: string): Promise<string> {
    const isBareName = !/[/\\]/.test(place);
    if (!isBareName && !isAbsolute(place)) throw new HomeswarmError('unavailable', `${place} is not a full path.`);
    let path = isBareName ? await findProgram(place, this.environment.programFolders) : place;
    const stats = path ? statSync(path, { throwIfNoEntry: false }) : undefined;
    if (stats?.isDirectory()) path = await findProgram(NAMES, [place, join(place, 'bin'), join(place, 'build', 'bin')]);
    if (path && stats) return path;
    throw new HomeswarmError('unavailable', `There is no llama-server at ${place}.`);
  }

  async #named(place: string): Promise<LlamaServer> {
    try {
      return await this.at(place.replace(/^"(.*)"$/, '$1'), 'variable');
    } catch (error) {
      const message = `HOMESWARM_LLAMA_SERVER cannot be used. ${messageOf(error)} Correct it, or unset it and run "homeswarm stop".`;
      const text = `Homeswarm was started with a llama-server of your own, which cannot be used. ${plainOf(error).text}`;
      throw new HomeswarmError('unavailable', message, { cause: error, plain: { text, detail: message } });
    }
  }
}
