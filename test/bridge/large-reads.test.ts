import { once } from 'node:events';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { HOOK_TOOL, type HookInput } from '../../electron/contract/large-reads.ts';
import { addressFile, readAddress } from '../../electron/platform/home.ts';
import { largeSource, numberedLinesOf, QUESTION, WANTED } from '../support/large-source.ts';
import { isAlive, newSwarm } from '../support/swarm.ts';
import { tempFolder } from '../support/temp.ts';

const SOURCE = largeSource();
const LINES = SOURCE.split('\n');

/** A bridge that is called as Claude Code's hooks call it. */
async function hooked(swarm = newSwarm({ 'a.js': SOURCE }), cwd = swarm.project, seconds = '15') {
  await swarm.run('daemon.hello', {});
  const tools = await swarm.connect([], { cwd, env: { HOMESWARM_READ_SECONDS: seconds } });
  const send = async (hook: Partial<HookInput>) => JSON.parse((await tools.text(HOOK_TOOL, { cwd, ...hook })) || '{}');
  const ask = (prompt: string) => send({ event: 'UserPromptSubmit', prompt });
  async function read(name: string, { text = SOURCE, offset = 0, limit = Infinity, page = Infinity } = {}) {
    const lines = text.split('\n');
    const start = Math.max(0, offset - 1);
    const { hookSpecificOutput, systemMessage } = await send({
      event: 'PostToolUse',
      input: JSON.stringify({ file_path: name, ...(offset && { offset, limit }) }),
      type: 'text',
      content: lines.slice(start, start + Math.min(limit, page)).join('\n'),
      startLine: String(start + 1),
      totalLines: String(lines.length),
    });
    return (hookSpecificOutput?.updatedToolOutput.file.cells[0].source ?? systemMessage) as string | undefined;
  }
  const mayWrite = async (name: string) =>
    !(await send({ event: 'PreToolUse', input: JSON.stringify({ file_path: name }) })).hookSpecificOutput;
  const saved = async () => (await swarm.run('daemon.status', {})).savedTokens;
  await ask(QUESTION);
  return { ...swarm, tools, send, ask, read, mayWrite, saved };
}

test('shows only the text that it is given, under the numbers of the client', async () => {
  const { read, ask, tools } = await hooked();
  // Other readers take these for line breaks, or for colours.
  const text = `// old\rMac \f \u2028 \x1b[31m\n${SOURCE}`;
  const short = (await read('not-on-disk.js', { text }))!;
  const shown = numberedLinesOf(short);
  expect(shown).toEqual(shown.map(([number]) => [number, text.split('\n')[number - 1]]));
  expect(short).toContain('\n422-425 function refundDeposit\n');
  const dense = `${Array.from({ length: 900 }, (_, index) => `function f${index}() {}`).join('\n')}\n${WANTED}`;
  expect(await read('dense.js', { text: dense })).toMatch(
    /^Outline \(\d+ of 901\):$[^]*^901-904 function refundDeposit$/m,
  );

  await ask('Yes, go on.');
  expect(await read('b.js')).toContain(WANTED.split('\n')[1]);
  expect(await read('cut.js', { text: largeSource(200), page: 501 })).toContain('lines 1-501 of its 1398');
  expect(await tools.error('more_tools', { tool: HOOK_TOOL, arguments: {} })).toContain('There is no tool');
  expect(await tools.text(HOOK_TOOL, { event: 7, input: '[', type: 'text' })).toBe('');
});

test('passes what it has no good answer for, and what is there to be obeyed', async () => {
  const { read, send, run, saved } = await hooked();
  const rules = Array.from(
    { length: 200 },
    (_, index) => `# Rule ${index}\nA deposit is refunded. ${'So it is. '.repeat(9)}`,
  );
  const log = Array.from({ length: 500 }, (_, index) => `2026-01-01 10:00:00 INFO deposit ${index} refunded in full`);
  expect(await read('small.js', { text: largeSource(40) + WANTED })).toBeUndefined();
  expect(await read('unrelated.js', { text: SOURCE.replace(WANTED, '') })).toBeUndefined();
  expect(await read('app.log', { text: log.join('\n') })).toBeUndefined();
  for (const name of ['AGENTS.md', '.claude/plans/plan.md'])
    expect(await read(name, { text: rules.join('\n') })).toBeUndefined();
  expect(await read('ranged.js', { offset: 1, limit: 2000 })).toBeUndefined();
  expect(await read('ranged.js')).toBeUndefined();
  await run('settings.set', { changes: { paused: true } });
  expect(await read('paused.js')).toBeUndefined();
  expect(await saved()).toBe(0);

  await run('settings.set', { changes: { paused: false } });
  expect(await read('guide.md', { text: rules.join('\n') })).toContain('\n1-2 Rule 0\n');
  await send({ event: 'SessionStart' });
  expect(await read('paused.js')).toContain('NOT the whole file');
});

test.skipIf(process.platform === 'win32')('passes a read when the daemon is slow, and counts nothing', async () => {
  const { read, home, saved, mayWrite } = await hooked(undefined, undefined, '0.2');
  const { pid } = readAddress(home)!;
  process.kill(pid, 'SIGSTOP');
  const answer = await read('a.js').finally(() => process.kill(pid, 'SIGCONT'));
  expect([answer, await mayWrite('a.js'), await saved()]).toEqual([undefined, true, 0]);
});

test('sends no text to what listens where a killed daemon did', async () => {
  const { read, home, killDaemon } = await hooked();
  const address = readAddress(home)!;
  await killDaemon();
  await expect.poll(() => isAlive(address.pid), { timeout: 10_000 }).toBe(false);
  let requests = 0;
  const other = createServer((_, response) => response.end(String(++requests)));
  await once(other.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void other.close().closeAllConnections());
  const url = `http://127.0.0.1:${(other.address() as AddressInfo).port}`;
  writeFileSync(addressFile(home), JSON.stringify({ ...address, url }));
  expect([await read('a.js'), requests]).toEqual([undefined, 0]);
});

test('refuses Write until every line has been shown, by any name and with the daemon stopped', async () => {
  const { read, mayWrite, cli, project } = await hooked();
  symlinkSync(project, join(project, 'link'), 'junction');
  await read('a.js');
  await cli(['stop'], { reject: true });
  expect([await mayWrite('a.js'), await mayWrite('link/a.js'), await mayWrite('new.js')]).toEqual([false, false, true]);
  await read('a.js', { offset: 1, limit: 420 });
  // An edit moves the lines, so those that were shown no longer count.
  const text = `// one\n// two\n${SOURCE}`;
  await read('a.js', { text, offset: 421, limit: 400 });
  expect(await mayWrite('a.js')).toBe(false);
  await read('a.js', { text, offset: 1, limit: 420 });
  expect(await mayWrite('a.js')).toBe(true);
});

test('counts ranges and commands against the gain, and stands down only in the project that loses', async () => {
  const swarm = newSwarm();
  const { read, send, saved, cli, project } = await hooked(swarm);
  await read('a.js');
  await expect.poll(saved).toBeGreaterThan(4000);
  const gain = await saved();
  const command = (line: string) =>
    send({ event: 'PostToolUse', input: JSON.stringify({ command: line }), stdout: LINES.slice(0, 100).join('\n') });
  await command('node a.js');
  await command('sed -n 1,100p a.js');
  await expect.poll(saved).toBeLessThan(gain - 700);
  expect(await saved()).toBeGreaterThan(gain - 1400);
  for (const offset of [101, 401]) await read('a.js', { offset, limit: 300 });
  await expect.poll(saved).toBeLessThan(0);

  for (const name of ['b.js', 'c.js']) {
    expect(await read(name)).toContain('NOT the whole file');
    const before = await saved();
    expect(await read(name)).toBeUndefined();
    await expect.poll(saved).toBeLessThan(Math.min(0, before));
  }
  const verdict = `Large reads are not shortened in ${project} for now: 3 of the last 3 were read again`;
  await expect.poll(() => swarm.run('reads.stoodDown', {})).toHaveLength(1);
  expect(await read('d.js')).toContain(verdict);
  expect(await read('e.js')).toBeUndefined();
  await cli(['clients', 'add', 'claude-code', '--large-reads'], { reject: true });
  expect((await cli(['clients'])).stdout).toContain(verdict);
  expect(await (await hooked(swarm, tempFolder())).read('a.js')).toContain('NOT the whole file');
});

test('is credited with no more than the client shows in one read', async () => {
  const { read, run } = await hooked();
  await read('a.js', { text: largeSource(400) });
  await expect.poll(async () => (await run('daemon.status', {})).ledger.alone).toBe(25_000);
});

test("gives way to another plugin's hook on Read, unless that cannot change the result", async () => {
  const { read, userHome } = await hooked();
  const plugin = tempFolder();
  const put = (path: string, content: object) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, JSON.stringify(content));
  };
  const hookOn = (matcher: string, async = false) =>
    put(join(plugin, 'hooks/hooks.json'), { hooks: { PostToolUse: [{ matcher, hooks: [{ async }] }] } });
  put(join(userHome, '.claude/plugins/installed_plugins.json'), {
    plugins: { 'mask@shop': [{ installPath: plugin }] },
  });
  hookOn('Edit|Write');
  expect(await read('a.js')).toContain('NOT the whole file');
  hookOn('*', true);
  expect(await read('b.js')).toContain('NOT the whole file');
  hookOn('*');
  expect(await read('c.js')).toContain(`could undo the hook on Read in ${plugin}`);
  put(join(userHome, '.claude/settings.json'), { enabledPlugins: { 'mask@shop': false } });
  expect(await read('d.js')).toContain('NOT the whole file');
});
