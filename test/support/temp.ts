import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder holding `files`, removed when the current test ends. */
export function tempFolder(files: Record<string, string | Uint8Array> = {}) {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'homeswarm-test-')));
  // Windows keeps a folder for as long as a process that is still ending runs in it.
  onTestFinished(() => rm(folder, { recursive: true, force: true, maxRetries: 6 }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** A folder for PATH, with a program that runs each script on this Node. On Windows they are batch files, as npm's are. */
export function nodePrograms(scripts: Record<string, string>) {
  const folder = tempFolder();
  for (const [name, script] of Object.entries(scripts)) {
    const path = join(folder, name);
    writeFileSync(path, `#!${process.execPath}\n${script}`, { mode: 0o755 });
    if (process.platform === 'win32') writeFileSync(`${path}.cmd`, `@"${process.execPath}" "${path}" %*\r\n`);
  }
  return folder;
}
