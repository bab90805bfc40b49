import { createRequire } from 'node:module';
import type { IKoffiLib, KoffiFunction } from 'koffi';
import type { ProcessTree } from './process-group.ts';

const EXTENDED_LIMITS = { kind: 9, bytes: 144, flagsAt: 16 };
const KILL_ON_JOB_CLOSE = 0x2000;
const SET_QUOTA_AND_TERMINATE = 0x101;

const SIGNATURES = {
  create: 'intptr_t CreateJobObjectW(void*, void*)',
  setLimits: 'int SetInformationJobObject(intptr_t, int, void*, uint32_t)',
  assign: 'int AssignProcessToJobObject(intptr_t, intptr_t)',
  terminate: 'int TerminateJobObject(intptr_t, uint32_t)',
  openProcess: 'intptr_t OpenProcess(uint32_t, int, uint32_t)',
  close: 'int CloseHandle(intptr_t)',
};
type Kernel = Record<keyof typeof SIGNATURES, KoffiFunction>;
let kernel: Kernel | undefined;

/**
 * Windows has no process groups, and forgets whose child a process was once its parent has gone. A job object holds
 * them all, and ends them when its last handle closes. Node's own job lets grandchildren out, so this is another.
 */
export function newJobObject(): ProcessTree {
  const { create, setLimits, assign, terminate, openProcess, close } = (kernel ??= loadKernel());
  const job: unknown = create(null, null);
  const limits = Buffer.alloc(EXTENDED_LIMITS.bytes);
  limits.writeUInt32LE(KILL_ON_JOB_CLOSE, EXTENDED_LIMITS.flagsAt);
  if (!job || !setLimits(job, EXTENDED_LIMITS.kind, limits, limits.length))
    throw new Error('Windows gave no job object');
  // A program without a console or a window cannot be asked.
  const end = (): void => void terminate(job, 1);
  return {
    add(pid) {
      const handle: unknown = openProcess(SET_QUOTA_AND_TERMINATE, 0, pid);
      assign(job, handle);
      close(handle);
    },
    askToEnd: end,
    kill() {
      end();
      close(job);
    },
  };
}

function loadKernel(): Kernel {
  const koffi = createRequire(import.meta.url)(`#vendor/koffi/${process.arch}.node`) as {
    load(name: string): IKoffiLib;
  };
  const library = koffi.load('kernel32.dll');
  return Object.fromEntries(Object.entries(SIGNATURES).map(([name, text]) => [name, library.func(text)])) as Kernel;
}
