// node bench/parsers.mjs [NAME…]
// Looks for input that holds up the daemon's thread: for each parser, its pieces repeated to its longest input, alone
// and in pairs, between other pieces. Short inputs come first, and only the slowest of them are tried at full length.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import { tempFolder, verdict } from './support/harness.mjs';

const MOST_CPU_MS = 1000;
const SHORT = 2000;
const TRIED_IN_FULL = 6;

const outfile = join(tempFolder(), 'parsers.cjs');
await build({ entryPoints: ['test/fuzz/parsers.ts'], outfile, bundle: true, platform: 'node', logLevel: 'error' });
const { COMMON_PIECES, PARSERS, tryParser } = (await import(pathToFileURL(outfile))).default;

function measure(parser, shape, length) {
  const { before, unit, after } = shape;
  const text = before + unit.repeat(length / unit.length) + after;
  const start = process.cpuUsage();
  let error;
  try {
    // The only way to stop a regular expression.
    runInNewContext('run()', { run: () => tryParser(parser, text, unit.repeat(4)) }, { timeout: 10 * MOST_CPU_MS });
  } catch (thrown) {
    if (thrown.code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') error = `${thrown.name}: …${thrown.message.slice(-60)}`;
  }
  const { user, system } = process.cpuUsage(start);
  return { shape, ms: (user + system) / 1000, error };
}

const names = process.argv.slice(2);
for (const [name, parser] of Object.entries(PARSERS).filter(([name]) => names.length === 0 || names.includes(name))) {
  const pieces = [...parser.pieces, ...COMMON_PIECES.slice(0, 4)];
  const pairs = pieces.flatMap((first, index) => pieces.slice(index + 1).map((second) => first + second));
  const shapes = [
    ...pairs.map((unit) => ({ before: '', unit, after: 'x' })),
    ...pieces.flatMap((unit) =>
      ['', ...parser.pieces].flatMap((before) =>
        ['x', parser.pieces[1] ?? ''].map((after) => ({ before, unit, after })),
      ),
    ),
  ];
  const slowest = shapes.map((shape) => measure(parser, shape, SHORT)).sort((a, b) => b.ms - a.ms);
  const distinct = slowest.filter(
    ({ shape }, index) => slowest.findIndex((other) => other.shape.unit === shape.unit) === index,
  );
  let worst;
  for (const { shape } of distinct.slice(0, TRIED_IN_FULL)) {
    const result = measure(parser, shape, parser.longest);
    if (!worst || result.error || result.ms > worst.ms) worst = result;
    if (worst.error || worst.ms > MOST_CPU_MS) break;
  }
  const met = !worst.error && worst.ms <= MOST_CPU_MS;
  verdict(
    name,
    `${worst.error ?? `${worst.ms.toFixed(0)} ms of CPU`} for ${JSON.stringify(Object.values(worst.shape))}`,
    met,
  );
  if (!met) process.exitCode = 1;
}
