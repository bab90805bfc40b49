// What a team of local members costs beside its models: time until it is ready, memory, and each hop of a task.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { cpuSeconds } from '../test/support/processes.mjs';
import { CLI, homeswarmOn, median, residentMb, tempFolder, timed, verdict } from './support/harness.mjs';

const MEMBERS = 20;
const STARTS = 5;
const TASKS = 30;

/** Answers at once. A member passes each task to its connection, if it has one, and then reports. */
function relayingBackend() {
  const routes = {
    '/props': {
      total_slots: 4,
      default_generation_settings: { n_ctx: 32768 },
      chat_template_caps: { supports_tools: true },
    },
    '/v1/models': { data: [{ id: 'model' }] },
  };
  const server = createServer(async (request, response) => {
    if (request.url !== '/v1/chat/completions')
      return response.writeHead(routes[request.url] ? 200 : 404).end(JSON.stringify(routes[request.url] ?? {}));
    const { messages, tools } = await json(request);
    const next = messages.at(-1).role === 'user' && tools.find((tool) => tool.function.name.endsWith('__task'));
    const call = next && {
      index: 0,
      id: 'c',
      function: { name: next.function.name, arguments: '{"prompt":"Pass it on."}' },
    };
    const choice = { index: 0, delta: call ? { tool_calls: [call] } : { content: 'Done.' }, finish_reason: 'stop' };
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(`data: ${JSON.stringify({ choices: [choice] })}\n\ndata: [DONE]\n\n`);
  });
  server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
}

/** A chain, so that one task passes through every member. */
function teamOf(size) {
  const member = (at) => [
    `m${at}`,
    { description: `Member ${at}`, provider: 'local', connections: at + 1 < size ? [`m${at + 1}`] : [] },
  ];
  const instances = Object.fromEntries(Array.from({ length: size }, (_, at) => member(at)));
  const folder = tempFolder();
  writeFileSync(
    join(folder, 'claude-swarm.yml'),
    JSON.stringify({ version: 1, swarm: { name: 'Chain', main: 'm0', instances } }),
  );
  return folder;
}

function start({ env }, cwd, args = []) {
  const child = spawn(process.execPath, [CLI, 'team', ...args], { env, cwd, stdio: ['pipe', 'pipe', 'ignore'] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    pid: child.pid,
    async ask() {
      child.stdin.write('Pass it on.\n');
      const { value } = await lines.next();
      if (value !== 'Done.') throw new Error(`The team answered: ${value}`);
    },
    end: () => (child.stdin.end(), once(child, 'exit')),
  };
}

async function measure() {
  const backend = spawn(process.execPath, [import.meta.filename, 'backend'], { stdio: ['ignore', 'pipe', 'inherit'] });
  process.on('exit', () => backend.kill());
  const homeswarm = homeswarmOn(String(await once(backend.stdout, 'data')).trim());
  const [chain, alone] = [teamOf(MEMBERS), teamOf(1)];

  const idleMb = residentMb(homeswarm.daemonPid);
  const team = start(homeswarm, chain);
  await team.ask();
  const [daemonMb, commandMb] = [residentMb(homeswarm.daemonPid) - idleMb, residentMb(team.pid)];
  const single = start(homeswarm, alone);
  const [long, short] = [[], []];
  const cpuBefore = cpuSeconds(homeswarm.daemonPid);
  for (let task = 0; task < TASKS; task++) {
    long.push(await timed(team.ask));
    short.push(await timed(single.ask));
  }
  const cpuMs = ((cpuSeconds(homeswarm.daemonPid) - cpuBefore) * 1000) / (TASKS * (MEMBERS - 1));
  await Promise.all([team.end(), single.end()]);

  // With no task, the command starts the team, finds it ready, and ends it.
  const starts = [];
  for (let run = 0; run < STARTS; run++) {
    const { cli, ...fresh } = homeswarm;
    cli('stop');
    cli('hosts', 'list');
    starts.push(await timed(() => start(fresh, chain).end()));
  }

  const [ready, hop] = [median(starts), (median(long) - median(short)) / (MEMBERS - 1)];
  verdict(
    `${MEMBERS} members start and end, on a daemon that has run no team (1,000 ms)`,
    `${ready.toFixed(0)} ms`,
    ready <= 1000,
  );
  const memory = `${daemonMb.toFixed(0)} MB in the daemon, ${commandMb.toFixed(0)} MB for the command`;
  verdict('added memory once all have worked (100 MB)', memory, daemonMb + commandMb < 100);
  verdict('a hop down and back, with its two calls of an instant model (10 ms)', `${hop.toFixed(1)} ms`, hop <= 10);
  if (process.platform === 'linux')
    console.log(`        the daemon's processor time for a hop: ${cpuMs.toFixed(1)} ms`);
  process.exit();
}

if (process.argv[2] === 'backend') relayingBackend();
else await measure();
