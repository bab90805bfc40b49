import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import type { ChatRequest, Driver, Message } from '../electron/daemon/backends/driver.ts';
import { LlamaDriver } from '../electron/daemon/backends/llama-driver.ts';
import { OllamaDriver } from '../electron/daemon/backends/ollama-driver.ts';

/** The body of the request that a driver makes. */
async function sentBy(driverAt: (url: string) => Driver, name: string, messages: Message[] = []) {
  let body: unknown;
  const server = createServer(async (request, response) => {
    body = await json(request);
    response.writeHead(400).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const request = { model: { name, context: 4096, slots: 1, abilities: ['thinking'] }, messages, maxTokens: 9 };
  const listener = { signal: new AbortController().signal, onText() {} };
  const driver = driverAt(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  await expect(driver.chat(request as ChatRequest, listener)).rejects.toThrow('refused');
  return body;
}

const ollama = (url: string) => new OllamaDriver({ url });
const llama = (url: string) => new LlamaDriver({ url });

test('reasoning is switched off, or set low for a model that has no such switch', async () => {
  expect(await sentBy(ollama, 'qwen3:4b')).toMatchObject({ think: false });
  expect(await sentBy(ollama, 'gpt-oss:20b')).toMatchObject({ think: 'low' });
  expect(await sentBy(llama, 'Qwen3-4B')).toMatchObject({ chat_template_kwargs: { enable_thinking: false } });
  expect(await sentBy(llama, 'gpt-oss-20b-MXFP4')).toMatchObject({ chat_template_kwargs: { reasoning_effort: 'low' } });
});

test('Ollama is told which tool each result is from', async () => {
  const round = (name: string): Message[] => [
    { role: 'assistant', content: '', toolCalls: [{ id: 'call_0', name, arguments: '{}' }] },
    { role: 'tool', content: 'result', toolCallId: 'call_0' },
  ];
  expect(await sentBy(ollama, 'model', [...round('read'), ...round('search')])).toMatchObject({
    messages: [{}, { tool_name: 'read' }, {}, { tool_name: 'search' }],
  });
});
