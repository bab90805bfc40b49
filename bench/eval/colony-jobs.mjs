// Jobs for swarms: planted bugs that a review must find, and generated code that must run.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomSource } from '../../test/support/samples.mjs';
import { CLI, connect } from '../support/harness.mjs';

/** Each has a function with the bug, what marks its lines, and words of which a finding must use one. */
const BUGS = [
  {
    code: `export function findUser(db, name) {\n  return db.query("SELECT * FROM users WHERE name = '" + name + "'");\n}`,
    mark: /findUser|SELECT/,
    words: /inject|saniti|parameteri|escap/i,
  },
  {
    code: `export function connect(db) {\n  const password = 'hunter2-prod';\n  return db.open('admin', password);\n}`,
    mark: /connect\(|hunter2|db\.open/,
    words: /hard.?cod|secret|credential|plain.?text|expos/i,
  },
  {
    code: `export function priceOf(items) {\n  let sum = 0;\n  for (let i = 0; i <= items.length; i++) sum += items[i].price;\n  return sum;\n}`,
    mark: /priceOf|i <= items/,
    words: /off.by.one|bound|undefined|past the|out of range|beyond/i,
  },
  {
    code: `export function calculate(request) {\n  return eval(request.query.formula);\n}`,
    mark: /calculate\(|eval\(/,
    words: /inject|arbitrary|untrusted|unsafe|malicious|saniti/i,
  },
];
const NOUNS = 'order invoice parcel ticket report coupon basket refund'.split(' ');

/** Through the drop-in, whose results come whole. */
async function swarm({ folder, backend, log }, tool, input) {
  const client = await connect({
    args: [CLI, 'as', 'agent-farm', '--workspace', folder],
    env: process.env,
    cwd: folder,
  });
  const text = await client.call(tool, { ...input, backend, max_minutes: 24 * 60 }).finally(client.close);
  log(`--- ${tool}\n${text}`);
  return JSON.parse(text);
}

/** Two bugs in sound code. One is found when a finding quotes its function and names what is wrong with it. */
export function reviewJob({ seed, tokens, place }) {
  const { between, pick } = randomSource(seed);
  const sound = (index) =>
    `export function ${pick(NOUNS)}Total${index}(items) {\n  const recent = items.filter((item) => item.age < ${between(2, 90)});\n  return recent.reduce((sum, item) => sum + item.amount, 0);\n}`;
  const functions = Array.from({ length: Math.ceil(tokens / 55) }, (_, index) => sound(index));
  const planted = [BUGS[seed % BUGS.length], BUGS[(seed + 1) % BUGS.length]];
  planted.forEach(({ code }, index) => functions.splice(((place + index / 2) % 1) * functions.length, 0, code));
  const code = `${functions.join('\n\n')}\n`;
  const score = (findings) =>
    planted.filter(({ mark, words }) => findings.some((finding) => mark.test(finding) && words.test(finding))).length /
    planted.length;

  return {
    files: { 'app.js': code },
    async ours(run) {
      const { review } = await swarm(run, 'code_review_swarm', { filepath: 'app.js' });
      return score(Object.values(review ?? {}).flatMap((text) => text?.split(/^- /m) ?? []));
    },
    /** As much of the code as fits: `tokens` is one and a half contexts. The whole reply counts as one finding. */
    async plain({ call }) {
      const task = 'Review the code above for bugs and security flaws. For each, quote its line and say what is wrong.';
      return score([
        await call('delegate_task', { prompt: `${code.slice(0, code.length / 2)}\n\n${task}`, temperature: 0 }),
      ]);
    },
  };
}

/** For each function: what it does, and calls of it with their results. */
const PROGRAMS = [
  {
    sum: ['sum(numbers) returns the total of an array, and 0 for an empty one', [[[1, 2, 4]], 7], [[[]], 0]],
    mean: ['mean(numbers) returns the average of an array', [[[1, 2, 6]], 3]],
    spread: ['spread(numbers) returns the largest number minus the smallest', [[[4, -1, 10]], 11]],
  },
  {
    words: ['words(text) returns the array of its words, which spaces separate', [['a big dog'], ['a', 'big', 'dog']]],
    capitalize: ['capitalize(word) returns the word with its first letter in upper case', [['dog'], 'Dog']],
    titleCase: ['titleCase(text) returns the text with each word capitalized', [['a big dog'], 'A Big Dog']],
  },
  {
    gcd: ['gcd(a, b) returns the greatest common divisor', [[12, 18], 6], [[7, 5], 1]],
    lcm: ['lcm(a, b) returns the least common multiple', [[4, 6], 12]],
    isPrime: ['isPrime(n) returns whether n is a prime number', [[13], true], [[9], false], [[1], false]],
  },
];

// The model's code runs with Node's permission model on: it can read its folder, and write or start nothing.
const PERMISSION = process.allowedNodeEnvironmentFlags.has('--permission')
  ? '--permission'
  : '--experimental-permission';

/** The share of the functions that give the right results. */
function scoreOf(program, folder) {
  const passing = Object.entries(program).filter(([name, [, ...cases]]) => {
    const script = `import { deepStrictEqual } from 'node:assert'; import { ${name} } from './out.mjs';
      for (const [input, output] of ${JSON.stringify(cases)}) deepStrictEqual(${name}(...input), output);`;
    const args = [PERMISSION, `--allow-fs-read=${folder}`, '--input-type=module', '-e', script];
    return spawnSync(process.execPath, args, { cwd: folder, env: {}, timeout: 10_000 }).status === 0;
  });
  return passing.length / Object.keys(program).length;
}

export function codeJob({ seed }) {
  const program = PROGRAMS[seed % PROGRAMS.length];
  const spec = Object.values(program)
    .map(([description]) => `${description}.`)
    .join('\n');
  return {
    files: {},
    async ours(run) {
      await swarm(run, 'chunked_code_gen', { output_path: 'out.mjs', spec, language: 'javascript', num_functions: 3 });
      return scoreOf(program, run.folder);
    },
    /** The reply's first code block. Missing exports are added, so that only the code is judged. */
    async plain({ call, folder }) {
      const reply = await call('delegate_task', {
        prompt: `Write these JavaScript functions, in one code block:\n${spec}`,
        temperature: 0,
      });
      const code = (/```.*\n([^]*?)```/.exec(reply)?.[1] ?? reply).replace(
        /^export (default )?|^module\.exports[^]*/gm,
        '',
      );
      const exports = Object.keys(program).map(
        (name) => `const _${name} = typeof ${name} === 'function' && ${name};\nexport { _${name} as ${name} };`,
      );
      writeFileSync(join(folder, 'out.mjs'), [code, ...exports].join('\n'));
      return scoreOf(program, folder);
    },
  };
}
