import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Run } from '../../api/commands.ts';
import { parseJson } from '../../contract/json.ts';
import {
  describeStoodDown,
  HOOK_FIELDS,
  LARGE_READ,
  numbered,
  READ_SECONDS,
  type HookInput,
  type LineRange,
} from '../../contract/large-reads.ts';
import { getOrCreate } from '../../contract/maps.ts';
import { tableAt } from '../../platform/client-configs/format.ts';
import { idFor } from '../../platform/ids.ts';
import { realPath } from '../../platform/paths.ts';
import { runningDaemon } from '../running-daemon.ts';
import { Conversation, type FileView } from './conversation.ts';
import { otherReadHook } from './other-hooks.ts';
import { earlierMarkOf, markOf } from './transcript.ts';

const chosenSeconds = Number(process.env.HOMESWARM_READ_SECONDS);
const DEADLINE_MS = Math.ceil(
  1000 * Math.min(READ_SECONDS.most, chosenSeconds > 0 ? chosenSeconds : READ_SECONDS.usual),
);
/** Sooner than an idle worker is ended. */
const PREPARE_EVERY_MS = 10_000;
const NAMED_GAPS = 12;
/** An agent is meant to obey all of these, and would not know what it had missed. */
const INSTRUCTIONS = /[\\/](\.claude[\\/](?!worktrees[\\/])|(CLAUDE(\.local)?|AGENTS|SKILL)\.md$)/i;
const PRINTS_FILES = /\b(cat|sed|awk|head|tail|nl|grep|rg|Get-Content|Select-String)\b/i;

/** What a hook prints. Undefined leaves the call as it is. */
type Answer = { systemMessage?: string; hookSpecificOutput?: object } | undefined;

interface FileCall {
  hook: HookInput;
  conversation: Conversation;
  path: string;
  id: string;
  file: FileView;
}

/**
 * Answers the hooks of one Claude Code process. It never opens the file that is read: it has only the text that the
 * client's own Read has returned. What each conversation was shown is kept here, so that it outlasts the daemon.
 */
export class ReadHook {
  readonly #conversations = new Map<string, Conversation>();
  readonly #project = realPath(process.env.CLAUDE_PROJECT_DIR || process.cwd());
  #counting: Promise<unknown> = Promise.resolve();
  #preparedAt = 0;

  constructor(private readonly home: string) {}

  async answer(given: Record<string, unknown>): Promise<string> {
    const fields = Object.keys(HOOK_FIELDS).map((name) => [name, typeof given[name] === 'string' ? given[name] : '']);
    const answer = await this.#answer(Object.fromEntries(fields) as HookInput);
    return answer ? JSON.stringify(answer) : '';
  }

  async #answer(hook: HookInput): Promise<Answer> {
    this.#prepare();
    const conversation = this.#conversationOf(hook);
    // That of a fork is written only after its first prompt.
    if (existsSync(transcriptOf(hook))) conversation.recalled ??= recall(conversation, hook);
    if (hook.event === 'UserPromptSubmit') return void conversation.ask(hook.prompt);
    await conversation.recalled;
    if (hook.event === 'SessionStart') return afterCompaction(conversation);
    const input = tableAt(parseJson(hook.input), []);
    if (typeof input.file_path !== 'string') return void this.#afterSearch(hook, conversation, input.command);
    const path = resolve(hook.cwd, input.file_path);
    const id = idFor(realPath(path));
    const call = { hook, conversation, path, id, file: conversation.file(id) };
    if (hook.event === 'PreToolUse') return this.#beforeWrite(call);
    const isWhole = Object.entries(input).every(([name, value]) => name === 'file_path' || (value ?? false) === false);
    return this.#afterRead(call, isWhole);
  }

  #conversationOf(hook: HookInput): Conversation {
    return getOrCreate(this.#conversations, `${hook.session} ${hook.agent}`, () => new Conversation());
  }

  #prepare(): void {
    if (Date.now() - this.#preparedAt < PREPARE_EVERY_MS) return;
    this.#preparedAt = Date.now();
    runningDaemon(this.home)?.('reads.prepare', {}).catch(() => undefined);
  }

  async #afterRead(call: FileCall, isWhole: boolean): Promise<Answer> {
    const { hook, path, id, file } = call;
    // The client says that an earlier read of its own is still in the context. It never says so of a replaced one.
    if (hook.type === 'file_unchanged' && isWhole) file.showAll();
    if (hook.type !== 'text') return undefined;
    const lines = hook.content.split('\n');
    const [first, totalLines] = [Number(hook.startLine), Number(hook.totalLines)];
    const isLarge = lines.length >= LARGE_READ.lines && hook.content.length >= LARGE_READ.characters;
    const isFirst = !file.wasRead;
    Object.assign(file, { wasRead: true, name: basename(path) });
    if (Math.max(first, 1) <= file.owedUpTo) this.#charge(hook, id, numbered(lines, first));
    this.#count((run) => run('reads.seen', { file: id, lines: isWhole ? undefined : numbered(lines, first) }));

    const isOffered = isFirst && isWhole && isLarge && first === 1 && !INSTRUCTIONS.test(path);
    const answer = isOffered ? await this.#shorten(call, lines).catch(() => undefined) : undefined;
    if (!answer?.hookSpecificOutput) file.show([[first, first + lines.length - 1]], totalLines);
    return answer;
  }

  async #shorten({ hook, conversation, path, id, file }: FileCall, lines: string[]): Promise<Answer> {
    const run = runningDaemon(this.home);
    if (!run) return undefined;
    const options = { signal: AbortSignal.timeout(DEADLINE_MS) };
    const [project, totalLines] = [this.#project, Number(hook.totalLines)];
    const read = { project, name: basename(path), text: hook.content, totalLines, prompts: conversation.prompts };
    const { shortened, stoodDown } = await run('reads.shorten', read, options);
    if (stoodDown) return toldOnce(conversation, describeStoodDown(stoodDown));
    if (!shortened) return undefined;
    const other = otherReadHook(project);
    if (other)
      return toldOnce(
        conversation,
        `Large reads are not shortened, since that could undo the hook on Read in ${other}.`,
      );

    Object.assign(file, { known: 'partial', owedUpTo: lines.length < totalLines ? lines.length : Infinity });
    // The client counts what follows the last line break as a line.
    const end: LineRange[] = lines.at(-1) === '' ? [[lines.length, lines.length]] : [];
    file.show([...shortened.shown, ...end], totalLines);
    this.#count((run) => run('reads.count', { key: keyOf(hook, id), project, ...shortened.ledger }));
    // The client would number the lines of a text result itself, one after another. A cell is shown as it is.
    const cells = [{ cellType: 'code', language: 'python', cell_id: markOf(id), source: shortened.text }];
    const updatedToolOutput = { type: 'notebook', file: { filePath: path, cells } };
    return { hookSpecificOutput: { hookEventName: 'PostToolUse', updatedToolOutput } };
  }

  /** The client takes a shortened read for a whole one, and would let the lines that were left out be lost. */
  async #beforeWrite({ hook, conversation, path, id, file }: FileCall): Promise<Answer> {
    if (!existsSync(path)) return undefined;
    // The client may still have been writing the transcript when it was first read.
    if (!file.known) await recall(conversation, hook);
    // A subagent may have been forked from the session, with its context.
    const known = file.known ?? this.#conversationOf({ ...hook, agent: '' }).file(id).known;
    if (known !== 'partial') return undefined;
    file.wasRead = true;
    this.#charge(hook, id, '');
    const gaps = file.unseen.map(([first, last]) => `${first}-${last}`);
    const unseen = gaps.length > 0 && gaps.length <= NAMED_GAPS ? `lines ${gaps.join(', ')}` : 'some lines';
    const permissionDecisionReason =
      `Homeswarm shortened a read of ${path}, so Write would replace ${unseen} unseen. ` +
      'Use Edit, or Read the file again first: it will not be shortened.';
    return {
      hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason },
    };
  }

  /** Lines that are fetched by a command or a search cost as much as those that are read. */
  #afterSearch(hook: HookInput, { files }: Conversation, command: unknown): void {
    if (typeof command === 'string' && !PRINTS_FILES.test(command)) return;
    const [id] = [...files].find(([, { owedUpTo, name }]) => owedUpTo > 0 && name && hook.input.includes(name)) ?? [];
    if (id) this.#charge(hook, id, hook.stdout + hook.matches);
  }

  #charge(hook: HookInput, id: string, result: string): void {
    this.#count((run) => run('reads.charge', { key: keyOf(hook, id), text: hook.input + result }));
  }

  /** In order, and without holding up the client. */
  #count(send: (run: Run) => Promise<unknown>): void {
    const run = runningDaemon(this.home);
    if (run) this.#counting = this.#counting.then(() => send(run)).catch(() => undefined);
  }
}

const keyOf = ({ session, agent }: HookInput, fileId: string): string => idFor(`${session} ${agent} ${fileId}`);

const transcriptOf = ({ transcript, session, agent }: HookInput): string =>
  agent ? join(dirname(transcript), session, 'subagents', `agent-${agent}.jsonl`) : transcript;

const recall = (conversation: Conversation, hook: HookInput): Promise<void> =>
  conversation.recall(transcriptOf(hook), hook.agent !== '');

function afterCompaction(conversation: Conversation): Answer {
  conversation.compact();
  const marks = [...conversation.files].filter(([, { known }]) => known === 'partial').map(([id]) => earlierMarkOf(id));
  if (marks.length === 0) return undefined;
  const additionalContext =
    'Some files were read only in part, so read a large file again before you Write over it. ' +
    `Marks for Homeswarm's own use: ${marks.join(' ')}`;
  return { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext } };
}

function toldOnce(conversation: Conversation, message: string): Answer {
  if (conversation.wasTold) return undefined;
  conversation.wasTold = true;
  return { systemMessage: message };
}
