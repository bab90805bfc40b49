// Completes a release in a folder that may already hold the installers: `node build/release.mjs FOLDER [PART…]`.
// It adds the packages for npm and for clients, the archives with a Node of their own, their install scripts, the
// notes for the release's page and SHA256SUMS. It publishes nothing.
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
import { installNotes, packBundle, packMarketplace } from './client-packages.mjs';
import { addNode } from './node-release.mjs';
import { manifest, stage, zipFolder } from './stage.mjs';

const TARGETS = ['linux-x64', 'linux-arm64', 'darwin-arm64', 'darwin-x64', 'win-x64', 'win-arm64'];

const { version } = manifest;
const { GITHUB_REPOSITORY: repository, GITHUB_REF_NAME: tag = `v${version}` } = process.env;
const [named = 'release', ...parts] = process.argv.slice(2);
const folder = resolve(named);
const work = mkdtempSync(join(tmpdir(), 'homeswarm-release-'));

try {
  if (!repository)
    throw new Error('Set GITHUB_REPOSITORY to the owner/name that the install scripts will download from.');
  if (tag !== `v${version}`) throw new Error(`The tag is ${tag}, but package.json says ${version}. Make them agree.`);
  mkdirSync(folder, { recursive: true });
  await checkUpdateFeeds();
  const releases = `https://github.com/${repository}/releases`;
  const address = `${releases}/download/${tag}`;
  for (const part of parts.length > 0 ? parts : ['npm', 'mcpb', 'plugins', ...TARGETS]) {
    if (part === 'npm') await packForNpm();
    else if (part === 'mcpb') packBundle(folder);
    else if (part === 'plugins') await packMarketplace(folder, address);
    else await packWithNode(part);
  }
  for (const script of ['install.sh', 'install.ps1'])
    writeFileSync(join(folder, script), readFileSync(join('build', script), 'utf8').replace('@RELEASE_URL@', address));
  writeFileSync(join(folder, 'INSTALL.md'), installNotes(address, `${releases}/latest/download`));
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
  await execa('npm', ['pack', '--pack-destination', folder, '--loglevel', 'error'], { cwd: stage(join(work, 'npm')) });
  // With no version in a name, a link to the latest release stays good.
  renameSync(join(folder, `homeswarm-${version}.tgz`), join(folder, 'homeswarm.tgz'));
}

async function packWithNode(target) {
  const copy = stage(join(work, target, 'homeswarm'));
  await addNode(copy, target);
  const archive = join(folder, `homeswarm-headless-${target}`);
  if (!target.startsWith('win-'))
    return tar.create({ file: `${archive}.tar.gz`, cwd: join(work, target), gzip: true, portable: true }, [
      'homeswarm',
    ]);
  cpSync('build/install-windows.mjs', join(copy, 'install.mjs'));
  zipFolder(copy, `${archive}.zip`);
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
