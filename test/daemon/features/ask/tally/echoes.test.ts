import { expect, it } from 'vitest';
import { choosing, linesOf, tallied, type Where } from './job.ts';

const TOWNS = ['Ulm', 'Bonn', 'Kiel', 'Jena', 'Jena'];
const SHOPS = {
  'shops.csv': `name,town,kind\n${linesOf(100, (n) => `${n ? `Shop ${n}${n % 10 ? '' : ' Market'}` : 'Market'},${TOWNS[n % 5]},${n % 2 ? 'Bakery' : 'Dairy'}`)}`,
};
const message = (n: number): string =>
  n % 50 === 7
    ? `Loading shard ${n} took ${n} ms`
    : n % 2
      ? `Finished job ${n % 9} and sent to archive`
      : 'Queue is idle';
const LOG = { 'a.log': linesOf(200, (n) => `2024-03-05 10:00:${10 + (n % 50)} INFO [main] ${message(n)}`) };

it('values that were copied from the list of fields do not narrow the groups', async () => {
  const model = choosing([['town', 'in', ['Ulm', 'Bonn', 'Kiel']]], 'count', 'town', { wants: 'number' });
  expect((await tallied(SHOPS, 'Which town has the most shops?', model)).first).toMatch(/^`Jena` 40, .* all 100 rows/);
});

it('a column is not searched for its own name, and the values that were meant are added', async () => {
  const first = choosing([['town', 'contains', 'town']], 'count', 'town');
  const model = (prompt) =>
    prompt.schema.properties.where.enum
      ? JSON.stringify({ where: prompt.schema.properties.where.enum[0] })
      : first(prompt);
  const answer = await tallied(SHOPS, 'Count each Bakery in the town of Ulm', async (prompt) => model(prompt));
  expect(answer.first).toBe('10 of 100 rows have `town` = `Ulm` and have `kind` = `Bakery`.');
});

it('a name that contains a word need not be that word', async () => {
  const model = choosing([['name', 'contains', 'Market']]);
  expect((await tallied(SHOPS, 'How many have "Market" in their name?', model)).first).toMatch(/^10 of 100/);
});

it('of a run of copied phrases, those that add nothing are dropped', async () => {
  const where: Where = ['Finished job', 'finished', 'Queue is idle'].map((text) => ['text', 'contains', text]);
  expect((await tallied(LOG, 'How many jobs finished?', choosing(where))).first).toMatch(/^96 of 200/);
});

it("a field's sample figure is no condition, and the model chooses again without the field", async () => {
  const model = (prompt) => {
    const [, sample] = /^job: number, such as (\d)/m.exec(prompt.messages.at(-1).content) ?? [];
    return choosing([sample ? ['job', '=', Number(sample)] : ['text', 'contains', 'Finished job']])(prompt);
  };
  expect((await tallied(LOG, 'How many jobs finished?', model)).first).toMatch(/^96 of 200/);
});

it('a phrase is looked for without the article that the log leaves out', async () => {
  const model = choosing([['text', 'contains', 'sent to the archive']]);
  expect((await tallied(LOG, 'How many were sent to the archive?', model)).first).toMatch(/^96 of 200/);
});

it('a phrase keeps its other short words', async () => {
  const model = choosing([['text', 'contains', 'Queue is not idle']]);
  expect((await tallied(LOG, 'How often does it say Queue is not idle?', model)).first).toMatch(/^No figure/);
});

it('a figure with a unit goes to the field of that unit, however rare', async () => {
  const model = choosing([['text', 'contains', 'more than 60 ms']], 'count', null, { where: 'duration > 60' });
  expect((await tallied(LOG, 'How often did a shard take more than 60 ms?', model)).first).toMatch(/^2 of 200/);
});

it('a name that the lines hold is added when the model forgets it', async () => {
  const files = {
    'a.log': linesOf(12, (n) => `2024-03-05 10:00:${10 + n} node${n % 3} ${n % 2 ? 'warning' : 'fine'}`),
  };
  const model = choosing([['text', 'contains', 'warning']], 'count', null, { where: "text = 'node1'" });
  expect((await tallied(files, 'Count each warning from node1', model)).first).toMatch(/^2 of 12 .*`node1`/);
});

it('a column is known by its first word', async () => {
  const { first } = await tallied(
    { 'a.csv': 'Price_USD,n\n2,1\n3,1\n' },
    'Add up the price',
    choosing([], 'sum(price)'),
  );
  expect(first).toMatch(/^5 is the sum of `Price_USD`/);
});
