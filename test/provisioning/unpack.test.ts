import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { crc32, gzipSync } from 'node:zlib';
import semver from 'semver';
import { Header } from 'tar';
import { expect, test } from 'vitest';
import { unpack } from '../../electron/daemon/provisioning/unpack.ts';
import { tempFolder } from '../support/temp.ts';
import { filesIn } from './support.ts';

/** Empty entries, written header by header, since tar itself would tidy their names. */
function tarOf(...entries: { path: string; type?: 'SymbolicLink' | 'Link'; linkpath?: string }[]) {
  const blocks = entries.map((entry) => {
    const block = Buffer.alloc(512);
    new Header({ type: 'File', size: 0, mode: 0o644, ...entry }).encode(block);
    return block;
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

/** One stored file. */
function zipOf(name: string, text: string, mode = 0o100644) {
  const words = (...values: number[]) => Buffer.from(new Uint32Array(values).buffer);
  const halves = (...values: number[]) => Buffer.from(new Uint16Array(values).buffer);
  const shared = Buffer.concat([
    halves(10, 0, 0, 0, 0),
    words(crc32(text), text.length, text.length),
    halves(name.length, 0),
  ]);
  const local = Buffer.concat([words(0x04034b50), shared, Buffer.from(name + text)]);
  const central = Buffer.concat([
    words(0x02014b50),
    halves(0x0314),
    shared,
    halves(0, 0, 0),
    words(mode << 16, 0),
    Buffer.from(name),
  ]);
  return Buffer.concat([
    local,
    central,
    words(0x06054b50),
    halves(0, 0, 1, 1),
    words(central.length, local.length),
    halves(0),
  ]);
}

test('a flat zip is unpacked', async () => {
  const folder = tempFolder({ archive: zipOf('llama-server.exe', 'MZ') });
  await unpack(join(folder, 'archive'), 'a.zip', join(folder, 'out'));
  expect(readdirSync(join(folder, 'out'))).toEqual(['llama-server.exe']);
  expect(readFileSync(join(folder, 'out/llama-server.exe'), 'utf8')).toBe('MZ');
});

// With an older one, a large compressed file never finishes from Node 24.16 on. package.json overrides it.
test('zips are read by yauzl 3.3.1 or later', () => {
  const fromExtractZip = createRequire(createRequire(import.meta.url).resolve('extract-zip'));
  const { version } = fromExtractZip('yauzl/package.json') as { version: string };
  expect(semver.gte(version, '3.3.1')).toBe(true);
});

test.each([
  ['a parent path', 'a.tar.gz', tarOf({ path: 'ok' }, { path: '../../escaped' })],
  [
    'a write through a link',
    'a.tar.gz',
    tarOf({ path: 'up', type: 'SymbolicLink', linkpath: '../..' }, { path: 'up/escaped' }),
  ],
  ['a hard link to outside', 'a.tar.gz', tarOf({ path: 'copy', type: 'Link', linkpath: '../../archive' })],
  ['a parent path', 'a.zip', zipOf('../../escaped', 'x')],
  ['a link', 'a.zip', zipOf('up', '../..', 0o120777)],
  ['a web page', 'a.zip', Buffer.from('<html>')],
  ['a web page', 'a.tar.gz', Buffer.from('<html>')],
])('%s in %s is refused and leaves nothing', async (_, name, archive) => {
  const folder = tempFolder({ archive });
  await expect(unpack(join(folder, 'archive'), name, join(folder, 'out'))).rejects.toThrow(
    `${name} could not be unpacked`,
  );
  expect(filesIn(folder)).toEqual(['archive']);
});
