import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import type { Socket } from 'node:net';
import { HomeswarmError, messageOf, systemCodeOf } from '../../../../contract/errors.ts';
import { MOST_CALLS_PER_PEER } from '../../../../contract/fleet.ts';
import { getOrCreate } from '../../../../contract/maps.ts';
import { validate } from '../../../../contract/validate.ts';
import { placeOf } from '../../../../platform/address.ts';
import { sendError, sendResult, sendUpdate } from '../../../../platform/http/api-route.ts';
import { bearerOf, HttpError, readJsonBody } from '../../../../platform/http/guard.ts';
import type { Invitations } from '../pairing/invitations.ts';
import { KEEP_ALIVE_MS } from '../pinned-tls.ts';
import {
  OPEN_ROUTES,
  ROUTE_PREFIX,
  ROUTES,
  TUNNEL,
  type RequestOf,
  type ResultOf,
  type Route,
  type UpdateOf,
} from '../protocol.ts';
import type { Lending } from '../rpc/lending.ts';
import type { Offer } from './offer.ts';
import type { PeerRecord, Peers } from './peers.ts';
import { EVERY_ADDRESS, type Identity } from './stored.ts';

/** @limit Connections to the shared port */
const MOST_CONNECTIONS = 1024;
/** @limit {bytes} A request from a machine that is not paired */
const MOST_STRANGER_BYTES = 4096;
const GREETING_MS = 10_000;
const NOT_PAIRED = 'That machine has revoked this one. Pair again, under Hosts or with `homeswarm hosts pair`.';

export interface ListenerDeps {
  peers: Peers;
  invitations: Invitations;
  offer: Offer;
  lending: Lending;
  ownName(): string;
  onPaired(peer: string): void;
  /** A peer has begun to use this machine, or has ceased to. */
  onUseChanged(): void;
}

interface PeerCall<Name extends Route> {
  /** Absent only on an open route. */
  peer?: PeerRecord;
  signal: AbortSignal;
  update: (update: UpdateOf<Name>) => void;
}

type Handlers = {
  [Name in Route]: (request: RequestOf<Name>, call: PeerCall<Name>) => ResultOf<Name> | Promise<ResultOf<Name>>;
};

/** The port that other machines reach. It is a server of its own, with no way into the daemon's commands. */
export class Listener {
  readonly #server;
  readonly #handlers: Handlers;
  readonly #sockets = new Set<Socket>();
  readonly #calls = new Map<string, Set<ServerResponse>>();

  constructor(
    { cert, key }: Identity,
    private readonly deps: ListenerDeps,
  ) {
    const { peers, invitations, offer, lending } = deps;
    this.#handlers = {
      hello: () => ({ name: deps.ownName() }),
      'start-pairing': ({ request }) => invitations.start(request),
      'finish-pairing'({ attempt, proof, name }, { peer }) {
        invitations.finish(attempt, proof);
        const admitted = peers.admit(name, peer);
        deps.onPaired(admitted.name);
        return { token: admitted.token };
      },
      models: () => offer.models(),
      chat: (request, { peer, signal, update }) => offer.chat(request, { name: peer!.name, signal }, update),
      embed: (request, { peer, signal }) => offer.embed(request, { name: peer!.name, signal }),
      borrow: (_, { peer, signal, update }) => lending.lend(peer!, signal, update),
    };
    const timing = {
      handshakeTimeout: GREETING_MS,
      headersTimeout: GREETING_MS,
      keepAlive: true,
      keepAliveInitialDelay: KEEP_ALIVE_MS,
    };
    this.#server = createServer({ cert, key, minVersion: 'TLSv1.3', noDelay: true, ...timing }, (request, response) => {
      this.#serve(request, response).catch((error: unknown) => sendError(response, error));
    });
    this.#server.maxConnections = MOST_CONNECTIONS;
    this.#server.on('upgrade', this.#tunnel.bind(this));
  }

  async listen(host: string, port: number): Promise<void> {
    this.#server.on('connection', (socket: Socket) => {
      // A machine with a public address must not be open to the internet unless the user named that address.
      const { remoteAddress } = socket;
      if (!remoteAddress || (host === EVERY_ADDRESS && placeOf(`http://${remoteAddress}`) === 'cloud'))
        return void socket.destroy();
      this.#sockets.add(socket.once('close', () => this.#sockets.delete(socket)));
    });
    await once(this.#server.listen(port, host), 'listening').catch((error: unknown) => {
      const text =
        systemCodeOf(error) === 'EADDRNOTAVAIL'
          ? `Sharing cannot start, since this machine does not have the address ${host} now. Connect it to that network.`
          : `Sharing cannot start, since port ${port} is taken. Close the program that uses it, or choose another port.`;
      throw new HomeswarmError(
        'unavailable',
        `Cannot share: ${messageOf(error)}. Give \`homeswarm share\` another --port or --host.`,
        { plain: { text } },
      );
    });
  }

  callsOf(peer: string): number {
    return this.#calls.get(peer)?.size ?? 0;
  }

  hangUpOn(peer: string): void {
    for (const response of this.#calls.get(peer) ?? []) response.destroy();
  }

  async close(): Promise<void> {
    const closed = once(this.#server.close(), 'close');
    for (const socket of this.#sockets) socket.destroy();
    await closed;
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const route = (Object.keys(ROUTES) as Route[]).find((name) => request.url === ROUTE_PREFIX + name);
    if (!route || request.method !== 'POST')
      throw new HttpError(404, 'not_found', 'This port serves models to paired Homeswarms, and nothing else.');
    const peer = this.#peerIn(request);
    const isOpen = route in OPEN_ROUTES;
    if (!isOpen && !peer) throw new HttpError(401, 'refused', NOT_PAIRED);
    if (!isOpen && route !== 'models') this.#count(peer!.name, response);

    const hangUp = new AbortController();
    response.once(
      'close',
      () => response.writableEnded || hangUp.abort(new HomeswarmError('cancelled', 'The peer has gone.')),
    );
    const json = await readJsonBody(request, isOpen ? MOST_STRANGER_BYTES : undefined);
    const body = validate(ROUTES[route].request, json, route);
    hangUp.signal.throwIfAborted();
    const update = (piece: unknown): void => sendUpdate(response, piece);
    // The owner may have taken a right back while the body arrived.
    const call = { peer: this.#peerIn(request), signal: hangUp.signal, update };
    if (!isOpen && !call.peer) throw new HttpError(401, 'refused', NOT_PAIRED);
    sendResult(response, await this.#handlers[route](body as never, call));
  }

  #count(peer: string, response: ServerResponse): void {
    const calls = getOrCreate(this.#calls, peer, () => new Set<ServerResponse>());
    if (calls.size >= MOST_CALLS_PER_PEER)
      throw new HttpError(429, 'unavailable', `A peer may have ${MOST_CALLS_PER_PEER} calls at once.`);
    calls.add(response);
    if (calls.size === 1) this.deps.onUseChanged();
    response.once('close', () => calls.delete(response) && calls.size === 0 && this.deps.onUseChanged());
  }

  #tunnel(request: IncomingMessage, socket: Socket, head: Buffer): void {
    socket.on('error', () => undefined);
    const peer = request.url === TUNNEL.path ? this.#peerIn(request) : undefined;
    if (!peer || !this.deps.lending.isOpenTo(peer.name))
      return void socket.end('HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\n\r\n', () => socket.destroy());
    socket.write(`HTTP/1.1 101 Switching Protocols\r\nconnection: upgrade\r\nupgrade: ${TUNNEL.upgrade}\r\n\r\n`);
    socket.unshift(head);
    this.deps.lending.connect(socket);
  }

  #peerIn(request: IncomingMessage): PeerRecord | undefined {
    const token = bearerOf(request);
    return token ? this.deps.peers.holderOf(token) : undefined;
  }
}
