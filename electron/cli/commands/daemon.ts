import { Option } from 'commander';
import type { OutputOf, Run } from '../../api/commands.ts';
import { findDaemon, givesWay, stopDaemon } from '../../api/connection.ts';
import { runOverHttp } from '../../api/http-client.ts';
import { quitHold } from '../../api/installed-app.ts';
import { EXIT_ALREADY_RUNNING } from '../../api/launch.ts';
import { run } from '../../api/run.ts';
import { HomeswarmError } from '../../contract/errors.ts';
import { formatCount, formatDuration } from '../../contract/text.ts';
import { homeFolder } from '../../platform/home.ts';
import { integerFrom, JSON_OPTION, type JsonOption } from '../../platform/terminal/options.ts';
import { report, table } from '../../platform/terminal/output.ts';
import { openInBrowser } from '../browser.ts';
import type { CliCommand } from '../command.ts';
import { keepHeapSmall } from '../heap.ts';
import { describeHosts } from './hosts.ts';

interface ServeOptions {
  port?: number;
  host?: string;
  onDemand?: boolean;
}

export function addDaemonCommands(program: CliCommand): void {
  program
    .command('serve')
    .description('run the daemon in the foreground')
    .option('--port <n>', 'port to listen on (default: 8090, or a free one)', integerFrom(0, 65535))
    .option('--host <address>', 'address to listen on (default: 127.0.0.1)')
    .addOption(new Option('--on-demand').hideHelp())
    .action(serve);
  program
    .command('open')
    .description('open the window in a browser, by a new sign-in link')
    .option('--print', 'only print the link')
    .option(...JSON_OPTION)
    .action(async (options: JsonOption & { print?: boolean }) => {
      const link = await run('daemon.signInLink', {});
      report(options, link, describeLink);
      if (!options.print && !options.json) openInBrowser(link.url, homeFolder());
    });
  program
    .command('stop')
    .description('stop the daemon; unfinished tasks resume when it next starts')
    .action(async () => {
      const daemon = await findDaemon(homeFolder());
      if (daemon) await stopDaemon(daemon);
      console.log(daemon ? 'Stopped.' : 'Homeswarm is not running.');
    });
  program
    .command('status')
    .description('show the daemon, its hosts and its tasks')
    .option(...JSON_OPTION)
    .action(async (options: JsonOption) => {
      const daemon = await findDaemon(homeFolder());
      if (!daemon)
        return report(options, { running: false }, () => 'Homeswarm is not running. It starts when it is needed.');
      report(options, { running: true, ...(await runOverHttp(daemon.address)('daemon.status', {})) }, describeStatus);
    });
  program
    .command('token')
    .description('print the address and token for MCP clients that connect over HTTP')
    .option('--v1', 'those of the OpenAI-style endpoint and /metrics instead')
    .option('--renew', 'make a new token, which ends the old one')
    .report(
      ({ v1, renew }: { v1?: boolean; renew?: boolean }) =>
        run(v1 ? 'daemon.v1Endpoint' : 'daemon.mcpEndpoint', { renew }),
      ({ url, token }) => `${url}\nAuthorization: Bearer ${token}`,
    );
}

async function serve({ port, host, onDemand }: ServeOptions): Promise<void> {
  keepHeapSmall();
  const home = homeFolder();
  if (!onDemand) quitHold.end(home);
  const running = onDemand ? undefined : await findDaemon(home);
  if (running && !givesWay(running)) {
    const where = `Homeswarm ${running.version} is already running at ${running.address.url} (process ${running.pid}).`;
    throw new HomeswarmError('refused', `${where} Stop it with \`homeswarm stop\`.`);
  }
  const { startDaemon, AlreadyRunning } = await import('../../daemon/main/start.ts');
  if (running) await stopDaemon(running, true);
  const daemon = await startDaemon({ home, host, port, startedBy: onDemand ? 'demand' : 'user' }).catch(
    (error: unknown) => {
      if (error instanceof AlreadyRunning) process.exitCode = EXIT_ALREADY_RUNNING;
      throw error;
    },
  );

  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void daemon.stop());
  process.on('unhandledRejection', (error) => daemon.logger.error({ err: error }, 'unhandled rejection'));
  process.on('uncaughtExceptionMonitor', (error) => daemon.logger.fatal({ err: error }, 'daemon crashed'));
  console.log(`Homeswarm is listening at ${daemon.url}`);
  if (!onDemand) console.log(describeLink(await (daemon.runAs({ folders: [] }) as Run)('daemon.signInLink', {})));
  warnIfOpen(host);
  await daemon.stopped;
  process.exit();
}

export function warnIfOpen(host = 'localhost'): void {
  if (/^(127\.|localhost$|::1$)/.test(host)) return;
  console.error('It is open to the network without TLS. Use it only on a network that you trust.');
}

const describeLink = ({ url, minutes }: OutputOf<'daemon.signInLink'>): string =>
  `Sign in from a browser: ${url}\nThe link works once, within ${minutes} minutes. \`homeswarm open\` makes a new one.`;

function describeStatus(status: OutputOf<'daemon.status'>): string {
  const { version, url, pid, uptimeSeconds, tasks, usage, ledger, savedTokens, paused, defaultBackend, home, hosts } =
    status;
  const facts = table([
    ['Daemon', `${version} at ${url}, process ${pid}, up ${formatDuration(uptimeSeconds)}${paused ? ', paused' : ''}`],
    ['State', home],
    [
      'Tasks',
      Object.entries(tasks)
        .map(([state, count]) => `${formatCount(count)} ${state}`)
        .join(', '),
    ],
    ['Local tokens', `${formatCount(usage.promptTokens)} read, ${formatCount(usage.completionTokens)} written`],
    [
      savedTokens < 0 ? 'Lost' : 'Saved',
      `about ${formatCount(Math.abs(savedTokens))} caller tokens (${formatCount(ledger.spent)} spent, against ${formatCount(ledger.alone)} alone)`,
    ],
    [
      'Overhead',
      `${formatCount(ledger.toolLists)} of those spent on tool lists, ${formatCount(ledger.otherCalls)} on calls with no task`,
    ],
    ['Default', defaultBackend ?? 'no usable model'],
  ]);
  return `${facts}\n\n${describeHosts(hosts)}`;
}
