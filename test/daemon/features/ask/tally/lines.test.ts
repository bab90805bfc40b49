import { describe, expect, it } from 'vitest';
import type { Prompt } from '../../../../../electron/daemon/inference/job-model.ts';
import { linesOf, tallied, writing } from './job.ts';

const message = (n: number): string =>
  n % 50 === 7
    ? `loader: Loading shard ${n} took ${n} ms`
    : n % 2
      ? `jobs: Finished job ${n % 9} and sent ${n % 4 === 1 ? 0 : 100 * n} bytes to archive`
      : `queue: ${n % 8 ? 'Queue is idle' : `Deny access from 10.0.0.${n % 16}`}`;
const LOG = { 'a.log': linesOf(200, (n) => `2024-03-05 10:00:${10 + (n % 50)} web${n % 3} INFO ${message(n)}`) };
const counting = (filter: string): string => `SELECT COUNT(*) FROM log WHERE ${filter}`;

describe("the model's phrase", () => {
  it.each([
    ['in another order and form', 'How many jobs finished?', "message LIKE '%jobs finishing%'", 96],
    [
      'with an article that the log leaves out',
      'How many were sent to the archive?',
      "message LIKE '%to the archive%'",
      96,
    ],
    ['in an irregular form', 'How often was access denied?', "message LIKE '%access denied%'", 25],
    [
      'with a figure that stays beside its word',
      'How many finished with 0 bytes?',
      "message LIKE '%finished 0 bytes%'",
      48,
    ],
    ['copied with more than was asked', 'How many jobs finished?', "message LIKE '%Finished job 3 and%'", 96],
    ['beside a copied sample', 'How many jobs finished?', "component = 'queue' AND message LIKE '%Finished%'", 96],
    [
      'beside a word for the lines',
      'How many entries are idle?',
      "message LIKE '%entries%' AND message LIKE '%idle%'",
      75,
    ],
    ['without what the question quotes', 'How many queue lines say "from"?', "message LIKE '%queue%'", 25],
    ['under a made-up column', 'How many lines has web1?', "host = 'web1'", 67],
    ['without a name of the question', 'How many Deny lines has 10.0.0.8?', "message LIKE '%Deny%'", 12],
    ['denied, in several pieces', 'How many are not a queue that is idle?', "message NOT LIKE '%queue%idle%'", 125],
  ])('is found %s', async (_, question, filter, count) => {
    expect((await tallied(LOG, question, writing(counting(filter)))).first).toMatch(new RegExp(`^${count} of 200`));
  });

  it.each([
    ['How often is the Queue not idle?', "message LIKE '%Queue is not idle%'"],
    ['How many shards are idle?', "message LIKE '%shard%' AND message LIKE '%idle%'"],
    ['How many jobs are under warranty?', "message LIKE '%job%' AND timestamp < '2023-01-01'"],
  ])('gives no figure, and not 0: %s', async (question, filter) => {
    expect((await tallied(LOG, question, writing(counting(filter)))).first).toMatch(/^No figure/);
  });
});

it("the messages are shown only once the question's own words have failed", async () => {
  const tables: string[] = [];
  const model = writing([counting("message LIKE '%unbeschäftigt%'"), counting("message LIKE '%Queue is idle%'")]);
  const ask = (prompt: Prompt) => {
    if (prompt.messages.at(-1)!.content.startsWith('Table')) tables.push(prompt.messages.at(-1)!.content);
    return model(prompt);
  };
  expect((await tallied(LOG, 'Wie oft unbeschäftigt?', ask)).first).toMatch(/^75 of 200/);
  expect(tables.map((table) => table.includes('Queue is idle'))).toEqual([false, true]);
});

describe('a value that the lines do not name', () => {
  it('takes the place of a field that only other lines have', async () => {
    const line = (n: number): string => (n < 10 ? `built in ${n} s` : `${n % 2 ? 'GET' : 'PUT'} /a time=${n}`);
    const files = { 'a.log': linesOf(40, (n) => `2024-03-05 10:00:00 ${line(n)}`) };
    const model = writing(counting("method = 'GET' AND duration > 35"), { part: '11' });
    expect((await tallied(files, 'How many GET took over 35 s?', model)).first).toMatch(/^2 of 40 .*after "time"/);
  });

  it('is found where the model points, in every line', async () => {
    const model = writing('SELECT machine, COUNT(*) FROM log GROUP BY machine ORDER BY 2 DESC', { part: 'web1' });
    expect((await tallied(LOG, 'Which machine logs the most?', model)).first).toMatch(
      /^`web0` 67, `web1` 67, `web2` 66: lines for each `word 3 of the line`/,
    );
  });

  it('is the address after the phrase, where a line has two', async () => {
    const line = (n: number): string => `2024-03-05 10:00:00 [10.0.0.${n % 2}] Request from 10.0.1.${Math.min(n, 1)}`;
    const model = writing("SELECT ip, COUNT(*) FROM log WHERE message LIKE '%Request from%' GROUP BY ip");
    expect(
      (await tallied({ 'a.log': linesOf(9, line) }, 'Which address is a Request from most?', model)).first,
    ).toMatch(/^`10.0.1.1` 8, `10.0.1.0` 1/);
  });

  it('is not the figure before a name that only starts with its word', async () => {
    const line = (n: number): string => `2024-03-05 10:00:00 ${n + 100} node-${n % 5} link up at node node-${n % 5}`;
    const model = writing('SELECT COUNT(DISTINCT node) FROM log', { part: 'node-0' });
    expect((await tallied({ 'a.log': linesOf(30, line) }, 'How many nodes?', model)).first).toMatch(/^5 is the number/);
  });

  it('is found by the word beside it', async () => {
    const model = writing("SELECT MAX(byte_total) FROM log WHERE message LIKE '%Finished%'");
    expect((await tallied(LOG, 'The largest finished?', model)).first).toMatch(
      /^19,900 bytes is the largest `figure before "bytes"`/,
    );
  });

  const line = (n: number): string =>
    [
      `Started reading part ${n}`,
      `Started reading part ${n}`,
      `Reading part ${n} took ${10 * n} ms`,
      `GET /a time=${n}`,
      `link ${n % 2 ? 'close' : 'open'}, ${100 * n} bytes sent`,
      `peer closed unexpectedly`,
    ][n % 6]!;
  const MIXED = { 'a.log': linesOf(60, (n) => `[10.${n % 30} 10:00:00] ${line(n)}`) };

  it.each([
    ['in a rarer message, by its unit', "SELECT SUM(reading_time) FROM log WHERE message LIKE '%reading%'"],
    ["where the model took another message's", "SELECT SUM(time) FROM log WHERE message LIKE '%reading%'"],
    ['where the model took the clock', "SELECT SUM(timestamp) FROM log WHERE message LIKE '%reading%'"],
  ])('is found %s', async (_, sql) => {
    expect((await tallied(MIXED, 'How many ms went into reading?', writing(sql))).first).toMatch(
      /^2,900 ms is the sum/,
    );
  });

  it('is never the date of a line that lacks it', async () => {
    const model = writing(counting("volume > 5 AND message LIKE '%unexpectedly%'"), { part: '10.5' });
    expect((await tallied(MIXED, 'How many ended unexpectedly, of a volume over 5?', model)).first).toMatch(
      /^No figure/,
    );
  });

  it('is not any figure of any line', async () => {
    const model = writing('SELECT AVG(pressure) FROM log', { part: '100' });
    expect((await tallied(LOG, 'Average pressure?', model)).first).toBe(
      'No figure: the records have no field `pressure`.',
    );
  });
});

it.each([
  ['How many loading a shard?', counting("level = 'INFO'"), /^4 of 200 lines contain `loading`/],
  ['How often was access denied? Count each Deny.', counting("component = 'queue'"), /^25 of 200 lines/],
  ['The most bytes sent to the archive?', 'SELECT MAX(LENGTH(message)) FROM log', /^19,900 bytes is the largest/],
])('an event that the model passes over is counted all the same: %s', async (question, sql, first) => {
  expect((await tallied(LOG, question, writing(sql))).first).toMatch(first);
});

it('a quotation keeps its colon', async () => {
  const files = { 'a.log': linesOf(10, (n) => `2024-03-05 10:00:00 ${n < 3 ? 'Guard:' : 'guardd'} deny write`) };
  const model = writing(counting("message LIKE '%Guard: deny a write%'"));
  expect((await tallied(files, 'How often did it deny a write? Only "Guard:" lines.', model)).first).toMatch(
    /^3 of 10/,
  );
});

it("a pattern for a field is held to that field's values", async () => {
  const model = writing(counting("ip LIKE '10.0.0.8%'"));
  const files = { 'a.log': `${LOG['a.log']}2024-03-05 10:00:00 web1 INFO queue: From 110.0.0.1 build 10.0.0.8.1\n` };
  expect((await tallied(files, 'How many addresses begin with 10.0.0.8?', model)).first).toMatch(
    /^12 of 201 .* in `ip`/,
  );
});

it.each([
  ['that day alone', 2],
  ['other days too', 26],
])('a time with one end covers %s, if the model says so', async (covers, count) => {
  const hour = (n: number): string => `2024-03-0${5 + Math.floor(n / 24)} ${`${n % 24}`.padStart(2, '0')}:30:00 up`;
  const model = writing(counting("timestamp >= '2024-03-05 22:00:00'"), { covers });
  expect((await tallied({ 'a.log': linesOf(48, hour) }, 'How many on 2024-03-05 from 22:00?', model)).first).toMatch(
    new RegExp(`^${count} of 48`),
  );
});

it('a span that ends on a minute leaves out the second that follows it', async () => {
  const files = {
    'a.log': linesOf(90, (n) => `2024-03-05 10:0${n < 60 ? 0 : 1}:${`${n % 60}`.padStart(2, '0')}.5 up`),
  };
  const model = writing(counting("timestamp BETWEEN '10:00:00' AND '10:01:00'"));
  expect((await tallied(files, 'How many from 10:00:00 to 10:01:00?', model)).first).toMatch(/^60 of 90/);
});

it.each(['OK', 'missing'])('a short or common word is looked for too: %s', async (word) => {
  const files = { 'a.log': linesOf(12, (n) => `2024-03-05 10:00:00 backup job ${n % 3 ? 'late' : word}`) };
  for (const pattern of [word, `backup%job%${word}`]) {
    const model = writing(counting(`message LIKE '%${pattern}%'`));
    expect((await tallied(files, `How often is a backup job ${word}?`, model)).first).toMatch(/^4 of 12/);
  }
});

it("the query need not repeat what the caller's match says", async () => {
  const model = writing('SELECT level, COUNT(*) FROM log GROUP BY level');
  const { lead } = await tallied(LOG, 'Loading shard, by level?', model, { match: 'Loading' });
  expect(lead).toMatch(/^4 of 200 lines match \/Loading\/\. All have `level` = `INFO`/);
});
