import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { delimiter, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { rig } from '../../../support/rig.ts';
import { tempFolder } from '../../../support/temp.ts';

export interface Asked {
  model: string;
  system: string;
  tools: string[];
  /** The whole conversation, as JSON. */
  history: string;
  /** What the tools have answered, oldest first. */
  results: string[];
}

export type Answer = string | { tool: string; input: object } | { text: string; stop: string } | { status: number };

/** Anthropic's Messages API on loopback, and the variables that send the rig's Claude Code there and nowhere else. */
export async function anthropic(script: (asked: Asked) => Answer | Promise<Answer>) {
  const requests: Asked[] = [];
  const server = createServer(async (request, response) => {
    if (!/^\/v1\/messages(\?|$)/.test(request.url!)) return void response.writeHead(404).end('{}');
    const { model, system = [], tools = [], messages } = (await json(request)) as Record<string, never[]>;
    const blocks = messages!.flatMap(({ content }) => content) as { type: string; content: unknown }[];
    const asked = {
      model: String(model),
      system: JSON.stringify(system),
      tools: tools.map(({ name }) => name),
      history: JSON.stringify(messages),
      results: blocks.filter(({ type }) => type === 'tool_result').map(({ content }) => JSON.stringify(content)),
    };
    requests.push(asked);
    // A session that is resumed against another server drops a call whose id it has seen.
    const id = randomUUID();
    const answer = await script(asked);
    if (typeof answer !== 'string' && 'status' in answer) {
      const error = { type: 'error', error: { type: 'invalid_request_error', message: 'scripted failure' } };
      return void response.writeHead(answer.status).end(JSON.stringify(error));
    }
    const send = (type: string, data = {}) =>
      response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
    const said = typeof answer === 'string' ? { text: answer, stop: 'end_turn' } : answer;
    const [block, delta] =
      'text' in said
        ? [
            { type: 'text', text: '' },
            { type: 'text_delta', text: said.text },
          ]
        : [
            { type: 'tool_use', id: `toolu_${id}`, name: said.tool, input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(said.input) },
          ];
    const usage = { input_tokens: 1000, output_tokens: 100 };
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    send('message_start', {
      message: { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage },
    });
    send('content_block_start', { index: 0, content_block: block });
    send('content_block_delta', { index: 0, delta });
    send('content_block_stop', { index: 0 });
    send('message_delta', { delta: { stop_reason: 'text' in said ? said.stop : 'tool_use' }, usage });
    send('message_stop');
    response.end();
  });
  server.on('connect', (_, socket) => socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());

  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const programs = tempFolder();
  symlinkSync(rig.claude, join(programs, 'claude'));
  const env = {
    PATH: [programs, '/usr/bin', '/bin'].join(delimiter),
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_AUTH_TOKEN: 'token-for-the-loopback-server',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    // Whatever else it tries to reach comes here, and is refused.
    HTTPS_PROXY: url,
    NO_PROXY: '127.0.0.1',
  };
  return { env, requests };
}
