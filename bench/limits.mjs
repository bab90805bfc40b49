// node bench/limits.mjs [GROUP or ROW…], on Linux, after a build.
// Tries the limits that the docs state, each on a new daemon under a cap on memory and time: input at the limit must get
// an answer, and input just past it a quick refusal, or a cut, that names the limit.
import { CAP, cappedMachine } from './limits/machine.mjs';
import { verdict } from './support/harness.mjs';

/** Each is a file of rows: `[name, the limit as its refusal words it, (machine, 0 or 1 past the limit) => what was said]`. */
const GROUPS = [
  ...['agents', 'permissions', 'tool-servers', 'colonies', 'teams', 'fleet'],
  ...['endpoint', 'stream', 'local-swarm', 'inputs'],
];

async function attempt(work, past) {
  const machine = await cappedMachine();
  const { said, failed } = await work(machine, past).then(
    (answer) => ({ said: String(answer) }),
    (error) => ({ said: error.message, failed: true }),
  );
  const { died, cpu, peakMb } = await machine.end();
  const cost = died ? 'IT DIED OR RAN OUT OF TIME' : `${cpu.toFixed(1)} s of CPU, ${peakMb.toFixed(0)} MB`;
  return { said, failed, died, cpu, text: `${cost}; ${said.slice(0, 1000).replace(/\s+/g, ' ').slice(0, 150)}` };
}

const words = process.argv.slice(2);
let tried = 0;
console.log(`Caps: ${CAP.memoryMib} MiB of data, ${CAP.cpuSeconds} s of CPU and ${CAP.seconds} s in all`);
for (const group of GROUPS) {
  for (const [name, limit, work] of (await import(`./limits/${group}.mjs`)).default) {
    if (words.length > 0 && !words.includes(group) && !words.includes(name)) continue;
    const at = await attempt(work, 0);
    const answered = !at.died && !at.failed;
    verdict(`${group}: ${name}, at the limit`, at.text, answered);
    const past = await attempt(work, 1);
    const refused = !past.died && past.said.includes(limit) && past.cpu <= CAP.refusalCpuSeconds;
    verdict(`${group}: ${name}, past it`, past.text, refused);
    if (!answered || !refused) process.exitCode = 1;
    tried++;
  }
}
if (tried === 0) throw new Error(`No row has that name. The groups are: ${GROUPS.join(', ')}.`);
process.exit();
