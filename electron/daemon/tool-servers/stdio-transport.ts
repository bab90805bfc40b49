import { homedir } from 'node:os';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { JSONRPCMessageSchema, type JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { parseJson } from '../../contract/json.ts';
import { SERVER_LIMITS, type ServerSpec } from '../../contract/tool-server.ts';
import { startProgram } from '../../platform/processes/start-program.ts';
import { describeExit, type Watched } from '../../platform/processes/watchdog.ts';
import { TOO_MUCH, type Watcher } from './watcher.ts';

const NEWLINE = 10;
const STRAY_LINE_BYTES = 100;
const OWN_EXIT_MS = 500;

/** What a program needs to find its way. The rest of the daemon's variables may hold the user's keys. */
const INHERITED =
  /^(HOME|USER(NAME|PROFILE)?|LOGNAME|SHELL|TERM|LANG|LC_\w+|TZ|TMPDIR|TE?MP|DISPLAY|WAYLAND_DISPLAY|XDG_\w+|(HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|(LOCAL)?APPDATA|HOME(DRIVE|PATH)|SYSTEM(DRIVE|ROOT)|WINDIR|COMSPEC|PATHEXT|PROGRAM(FILES.*|DATA)|PROCESSOR_ARCHITECTURE)$/i;

/** Unlike the SDK's own, it ends the server's whole process tree, also when the daemon is killed. */
export class StdioTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  pid?: number;
  #child?: Promise<Watched>;
  #line: Buffer[] = [];
  #lineBytes = 0;

  constructor(
    private readonly spec: ServerSpec,
    private readonly watcher: Watcher,
  ) {}

  async start(): Promise<void> {
    const { command = '', args = [], cwd = homedir(), env, searchPath } = this.spec;
    const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name)));
    const child = await (this.#child = startProgram(
      { words: [command, ...args], folder: cwd, env, searchPath },
      inherited,
    ));
    child.stdout.on('data', (chunk: Buffer) => this.#read(chunk));
    child.stderr.setEncoding('utf8').on('data', this.watcher.log);
    void child.exited.then((exit) => {
      this.watcher.lost(describeExit(exit));
      this.onclose?.();
    });
    this.pid = child.pid;
    if (this.pid) this.watcher.started(this.pid);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    (await this.#child)?.stdin.write(`${JSON.stringify(message)}\n`);
  }

  /** As the protocol asks: close its input, then signal it, then kill it. */
  async close(): Promise<void> {
    const child = await this.#child?.catch(() => undefined);
    if (!child) return;
    child.stdin.end();
    const timer = setTimeout(() => child.stop(), OWN_EXIT_MS);
    await child.exited;
    clearTimeout(timer);
  }

  get #isFlooded(): boolean {
    return this.#lineBytes > SERVER_LIMITS.messageBytes;
  }

  #read(chunk: Buffer): void {
    for (let start = 0; start < chunk.length && !this.#isFlooded;) {
      const end = chunk.indexOf(NEWLINE, start);
      const part = chunk.subarray(start, end < 0 ? undefined : end);
      this.#line.push(part);
      this.#lineBytes += part.length;
      start += part.length + 1;
      if (end >= 0 && !this.#isFlooded) this.#deliver(Buffer.concat(this.#line.splice(0)).toString());
      if (this.#isFlooded) this.watcher.lost(TOO_MUCH);
    }
  }

  #deliver(line: string): void {
    // Many servers print a banner or their log among their messages.
    const message = line.includes('"jsonrpc"') && JSONRPCMessageSchema.safeParse(parseJson(line)).data;
    // That counts towards the next message, so that a program which prints without end is ended.
    this.#lineBytes = message ? 0 : this.#lineBytes + STRAY_LINE_BYTES;
    if (message) this.onmessage?.(message);
    else this.watcher.log(`${line}\n`);
  }
}
