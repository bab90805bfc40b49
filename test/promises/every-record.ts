import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect } from 'vitest';
import type { CommandName } from '../../electron/api/commands.ts';
import { named, share } from '../daemon/features/fleet/support.ts';
import { localTeam } from '../daemon/features/teams/support.ts';
import { planned } from '../support/edit-model.mjs';
import { never, type Script } from '../support/scripted-backend.ts';
import { newSwarm } from '../support/swarm.ts';

export const API_KEY = 'the-key-of-the-host';
export const FILES = {
  'notes.md': 'The port is 8090.\n',
  'a.js': 'export const oldName = 1;\n',
  'b.js': 'oldName();\n',
};
const CONVERSATION = 'a-stream-conversation';
const TEXT = 'Zoë 測試 😀 \0 "quoted"\r\n';

/** Answers every kind of task. With `holding`, a prompt that says "slowly" is never finished. */
export const modelOf =
  (holding: boolean): Script =>
  ({ body, prompt }) => {
    const whole = JSON.stringify(body);
    const results = body.messages.filter(({ role }) => role === 'tool');
    if (body.tools && results.length === 0)
      return { toolCalls: [{ name: 'read_file', arguments: '{"path":"notes.md"}' }] };
    if (whole.includes('slowly')) return { text: `Resumed with ${results.length}.`, hold: holding ? never : undefined };
    if (prompt.includes('break off')) return { text: 'Half an', finish: 'length' };
    if (whole.includes('"words"')) return '{"kind":"fact","words":[]}';
    if (whole.includes('"verdict"')) return '{"verdict":"stated"}';
    if (whole.includes('"stated"')) return '{"answer":"8090","stated":true,"quote":""}';
    return planned(body, { kind: 'rename', names: [{ old: 'oldName', new: 'newName' }] }) ?? 'An answer.';
  };

type Reading = [command: CommandName, input: object, only?: string[]];

/** Uses a daemon until it holds every kind of record. Returns the commands that read them back. */
export async function makeEveryRecord() {
  const swarm = newSwarm(FILES);
  const { run, project } = swarm;
  await run('settings.set', { changes: { keepTaskDays: 3650, defaultBackend: 'box/model' } });
  const backend = await swarm.addBackend({ script: modelOf(true), tools: true, apiKey: API_KEY });
  const finished = async (started: Promise<{ id: string }>, status = 'completed') => {
    const task = await run('tasks.wait', { id: (await started).id });
    expect(task.status, task.error?.message).toBe(status);
    return task.id;
  };

  await finished(run('spawn_task', { prompt: TEXT, output_path: 'new/answer.txt' }));
  await finished(run('spawn_task', { prompt: 'Now break off.', max_tokens: 9 }), 'failed');
  await finished(run('compact_context', { text: 'A long story. '.repeat(200), target_tokens: 50 }));
  await finished(run('ask_files', { question: 'Which port?', files: ['notes.md'] }));
  await finished(run('spawn_agent_task', { prompt: 'Look around.' }));
  const instruction = 'Rename oldName to newName.';
  const written = await finished(run('edit_files', { instruction, files: ['a.js'] }));
  const proposed = await finished(run('edit_files', { instruction, files: ['b.js'], apply: false }));
  const session = await run('create_session', { system_prompt: 'Be brief.' });
  await finished(run('send_message', { session_id: session, message: TEXT }));
  await run('scratch_set', { key: 'awkward', value: TEXT });
  await run('reads.count', { key: 'a-read', project, spent: 2000, alone: 9000 });
  await run('tools.listed', { text: 'A list of tools.' });

  const lent = join(swarm.userHome, 'lent.txt');
  await run('grants.add', { kind: 'write', value: lent });
  await run('grants.add', { kind: 'read', value: lent, client: 'cursor' });
  await finished(run('spawn_task', { prompt: 'Say something.', output_path: lent }));
  await run('grants.add', { kind: 'run', value: 'npm test' });
  await run('grants.add', { kind: 'fetch', value: 'docs.test' });
  await run('register_downstream_mcp_server', { name: 'wished', command: 'a-tool-server', args: ['--flag'] }).catch(
    () => {},
  );
  await run('grants.add', { kind: 'server', value: 'a-tool-server --flag' });
  await run('register_downstream_mcp_server', { name: 'wished', command: 'a-tool-server', args: ['--flag'] }).catch(
    () => {},
  );

  await run('spawn_colony', { colony_type: 'fast' });
  await finished(run('quick_swarm', { tasks: ['Say something.'] }));

  const team = { file: join(project, 'claude-swarm.yml'), root: project, environment: {} };
  writeFileSync(team.file, localTeam({ lead: {} }));
  await run('teams.trust', team);
  await finished(run('run_team', { team: 'Crew', prompt: 'Say something.' }));

  const setup = { servers: [], serversOptional: true, systemPrompt: 'Be brief.', maxSteps: 2 };
  await run('stream.answer', { setup, conversation: CONVERSATION, prompt: 'Hello.', useTools: false });
  const oldStore = join(project, 'scratch.db');
  writeFileSync(oldStore, gunzipSync(readFileSync('test/fixtures/local-swarm-mcp/scratch.db.gz')));
  const dropIn = await swarm.connect(['-store-path', oldStore], { command: ['as', 'local-swarm-mcp'] });
  await dropIn.text('scratch_list');

  const [desk, other] = [await share(swarm, 'desk'), await share(await named('laptop'), 'laptop')];
  await Promise.all([desk.pairWith(other), other.pairWith(desk)]);
  await run('sharing.set', { on: false });

  const cancelled = (await run('spawn_task', { prompt: 'Think slowly, in vain.' })).id;
  await run('cancel_task', { task_id: cancelled });
  const { tasks } = await run('tasks.list', {});
  const unfinished = [
    (await run('spawn_task', { prompt: 'Think slowly.' })).id,
    (await run('spawn_agent_task', { prompt: 'Read slowly.' })).id,
  ];
  await expect.poll(() => backend.requests.at(-1)!.body.messages.at(-1)!.role).toBe('tool');

  const readings: Reading[] = [
    ...tasks.flatMap(({ id }): Reading[] => [
      ['task_status', { task_id: id }],
      ['tasks.input', { id }],
    ]),
    ['session_history', { session_id: session }],
    ['stream.history', { conversation: CONVERSATION }],
    ['scratch_get', { key: 'awkward' }],
    ['scratch_list', {}],
    ['settings.get', {}, ['keepTaskDays', 'defaultBackend']],
    ['hosts.list', {}, ['name', 'url', 'source']],
    ['grants.list', {}],
    ['grants.audit', {}],
    ['servers.list', {}, ['name', 'source', 'command', 'args']],
    ['sharing.status', {}, ['on', 'name', 'peers', 'pairedAt']],
    ['list_teams', {}, ['file', 'name']],
    ['colonies.list', {}, ['colonies', 'id', 'type']],
  ];
  const places = { project, userHome: swarm.userHome, box: backend.url, laptop: other.url };
  return { swarm, readings, places, tasks: { written, proposed, unfinished } };
}
