import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Database } from '../../../electron/daemon/store/database.ts';
import { TaskStore } from '../../../electron/daemon/store/tasks.ts';
import { Vault } from '../../../electron/daemon/store/vault.ts';
import { hashOf, Journal } from '../../../electron/daemon/workspace/writing/journal.ts';
import { tempFolder } from '../../support/temp.ts';

const snapshotOf = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .map((entry) => [
      join(entry.parentPath, entry.name),
      entry.isFile() && readFileSync(join(entry.parentPath, entry.name), 'hex'),
    ])
    .sort();

function newJournal() {
  const database = new Database(':memory:');
  const vault = new Vault(tempFolder());
  new TaskStore(database, vault).insert(
    { id: 't', kind: 'edit', title: '', status: 'running', backend: '', createdAt: 0 },
    {},
  );
  return new Journal(database, vault);
}

test('undo gives back every byte and folder, whatever was written and however often', async () => {
  const name = fc.constantFrom('a', 'b', 'old/c', 'new/deep/d', 'new/e');
  const files = fc.dictionary(fc.constantFrom('a', 'old/c'), fc.uint8Array());
  await fc.assert(
    fc.asyncProperty(files, fc.array(fc.tuple(name, fc.string()), { minLength: 1 }), async (existing, writes) => {
      const [folder, journal] = [tempFolder(existing), newJournal()];
      const before = snapshotOf(folder);
      for (const [path, content] of writes) journal.write('t', join(folder, path), content);
      const written = snapshotOf(folder);
      await journal.undo('t');
      expect(snapshotOf(folder)).toEqual(before);
      await journal.applyProposals('t');
      expect(snapshotOf(folder)).toEqual(written);
      await journal.undo('t');
      expect(snapshotOf(folder)).toEqual(before);
    }),
    { seed: 7, numRuns: 40 },
  );
});

test('undo restores a batch that a crash cut off between writing and renaming', async () => {
  const [folder, journal] = [
    tempFolder({ a: 'old a', b: 'old b', 'b.20260101': 'a backup of the user' }),
    newJournal(),
  ];
  const before = snapshotOf(folder);
  for (const name of ['a', 'b']) journal.write('t', join(folder, name), `new ${name}`);
  writeFileSync(join(folder, 'b'), 'old b');
  writeFileSync(join(folder, 'b.3141592653'), 'new b');
  expect(await journal.undo('t')).toEqual({ restored: [join(folder, 'a')], asBefore: [join(folder, 'b')] });
  expect(snapshotOf(folder)).toEqual(before);
});

test('undo leaves copies and empty files beside a write that finished', async () => {
  const [folder, journal] = [tempFolder({ a: 'old', 'a.20260101': '' }), newJournal()];
  journal.write('t', join(folder, 'a'), 'new');
  writeFileSync(join(folder, 'a.20260102'), 'new');
  await journal.undo('t');
  expect(readdirSync(folder).sort()).toEqual(['a', 'a.20260101', 'a.20260102']);
});

test('undo refuses to erase a change that was made between two writes', async () => {
  const [path, journal] = [join(tempFolder({ a: 'old' }), 'a'), newJournal()];
  journal.write('t', path, 'first');
  writeFileSync(path, 'first, mine');
  journal.write('t', path, 'second, mine');
  journal.write('t', path, 'third, mine');
  await expect(journal.undo('t')).rejects.toThrow('later changes');
  expect(readFileSync(path, 'utf8')).toBe('third, mine');
});

test.skipIf(process.platform === 'win32').for([0o755, 0o600])(
  'a deleted file comes back with mode %o',
  async (mode) => {
    const [path, journal] = [join(tempFolder({ a: 'old' }), 'a'), newJournal()];
    chmodSync(path, mode);
    journal.remove('t', path);
    await journal.undo('t');
    expect(statSync(path).mode & 0o777).toBe(mode);
  },
);

test('a read-only file is neither written, removed nor given a proposal', async () => {
  const [folder, journal] = [tempFolder({ a: 'old', locked: 'old' }), newJournal()];
  const [free, locked] = [join(folder, 'a'), join(folder, 'locked')];
  chmodSync(locked, 0o444);
  expect(() => journal.write('t', locked, 'new')).toThrow(`${locked} is read-only`);
  expect(() => journal.remove('t', locked)).toThrow(`${locked} is read-only`);
  journal.propose(
    't',
    [free, locked].map((path) => ({ path, baseHash: hashOf(path), content: 'new' })),
  );
  await expect(journal.applyProposals('t')).rejects.toThrow(`Nothing was applied: ${locked} is read-only`);
  expect([free, locked].map((path) => readFileSync(path, 'utf8'))).toEqual(['old', 'old']);
});

test('a file that is as it was keeps its undo, while the others are restored', async () => {
  const [folder, journal] = [tempFolder({ a: 'old', b: 'old' }), newJournal()];
  const [a, b] = [join(folder, 'a'), join(folder, 'b')];
  for (const path of [a, b]) journal.write('t', path, 'new');
  writeFileSync(a, 'old');
  expect(await journal.undo('t')).toEqual({ restored: [b], asBefore: [a] });
  writeFileSync(a, 'new');
  expect(await journal.undo('t')).toEqual({ restored: [a], asBefore: [] });
});

test('a task that deleted a file is not applied again in part', async () => {
  const [folder, journal] = [tempFolder({ a: 'old', b: 'old' }), newJournal()];
  journal.write('t', join(folder, 'a'), 'new');
  journal.remove('t', join(folder, 'b'));
  await journal.undo('t');
  await expect(journal.applyProposals('t')).rejects.toThrow('Run it again');
});

test('other work gets its turn between the files of an undo, and of an apply', async () => {
  const names = [...'abcde'];
  const [folder, journal] = [tempFolder(Object.fromEntries(names.map((name) => [name, 'old']))), newJournal()];
  for (const name of names) journal.write('t', join(folder, name), 'new');
  for (const work of [() => journal.undo('t'), () => journal.applyProposals('t')]) {
    const seen = new Set<number>();
    let isDone = false;
    const working = work().finally(() => (isDone = true));
    for (; !isDone; await nextTurn())
      seen.add(names.filter((name) => readFileSync(join(folder, name), 'utf8') === 'new').length);
    await working;
    expect([...seen]).toEqual(expect.arrayContaining([1, 2, 3, 4]));
  }
});

test.for([
  ['goes on from the save', 'edit mine more', 'edit mine more', 'edit mine'],
  ['goes on from the stand-in', 'edit fixed', 'edit mine', 'edit fixed'],
] as const)(
  'of a file that was set aside and written in a way that %s, no version is lost',
  async ([, now, left, kept]) => {
    const [path, journal] = [join(tempFolder({ a: 'edit mine' }), 'a'), newJournal()];
    journal.aside.put('t', path, Buffer.from('edit mine'), Buffer.from('edit'));
    writeFileSync(path, now);
    const displaced: string[] = [];
    await journal.aside.bringBack('t', ({ text }) => displaced.push(text));
    expect([readFileSync(path, 'utf8'), displaced]).toEqual([left, [kept]]);
  },
);

test('copies are stored encrypted, and with another key nothing is restored from them', async () => {
  const [database, vault] = [new Database(':memory:'), new Vault(tempFolder())];
  new TaskStore(database, vault).insert(
    { id: 't', kind: 'edit', title: '', status: 'running', backend: '', createdAt: 0 },
    {},
  );
  const path = join(tempFolder({ a: 'sesame' }), 'a');
  new Journal(database, vault).write('t', path, 'new');
  expect(database.all("SELECT path FROM writes WHERE instr(original, CAST('sesame' AS BLOB))")).toEqual([]);
  await expect(new Journal(database, new Vault(tempFolder())).undo('t')).rejects.toThrow('Put back the secret.key');
  expect(readFileSync(path, 'utf8')).toBe('new');
});
