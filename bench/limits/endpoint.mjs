import { MIB } from './machine.mjs';
import { addModel, allAtOnce, padded, post, times } from './stand-ins.mjs';

const hello = { role: 'user', content: 'Hello.' };

async function send({ run, url }, body) {
  return post(`${url}/v1/chat/completions`, body, (await run('daemon.v1Endpoint')).token);
}

async function chat(machine, body) {
  await addModel(machine);
  const answer = await send(machine, typeof body === 'string' ? body : { messages: [hello], ...body });
  return JSON.parse(answer).choices[0].message.content;
}

/** At the limit, each of the values is refused for being what it is. */
const mistyped = (sending) =>
  sending.catch((error) => (/Invalid input/.test(error.message) ? error.message : Promise.reject(error)));

const zeros = (past) => `[${'0,'.repeat(past ? 15e6 : 499_990)}0]`;

export default [
  ['request to /v1', '32 MB', (machine, past) => chat(machine, padded({ messages: [hello] }, 32 * MIB + past))],
  [
    'values',
    '500,000 values',
    (machine, past) => mistyped(send(machine, `{"messages":[{"role":"user","content":${zeros(past)}}]}`)),
  ],
  [
    'values in JSON text',
    '500,000 values',
    ({ tool }, past) => mistyped(tool('list_available_agent_tools', { mcp_servers: zeros(past) })),
  ],
  [
    'nesting',
    '200 deep',
    (machine, past) => chat(machine, { metadata: JSON.parse('['.repeat(199 + past) + ']'.repeat(199 + past)) }),
  ],
  ['messages', '10000', (machine, past) => chat(machine, { messages: Array(10_000 + past).fill(hello) })],
  [
    'offered tools',
    '512',
    (machine, past) =>
      chat(machine, { tools: times(512 + past, (index) => ({ type: 'function', function: { name: `t${index}` } })) }),
  ],
  ['stop texts', '64', (machine, past) => chat(machine, { stop: times(64 + past, String) })],
  [
    'open requests',
    '512 requests',
    (machine, past) => allAtOnce(machine, 512 + past, () => send(machine, { messages: [hello] })),
  ],
];
