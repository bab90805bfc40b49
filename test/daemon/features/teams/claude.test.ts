import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lacks } from '../../../support/rig.ts';
import { never } from '../../../support/scripted-backend.ts';
import { nodePrograms, tempFolder } from '../../../support/temp.ts';
import { anthropic, type Answer, type Asked } from './anthropic.ts';
import { calls, everyFileIn, following, GO, newTeam, teamFile } from './support.ts';

const nameOf = ({ system }: Asked) => /I am (lead|middle|worker|turns|cost|broken)/.exec(system)?.[1] ?? '';
const asks = (name: string, prompt = 'Help') => ({ tool: `mcp__${name}__task`, input: { prompt } });
const bash = (command: string) => ({ tool: 'Bash', input: { command } });

/** Each member takes its steps in order, and then answers with the last result that it got. */
const plan = (steps: Record<string, Answer[]>) => (asked: Asked) =>
  steps[nameOf(asked)]?.shift() ?? `${nameOf(asked)} heard ${asked.results.at(-1)}`;

describe.skipIf(lacks('claude'))('the real Claude Code', () => {
  test('runs three levels down to a local member, with every flag that is passed, and cost is counted once', async () => {
    const secret = 'sk-very-secret-value';
    const hooks = {
      PreToolUse: [{ hooks: [{ type: 'command', command: "echo '${KEY}' $CLAUDE_SWARM_INSTANCE_NAME > hooked" }] }],
    };
    const mcps = [
      { name: 'extra', type: 'stdio', command: 'sh', args: ['-c', 'echo $K > served'], env: { K: '${KEY}' } },
    ];
    const file = teamFile({
      lead: { model: 'opus', connections: ['middle'], vibe: true, disallowed_tools: ['Bash(touch:*)'] },
      middle: {
        ...{
          connections: ['spare', 'worker'],
          directory: ['app', 'docs'],
          allowed_tools: ['Bash(mkdir:*)'],
          hooks,
          mcps,
        },
        prompt: 'I am middle. ${KEY}',
      },
      spare: {},
      worker: { provider: 'local' },
    });
    const files = { 'app/x': '', 'docs/note.txt': 'From the docs', 'fact.txt': 'It is 42' };
    const read = { tool: 'Read', input: { file_path: '../docs/note.txt' } };
    const script = plan({
      lead: [bash('touch forbidden'), asks('middle', 'First task'), asks('middle', 'Second task')],
      middle: [read, bash('mkdir made && touch unlisted'), 'Ready', asks('worker')],
    });
    let commandLines = '';
    const api = await anthropic((asked) => ((commandLines += user.processes().join('\n')), script(asked)));
    // Claude Code takes vibe from root only in what it is told is a sandbox, and tests may run as root.
    const user = newTeam(file, files, { ...api.env, KEY: secret, IS_SANDBOX: '1' });
    await user.addBackend({ tools: true, script: following({ worker: [calls('read_file', { path: 'fact.txt' })] }) });

    const { stdout, stderr, exitCode } = await user.team([...GO, '--debug']);
    expect(stdout, stderr).toMatch(/^lead heard .*middle heard .*worker says \[1: It is 42\]/);
    expect(exitCode).toBe(0);
    const last = (name: string) => api.requests.findLast((asked) => nameOf(asked) === name)!;
    expect([last('lead').model, last('middle').model]).toEqual([
      expect.stringContaining('opus'),
      expect.stringContaining('sonnet'),
    ]);
    expect(last('middle').history).toMatch(/First task.*From the docs.*Second task/);
    expect(last('middle').system).toContain(secret);
    expect(last('lead').results[1]).toMatch(/could not reach extra, .* was refused a use of: Bash/);
    expect(['forbidden', 'app/unlisted', 'app/hooked', 'app/served'].map(user.read)).toEqual([
      undefined,
      undefined,
      `${secret} middle\n`,
      `${secret}\n`,
    ]);
    expect(commandLines).toContain('--max-budget-usd');
    expect(commandLines).not.toMatch(/First task|I am |sk-very/);
    expect(everyFileIn(user.swarmHome) + everyFileIn(user.home)).not.toContain(secret);

    // Claude Code states the whole conversation's cost again after each --resume.
    const { members, costUsd } = await user.run('teams.session', { id: 's' });
    expect(members.map(({ calls, promptTokens }) => [calls, promptTokens]).slice(0, 3)).toEqual([
      [1, 4000],
      [2, 5000],
      [0, 0],
    ]);
    const results = user.events('s').filter(({ event }) => event.type === 'result');
    const [first, second] = results
      .filter(({ instance }) => instance === 'middle')
      .map(({ event }) => event.total_cost_usd);
    expect(second / first).toBeCloseTo(2 / 3);
    expect(results.reduce((sum, { event }) => sum + event.total_cost_usd, 0)).toBeCloseTo(costUsd, 8);
    expect(user.processes()).toEqual([]);
  });

  test('stops at its limits, an answer in two parts is whole, and an error of the API is no answer', async () => {
    const file = teamFile({
      lead: { provider: 'local', connections: ['turns', 'cost', 'broken'] },
      turns: { max_turns: 1 },
      cost: { max_cost_usd: 0.016 },
      broken: {},
    });
    // Each reply costs $0.0045, so the second task fits only if the first is not charged twice.
    const cut = { text: 'Fi', stop: 'max_tokens' };
    const script = plan({ turns: [bash('ls')], cost: [cut, 'ne', 'Still fine', bash('ls')] });
    const api = await anthropic((asked) => (nameOf(asked) === 'broken' ? { status: 400 } : script(asked)));
    const user = newTeam(file, {}, { ...api.env, ANTHROPIC_MODEL: 'claude-sonnet-4-5' });
    const lead = ['turns', 'cost', 'cost', 'cost', 'cost', 'broken'].map((name, at) =>
      calls(`mcp__${name}__task`, { prompt: `Task ${at}` }),
    );
    await user.addBackend({ tools: true, script: following({ lead }) });
    expect((await user.team(GO)).stdout.split(' | ')).toEqual([
      expect.stringContaining('turns reached its turn limit (1)'),
      'Fine',
      'Still fine',
      expect.stringContaining('cost reached its cost limit ($0.016)'),
      expect.stringContaining('cost reached its cost limit'),
      expect.stringMatching(/^A task failed in broken: Claude Code, as broken, failed. .*scripted failure/),
    ]);
    expect(api.requests[0]!.model).toBe('claude-sonnet-4-5');
  });

  test.for(['SIGINT', 'daemon'] as const)(
    'leaves no process after %s, and restore resumes every member',
    async (blow) => {
      // A member may still ask for its next step in the moment in which it is being ended.
      const first = { lead: [asks('worker', 'First task')], worker: [bash('tail -f /dev/null')] };
      let script: Parameters<typeof anthropic>[0] = (asked) => first[nameOf(asked) as 'lead'].shift() ?? never;
      const api = await anthropic((asked) => script(asked));
      const user = newTeam(
        teamFile({ lead: { connections: ['worker'] }, worker: { allowed_tools: ['Bash'] } }),
        {},
        api.env,
      );
      const running = user.team(GO);
      await expect.poll(user.processes, { timeout: 60_000, interval: 100 }).toContain('tail -f /dev/null');
      expect(readdirSync(join(user.folderOf('s'), 'pids'))).toHaveLength(2);
      if (blow === 'daemon') await user.killDaemon();
      else running.kill(blow);
      await running;
      await expect.poll(user.processes).toEqual([]);

      const from = api.requests.length;
      script = plan({ lead: [asks('worker', 'Second task')], worker: ['Done'] });
      const restored = await user.team(['restore', 's']);
      expect(restored.stdout, restored.stderr).toMatch(/lead heard .*Done/);
      const resumed = (name: string) => api.requests.slice(from).find((asked) => nameOf(asked) === name)!.history;
      expect(resumed('lead')).toMatch(/First task.*You were interrupted/);
      expect(resumed('worker')).toMatch(/First task.*tail -f.*Second task/);
      expect((await user.run('teams.session', { id: 's' })).promptTokens).toBe(5000);
    },
  );

  test('is the main member on a terminal, where its conversation and cost are followed', async () => {
    const script = plan({ lead: [asks('worker')] });
    // On a terminal it sends the first message without waiting for its servers, and its tool search waits for them.
    const api = await anthropic((asked) => {
      if (asked.tools.length === 0) return 'A title';
      const isConnected = asked.tools.includes('mcp__worker__task') || asked.results.length > 0;
      return isConnected ? script(asked) : { tool: 'ToolSearch', input: { query: 'select:mcp__worker__task' } };
    });
    const config = tempFolder();
    const file = teamFile({ lead: { connections: ['worker'] }, worker: { provider: 'local' } });
    const user = newTeam(file, {}, { ...api.env, TERM: 'xterm', CLAUDE_CONFIG_DIR: config });
    const seen = { hasCompletedOnboarding: true, projects: { [user.project]: { hasTrustDialogAccepted: true } } };
    writeFileSync(join(config, '.claude.json'), JSON.stringify(seen));
    await user.addBackend({ tools: true, script: () => 'It is 42' });
    user.onTerminal("-i 'First words' --session-id s");
    const said = () => user.run('teams.transcript', { id: 's', member: 'lead' }).catch(() => []);
    await expect
      .poll(async () => (await said()).at(-1)?.text, { timeout: 60_000, interval: 200 })
      .toMatch(/lead heard .*It is 42/);

    process.kill(Number(user.text('s', 'main_pid')), 'SIGKILL');
    await expect.poll(user.processes).toEqual([]);
    await expect.poll(() => user.run('teams.sessions', { running: true })).toEqual([]);
    expect((await user.run('teams.session', { id: 's' })).members[0]!.costUsd).toBeGreaterThan(0);
    expect((await user.team(['restore', 's', '-p', 'Later'])).exitCode).toBe(0);
    expect(api.requests.at(-1)!.history).toMatch(/First words.*It is 42.*Later/);
  });
});

/** A `claude` that does what its task says, for what the real one cannot be made to do. */
const FAKE = `
const { readFileSync, writeFileSync } = require('node:fs');
const say = (result) => console.log(JSON.stringify({ type: 'result', subtype: 'success', result }));
const args = process.argv.slice(2);
if (!args.includes('--print')) writeFileSync('arguments', args.join(' '));
else if (args.includes('forgotten')) (console.error('No conversation found'), (process.exitCode = 1));
else eval(readFileSync(0, 'utf8'));
`;

const withFake = (file: string) => newTeam(file, {}, { PATH: nodePrograms({ claude: FAKE }) });

test('a claude that exits badly, says nothing or says too much has failed', async () => {
  const user = withFake(teamFile({ lead: { provider: 'local', connections: ['a'] }, a: {} }));
  const cases = {
    'say("Fine"); process.exitCode = 3': 'exited with code 3',
    'void 0': 'gave no answer',
    'say(" ")': 'gave no answer',
    'say("x".repeat(18e6))': 'a message of over 16 MB',
    'console.error("x".repeat(1e6)); say("Fine")': 'Fine',
  };
  const lead = Object.keys(cases).map((prompt) => calls('mcp__a__task', { prompt }));
  await user.addBackend({ tools: true, script: following({ lead }) });
  expect((await user.team(GO)).stdout.split(' | ')).toEqual(
    Object.values(cases).map((text) => expect.stringContaining(text)),
  );
});

test('mcp-serve hands its lists, directories, servers and conversation to claude', async () => {
  const user = withFake('');
  const config = tempFolder({ 'a.json': JSON.stringify({ mcpServers: { b: { command: 'b' } } }) });
  const args = [
    ...['-n', 'a', '-d', '.', '-m', 'haiku', '--calling-instance', 'lead', '--directories', '.', config],
    ...['-t', 'Read,Bash(a,b)', '--connections', 'b,c', '--claude-session-id', 'known'],
    ...['--mcp-config-path', join(config, 'a.json')],
  ];
  const env = { CLAUDE_SWARM_SESSION_PATH: user.folderOf('s') };
  const tools = await user.connect(args, { command: ['team', 'mcp-serve'], env });
  expect(await tools.text('task', { prompt: 'say(args.join(" "))' })).toContain(
    '--model haiku --resume known --allowedTools Read,Bash(a,b),mcp__b,mcp__c ' +
      `--mcp-config ${join(user.folderOf('s'), 'a.mcp.json')} --add-dir ${config}`,
  );
  expect(user.json('s', 'a.mcp.json').mcpServers).toEqual({ b: { type: 'stdio', command: 'b', args: [] } });
});

test('generate opens claude, and a session that claude-swarm made is restored', async () => {
  const user = withFake(teamFile({ a: {} }));
  expect((await user.team(['generate', '-o', 'crew.yml', '-m', 'opus'])).stderr).toBe('');
  expect(user.read('arguments')).toMatch(/^--model opus -- Help me .* crew.yml/);

  for (const conversation of ['known', 'forgotten']) {
    const metadata = { root_directory: user.project, swarm_name: 'Old', timestamp: new Date().toISOString() };
    const state = { instance_name: 'a', instance_id: 'a_0badcafe', claude_session_id: conversation };
    const files = {
      'config.yml': teamFile({ a: {} }),
      'session_metadata.json': JSON.stringify(metadata),
      'state/a_0badcafe.json': JSON.stringify(state),
    };
    cpSync(tempFolder(files), user.folderOf(conversation), { recursive: true });
  }
  const restored = async (id: string) => (await user.team(['restore', id, '-p', 'say(args.join(" "))'])).stdout;
  expect(await restored('known')).toContain('--resume known');
  expect(await restored('forgotten')).toMatch(/--model sonnet --append/);
});
