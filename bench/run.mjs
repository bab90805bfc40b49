// Runs the benchmarks one after another: those behind docs/performance.md, or those that are named.
// `runtime` needs BENCH_MODEL, a GGUF file.
import { spawnSync } from 'node:child_process';
import { cpus, totalmem } from 'node:os';

const { BENCH_MODEL } = process.env;
const DOCUMENTED = [
  'calls',
  'files',
  'undo',
  'edit',
  'large-reads',
  'agent',
  'stream',
  'colonies',
  'teams',
  'scheduler',
  'fleet',
  'advice',
  'runtime',
  'desktop',
  'window',
  'soak',
];
const ALL = [...DOCUMENTED, 'limits', 'parsers'];
const names = process.argv.length > 2 ? process.argv.slice(2) : DOCUMENTED;
if (!names.every((name) => ALL.includes(name))) {
  console.error(`Name some of: ${ALL.join(', ')}`);
  process.exit(1);
}

console.log(
  `${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, ${process.platform}`,
);
for (const name of names) {
  console.log(`\n== ${name}`);
  if (name === 'runtime' && !BENCH_MODEL) {
    console.log('NOT RUN: set BENCH_MODEL to the path of a GGUF chat model.');
    continue;
  }
  const args = ['runtime', 'agent', 'fleet'].includes(name) && BENCH_MODEL ? [BENCH_MODEL] : [];
  if (spawnSync(process.execPath, [`bench/${name}.mjs`, ...args], { stdio: 'inherit' }).status !== 0)
    process.exitCode = 1;
}
