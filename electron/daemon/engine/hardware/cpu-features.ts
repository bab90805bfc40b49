import { readSmallFile } from '../../../platform/files/small-files.ts';
import { hasOwnNode } from '../../../platform/processes/own-node.ts';
import { runUtility } from '../../../platform/processes/run-program.ts';

/** Those that decide llama.cpp's speed, by its names for them. Newer ones, such as AVX-512, gain little. */
const IMPORTANT: Record<string, string[] | undefined> = { x64: ['AVX', 'AVX2', 'FMA'], arm64: ['DOTPROD'] };

let known: Promise<string[]> | undefined;

/** The important features that this CPU has. */
export const cpuFeatures = (): Promise<string[]> => (known ??= readFeatures());

async function readFeatures(): Promise<string[]> {
  if (process.arch === 'arm64') {
    // Every Mac and every PC that runs Windows 11 on Arm has it.
    const has = process.platform !== 'linux' || /\basimddp\b/.test(readSmallFile('/proc/cpuinfo') ?? '');
    return has ? ['DOTPROD'] : [];
  }
  if (!hasOwnNode) return [];
  // V8 asks the CPU itself, which Windows offers no file or program for.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '' };
  const { stdout } = await runUtility(process.execPath, ['--v8-options'], { seconds: 20, env });
  return (IMPORTANT[process.arch] ?? []).filter((name) => new RegExp(`\\b${name}3?=1`).test(stdout));
}

/** From the `system_info` line of a start. Empty when there is none, since nothing is known then. */
export async function unusedFeatures(log: string, arch: string, ofCpu = cpuFeatures): Promise<string[]> {
  const line = /system_info:.*/.exec(log)?.[0];
  const lacking = line ? (IMPORTANT[arch] ?? []).filter((name) => !line.includes(` ${name} = 1`)) : [];
  return lacking.length === 0 ? [] : (await ofCpu()).filter((name) => lacking.includes(name));
}
