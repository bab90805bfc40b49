import { Option } from 'commander';
import type { OutputOf } from '../../api/commands.ts';
import { run } from '../../api/run.ts';
import {
  INSTALL_SOURCES,
  type Gpu,
  type Hardware,
  type Installed,
  type InstallOffer,
  type InstallSource,
  type LlamaServer,
} from '../../contract/runtime.ts';
import { shellEnvironment } from '../../contract/shell-environment.ts';
import { describeSlowBuild, slowBuildRemedy } from '../../contract/speed.ts';
import { formatBytes, plural } from '../../contract/text.ts';
import { JSON_OPTION, type JsonOption } from '../../platform/terminal/options.ts';
import { report, table } from '../../platform/terminal/output.ts';
import type { CliCommand } from '../command.ts';
import { describeProgress, withProgress } from '../progress.ts';

type Status = OutputOf<'runtime.status'> & { hardware: Hardware };

interface InstallOptions extends JsonOption {
  source?: InstallSource;
  cpu?: boolean;
  update?: boolean;
  dryRun?: boolean;
}

export function addRuntimeCommands(program: CliCommand): void {
  const runtime = program.command('runtime').description('the llama-server that runs models on this machine');
  runtime
    .command('status', { isDefault: true })
    .description('show the llama-server in use and the hardware')
    .report(async () => {
      const status = await run('runtime.status', { environment: shellEnvironment(process.env) });
      return { ...status, hardware: await run('hardware.get', {}) };
    }, describeStatus);
  runtime
    .command('install')
    .description('install llama.cpp, unless a llama-server that suits this CPU is there already')
    .option('--update', 'install the pinned build even so; the last good one is kept')
    .option('--cpu', 'take the CPU build')
    .addOption(new Option('--source <name>', 'use only this source').choices(INSTALL_SOURCES))
    .option('--dry-run', 'only say what would be downloaded')
    .option(...JSON_OPTION)
    .addOption(new Option('-y, --yes').hideHelp())
    .action(install);
}

async function install({ source, cpu, update, dryRun, json }: InstallOptions): Promise<void> {
  const choice = { source, cpu, environment: shellEnvironment(process.env) };
  if (dryRun) return report({ json }, await run('runtime.offer', choice), describeOffer);
  const cancel = (): void => {
    process.exitCode = 130;
    run('runtime.cancelInstall', {}).catch(() => process.exit());
  };
  process.once('SIGINT', cancel);
  const installed = await withProgress((onUpdate) => run('runtime.install', { ...choice, update }, { onUpdate }));
  report({ json }, installed, describeInstalled);
}

const describeOffer = ({ what, from, bytes, notes, usesGpu, unusedFeatures }: InstallOffer): string =>
  [
    ...notes,
    `Would install ${what} from ${from}: ${bytes === undefined ? 'size unknown' : formatBytes(bytes)}.`,
    describeSlowBuild(unusedFeatures, usesGpu) ?? [],
  ]
    .flat()
    .join('\n');

function describeInstalled({ server, changed, notes }: Installed): string {
  const outcome = `llama-server ${server.version} is ${changed ? 'now' : 'already'} installed: ${server.path}`;
  return [...notes, outcome, `It runs models on ${devicesOf(server)}.`, slownessOf(server)].filter(Boolean).join('\n');
}

function slownessOf({ unusedFeatures, devices, origin }: LlamaServer): string | undefined {
  const cause = describeSlowBuild(unusedFeatures, devices.length > 0);
  return cause && `${cause} ${slowBuildRemedy(origin)}`;
}

const devicesOf = ({ devices }: LlamaServer): string => devices.map(({ name }) => name).join(', ') || 'the CPU';

function describeMemory({ totalBytes, freeBytes }: Pick<Gpu, 'totalBytes' | 'freeBytes'>): string {
  if (totalBytes === undefined) return 'memory unknown';
  return `${formatBytes(totalBytes)}, ${freeBytes === undefined ? 'free memory unknown' : `${formatBytes(freeBytes)} free`}`;
}

function describeStatus({ server, problem, installing, hardware }: Status): string {
  const { cpu, ram, gpus, unusedGpus, gpuSource } = hardware;
  const rows = [
    ['llama-server', server ? `${server.version}, ${server.path}` : 'none; run "homeswarm runtime install"'],
    ['CPU', `${cpu.name}, ${plural(cpu.threads, 'thread')}`],
    ['RAM', describeMemory(ram)],
    ...gpus.map((gpu) => ['GPU', `${gpu.name}, ${describeMemory(gpu)}${gpu.unified ? ', shared with the RAM' : ''}`]),
    ...unusedGpus.map(({ name, hiddenBy }) => [
      'GPU',
      hiddenBy
        ? `${name}, hidden by ${hiddenBy}`
        : `${name}, unused by this llama-server; try "homeswarm runtime install --update"`,
    ]),
  ];
  if (gpus.length + unusedGpus.length === 0) rows.push(['GPU', gpuSource === 'unknown' ? 'unknown' : 'none']);
  return [table(rows), server && slownessOf(server), installing && describeProgress(installing), problem]
    .filter(Boolean)
    .join('\n');
}
