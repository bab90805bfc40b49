// What the rows talk to. All of it runs in this process, on loopback.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { emptyReplyTo } from '../support/empty-replies.mjs';

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** JSON of exactly this size. */
export const padded = (value, bytes) => JSON.stringify(value).padEnd(bytes);

/** For a limit that cuts: what was said past it is an error, so that it cannot pass for an answer at the limit. */
export function unlessCut(said, sign) {
  if (said.includes(sign)) throw new Error(said.slice(said.indexOf(sign)));
  return said;
}

export async function serve(listener) {
  const server = createServer({ maxHeaderSize: 2 ** 16 }, listener).listen({
    port: 0,
    host: '127.0.0.1',
    backlog: 4096,
  });
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

/** Adds the host `box`. `reply` takes a request's number, and may give `calls` of tools and the `tokens` that they took. */
export async function addModel({ run }, reply = () => ({})) {
  const caps = {
    total_slots: 4,
    default_generation_settings: { n_ctx: 2 ** 24 },
    chat_template_caps: { supports_tools: true },
  };
  const described = { '/props': caps, '/v1/models': { data: [{ id: 'model', object: 'model' }] } };
  let requests = 0;
  const url = await serve(async (request, response) => {
    if (request.url !== '/v1/chat/completions') {
      const answer = described[request.url];
      return response
        .writeHead(answer ? 200 : 404, { 'content-type': 'application/json' })
        .end(JSON.stringify(answer ?? {}));
    }
    const body = await json(request);
    const { calls, tokens = 3 } = (await reply(requests++)) ?? {};
    const tool_calls = calls?.map(([name, input], index) => ({
      index,
      function: { name, arguments: JSON.stringify(input) },
    }));
    const content = emptyReplyTo(body);
    const choices = [
      { index: 0, delta: calls ? { tool_calls } : { content }, finish_reason: calls ? 'tool_calls' : 'stop' },
    ];
    const event = JSON.stringify({ choices, usage: { prompt_tokens: 12, completion_tokens: tokens } });
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`data: ${event}\n\ndata: [DONE]\n\n`);
  });
  await run('hosts.add', { name: 'box', url });
}

/** What an agent is told when it makes this one call. */
export async function resultOfCall(machine, ...call) {
  await addModel(machine, (request) => request === 0 && { calls: [call] });
  const { id } = await machine.run('spawn_agent_task', { prompt: 'Work.' });
  const [{ result, isError }] = (await machine.run('tasks.wait', { id })).transcript;
  if (isError) throw new Error(result);
  return result;
}

/** The body of the answer. Throws it, with the status, unless that is a success. */
export async function post(url, body, token) {
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
  const response = await fetch(url, {
    method: 'POST',
    headers,
    body: typeof body === 'string' ? body : JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${response.status} ${await response.text()}`);
  return response.text();
}

/** Makes `count` calls that a held model keeps open. It lets go when all have arrived, or one is refused. */
export async function allAtOnce(machine, count, call) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await addModel(machine, () => released);
  const calls = Promise.all(times(count, call));
  let refused = false;
  calls.catch(() => (refused = true));
  const { token } = await machine.run('daemon.v1Endpoint');
  const open = async () => {
    const metrics = await (
      await fetch(`${machine.url}/metrics`, { headers: { authorization: `Bearer ${token}` } })
    ).text();
    const counts = metrics.match(/(?<=^homeswarm_(waiting_calls|backend_running_calls\S+) )\d+/gm);
    return counts.reduce((sum, each) => sum + Number(each), 0);
  };
  while (!refused && (await open()) < count) await sleep(100);
  release();
  return `${(await calls).length} answers`;
}
