import { CLIENT_IDS, CLIENT_MARKER, CLIENT_NAMES } from '../../../contract/client.ts';
import { HomeswarmError, messageOf, plainOf } from '../../../contract/errors.ts';
import { formatCount } from '../../../contract/text.ts';
import { SERVER_LIMITS, targetOf, type FoundServer } from '../../../contract/tool-server.ts';
import { checkSpec } from '../../../platform/client-configs/check-spec.ts';
import { valueAt } from '../../../platform/client-configs/format.ts';
import { entriesOf, isSwitchedOff, type Entry } from '../../../platform/client-configs/server-entries.ts';
import { specOf, usableName } from '../../../platform/client-configs/server-specs.ts';
import { ENTRY_NAME } from '../../../platform/client-configs/shapes.ts';
import type { ToolServers } from '../../tool-servers/tool-servers.ts';
import { shownTarget } from '../../workspace/grants/redact.ts';

interface Request {
  from?: string;
  names: string[];
  replace: boolean;
  dryRun: boolean;
  environment?: Record<string, string>;
}

/** One server that cannot be imported does not keep the others out. The answer says why. */
export async function importServers(toolServers: ToolServers, request: Request): Promise<FoundServer[]> {
  const { names, replace, dryRun, environment = process.env } = request;
  const { entries, unreadable } = read(request);
  const taken = new Map(replace ? [] : toolServers.registered.names.map((name) => [name, 'It is here already.']));
  const found: FoundServer[] = [];
  for (const entry of chosen(entries, names)) {
    const server: FoundServer = { name: usableName(entry.name), from: entry.from, file: entry.file, target: '' };
    found.push(server);
    try {
      const spec = specOf(entry, environment);
      server.target = targetOf(shownTarget(spec));
      checkSpec(spec);
      server.problem = taken.get(spec.name) ?? (names.length === 0 ? whyOff(entry) : undefined);
      if (server.problem) continue;
      if (!dryRun) await toolServers.save(spec, 'user');
      taken.set(spec.name, 'Another of these has the same name.');
    } catch (error) {
      Object.assign(server, { problem: messageOf(error), failure: plainOf(error) });
    }
  }
  return [...found, ...unreadable];
}

function read({ from, names, environment }: Request): { entries: Entry[]; unreadable: FoundServer[] } {
  const unreadable: FoundServer[] = [];
  const ofAllClients = (): Entry[] =>
    CLIENT_IDS.flatMap((id) => {
      try {
        return entriesOf(id, environment);
      } catch (error) {
        if (names.length === 0)
          unreadable.push({ name: CLIENT_NAMES[id], from: id, file: '', target: '', problem: messageOf(error) });
        return [];
      }
    });
  const entries = from ? entriesOf(from, environment) : ofAllClients();
  return { entries: entries.filter((entry) => !isOurs(entry)), unreadable };
}

function chosen(entries: Entry[], names: string[]): Entry[] {
  const isCalled = ({ name }: Entry, wanted: string): boolean => [name, usableName(name)].includes(wanted);
  const missing = names.find((name) => !entries.some((entry) => isCalled(entry, name)));
  if (missing !== undefined) {
    const known = entries.map(({ name }) => usableName(name)).join(', ') || 'none';
    throw new HomeswarmError('not_found', `There is no server ${missing} to import. There are: ${known}.`);
  }
  const wanted = entries.filter((entry) => names.length === 0 || names.some((name) => isCalled(entry, name)));
  if (wanted.length <= SERVER_LIMITS.importedAtOnce) return wanted;
  const limit = formatCount(SERVER_LIMITS.importedAtOnce);
  throw new HomeswarmError('too_large', `There are more than ${limit} servers to import. Name those that you want.`);
}

/** An agent that had Homeswarm's own tools could start agents without end. */
function isOurs({ name, fields }: Entry): boolean {
  const words = ['command', 'args'].flatMap((key) => valueAt(fields, [key]));
  const startsUs = words.some((word) => /(^|[/\\])homeswarm(@.*|\.\w+)?$/i.test(String(word)));
  const isMarked = ['env', 'environment'].some((key) => valueAt(fields, [key, CLIENT_MARKER]));
  return name === ENTRY_NAME || isMarked || (startsUs && words.some((word) => word === 'mcp' || word === 'as'));
}

function whyOff(entry: Entry): string | undefined {
  return isSwitchedOff(entry) ? 'It is switched off there. Name it to import it all the same.' : undefined;
}
