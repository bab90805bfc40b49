import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { run } from '../../api/run.ts';
import { startBridge } from '../../bridge/bridge.ts';
import type { ConfiguredBackend } from '../../contract/backend.ts';
import { HomeswarmError, messageOf } from '../../contract/errors.ts';
import { serverName } from '../../contract/tool-server.ts';
import { VERSION } from '../../contract/version.ts';
import { catalogue } from '../../daemon/main/listings.ts';
import { serverRoot } from '../../platform/address.ts';
import { absolutePath } from '../../platform/terminal/options.ts';
import { printable } from '../../platform/terminal/output.ts';
import type { Config } from './config.ts';
import { BadFlag, parseDuration, parseFlags, USAGE, type Flags } from './flags.ts';
import { foldersOn } from './folders.ts';
import { LOCAL_SWARM, type LocalSwarmSettings } from './settings.ts';

// Results come whole here, so none is left to read on in.
const TOOL_NAMES = catalogue.toolsets['local-swarm']!.filter((name) => name !== 'read_result');

const KEY_VARIABLES = {
  'api-key': 'LSM_API_KEY',
  'backend-key': 'LSM_BACKEND_KEY',
  'host-api-key': 'LSM_HOST_API_KEY',
};

/** local-swarm-mcp's command line, with its name on errors and its exit codes. */
export async function serveAsLocalSwarmMcp(args: string[]): Promise<void> {
  try {
    const flags = parseFlags(args);
    if (flags.help) console.error(USAGE);
    else if (flags.version) console.log(`${LOCAL_SWARM} ${VERSION}`);
    else await start(withKeys(flags));
  } catch (error) {
    console.error(`${LOCAL_SWARM}: ${printable(messageOf(error))}`);
    process.exitCode = error instanceof BadFlag ? 2 : 1;
  }
}

/** Takes the keys out of the environment, which a daemon that we start would inherit. */
function withKeys(flags: Flags): Flags {
  for (const [flag, variable] of Object.entries(KEY_VARIABLES) as [keyof typeof KEY_VARIABLES, string][]) {
    flags[flag] ??= process.env[variable] || undefined;
    delete process.env[variable];
  }
  return flags;
}

async function start(flags: Flags): Promise<void> {
  const { transport = 'stdio', 'poll-interval': interval, 'api-key': apiKey } = flags;
  const pollMs = interval ? parseDuration('poll-interval', interval) : undefined;
  if (transport !== 'stdio' && transport !== 'http') {
    throw new HomeswarmError('invalid', `unknown -transport "${transport}". Use stdio or http.`);
  }
  const folders = foldersOn(process.platform, process.env, homedir());
  const settings = settingsFrom(flags, await configOf(flags, folders.config), folders.cache);
  const standIn = { toolNames: TOOL_NAMES, dropIn: { name: LOCAL_SWARM, settings } };
  const mayServe = Boolean(apiKey ?? flags['insecure-no-auth']);

  if (flags['register-host']) {
    await registerHost(flags);
    // Homeswarm's daemon has the host now, whether or not anything serves HTTP.
    if (!mayServe) return;
  } else if (transport === 'stdio') {
    return startBridge({ ...standIn, workspace: [] });
  } else if (!mayServe) {
    throw new HomeswarmError('invalid', '-transport http needs -api-key (or LSM_API_KEY), or else -insecure-no-auth.');
  }
  const { serveHttp } = await import('./http.ts');
  await serveHttp(flags, standIn, {
    pollMs,
    logPath: absolutePath(flags['log-path'] ?? join(folders.cache, 'daemon.log')),
  });
}

async function configOf({ config, 'config-format': format }: Flags, folder: string): Promise<Config | undefined> {
  const path = config ? absolutePath(config) : join(folder, 'config.yaml');
  return config || existsSync(path) ? (await import('./config.ts')).readConfig(path, format) : undefined;
}

function settingsFrom(flags: Flags, config: Config | undefined, cache: string): Record<string, string> {
  const { 'backend-url': url, 'backend-name': name = 'cli', 'backend-model': model = '', 'backend-key': key } = flags;
  const given = [...(config?.backends ?? []), ...(url ? [{ name, base_url: url, model, api_key: key }] : [])];
  const backends = given.map(({ name, base_url: url, model, api_key: key }): ConfiguredBackend => {
    if (url) serverRoot(url);
    return { name, url, model, apiKey: key?.trim() || undefined };
  });
  const servers = (config?.mcp_servers ?? [])
    .filter(canStart)
    .map((server) => ({ ...server, cwd: process.cwd(), searchPath: process.env.PATH }));
  const store = (chosen: string | undefined, usual: string): string | undefined => {
    const path = absolutePath(chosen || join(cache, usual));
    return existsSync(path) ? path : undefined;
  };
  const settings: LocalSwarmSettings = {
    backends: JSON.stringify(lastOfEachName(backends)),
    servers: JSON.stringify(lastOfEachName(servers)),
    scratchStore: store(flags['store-path'] ?? config?.store_path, 'scratch.db'),
    hostStore: store(flags['host-store-path'], 'hosts.db'),
    serverStore: store(flags['mcp-server-store-path'], 'mcp-servers.db'),
  };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}

function canStart({ name, command }: Config['mcp_servers'][number]): boolean {
  const problem = command ? serverName.safeParse(name).error?.issues[0]?.message : 'give it a command';
  if (problem) console.error(printable(`${LOCAL_SWARM}: the MCP server "${name}" is left out: ${problem}.`));
  return !problem;
}

const lastOfEachName = <Entry extends { name: string }>(entries: Entry[]): Entry[] => [
  ...new Map(entries.map((entry) => [entry.name, entry])).values(),
];

/** The user typed this, so the host needs no further acceptance. */
async function registerHost({ name, 'host-base-url': url, 'host-api-key': apiKey }: Flags): Promise<void> {
  if (!name || !url) throw new HomeswarmError('invalid', '-register-host needs -name and -host-base-url.');
  const host = await run('hosts.add', { name, url, apiKey, amend: true });
  console.log(
    printable(`registered host ${name} at ${host.url}${host.up ? '' : `, which is down. ${host.lastError}`}`),
  );
}
