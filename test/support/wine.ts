// Skips what cannot pass under Wine, and only there. On Windows itself these tests run.
import { readFileSync } from 'node:fs';
import { beforeEach } from 'vitest';
import { parse } from 'yaml';

const exceptions: Record<string, Record<string, string[]>> = parse(readFileSync('test/wine-exceptions.yml', 'utf8'));

beforeEach(({ task, skip }) => {
  for (const [reason, files] of Object.entries(exceptions)) {
    if (files[task.file.name]?.includes(task.name)) skip(`Not under Wine: ${reason}`);
  }
});
