// Model servers of fixed speed, one for each "ms:slots" argument. Each sends its reply in pieces over that time.
// Prints their addresses. GET /stats gives the replies that one has finished since it was last asked.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const WORDS = ['This ', 'is ', 'an ', 'answer.'];
const event = (delta, finish_reason) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`;

async function serve(ms, slots) {
  let finished = 0;
  const routes = {
    '/props': () => ({ total_slots: slots, default_generation_settings: { n_ctx: 8192 } }),
    '/v1/models': () => ({ data: [{ id: 'model-8b' }] }),
    '/stats'() {
      const stats = { finished };
      finished = 0;
      return stats;
    },
  };
  const server = createServer({ keepAliveTimeout: 60_000 }, async (request, response) => {
    if (request.url !== '/v1/chat/completions') {
      const answer = routes[request.url]?.();
      return response.writeHead(answer ? 200 : 404).end(JSON.stringify(answer ?? {}));
    }
    const start = performance.now();
    if (!(await json(request).catch(() => undefined))) return;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const [at, content] of WORDS.entries()) {
      await sleep(Math.max(0, start + (ms * (at + 1)) / WORDS.length - performance.now()));
      if (response.destroyed) return;
      response.write(event({ content }));
    }
    finished++;
    response.end(`${event({}, 'stop')}data: [DONE]\n\n`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

console.log((await Promise.all(process.argv.slice(2).map((spec) => serve(...spec.split(':').map(Number))))).join(' '));
