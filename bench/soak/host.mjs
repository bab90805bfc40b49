// A model server for the soak, on the port that it is given. Every reply is unlike every other, so a task that
// finished twice cannot hide, and repeats the prompt's ticket, so one that got another's reply cannot either.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { planned } from '../../test/support/edit-model.mjs';
import { emptyReplyTo } from '../support/empty-replies.mjs';

const listings = {
  '/props': {
    total_slots: 4,
    default_generation_settings: { n_ctx: 8192 },
    chat_template_caps: { supports_tools: true },
  },
  '/v1/models': { data: [{ id: 'model' }] },
};

function replyTo({ messages, tools, response_format: format }) {
  const prompt = messages.findLast(({ role }) => role === 'user').content;
  // An order has a colon after its ticket. An agent is also shown excerpts of the files that earlier orders wrote.
  const answer = `Done with ${/ticket-\d+(?=:)/.exec(prompt)?.[0] ?? 'it'} in run ${randomUUID().replace(/\d/g, 'x')}.`;
  const fields = format?.json_schema.schema.properties ?? {};
  const plan = planned({ response_format: format }, { kind: 'rename', names: [{ old: 'oldName', new: 'newName' }] });
  if (plan) return { content: plan };
  if (fields.verdict) return { content: '{"verdict":"stated"}' };
  if (fields.stated)
    return { content: JSON.stringify({ answer: `${answer} It is 8090.`, stated: true, quote: '', where: '' }) };
  if (fields.kind || fields.guesses || fields.order) return { content: emptyReplyTo({ response_format: format }) };
  if (!tools || messages.some(({ role }) => role === 'tool')) return { content: answer };
  return { tool_calls: [{ index: 0, id: 'a', function: { name: 'read_file', arguments: '{"path":"notes.md"}' } }] };
}

createServer(async (request, response) => {
  if (request.url !== '/v1/chat/completions') {
    const listing = listings[request.url];
    return response.writeHead(listing ? 200 : 404).end(JSON.stringify(listing ?? {}));
  }
  const body = await json(request).catch(() => undefined);
  if (!body) return;
  const delta = replyTo(body);
  const send = (choice) => response.write(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send({ delta });
  // A kill in this time cuts a reply that looks whole.
  await sleep(50 + Math.random() * 900);
  send({ delta: {}, finish_reason: delta.tool_calls ? 'tool_calls' : 'stop' });
  response.end('data: [DONE]\n\n');
}).listen(Number(process.argv[2]), '127.0.0.1', () => console.log('ready'));
