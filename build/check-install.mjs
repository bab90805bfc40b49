// Installs the npm tarball and this repository's git URL outside the checkout, and uses each as a new user would:
// `npm run check-install -- [--only tarball|git] [NODE…]`. It needs npm's registry, so it is not among the tests.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readdirSync, realpathSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { connect, instantBackend, tempFolder } from '../bench/support/harness.mjs';

const { positionals, values } = parseArgs({ allowPositionals: true, options: { only: { type: 'string' } } });
const npmSetting = async (name) => (await execa('npm', ['config', 'get', name])).stdout;
const npmSettings = {
  npm_config_userconfig: await npmSetting('userconfig'),
  npm_config_cache: await npmSetting('cache'),
};

let electronDownloads = 0;
const electronMirror = createServer((_, response) => response.writeHead(404).end(String(++electronDownloads)));
await once(electronMirror.listen(0, '127.0.0.1'), 'listening');
const backend = await instantBackend();

const sources = {
  async tarball() {
    const folder = tempFolder();
    await execa('npm', ['pack', '--pack-destination', folder]);
    return join(folder, readdirSync(folder)[0]);
  },
  git: () => `git+${pathToFileURL(resolve('.'))}`,
};
for (const [kind, make] of Object.entries(sources).filter(([kind]) => (values.only ?? kind) === kind)) {
  const source = await make();
  for (const node of positionals.length > 0 ? positionals : [process.execPath]) await check(kind, source, node);
}
process.exit();

async function check(kind, source, node) {
  const [HOME, prefix, project] = [tempFolder(), tempFolder(), tempFolder()];
  const PATH = [join(prefix, 'bin'), dirname(node), process.env.PATH].join(delimiter);
  const env = { HOME, PATH, HOMESWARM_DISCOVERY: 'off' };
  const start = Date.now();
  // What `npm run` sets would point the inner npm at this checkout.
  const inherited = Object.entries(process.env).filter(([name]) => !/^npm_(?!config_registry)/.test(name));
  const ELECTRON_MIRROR = `http://127.0.0.1:${electronMirror.address().port}/`;
  await execa('npm', ['install', '--global', '--prefix', prefix, '--no-audit', '--no-fund', source], {
    cwd: project,
    extendEnv: false,
    env: { ...Object.fromEntries(inherited), ...npmSettings, ...env, ELECTRON_MIRROR },
  });
  const seconds = Math.round((Date.now() - start) / 1000);
  const installed = join(prefix, 'lib', 'node_modules', 'homeswarm');
  assert.equal(realpathSync(installed), installed, 'the install is a link to somewhere else');
  assert.equal(electronDownloads, 0, 'the install asked for Electron');
  assert.ok(!existsSync(join(installed, 'node_modules', 'electron')), 'the install holds Electron');

  const homeswarm = async (...args) => (await execa('homeswarm', args, { cwd: project, extendEnv: false, env })).stdout;
  try {
    writeFileSync(join(project, 'notes.md'), 'The port is 8090.\n');
    await homeswarm('hosts', 'add', 'box', backend);
    assert.equal(await homeswarm('ask', 'Which port?', 'notes.md'), 'An answer.');
    const client = await connect({ node, args: [join(prefix, 'bin', 'homeswarm'), 'mcp'], env, cwd: project });
    const found = await client.call('ask_files', { question: 'Which port?', files: ['*.md'], mode: 'find' });
    assert.match(found, /^notes.md:1-1\nThe port is 8090\./);
    await client.close();
    await checkDashboard(JSON.parse(await homeswarm('open', '--json')).url);
  } finally {
    await homeswarm('stop');
  }
  const [version, size] = await Promise.all([execa(node, ['--version']), execa('du', ['-sm', installed])]);
  console.log(`ok: ${kind} on Node ${version.stdout}, installed in ${seconds} s, ${parseInt(size.stdout)} MB`);
}

async function checkDashboard(link) {
  const ask = async (path, init) => {
    const response = await fetch(new URL(path, link), init);
    assert.ok(response.ok, `${path} answered with status ${response.status}`);
    return response.text();
  };
  const assets = (await ask('/')).match(/assets\/[\w.-]+/g);
  assert.ok(
    assets?.some((path) => path.endsWith('.js')),
    'the page names no script',
  );
  for (const path of assets) await ask(`/${path}`);
  const post = async (path, body, headers) =>
    JSON.parse(
      await ask(path, {
        method: 'POST',
        body: JSON.stringify(body),
        headers: { 'content-type': 'application/json', ...headers },
      }),
    ).result;
  const token = await post('/sign-in', { code: /[\w-]+$/.exec(link)[0] });
  assert.equal((await post('/api/tasks.list', {}, { authorization: `Bearer ${token}` })).total, 2);
}
