import * as z from 'zod';
import { HomeswarmError } from '../../../contract/errors.ts';
import { hostName } from '../../../contract/host.ts';
import { quoteArgument } from '../../../contract/text.ts';
import { addressOf, unknownHost } from '../../hosts/hosts.ts';
import { poolNamesOf } from '../../hosts/pool.ts';
import { operationsUsing } from '../../operations/operation.ts';
import type { HostsDeps } from './deps.ts';
import { removeHost, setPaused, switchBackend } from './switches.ts';

const { command } = operationsUsing<HostsDeps>();

const address = { name: hostName, url: z.string().max(2000), apiKey: z.string().max(8000).optional() };

const limits = { slots: z.int().positive().max(4096).optional(), context: z.int().min(256).optional() };

const machineOf = (url: string): string => new URL(addressOf(url)).hostname;

export const hostCommands = {
  /** The user's own choice, so the host is accepted. */
  'hosts.add': command(
    {
      ...address,
      ...limits,
      /** The limits of the host of that name stay, and at the same address its key does too. */
      amend: z.boolean().optional(),
    },
    async ({ amend, ...record }, { hosts, scheduler }) => {
      const before = hosts.find(record.name)?.record;
      if (before?.fingerprint) {
        const remedy = 'Set its slots and context on that machine, choose another name, or remove it first.';
        throw new HomeswarmError('refused', `${record.name} is a paired machine. ${remedy}`);
      }
      if (amend && before) {
        record.slots ??= before.slots;
        record.context ??= before.context;
        if (addressOf(before.url) === addressOf(record.url)) record.apiKey ??= before.apiKey;
      }
      return scheduler.statusOf(await hosts.save({ ...record, source: 'added', accepted: true }));
    },
  ),
  /** The window's form. A key that is left out stays the stored one, and an empty one is forgotten. */
  'hosts.put': command(
    { ...address, ...limits, isNew: z.boolean(), onlyTest: z.boolean().default(false) },
    async ({ isNew, onlyTest, ...given }, { hosts, scheduler }) => {
      const before = hosts.find(given.name)?.record;
      if (before && (isNew || before.fingerprint))
        throw new HomeswarmError('invalid', `There is already a host named ${given.name}. Choose another name.`);
      if (!before && !isNew) throw unknownHost(given.name);
      if (before?.apiKey && given.apiKey === undefined && machineOf(before.url) !== machineOf(given.url)) {
        const cause = `The stored API key is for ${machineOf(before.url)}, so it is not sent to ${machineOf(given.url)}.`;
        throw new HomeswarmError('refused', `${cause} Type the key for the new address, or forget the stored one.`);
      }
      const record = { ...given, apiKey: given.apiKey ?? before?.apiKey, source: 'added', accepted: true } as const;
      return onlyTest ? (await hosts.test(record)).status(0) : scheduler.statusOf(await hosts.save(record));
    },
  ),
  'hosts.accept': command({ name: z.string() }, ({ name }, { hosts, scheduler }) =>
    hosts.accept(name).then(scheduler.statusOf),
  ),
  /** For the drop-in's dashboard. A change that could cost the user something waits for `hosts.accept`. */
  'hosts.propose': command(address, ({ name, url, apiKey }, { hosts, scheduler }) =>
    hosts.propose(name, url, apiKey).then(scheduler.statusOf),
  ),
  /** Drops a proposed change. */
  'hosts.decline': command({ name: z.string() }, ({ name }, { hosts }) => hosts.decline(name)),
  /** Answers whether there was such a host. */
  'hosts.remove': command({ name: z.string() }, ({ name }, call) => removeHost(call, name)),
  'hosts.list': command({ refresh: z.boolean().default(false) }, ({ refresh }, { hosts, scheduler }) =>
    hosts.probed(refresh).then((all) => all.map(scheduler.statusOf)),
  ),
  /** `on` loads it and prefers it, `off` unloads it and keeps all work from it, and `auto` forgets the choice. */
  'backends.switch': command({ name: z.string(), to: z.enum(['on', 'off', 'auto']) }, ({ name, to }, call) =>
    switchBackend(call, name, to),
  ),
  /** Pausing unloads every model on this machine. Their tasks wait, and start again afterwards. */
  'backends.pause': command({ paused: z.boolean() }, ({ paused }, call) => setPaused(call, paused)),
  'backends.list': command({ refresh: z.boolean().default(false) }, ({ refresh }, { hosts, scheduler }) =>
    hosts.probed(refresh).then(() => scheduler.statuses()),
  ),
  /** `name` is a backend, a model or a host. `auto` leaves the choice to Homeswarm again. */
  'pool.set': command(
    { name: z.string().min(1).max(1100), to: z.enum(['in', 'out', 'auto']) },
    async ({ name: given, to }, { hosts, backends, settings }) => {
      await hosts.probed();
      const choices = settings.current.pool;
      // A choice can outlive its host, and must still be possible to forget.
      const known = [
        ...backends.all().flatMap(poolNamesOf),
        ...hosts.all().map(({ name }) => name),
        ...Object.keys(choices),
      ];
      const spellings = [given, `${given}:latest`].map((spelling) => spelling.toLowerCase());
      const name = known.includes(given) ? given : known.find((other) => spellings.includes(other.toLowerCase()));
      if (name === undefined) {
        const message = `No backend, model or host is named ${quoteArgument(given)}. \`homeswarm pool\` shows them.`;
        throw new HomeswarmError('not_found', message, { plain: { text: `${given} is gone.` } });
      }
      const others = Object.entries(choices).filter(([other]) => other !== name);
      settings.set({ pool: Object.fromEntries(to === 'auto' ? others : [...others, [name, to]]) });
    },
  ),
};
