import { CLIENT_IDS, CLIENT_NAMES, CLIENT_VARIABLES, type ClientId } from '../../../electron/contract/client.ts';
import { COLONY_TYPES } from '../../../electron/contract/colony.ts';
import { listPrompts } from '../../../electron/contract/prompts.ts';
import { settingsSchema } from '../../../electron/contract/settings.ts';
import { instanceSchema, swarmSchema } from '../../../electron/contract/team-file.ts';
import { foldersOfOtherPrograms } from '../../../electron/daemon/engine/library/folders.ts';
import { chatSchema } from '../../../electron/daemon/server/openai/requests.ts';
import { locate, type Machine } from '../../../electron/platform/client-configs/locations.ts';
import { schemaOf } from '../definitions.ts';
import { code, GENERATED, propertyTable, prose, table } from './markdown.ts';
import { partsOf } from './source.ts';

const SYSTEMS = { linux: 'Linux', darwin: 'macOS', win32: 'Windows' };
const PLATFORMS = Object.keys(SYSTEMS) as (keyof typeof SYSTEMS)[];

const codes = (texts: string[]) => [...new Set(texts)].map(code).join(', ');

function partsTable(kind: string, file: string, constant: string) {
  const rows = partsOf(`electron/${file}`, constant).map(({ name, value, comment }) => [
    code(name),
    value && value !== name ? code(String(value)) : '',
    prose(comment),
  ]);
  return table([kind, 'Default', 'Meaning'], rows);
}

function settingsTable() {
  const parts = partsOf('electron/contract/settings.ts', 'settingsSchema');
  const meanings = Object.fromEntries(parts.map(({ name, comment }) => [name, comment]));
  return propertyTable('Setting', schemaOf(settingsSchema), meanings);
}

/** Where the client is looked for on a machine that has its present editions, and none of the folders of old ones. */
function locationOf(id: ClientId, platform: NodeJS.Platform, variables: Partial<Machine['variables']> = {}) {
  const exists = (path: string) => !/\.cache|globalStorage/.test(path);
  return locate(id, { platform, variables: { HOME: '~', ...variables }, exists, list: () => [], read: () => '' });
}

function clientSection(id: ClientId) {
  const filesOn = (platform: NodeJS.Platform, variables = {}) =>
    locationOf(id, platform, variables).files.map((file) => file.replaceAll('\\', '/'));
  const systemsOf = (file: string) => PLATFORMS.filter((platform) => filesOn(platform).includes(file));
  const files = [...new Set(PLATFORMS.flatMap((platform) => filesOn(platform)))].map((file) => {
    const systems = systemsOf(file).map((platform) => SYSTEMS[platform]);
    return `- Config${systems.length < PLATFORMS.length ? ` on ${systems.join(' and ')}` : ''}: ${code(file)}`;
  });
  const movers = CLIENT_VARIABLES.filter(
    (name) => name !== 'HOME' && PLATFORMS.some((on) => `${filesOn(on, { [name]: '/x' })}` !== `${filesOn(on)}`),
  );
  const { skill } = locationOf(id, 'linux');
  const more = [movers.length > 0 && `- Moved by ${codes(movers)}`, skill && `- Skill: ${code(skill)}`];
  return [`### ${CLIENT_NAMES[id]}: ${code(id)}`, [...files.sort(), ...more].filter(Boolean).join('\n')];
}

function modelFolders() {
  const read = new Set<string>();
  const watched = new Proxy({}, { get: (_, name: string) => void read.add(name) });
  const folders = PLATFORMS.flatMap((platform) => foldersOfOtherPrograms(platform, '~', watched));
  const rows = [...new Set(folders.map(({ source }) => source))].map((source) => [
    source,
    codes(folders.filter((folder) => folder.source === source).map(({ path }) => path.replaceAll('\\', '/'))),
  ]);
  return [table(['Program', 'Folders'], rows), `Moved by ${codes([...read])}.`];
}

export function settingsReference() {
  const prompts = listPrompts().map(({ name, description = '', arguments: given = [] }) => [
    code(name),
    description,
    given.map((argument) => argument.description).join(', '),
  ]);
  const colonies = Object.entries(COLONY_TYPES).map(([type, roles]) => [code(type), roles.join(', ')]);
  return [
    '# Settings and formats',
    GENERATED,
    '## Settings',
    'Change one with `homeswarm settings set NAME VALUE`. The value `null` brings its default back.',
    settingsTable(),
    '## Environment variables',
    "A client's entry carries those that are set when you run `homeswarm clients add`.",
    partsTable('Variable', 'contract/client.ts', 'CARRIED_VARIABLES'),
    "## Other programs' models",
    ...modelFolders(),
    "## Clients' files",
    ...CLIENT_IDS.flatMap(clientSection),
    '## MCP prompts',
    table(['Prompt', 'Job', 'Argument'], prompts),
    '## Colony types',
    table([code('colony_type'), 'Members'], colonies),
    '## Team files',
    propertyTable('Key of `swarm`', schemaOf(swarmSchema)),
    propertyTable('Key of an instance', schemaOf(instanceSchema)),
    '## Fields of `/v1/chat/completions`',
    propertyTable('Field', schemaOf(chatSchema)),
    '## Variables of `homeswarm stream`',
    partsTable('Variable', 'compat/stream/settings.ts', 'VARIABLES'),
    '## Fields of a streamed prompt',
    partsTable('Field', 'compat/stream/exchange.ts', 'requestSchema'),
    '## Variables of `homeswarm as local-llm-mcp`',
    partsTable('Variable', 'compat/local-llm-mcp/main.ts', 'VARIABLES'),
  ];
}
