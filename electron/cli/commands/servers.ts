import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import type { OutputOf } from '../../api/commands.ts';
import { run } from '../../api/run.ts';
import { CLIENT_IDS, isClientId } from '../../contract/client.ts';
import { wordsOf } from '../../contract/command-line.ts';
import { HomeswarmError } from '../../contract/errors.ts';
import { clip, plural } from '../../contract/text.ts';
import {
  looksLikeUrl,
  SERVER_LIMITS,
  targetOf,
  type FoundServer,
  type ServerStatus,
} from '../../contract/tool-server.ts';
import {
  absolutePath,
  existingFolder,
  JSON_OPTION,
  numberFrom,
  type JsonOption,
} from '../../platform/terminal/options.ts';
import { printable, report, table } from '../../platform/terminal/output.ts';
import type { CliCommand } from '../command.ts';

type Values = Record<string, string>;

interface AddOptions extends JsonOption {
  env?: Values;
  header?: Values;
  cwd?: string;
  transport?: 'http' | 'sse';
  only?: string[];
  except?: string[];
  timeout?: number;
  startTimeout?: number;
}

interface ImportOptions extends JsonOption {
  replace?: boolean;
  dryRun?: boolean;
}

export function addServerCommands(program: CliCommand): void {
  const servers = program.command('servers').description('the MCP servers whose tools local agents can use');
  const { callSeconds, startSeconds } = SERVER_LIMITS;
  servers
    .command('add')
    .description('add a server or replace one, and connect to it')
    .argument('<name>')
    .argument('<target...>', 'a URL, or -- and then a program with its arguments')
    .option('--env <name[=value]>', "a variable for the program; without a value, this shell's", addVariable)
    .option('--header <"name: value">', 'a header for the URL', addHeader)
    .option('--cwd <dir>', 'where the program runs', existingFolder)
    .addOption(new Option('--transport <kind>', 'of the URL (default: whichever answers)').choices(['http', 'sse']))
    .option('--only <tools>', 'give agents only these tools, separated by commas', listOf)
    .option('--except <tools>', 'keep these tools from agents', listOf)
    .option('--timeout <seconds>', `for one tool call (default: ${callSeconds})`, numberFrom(0.1))
    .option('--start-timeout <seconds>', `for its start (default: ${startSeconds})`, numberFrom(0.1))
    .option(...JSON_OPTION)
    .showHelpAfterError('The options of a program go after --, as in: homeswarm servers add NAME -- npx -y PACKAGE')
    .action(add);
  servers
    .command('import')
    .description("copy servers from a client's config; with no source, show what there is")
    .argument('[source]', `the path of a config, or one of: ${CLIENT_IDS.join(' ')}`)
    .argument('[name...]', 'which servers (default: all that are switched on)')
    .option('--replace', 'also those that are here already')
    .option('--dry-run', 'show them and store nothing')
    .option(...JSON_OPTION)
    .action(importFrom);
  servers
    .command('list', { isDefault: true })
    .description('show each server and its state')
    .option('--connect', 'start the idle ones first')
    .report(({ connect }: { connect?: boolean }) => run('servers.list', { connect }), describeServers);
  servers
    .command('tools')
    .description('show the tools that agents get')
    .argument('[name...]', 'of which servers (default: all)')
    .option(...JSON_OPTION)
    .action(async (names: string[], options: JsonOption) => {
      const offered = await run('list_available_agent_tools', { mcp_servers: names });
      report(options, offered, describeTools);
      if (offered.notes.length > 0) throw new HomeswarmError('unavailable', printable(offered.notes.join('\n')));
    });
  for (const [verb, offered, description] of [
    ['withhold', false, "keep some of a server's tools from agents"],
    ['offer', true, 'give withheld tools back to agents'],
  ] as const)
    servers
      .command(verb)
      .description(description)
      .argument('<name>')
      .argument('<tool...>', "by the server's own names")
      .report(
        (name: string, given: string[]) => {
          const tools = given.map((tool) => (tool.startsWith(`${name}__`) ? tool.slice(name.length + 2) : tool));
          return run('servers.offer', { name, tools, offered });
        },
        (status) => describeServers([status]),
      );
  servers
    .command('restart')
    .description('end a server and connect to it again')
    .argument('<name>')
    .option(...JSON_OPTION)
    .action(async (name: string, options: JsonOption) => reportStart(options, await run('servers.restart', { name })));
  servers
    .command('remove')
    .description('end a server and forget it')
    .argument('<name>')
    .action(async (name: string) => {
      if (await run('servers.remove', { name })) return console.log(`Removed ${name}.`);
      throw new HomeswarmError('not_found', `There is no server named ${name}. \`homeswarm servers\` shows them.`);
    });
}

async function add(name: string, given: string[], options: AddOptions): Promise<void> {
  const isUrl = looksLikeUrl(given[0]!);
  // A command may come as one quoted argument or as several.
  const [target = '', ...args] = given.length > 1 || isUrl || existsSync(given[0]!) ? given : wordsOf(given[0]!);
  // A model may write in this folder, and programs load code from theirs, so it is used only when it is needed.
  const needsThisFolder = !isUrl && [target, ...args].some((word) => !isAbsolute(word) && existsSync(word));
  const status = await run('servers.add', {
    name,
    ...(isUrl ? { url: target } : { command: target, searchPath: process.env.PATH }),
    args,
    env: options.env,
    headers: options.header,
    cwd: options.cwd ?? (needsThisFolder ? process.cwd() : undefined),
    transport: options.transport,
    onlyTools: options.only,
    exceptTools: options.except,
    timeoutSeconds: options.timeout,
    startSeconds: options.startTimeout,
  });
  reportStart(options, status);
}

async function importFrom(source: string | undefined, names: string[], options: ImportOptions): Promise<void> {
  const dryRun = !source || options.dryRun;
  const from = source && (isClientId(source.toLowerCase()) ? source.toLowerCase() : absolutePath(source));
  const environment = process.env as Values;
  const found = await run('servers.import', { from, names, dryRun, replace: options.replace, environment });
  const count = found.filter(({ problem }) => !problem).length;
  if (found.length === 0)
    throw new HomeswarmError('not_found', `No other MCP server was found in ${from ?? "any client's config"}.`);
  const outcome = dryRun
    ? `${plural(count, 'server')} can be imported, with: homeswarm servers import ${source ?? 'CLIENT'} [NAME…]`
    : `Imported ${plural(count, 'server')}. \`homeswarm servers tools\` shows what agents get.`;
  const failed = !dryRun && (count === 0 || count < names.length);
  report(options, found, () => [describeFound(found), ...(failed ? [] : [outcome])].join('\n\n'));
  if (failed) throw new HomeswarmError('invalid', `${count === 0 ? 'Nothing' : 'Not all'} was imported.`);
}

function reportStart(options: JsonOption, status: ServerStatus): void {
  const { name, state, problem = `The tool server ${name} was stopped.` } = status;
  if (state === 'connected') return report(options, status, () => describeServers([status]));
  const remedy = `It is kept. Mend it and run \`homeswarm servers restart ${name}\`, or add it again.`;
  throw new HomeswarmError('unavailable', `${printable(problem)}\n${remedy}`);
}

function describeServers(servers: ServerStatus[]): string {
  const described = servers.map((server) => {
    const { name, state, tools, withheld = [], problem } = server;
    const kept = withheld.length > 0 ? [`Withheld: ${clip(withheld.map((tool) => tool.name).join(', '), 300)}`] : [];
    const heading = `${name}: ${state}${state === 'connected' ? `, ${plural(tools?.length ?? 0, 'tool')}` : ''}`;
    return [heading, targetOf(server), ...kept, ...(problem?.split('\n') ?? [])].join('\n  ');
  });
  return described.join('\n') || 'There is no tool server. `homeswarm servers import` shows those of your clients.';
}

const describeTools = ({ tools }: OutputOf<'list_available_agent_tools'>): string =>
  table(
    tools.map(({ name, description, hasEffects }) => [
      name,
      clip(description.replace(/\s+/g, ' ').trim(), 80),
      hasEffects ? 'needs leave' : 'read-only',
    ]),
  ) || 'There is no tool.';

function describeFound(found: FoundServer[]): string {
  const lines = found.flatMap(({ name, from, file, target, problem }, index) => [
    ...(!file || file === found[index - 1]?.file ? [] : [from === file ? file : `${from} (${file})`]),
    `  ${name}: ${target}`.trimEnd(),
    ...(problem ? [`    Left out. ${problem}`] : []),
  ]);
  return lines.join('\n');
}

const listOf = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(',').map((name) => name.trim()),
];

function addVariable(text: string, earlier?: Values): Values {
  const [, name = '', value = process.env[name]] = /^([^=]+)(?:=(.*))?$/s.exec(text) ?? [];
  if (value === undefined) throw new InvalidArgumentError('Give NAME=VALUE, or the name of a variable that is set.');
  return { ...earlier, [name]: value };
}

function addHeader(text: string, earlier?: Values): Values {
  const [, name, value = ''] = /^\s*([\w-]+)\s*[:=](.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Give it like "Authorization: Bearer KEY".');
  return { ...earlier, [name]: value.trim() };
}
