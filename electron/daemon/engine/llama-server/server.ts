import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { HomeswarmError, type ErrorDetails } from '../../../contract/errors.ts';
import type { ModelInfo } from '../../../contract/host.ts';
import type { Plain } from '../../../contract/plain.ts';
import { clip, formatDuration } from '../../../contract/text.ts';
import { RotatingFile } from '../../../platform/files/rotating-file.ts';
import type { Orphans } from '../../../platform/processes/orphans.ts';
import { describeExit, startWatched, type Exit, type Watched } from '../../../platform/processes/watchdog.ts';
import type { Driver } from '../../hosts/driver.ts';
import { LlamaDriver } from '../../hosts/drivers/llama-driver.ts';
import { launchOf, type LaunchRequest } from './launch.ts';
import { SavedLessons } from './saved-lessons.ts';

const POLL_MS = 50;
const PROBE_TIMEOUT_MS = 2000;
const KEPT_LOG_CHARACTERS = 16_000;
const MOST_START_LOG_CHARACTERS = 2 ** 20;
const SHOWN_LOG_LINES = 8;
/** A shorter prompt says little of a model's speed. */
const LEAST_TIMED_TOKENS = 200;
/** What the log of a failed load shows. The first that matches counts. */
const SIGNS: [keyof typeof REMEDIES, RegExp][] = [
  [
    'memory',
    /out of memory|resource allocation failed|ALLOC_FAILED|(failed|unable) to allocate|cannot allocate memory|OutOf(Device|Host)Memory|bad_alloc|insufficient memory|not enough memory/i,
  ],
  ['projector', /failed to load multimodal/i],
  ['outdated', /unknown (model architecture|pre-tokenizer)/i],
  ['gpu', /CUDA error|CUBLAS_STATUS_|no kernel image|ErrorDeviceLost|vk::\w+Error|ggml_vulkan:.*(failed|error)/i],
];
const REMEDIES = {
  memory: 'Memory ran out. Close other programs, or choose a smaller model.',
  projector: 'Download it again, or choose another model.',
  outdated: 'This llama-server is too old for it; run `homeswarm runtime install --update`.',
  gpu: 'This build failed on the GPU. Update the GPU driver, and try again.',
  other: 'Download it again, or choose another model.',
};

export class LoadFailed extends HomeswarmError {
  constructor(
    message: string,
    readonly kind: keyof typeof REMEDIES,
    details?: ErrorDetails,
  ) {
    super('failed', message, details);
  }
}

/** One llama-server process, from its start to its end. */
export class Server {
  readonly url: string;
  readonly driver: LlamaDriver;
  /** Every chat goes through this. */
  readonly chats: Pick<Driver, 'chat'>;
  readonly exited: Promise<Exit>;
  readonly startedAt = Date.now();
  pid = 0;
  /** As the server itself describes it, once it is ready. */
  info?: ModelInfo;
  /** What it wrote until it was ready. */
  startLog = '';
  /** Called once, with the tokens a second of the first long prompt. */
  onReadRate?: (rate: number) => void;
  readonly #process: Watched;
  #log = '';
  #exit?: Exit;

  constructor(
    readonly request: Omit<LaunchRequest, 'apiKey'>,
    readonly logFile: string,
    private readonly orphans: Orphans,
  ) {
    const apiKey = randomBytes(24).toString('hex');
    const launch = launchOf({ ...request, apiKey }, process.platform, process.env);
    const log = new RotatingFile(logFile, 2 * 2 ** 20);
    log.write(`\n${new Date().toISOString()} ${[launch.command, ...launch.args].join(' ')}\n`);
    this.url = `http://127.0.0.1:${request.port}`;
    this.driver = new LlamaDriver({ url: this.url, apiKey });
    this.chats = request.lessons ? new SavedLessons(this.driver, request.lessons) : this.driver;
    const onOutput = (output: string): void => {
      const text = output.replaceAll(apiKey, '[key]');
      log.write(text);
      if (!this.info && this.startLog.length < MOST_START_LOG_CHARACTERS) this.startLog += text;
      this.#log = (this.#log + text).slice(-KEPT_LOG_CHARACTERS);
      if (!this.onReadRate) return;
      const [, ms, tokens] = /prompt eval time = +([\d.]+) ms \/ +(\d+) tokens/.exec(text) ?? [];
      if (!(Number(tokens) >= LEAST_TIMED_TOKENS && Number(ms) > 0)) return;
      this.onReadRate(Math.round((1000 * Number(tokens)) / Number(ms)));
      this.onReadRate = undefined;
    };
    this.#process = startWatched(launch);
    this.#process.stdin.end();
    for (const stream of [this.#process.stdout, this.#process.stderr]) stream.setEncoding('utf8').on('data', onOutput);
    this.exited = this.#process.exited.then((exit) => {
      log.close();
      orphans.forget(this.pid);
      return (this.#exit = exit);
    });
  }

  /** Ready means that it answers to our key, which no other program on that port would. Ends the server otherwise. */
  async untilReady(timeoutSeconds: number, signal: AbortSignal): Promise<void> {
    const { name } = this.request;
    this.pid = this.#process.pid ?? 0;
    await this.orphans.remember(this.pid);
    for (const deadline = Date.now() + timeoutSeconds * 1000; !this.#exit; await sleep(POLL_MS)) {
      if (signal.aborted || Date.now() > deadline) {
        await this.stop();
        signal.throwIfAborted();
        throw new LoadFailed(`${name} was not ready after ${formatDuration(timeoutSeconds)}.`, 'other', {
          log: this.logEnd(),
          plain: { mend: 'load_again', subject: name },
        });
      }
      // Again, because a wrapper script has by now become the real program.
      if (await this.answers()) return this.orphans.remember(this.pid);
    }
    // The system's own answer to a lack of memory is to kill.
    const [reason = 'other'] =
      this.#exit.signal === 'SIGKILL' ? SIGNS[0]! : (SIGNS.find(([, sign]) => sign.test(this.#log)) ?? []);
    const plain: Plain =
      reason === 'outdated'
        ? { text: `This llama-server is too old to load ${name}.`, mend: 'update_runtime' }
        : { text: `${name} did not load. ${REMEDIES[reason]}`, mend: 'load_again', subject: name };
    throw new LoadFailed(
      `${name} did not load: llama-server ${describeExit(this.#exit)}. ${REMEDIES[reason]}`,
      reason,
      { log: this.logEnd(), plain },
    );
  }

  async answers(): Promise<boolean> {
    const [info] = await this.driver.listModels(AbortSignal.timeout(PROBE_TIMEOUT_MS)).catch(() => []);
    this.info ??= info;
    return info !== undefined;
  }

  /** Safe to repeat. */
  async stop(): Promise<void> {
    this.#process.stop();
    await this.exited;
  }

  logEnd(): string {
    const lines = stripVTControlCharacters(this.#log)
      .split(/[\r\n]+/)
      .filter((line) => line.trim());
    if (lines.length === 0) return 'It wrote nothing to its log.';
    return [`The end of ${this.logFile}:`, ...lines.slice(-SHOWN_LOG_LINES).map((line) => clip(line, 240))].join('\n');
  }
}

/** `wanted` if it is free, or any free port without it. */
export async function freePort(wanted = 0): Promise<number | undefined> {
  const listener = createServer().listen(wanted, '127.0.0.1');
  try {
    await once(listener, 'listening');
  } catch {
    return undefined;
  }
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), 'close');
  return port;
}
