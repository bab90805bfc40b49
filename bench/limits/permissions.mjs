import { MIB } from './machine.mjs';
import { resultOfCall, serve, times, unlessCut } from './stand-ins.mjs';

const site = await serve(({ url }, response) => {
  const { redirects = 0, bytes = 2 } = Object.fromEntries(new URL(url, site).searchParams);
  if (redirects > 0) response.writeHead(302, { location: `/?redirects=${redirects - 1}` }).end();
  else response.end('a'.repeat(bytes));
});

async function fetched(machine, url) {
  await machine.run('grants.add', { kind: 'fetch', value: site });
  return resultOfCall(machine, 'fetch_url', { url });
}

async function ran(machine, command) {
  await machine.run('grants.add', { kind: 'run', value: command.split(' ')[0] });
  return resultOfCall(machine, 'run_program', { command });
}

/** Has this many commands refused, each of which raises a request and an entry of the audit list. */
async function refuse({ tool }, count) {
  const commands = times(count, (index) => `true ${index}`);
  while (commands.length > 0) await tool('exec_swarm', { commands: commands.splice(0, 500) }).catch(() => {});
}

export default [
  [
    'grant',
    '8000',
    async ({ run }, past) =>
      (await run('grants.add', { kind: 'run', value: 'a '.repeat(4000) + 'a'.repeat(past) })).kind,
  ],
  ['command', '8,000 characters', (machine, past) => ran(machine, `true${' a'.repeat(3998)}${'a'.repeat(past)}`)],
  ['address', '8000 characters', (machine, past) => fetched(machine, `${site}/`.padEnd(8000 + past, 'a'))],
  ['redirects', 'more than 5 times', (machine, past) => fetched(machine, `${site}/?redirects=${5 + past}`)],
  [
    'fetched bytes',
    'first 2.0 MB',
    async (machine, past) => unlessCut(await fetched(machine, `${site}/?bytes=${2 * MIB + past}`), '[Only the first'),
  ],
  [
    'output',
    'left out',
    async (machine, past) => {
      machine.write('output.txt', 'a'.repeat(200_000 + past));
      return unlessCut(await ran(machine, 'cat output.txt'), '[The start of the output');
    },
  ],
  [
    'requests',
    '20 are kept',
    async (machine, past) => {
      await refuse(machine, 20 + past);
      return `${(await machine.run('grants.requests')).length} are kept`;
    },
  ],
  [
    'audit list',
    '5000 are kept, from entry 2',
    async (machine, past) => {
      await refuse(machine, 5000 + past);
      const entries = await machine.run('grants.audit', { limit: 5000 });
      return `${entries.length} are kept, from entry ${entries.at(-1).seq}`;
    },
  ],
];
