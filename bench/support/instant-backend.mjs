// A model server that answers at once in both OpenAI's and Ollama's forms, so that what is left is the caller's own cost.
// DELAY_MS holds each reply back, and TOOLS claims tool support. Under a schema it finds nothing. Prints its address.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { emptyReplyTo } from './empty-replies.mjs';

const delay = Number(process.env.DELAY_MS ?? 0);
const usage = { prompt_tokens: 12, completion_tokens: 3, total_tokens: 15 };
const stats = { requests: 0, busyMs: 0, firstAt: 0, lastAt: 0 };
const routes = {
  '/props': () => ({
    total_slots: 4,
    default_generation_settings: { n_ctx: 8192 },
    chat_template_caps: { supports_tools: Boolean(process.env.TOOLS) },
  }),
  '/v1/models': () => ({ data: [{ id: 'model', object: 'model' }] }),
  '/api/chat': () => ({ model: 'model', message: { role: 'assistant', content: 'An answer.' }, done: true }),
  '/stats': () => stats,
};

const server = createServer(async (request, response) => {
  const body = request.method === 'POST' ? await json(request) : {};
  if (request.url !== '/v1/chat/completions') {
    const answer = routes[request.url]?.();
    return response
      .writeHead(answer ? 200 : 404, { 'content-type': 'application/json' })
      .end(JSON.stringify(answer ?? {}));
  }
  const start = performance.now();
  if (delay) await sleep(delay);
  const content = emptyReplyTo(body);
  const events = [
    { choices: [{ index: 0, delta: { content } }] },
    { choices: [{ index: 0, delta: {}, finish_reason: 'stop' }], usage },
  ];
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end([...events.map((event) => JSON.stringify(event)), '[DONE]'].map((data) => `data: ${data}\n\n`).join(''));
  const end = performance.now();
  Object.assign(stats, {
    requests: stats.requests + 1,
    busyMs: stats.busyMs + end - start,
    firstAt: stats.firstAt || start,
    lastAt: end,
  });
});
server.keepAliveTimeout = 60_000;
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
