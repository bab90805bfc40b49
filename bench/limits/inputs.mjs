// The first table of docs/limits.md. These rows are slow.
import { appendFileSync, linkSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import pMap from 'p-map';
import { instantBackend } from '../support/harness.mjs';
import { MIB } from './machine.mjs';

const prose = (bytes) => Buffer.alloc(bytes, 'The quick brown fox jumps over the lazy dog, and then it rests.\n');
const png = (bytes) => Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex')], bytes);

/** Files that share one content, and so take little disk. */
function files(project, count, content, extension = 'txt') {
  let first;
  for (let index = 0; index < count; index++) {
    const path = join(project, `${Math.floor(index / 5000)}`, `${index}.${extension}`);
    if (index % 5000 > 0) linkSync(first, path);
    else {
      mkdirSync(join(path, '..'));
      writeFileSync((first = path), content);
    }
  }
  return [`*/*.${extension}`];
}

/** One file of many copies, and some more bytes. */
function repeated(project, name, content, copies, more = 0) {
  for (let copy = 0; copy < copies; copy++) appendFileSync(join(project, name), content);
  appendFileSync(join(project, name), Buffer.alloc(more, 'a'));
  return [name];
}

const question = 'What does the fox do?';
const schema = { type: 'object', properties: { animal: { type: 'string' } } };
const instruction = 'Call the fox a cat.';
const ask = (input) => ['ask_files', { question, ...input }];
const find = (input) => ask({ mode: 'find', ...input });
const edit = (input) => ['edit_files', { instruction, apply: false, ...input }];
const compact = (input) => ['compact_context', input];
const prompt = (input) => ['spawn_task', { prompt: question, ...input }];

/** `[name, limit, (project, past) => command]` */
const COMMANDS = [
  ['request', '32 MB', (_, past) => ['scratch_set', { key: 'a', value: 'a'.repeat(32 * MIB - 500 + 500 * past) }]],
  ['references', '1000', (at, past) => ask({ files: Array(1000 + past).fill(files(at, 1, 'fox')[0]) })],
  ['path', '1024', (_, past) => ask({ files: ['{a,b}'.repeat(204) + '*'.repeat(4 + past)] })],
  ['text file', '2.0 GB', (at, past) => find({ files: repeated(at, 'a.log', prose(MIB), 2048, past) })],
  [
    'unpacked file',
    '2.0 GB',
    (at, past) => find({ files: repeated(at, 'a.log.gz', gzipSync(prose(MIB)), 2048 + past) }),
  ],
  ['one line', '64 MB', (at, past) => find({ files: files(at, 1, Buffer.alloc(64 * MIB + past, 'a')) })],
  ['lines', '50,000,000 lines', (at, past) => find({ files: files(at, 1, Buffer.alloc(5e7 + past, '\n'), 'log') })],
  ['document', '64 MB', (at, past) => find({ files: files(at, 1, prose(64 * MIB + past), 'pdf') })],
  ['held file', '64 MB', (at, past) => compact({ files: files(at, 1, prose(64 * MIB + past)) })],
  ['held lines', '4,000,000 lines', (at, past) => compact({ files: files(at, 1, 'a\n'.repeat(4e6 + past)) })],
  ['image', '20 MB', (at, past) => prompt({ files: files(at, 1, png(20 * MIB + past), 'png') })],
  ['delegated files', '10,000 files', (at, past) => prompt({ files: files(at, 10_000 + past, 'fox') })],
  ['delegated bytes', 'holds 8,192', (at, past) => prompt({ files: files(at, 64 + past, prose(MIB)) })],
  ['compacted bytes', '64 MB', (at, past) => compact({ files: files(at, 64 + past, prose(MIB)) })],
  ['asked files', '200,000 files', (at, past) => find({ files: files(at, 200_000 + past, 'fox') })],
  ['asked bytes', '256 MB', (at, past) => ask({ files: files(at, 256 + past, prose(MIB)), schema, confirm: true })],
  ['searched bytes', '2.0 GB', (at, past) => find({ files: files(at, 128 + past, prose(16 * MIB)) })],
  ['match', '1000', (at, past) => find({ files: files(at, 1, 'fox'), match: 'x'.repeat(1000 + past) })],
  ['edited files', '1,000 files', (at, past) => edit({ files: files(at, 1000 + past, 'fox\n') })],
  ['edited file', '2.0 MB', (at, past) => edit({ files: files(at, 1, prose(2 * MIB + past)) })],
  ['question', '4000', (at, past) => ask({ files: files(at, 1, 'fox'), question: '('.repeat(4000 + past) })],
  ['schema', '64 KB', (_, past) => prompt({ schema: { type: 'string', pattern: '['.repeat(65_506 + past) } })],
  ['scratch key', '256', (_, past) => ['scratch_set', { key: 'k'.repeat(256 + past), value: '' }]],
];

const [instant, silent] = await Promise.all([instantBackend(), instantBackend({ DELAY_MS: '3600000' })]);

async function outcome({ project, run }, make, past) {
  await run('hosts.add', { name: 'box', url: instant });
  const started = await run(...make(project, past));
  if (!started?.id) return 'stored';
  const { status, error } = await run('tasks.wait', { id: started.id });
  return error?.message ?? status;
}

export default [
  // Much of this input is malformed too, or more than the model holds, so an error is an answer.
  ...COMMANDS.map(([name, limit, make]) => [
    name,
    limit,
    (machine, past) => outcome(machine, make, past).catch((error) => error.message),
  ]),
  [
    'unfinished tasks',
    '20,000',
    async ({ run, countFromHere }, past) => {
      await run('hosts.add', { name: 'box', url: silent });
      await pMap(Array(19_999 + past), () => run(...prompt({})), { concurrency: 8 });
      if (past) countFromHere();
      return (await run(...prompt({}))).status;
    },
  ],
];
