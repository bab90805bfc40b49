import { existsSync } from 'node:fs';
import { Argument, InvalidArgumentError } from 'commander';
import { run } from '../../api/run.ts';
import { lineOf } from '../../contract/command-line.ts';
import { hasReason, HomeswarmError } from '../../contract/errors.ts';
import {
  GRANT_KINDS,
  holdsCommand,
  holdsPath,
  KEPT_AUDIT_ENTRIES,
  LONGEST_GRANT_SECONDS,
  runMeaningHere,
  visibly,
  type AuditEntry,
  type Grant,
  type GrantKind,
} from '../../contract/grant.ts';
import { absolutePath, existingFolder, integerFrom } from '../../platform/terminal/options.ts';
import { table } from '../../platform/terminal/output.ts';
import type { CliCommand } from '../command.ts';
import { confirm } from '../confirm.ts';

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 };

const UNCONFINED_MEANING =
  'Once `homeswarm allow run` has allowed it too, it runs without the sandbox: with your rights, keys and network.';

interface Terms {
  client?: string;
  for?: number;
  yes?: boolean;
}

const HELP: Record<GrantKind, [description: string, argument: string, explanation: string]> = {
  read: ['let clients read a file, or all in a folder', '<path>', 'the file or folder'],
  write: ['let clients read and write one file', '<file>', 'the file, which need not exist'],
  folder: ['let clients read and write in a folder', '<dir>', 'the folder'],
  run: [
    'let clients and agents run a command, and any that starts with it',
    '<command...>',
    'a program and the start of its arguments, such as "npm test"',
  ],
  unconfined: [
    'let an allowed command run without the sandbox, with your rights',
    '<command...>',
    'a program and the start of its arguments, such as "docker compose"',
  ],
  fetch: ['let agents fetch from a host', '<host>', 'such as example.com, example.com:8080 or "*.example.com"'],
  server: ['let a client register a tool server', '<command...>', 'its whole command line'],
  file: [
    'let agents use a file that looks secret, or write one that makes other programs run code',
    '<path>',
    'the file, or a folder of such files',
  ],
  tool: [
    "let agents call a tool server's tool that is not marked read-only",
    '<name>',
    'SERVER__TOOL, or SERVER for all of its tools',
  ],
};

export function addAllowCommands(program: CliCommand): void {
  const allow = program
    .command('allow')
    .description('what clients and agents may use beyond their own project')
    .enablePositionalOptions();
  for (const kind of GRANT_KINDS) addKind(allow, kind);
  allow
    .command('list')
    .description('show what is allowed')
    .report(
      () => run('grants.list', {}),
      (grants) =>
        table(grants.map((grant) => [grant.kind, visibly(grant.value), termsOf(grant)])) || 'Nothing is allowed yet.',
    );
  allow
    .command('revoke')
    .description('take a grant back, and stop the work that relies on it')
    .addArgument(new Argument('<kind>').choices(GRANT_KINDS))
    .argument('<value...>', 'as `allow list` shows it')
    .option('--client <name>', "only that client's grant")
    .passThroughOptions()
    .action(async (kind: GrantKind, words: string[], _, command: CliCommand) => {
      const value = valueOf(kind, withoutOwnOptions(command, kind, words));
      const { client } = command.opts<Terms>();
      const wider = await run('grants.revoke', { kind, value, client });
      console.log(`Revoked ${value}`);
      for (const grant of wider) console.log(`It is still allowed by: ${grant.kind} ${described(grant)}`);
    });
  allow
    .command('audit')
    .description('show what was allowed, used and refused, newest first')
    .option('--limit <n>', 'how many entries', integerFrom(1, KEPT_AUDIT_ENTRIES), 50)
    .report(
      ({ limit }: { limit: number }) => run('grants.audit', { limit }),
      (entries) => table(entries.map(auditRow)) || 'Nothing has been asked for yet.',
    );
}

function addKind(allow: CliCommand, kind: GrantKind): void {
  const [description, argument, explanation] = HELP[kind];
  const command = allow
    .command(kind)
    .description(description)
    .argument(argument, explanation, kind === 'folder' ? (text: string) => existingFolder(filled(text)) : undefined)
    .option('--for <time>', 'how long it lasts, such as 30m, 8h or 7d; until revoked if left out', secondsOf);
  if (kind !== 'server') command.option('--client <name>', 'only for this client, as `allow audit` names it');
  if (holdsPath(kind)) command.option('--yes', 'also if it is the home folder or a whole disk');
  // Whatever follows a program's name is that program's, or the grant would be wider than what was typed.
  if (holdsCommand(kind)) command.passThroughOptions();
  command.report(
    async (given: string | string[]) => {
      const value = valueOf(kind, typeof given === 'string' ? [given] : withoutOwnOptions(command, kind, given));
      const granted = await grant(kind, value, command.opts<Terms>());
      if (kind === 'run') console.error(runMeaningHere(await run('grants.noSandbox', {})));
      if (kind === 'unconfined') console.error(UNCONFINED_MEANING);
      return granted;
    },
    (granted) => `Allowed ${described(granted)}`,
  );
}

/** After a whole value, such as a command in quotes, options are ours again. */
function withoutOwnOptions(command: CliCommand, kind: GrantKind, [first = '', ...rest]: string[]): string[] {
  const isWhole = !holdsCommand(kind) || (/\s/.test(first) && !existsSync(first));
  if (!isWhole || !rest[0]?.startsWith('-')) return [first, ...rest];
  const { operands, unknown } = command.parseOptions(rest);
  return [first, ...operands, ...unknown];
}

async function grant(kind: GrantKind, value: string, { client, for: seconds, yes }: Terms): Promise<Grant> {
  const wanted = { kind, value, client, seconds };
  try {
    return await run('grants.add', { ...wanted, confirmed: yes });
  } catch (error) {
    if (!hasReason(error, 'wide_grant')) throw error;
    const otherwise = `${error.message} Name something narrower, or add --yes.`;
    await confirm(`${error.message} Allow it?`, false, 'Nothing was allowed.', otherwise);
    return run('grants.add', { ...wanted, confirmed: true });
  }
}

function secondsOf(text: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([smhd])$/i.exec(text.trim()) ?? [];
  const seconds = Number(amount) * UNIT_SECONDS[unit.toLowerCase()]!;
  if (seconds > 0 && seconds <= LONGEST_GRANT_SECONDS) return seconds;
  throw new InvalidArgumentError('Give a time of up to a year, such as 30m, 8h or 7d.');
}

const momentOf = (time: number): string => new Date(time).toLocaleString('sv');

const termsOf = ({ client, expiresAt }: Grant): string =>
  `for ${client ? visibly(client) : 'every client'}, until ${expiresAt ? momentOf(expiresAt) : 'revoked'}`;

const described = (grant: Grant): string => `${visibly(grant.value)} (${termsOf(grant)})`;

/** A shell variable that is not set must not stand for the current folder. */
function filled(path: string): string {
  if (path !== '') return path;
  throw new HomeswarmError('invalid', 'The path is empty. Give one, or . for this folder.');
}

function valueOf(kind: GrantKind, words: string[]): string {
  if (holdsPath(kind)) return absolutePath(filled(words.join(' ')));
  // A command may come as one quoted argument or as several.
  return words.length === 1 ? words[0]! : lineOf(words);
}

const auditRow = ({ at, outcome, client = '', taskId = '', kind, value }: AuditEntry): string[] => [
  momentOf(at),
  outcome,
  client,
  taskId,
  kind,
  visibly(value),
];
