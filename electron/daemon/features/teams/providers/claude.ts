import { join } from 'node:path';
import { hasReason, HomeswarmError } from '../../../../contract/errors.ts';
import { parseJson } from '../../../../contract/json.ts';
import { isRecord } from '../../../../contract/record.ts';
import { NO_CLAUDE, type Reply } from '../../../../contract/team.ts';
import { clip, formatBytes } from '../../../../contract/text.ts';
import { startProgram } from '../../../../platform/processes/start-program.ts';
import { describeExit, type Exit, type Watched } from '../../../../platform/processes/watchdog.ts';
import type { MemberInstance, Provider } from '../member-instance.ts';
import type { TeamEvent } from '../sessions/log.ts';
import { Meter } from './claude-cost.ts';
import { claudeLaunch } from './claude-launch.ts';

/** @limit {bytes} One message from Claude Code */
const LONGEST_MESSAGE = 16 * 2 ** 20;
const KEPT_ERROR_CHARACTERS = 2000;
/** How Claude Code tells the model to go on. Nothing else in its output shows that a reply was cut. */
const RESUME = /^Output token limit hit/;

interface Ending {
  exit: Exit;
  stderr: string;
  result?: TeamEvent;
  /** The start of an answer that reached the model's output limit. The result holds only what followed. */
  cutStart: string;
  failedServers: string[];
}

/** A `claude` member: one process of the real CLI for each task. */
export class ClaudeProvider implements Provider {
  constructor(private readonly instance: MemberInstance) {}

  async answer(prompt: string, signal: AbortSignal, summary: Partial<TeamEvent>): Promise<Reply> {
    const { instance } = this;
    const { name } = instance.member;
    const resumed = instance.conversationId;
    const { exit, stderr, result, cutStart, failedServers } = await this.#run(prompt, signal);
    signal.throwIfAborted();
    if (resumed && stderr.includes('No conversation found')) {
      instance.session.note(`Claude Code no longer has the conversation of ${name}, so it begins a new one.`);
      instance.remember(undefined);
      return this.answer(prompt, signal, summary);
    }
    // The instance logs it, with this task's own cost.
    Object.assign(summary, result);
    if (result?.subtype === 'error_max_turns') throw instance.overLimit('turn');
    if (result?.subtype === 'error_max_budget_usd') throw instance.overLimit('cost');
    const failure = (cause: string, said = ''): HomeswarmError =>
      new HomeswarmError(
        'failed',
        `Claude Code, as ${name}, ${cause}. ${clip(said.trim(), KEPT_ERROR_CHARACTERS)}`.trim(),
      );
    if (result?.is_error) throw failure('failed', result.result ?? result.errors?.join(' ') ?? stderr);
    if (exit.code !== 0) throw failure(describeExit(exit), stderr);
    if (!result?.result?.trim()) throw failure('gave no answer', stderr);
    const refused = new Set(
      (result.permission_denials as { tool_name: string }[] | undefined)?.map((denial) => denial.tool_name),
    );
    return {
      text: cutStart + result.result,
      notes: [
        ...failedServers.map((server) => `Claude Code could not reach ${server}, and worked without it.`),
        ...(refused.size > 0 ? [`Claude Code was refused a use of: ${[...refused].join(', ')}.`] : []),
      ],
    };
  }

  async #run(prompt: string, signal: AbortSignal): Promise<Ending> {
    const { instance } = this;
    const { folder } = instance.session;
    const child = await this.#start();
    const stop = (): void => child.stop();
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    child.stdin.end(prompt);
    const ending: Ending = { exit: {}, stderr: '', cutStart: '', failedServers: [] };
    child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
      ending.stderr = (ending.stderr + chunk).slice(-KEPT_ERROR_CHARACTERS);
    });
    const meter = new Meter(instance);
    let pid: number | undefined;
    try {
      // Not awaited first, since output that nobody reads yet is dropped when the program ends.
      const reading = this.#read(child, meter, ending);
      reading.catch(stop);
      if ((pid = child.pid)) folder.write(join('pids', String(pid)), instance.name);
      await reading;
      ending.exit = await child.exited;
      return ending;
    } finally {
      stop();
      await child.exited;
      signal.removeEventListener('abort', stop);
      if (pid) folder.remove(join('pids', String(pid)));
      meter.settle(ending.result);
    }
  }

  #start(): Promise<Watched> {
    const { limits, vibe } = this.instance.member;
    const budget = this.instance.budgetLeft();
    const { args, cwd, env } = claudeLaunch(this.instance);
    const words = [
      ...['claude', '--print', '--output-format', 'stream-json', '--verbose'],
      ...['--max-turns', String(limits.maxTurns), '--max-budget-usd', budget.toPrecision(6)],
      // The user's own default mode could approve what the lists do not.
      ...(vibe ? [] : ['--permission-mode', 'default']),
      ...args,
    ];
    return startProgram({ words, folder: cwd, env }, {}).catch((error: unknown) => {
      throw hasReason(error, 'no_program') ? NO_CLAUDE : error;
    });
  }

  async #read({ stdout }: Watched, meter: Meter, ending: Ending): Promise<void> {
    const { instance } = this;
    let said = '';
    const take = (line: string): void => {
      const event = parseJson(line) as TeamEvent;
      if (!isRecord(event)) return;
      const { type, subtype, session_id: id, message, mcp_servers: servers = [] } = event;
      if (type === 'result') return void (ending.result = event);
      if (subtype === 'init' && id) instance.remember(id);
      ending.failedServers.push(...servers.filter(({ status }) => status === 'failed').map(({ name }) => name));
      instance.log(event);
      meter.add(event);
      const blocks = Array.isArray(message?.content) ? message.content : [];
      const call = blocks.find((block) => block.type === 'tool_use');
      if (call) instance.report(call.name);
      if (event.parent_tool_use_id) return;
      const text = blocks.map((block) => block.text ?? '').join('');
      if (type === 'assistant') said += text;
      if (type === 'user') ending.cutStart = said = RESUME.test(text) ? said : '';
    };
    let unfinished = '';
    for await (const chunk of stdout.setEncoding('utf8') as AsyncIterable<string>) {
      const lines = chunk.split('\n');
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop()!;
      lines.forEach(take);
      if (unfinished.length <= LONGEST_MESSAGE) continue;
      const cause = `Claude Code, as ${instance.name}, wrote a message of over ${formatBytes(LONGEST_MESSAGE)}.`;
      throw new HomeswarmError('too_large', `${cause} Have it read less at once.`);
    }
    take(unfinished);
  }
}
