import { availableParallelism, cpus, freemem, totalmem } from 'node:os';
import pLimit from 'p-limit';
import type { Gpu, Hardware, LlamaServer } from '../../../contract/runtime.ts';
import { readSmallFile } from '../../../platform/files/small-files.ts';
import { runUtility } from '../../../platform/processes/run-program.ts';
import { listDevices } from '../builds/ask-server.ts';
import { keepsFewLogits } from '../builds/probe.ts';
import type { Environment } from '../downloads/environment.ts';
import { combineGpus, markHidden } from './combine-gpus.ts';
import { isAppleSilicon, systemGpus } from './system-gpus.ts';

type Ram = Hardware['ram'];
/** Reads one of the container's cgroup files. */
type Limits = (file: string) => string | undefined;

const containerLimits: Limits = (file) => readSmallFile(`/sys/fs/cgroup/${file}`);

export class HardwareReader {
  #system?: { searchPath?: string; gpus: Promise<Gpu[] | undefined> };
  #devices = new WeakMap<LlamaServer, Gpu[]>();
  /** While llama-server lists its devices it holds some of their memory, so nothing else may ask what is free. */
  readonly #inTurn = pLimit(1);

  constructor(private readonly environment: Pick<Environment, 'variables'>) {}

  /** What the system says, whichever llama-server there is. */
  systemGpus(fresh = false): Promise<Gpu[] | undefined> {
    const searchPath = this.environment.variables.PATH;
    if (fresh || !this.#system || this.#system.searchPath !== searchPath)
      this.#system = { searchPath, gpus: systemGpus(searchPath) };
    return this.#system.gpus;
  }

  async read(server: LlamaServer | undefined, fresh: boolean): Promise<Hardware> {
    const [ram, { system, devices }] = await Promise.all([
      readRam(),
      this.#inTurn(async () => ({
        system: await this.systemGpus(fresh),
        devices: server && (await this.#devicesOf(server, fresh)),
      })),
    ]);
    return {
      platform: process.platform,
      arch: isAppleSilicon() ? 'arm64' : process.arch,
      cpu: {
        name: (cpuName ??= cpus()[0]?.model.trim() || 'unknown'),
        threads: threadsWithin(availableParallelism(), containerLimits),
        unusedFeatures: server?.unusedFeatures ?? [],
      },
      ram,
      ...combineGpus(system && markHidden(system, process.env), devices, ram, process.platform),
      fewLogits: server && keepsFewLogits(server),
    };
  }

  async #devicesOf(server: LlamaServer, fresh: boolean): Promise<Gpu[] | undefined> {
    if (!server.flags.includes('--list-devices')) return undefined;
    const known = this.#devices.get(server) ?? server.devices;
    if (!fresh || known.length === 0) return known;
    const devices = (await listDevices(server)) ?? known.map((gpu) => ({ ...gpu, freeBytes: undefined }));
    this.#devices.set(server, devices);
    return devices;
  }
}

/** Asking is slow on a machine with many cores. */
let cpuName: string | undefined;

async function readRam(): Promise<Ram> {
  const ram = { totalBytes: totalmem(), freeBytes: freemem() };
  if (process.platform !== 'darwin') return ramWithin(ram, containerLimits);
  const { stdout } = await runUtility('/usr/bin/vm_stat', [], { seconds: 5 });
  return { ...ram, freeBytes: availableOnMac(stdout, ram.totalBytes) ?? ram.freeBytes };
}

/** macOS keeps its free list near empty. What counts is what programs, the kernel and the compressor do not hold. */
export function availableOnMac(vmStat: string, totalBytes: number): number | undefined {
  const figure = (label: string): number => Number(new RegExp(`${label}:? +(\\d+)`).exec(vmStat)?.[1]);
  const held =
    figure('Anonymous pages') -
    figure('Pages purgeable') +
    figure('Pages wired down') +
    figure('occupied by compressor');
  const available = totalBytes - held * figure('page size of');
  return Number.isNaN(available) ? undefined : Math.max(available, 0);
}

/** The container's cache of files does not count as used, since it gives way. */
export function ramWithin(ram: Ram, read: Limits): Ram {
  const limit = Number(read('memory.max') ?? read('memory/memory.limit_in_bytes'));
  if (!(limit > 0 && limit < ram.totalBytes)) return ram;
  const used = Number(
    /^(?:anon|total_rss) (\d+)/m.exec(read('memory.stat') ?? read('memory/memory.stat') ?? '')?.[1] ?? 0,
  );
  return { totalBytes: limit, freeBytes: Math.max(Math.min(limit - used, ram.freeBytes), 0) };
}

export function threadsWithin(threads: number, read: Limits): number {
  const [quota, period] = read('cpu.max')?.split(' ') ?? [read('cpu/cpu.cfs_quota_us'), read('cpu/cpu.cfs_period_us')];
  const allowed = Math.ceil(Number(quota) / Number(period));
  return allowed > 0 ? Math.min(allowed, threads) : threads;
}
