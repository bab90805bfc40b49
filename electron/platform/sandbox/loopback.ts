import { once } from 'node:events';
import { connect } from 'node:net';

const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(?::(\d+))?$/;
const ALL_OF_LOOPBACK = '(allow network-outbound (remote ip "localhost:*"))';
const CONNECT_MS = 1000;

export interface LocalServer {
  name: string;
  /** Undefined for every port. */
  port?: number;
}

export function localServersAmong(hosts: string[]): LocalServer[] {
  return hosts.flatMap((host) => {
    const [, name, port] = LOOPBACK_HOST.exec(host) ?? [];
    return name ? { name, port: port ? Number(port) : undefined } : [];
  });
}

/** One for each port that has a server now. The other ports stay free for the program's own. */
export async function thoseListening(servers: LocalServer[]): Promise<Required<LocalServer>[]> {
  const byPort = new Map<number, Required<LocalServer>>();
  for (const { name, port } of servers) {
    if (!port) continue;
    const socket = connect({ host: name.replace(/[[\]]/g, ''), port, signal: AbortSignal.timeout(CONNECT_MS) });
    await once(socket, 'connect').then(
      () => byPort.set(port, { name, port }),
      () => undefined,
    );
    socket.destroy();
  }
  return [...byPort.values()];
}

/**
 * macOS has one loopback for all, and the library opens all of it or none. So the ports that were in use before the
 * program started are closed again in the profile, in which the last rule that matches wins.
 */
export function closingPorts(wrapped: string, inUse: number[], allowed: LocalServer[]): string {
  if (!wrapped.includes(ALL_OF_LOOPBACK)) throw new Error('The profile has no rule for loopback to narrow.');
  const rules = [...new Set(inUse)]
    .filter((port) => port > 0 && !allowed.some((server) => (server.port ?? port) === port))
    .map((port) => `(deny network-outbound (remote ip "localhost:${port}"))`);
  return wrapped.replace(ALL_OF_LOOPBACK, [ALL_OF_LOOPBACK, ...rules].join('\n'));
}
