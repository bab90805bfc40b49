import { run } from '../../api/run.ts';
import { HomeswarmError } from '../../contract/errors.ts';
import type { Discovery, FoundHost } from '../../contract/fleet.ts';
import type { HostStatus, ModelInfo } from '../../contract/host.ts';
import { clip, formatCount, plural, quoteArgument } from '../../contract/text.ts';
import { integerFrom, JSON_OPTION, type JsonOption } from '../../platform/terminal/options.ts';
import { report, statusLine, table } from '../../platform/terminal/output.ts';
import type { CliCommand } from '../command.ts';
import { readSecret } from '../secret.ts';

interface AddOptions {
  apiKey?: string;
  slots?: number;
  context?: number;
}

export function addHostCommands(program: CliCommand): void {
  const hosts = program.command('hosts').description('the servers that run models');
  hosts
    .command('add')
    .description('add an Ollama, llama-server or OpenAI-style host, or change one')
    .argument('<name>')
    .argument('<url>')
    .option('--api-key <key>', 'its key; "-" reads it from standard input')
    .option('--slots <n>', 'how many requests it runs at once, in place of what it says', integerFrom(1))
    .option('--context <tokens>', 'the context of one request, in place of what it says', integerFrom(256))
    .report(async (name: string, url: string, { slots, context, apiKey: given }: AddOptions) => {
      const apiKey = given === '-' ? await readSecret('API key') : given;
      return run('hosts.add', { name, url, apiKey, slots, context });
    }, describeHost);
  hosts
    .command('list', { isDefault: true })
    .description('show each host and its models')
    .report(() => run('hosts.list', { refresh: true }), describeHosts);
  hosts
    .command('discover')
    .description('look for model servers and other Homeswarms on this network; none gets a prompt until you add it')
    .option('--scan', 'also try the usual ports of every address nearby, which is how Ollama is found')
    .option(...JSON_OPTION)
    .action(async ({ scan, ...options }: JsonOption & { scan?: boolean }) => {
      statusLine.show(scan ? 'Scanning the network' : 'Listening');
      const discovery = await run('hosts.discover', { scan }).finally(() => statusLine.clear());
      report(options, discovery, () => describeDiscovery(discovery, scan));
    });
  hosts
    .command('pair')
    .description('use the models of a machine that runs `homeswarm share`')
    .argument('<machine>', 'its name or address')
    .argument('<code...>', 'the code that it shows; "-" reads it from standard input')
    .option('--name <name>', 'what to call it here')
    .report(async (machine: string, words: string[], { name }: { name?: string }) => {
      const code = words.join('') === '-' ? await readSecret('Code') : words.join('');
      return run('hosts.pair', { machine, code, name });
    }, describeHost);
  hosts
    .command('accept')
    .description('let prompts go to a host that a client registered, or to the address that is proposed for one')
    .argument('<name>')
    .report((name: string) => run('hosts.accept', { name }), describeHost);
  hosts
    .command('remove')
    .description('forget a host')
    .argument('<name>')
    .action(async (name: string) => {
      if (await run('hosts.remove', { name })) return console.log(`Removed ${name}.`);
      throw new HomeswarmError('not_found', `There is no host named ${name}. \`homeswarm hosts list\` shows them.`);
    });
}

function describeDiscovery({ found, causes }: Discovery, scanned?: boolean): string {
  const hint = scanned ? [] : ['`homeswarm hosts discover --scan` also finds Ollama, llama-server and LM Studio.'];
  if (found.length === 0) return ['Nothing was found.', ...causes.map((cause) => `- ${cause}`), ...hint].join('\n');
  return [...found.map(describeFound), ...hint].join('\n\n');
}

function describeFound({ name, url, kind, models, knownAs, resembles, limits = {} }: FoundHost): string {
  const flags = Object.entries(limits).map(([flag, value]) => ` --${flag} ${value}`);
  const add = (as: string): string => `homeswarm hosts add ${quoteArgument(as)} ${url}${kind ? '' : ' --api-key KEY'}`;
  const command = kind === 'homeswarm' ? `homeswarm hosts pair ${new URL(url).host} CODE` : add(name);
  const lines = [
    `${knownAs ?? name}: ${kind ?? 'wants an API key'}, ${url}`,
    models.length > 0 && `  ${clip(models.join(', '), 300)}`,
    knownAs ? '  It is one of your hosts.' : `  To use it: ${command}`,
    resembles && `  If it is ${resembles} at a new address: ${add(resembles)}${flags.join('')}`,
  ];
  return lines.filter(Boolean).join('\n');
}

export function describeHosts(hosts: HostStatus[]): string {
  return hosts.map(describeHost).join('\n\n');
}

function describeHost({ name, url, kind, up, accepted, proposedUrl, lastError, models }: HostStatus): string {
  const lines = [
    `${name}: ${kind === 'local' ? "Homeswarm's own runtime" : [kind, url, up ? 'up' : 'down'].filter(Boolean).join(', ')}`,
    lastError && `  ${lastError}`,
    !accepted &&
      !proposedUrl &&
      `  Not accepted. To let prompts go there: homeswarm hosts accept ${quoteArgument(name)}`,
    proposedUrl &&
      `  A change to ${proposedUrl} is proposed. To send its key and prompts there: homeswarm hosts accept ${quoteArgument(name)}`,
    models &&
      (models.length > 0
        ? table(models.map((model) => modelRow(name, model, kind === 'homeswarm')))
        : `  No models.${kind === 'local' ? ' `homeswarm models pull` gets one.' : ''}`),
  ];
  return lines.filter(Boolean).join('\n');
}

function modelRow(
  host: string,
  { name, context, contextAssumed, slots, abilities, cloud, problem }: ModelInfo,
  isPaired: boolean,
): string[] {
  const assumed = ` (assumed; set --context${isPaired ? ' on that machine' : ''})`;
  const tokens = `${formatCount(context)} tokens${contextAssumed ? assumed : ''}`;
  return [
    `  ${host}/${name}`,
    tokens,
    plural(slots, 'slot'),
    [...abilities, ...(cloud ? ['cloud'] : [])].join(', '),
    clip(problem ?? '', 80),
  ];
}
