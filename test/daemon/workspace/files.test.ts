import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, statSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { describe, expect, test } from 'vitest';
import { canBeProject, looksSecret, whyNeverWritten } from '../../../electron/daemon/workspace/grants/rules.ts';
import { newSwarm, swarmWithBackend } from '../../support/swarm.ts';
import { tempFolder } from '../../support/temp.ts';

const onWindows = process.platform === 'win32';
const echo = ({ prompt }: { prompt: string }) => prompt;
const pathsIn = (prompt: string) => [...prompt.matchAll(/<file path="(.+?)"/g)].map((match) => match[1]);

describe('files', () => {
  test('paths, ranges, folders, scratch values and results reach the model', async () => {
    const files = {
      'a b/é.txt': 'one\ntwo\nthree\nfour\n',
      'app/[id]/page.ts': 'page',
      'app/[id]/more.ts': 'more',
      'empty.txt': '',
    };
    const { text, json } = await swarmWithBackend({ files, script: echo });
    const sent = (...references: string[]) => text('delegate_task', { prompt: 'Q', files: references });
    expect(await sent('a b/é.txt:2-3')).toBe('<file path="a b/é.txt" from_line="2">\ntwo\nthree\n</file>\n\nQ');
    expect(await sent('a b/é.txt:4-99')).toContain('>\nfour\n<');
    expect(pathsIn(await sent('app/[id]/page.ts', 'empty.txt', './empty.txt'))).toEqual([
      'app/[id]/page.ts',
      'empty.txt',
    ]);
    for (const reference of ['app', 'app/[id]/*.ts', '**/{page,more}.ts']) {
      expect(pathsIn(await sent(reference))).toEqual(['app/[id]/more.ts', 'app/[id]/page.ts']);
    }
    await text('scratch_set', { key: 'note', value: 'from scratch' });
    const task_id = await text('spawn_task', { prompt: 'from a task' });
    await json('wait_task', { task_id });
    expect(await sent('scratch:note', `task:${task_id}`)).toMatch(/from scratch[^]*from a task/);
  });

  test('a BOM, CRLF, UTF-16 and gzip change nothing', async () => {
    const wide = Buffer.from('\uFEFFa\r\nb\r\n', 'utf16le');
    const files = {
      'clean.txt': 'a\nb\n',
      'saved.txt': '\uFEFFa\r\nb\r\n',
      'wide.txt': wide,
      'packed.txt.gz': gzipSync(wide),
    };
    const { text } = await swarmWithBackend({ files, script: echo });
    const sent = async (name: string) => (await text('delegate_task', { prompt: 'Q', files: name })).replace(name, '');
    for (const name of Object.keys(files)) expect(await sent(name)).toBe('<file path="">\na\nb\n</file>\n\nQ');
  });

  test('a glob skips ignored, binary and secret-looking files, and says so', async () => {
    const files = {
      '.gitignore': '\uFEFFbuilt/\r\n',
      'src/a.ts': 'a',
      'built/a.js': 'b',
      'src/built/b.js': 'b',
      'src/.env': 'KEY=1',
      'src/logo.png': Buffer.from([137, 0, 0]),
      '.git/config': 'c',
    };
    const { call, error } = await swarmWithBackend({ files, script: echo });
    const { text, notes } = await call('delegate_task', { prompt: 'Q', files: ['src/**'] });
    expect(pathsIn(text)).toEqual(['src/a.ts']);
    expect(notes).toBe(
      'Skipped 3 files: 1 secret-looking (src/.env), 1 ignored (src/built/b.js), 1 binary (src/logo.png).',
    );
    expect(await error('delegate_task', { prompt: 'Q', files: ['**/.env'] })).toMatch(
      /no file that can be read.*src\/.env looks/,
    );
  });

  test('a folder that is named is read, whatever Git ignores in it', async () => {
    const files = {
      '.gitignore': '*.log\nout/\ncache/*\nlocal.json\n',
      'logs/.gitkeep': '',
      'logs/app.log': 'a',
      'logs/notes.txt': 'n',
      'out/deep/a.js': 'a',
      'cache/README.md': 'r',
      'cache/1/a.json': 'a',
      'config/base.json': 'b',
      'config/local.json': 'l',
    };
    const { text, error } = await swarmWithBackend({ files, script: echo });
    const sent = (reference: string) => text('delegate_task', { prompt: 'Q', files: [reference] });
    for (const glob of ['**/*.js', 'config/l*.json'])
      expect(await error('delegate_task', { prompt: 'Q', files: [glob] })).toContain('is ignored by Git');
    expect(await error('edit_files', { instruction: 'Q', files: ['out'] })).toContain('is ignored by Git');
    expect(pathsIn(await sent('logs'))).toEqual(['logs/.gitkeep', 'logs/app.log', 'logs/notes.txt']);
    expect(pathsIn(await sent('**/*.log'))).toEqual(['logs/app.log']);
    expect(pathsIn(await sent('out'))).toEqual(['out/deep/a.js']);
    expect(pathsIn(await sent('cache'))).toContain('cache/1/a.json');
    expect(pathsIn(await sent('.'))).toEqual(['.gitignore', 'config/base.json', 'logs/.gitkeep', 'logs/notes.txt']);
    // Beside files that are checked in, one that is ignored may be private.
    expect(await sent('config')).toMatch(
      /^NOT READ: config\/local.json is ignored by Git.*\n\n<file path="config\/base.json">\nb\n<\/file>\n\nQ$/,
    );
  });

  test('an exclusion narrows folders and globs, and never widens the input', async () => {
    const files = { 'src/a.js': 'a', 'src/a.test.js': 'a', 'src/deep/notes.md': 'n', 'other.js': 'o' };
    const { text, error, project } = await swarmWithBackend({ files, script: echo });
    const matched = async (...files: string[]) => pathsIn(await text('delegate_task', { prompt: 'Q', files }));
    expect(await matched('src/*.js', '!**/*.test.js')).toEqual(['src/a.js']);
    expect(await matched('!*.test.js', '!src/deep/', 'src')).toEqual(['src/a.js']);
    for (const exclusion of ['!/src', '!SRC', `!${join(project, 'src')}`])
      expect(await matched('.', exclusion)).toEqual(['other.js']);
    expect(await matched('.', '!./src', 'src/a.js')).toEqual(['other.js', 'src/a.js']);
    for (const glob of ['src/!(*.test).js', 'src/**/!(*.test).js']) expect(await matched(glob)).toEqual(['src/a.js']);
    expect(await error('delegate_task', { prompt: 'Q', files: ['!*.md'] })).toContain('only leaves files out');
  });

  test('addresses, brackets and look-alike characters are taken as the caller means them', async () => {
    const files = {
      'a b/one.ts': '1\n2\n3\n',
      'app/[id]/page.tsx': 'p',
      'app/i/page.tsx': 'i',
      'app.log.1': 'l',
      'Notes 9.41.00\u202FAM – it’s.txt': 's',
      'two/a\u00A0b.txt': '1',
      'two/a\u202Fb.txt': '2',
    };
    const { text, error, project } = await swarmWithBackend({ files, script: echo });
    const sent = (reference: string) => text('delegate_task', { prompt: 'Q', files: [reference] });
    const address = pathToFileURL(join(project, 'a b/one.ts')).href;
    for (const reference of [`${address}:2`, `${address}#L2-L2`, 'a b/one.ts:2:7', 'A B/one.ts#L2'])
      expect(await sent(reference)).toBe('<file path="a b/one.ts" from_line="2">\n2\n</file>\n\nQ');
    for (const glob of ['**/[id]/page.tsx', '**/[id]/*.[jt]sx'])
      expect(pathsIn(await sent(glob))).toEqual(['app/[id]/page.tsx']);
    expect(pathsIn(await sent('app.log.[12]'))).toEqual(['app.log.1']);
    expect(await sent("Notes 9.41.00 AM - it's.txt")).toContain('\ns\n');
    const missed = (reference: string) => error('delegate_task', { prompt: 'Q', files: [reference] });
    expect(await missed('two/a b.txt')).toMatch(/There is no file.*Nearest: two\/a.b.txt, two\/a.b.txt$/);
    expect(await missed('src/one.js:3')).toMatch(/Nearest: a b\/one.ts$/);
  });

  test('parentheses after a wildcard are part of a name, unless they offer a choice', async () => {
    const files = { 'app/(auth)/a.ts': 'a', 'app/auth/b.ts': 'b', 'd/report (1).txt': 'r', 'd/report 1.txt': 'r' };
    const { text } = await swarmWithBackend({ files, script: echo });
    const matched = async (glob: string) => pathsIn(await text('delegate_task', { prompt: 'Q', files: [glob] }));
    expect(await matched('**/(auth)/**')).toEqual(['app/(auth)/a.ts']);
    expect(await matched('{app,lib}/(auth)/*')).toEqual(['app/(auth)/a.ts']);
    expect(await matched('**/report (1).txt')).toEqual(['d/report (1).txt']);
    expect(await matched('**/(a|b).ts')).toEqual(['app/(auth)/a.ts', 'app/auth/b.ts']);
  });

  test('a glob finds an accented name however the accent is stored', async () => {
    const files = { 'a/re\u0301sume\u0301.txt': 'apart', 'b/r\u00e9sum\u00e9.txt': 'joined' };
    const { text } = await swarmWithBackend({ files, script: echo });
    expect(pathsIn(await text('delegate_task', { prompt: 'Q', files: ['**/résumé.*'] }))).toEqual(Object.keys(files));
  });

  test('what was not read is named before the answer, but never spoils JSON', async () => {
    const files = {
      'latin.txt': Buffer.from('5£ café', 'latin1'),
      'old.zip': Buffer.of(80, 75, 0),
      'a.log': 'a',
      'a.log.1': 'b',
    };
    const { call, text, json, error, backend } = await swarmWithBackend({ files, script: () => 'Five.' });
    const input = { prompt: 'Q', files: ['*.{txt,zip}'] };
    const unread =
      'NOT READ: old.zip is binary, not text.\nNOT READ: latin.txt has characters that are not UTF-8 in line 1. Save it as UTF-8.';
    expect(await text('delegate_task', input)).toBe(`${unread}\n\nFive.`);
    expect(await json('wait_task', { task_id: await text('spawn_task', input) })).toMatchObject({
      not_read: unread,
      result: 'Five.',
    });
    expect(await error('delegate_task', { prompt: 'Q', files: ['old.zip'] })).toContain('old.zip is binary');
    expect((await call('delegate_task', { prompt: 'Q', files: ['a.log'] })).notes).toMatch(/Older parts.*a.log.1/);
    backend.script = () => '{"n":5}';
    expect(await call('delegate_task', { ...input, schema: { type: 'object' } })).toMatchObject({
      text: '{"n":5}',
      notes: unread,
    });
  });

  test('a folder gives all that can be read, and names the rest', async () => {
    const files = {
      'd/A.TXT': 'a',
      'd/app.log.1.gz': gzipSync('\u001B[31mERROR\u001B[0m disk'),
      'd/wide.log': Buffer.from('\uFEFFwide', 'utf16le'),
      'd/~$report.docx': 'lock',
      'd/bad.docx': 'no zip',
      'other/b.txt': 'b',
      'shots/.gitkeep': '',
      'shots/a.bin': Buffer.of(1, 0),
    };
    const { text, error, project } = await swarmWithBackend({ files, script: echo });
    symlinkSync(join(project, 'other'), join(project, 'd/more'), 'junction');
    const sent = (reference: string) => text('delegate_task', { prompt: 'Q', files: [reference] });
    expect(await sent('d')).toMatch(
      /^NOT READ: d\/more is a link.*\nNOT READ: d\/bad.docx.*\n\n[^]*\nERROR disk\n[^]*\nwide\n/,
    );
    expect(await sent('d/**/*.txt')).toMatch(/^NOT READ: d\/more is a link.*\n\n<file path="d\/A.TXT">/);
    expect(pathsIn(await sent('{other,none}'))).toEqual(['other/b.txt']);
    expect(await error('delegate_task', { prompt: 'Q', files: ['shots'] })).toMatch(/^Nothing could be read.*a.bin/);
  });

  test('a range of a file that is too large to hold is read', async () => {
    const { text, project } = await swarmWithBackend({ files: { 'big.log': 'one\ntwo\nthree\n' }, script: echo });
    truncateSync(join(project, 'big.log'), 2 ** 32);
    expect(await text('delegate_task', { prompt: 'Q', files: ['big.log:2-3'] })).toContain('>\ntwo\nthree\n<');
  });

  test('what cannot be read is an error that names it', async () => {
    const { error, project, backend } = await swarmWithBackend({ files: { 'a.txt': 'one\n', 'huge.log': '' } });
    truncateSync(join(project, 'huge.log'), 2 ** 31);
    const refusal = (reference: string) => error('delegate_task', { prompt: 'Q', files: ['a.txt', reference] });
    expect(await refusal('b.txt')).toContain('There is no file "b.txt"');
    expect(await refusal('*.md')).toContain('matches no file');
    expect(await refusal('a.txt:5-9')).toContain('has 1 line');
    expect(await refusal('a.txt:9-5')).toContain('not a range');
    expect(await refusal('scratch:none')).toContain('no value stored');
    expect(await refusal('huge.log')).toContain('Nothing was cut');
    if (!onWindows) {
      execFileSync('mkfifo', [join(project, 'pipe')]);
      expect(await refusal('pipe')).toContain('not a regular file');
    }
    expect(backend.requests).toEqual([]);
  });
});

describe('the workspace', () => {
  test('a path or link that leads out is refused with the line that would allow it', async () => {
    const outside = tempFolder({ 'private.txt': 'private' });
    const { call, text, error, run, cli, project, home, backend } = await swarmWithBackend({
      files: { 'a.txt': 'a' },
      script: echo,
    });
    symlinkSync(outside, join(project, 'door'), 'junction');
    symlinkSync(join(outside, 'private.txt'), join(project, 'link.txt'));
    const absolute = join(outside, 'private.txt');
    for (const path of [
      absolute,
      `../${outside.split(/[/\\]/).at(-1)}/private.txt`,
      'link.txt',
      'door/private.txt',
      'door/*',
      'door/new.txt',
    ]) {
      expect(await error('delegate_task', { prompt: 'Q', files: [path] })).toMatch(
        /outside the workspace.*homeswarm allow read /,
      );
    }
    for (const output_path of ['link.txt', 'door/new.txt', '../new.txt']) {
      expect(await error('delegate_task', { prompt: 'Q', output_path })).toContain('outside the workspace');
    }
    expect(await error('delegate_task', { prompt: 'Q', files: ['*/../../*/private.txt'] })).toContain(
      'leaves its folder',
    );
    expect(backend.requests).toEqual([]);
    expect(await call('delegate_task', { prompt: 'Q', files: ['*.txt'] })).toMatchObject({
      text: expect.stringMatching(/^NOT READ: link.txt is a link that leads out/),
    });
    expect(await run('grants.requests', {})).toContainEqual(
      expect.objectContaining({ value: outside, client: 'test' }),
    );

    await cli(['allow', 'folder', outside], { reject: true });
    expect(await text('delegate_task', { prompt: 'Q', files: ['link.txt'] })).toContain('private\n');
    await cli(['allow', 'revoke', 'folder', outside], { reject: true });
    await error('delegate_task', { prompt: 'Q', files: ['link.txt'] });

    await cli(['allow', 'folder', join(home, '..'), '--yes'], { reject: true });
    expect(await error('delegate_task', { prompt: 'Q', files: [join(home, 'daemon.json')] })).toContain(
      "Homeswarm's own folder",
    );
  });

  test('comes from roots, variables, --workspace or the launch folder, but never from the home folder', async () => {
    const { connect, userHome, project } = newSwarm();
    const [root, named, chosen] = [tempFolder(), tempFolder(), tempFolder()];
    const workspaceOf = async (...given: Parameters<typeof connect>) =>
      /^Workspace: (.*)/.exec((await (await connect(...given)).call('health_check')).notes)![1];
    const clientWithRoots = (answer: () => { roots: { uri: string }[] }) => {
      const client = new Client({ name: 'test', version: '1' }, { capabilities: { roots: {} } });
      client.setRequestHandler(ListRootsRequestSchema, answer);
      return client;
    };
    const failing = () => {
      throw new Error('no roots');
    };
    expect(
      await workspaceOf([], { client: clientWithRoots(() => ({ roots: [{ uri: pathToFileURL(root).href }] })) }),
    ).toBe(root);
    expect(
      await workspaceOf([], { client: clientWithRoots(failing), env: { WORKSPACE_FOLDER_PATHS: `${root},${named}` } }),
    ).toBe(`${root}, ${named}`);
    expect(await workspaceOf([], { env: { CLAUDE_PROJECT_DIR: named } })).toBe(named);
    expect(await workspaceOf(['--workspace', chosen])).toBe(`${chosen}, ${project}`);
    expect(await workspaceOf([], { cwd: userHome })).toMatch(/^none.*allow folder/);
  });

  test.for([
    [
      'linux',
      '/home/u',
      [
        '/',
        '/home',
        '/home/u',
        '/etc',
        '/usr/bin',
        '/tmp',
        '/usr/share/code',
        '/home/u/.config',
        '/tmp/.mount_Cursor1/usr',
      ],
      ['/home/u/src', '/opt/shop', '/usr/src/app', '/tmp/try', '/home/u/.config/nvim'],
    ],
    [
      'darwin',
      '/Users/u',
      [
        '/',
        '/Users/u',
        '/private/tmp',
        '/Applications/Claude.app/Contents',
        '/Users/u/Library/Application Support/Claude',
      ],
      ['/Users/u/Code', '/Users/u/Code/my.app', '/Volumes/Work/x', '/Users/u/Library/CloudStorage/Box/x'],
    ],
    [
      'win32',
      'C:\\Users\\u',
      [
        'C:\\',
        'D:\\',
        'c:\\users\\U',
        'C:\\WINDOWS\\system32',
        'C:\\Program Files\\Cursor',
        'C:\\Users\\u\\AppData\\Local\\AnthropicClaude\\app-1',
      ],
      ['C:\\Users\\u\\src', 'D:\\work', 'C:\\Users\\u\\AppData\\Local\\Temp\\try'],
    ],
  ] as const)('launch folders on %s', ([platform, userHome, refused, accepted]) => {
    expect([...refused, ...accepted].filter((folder) => canBeProject(folder, userHome, platform))).toEqual(accepted);
  });

  test('names that look secret, and names that are never written', () => {
    const secret = [
      '.env',
      'api/.env.local',
      'tls/server.KEY',
      '.aws/config',
      'id_rsa',
      'secrets.yaml',
      '.env-prod',
      'prod.env.bak',
      'secrets.yaml.1.gz',
    ];
    expect([...secret, '.env.example', 'src/secrets.ts', 'keyboard.ts', 'id_rsa.pub'].filter(looksSecret)).toEqual(
      secret,
    );
    const never = [
      '/p/.git/config',
      '/p/.GIT/hooks/x',
      'C:/p/.git./config',
      'C:/p/GIT~1/config',
      'C:/p/.mcp.json::$DATA',
      '/p/.cursor/mcp.json',
      '/p/.codex/config.toml',
    ];
    expect([...never, '/p/.gitignore', '/p/.github/x.yml', '/p/config.toml'].filter(whyNeverWritten)).toEqual(never);
  });
});

describe('output_path', () => {
  test('writes the reply without its fence, returns a receipt, and can be undone', async () => {
    const code = `#!/bin/sh\n${Array.from({ length: 500 }, (_, line) => `ls ${1000 + line}\n`).join('')}`;
    const { text, project } = await swarmWithBackend({
      files: { 'run.sh': '' },
      script: () => `\`\`\`sh\n${code}\`\`\``,
    });
    const path = join(project, 'run.sh');
    chmodSync(path, 0o755);
    const { mode } = statSync(path);
    const write = async (output_path: string) => {
      const receipt = await text('delegate_task', { prompt: 'Q', output_path });
      expect(receipt.length).toBeLessThan(400);
      return { task_id: /^Wrote .* \(501 lines, 3.9 KB; task (\w+)\)/.exec(receipt)![1] };
    };
    const [replaced, created] = [await write('run.sh'), await write('new/deep.sh')];
    expect([readFileSync(path, 'utf8'), statSync(path).mode]).toEqual([code, mode]);
    await text('undo_task', replaced);
    await text('undo_task', created);
    expect([readFileSync(path, 'utf8'), existsSync(join(project, 'new/deep.sh'))]).toEqual(['', false]);
  });

  test('a file that changes meanwhile, or is not UTF-8, is left alone', async () => {
    const { error, project, backend } = await swarmWithBackend({
      files: { 'a.txt': 'old', 'latin.txt': Buffer.from('café', 'latin1') },
    });
    backend.script = () => (writeFileSync(join(project, 'a.txt'), 'mine'), 'the reply');
    expect(await error('delegate_task', { prompt: 'Q', output_path: 'a.txt' })).toMatch(
      /changed meanwhile[^]*the reply/,
    );
    expect(readFileSync(join(project, 'a.txt'), 'utf8')).toBe('mine');
    expect(await error('delegate_task', { prompt: 'Q', output_path: 'latin.txt' })).toContain('not UTF-8');
  });

  test('takes code out of chat, keeps BOM and CRLF, and never passes off a reply that is not the file', async () => {
    const original = '\uFEFFa();\r\nb();\r\n';
    const { call, project, backend } = await swarmWithBackend({ files: { 'a.js': original } });
    const write = async (output_path: string, reply: string) => {
      backend.script = () => reply;
      const result = await call('delegate_task', { prompt: 'Q', output_path });
      return { ...result, content: readFileSync(join(project, output_path), 'utf8') };
    };
    for (const reply of ['```js\nc();\n// ... rest unchanged\n```', '```js\n```'])
      expect.soft(await write('a.js', reply)).toMatchObject({ isError: true, content: original });
    const chatty = 'Sure! Here it is:\n\n```js\nc();\n```\n\nAnything else?\n';
    expect.soft(await write('a.js', chatty)).toMatchObject({ content: '\uFEFFc();\r\n', notes: '' });
    expect.soft(await write('a.txt', chatty)).toMatchObject({ content: chatty, notes: '' });
    expect.soft((await write('guide.md', 'Add:\n```js\nc();\n// ... rest unchanged\n```')).isError).toBe(false);
    const documented = '"""Use:\n```\nf()\n```\n"""\ndef f(): pass\n';
    expect.soft((await write('a.py', documented)).content).toBe(documented);
    expect.soft((await write('a.json', '{"a": 1')).notes).toMatch(/^Check a.json before use: it does not parse/);
  });

  test('is refused before any model call when text cannot be such a file', async () => {
    const { error, backend } = await swarmWithBackend();
    for (const output_path of ['report.DOCX', 'table.xlsx', 'a.pdf'])
      expect(await error('delegate_task', { prompt: 'Q', output_path })).toContain('only text is written');
    expect(backend.requests).toEqual([]);
  });

  test('undo refuses to overwrite a later change', async () => {
    const { text, error, project } = await swarmWithBackend();
    const task_id = /task (\w+)/.exec(await text('delegate_task', { prompt: 'Q', output_path: 'a.txt' }))![1];
    writeFileSync(join(project, 'a.txt'), 'mine');
    expect(await error('undo_task', { task_id })).toMatch(/later changes to: .*a\.txt/);
    expect(readFileSync(join(project, 'a.txt'), 'utf8')).toBe('mine');
  });

  test('a path that may not or cannot be written is refused before generation', async () => {
    const { error, backend } = await swarmWithBackend({ files: { 'src/a.ts': '' } });
    const refusal = (output_path: string) => error('delegate_task', { prompt: 'Q', output_path });
    expect(await refusal('.git/hooks/pre-commit')).toContain("Git's own data");
    expect(await refusal('.mcp.json')).toContain("MCP client's config");
    expect(await refusal('src')).toContain('is a folder');
    expect(await refusal('src/a.ts/b.ts')).toContain('is a file');
    expect(backend.requests).toEqual([]);
  });
});
