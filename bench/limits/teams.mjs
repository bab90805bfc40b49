import { chmodSync } from 'node:fs';
import { MIB } from './machine.mjs';
import { times } from './stand-ins.mjs';

const team = (lead = '', others = []) =>
  `version: 1\nswarm:\n  name: a\n  main: lead\n  instances:\n    lead: {description: a, ${lead}}\n${others.join('')}`;

const source = ({ write, project }, text, environment = {}) => ({
  file: write('team.yml', text),
  root: project,
  environment,
});

async function check(machine, ...file) {
  const { problems, members } = await machine.run('teams.check', source(machine, ...file));
  if (problems.length > 0) throw new Error(problems[0].message);
  return `${members.length} members`;
}

/** Runs the team on a `claude` that prints `output` and then its result. */
async function start(machine, text, output = '') {
  const result = { type: 'result', subtype: 'success', result: 'Done.', session_id: 'a', total_cost_usd: 0 };
  const printed = machine.write('output', `${output}${JSON.stringify(result)}\n`);
  chmodSync(machine.write('claude', `#!/bin/sh\nexec /bin/cat ${printed}\n`), 0o755);
  const given = source(machine, text, { PATH: machine.project });
  const { answer, error } = await machine.run('teams.start', { ...given, prompt: 'Work.', trust: true });
  if (error) throw new Error(error.message);
  return answer;
}

const member = (index, fields = '') => `    m${index}: {description: a, ${fields}}\n`;

export default [
  ['team file', '1.0 MB', (machine, past) => check(machine, team().padEnd(MIB + past, '\n'))],
  [
    'prompt file',
    '1.0 MB',
    (machine, past) => start(machine, team(`prompt_file: ${machine.write('a.md', 'a'.repeat(MIB + past))}`)),
  ],
  // Each member is about 1,000 values.
  [
    'expanded values',
    '100,000 values',
    (machine, past) =>
      check(
        machine,
        team(
          `allowed_tools: &t [${Array(1000).fill('Read')}]`,
          times(98 + past, (index) => member(index, 'allowed_tools: *t')),
        ),
      ),
  ],
  [
    'expanded text',
    '8 MB',
    (machine, past) =>
      check(
        machine,
        team(
          `prompt: &p ${'a'.repeat(MIB / 2 - 100)}`,
          times(15 + past, (index) => member(index, 'prompt: *p')),
        ),
      ),
  ],
  [
    'filled-in text',
    '8 MB',
    (machine, past) =>
      check(machine, team(`prompt: "${'${A}'.repeat(past ? 200_000 : 63)}"`), { A: 'a'.repeat(MIB / 8) }),
  ],
  [
    'entry of a tool list',
    '4,096',
    (machine, past) => check(machine, team(`allowed_tools: ["Bash(${'a'.repeat(4090 + past)})"]`)),
  ],
  [
    'wildcards',
    '10 wildcards',
    (machine, past) => check(machine, team(`allowed_tools: ["Bash(${'a*'.repeat(10 + past)})"]`)),
  ],
  ['members', '200 instances', (machine, past) => check(machine, team('', times(199 + past, member)))],
  [
    'message of Claude Code',
    '16 MB',
    (machine, past) => start(machine, team(), `${'a'.repeat(16 * MIB + past * 2 ** 17)}\n`),
  ],
];
