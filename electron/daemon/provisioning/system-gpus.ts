import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { join } from 'node:path';
import type { Gpu } from '../../contract/commands/provisioning.ts';
import { appleGpu, NVIDIA_QUERY, parseDrmCard, parseNvidiaSmi } from './gpu-reports.ts';
import { findProgram, runUtility } from './programs.ts';

const TIMEOUT_MS = 10_000;

/** Also true when this process is an Intel one under Rosetta. */
export const isAppleSilicon = (): boolean =>
  process.platform === 'darwin' && (process.arch === 'arm64' || /apple/i.test(cpus()[0]?.model ?? ''));

export function readSystemFile(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8').trim();
  } catch {
    return undefined;
  }
}

/** The GPUs as the system tells them. Undefined when it would not say. */
export async function systemGpus(searchPath: string | undefined): Promise<Gpu[] | undefined> {
  if (isAppleSilicon()) {
    const limit = await runUtility('/usr/sbin/sysctl', ['-n', 'iogpu.wired_limit_mb'], { timeoutMs: TIMEOUT_MS });
    return [appleGpu(cpus()[0]?.model ?? 'Apple GPU', totalmem(), Number(limit.stdout))];
  }
  const [nvidia, others] = await Promise.all([
    nvidiaGpus(searchPath),
    process.platform === 'linux' ? linuxGpus('/sys') : adapters(),
  ]);
  if (nvidia.length === 0) return others;
  return [...nvidia, ...(others ?? []).filter(({ vendor }) => vendor !== 'nvidia')];
}

async function nvidiaGpus(searchPath: string | undefined): Promise<Gpu[]> {
  const program = await findProgram('nvidia-smi', [searchPath, '/usr/lib/wsl/lib']);
  return program ? parseNvidiaSmi((await runUtility(program, NVIDIA_QUERY, { timeoutMs: TIMEOUT_MS })).stdout) : [];
}

export function linuxGpus(sysfs: string): Gpu[] | undefined {
  if (!existsSync(join(sysfs, 'class'))) return undefined;
  const drm = join(sysfs, 'class', 'drm');
  const cards = (existsSync(drm) ? readdirSync(drm) : []).filter((name) => /^card\d+$/.test(name));
  return cards.flatMap((card) => parseDrmCard((file) => readSystemFile(join(drm, card, 'device', file))) ?? []);
}

const adapters = async (): Promise<Gpu[] | undefined> => (await import('./display-adapters.ts')).displayAdapters();
