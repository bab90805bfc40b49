// Node's own builds, for the packages that carry one.
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { unzipSync } from 'fflate';
import * as tar from 'tar';

const RELEASE = `${process.env.NODEJS_ORG_MIRROR ?? 'https://nodejs.org/dist'}/latest-v24.x`;

async function download(name) {
  const remedy = 'NODEJS_ORG_MIRROR names another source.';
  const response = await fetch(`${RELEASE}/${name}`).catch((error) => {
    throw new Error(`${RELEASE} cannot be reached (${error.cause?.message}). ${remedy}`);
  });
  if (!response.ok) throw new Error(`${response.url} answered with status ${response.status}. ${remedy}`);
  return Buffer.from(await response.arrayBuffer());
}

/** Puts `node` or `node.exe`, and its licence, into a folder. `target` is Node's name for a system, as `win-x64`. */
export async function addNode(folder, target) {
  const ending = target.startsWith('win-') ? '.zip' : '.tar.gz';
  const listed = (await download('SHASUMS256.txt')).toString().split('\n');
  const [sha256, name] = listed.find((line) => line.endsWith(`-${target}${ending}`))?.split(/ +/) ?? [];
  if (!name) throw new Error(`${RELEASE} has no build for ${target}.`);
  const archive = await download(name);
  if (createHash('sha256').update(archive).digest('hex') !== sha256)
    throw new Error(`${name} does not match its checksum.`);

  const top = name.slice(0, -ending.length);
  const wanted = [`${top}/LICENSE`, `${top}/${ending === '.zip' ? 'node.exe' : 'bin/node'}`];
  const files =
    ending === '.zip' ? unzipSync(archive, { filter: (file) => wanted.includes(file.name) }) : untar(archive, wanted);
  writeFileSync(join(folder, 'LICENSE.node'), files[wanted[0]]);
  writeFileSync(join(folder, posix.basename(wanted[1])), files[wanted[1]], { mode: 0o755 });
}

function untar(archive, wanted) {
  const chunks = Object.fromEntries(wanted.map((path) => [path, []]));
  const onReadEntry = (entry) => entry.on('data', (chunk) => chunks[entry.path].push(chunk));
  tar.list({ sync: true, onReadEntry }, wanted).end(archive);
  return Object.fromEntries(wanted.map((path) => [path, Buffer.concat(chunks[path])]));
}
