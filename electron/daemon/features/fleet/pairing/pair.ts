import { isIP } from 'node:net';
import { HomeswarmError, systemCodeOf } from '../../../../contract/errors.ts';
import { SHARING_PORT } from '../../../../contract/fleet.ts';
import { quoteArgument } from '../../../../contract/text.ts';
import { freeName } from '../../../hosts/host-names.ts';
import type { Host } from '../../../hosts/host.ts';
import type { Hosts } from '../../../hosts/hosts.ts';
import { whatBroke, whyUnreachable } from '../../../hosts/unreachable.ts';
import { ask } from '../ask.ts';
import { findHomeswarms, greet, type FoundServer } from '../discovery/search.ts';
import { PinnedAgent } from '../pinned-tls.ts';
import { readCode } from './code.ts';
import { proverOf } from './pake.ts';

const PATIENCE_MS = 30_000;

/** Proves the code to a machine that shares, and stores it as a host with its certificate pinned. */
export async function pair(
  hosts: Hosts,
  own: { name: string; fingerprint?: string },
  { machine, code: typed, name: wanted }: { machine: string; code: string; name?: string },
): Promise<Host> {
  const code = readCode(typed);
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const url = await locate(hosts, machine, signal);
  const { fingerprint, name: announced } = await greet(url, signal).catch((error: unknown) => {
    const cause =
      whyUnreachable(systemCodeOf(error), url) ?? `It ${whatBroke(error) ?? 'is some other kind of server'}.`;
    const message = `No Homeswarm answers as ${machine} (${url}). Run \`homeswarm share\` there, and use an address that it shows.`;
    const text = `No Homeswarm answers at ${machine}. ${cause} Turn sharing on there, under Hosts, and use an address that it shows.`;
    throw new HomeswarmError('unavailable', `${message} ${cause}`, { plain: { text } });
  });

  if (fingerprint === own.fingerprint)
    throw new HomeswarmError('invalid', `${machine} is this machine. Pair from the one that is to use its models.`);

  const paired = hosts.all().filter(({ record }) => record.fingerprint);
  const same = paired.find(({ record }) => record.fingerprint === fingerprint);
  // A machine that was set up anew keeps its name here. One that only took over the address must not displace it.
  const before = same ?? paired.find(({ name, record }) => record.url === url && name === (wanted ?? announced));
  const isTaken = (name: string): boolean => name !== before?.name && hosts.find(name) !== undefined;
  if (wanted && isTaken(wanted)) {
    const remedy = `Choose another name, or run \`homeswarm hosts remove ${quoteArgument(wanted)}\` first.`;
    throw new HomeswarmError('invalid', `There is already a host named ${wanted}.`, {
      remedy,
      plain: { mend: 'open_hosts' },
    });
  }

  // An earlier token goes along, so that the other machine replaces it and keeps no second entry for this one.
  const remote = { url, agent: new PinnedAgent(fingerprint), apiKey: same?.record.apiKey };
  const { request, prove } = proverOf(code, fingerprint);
  const brokeOff = (error: unknown): never => {
    if (error instanceof HomeswarmError) throw error;
    throw new HomeswarmError('unavailable', `${machine} ${whatBroke(error) ?? 'broke off'} while pairing. Try again.`);
  };
  const { attempt, response } = await ask(remote, 'start-pairing', { request }, { signal }).catch(brokeOff);
  const proof = prove(response);
  if (!proof) {
    const causes = `The code is wrong, or ${url} is not the machine that shows it.`;
    throw new HomeswarmError('refused', `${causes} Nothing was paired. Check the code and try again.`);
  }
  const finish = { attempt, proof, name: own.name };
  const { token } = await ask(remote, 'finish-pairing', finish, { signal }).catch(brokeOff);

  const name = wanted ?? before?.name ?? freeName(announced, isTaken);
  if (before && before.name !== name) hosts.remove(before.name);
  return hosts.save({ name, url, apiKey: token, fingerprint, source: 'paired', accepted: true });
}

/** The address of a machine that was named as it announces itself, by a name that DNS knows, or by address. */
async function locate(hosts: Hosts, machine: string, signal: AbortSignal): Promise<string> {
  if (!isIP(machine) && !machine.includes(':')) {
    const namesakes: FoundServer[] = [];
    const isNamesake = ({ name }: FoundServer): boolean => name.toLowerCase() === machine.toLowerCase();
    await findHomeswarms(hosts, signal, (found) => isNamesake(found) && namesakes.push(found));
    if (namesakes.length === 1) return namesakes[0]!.url;
    if (namesakes.length > 1) {
      const addresses = namesakes.map(({ url }) => new URL(url).host).join(', ');
      const remedy = 'Give the address of the one that you mean.';
      throw new HomeswarmError('invalid', `Several machines call themselves ${machine}: ${addresses}. ${remedy}`);
    }
  }
  // Parsed as http, under which 443 is a port like any other.
  const url = URL.parse(`http://${isIP(machine) === 6 ? `[${machine}]` : machine.replace(/^https?:\/\//i, '')}`);
  if (url) return `https://${url.hostname}:${url.port || SHARING_PORT}`;
  throw new HomeswarmError('invalid', `"${machine}" is neither a machine's name nor an address such as 192.168.1.20.`);
}
