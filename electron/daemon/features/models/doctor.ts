import { existsSync } from 'node:fs';
import { rm, statfs, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, plainOf } from '../../../contract/errors.ts';
import type { Check } from '../../../contract/model.ts';
import type { Plain } from '../../../contract/plain.ts';
import type { Gpu } from '../../../contract/runtime.ts';
import { describeSlowBuild, slowBuildRemedy } from '../../../contract/speed.ts';
import { formatBytes, formatDuration, plural, quoteArgument } from '../../../contract/text.ts';
import { VERSION } from '../../../contract/version.ts';
import { whyNoSandbox } from '../../../platform/sandbox/run-confined.ts';
import { isChatModel } from '../../engine/llama-server/local-driver.ts';
import { howToRetry } from '../../engine/llama-server/supervisor.ts';
import type { ModelsDeps } from './deps.ts';

const LOW_DISK_BYTES = 2 * 2 ** 30;
const REPLY_TIMEOUT_MS = 180_000;
const FIRST_RUN = 'Run `homeswarm ask "Say hello"`, which offers to fetch what is missing.';

type Finding = Omit<Check, 'name'>;

const ok = (detail: string): Finding => ({ status: 'ok', detail });
/** `plain` takes the place of a remedy that is for a terminal. */
const warning = (detail: string, remedy: string, plain?: Partial<Plain>): Finding => ({
  ...{ status: 'warning', detail, remedy },
  plain: plain && { text: detail, ...plain },
});
const failed = (error: unknown): Finding => ({ status: 'failed', detail: messageOf(error), plain: plainOf(error) });

/** Checks each link from the disk to a model's reply. Only a link that stops all work counts as failed. */
export async function examine(deps: ModelsDeps, signal: AbortSignal): Promise<Check[]> {
  const links: [string, () => Finding[] | Promise<Finding[]>][] = [
    ['Daemon', () => daemon(deps)],
    ['Disk', () => disk(deps.home)],
    ['Sandbox', sandbox],
    ['Hardware', () => hardware(deps)],
    ['llama-server', () => program(deps)],
    ['Models', () => models(deps)],
    ['Hosts', () => otherHosts(deps)],
    ['Reply', () => reply(deps, signal)],
    ['Clients', () => clients(deps)],
  ];
  const checks: Check[] = [];
  for (const [name, check] of links) {
    try {
      checks.push(...(await check()).map((finding) => ({ name, ...finding })));
    } catch (error) {
      checks.push({ name, ...failed(error) });
    }
  }
  return checks;
}

async function sandbox(): Promise<Finding[]> {
  const lack = await whyNoSandbox();
  if (!lack) return [ok('Allowed programs are confined')];
  return [
    warning(lack, 'Without one, an agent needs your leave to run changed code, and a check runs with your rights.'),
  ];
}

function daemon({ settings }: ModelsDeps): Finding[] {
  const idle = process.env.HOMESWARM_IDLE_SECONDS;
  const findings = [ok(`Homeswarm ${VERSION} on Node ${process.versions.node}`)];
  if (idle && !(Number(idle) >= 0)) {
    findings.push(
      warning(`HOMESWARM_IDLE_SECONDS is "${idle}", and is ignored.`, 'Set it to a number of seconds.', {
        text: `The idle time that Homeswarm was given when it started, "${idle}", is no number of seconds and is ignored.`,
      }),
    );
  }
  if (settings.current.paused) {
    findings.push(
      warning('It is paused.', 'Resume it from the tray, or run `homeswarm settings set paused false`.', {
        mend: 'resume',
      }),
    );
  }
  return findings;
}

async function disk(home: string): Promise<Finding[]> {
  const probe = join(home, '.doctor');
  await writeFile(probe, 'Can this folder be written?').finally(() => rm(probe, { force: true }));
  const { bavail, bsize } = await statfs(home);
  const detail = `${formatBytes(bavail * bsize)} free in ${home}`;
  return [
    bavail * bsize < LOW_DISK_BYTES
      ? warning(detail, 'Free some space, or set HOMESWARM_HOME to a larger disk.', {
          text: `Only ${detail}. Free some space.`,
        })
      : ok(detail),
  ];
}

async function hardware({ provisioning }: ModelsDeps): Promise<Finding[]> {
  const { cpu, ram, gpus, gpuSource, unusedGpus } = await provisioning.hardware({ fresh: true });
  const describe = ({ name, freeBytes, totalBytes }: Gpu): string =>
    totalBytes === undefined
      ? `${name} (memory unknown)`
      : `${name} (${freeBytes === undefined ? '' : `${formatBytes(freeBytes)} free of `}${formatBytes(totalBytes)})`;
  const graphics = gpus.map(describe).join(', ') || (gpuSource === 'unknown' ? 'GPU unknown' : 'no GPU');
  const memory = `${formatBytes(ram.freeBytes)} free of ${formatBytes(ram.totalBytes)} of RAM`;
  return [
    ok(`${plural(cpu.threads, 'thread')}, ${memory}, ${graphics}`),
    ...unusedGpus.map(({ name, hiddenBy }) =>
      hiddenBy
        ? warning(`${hiddenBy} hides ${name}.`, 'To use it, unset that variable and run `homeswarm stop`.', {
            text: `Homeswarm was started with ${hiddenBy}, which hides ${name}.`,
          })
        : warning(
            `This llama-server cannot use ${name}.`,
            'Update its driver, then run `homeswarm runtime install --update`.',
            { text: `This llama-server cannot use ${name}. Update its driver first.`, mend: 'update_runtime' },
          ),
    ),
  ];
}

async function program({ provisioning }: ModelsDeps): Promise<Finding[]> {
  const server = await provisioning.llamaServer();
  if (!server)
    return [
      warning('It is not installed, so Homeswarm runs no model itself.', 'Run `homeswarm runtime install`.', {
        mend: 'install_runtime',
      }),
    ];
  const slow = describeSlowBuild(server.unusedFeatures, server.devices.length > 0);
  return [
    ok(`${server.version} at ${server.path}`),
    ...(slow ? [warning(slow, slowBuildRemedy(server.origin), { mend: 'update_runtime' })] : []),
  ];
}

async function models({ library, planner, supervisor }: ModelsDeps): Promise<Finding[]> {
  await Promise.all([library.refresh(), planner.measure()]);
  const chat = library.models.filter(isChatModel);
  const fitting = chat.filter((model) => planner.fit(model).verdict !== 'too big');
  const detail = `${plural(chat.length, 'chat model')} on this disk, of which ${fitting.length} can run here`;
  return [
    fitting.length > 0
      ? ok(detail)
      : warning(detail, '`homeswarm models pull` fetches the best one for this machine.', { mend: 'get_model' }),
    ...library
      .chosenFolders()
      .filter((folder) => !existsSync(folder))
      .map((folder) =>
        warning(`There is no folder ${folder}.`, 'Correct HOMESWARM_MODELS or the modelFolders setting.', {
          mend: 'open_settings',
        }),
      ),
    ...library.skipped.map(({ path, error }) => warning(`${path} is skipped.`, error)),
    ...chat.flatMap(({ name }) => {
      const failure = supervisor.failureOf(name);
      return failure ? warning(failure.message, howToRetry(name), plainOf(failure)) : [];
    }),
  ];
}

async function otherHosts({ hosts }: ModelsDeps): Promise<Finding[]> {
  await hosts.refresh();
  const others = hosts.all().filter(({ record }) => record.source !== 'builtin');
  return others.map(({ name, record, up, models: listed, lastError, failure }) => {
    if (!record.accepted)
      return warning(`${name} is not accepted.`, `Run \`homeswarm hosts accept ${quoteArgument(name)}\`.`, {
        mend: 'open_hosts',
      });
    if (up) return ok(`${name} at ${record.url} has ${plural(listed!.length, 'model')}`);
    return warning(
      `${name} is down. ${lastError}`,
      `If it is gone, run \`homeswarm hosts remove ${quoteArgument(name)}\`.`,
      { mend: 'open_hosts', ...failure, text: `${name} is down. ${failure?.text}` },
    );
  });
}

/** One real token from the model that a call would get, loading it if need be. */
async function reply({ backends, relay }: ModelsDeps, callerSignal: AbortSignal): Promise<Finding[]> {
  const backend = await backends.choose({}).catch(failed);
  if ('status' in backend) {
    return [backends.all().length > 0 ? backend : { ...backend, detail: 'No model can answer.', remedy: FIRST_RUN }];
  }
  const start = performance.now();
  const request = { backend: backend.name, messages: [{ role: 'user' as const, content: 'Say hello.' }], maxTokens: 4 };
  const signal = AbortSignal.any([callerSignal, AbortSignal.timeout(REPLY_TIMEOUT_MS)]);
  const { text, reasoned } = (await relay.chat(request, { client: 'doctor', signal })).reply;
  if (!text && !reasoned)
    return [{ status: 'failed', detail: `${backend.name} answered with nothing.`, remedy: 'Choose another model.' }];
  return [ok(`${backend.name} answered in ${formatDuration((performance.now() - start) / 1000)}`)];
}

async function clients({ clients: load }: ModelsDeps): Promise<Finding[]> {
  const all = await load();
  const registered = all.list().filter((client) => client.registered);
  if (registered.length === 0)
    return [
      warning('No MCP client has Homeswarm registered.', 'Run `homeswarm clients add`.', {
        text: 'No client is connected.',
        mend: 'open_clients',
      }),
    ];
  return Promise.all(
    registered.map(({ id, name, todo }) =>
      all.verify({ id }).then(
        (tools) => ok(`${name}'s entry starts and lists ${plural(tools.length, 'tool')}. ${todo ?? ''}`.trim()),
        (error: unknown) =>
          warning(`${name}: ${messageOf(error)}`, `Run \`homeswarm clients add ${id}\` to repair it.`, {
            ...plainOf(error),
            text: `${name}: ${plainOf(error).text}`,
            mend: 'open_clients',
          }),
      ),
    ),
  );
}
