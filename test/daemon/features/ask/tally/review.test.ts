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

describe('a doubtful point of a query', () => {
  const TRIPS = {
    'trips.csv': `day,origin,destination,zone,wind\n${linesOf(60, (n) => `${2019 + (n % 3)}-03-05,${n % 4 ? 'Oslo' : 'Bergen'},${n % 2 ? 'Oslo' : 'Bergen'},Z${n % 2},${n}`)}`,
  };

  it.each<[string, Where, object, RegExp]>([
    ['How many went to Bergen?', [['origin', '=', 'Bergen']], { column: 'destination' }, /^30 of 60 .*`destination`/],
    ['How many have origin Bergen?', [['origin', '=', 'Bergen']], { column: 'destination' }, /^15 of 60/],
    ['How many left Bergen?', [['zone', '=', 'Bergen']], { column: 'origin' }, /^15 of 60 .*`origin`/],
    ['How many in 2020?', [['day', '>=', '2020-01-01']], { covers: 'that year alone' }, /^20 of 60/],
    ['How many since 2020?', [['day', '>=', '2020-01-01']], { covers: 'later years too' }, /^40 of 60/],
  ])('is put to the model alone: %s', async (question, where, reply, first) =>
    expect((await tallied(TRIPS, question, choosing(where, 'count', null, reply))).first).toMatch(first),
  );

  it('is dropped where the question has neither its field nor its value', async () => {
    const rows = { 'a.csv': `lat,dir\n${linesOf(60, (n) => `${n},${3 * n}`)}` };
    const where: Where = [
      ['lat', '<', 50],
      ['dir', '=', 180],
    ];
    expect((await tallied(rows, 'How many lie south of lat 50?', choosing(where))).first).toMatch(/^50 of 60/);
  });
});

it('a line without a field is one with another value', async () => {
  const log = linesOf(
    40,
    (n) => `Jul  2 10:00:${10 + n} box ${n === 0 ? 'restarted' : n % 2 ? 'kernel[0]: up' : 'cron[4]: ran'}`,
  );
  const model = choosing([['component', '!=', 'kernel']]);
  expect((await tallied({ 'a.log': log }, 'How many are not from the kernel?', model)).first).toMatch(/^20 of 40/);
});

describe('a count over a log', () => {
  const line = (n: number): string =>
    `2024-03-05 ${n < 10 ? '09' : 14}:00:${10 + n} INFO ${n % 2 ? `sent ${n} parcels from 21${n % 3}.4.0.${n}` : `login user=${n % 4 ? 'ann' : 'root'}`}${n % 8 === 1 ? ' for user unknown' : ''}`;
  const files = { 'a.log': linesOf(40, line) };

  it.each<[string, Where, RegExp]>([
    ['How many "sent N parcels" lines?', [['message', 'contains', 'sent N parcels']], /^20 of 40/],
    ['How many came from addresses that start with 211. today?', [['message', 'contains', '211.']], /^7 of 40/],
    ['How many on March 5 before noon?', [['timestamp', '<', '2024-03-05 12:00:00']], /^10 of 40/],
    ['Combien de « login » ?', [['message', 'contains', 'login']], /^20 of 40 lines contain `login`[^`]*$/],
  ])('takes the question as it is meant: %s', async (question, where, first) =>
    expect((await tallied(files, question, choosing(where))).first).toMatch(first),
  );

  it('shows the model a key, though its word also stands alone', async () => {
    const prompts: string[] = [];
    const model = choosing([['user', '=', 'root']]);
    const { first } = await tallied(files, 'How many logins had user=root?', (prompt) => {
      prompts.push(prompt.messages.at(-1)!.content);
      return model(prompt);
    });
    expect([first, prompts[0]]).toEqual([expect.stringMatching(/^10 of 40/), expect.stringMatching(/^user /m)]);
  });
});
