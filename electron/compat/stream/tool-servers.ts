import { dirname, resolve } from 'node:path';
import * as z from 'zod';
import { absolutePath } from '../../cli/options.ts';
import { SERVER_LIMITS, serverFields, serverName, type ServerSpec } from '../../contract/tool-server.ts';
import { validate } from '../../contract/validate.ts';
import { parseJsonSettings, readSettingsFile } from '../settings-file.ts';

const { command, args, env, cwd, url, headers, timeoutSeconds } = serverFields;
const entry = z.object({ command, args, env, cwd, url, headers, timeoutSeconds, disabled: z.boolean().optional() });
const file = z.object({
  mcpServers: z
    .record(z.string(), entry)
    .refine((all) => Object.keys(all).length <= SERVER_LIMITS.servers, `may hold ${SERVER_LIMITS.servers} at most`),
});

export function serverAt(address: string): ServerSpec {
  if (/^https?:$/.test(URL.parse(address)?.protocol ?? '')) return { name: 'mcp', url: address };
  // It is not repeated, since it may hold a key.
  throw new Error('it is not an HTTP address. Write it like http://localhost:8006/sse.');
}

/** The servers of a file like `{"mcpServers": {"<name>": {"url": …}}}`. A program runs in the file's folder. */
export function serversIn(given: string): ServerSpec[] {
  const path = absolutePath(given);
  const { mcpServers } = validate(file, parseJsonSettings(readSettingsFile(path), path), path);
  return Object.entries(mcpServers).flatMap(([name, { disabled, ...spec }]) => {
    validate(z.object({ name: serverName }), { name }, `the server "${name}" of ${path}`);
    const place = spec.command && { cwd: resolve(dirname(path), spec.cwd ?? '.'), searchPath: process.env.PATH };
    return disabled ? [] : { name, ...spec, ...place };
  });
}
