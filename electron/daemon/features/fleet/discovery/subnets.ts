import { isIPv4 } from 'node:net';
import { networkInterfaces } from 'node:os';
import { placeOf } from '../../../../platform/address.ts';

// Containers and virtual machines of this machine. Windows is left out: there its real network can be on such a switch.
const VIRTUAL = /^(docker|br-[\da-f]{12}|veth|virbr|podman|cni|vmnet|vboxnet)/;
/** @limit Private IPv4 subnets in one search */
const MOST_SUBNETS = 8;
const WIDEST_SCAN_PREFIX = 24;

export interface Subnet {
  /** This machine's own. */
  address: string;
  prefix: number;
}

export const isLanAddress = (address: string): boolean => isIPv4(address) && placeOf(`http://${address}`) === 'lan';

/** The private IPv4 networks that this machine is on. */
export function localSubnets(interfaces = networkInterfaces()): Subnet[] {
  return Object.entries(interfaces)
    .flatMap(([name, addresses = []]) => (VIRTUAL.test(name) ? [] : addresses))
    .filter(({ address }) => isLanAddress(address))
    .map(({ address, cidr }) => ({ address, prefix: Number(cidr?.split('/')[1] ?? 32) }))
    .slice(0, MOST_SUBNETS);
}

/** The other addresses of a subnet. Of a large one, only the 254 around this machine. */
export function neighboursIn({ address, prefix }: Subnet): string[] {
  const size = 2 ** (32 - Math.max(prefix, WIDEST_SCAN_PREFIX));
  const cut = address.lastIndexOf('.') + 1;
  const first = size * Math.floor(Number(address.slice(cut)) / size);
  return Array.from({ length: size }, (_, index) => address.slice(0, cut) + (first + index))
    .slice(1, -1)
    .filter((other) => other !== address);
}
