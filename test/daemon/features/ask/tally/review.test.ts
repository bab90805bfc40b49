import { describe, expect, it } from 'vitest';
import { choosing, linesOf, tallied, type Where } from './job.ts';

const ORDERS = {
  'orders.csv': `id,city,status,items,total\n${linesOf(8, (n) => `${n + 1},${n % 2 ? 'Lyon' : 'Nice'},${n < 6 ? 'shipped' : 'returned'},${n % 5},${10 * n + 5}`)}`,
};
const message = (n: number): string => (n % 4 ? `Received block of size ${100 * n}` : 'Address change detected');
const LOG = { 'a.log': linesOf(40, (n) => `2024-03-05 10:00:${10 + n} INFO [main] ${message(n)}`) };
const FROM_LYON: Where = [
  ['city', '=', 'Lyon'],
  ['status', '=', 'shipped'],
];

describe('a query', () => {
  it.each<[string, string[], Where, string, string]>([
    ['What is the average weight?', ['weight'], [], 'avg(total)', 'average total'],
    ['How many buyers are over 30?', ['buyer', 'age'], [['total', '>', 30]], 'count', 'rows with total > 30'],
    ['How many were gifts?', ['gift'], [['status', '=', 'returned']], 'count', 'rows with status = returned'],
    ['How many were gifts?', ['gift'], [], 'count', 'all rows'],
    [
      'How many in Lyon came gift-wrapped?',
      ['Lyon', 'gift', 'wrap'],
      [FROM_LYON[0]!],
      'count',
      'rows with city = Lyon',
    ],
  ])('about something else gives no figure: %s', async (question, terms, where, select, nearest) => {
    const { first } = await tallied(ORDERS, question, choosing(where, select, null, { asks: '', fits: false }), {
      terms,
    });
    expect(first).toMatch(new RegExp(`^No figure: .* The nearest was \`${nearest}\`\\.$`));
    expect((await tallied(ORDERS, question, choosing(where, select), { terms })).first).toMatch(/^\d/);
  });

  it('is not on the subject by one word of a phrase', async () => {
    const model = choosing([['text', 'contains', 'Address change detected']], 'count', null, { topic: 'unrelated' });
    const { first } = await tallied(LOG, 'Wie viele änderten ihr Passwort?', model, { terms: ['change'] });
    expect(first).toMatch(/^No figure/);
  });

  it.each<[string, string[]]>([
    ['How many orders from Lyon were shipped?', ['orders', 'Lyon', 'shipped']],
    ['Wie viele aus Lyon wurden versandt?', ['Lyon', 'ship']],
  ])('in the words of the question is not put to the model again: %s', async (question, terms) => {
    const { first } = await tallied(ORDERS, question, choosing(FROM_LYON, 'count', null, { asks: '', fits: false }), {
      terms,
    });
    expect(first).toMatch(/^3 of 8/);
  });

  it('for a phrase is in doubt when the log lacks the subject, but not for words that any count has', async () => {
    const model = choosing([['text', 'contains', 'block']], 'count', null, { topic: 'unrelated' });
    const ask = async (...terms: string[]): Promise<string> => (await tallied(LOG, 'A block?', model, { terms })).first;
    expect(await ask('firewall', 'block')).toMatch(/^No figure/);
    expect(await ask('line', 'mention', 'block')).toMatch(/^30 of 40/);
  });

  it("may compare a log's figure that the question does not name", async () => {
    const model = choosing([['time', '>', 38]], 'count', null, { asks: '', fits: false });
    const files = { 'a.log': linesOf(40, (n) => `2024-03-05 10:00:00 GET /a time=${n}`) };
    expect((await tallied(files, 'How many were slower than 38?', model, { terms: ['slow'] })).first).toMatch(
      /^1 of 40/,
    );
    expect((await tallied(files, 'How many were cached?', model)).first).toMatch(/^No figure/);
  });
});
