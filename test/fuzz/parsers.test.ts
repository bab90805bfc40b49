import fc from 'fast-check';
import { expect, test } from 'vitest';
import { COMMON_PIECES, PARSERS, tryParser } from './parsers.ts';

// For a deeper search: FUZZ_RUNS=100000 FUZZ_SEED=2 npx vitest run test/fuzz
const { FUZZ_RUNS = 300, FUZZ_SEED = 1 } = process.env;

test.each(Object.entries(PARSERS))('%s: any input is parsed or refused with a reason', (_, parser) => {
  const piece = fc.constantFrom(...parser.pieces, ...parser.pieces, ...COMMON_PIECES);
  const text = (maxLength: number) => fc.array(piece, { maxLength, size: 'max' }).map((pieces) => pieces.join(''));
  const property = fc.property(text(16), text(4), (first, second) => tryParser(parser, first, second));
  expect(() =>
    fc.assert(property, { numRuns: Number(FUZZ_RUNS), seed: Number(FUZZ_SEED), includeErrorInReport: true }),
  ).not.toThrow();
});
