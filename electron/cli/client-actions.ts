import { homedir } from 'node:os';
import { delimiter, isAbsolute } from 'node:path';
import { run } from '../api/run.ts';
import {
  CLIENT_IDS,
  CLIENT_NAMES,
  CLIENT_STATE_TEXT,
  CLIENT_VARIABLES,
  type ClientChange,
  type ClientId,
  type ClientStatus,
  type ClientVariables,
  type FileChange,
} from '../contract/client.ts';
import { HomeswarmError, messageOf } from '../contract/errors.ts';
import { describeStoodDown } from '../contract/large-reads.ts';
import { plural } from '../contract/text.ts';
import { absolutePath, pathList, type JsonOption } from '../platform/terminal/options.ts';
import { printable, report, table } from '../platform/terminal/output.ts';
import { offerTestCommand } from './test-command.ts';

export interface ClientOptions extends JsonOption {
  skill?: boolean;
  largeReads?: boolean;
  dryRun?: boolean;
}

type Extras = Pick<ClientOptions, 'skill' | 'largeReads'>;

const variables = shellVariables();
const mayHaveEntry = ({ registered, state }: ClientStatus): boolean => registered || state === 'unreadable';

export async function list(words: string[], options: ClientOptions): Promise<void> {
  const ids = idsOf(words);
  const clients = (await run('clients.list', { variables })).filter(({ id }) => ids.length === 0 || ids.includes(id));
  const stoodDown = clients.some(({ largeReads }) => largeReads) ? await run('reads.stoodDown', {}) : [];
  report(options, clients, () => describeClients(clients, stoodDown.map(describeStoodDown)));
}

export async function add(words: string[], options: ClientOptions): Promise<void> {
  const ids = await chosen(words, ({ state }) => state !== 'absent');
  if (ids.length === 0)
    throw new HomeswarmError('not_found', `No client was found. Install one, or name it: ${CLIENT_IDS.join(', ')}.`);
  // With no client named, the hook goes to those that can have it. If none can, each says why.
  const able =
    words.length === 0 && options.largeReads ? await chosen([], (client) => client.largeReads !== undefined) : [];
  const isSpared = (id: ClientId): boolean => able.some((other) => ids.includes(other)) && !able.includes(id);
  const extrasOf = (id: ClientId): Extras => ({
    skill: options.skill,
    largeReads: isSpared(id) ? undefined : options.largeReads,
  });
  if (options.dryRun) return preview(ids, 'add', options, extrasOf);
  await forEach(ids, options, (id) => run('clients.add', { id, variables, ...extrasOf(id) }), describeAdded);
  if (!options.json && !process.exitCode) await offerTestCommand();
}

export async function remove(words: string[], options: ClientOptions): Promise<void> {
  const ids = await chosen(words, (client) => mayHaveEntry(client) || client.largeReads === true);
  if (options.dryRun) return preview(ids, 'remove', options);
  await forEach(
    ids,
    options,
    (id) => run('clients.remove', { id, variables }),
    ({ changes }) => (changes.length > 0 ? ['removed.', ...changes.map(describeFile)] : ['nothing to remove.']),
  );
}

export async function snippet(words: string[], options: ClientOptions): Promise<void> {
  if (options.skill) return report(options, await run('clients.skill', {}), (text) => text.trimEnd());
  const ids = words.length > 0 ? idsOf(words) : CLIENT_IDS;
  const snippets = await Promise.all(ids.map((id) => run('clients.snippet', { id, variables })));
  if (options.json) return report(options, snippets, String);
  for (const { name, path, text } of snippets) {
    // Standard output stays fit to pipe into a clipboard or a file.
    console.error(printable(`${name}: merge this into ${path}`));
    console.log(text.trimEnd());
  }
}

export async function verify(words: string[], options: ClientOptions): Promise<void> {
  const start = async (id: ClientId): Promise<{ id: ClientId; tools: string[] }> => ({
    id,
    ...(await run('clients.verify', { id, variables })),
  });
  await forEach(await chosen(words, mayHaveEntry), options, start, ({ tools }) => [
    `the entry starts and lists ${tools.join(', ')}.`,
  ]);
}

function preview(
  ids: ClientId[],
  action: 'add' | 'remove',
  options: ClientOptions,
  extrasOf?: (id: ClientId) => Extras,
): Promise<void> {
  const plan = async (id: ClientId): Promise<{ id: ClientId; changes: FileChange[] }> => ({
    id,
    changes: await run('clients.preview', { id, variables, action, ...extrasOf?.(id) }),
  });
  return forEach(ids, options, plan, ({ changes }) => [
    changes.length > 0 ? 'nothing was written.' : 'nothing would change.',
    ...changes.flatMap(({ action, kind, path, diff }) => [
      `Would ${action} ${path}`,
      ...(kind === 'config' ? diff.split('\n') : []),
    ]),
  ]);
}

/** One client's failure does not hold up the others. */
async function forEach<Result>(
  ids: ClientId[],
  options: JsonOption,
  act: (id: ClientId) => Promise<Result>,
  describe: (result: Result) => string[],
): Promise<void> {
  const results: Result[] = [];
  for (const id of ids) {
    try {
      const result = await act(id);
      results.push(result);
      if (!options.json) console.log(printable(`${CLIENT_NAMES[id]}: ${describe(result).join('\n  ')}`));
    } catch (error) {
      console.error(printable(`homeswarm: ${CLIENT_NAMES[id]}: ${messageOf(error)}`));
      process.exitCode = 1;
    }
  }
  if (options.json || ids.length === 0) report(options, results, () => 'No client has the entry.');
}

async function chosen(words: string[], byDefault: (client: ClientStatus) => boolean): Promise<ClientId[]> {
  if (words.length > 0) return idsOf(words);
  return (await run('clients.list', { variables })).filter(byDefault).map(({ id }) => id);
}

/** Takes `VS Code` and `Claude_Code` as well as their ids. */
function idsOf(words: string[]): ClientId[] {
  const plain = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, '');
  const ids = words
    .flatMap((word) => word.split(','))
    .map((word) => {
      const id = CLIENT_IDS.find((id) => [id, CLIENT_NAMES[id]].map(plain).includes(plain(word)));
      if (id) return id;
      throw new HomeswarmError('invalid', `Unknown client "${word}". Choose from: ${CLIENT_IDS.join(', ')}.`);
    });
  return [...new Set(ids)];
}

/** Paths are resolved here, since the daemon runs in another folder. */
function shellVariables(): ClientVariables {
  const set = CLIENT_VARIABLES.flatMap((name): [string, string][] => {
    const value = process.env[name];
    if (!value || (name === 'XDG_CONFIG_HOME' && !isAbsolute(value))) return [];
    if (name === 'HOMESWARM_MODELS') return [[name, pathList(value).join(delimiter)]];
    return [[name, name === 'HOMESWARM_DISCOVERY' || name === 'HOMESWARM_IDLE_SECONDS' ? value : absolutePath(value)]];
  });
  return { ...Object.fromEntries(set), HOME: homedir() };
}

function describeClients(clients: ClientStatus[], stoodDown: string[]): string {
  const rows = table(clients.map(({ id, name, state }) => [id, name, CLIENT_STATE_TEXT[state]])).split('\n');
  const lines = clients.map(({ todo, largeReads }, index) =>
    [rows[index], todo, ...(largeReads ? ['It has the hook for large reads.', ...stoodDown] : [])]
      .filter(Boolean)
      .join('\n  '),
  );
  const found = clients.filter(({ state }) => state === 'found').map(({ id }) => id);
  return [...lines, ...(found.length > 0 ? ['', `To connect: homeswarm clients add ${found.join(' ')}`] : [])].join(
    '\n',
  );
}

function describeAdded({ client, changes, tools = [] }: ClientChange): string[] {
  const outcome = changes.length > 0 ? 'added' : 'already added';
  const next = client.todo ? [`${client.state === 'waiting' ? 'Next' : 'Warning'}: ${client.todo}`] : [];
  const needsRestart = client.state === 'connected' && changes.some(({ kind }) => kind === 'plugin');
  if (needsRestart) next.push(`Next: Restart ${client.name}.`);
  return [
    `${outcome}. The entry starts and lists ${plural(tools.length, 'tool')}.`,
    ...changes.map(describeFile),
    ...next,
  ];
}

const DONE = { create: 'Created', change: 'Changed', delete: 'Deleted' };

const describeFile = ({ action, path, backup }: FileChange): string =>
  `${DONE[action]} ${path}${backup ? ` (backup: ${backup})` : ''}`;
