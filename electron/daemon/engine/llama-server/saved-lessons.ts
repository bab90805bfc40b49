import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, rm, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { LlamaServer } from '../../../contract/runtime.ts';
import { removeLeastUsed } from '../../../platform/files/least-used.ts';
import type { ChatListener, ChatRequest, Message, Reply } from '../../hosts/driver.ts';
import type { LlamaDriver } from '../../hosts/drivers/llama-driver.ts';

/** @limit {bytes} What models have read of Homeswarm's own instructions, on disk */
const SAVED_LESSON_BYTES = 2 ** 30;

export interface LessonFolder {
  path: string;
  /** All but the tokens that decides what a slot holds: the weights, the build and the cache's layout. */
  identity: string;
}

/** Nothing where llama-server could not use it, since it then refuses to start. */
export async function lessonFolder(
  home: string,
  program: LlamaServer,
  identity: string,
): Promise<LessonFolder | undefined> {
  const path = join(home, 'cache', 'lessons');
  const cannotDecode = process.platform === 'win32' && /[^ -~]/.test(path);
  if (cannotDecode || !program.flags.includes('--slot-save-path')) return undefined;
  return mkdir(path, { recursive: true }).then(
    () => ({ path, identity }),
    () => undefined,
  );
}

const hashOf = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('hex');

/**
 * Most of a small job's prompt is our own rule and examples, and a server forgets them when the idle model is unloaded.
 * So what it computed for each lesson is saved, and restored in place of reading. No file holds a user's text.
 */
export class SavedLessons {
  readonly #inServer = new Set<string>();
  readonly #inTurn = pLimit(1);
  #running = 0;

  constructor(
    private readonly driver: LlamaDriver,
    private readonly folder: LessonFolder,
  ) {}

  async chat(request: ChatRequest, listener: ChatListener): Promise<Reply> {
    await this.#inTurn(async () => {
      // A slot is ours alone only while nothing runs. Without the file, the call merely reads more.
      if (this.#running === 0) await this.#prepare(request, listener.signal).catch(() => undefined);
      this.#running++;
    });
    try {
      return await this.driver.chat(request, listener);
    } finally {
      this.#running--;
    }
  }

  async #prepare(request: ChatRequest, signal: AbortSignal): Promise<void> {
    const lesson = request.messages.slice(0, request.messages.findIndex(({ endsLesson }) => endsLesson) + 1);
    const key = hashOf(lesson);
    if (lesson.length === 0 || this.#inServer.has(key)) return;
    const tokens = await this.#tokensOf(lesson, request, signal);
    const name = `${hashOf([this.folder.identity, tokens])}.bin`;
    if (!(await this.#restore(name, tokens, signal))) await this.#readAndSave(name, tokens, signal);
    this.#inServer.add(key);
  }

  /** Up to the first token of the request, since a recurrent model cannot go back from a later one. */
  async #tokensOf(lesson: Message[], request: ChatRequest, signal: AbortSignal): Promise<number[]> {
    const asking = (content: string): Promise<number[]> =>
      this.driver.promptOf({ ...request, messages: [...lesson, { role: 'user', content }] }, signal);
    const [one, other] = await Promise.all([asking('A'), asking('B')]);
    const parting = one.findIndex((token, index) => token !== other[index]);
    return one.slice(0, parting);
  }

  async #restore(name: string, tokens: number[], signal: AbortSignal): Promise<boolean> {
    const path = join(this.folder.path, name);
    if (!existsSync(path)) return false;
    // A new prompt moves the slot's old one to the server's cache, and restoring would drop it.
    await this.driver.readIntoSlot(tokens.slice(0, 1), signal);
    await utimes(path, new Date(), new Date());
    return (await this.driver.moveSlot('restore', name, signal)) === tokens.length;
  }

  async #readAndSave(name: string, tokens: number[], signal: AbortSignal): Promise<void> {
    await this.driver.readIntoSlot(tokens, signal);
    const draft = `${randomUUID()}.part`;
    const { path } = this.folder;
    try {
      if ((await this.driver.moveSlot('save', draft, signal)) === tokens.length)
        await rename(join(path, draft), join(path, name));
    } finally {
      await rm(join(path, draft), { force: true });
    }
    removeLeastUsed(path, SAVED_LESSON_BYTES);
  }
}
