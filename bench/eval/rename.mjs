// Renames names of a real project one at a time, with steps and no model, and lets the project's own compiler or tests judge.
//   node bench/eval/rename.mjs --project CHECKOUT --files '**/*.go' --check 'go vet ./...' [--each 8] [--seed 1]
// The names are drawn evenly from the fields, methods, functions and types that the plain patterns below find. A member
// is renamed `in` its type. Methods that a library's interface demands are left out, since nobody could rename them.
// It works on a copy, and the check must pass there before any change.
import { createHash } from 'node:crypto';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { globbySync } from 'globby';
import { connect, homeswarmOn, median, tempFolder, timed } from '../support/harness.mjs';

const PATTERNS = {
  '.go': {
    class: /^type (?<name>\w+) (struct|interface)/,
    field: /^\t(?<name>[A-Za-z]\w*) +[\w*[]/,
    method:
      /^func \(\w+ \*?(?<type>\w+)\) (?!(String|Error|Len|Less|Swap|Read|Write|Close|\w*arshal\w+)\()(?<name>\w+)\(/,
    function: /^func (?!init|main|Test|Example|Benchmark|Fuzz)(?<name>\w+)\(/,
  },
  '.rs': {
    class: /^(pub\S* )?(struct|enum|trait) (?<name>\w+)/,
    holder: /^impl(<.*?>)? (?!.* for )(?<name>\w+)/,
    field: /^ {4}(pub\S* )?(?<name>[a-z]\w*): /,
    method: /^ {4}(pub\S* )?fn (?<name>\w+)/,
    function: /^(pub\S* )?fn (?!main)(?<name>\w+)/,
  },
  '.java': {
    class: /^(\w+ )*(class|interface|enum) (?<name>\w+)/,
    field: /^( {2}| {4})(private|protected|public) [^(=]* (?<name>\w+)( =|;)/,
    method: /^( {2}| {4})(private|protected|public) [^(=]* (?!main|toString|equals|hashCode)(?<name>[a-z]\w*)\(/,
  },
  '.ts': {
    class: /^(export )?(abstract )?(class|interface|type) (?<name>\w+)/,
    field: /^( {2}|\t)((private|protected|public|readonly) )*(?<name>\w+)\??: /,
    method: /^( {2}|\t)((private|protected|public|static|async) )*(?!constructor|toString)(?<name>\w+)(<.*>)?\(/,
    function: /^(export )?(async )?function (?<name>\w+)/,
  },
  '.py': {
    class: /^class (?<name>\w+)/,
    field: /^ {8}self\.(?!__)(?<name>\w+)(: .*)? = /,
    method: /^ {4}def (?!__|test)(?<name>\w+)\(/,
    function: /^def (?!__|test)(?<name>\w+)\(/,
  },
};

const text = { type: 'string' };
const { values: options } = parseArgs({
  options: {
    project: text,
    files: text,
    check: text,
    each: { ...text, default: '8' },
    seed: { ...text, default: '1' },
  },
});
if (!options.project || !options.files || !options.check) throw new Error('Give --project, --files and --check.');

const project = tempFolder();
cpSync(options.project, project, { recursive: true });
const originals = new Map(
  globbySync(options.files, { cwd: project }).map((path) => [path, readFileSync(join(project, path), 'utf8')]),
);
const check = () => execa(options.check, { shell: true, cwd: project, reject: false, all: true, timeout: 300_000 });

function stepsIn(path, source) {
  const { holder, ...patterns } = PATTERNS[extname(path)];
  let type;
  return source.split('\n').flatMap((line, at, lines) => {
    if (/^[\w}]/.test(line) && !/^(where|extends|implements)/.test(line))
      type = (patterns.class.exec(line) ?? holder?.exec(line))?.groups.name;
    return Object.entries(patterns).flatMap(([what, pattern]) => {
      const { name, type: owner = type } = pattern.exec(line)?.groups ?? {};
      const isMember = what === 'field' || what === 'method';
      if (!name || (isMember && !owner) || lines[at - 1]?.includes('@Override')) return [];
      const to = `${name}${path.endsWith('.py') || /^[a-z_]+$/.test(name) ? '2' : 'Two'}`;
      return { do: 'rename', what, find: name, to, ...(isMember && { in: [owner] }) };
    });
  });
}

const lot = (step) => createHash('sha1').update(`${options.seed} ${step}`).digest('hex');
const all = [...new Set([...originals].flatMap((file) => stepsIn(...file).map((step) => JSON.stringify(step))))]
  .sort((a, b) => lot(a).localeCompare(lot(b)))
  .map((step) => JSON.parse(step));
const steps = ['field', 'method', 'function', 'class'].flatMap((what) =>
  all.filter((step) => step.what === what).slice(0, Number(options.each)),
);

const before = await check();
if (before.failed) throw new Error(`The check fails before any change:\n${before.all.slice(-2000)}`);
const homeswarm = homeswarmOn(undefined);
const args = [...homeswarm.args, '--workspace', project, '--patience', '3600'];
const client = await connect({ ...homeswarm, args, cwd: project });
const verdicts = {
  right: 0,
  'right, with a needless doubt': 0,
  'not right and reported so': 0,
  'broken in silence': 0,
};
const seconds = [];
for (const step of steps) {
  let result;
  const call = () =>
    client.call('edit_files', { files: [options.files], steps: [step] }).catch(({ message }) => message);
  seconds.push((await timed(async () => (result = await call()))) / 1000);
  const changed = [...originals].filter(([path, source]) => readFileSync(join(project, path), 'utf8') !== source);
  const after = changed.length > 0 ? await check() : { failed: true, all: 'Nothing changed.' };
  const doubt = /^(NOT DONE|FAILED):\n.*/m.exec(result)?.[0];
  const verdict = Object.keys(verdicts)[after.failed ? (doubt ? 2 : 3) : doubt ? 1 : 0];
  verdicts[verdict]++;
  console.log(`${verdict}: ${step.what} ${[...(step.in ?? []), step.find].join('.')}`);
  if (doubt) console.log(`    ${doubt.split('\n')[1]}`);
  if (after.failed) console.log(after.all.split('\n').slice(0, 6).join('\n').replace(/^/gm, '    | '));
  for (const [path, source] of changed) writeFileSync(join(project, path), source);
}
await client.close();
console.log(
  `== ${steps.length} renames: ${Object.entries(verdicts)
    .map(([name, count]) => `${count} ${name}`)
    .join('; ')}.`,
  `Seconds: median ${median(seconds).toFixed(1)}, most ${Math.max(...seconds).toFixed(1)}.`,
);
process.exit();
