import { randomUUID } from 'node:crypto';
import type { WebSocket } from 'ws';
import type { Run } from '../../api/commands.ts';
import { parseJson } from '../../contract/json.ts';
import { POLICY_VIOLATION, type SentEvent } from '../../contract/stream.ts';
import { Exchange } from './exchange.ts';
import type { StreamSettings } from './settings.ts';

/** @limit Prompts that wait on one connection */
const WAITING_PROMPTS = 16;
// Even a refusal waits for its turn, so that each `done` ends the right answer. A flood of them ends the connection.
const WAITING_REFUSALS = 1000;
/** @limit {bytes} Events that a client has not read. Past it, the client is dropped */
const MAX_UNSENT_BYTES = 16 * 2 ** 20;
/** @limit {milliseconds} How long a client may take to answer a ping */
const PING_MS = 30_000;

/** Answers the prompts of one connection in the order they came, with a history of its own. */
export function serveSocket(socket: WebSocket, run: Run, settings: StreamSettings): void {
  const conversation = randomUUID();
  /** The first is being answered. */
  const line: Exchange[] = [];

  function send(event: SentEvent): void {
    if (socket.bufferedAmount > MAX_UNSENT_BYTES) socket.terminate();
    else socket.send(JSON.stringify(event));
  }

  async function answerAll(): Promise<void> {
    for (; line[0]; line.shift()) await line[0].answer(run, settings, conversation, send);
  }

  socket.on('message', (frame: Buffer) => {
    const given = parseJson(frame.toString()) as { type?: unknown; message_id?: unknown } | null | undefined;
    if (given?.type === 'cancel') return line.find(({ id }) => id === (given.message_id ?? id))?.cancel();
    if (line.length > WAITING_REFUSALS) return socket.close(POLICY_VIOLATION, 'Too many prompts are waiting');
    const refusal = `${WAITING_PROMPTS} prompts are waiting already. Send this one again after their answers.`;
    if (line.push(new Exchange(given, line.length > WAITING_PROMPTS ? refusal : undefined)) === 1) void answerAll();
  });

  // A client that vanished without closing would otherwise keep its place and its model.
  let hasAnswered = true;
  const pinging = setInterval(() => {
    if (hasAnswered) socket.ping();
    else socket.terminate();
    hasAnswered = false;
  }, PING_MS);
  socket.on('pong', () => (hasAnswered = true));
  socket.on('close', () => {
    clearInterval(pinging);
    for (const exchange of line) exchange.cancel();
  });
}
