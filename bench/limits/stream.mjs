import { once } from 'node:events';
import { WebSocket } from 'ws';
import { MIB } from './machine.mjs';
import { addModel, padded, post, times } from './stand-ins.mjs';

const hello = { prompt: 'Hello.' };

async function stream(machine) {
  await addModel(machine);
  return machine.start(['stream'], { SERVER_PORT: '0' });
}

async function socketTo(url) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/ws`).on('error', () => {});
  await once(socket, 'open');
  return socket;
}

/** Sends the frames together. Throws the first error, or the code with which the socket closes. */
async function answers(url, frames) {
  const socket = await socketTo(url);
  let done = 0;
  return new Promise((resolve, reject) => {
    socket.on('close', (code) => reject(new Error(`closed with ${code}`)));
    socket.on('message', (frame) => {
      const { type, data } = JSON.parse(frame);
      if (type === 'error') reject(new Error(data));
      if (type === 'done' && ++done === frames.length) resolve(`${done} answered`);
    });
    socket._socket.cork();
    for (const frame of frames) socket.send(typeof frame === 'string' ? frame : JSON.stringify(frame));
    socket._socket.uncork();
  });
}

function withEnvFile(machine, text) {
  machine.write('.env', text);
  return stream(machine).then(() => 'started');
}

export default [
  [
    'prompt',
    '1,000,000 characters',
    async (machine, past) => answers(await stream(machine), [{ prompt: '\u0001'.repeat(1e6 + past) }]),
  ],
  [
    'waiting prompts',
    '16 prompts',
    async (machine, past) => answers(await stream(machine), Array(17 + past).fill(hello)),
  ],
  ['frame', '1009', async (machine, past) => answers(await stream(machine), [padded(hello, 8 * MIB + past)])],
  [
    'body of /chat',
    '8.0 MB',
    async (machine, past) => post(`${await stream(machine)}/chat`, padded(hello, 8 * MIB + past)),
  ],
  [
    'sockets',
    '1013',
    async (machine, past) => {
      const url = await stream(machine);
      await Promise.all(times(255 + past, () => socketTo(url)));
      return answers(url, [hello]);
    },
  ],
  ['.env', '1.0 MB', (machine, past) => withEnvFile(machine, '\n'.repeat(MIB + past))],
  [
    'filled-in variables',
    '1.0 MB',
    (machine, past) =>
      withEnvFile(
        machine,
        `V0=a\n${times(past ? 40 : 19, (index) => `V${index + 1}=\${V${index}}\${V${index}}\n`).join('')}`,
      ),
  ],
];
