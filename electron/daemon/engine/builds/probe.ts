import { basename } from 'node:path';
import { HomeswarmError } from '../../../contract/errors.ts';
import type { LlamaServer } from '../../../contract/runtime.ts';
import { describeFailure, type ProgramResult } from '../../../platform/processes/run-program.ts';
import { unusedFeatures } from '../hardware/cpu-features.ts';
import { askServer, listDevices } from './ask-server.ts';
import { SourceError } from './source.ts';

const WINDOWS_LACKS_DLL = [0xc0000135, 0xc0000139, 0xc0000005];
const SMART_APP_CONTROL = 0xc0e90002;
/** It names the CPU features that it uses only when it starts to serve, and with no model it then ends at once. */
const FALSE_START = ['--verbose', '--model', 'no-such-model.gguf', '--host', '127.0.0.1', '--port', '0'];
const FALSE_STARTS = 5;

/** Proves that a program runs and is llama-server, and asks what it can do. */
export async function probe(path: string, origin: LlamaServer['origin'], signal?: AbortSignal): Promise<LlamaServer> {
  const args = /^llama(\.exe)?$/i.test(basename(path)) ? ['serve'] : [];
  const ask = (...flags: string[]): Promise<ProgramResult> => askServer({ path, args }, flags, signal);
  const help = await ask('--help');
  if (!help.passed) throw failureToRun(path, help);
  const flags = parseFlags(help.stdout);
  if (!flags.includes('--ctx-size') || !flags.includes('--port')) {
    throw new HomeswarmError('unavailable', `${path} is not llama-server: its --help lists no --ctx-size and --port.`);
  }
  const startLog = async (tries = 1): Promise<string> => {
    const { stdout, stderr } = await ask(...FALSE_START);
    // On a busy machine it can end before its logging thread has got to the CPU's features.
    const log = stdout + stderr;
    return log.includes('system_info') || tries === FALSE_STARTS ? log : startLog(tries + 1);
  };
  // Alone, because each run of a CUDA build holds hundreds of megabytes of the card, which would be missed as free.
  const devices = (await listDevices({ path, args }, signal)) ?? [];
  const [version, start] = await Promise.all([ask('--version'), startLog()]);
  return {
    ...{ path, args, origin, flags, devices },
    version: parseVersion(version.stdout + version.stderr),
    unusedFeatures: await unusedFeatures(start, process.arch),
  };
}

/** It runs models on the CPU alone, and there far more slowly than it could. */
export const isSlow = ({ devices, unusedFeatures }: LlamaServer): boolean =>
  devices.length === 0 && unusedFeatures.length > 0;

/** No flag says so, but this one came two months after the change. Only CUDA's buffers have been measured. */
export const keepsFewLogits = ({ flags, devices }: LlamaServer): boolean =>
  flags.includes('--load-mode') && devices.length > 0 && devices.every(({ id }) => id?.startsWith('CUDA'));

/** The flags that start a line. One that a description mentions may be gone, and so is one that says it was removed. */
export function parseFlags(help: string): string[] {
  const entries = help.split(/\n(?=-)/).filter((entry) => !/argument has been removed/.test(entry));
  const leading = entries.map((entry) => /^(--?[a-z][\w.-]*(, +)?)+/i.exec(entry)?.[0] ?? '');
  return [...new Set(leading.flatMap((names) => names.split(/, */)).filter(Boolean))];
}

/** A build that was made outside git calls itself 0 or 1, and then only its commit says anything. */
export function parseVersion(output: string): string {
  const [, version = '', detail = ''] = /^version: (\S+)(?: \((.*)\))?/m.exec(output) ?? [];
  const build = Number(/build (\d+)/.exec(detail)?.[1] ?? version.replace(/^b/, ''));
  if (build > 1) return `b${build}`;
  return (/^\d+$/.test(version) ? detail : version) || 'unknown';
}

export function failureToRun(path: string, ran: ProgramResult): SourceError {
  const code = (ran.exitCode ?? 0) >>> 0;
  if (code === SMART_APP_CONTROL) {
    const remedy = 'Install Ollama from ollama.com, which is signed and which Homeswarm finds by itself.';
    return new SourceError(`Windows' Smart App Control blocks ${path}, since llama.cpp is not signed.`, remedy, true);
  }
  if (WINDOWS_LACKS_DLL.includes(code)) {
    const remedy = 'Install it from https://aka.ms/vs/17/release/vc_redist.x64.exe, and try again.';
    return new SourceError(`${path} does not run, since Windows lacks a current Visual C++ runtime.`, remedy, true);
  }
  const reason = `${path} does not run: ${describeFailure(ran)}.`;
  if (ran.stderr.includes('libgomp'))
    return new SourceError(reason, 'Install the package libgomp1 (libgomp on Fedora).');
  if (/GLIBC(XX)?_[\d.]+' not found/.test(ran.stderr))
    return new SourceError(
      `${reason} It needs a newer Linux than this one.`,
      "Install micromamba, so that conda-forge's build can be used.",
    );
  return new SourceError(reason);
}
