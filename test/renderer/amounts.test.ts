import { expect, test } from 'vitest';
import { GB, MINUTES, readAmount, showAmount, TOKENS } from '../../renderer/ui/amounts.ts';

test('amounts are read as people write them', () => {
  for (const text of ['8192', '8,192', '8 192', '8k', ' 8 K ', '８１９２ tokens'])
    expect(readAmount(text, TOKENS), text).toBe(8192);
  for (const text of ['0.5', '0,5', '.5 GB', '512 MiB', '0,500']) expect(readAmount(text, GB), text).toBe(512);
  for (const text of ['', 'k', '1e3', '0x10', '8 apples', '1,2,3', '2 constructor'])
    expect(readAmount(text, TOKENS), text).toBeNaN();
  expect(readAmount(showAmount(90_000, MINUTES), MINUTES)).toBe(90_000);
});
