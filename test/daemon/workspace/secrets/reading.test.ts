import { generateKeyPairSync } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSource } from '../../../../electron/daemon/workspace/reading/inputs.ts';
import { MASK } from '../../../../electron/daemon/workspace/secrets/masks.ts';
import { replacing } from '../../../support/edit-model.mjs';
import { madeUp, storedIn, TOKENS } from '../../../support/secrets.ts';
import { swarmWithBackend } from '../../../support/swarm.ts';
import { tempFolder } from '../../../support/temp.ts';
import { agent, calling, FILESYSTEM_SERVER, type Call } from '../../tool-servers/support.ts';

const echo = ({ prompt }: { prompt: string }) => prompt;
const PASSWORD = 'hunter22';
const CONFIG = `database:\n  host: db.internal\n  password: ${PASSWORD}\n  port: 5432\n`;
const SECRETS = { 'config.yml': CONFIG, 'deploy.js': `const github = connect('${TOKENS.GitHub}');\n` };

type Swarm = Awaited<ReturnType<typeof swarmWithBackend>>;

function expectNoLeak({ backend, home }: Swarm, results: unknown, secrets = [PASSWORD, TOKENS.GitHub]) {
  const places = {
    host: JSON.stringify(backend.requests.map(({ body }) => body)),
    result: JSON.stringify(results),
    disk: storedIn(home),
  };
  const leaks = Object.entries(places).flatMap(([place, text]) =>
    secrets.filter((secret) => text.includes(secret)).map((secret) => `${secret} in ${place}`),
  );
  expect(leaks).toEqual([]);
}

test('"." sends and stores no file that holds keys, nor one that any of Git\'s sources ignores', async () => {
  const names = [
    ...['.mcp.json', '.dev.vars', '.env-production', 'serviceAccountKey.json', 'kubeconfig'],
    ...['terraform.tfstate.backup', 'id_rsa_deploy', 'excluded.txt', 'src/mine.private'],
  ];
  const files = Object.fromEntries(names.map((name) => [name, `the content of ${name}`]));
  const open = { '.git/info/exclude': 'excluded.txt\n', 'README.md': 'All may read this content.' };
  const swarm = await swarmWithBackend({ script: echo, files: { ...files, ...open } });
  writeFileSync(join(swarm.userHome, 'ignored'), '*.private\n');
  writeFileSync(join(swarm.userHome, '.gitconfig'), '[core]\n\texcludesFile = ~/ignored\n');

  const sent = await swarm.call('delegate_task', { prompt: 'Q', files: ['.'] });
  const found = await swarm.call('ask_files', { question: 'content', mode: 'find', files: ['.'] });
  for (const { text, notes } of [sent, found]) {
    expect(text).toContain('All may read');
    expect(notes).toMatch(/Skipped 9 files: 7 secret-looking .* 2 ignored/);
  }
  expectNoLeak(swarm, [sent, found], Object.values(files));
});

test('secrets in ordinary files are masked for every reader of a folder, and shown when the file is named', async () => {
  const swarm = await swarmWithBackend({ script: echo, files: SECRETS, args: ['--toolsets', 'all'] });
  const results = [
    await swarm.call('delegate_task', { prompt: 'Q', files: ['.'] }),
    await swarm.call('ask_files', { question: 'password github', mode: 'find', files: ['*'] }),
  ];
  swarm.backend.script = () => '{"findings": []}';
  results.push(await swarm.call('chunked_analysis', { target: '.', question: 'Is it sound?' }));
  for (const result of results)
    expect(JSON.stringify(result)).toContain(`masked as ${MASK} in config.yml, deploy.js. Name a file in full`);
  expect(results[0]!.text).toContain(CONFIG.replace(PASSWORD, MASK));
  expectNoLeak(swarm, results);

  const named = await swarm.call('ask_files', { question: 'password', mode: 'find', files: ['.', 'config.yml'] });
  expect(named.text).toContain(PASSWORD);
});

test('an edit of a glob shows the model masks, and keeps the secrets in the files', async () => {
  const swarm = await swarmWithBackend({ script: replacing('github', 'hub'), files: SECRETS });
  const result = await swarm.text('edit_files', { instruction: 'Rename github to hub.', files: ['*.js'] });
  expect(readFileSync(join(swarm.project, 'deploy.js'), 'utf8')).toBe(`const hub = connect('${TOKENS.GitHub}');\n`);
  expect(result).toContain(MASK);
  expectNoLeak(swarm, result);
});

test('a survey of a folder masks the files that it picks by itself', async () => {
  const files = { 'README.md': CONFIG, 'package.json': `{"scripts": {"deploy": "ship ${TOKENS.GitHub}"}}` };
  const swarm = await swarmWithBackend({ script: () => '{"findings": []}', files });
  const result = await swarm.call('recon_swarm', { target_path: '.', deep: true, synthesize: false });
  expect(JSON.stringify(result)).toContain(`masked as ${MASK} in README.md, package.json`);
  expectNoLeak(swarm, result);
});

test('a reply with a mask is not written to output_path', async () => {
  const swarm = await swarmWithBackend({ script: () => CONFIG.replace(PASSWORD, MASK), files: SECRETS });
  for (const output_path of ['config.yml', 'copy.yml']) {
    const refusal = await swarm.error('delegate_task', { prompt: 'Tidy it.', files: ['*.yml'], output_path });
    expect(refusal).toContain(`${output_path} was not written, because the reply has ${MASK}`);
  }
  expect(readFileSync(join(swarm.project, 'config.yml'), 'utf8')).toBe(CONFIG);
  expect(existsSync(join(swarm.project, 'copy.yml'))).toBe(false);
});

test('an agent sees masks through every tool, edits beside them and writes none', async () => {
  const swarm = await swarmWithBackend({ tools: true, context: 65_536, files: SECRETS });
  await swarm.run('grants.add', { kind: 'run', value: 'git diff' });
  const reads: Call[] = [
    ['read_file', { path: 'config.yml' }],
    ['search', { pattern: 'password|github', glob: '*' }],
    ['search', { pattern: 'the database password', glob: 'config.yml' }],
    ['run_program', { command: 'git diff --no-index config.yml deploy.js' }],
  ];
  const writes: Call[] = [
    ['write_file', { path: 'config.yml', content: CONFIG.replace(PASSWORD, MASK) }],
    ['edit_file', { path: 'config.yml', find: 'port: 5432', replace: 'port: 6432' }],
  ];
  const task = await agent(swarm, [...reads, ...writes], { prompt: 'Change the port beside the database password.' });
  const steps = task.transcript!;
  for (const { result } of steps.slice(0, reads.length)) expect(result).toContain(`password: ${MASK}`);
  expect(steps.at(-2)).toMatchObject({ isError: true, result: expect.stringContaining('nothing was done') });
  expect(readFileSync(join(swarm.project, 'config.yml'), 'utf8')).toBe(CONFIG.replace('5432', '6432'));
  expect(task.changes![0]!.diff).toContain(`password: ${MASK}`);
  expect(task.notes.join()).toContain('`homeswarm allow file PATH`');
  // The original is stored for undo, and then the change for another apply.
  await swarm.text('undo_task', { task_id: task.id });
  expect(readFileSync(join(swarm.project, 'config.yml'), 'utf8')).toBe(CONFIG);
  expectNoLeak(swarm, task);

  await swarm.run('grants.add', { kind: 'file', value: join(swarm.project, 'config.yml') });
  expect((await agent(swarm, reads.slice(0, 1))).transcript![0]!.result).toContain(PASSWORD);
});

test("a tool server's files and a colony's are masked too, and the server is given no mask to write", async () => {
  const swarm = await swarmWithBackend({ tools: true, context: 65_536, files: SECRETS });
  const path = join(swarm.project, 'config.yml');
  await swarm.cli(['servers', 'add', 'disk', '--', process.execPath, FILESYSTEM_SERVER, swarm.project], {
    reject: true,
  });
  const calls: Call[] = [
    ['disk__read_text_file', { path }],
    ['disk__write_file', { path, content: `password: ${MASK}` }],
  ];
  const task = await agent(swarm, calls, { mcp_servers: ['disk'] });
  expect(task.transcript!.map(({ result }) => result)).toEqual([
    CONFIG.replace(PASSWORD, MASK),
    expect.stringContaining('nothing was done'),
  ]);
  expect(readFileSync(path, 'utf8')).toBe(CONFIG);

  swarm.backend.script = calling([['read_file', { path: 'deploy.js' }]]);
  const colony = await swarm.call('worker_task', { task: 'Read deploy.js.' });
  expect(JSON.stringify(colony)).toContain(`masked as ${MASK}`);
  expectNoLeak(swarm, [task, colony]);
});

async function shown(name: string, content: string, lines?: [number, number]) {
  const path = join(tempFolder({ [name]: content }), name);
  const { passages } = await readSource({ path, label: name, size: content.length, lines });
  return passages.map(({ text }) => text).join('\n');
}

test('a range that starts inside a private key shows none of it', async () => {
  const key = generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export({ type: 'pkcs8', format: 'pem' });
  // A plus at the start of a line may be a diff's sign, so it stays.
  expect((await shown('notes.md', key.toString(), [4, 5])).replace(/^\+/gm, '')).toBe(`${MASK}\n${MASK}`);
});

test("a table's column of secrets is masked, and its other cells are kept", async () => {
  const table = `user,password,api_key\nann,${PASSWORD},${madeUp(24)}\nbob,,`;
  expect(await shown('users.csv', table)).toBe(`user,password,api_key\nann,${MASK},${MASK}\nbob,,`);
});
