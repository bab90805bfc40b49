import { createHash } from 'node:crypto';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { expireSessions } from '../../../../electron/daemon/features/teams/sessions/clean.ts';
import { runKeepingJobs } from '../../../../electron/daemon/features/teams/shell.ts';
import type { Watched } from '../../../../electron/platform/processes/watchdog.ts';
import { realLlamaServer, tinyModel } from '../../../support/real-servers.ts';
import { lacks } from '../../../support/rig.ts';
import { gate, never, type Received } from '../../../support/scripted-backend.ts';
import { tempFolder } from '../../../support/temp.ts';
import {
  calls,
  everyFileIn,
  following,
  GO,
  localTeam,
  newTeam,
  resultsIn,
  speakerOf,
  teamFile,
  toolsIn,
} from './support.ts';

/** For commands in the words of sh, signals, /proc and a terminal from `script`. */
const onLinux = test.runIf(process.platform === 'linux');

const asks = (name: string, prompt = 'Help', more = {}) => calls(`mcp__${name}__task`, { prompt, ...more });

test('a task goes down a team that --local has moved, and the session is on disk as claude-swarm keeps it', async () => {
  const file = teamFile({
    lead: { connections: ['left', 'right'], prompt: 'Replaced', prompt_file: 'lead.md' },
    left: { connections: ['shared'], prompt_file: 'missing.md' },
    right: { connections: ['shared'], provider: 'openai' },
    shared: { directory: ['app', 'docs'], prompt: 'Replaced', prompt_file: 'shared.md' },
  });
  const files = { 'lead.md': 'I am lead.', 'shared.md': 'I am shared.', 'app/x': '', 'docs/fact.txt': '42' };
  const user = newTeam(file, files);
  const shared = [calls('read_file', { path: 'fact.txt' })];
  const script = following({
    lead: [asks('left'), asks('right')],
    left: [asks('shared')],
    right: [asks('shared')],
    shared,
  });
  const backend = await user.addBackend({ tools: true, script });

  const args = [
    '--root_dir',
    user.project,
    '--local',
    'all',
    '--vibe',
    '--no-vibe',
    '--session_id=s',
    '--trust',
    '-p',
    '-',
  ];
  const { stdout, stderr, exitCode } = await user.team(args, { cwd: user.userHome, input: 'Go' });
  expect(stdout, stderr).toBe('lead says [left says [shared says [1: 42]] | right says [shared says [1: 42]]]');
  expect(stderr).toMatch(/missing.md does not exist[^]*Runtime: .*\nCost: \$0.00\nSession: s$/);
  expect(exitCode).toBe(0);
  expect(toolsIn(backend.requests[0]!)).toEqual(expect.not.arrayContaining(['run_command', 'write_file']));

  expect(user.text('s', 'config.yml')).toBe(file);
  expect(user.text('s', 'root_directory')).toBe(user.project);
  expect(user.text('s', 'main_pid')).toMatch(/^\d+$/);
  const metadata = user.json('s', 'session_metadata.json');
  expect(metadata).toMatchObject({ root_directory: user.project, swarm_name: 'Crew', claude_swarm_version: '1.0.6' });
  expect(Object.keys(metadata)).toEqual(
    expect.arrayContaining(['timestamp', 'start_time', 'end_time', 'duration_seconds']),
  );
  const { instance_id: leadId, mcpServers } = user.json('s', 'lead.mcp.json');
  expect([leadId, ...Object.keys(mcpServers)]).toEqual([expect.stringMatching(/^lead_[\da-f]{8}$/), 'left', 'right']);
  expect(user.json('s', `state/${leadId}.json`)).toMatchObject({
    instance_name: 'lead',
    instance_id: leadId,
    status: 'active',
  });
  // A member with two callers has a conversation and a state for each.
  expect(readdirSync(join(user.folderOf('s'), 'state')).filter((name) => name.startsWith('shared'))).toHaveLength(2);
  const requests = user.events('s').filter(({ event }) => event.type === 'request');
  expect(requests).toHaveLength(5);
  expect(requests[1]).toMatchObject({
    ...{ instance: 'left', calling_instance: 'lead', calling_instance_id: leadId },
    event: { from_instance: 'lead', from_instance_id: leadId, to_instance: 'left', prompt: 'Help' },
  });

  const [show, list, ps, watch, again] = await Promise.all(
    [['show', 's'], ['list-sessions', '-l', '1'], ['ps'], ['watch', 's', '-n', '2'], [...GO, '--local', 'all']].map(
      (each) => user.team(each),
    ),
  );
  expect(show!.stdout).toMatch(/Swarm: +Crew[^]*│ {2}└─ shared +local +\$0.00 +2 calls/);
  expect(list!.stdout).toMatch(/[/\\]s\n.*Created.*\n.*Main: lead\n.*Instances: 4\n.*Swarm: Crew\n.*claude-swarm.yml$/);
  expect(ps!.stdout).toBe('No active sessions');
  expect(watch!.stdout).toMatch(/^\[.*\] lead answer: lead says.*\n\[.*\] Ended$/);
  expect(again!.stderr).toContain('There is a session s already');
});

test('init, validate, version and wrong options', async () => {
  const user = newTeam(teamFile({ a: { tools: 'Read', connections: ['b'] } }), { 'fine.yml': localTeam({ a: {} }) });
  const failure = async (...args: string[]) => {
    const { exitCode, stderr } = await user.team(args);
    expect(exitCode).toBe(1);
    return stderr;
  };
  expect(await failure('validate')).toMatch(
    /^claude-swarm.yml:9: a.tools must be .*\nclaude-swarm.yml:10: a.connections names "b"/,
  );
  const cases = [
    [[], 'has 2 problems'],
    [['init'], '--force replaces it'],
    [['-p', 'a', '-i', 'b'], 'cannot be used with'],
    [['--stream-logs'], 'needs --prompt'],
    [['fine.yml', '--session-id', '../x'], 'cannot be an id'],
    [['fine.yml', '-w', '../x'], 'cannot name a branch'],
    [['fine.yml', '-p', 'Go'], 'no backends configured'],
    [['restore', 'nothing'], 'There is no session nothing'],
  ] as const;
  await Promise.all(cases.map(async ([args, message]) => expect(await failure(...args)).toContain(message)));
  await user.team(['init', '-f']);
  expect((await user.team(['validate'])).stdout).toContain('My team is valid: 1 member.');
  expect((await user.team(['version'])).stdout).toMatch(/^Claude Swarm 1.0.6/);
});

onLinux(
  'nothing runs before it is trusted, trust follows the content, and before and after keep their order',
  async () => {
    const before = ['mkdir -p made; echo "one $PWD" >> log', 'sh ../serve.sh'];
    const after = ['echo after >> ../log; exit 3', 'echo last >> ../log'];
    const mcps = [{ name: 'db', type: '${NONE:=stdio}', command: 'touch', args: ['started'] }];
    const file = localTeam({ a: { directory: 'made', mcps } }, { before, after });
    const user = newTeam(file, { 'serve.sh': 'sleep 300 >/dev/null &' });
    let during: string[] = [];
    await user.addBackend({ tools: true, script: () => ((during = user.processes()), 'Done') });

    const refused = await user.team(['-p', 'Go']);
    expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('run it again with --trust') });
    expect(refused.stderr).toMatch(/before: mkdir -p made[^]*after: echo last[^]*a: starts touch started/);
    expect(user.read('log')).toBeUndefined();

    const trusted = await user.team([...GO, '--stream-logs']);
    expect(trusted.stdout).toMatch(/\] before: mkdir[^]*\] user -> a: Go[^]*\nDone$/);
    expect(trusted).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('exited with code 3') });
    expect(user.read('log')).toBe(`one ${user.project}\nafter\nlast\n`);
    expect(during).toContain('sleep 300');
    expect(user.processes()).toEqual([]);

    writeFileSync(join(user.project, 'claude-swarm.yml'), `# Only a comment\r\n${file}`);
    expect((await user.team(['validate'])).stdout).toContain('It has your trust');
    const failing = { before: ['echo broken; false', 'touch never'], after: ['touch tidied'] };
    writeFileSync(join(user.project, 'claude-swarm.yml'), localTeam({ a: {} }, failing));
    expect((await user.team(['-p', 'Go'])).stderr).toContain('is not trusted yet');
    const failed = await user.team(['-p', 'Go', '--trust']);
    expect(failed).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('exited with code 1.\nbroken') });
    expect([user.read('never'), user.read('tidied')]).toEqual([undefined, '']);
  },
);

test.runIf(process.platform === 'win32')(
  "a team's commands, and a member's, run in cmd with their quotes whole",
  async () => {
    const commands = { before: ['mkdir made && echo "one two">made\\log'], after: ['node -p 1+1 >>made\\log'] };
    const user = newTeam(localTeam({ a: { allowed_tools: ['Bash'] } }, commands));
    const command = 'node -p "[1, 2].join(\'&\')"';
    await user.addBackend({ tools: true, script: following({ a: [calls('run_command', { command })] }) });
    const { stdout, stderr } = await user.team(GO);
    expect(stdout, stderr).toContain('a says [1&2');
    expect(user.read('made/log')).toBe('"one two"\r\n2\n');
  },
);

onLinux(
  'tool lists, hooks and MCP servers bind a local member, and secrets stay out of files and command lines',
  async () => {
    const hook = (command: string, matcher?: string) => [{ matcher, hooks: [{ type: 'command', command }] }];
    const server = resolve('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
    const a = {
      vibe: true,
      directory: ['.', 'locked'],
      prompt: 'I am a. The key is ${SERVICE_KEY}.',
      connections: ['b'],
      disallowed_tools: ['Bash(rm:*)', 'Read(private/**)', 'WebFetch', 'mcp__b', 'mcp__fs__write_file'],
      mcps: [
        { name: 'fs', type: 'stdio', command: process.execPath, args: [server, '.'], env: { K: '${SERVICE_KEY}' } },
      ],
      hooks: {
        PreToolUse: hook('grep -q \'"file_path":"/.*locked\' && echo "Not that one" >&2 && exit 2; true', 'Write|Edit'),
        PostToolUse: hook('echo "$CLAUDE_SWARM_INSTANCE_NAME ${SERVICE_KEY}" > "$CLAUDE_PROJECT_DIR/hooked"', 'Write'),
        UserPromptSubmit: hook('echo From a hook'),
        Stop: hook('grep -q \'"stop_hook_active":true\' || { echo Once more >&2; exit 2; }'),
      },
    };
    const secret = 'sk-very-secret-value';
    const before = ['cat /proc/$$/cmdline > cmdline # ${SERVICE_KEY}'];
    const user = newTeam(
      localTeam({ a, b: {} }, { before }),
      { 'private/a': 'needle', 'locked/inner.txt': 'a', kept: 'needle' },
      { SERVICE_KEY: secret },
    );
    const steps = [
      calls('run_command', { command: 'rm kept' }),
      calls('run_command', { command: 'echo $SERVICE_KEY' }),
      calls('read_file', { path: 'private/a' }),
      calls('search', { pattern: 'needle' }),
      calls('write_file', { path: 'locked.txt', content: 'x' }),
      calls('write_file', { path: 'inner.txt', content: 'x' }),
      calls('write_file', { path: 'new.txt', content: 'x' }),
      calls('mcp__fs__list_allowed_directories', {}),
    ];
    const backend = await user.addBackend({
      tools: true,
      context: 32_000,
      script: (request) => (request.prompt === 'Once more' ? 'Done' : following({ a: steps })(request)),
    });
    // In the sandbox a command gets no keys.
    await user.run('grants.add', { kind: 'unconfined', value: 'sh' });
    expect((await user.team(GO)).stdout).toBe('Done');

    const [first] = backend.requests;
    expect(first!.prompt).toBe('From a hook\n\nGo');
    expect(first!.body.messages[0]!.content).toContain(secret);
    expect(toolsIn(first!).filter((name) => /fetch|__b__|__write_file/.test(name))).toEqual([]);
    expect(resultsIn(backend.requests[steps.length]!)).toEqual([
      expect.stringContaining('do not allow Bash(rm kept)'),
      `${secret}\n`,
      expect.stringContaining('do not allow Read('),
      'kept:1: needle',
      'A hook refused this call: Not that one',
      'A hook refused this call: Not that one',
      expect.stringContaining('Wrote new.txt'),
      expect.stringContaining(user.project),
    ]);
    expect(['kept', 'locked.txt', 'hooked'].map(user.read)).toEqual(['needle', undefined, `a ${secret}\n`]);
    expect(user.read('cmdline') + everyFileIn(user.swarmHome) + everyFileIn(user.home)).not.toContain(secret);

    const { tasks } = await user.run('tasks.list', {});
    await user.run('undo_task', { task_id: tasks[0]!.id });
    expect(user.read('new.txt')).toBeUndefined();
  },
);

test('a member that passes a limit or fails says so, and waiting for others does not use up time', async () => {
  const user = newTeam(
    localTeam({
      lead: { connections: ['slow', 'busy', 'cut', 'liar'], timeout_seconds: 2.5 },
      slow: { timeout_seconds: 2.6 },
      busy: { max_turns: 2 },
      cut: {},
      liar: { allowed_tools: ['Edit'] },
    }),
  );
  const script = following({
    lead: ['slow', 'busy', 'cut', 'liar'].map((name) => asks(name)),
    slow: [{ hold: never }],
    busy: ['a', 'b', 'c'].map((pattern) => calls('search', { pattern })),
    cut: [{ text: 'Half an ans', finish: 'length' }],
    liar: [calls('edit_file', { path: 'gone', find: 'a', replace: 'b' }), { text: 'I fixed it.' }],
  });
  await user.addBackend({ tools: true, script });
  const { stdout, stderr } = await user.team(GO);
  expect(stdout).toMatch(
    /slow reached its time limit \(2.6 s\).* \| .*busy reached its turn limit \(2\).* \| .*cut off/,
  );
  expect(stdout).toMatch(
    /I fixed it.\s+\(Homeswarm: edit_file failed, and did not succeed later: .* No file was changed.\)/,
  );
  expect(stderr).toMatch(
    /^A task failed in slow: .*time limit[^]*^liar: edit_file failed.*\nliar: No file was changed/m,
  );
  const failed = await user.team(['-p', 'Go', '--max-turns', '1', '--timeout-seconds', '0.2']);
  expect(failed).toMatchObject({ exitCode: 1, stdout: '', stderr: expect.stringContaining('lead reached its') });
});

test('failures that later steps cover up, and the changes of a failed task, reach the user', async () => {
  const user = newTeam(
    localTeam({
      lead: { connections: ['middle'] },
      middle: { connections: ['worker'] },
      worker: { allowed_tools: ['Bash', 'Write'] },
    }),
  );
  const run = (command: string) => calls('run_command', { command });
  const first = following({ worker: [calls('write_file', { path: 'half.txt', content: 'x' }), { text: '' }] });
  const others = following({
    lead: [asks('middle'), { text: 'All is well.' }],
    middle: [asks('worker', 'First'), asks('worker', 'Second'), { text: 'Both are done.' }],
    worker: [run('exit 0'), run('exit 3'), run('node -v'), { text: 'The tests pass.' }],
  });
  const taskOf = ({ body }: Received) => body.messages.findLast(({ role }) => role === 'user')!.content;
  await user.addBackend({ tools: true, script: (request) => (taskOf(request) === 'First' ? first : others)(request) });
  if (process.platform === 'win32') await user.allowProgram('cmd');
  const { stdout, stderr } = await user.team(GO);
  expect(stdout).toBe('All is well.');
  expect(stderr.split('\n').slice(0, 3)).toEqual([
    expect.stringMatching(/^middle: A task failed in worker: .*empty.* Changed: half.txt.$/),
    'middle: worker: run_command failed, and did not succeed later: It exited with code 3.',
    'Changed by local and openai members: half.txt.',
  ]);
});

test('a worktree that cannot be made leaves the checkout alone, and only a stale holder of its branch is dropped', async () => {
  const user = newTeam(localTeam({ a: {} }, { after: ['echo a> vendor/notes.log'] }), {
    'vendor/x': '',
    '.gitignore': '*.log',
  });
  await user.commit();
  await user.addBackend({ tools: true });
  expect((await user.team(['-p', 'Go', '--trust', '-w', 'main'])).stderr).toContain('No worktree "main"');
  expect(user.read('vendor/notes.log')).toBeUndefined();

  const drive = tempFolder();
  for (const name of ['job', 'other']) await user.git('worktree', 'add', join(drive, name));
  rmSync(drive, { recursive: true });
  expect((await user.team([...GO, '-w', 'job'])).stderr).toMatch(/Kept the worktree .* vendor\/notes.log/);
  expect(await user.git('worktree', 'list')).toContain(join(drive, 'other'));
});

test('worktrees: one for each repository and name, removed only when they hold no work', async () => {
  const tools = { allowed_tools: ['Write', 'Bash'] };
  const user = newTeam(
    localTeam({
      lead: { connections: ['writer', 'committer', 'logger'], worktree: false },
      writer: { directory: 'app', ...tools },
      committer: { worktree: 'feature/x', ...tools },
      logger: { worktree: 'logs', ...tools },
      idle: { worktree: 'old', directory: ['.', '~'] },
    }),
    { 'app/a.txt': 'a', '.gitignore': '*.log' },
  );
  await user.commit();
  await user.git('branch', 'old');
  const commit = 'git -c user.name=t -c user.email=t@example.com commit --allow-empty -qm Work';
  const script = following({
    lead: [asks('writer'), asks('committer'), asks('logger')],
    writer: [calls('write_file', { path: 'b.txt', content: 'b' })],
    committer: [calls('run_command', { command: commit })],
    logger: [calls('write_file', { path: 'findings.log', content: 'b' })],
  });
  await user.addBackend({ tools: true, script });
  const { stderr } = await user.team([...GO, '-w']);

  const hash = createHash('sha256').update(user.project).digest('hex').slice(0, 8);
  const top = join(user.swarmHome, 'worktrees/s', `${basename(user.project)}-${hash}`);
  expect(readFileSync(join(top, 'worktree-s/app/b.txt'), 'utf8')).toContain('b');
  expect(await user.git('status', '--porcelain')).toBe('');
  expect(stderr).toMatch(
    /worktree-s: it has uncommitted changes[^]*x: it has unpushed commits[^]*logs: .* findings.log/,
  );
  expect(readdirSync(top)).toEqual(['feature', 'logs', 'worktree-s']);
  expect(await user.git('branch', '--format=%(refname:short)')).toBe('feature/x\nlogs\nmain\nold\nworktree-s');
  expect(user.json('s', 'session_metadata.json').worktree).toMatchObject({
    ...{ enabled: true, shared_name: 'worktree-s' },
    instance_configs: { lead: { skip: true }, committer: { skip: false, name: 'feature/x' } },
  });

  rmSync(join(top, 'logs/findings.log'));
  mkdirSync(join(user.swarmHome, 'run'), { recursive: true });
  symlinkSync(user.folderOf('gone'), join(user.swarmHome, 'run/gone'));
  expect((await user.team(['clean', '-d', '0'])).stdout).toBe('Removed 1 run link and 0 worktrees.');
  rmSync(user.folderOf('s'), { recursive: true });
  expect((await user.team(['clean', '-d', '0'])).stdout).toMatch(
    /0 run links and 1 worktree.\nKept .*unpushed.*\nKept .*uncommitted/,
  );
});

onLinux.for(['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGKILL', 'daemon'] as const)(
  'after %s no process is left, and restore goes on',
  async (blow) => {
    const members = { lead: { connections: ['worker'] }, worker: { allowed_tools: ['Bash', 'Write'] } };
    const user = newTeam(localTeam(members, { before: ['echo before >> ~/log'], after: ['echo after >> ~/log'] }));
    await user.commit();
    const worker = [
      calls('write_file', { path: 'work.txt', content: 'work' }),
      calls('run_command', { command: 'sleep 300 | cat' }),
    ];
    const backend = await user.addBackend({ tools: true, script: following({ lead: [asks('worker')], worker }) });
    const running = user.team([...GO, '-w', 'job']);
    await expect.poll(user.processes).toContain('sleep 300');
    if (blow === 'SIGINT')
      expect((await user.team(['ps'])).stdout).toMatch(
        /^SESSION_ID +SWARM_NAME +TOTAL_COST +UPTIME +DIRECTORY\ns +Crew/,
      );
    expect(existsSync(join(user.swarmHome, 'run/s/config.yml'))).toBe(true);
    const watching = blow === 'SIGTERM' || blow === 'daemon' ? user.team(['watch', 's']) : undefined;
    if (watching) await once(watching.stdout, 'data');

    if (blow === 'daemon') await user.killDaemon();
    else running.kill(blow);
    expect((await running).exitCode).toBe(blow === 'SIGKILL' ? undefined : 1);
    if (watching)
      expect(await watching).toMatchObject(
        blow === 'daemon' ? { exitCode: 1 } : { exitCode: 0, stdout: expect.stringMatching(/\] after: [^]*\] Ended$/) },
      );
    await expect.poll(() => user.run('teams.sessions', { running: true })).toEqual([]);
    await expect.poll(user.processes).toEqual([]);
    expect(existsSync(join(user.swarmHome, 'run/s'))).toBe(blow === 'daemon');

    backend.script = following({ lead: [asks('worker')], worker: [calls('read_file', { path: 'work.txt' })] });
    const from = backend.requests.length;
    const restored = await user.team(['restore', 's']);
    expect(restored.stdout, restored.stderr).toContain('lead says [worker says [1: work]');
    const [lead, below] = backend.requests.slice(from).map(({ body }) => JSON.stringify(body.messages));
    expect(lead).toMatch(/"Go".*was cut off.*You were interrupted/);
    expect(below).toMatch(/Wrote work.txt.*was cut off/);
    expect(readFileSync(join(user.userHome, 'log'), 'utf8')).toBe(blow === 'daemon' ? 'before\n' : 'before\nafter\n');
  },
);

test('without a prompt, each line of input is a task in one conversation', async () => {
  const user = newTeam(localTeam({ a: {} }));
  await user.addBackend({
    tools: true,
    script: ({ body, prompt }) => (prompt === 'fail' ? { status: 400 } : `${prompt} ${body.messages.length}`),
  });
  expect(await user.team(['-i', 'one'], { input: 'two\n\nthree\n' })).toMatchObject({
    exitCode: 0,
    stdout: 'one 2\ntwo 4\nthree 6',
  });
  expect((await user.team(GO.with(1, 'fail'))).exitCode).toBe(1);
  expect((await user.team(['restore', 's', '-i', 'instead'], { input: '' })).stdout).toMatch(/^instead \d$/);
});

onLinux('on a terminal it asks for trust, takes tasks, and ends at Ctrl-C', async () => {
  const user = newTeam(localTeam({ a: {} }, { after: ['touch ended # \u001b[2Khidden'] }));
  await user.addBackend({
    tools: true,
    script: ({ prompt }) => (prompt === 'Hello' ? 'Hello to you' : { hold: never }),
  });
  const { screen, type, ended } = user.onTerminal('');
  await expect.poll(screen).toMatch(/after: touch ended # \uFFFD\[2Khidden[^]*\[y\/N\]/);
  type('y\r');
  await expect.poll(screen).toContain('a> ');
  type('Hello\r');
  await expect.poll(screen).toMatch(/Hello to you[^]*a> /);
  type('Think\r\x03');
  expect((await ended()).exitCode).toBe(0);
  expect(user.read('ended')).toBe('');
});

test('a command that hangs is stopped, with or without background jobs', async () => {
  const jobs: Watched[] = [];
  const sleeping = `"${process.execPath}" -e "setTimeout(Date, 300000)"`;
  for (const command of [sleeping, `${sleeping} & wait`]) {
    const shell = {
      command,
      folder: tempFolder(),
      environment: { SystemRoot: process.env.SystemRoot ?? '' },
      seconds: 0.2,
    };
    const result = await runKeepingJobs(shell, new AbortController().signal, (job) => jobs.push(job));
    expect(result).toMatchObject({ passed: false, timedOut: true });
  }
  await Promise.all(jobs.map((job) => (job.stop(), job.exited)));
});

test('our old sessions expire, unless a worktree needs them', () => {
  const metadata = (homeswarm?: object) => JSON.stringify({ root_directory: '/p', homeswarm });
  const names = ['old', 'recent', 'needed', 'foreign'];
  const files = names.flatMap((name) => [
    [`sessions/p/${name}/session.log`, 'A prompt'],
    [`sessions/p/${name}/session_metadata.json`, metadata(name === 'foreign' ? undefined : {})],
  ]);
  const home = tempFolder({ ...Object.fromEntries(files), 'worktrees/needed/x': '' });
  for (const name of names) if (name !== 'recent') utimesSync(join(home, 'sessions/p', name, 'session.log'), 0, 0);
  expireSessions(home, 30, () => false);
  expect(readdirSync(join(home, 'sessions/p'))).toEqual(['foreign', 'needed', 'recent']);
});

test('an MCP client lists, runs, follows and cancels trusted teams, and no others', async () => {
  const file = localTeam({
    lead: { connections: ['helper'] },
    helper: { prompt: 'I am helper. ${HINT}', disalowed_tools: [] },
  });
  const user = newTeam(file);
  const held = gate();
  const script = following({ lead: [asks('helper')], helper: [{ text: 'Found', hold: held.opened }] });
  const backend = await user.addBackend({ tools: true, script });
  const tools = await user.connect(['--toolsets', 'teams', '--patience', '0.2']);
  expect(await tools.error('run_team', { team: 'claude-swarm.yml', prompt: 'Go' })).toContain('not a trusted team');
  const trusted = await user.team(['trust', '--yes'], { env: { ...user.env, HINT: 'From the shell' } });
  expect(trusted.stderr).toContain('Did you mean "disallowed_tools"?');
  expect(await tools.text('list_teams')).toBe(`Crew (${join(user.project, 'claude-swarm.yml')}): The lead`);

  const start = async () => (await tools.json('run_team', { team: 'crew', prompt: 'Go' })).id as string;
  const [id, cancelled] = await Promise.all([start(), start()]);
  await expect.poll(() => backend.requests.filter((each) => speakerOf(each) === 'helper').length).toBe(2);
  expect(await tools.text('team_status', { task_id: id, member: 'helper' })).toMatch(
    /^Crew: running, \$0.00\nlead \(local\): waiting, 1 task, \d+ tokens.*\n {2}helper \(local\): working.*\n\[task lead\] Help$/,
  );
  await tools.text('cancel_task', { task_id: cancelled });
  await expect.poll(() => backend.requests.filter(({ abandoned }) => abandoned).length).toBe(1);
  held.open();
  await expect.poll(() => tools.json('wait_task', { task_id: id })).toMatchObject({ result: 'lead says [Found]' });
  expect((await user.run('tasks.wait', { id })).notes[0]).toContain('disalowed_tools is not a known key');
  expect(backend.requests.at(-2)!.body.messages[0]!.content).toContain('From the shell');

  writeFileSync(join(user.project, 'claude-swarm.yml'), file.replace('swarm:', 'swarm:\n  before: [touch ran]'));
  expect(await tools.error('run_team', { team: 'Crew', prompt: 'Go' })).toContain(
    'has changed since the user trusted it',
  );
  await user.team(['untrust']);
  expect(await tools.text('list_teams')).toContain('No team is trusted');
});

test('tasks that begin a conversation run side by side, and those that continue one take turns', async () => {
  const user = newTeam(localTeam({ lead: { connections: ['helper'] }, helper: {} }));
  const together = gate();
  const backend = await user.addBackend({
    tools: true,
    async script({ body, prompt }) {
      if (prompt === 'new' && backend.running === 2) together.open();
      await (prompt === 'new' ? together.opened : sleep(30));
      return `${body.messages.length}`;
    },
  });
  const ready = gate();
  const source = { file: join(user.project, 'claude-swarm.yml'), root: user.project, environment: user.env };
  const session = user.run(
    'teams.start',
    { ...source, id: 's' },
    { onUpdate: ({ type }) => type === 'ready' && ready.open() },
  );
  await ready.opened;
  const address = { id: 's', member: 'helper', callerId: user.json('s', 'lead.mcp.json').instance_id };
  const twice = (prompt: string) =>
    Promise.all(
      [1, 2].map(async () => (await user.run('teams.ask', { ...address, prompt, newSession: prompt === 'new' })).text),
    );
  expect((await twice('more')).sort()).toEqual(['2', '4']);
  expect(await twice('new')).toEqual(['2', '2']);
  await user.run('teams.stop', { id: 's' });
  expect(await session).toMatchObject({ session: { status: 'ended', members: [{ calls: 0 }, { calls: 4 }] } });
});

test.skipIf(lacks('llamaServer'))(
  'a real llama-server holds a member without tool support to valid calls',
  async () => {
    const user = newTeam(
      localTeam({
        a: { connections: ['b'], max_turns: 1, disallowed_tools: ['Read', 'Glob', 'Grep'] },
        b: { max_turns: 1 },
      }),
    );
    await user.run('hosts.add', {
      name: 'real',
      url: await realLlamaServer(['--model', tinyModel(), '--ctx-size', '2048', '--parallel', '1']),
    });
    // Random weights cannot finish, and that must not pass for an answer.
    expect(await user.team(GO)).toMatchObject({ exitCode: 1, stdout: '' });
    expect((await user.run('teams.session', { id: 's' })).members[0]).toMatchObject({
      status: 'failed',
      promptTokens: expect.toSatisfy((count: number) => count > 100),
    });
  },
);
