import { describeError, HomeswarmError, plainOf, withoutLog } from '../../../../contract/errors.ts';
import { MOST_CALLS_PER_PEER } from '../../../../contract/fleet.ts';
import type { ModelInfo } from '../../../../contract/host.ts';
import type { Backends } from '../../../hosts/backends.ts';
import { Fault } from '../../../hosts/driver.ts';
import type { Backend } from '../../../hosts/host.ts';
import { LOCAL_HOST, type Hosts } from '../../../hosts/hosts.ts';
import type { Outsider, Relay } from '../../../inference/relay.ts';
import { TooLong } from '../../../inference/sizing.ts';
import type { SettingsStore } from '../../../store/settings.ts';
import type { RequestOf, ResultOf, UpdateOf } from '../protocol.ts';

export interface Guest {
  name: string;
  signal: AbortSignal;
}

/** What peers get of this machine: its own models, through its own queue, behind its owner. */
export class Offer {
  constructor(
    private readonly deps: { hosts: Hosts; backends: Backends; relay: Relay; settings: SettingsStore },
    private readonly gpuIsLent: () => boolean,
  ) {}

  /** Models stay listed while they cannot run, so that a peer's tasks wait for them. */
  async models(): Promise<ModelInfo[]> {
    const { hosts, backends } = this.deps;
    await hosts.refresh((host) => host.place === 'this machine' && !host.probed);
    const offered = backends.all((backend) => this.#wouldOffer(backend) && this.#staysHere(backend));
    const byName = new Map<string, ModelInfo>();
    // Of two servers here with the same model, the first that is up describes it.
    for (const { host, model } of offered.sort((a, b) => Number(b.host.up) - Number(a.host.up))) {
      const problem = this.#whyClosed() ?? (host.up ? undefined : 'Its server is down on the machine that shares it.');
      if (!byName.has(model.name))
        byName.set(model.name, { ...model, slots: Math.min(model.slots, MOST_CALLS_PER_PEER), problem });
    }
    return [...byName.values()];
  }

  async chat(
    { model, ...request }: RequestOf<'chat'>,
    guest: Guest,
    update: (piece: UpdateOf<'chat'>) => void,
  ): Promise<ResultOf<'chat'>> {
    const answer = this.deps.relay.chat({ ...request, backend: model }, this.#admit(guest, model), {
      onStart: () => undefined,
      onText: (text) => update({ text }),
      onReasoning: (reasoning) => update({ reasoning }),
      onToolCall: (toolCall) => update({ toolCall }),
      onProgress: (progress) => update({ progress }),
    });
    return (await answer.catch(forPeer)).reply;
  }

  async embed({ model, ...request }: RequestOf<'embed'>, guest: Guest): Promise<ResultOf<'embed'>> {
    const answer = this.deps.relay.embed({ ...request, backend: model }, this.#admit(guest, model));
    const { vectors, promptTokens } = await answer.catch(forPeer);
    return { vectors, promptTokens };
  }

  #admit({ name, signal }: Guest, model: string): Outsider {
    const problem = this.#whyClosed();
    if (problem) throw new HomeswarmError('unavailable', problem);
    const only = (backend: Backend): boolean => backend.model.name === model && this.#staysHere(backend);
    return { client: `${name} (paired)`, signal, guest: true, only };
  }

  #whyClosed(): string | undefined {
    if (this.deps.settings.current.paused) return 'The machine that shares it is paused.';
    return this.gpuIsLent() ? 'The machine that shares it has lent its GPU for now.' : undefined;
  }

  /** A peer accepted this machine, and not those that this one borrows memory from. */
  #staysHere({ host, model }: Backend): boolean {
    return host.name !== LOCAL_HOST || !Object.hasOwn(this.deps.settings.current.borrowing, model.name);
  }

  #wouldOffer({ name, host, model }: Backend): boolean {
    const isOff = this.deps.settings.current.backendSwitches[name] === 'off';
    return host.place === 'this machine' && host.record.accepted && !model.cloud && !model.problem && !isOff;
  }
}

/** The code tells the peer what to do next. The server's log stays here. */
function forPeer(error: unknown): never {
  const { code } = describeError(error);
  const said = `The machine that shares it says: ${withoutLog(error)}`;
  const plain = { text: `The machine that shares it says: ${plainOf(error).text}` };
  if (error instanceof Fault)
    throw new HomeswarmError(error.kind === 'rejected' ? 'invalid' : 'failed', said, { plain });
  throw new HomeswarmError(code === 'too_large' && !(error instanceof TooLong) ? 'invalid' : code, said, { plain });
}
