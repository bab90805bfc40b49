import type { IncomingMessage, ServerResponse } from 'node:http';
import * as z from 'zod';
import type { Run } from '../../api/commands.ts';
import { validate } from '../../contract/validate.ts';
import { VERSION } from '../../contract/version.ts';
import { HttpError, readJsonBody, sendJson } from '../../platform/http/guard.ts';
import { followLog } from './following.ts';
import { LOCAL_SWARM } from './settings.ts';

/** @limit {bytes} A request to an admin route */
const MAX_BODY_BYTES = 2 ** 20;
const MAX_UNSENT_BYTES = 4 * 2 ** 20;

type Route = (request: IncomingMessage, response: ServerResponse) => void | Promise<void>;

const required = z.string().min(1, 'is required');
const named = z.object({ name: z.string().default('') });
const host = z.object({ name: required, base_url: required, api_key: z.string().nullish() });
const server = z.object({ name: required, command: required, args: z.array(z.string()).nullish() });

const bodyOf = async <Schema extends z.ZodObject>(
  request: IncomingMessage,
  schema: Schema,
): Promise<z.output<Schema>> => validate(schema, await readJsonBody(request, MAX_BODY_BYTES), request.url!);

/** The routes under /admin. Like the tools of the same names, they can only propose, and leave what is the user's. */
export function adminRoutes(run: Run): Record<string, Route> {
  const list =
    (name: string): Route =>
    async (_, response) => {
      const { texts, isError } = await run('tools.call', { name, arguments: {} });
      const [text = ''] = texts;
      if (isError) throw new HttpError(500, 'failed', text);
      sendJson(response, JSON.parse(text));
    };

  return {
    'GET /admin/health': (_, response) => sendJson(response, { service: LOCAL_SWARM, version: VERSION }),
    'GET /admin/backends': list('list_backends'),
    'GET /admin/hosts': list('list_backend_hosts'),
    'GET /admin/mcp-servers': list('list_downstream_mcp_servers'),
    async 'POST /admin/register-host'(request, response) {
      const { name, base_url: url, api_key: apiKey } = await bodyOf(request, host);
      const { accepted, proposedUrl } = await run('hosts.propose', { name, url, apiKey: apiKey ?? undefined });
      sendJson(response, { name, base_url: url, accepted: accepted && !proposedUrl });
    },
    async 'POST /admin/unregister-host'(request, response) {
      await run('unregister_backend_host', await bodyOf(request, named));
      response.writeHead(204).end();
    },
    async 'POST /admin/register-mcp-server'(request, response) {
      const body = await bodyOf(request, server);
      const { state, problem } = await run('register_downstream_mcp_server', { ...body, args: body.args ?? undefined });
      if (state !== 'connected')
        throw new HttpError(502, 'unavailable', `registered but failed to connect: ${problem}`);
      sendJson(response, body);
    },
    async 'POST /admin/unregister-mcp-server'(request, response) {
      await run('unregister_downstream_mcp_server', await bodyOf(request, named));
      response.writeHead(204).end();
    },
    'GET /admin/logs'(_, response) {
      const listening = new AbortController();
      response.on('close', () => listening.abort());
      response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' }).flushHeaders();
      const send = (line: string): unknown =>
        response.writableLength > MAX_UNSENT_BYTES ? response.destroy() : response.write(`data: ${line}\n\n`);
      followLog('', send, listening.signal);
    },
  };
}
