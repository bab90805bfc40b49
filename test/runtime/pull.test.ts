import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { HomeswarmError } from '../../electron/contract/errors.ts';
import { ModelLibrary } from '../../electron/daemon/models/library.ts';
import { pull } from '../../electron/daemon/runtime/pull.ts';
import { runJob } from '../../electron/daemon/workers/run-job.ts';
import { tempFolder } from '../support/temp.ts';

vi.mock('../../electron/daemon/workers/run-job.ts');
vi.mock('../../electron/daemon/models/folders.ts', () => ({ foldersOfOtherPrograms: () => [] }));

test.for([
  { failure: new Error('The worker did not start.'), kept: true },
  { failure: new HomeswarmError('invalid', 'It is not a valid GGUF file.'), kept: false },
])('a download whose header fails with "$failure.message" is kept: $kept', async ({ failure, kept }) => {
  vi.mocked(runJob).mockRejectedValue(failure);
  vi.stubEnv('HOMESWARM_MODELS', '');
  onTestFinished(() => void vi.unstubAllEnvs());
  const folder = tempFolder({ 'a.gguf': 'bytes' });
  const path = join(folder, 'a.gguf');
  const core = { home: tempFolder(), settings: { current: { modelFolders: [] } } };
  const library = new ModelLibrary(core as never, folder, () => {});
  const parts = { library, publish() {}, provisioning: { pull: () => ({ path, downloaded: true }) } };

  const pulled = pull(parts as never, { name: 'org/a', parts: [{ path: 'a.gguf' }] } as never, {} as never);
  await expect(pulled).rejects.toThrow(failure.message);
  expect(existsSync(path)).toBe(kept);
});
