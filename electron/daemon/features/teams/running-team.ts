import { HomeswarmError } from '../../../contract/errors.ts';
import type { Reply } from '../../../contract/team.ts';
import { sha256 } from '../../../platform/ids.ts';
import type { Member } from './format/member.ts';
import { MemberInstance, type InstanceRef, type Provider, type Roster } from './member-instance.ts';
import { total } from './prices.ts';
import { ClaudeProvider } from './providers/claude.ts';
import { LoopProvider } from './providers/loop.ts';
import type { SessionContext } from './session-context.ts';
import type { InstanceState } from './sessions/folder.ts';
import { reachable } from './tools/connections.ts';

/** The instances of a session's members, and the calls between them. */
export class RunningTeam implements Roster {
  readonly instances = new Map<string, MemberInstance>();
  /** Of an earlier run, until their instances are needed again. */
  readonly #saved: Map<string, InstanceState>;

  constructor(readonly session: SessionContext) {
    const states = session.plan.earlier ? session.folder.states() : [];
    this.#saved = new Map(states.map((state) => [state.instance_id, state]));
  }

  get states(): InstanceState[] {
    const resting = [...this.#saved.values()].map((state): InstanceState => {
      return {
        ...state,
        homeswarm: state.homeswarm && { ...state.homeswarm, status: 'idle', activity: undefined, failure: undefined },
      };
    });
    return [...resting, ...[...this.instances.values()].map(({ state }) => state)];
  }

  /**
   * Ids follow from the session and the line of callers, so a restored instance finds its own state. `index` tells
   * apart the conversations that one caller holds with the member at once.
   */
  instanceOf(name: string, caller?: InstanceRef, index = 0): MemberInstance {
    const member = this.session.members.get(name);
    if (!member) throw new HomeswarmError('not_found', `The team has no member "${name}". \`team show\` lists them.`);
    const id = `${member.key}_${sha256(`${this.session.plan.id} ${caller?.id} ${index}`).slice(0, 8)}`;
    const instance = this.instances.get(id);
    if (instance) return instance;
    // claude-swarm's ids are random, and it has one state for each member.
    const saved =
      this.#saved.get(id) ??
      [...this.#saved.values()].find((state) => !state.homeswarm && state.instance_name === name);
    if (saved) this.#saved.delete(saved.instance_id);
    return this.add(member, id, caller, saved);
  }

  add(member: Member, id: string, caller?: InstanceRef, saved?: InstanceState): MemberInstance {
    const instance = new MemberInstance(this.session, this, member, id, caller, saved);
    this.instances.set(id, instance);
    return instance;
  }

  providerFor(instance: MemberInstance): Provider {
    return instance.member.provider === 'claude' ? new ClaudeProvider(instance) : new LoopProvider(instance);
  }

  /** Tasks that continue a conversation take turns. Those that begin one run side by side. */
  delegate(from: MemberInstance, name: string, prompt: string, fresh: boolean, signal: AbortSignal): Promise<Reply> {
    if (!reachable(from.member).includes(name)) {
      throw new HomeswarmError('refused', `${from.name} has no connection to ${name}. Do without it.`);
    }
    let index = 0;
    while (fresh && this.instanceOf(name, from, index).open > 0) index++;
    const instance = this.instanceOf(name, from, index);
    return from.waitFor(name, (own = this.session.signal) =>
      instance.ask(prompt, fresh, AbortSignal.any([signal, own])),
    );
  }

  costOf({ name }: Member): number {
    const states = this.states.filter(({ instance_name }) => instance_name === name);
    return total(states.flatMap(({ homeswarm }) => homeswarm?.spending ?? [])).costUsd;
  }

  /** Settles when no member works and none of their programs runs. */
  async quiet(): Promise<void> {
    this.session.stop();
    await Promise.all([...this.instances.values()].map(({ idle }) => idle));
    await this.session.release();
  }
}
