// Completes a release in a folder that may already hold the installers: `node build/release.mjs FOLDER [TARGET…]`.
// It adds the npm tarball, the archives with a Node of their own, install.sh and SHA256SUMS. It publishes nothing.
import { createHash } from 'node:crypto';
import {
  cpSync,
  createReadStream,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import * as tar from 'tar';
import { parse as parseYaml } from 'yaml';

const TARGETS = ['linux-x64', 'linux-arm64', 'darwin-arm64', 'darwin-x64'];
// From 24 on Node has SQLite, so an archive needs no native module.
const NODE_RELEASE = `${process.env.NODEJS_ORG_MIRROR ?? 'https://nodejs.org/dist'}/latest-v24.x`;

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const { version } = manifest;
const { GITHUB_REPOSITORY: repository, GITHUB_REF_NAME: tag = `v${version}` } = process.env;
const [named = 'release', ...targets] = process.argv.slice(2);
const folder = resolve(named);
const work = mkdtempSync(join(tmpdir(), 'homeswarm-release-'));

try {
  if (!repository) throw new Error('Set GITHUB_REPOSITORY to the owner/name that install.sh will download from.');
  if (tag !== `v${version}`) throw new Error(`The tag is ${tag}, but package.json says ${version}. Make them agree.`);
  mkdirSync(folder, { recursive: true });
  await checkUpdateFeeds();
  await packForNpm();
  for (const target of targets.length > 0 ? targets : TARGETS) await packWithNode(target);
  const address = `https://github.com/${repository}/releases/download/${tag}`;
  writeFileSync(join(folder, 'install.sh'), readFileSync('build/install.sh', 'utf8').replace('@RELEASE_URL@', address));
  await writeChecksums();
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  rmSync(work, { recursive: true, force: true });
}

async function hashOf(path, algorithm, encoding) {
  const hash = createHash(algorithm);
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest(encoding);
}

/** An installed app refuses an update whose file is missing or differs from the feed, so find that out now. */
async function checkUpdateFeeds() {
  for (const name of readdirSync(folder).filter((name) => /^latest.*\.yml$/.test(name))) {
    const feed = parseYaml(readFileSync(join(folder, name), 'utf8'));
    if (feed.version !== version) throw new Error(`${name} is for ${feed.version}, not ${version}. Build it again.`);
    for (const { url, sha512 } of feed.files) {
      const path = join(folder, url);
      if (existsSync(path) && (await hashOf(path, 'sha512', 'base64')) === sha512) continue;
      throw new Error(`${name} names ${url}, which is missing or has changed. Build the installers again.`);
    }
  }
}

async function packForNpm() {
  if (!existsSync('dist/renderer/index.html')) throw new Error('There is no build. Run `npm run build` first.');
  // npm before 11 runs `prepare` whatever it is told, so it packs a copy that has no scripts.
  const copy = join(work, 'homeswarm');
  for (const name of [...manifest.files, 'LICENSE', 'README.md']) cpSync(name, join(copy, name), { recursive: true });
  writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts: {}, devDependencies: {} }, null, 2));
  await execa('npm', ['pack', '--pack-destination', folder, '--loglevel', 'error'], { cwd: copy });
  // With no version in a name, a link to the latest release stays good.
  renameSync(join(folder, `homeswarm-${version}.tgz`), join(folder, 'homeswarm.tgz'));
}

async function download(name) {
  const response = await fetch(`${NODE_RELEASE}/${name}`);
  if (!response.ok) throw new Error(`${response.url} answered with status ${response.status}.`);
  writeFileSync(join(work, name), Buffer.from(await response.arrayBuffer()));
  return join(work, name);
}

async function packWithNode(target) {
  const listed = readFileSync(await download('SHASUMS256.txt'), 'utf8').split('\n');
  const [sha256, name] = listed.find((line) => line.endsWith(`-${target}.tar.gz`))?.split(/ +/) ?? [];
  if (!name) throw new Error(`${NODE_RELEASE} has no build for ${target}.`);
  const file = await download(name);
  if ((await hashOf(file, 'sha256', 'hex')) !== sha256) throw new Error(`${name} does not match its checksum.`);
  const top = name.replace('.tar.gz', '');
  await tar.extract({ file, cwd: work }, [`${top}/bin/node`, `${top}/LICENSE`]);
  renameSync(join(work, top, 'bin', 'node'), join(work, 'homeswarm', 'node'));
  renameSync(join(work, top, 'LICENSE'), join(work, 'homeswarm', 'LICENSE.node'));
  const archive = join(folder, `homeswarm-headless-${target}.tar.gz`);
  await tar.create({ file: archive, cwd: work, gzip: true, portable: true }, ['homeswarm']);
}

async function writeChecksums() {
  const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  let lines = '';
  for (const { name } of files) {
    if (name !== 'SHA256SUMS') lines += `${await hashOf(join(folder, name), 'sha256', 'hex')}  ${name}\n`;
  }
  writeFileSync(join(folder, 'SHA256SUMS'), lines);
  process.stdout.write(lines);
}
