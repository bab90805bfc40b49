import { expect, test } from 'vitest';
import { swapsIn } from '../../../../electron/daemon/features/edit/swaps.ts';

const swapsOf = (before: string, after: string) => swapsIn(`--- a\n+++ a\n@@ -1 +1 @@\n-${before}\n+${after}\n`);

test('a line that mostly stays is shown as the words that changed', () => {
  expect(swapsOf('return compute(a, options, a, a);', 'return compute(b, options, b, b);')).toEqual(
    Array(3).fill('`a` to `b`'),
  );
});

test('a line that was rewritten is shown as one change', () => {
  expect(swapsOf('This page lists Express examples', 'Esta página muestra ejemplos')).toEqual([
    '`This page lists Express examples` to `Esta página muestra ejemplos`',
  ]);
});
