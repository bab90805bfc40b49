/** How people write a figure that is stored in another unit. */
export interface Unit {
  name: string;
  example: string;
  /** Stored units in one that is shown. */
  size: number;
  /** What else may follow the number, and its size in stored units. */
  suffixes: Record<string, number>;
}

export const COUNT: Unit = { name: '', example: '4', size: 1, suffixes: {} };
export const TOKENS: Unit = {
  name: 'tokens',
  example: '8,192 or 8K',
  size: 1,
  suffixes: { k: 1024, m: 2 ** 20, tokens: 1 },
};
export const DAYS: Unit = {
  name: 'days',
  example: '30',
  size: 1,
  suffixes: { d: 1, day: 1, days: 1, week: 7, weeks: 7 },
};
/** Stored in seconds. */
export const MINUTES: Unit = {
  name: 'minutes',
  example: '10',
  size: 60,
  suffixes: { s: 1, seconds: 1, m: 60, min: 60, minute: 60, minutes: 60, h: 3600, hour: 3600, hours: 3600 },
};
/** Stored in MiB. */
export const GB: Unit = {
  name: 'GB',
  example: '8 or 1.5',
  size: 1024,
  suffixes: { m: 1, mb: 1, mib: 1, g: 1024, gb: 1024, gib: 1024, tb: 2 ** 20 },
};

const GROUPED = /^-?[1-9]\d{0,2}([,\s'’]\d{3})+(\.\d+)?$/;

/** In stored units, or NaN. A comma that does not set thousands apart is a decimal one. */
export function readAmount(text: string, { size, suffixes }: Unit): number {
  const [, digits = '', suffix = ''] = /^(.*?)\s*([a-z]*)$/s.exec(text.normalize('NFKC').trim().toLowerCase())!;
  const plain = GROUPED.test(digits) ? digits.replace(/[,\s'’]/g, '') : digits.replace(',', '.');
  if (!/^-?\d*\.?\d+$/.test(plain)) return NaN;
  return Number(plain) * (suffix ? (Object.hasOwn(suffixes, suffix) ? suffixes[suffix]! : NaN) : size);
}

export const showAmount = (stored: number, { size }: Unit): string =>
  (stored / size).toLocaleString('en-US', { maximumFractionDigits: 3 });
