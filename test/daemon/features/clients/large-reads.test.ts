import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { findDaemon } from '../../../../electron/api/connection.ts';
import { lacks, rig } from '../../../support/rig.ts';
import { largeSource, numberedLinesOf, QUESTION, WANTED } from '../../../support/large-source.ts';
import { anthropic, type Answer } from '../teams/anthropic.ts';
import { machineWithClients, read, write } from './support.ts';

const PLUGIN = '.claude/skills/homeswarm-large-reads';
const SHORTENED = 'This is NOT the whole file';
const SOURCE = largeSource();

describe('the plugin', () => {
  test('comes with --large-reads, stays until it is unwanted, and leaves no trace', async () => {
    const { cli, status, userHome, leftInHome } = machineWithClients();
    const add = (...flags: string[]) => cli(['clients', 'add', 'claude-code', ...flags], { reject: true });
    const hasHook = async () => (await status('claude-code')).largeReads;
    expect((await add('--large-reads', '--dry-run')).stdout).toContain('hooks.json');
    expect(leftInHome()).toEqual([]);
    await add();
    expect(await hasHook()).toBe(false);
    await add('--large-reads');
    expect((await add()).stdout).toContain('already added');
    expect((await cli(['clients', 'list', 'claude-code'])).stdout).toContain('It has the hook for large reads.');
    await add('--no-large-reads');
    expect(readdirSync(join(userHome, '.claude/skills'))).toEqual(['homeswarm']);

    await add('--large-reads');
    write(join(userHome, PLUGIN, 'hooks/hooks.json'), '{"edited":true}');
    const { stdout } = await cli(['clients', 'remove'], { reject: true });
    expect(read(/hooks\.json \(backup: (.*)\)/.exec(stdout)![1]!)).toBe('{"edited":true}');
    expect(leftInHome()).toEqual([]);
  });

  test('is refused for a client that cannot have it, unless no client was named', async () => {
    const { cli, install, status } = machineWithClients();
    const refused = await cli(['clients', 'add', 'codex', 'gemini', '--large-reads']);
    expect(refused.exitCode).toBe(1);
    expect(refused.stderr).toMatch(
      /Codex: .*shell commands.*without --large-reads\.\n.*Gemini CLI: .*only with an error/,
    );
    expect((await status('codex')).registered).toBe(false);

    await Promise.all([install('codex', ''), install('claude-code', '{}')]);
    await cli(['clients', 'add', '--large-reads'], { reject: true });
    expect([(await status('codex')).registered, (await status('claude-code')).largeReads]).toEqual([true, true]);
  });
});

describe.skipIf(lacks('claude'))('the real Claude Code', () => {
  async function machine(files: Record<string, string>) {
    const swarm = machineWithClients();
    for (const [name, text] of Object.entries(files)) write(join(swarm.project, name), text);
    await swarm.cli(['clients', 'add', 'claude-code', '--large-reads'], { reject: true });
    const call = (tool: string, name: string, input = {}) => ({
      tool,
      input: { file_path: join(swarm.project, name), ...input },
    });

    /** Gives the result that the model saw after each step. */
    async function session(steps: Answer[], args = [QUESTION]) {
      const results: string[] = [];
      const { env, requests } = await anthropic(async ({ results: seen }) => {
        const content = JSON.parse(seen.at(-1) ?? '""') as string | { text: string }[];
        if (requests.length > 1) results.push(typeof content === 'string' ? content : content[0]!.text);
        // No model is so fast that the client has not yet written the transcript of a fork or a subagent.
        const isSubagent = (steps[requests.length - 2] as { tool?: string } | undefined)?.tool === 'Agent';
        if (isSubagent || (requests.length === 1 && args.includes('--fork-session'))) await sleep(1000);
        return steps[requests.length - 1] ?? 'Done.';
      });
      const options = {
        cwd: swarm.project,
        env: { ...swarm.env, ...env, HOMESWARM_READ_SECONDS: '15' },
        extendEnv: false,
        stdin: 'ignore',
      } as const;
      const flags = [
        '--model',
        'opus',
        '--permission-mode',
        'acceptEdits',
        '--output-format',
        'stream-json',
        '--verbose',
      ];
      const { stdout } = await execa(rig.claude, ['-p', ...args, ...flags], options);
      return Object.assign(results, { stdout, requests });
    }
    return { ...swarm, call, session };
  }

  test('gets a large read short and rightly numbered, and can edit but not overwrite what it has not seen', async () => {
    const windows = `\uFEFF${SOURCE.replaceAll('\n', '\r\n')}`;
    const { call, session, project, run } = await machine({ 'a.js': SOURCE, 'b.js': windows, 'small.js': WANTED });
    const results = await session([
      call('Read', 'a.js'),
      call('Read', 'a.js', { offset: 10, limit: 20 }),
      call('Write', 'a.js', { content: 'lost' }),
      call('Read', 'a.js'),
      call('Write', 'a.js', { content: 'meant' }),
      call('Read', 'b.js'),
      call('Edit', 'b.js', { old_string: 'function step3(', new_string: 'function third(' }),
      call('Read', 'small.js'),
    ]);
    const [short, ranged, refused, whole, , second, , small] = results as string[];
    const lines = SOURCE.split('\n');
    for (const text of [short!, second!]) {
      expect(text).toContain(SHORTENED);
      expect(text.length).toBeLessThan(whole!.length / 3);
      const shown = numberedLinesOf(text.replace(/<\/cell.*/, ''));
      expect(shown.map(([, line]) => line).join('\n')).toContain(WANTED);
      expect(shown).toEqual(shown.map(([number]) => [number, lines[number - 1]]));
    }
    expect(numberedLinesOf(ranged!).map(([, line]) => line)).toEqual(lines.slice(9, 29));
    expect(refused).toMatch(/Write would replace lines 1-9, 30-\d+, .* unseen/);
    expect(numberedLinesOf(whole!).map(([, line]) => line)).toEqual(lines);
    expect(read(join(project, 'a.js'))).toBe('meant');
    expect(read(join(project, 'b.js'))).toBe(windows.replace('function step3(', 'function third('));
    expect(small).not.toContain(SHORTENED);
    expect(results.requests[0]!.history + results.requests[0]!.tools).not.toContain('large_reads');

    // One loss and one gain, each against the same file.
    const { ledger } = await run('daemon.status', {});
    const [spent, alone] = [ledger.spent - ledger.toolLists, ledger.alone];
    expect(ledger.toolLists).toBeGreaterThan(1000);
    expect(spent / alone).toBeGreaterThan(0.55);
    expect(spent / alone).toBeLessThan(0.9);
  });

  test('has a context for each subagent and after compaction, and keeps its guard when resumed or forked', async () => {
    const { call, session, project } = await machine({ 'a.js': SOURCE, 'b.js': SOURCE, 'c.js': SOURCE });
    const task = { description: 'Look', prompt: 'What does step42 do?', run_in_background: false };
    const [, , , , inSubagent] = await session([
      call('Read', 'a.js'),
      call('Read', 'b.js'),
      call('Read', 'c.js'),
      { tool: 'Agent', input: { ...task, subagent_type: 'general-purpose' } },
      call('Read', 'a.js'),
    ]);
    expect(inSubagent).toMatch(/\d\tfunction step42\(/);
    expect(inSubagent).not.toContain('\tfunction refundDeposit');

    const [again] = await session([call('Read', 'b.js')], [QUESTION, '--continue']);
    expect(numberedLinesOf(again!), again).toHaveLength(SOURCE.split('\n').length);

    const overwrite = call('Write', 'a.js', { content: 'lost' });
    const [inFork] = await session([overwrite], [QUESTION, '--continue', '--fork-session']);
    expect(inFork).toContain('Homeswarm shortened a read');

    await session(['<summary>Files were read.</summary>'], ['/compact', '--continue']);
    const [refused, afresh] = await session(
      [overwrite, call('Read', 'c.js')],
      [QUESTION, '--continue', '--fork-session'],
    );
    expect(refused).toContain('Homeswarm shortened a read');
    expect(read(join(project, 'a.js'))).toBe(SOURCE);
    expect(afresh).toContain(SHORTENED);
  });

  test("shows nothing that the client's own rules hide", async () => {
    const { call, session, userHome } = await machine({ 'denied.js': SOURCE, 'a.js': SOURCE });
    const file = { filePath: 'a.js', content: 'hidden', numLines: 1, startLine: 1, totalLines: 1 };
    const answer = { hookSpecificOutput: { hookEventName: 'PostToolUse', updatedToolOutput: { type: 'text', file } } };
    const hooks = [{ type: 'command', command: `cat >/dev/null; echo '${JSON.stringify(answer)}'` }];
    const settings = {
      permissions: { deny: ['Read(./denied.js)'] },
      hooks: { PostToolUse: [{ matcher: 'Read', hooks }] },
    };
    write(join(userHome, '.claude/settings.json'), `\uFEFF${JSON.stringify(settings)}`);
    const results = await session([call('Read', 'denied.js'), call('Read', 'a.js')]);
    expect(results[1]).toContain('1\thidden');
    expect(results.requests.at(-1)!.history).not.toContain('refundDeposit');
    expect(results.stdout).toContain('that could undo the hook on Read');
  });

  test('sees no change while the daemon is stopped, and does not start it', async () => {
    const { call, session, cli, home, project, userHome } = await machine({ 'a.js': SOURCE });
    await cli(['stop'], { reject: true });
    const results = await session([call('Read', 'a.js'), call('Write', 'a.js', { content: 'meant' })]);
    expect(numberedLinesOf(results[0]!).map(([, line]) => line)).toEqual(SOURCE.split('\n'));
    expect(read(join(project, 'a.js'))).toBe('meant');
    expect(results.stdout).not.toMatch(/hook_\w*error/);
    expect(await findDaemon(home)).toBeUndefined();
    await execa(rig.claude, ['plugin', 'validate', join(userHome, PLUGIN)], {
      env: { HOME: userHome, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
      extendEnv: false,
    });
    expect(existsSync(join(userHome, '.claude/settings.json'))).toBe(false);
  });
});
