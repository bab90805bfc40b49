import { parse } from 'node:path';
import { createInterface } from 'node:readline';
import { CLIENT_MARKER } from '../../../contract/client.ts';
import { HomeswarmError } from '../../../contract/errors.ts';
import { parseJson } from '../../../contract/json.ts';
import { VERSION } from '../../../contract/version.ts';
import { valueAt } from '../../../platform/client-configs/format.ts';
import type { Launch } from '../../../platform/client-configs/launcher.ts';
import { startWatched } from '../../../platform/processes/watchdog.ts';

// What most clients allow a server for starting.
const TIMEOUT_SECONDS = 30;
const HELLO = {
  protocolVersion: '2025-06-18',
  capabilities: {},
  clientInfo: { name: 'homeswarm-check', version: VERSION },
};

/**
 * Starts an entry as the least helpful client would, from the root folder with only its own variables, and lists its
 * tools. The SDK's client would add PATH and HOME, and stay in the daemon's memory.
 */
export function listTools({ command, args, env }: Launch): Promise<string[]> {
  // Without the marker, this does not count as the client having connected.
  const child = startWatched({
    command,
    args,
    cwd: parse(process.execPath).root,
    env: { ...env, [CLIENT_MARKER]: undefined },
  });
  const send = (message: object): unknown => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  let said = '';
  let timer: NodeJS.Timeout;

  return new Promise<string[]>((resolve, reject) => {
    const fail = (cause: string): void => {
      const remedy = 'Correct the entry, or remove the client and add it again.';
      const message = `The entry does not start: ${command} ${cause}. ${said.trim()}${said && '\n'}${remedy}`;
      const plain = { text: `The entry does not start: ${command} ${cause}.`, detail: said.trim() || undefined };
      reject(new HomeswarmError('failed', message, { plain }));
    };
    timer = setTimeout(() => fail(`did not list its tools within ${TIMEOUT_SECONDS} s`), TIMEOUT_SECONDS * 1000);
    void child.exited.then(({ error, errorCode, code, signal }) => {
      if (!error) fail(`ended with ${signal ?? `code ${code}`}`);
      else fail(errorCode === 'ENOENT' ? 'was not found' : `could not be run (${error})`);
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => (said = (said + text).slice(-1000)));

    createInterface({ input: child.stdout }).on('line', (line) => {
      const message = parseJson(line);
      const id = valueAt(message, ['id']);
      if (message === undefined && line.trim()) fail('printed something that is not MCP');
      else if (id === 1 && valueAt(message, ['result', 'serverInfo', 'name']) !== 'homeswarm') fail('is not Homeswarm');
      else if (id === 1) [{ method: 'notifications/initialized' }, { id: 2, method: 'tools/list' }].forEach(send);
      else if (id === 2) {
        const tools = valueAt(message, ['result', 'tools']);
        if (Array.isArray(tools) && tools.length > 0) resolve(tools.map((tool) => String(valueAt(tool, ['name']))));
        else fail('listed no tools');
      }
    });
    send({ id: 1, method: 'initialize', params: HELLO });
  }).finally(() => {
    clearTimeout(timer);
    child.stdin.end();
    child.stop();
  });
}
