import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { allProcesses, readProc } from '../../../support/processes.mjs';
import { rig } from '../../../support/rig.ts';
import type { Received, Scripted } from '../../../support/scripted-backend.ts';
import { CLI, newSwarm } from '../../../support/swarm.ts';

export const GO = ['-p', 'Go', '--session-id', 's', '--trust'];

type Instances = Record<string, Record<string, unknown>>;

/** The first instance is the main one. Each is described, and told its name, unless the test says otherwise. */
export function teamFile(instances: Instances, swarm: object = {}, defaults: object = {}) {
  const described = Object.entries(instances).map(([name, instance]) => [
    name,
    { description: `The ${name}`, prompt: `I am ${name}.`, ...defaults, ...instance },
  ]);
  const [main] = Object.keys(instances);
  return stringify({ version: 1, swarm: { name: 'Crew', main, ...swarm, instances: Object.fromEntries(described) } });
}

export const localTeam = (instances: Instances, swarm?: object) => teamFile(instances, swarm, { provider: 'local' });

export const calls = (name: string, input: object): Scripted => ({
  toolCalls: [{ name, arguments: JSON.stringify(input) }],
});

export const speakerOf = ({ body }: Received) => /I am (\w+)/.exec(body.messages[0]!.content)?.[1] ?? '';

export const toolsIn = ({ body }: Received) =>
  ((body.tools ?? []) as { function: { name: string } }[]).map((tool) => tool.function.name);

/** What the tools have answered since the latest task. */
export function resultsIn({ body: { messages } }: Received) {
  const sinceTask = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
  return sinceTask.filter(({ role }) => role === 'tool').map(({ content }) => content);
}

/** Each member makes its calls in order for every task, and then answers with their results. */
export const following = (plans: Record<string, Scripted[]>) => (request: Received) => {
  const [speaker, results] = [speakerOf(request), resultsIn(request)];
  return plans[speaker]?.[results.length] ?? `${speaker} says [${results.join(' | ')}]`;
};

/** A user with a team file. No folder on its PATH holds a `claude`, unless `variables` brings one. */
export function newTeam(file: string, files: Record<string, string> = {}, variables: Record<string, string> = {}) {
  const PATH = process.platform === 'win32' ? dirname(rig.git) : '/usr/bin:/bin';
  const swarm = newSwarm({ 'claude-swarm.yml': file, ...files }, { PATH, ...variables });
  const swarmHome = join(swarm.userHome, '.claude-swarm');
  const folderOf = (id: string) => join(swarmHome, 'sessions', swarm.project.match(/[^/\\:]+/g)!.join('+'), id);
  const text = (id: string, name: string) => readFileSync(join(folderOf(id), name), 'utf8');
  const git = async (...args: string[]) =>
    (await execa('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd: swarm.project }))
      .stdout;
  return {
    ...swarm,
    swarmHome,
    folderOf,
    git,
    text,
    team: (args: string[], options?: Parameters<typeof swarm.cli>[1]) => swarm.cli(['team', ...args], options),
    /** Runs `homeswarm team` on a terminal of its own. */
    onTerminal(args: string) {
      const command = `exec '${process.execPath}' '${CLI}' team ${args}`;
      const options = { cwd: swarm.project, env: swarm.env, extendEnv: false, reject: false };
      const child = execa('script', ['-qec', command, '/dev/null'], options);
      onTestFinished(async () => void (child.kill(), await child));
      let screen = '';
      child.stdout.on('data', (chunk) => (screen += chunk));
      return { screen: () => screen, type: (keys: string) => child.stdin.write(keys), ended: () => child };
    },
    json: (id: string, name: string) => JSON.parse(text(id, name)),
    events: (id: string) =>
      text(id, 'session.log.json')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    read: (name: string) =>
      existsSync(join(swarm.project, name)) ? readFileSync(join(swarm.project, name), 'utf8') : undefined,
    async commit() {
      await git('init', '-q', '-b', 'main');
      await git('add', '.');
      await git('commit', '-qm', 'First');
    },
    /** The command lines of all that the team's sessions have started. */
    processes: () =>
      allProcesses()
        .filter((pid) => readProc(`${pid}/environ`).includes(`CLAUDE_SWARM_SESSION_PATH=${swarmHome}`))
        .map((pid) => readProc(`${pid}/cmdline`).replaceAll('\0', ' ').trim()),
  };
}

export const everyFileIn = (folder: string) =>
  (readdirSync(folder, { recursive: true }) as string[])
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile())
    .map((path) => readFileSync(path, 'latin1'))
    .join('\n');
