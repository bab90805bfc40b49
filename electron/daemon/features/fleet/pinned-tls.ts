import { once } from 'node:events';
import type { ClientRequestArgs } from 'node:http';
import { Agent } from 'node:https';
import type { Duplex } from 'node:stream';
import { connect, type TLSSocket } from 'node:tls';
import { Fault } from '../../hosts/driver.ts';

const HANDSHAKE_MS = 4000;
/** After this much silence the system starts to check that the other machine is still there. */
export const KEEP_ALIVE_MS = 10_000;

/** Hands a connection over only when its certificate is the pinned one, so not one byte goes to any other machine. */
export class PinnedAgent extends Agent {
  /** Without a fingerprint it pins the first certificate that it meets, which pairing must then prove. */
  constructor(public fingerprint?: string) {
    // The sharing server closes a connection that has been idle for 5 s.
    super({ keepAlive: true, timeout: 4000 });
  }

  override createConnection(
    { host, port }: ClientRequestArgs,
    done: (error: Error | null, socket: Duplex) => void,
  ): undefined {
    // No authority signed the certificate. The pin takes the place of that check.
    const socket = connect({ host: host!, port: Number(port), rejectUnauthorized: false, minVersion: 'TLSv1.3' });
    this.#verify(socket, `${host}:${port}`).then(
      () => done(null, socket.setNoDelay().setKeepAlive(true, KEEP_ALIVE_MS)),
      (error: Error) => done(error, socket.destroy()),
    );
  }

  async #verify(socket: TLSSocket, address: string): Promise<void> {
    const giveUp = (): void => void socket.destroy(Object.assign(new Error('no connection'), { code: 'ETIMEDOUT' }));
    const timer = setTimeout(giveUp, HANDSHAKE_MS);
    await once(socket, 'secureConnect').finally(() => clearTimeout(timer));
    const seen = socket.getPeerCertificate().fingerprint256;
    if (seen && seen === (this.fingerprint ??= seen)) return;
    throw new Fault(
      'unreachable',
      `The machine at ${address} has another certificate than the one that was paired, so nothing was sent to it.`,
      undefined,
      {
        remedy: 'If Homeswarm was set up anew there, pair again with `homeswarm hosts pair`.',
        plain: { mend: 'pair_again', subject: `https://${address}` },
      },
    );
  }
}
