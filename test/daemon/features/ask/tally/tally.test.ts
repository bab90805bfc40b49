import { describe, expect, it } from 'vitest';
import type { Prompt } from '../../../../../electron/daemon/inference/job-model.ts';
import { choosing, linesOf, tallied, writing, type Where } from './job.ts';

const stamp = (second: number): string => new Date(Date.UTC(2024, 2, 5, 10, 0, second)).toISOString();
// The first line is slow, and so are 102 more.
const took = (index: number): number => (index % 19 === 0 && index < 19 * 103 ? 901 + index : 900 - (index % 800));
const REQUESTS = {
  'app.log': linesOf(2000, (n) => `${stamp(n)} INFO GET /items/${n} ${n % 50 ? 200 : 500} ${took(n)}ms`),
};
const SHOP = {
  'shop.csv':
    'city;item;price;sold\nBonn;tea;1.200,50 €;yes\nBonn;jam;3,25 €;no\nUlm;tea;4,00 €;yes\nUlm;oil;;yes\nUlm;tea;ask us;no\nKiel;oil;10,25 €;yes\n',
};

describe('logs', () => {
  it.each<[string, number]>([
    ['How many took longer than 900 ms?', 900],
    ['Wie viele dauerten länger als 0,9 Sekunden?', 0.9],
    ['有多少请求超过0.9秒？', 900],
  ])('compares a threshold in the unit of the data: %s', async (question, value) => {
    const { first, lead } = await tallied(REQUESTS, question, choosing([['duration', '>', value]]));
    expect(first).toBe('103 of 2,000 lines have `duration` > 900 ms.');
    expect(lead).toContain('105 have `duration` >= 900 ms');
  });

  it.each(['10:20', '10:20:00', '2024-03-05 10:20'])('counts five minutes, given their end as %s', async (end) => {
    const where: Where = [
      ['timestamp', '>=', '10:15'],
      ['timestamp', '<=', end],
    ];
    const { first } = await tallied(REQUESTS, 'How many came between 10:15 and 10:20?', choosing(where));
    expect(first).toBe('300 of 2,000 lines have `timestamp` >= 10:15 and < 10:20.');
  });

  it('goes on past midnight', async () => {
    const files = { 'a.log': linesOf(48, (hour) => `${stamp(hour * 3600)} tick`) };
    const where: Where = [
      ['timestamp', '>=', '22:00'],
      ['timestamp', '<', '06:00'],
    ];
    const { first } = await tallied(files, 'From 22:00 to 06:00?', choosing(where));
    expect(first).toBe('16 of 48 lines have `timestamp` >= 22:00 or < 06:00.');
  });

  it.each(['Which tests failed?', 'Find the failing tests', 'Welche Tests sind fehlgeschlagen?', '哪些测试失败了？'])(
    'lists every line: %s',
    async (question) => {
      const results = linesOf(400, (n) => `${n % 20 ? 'PASS' : 'FAIL'} test/case${n}.test.ts`);
      const files = { 'test.log': `${results}Tests: 20 failed, 380 passed\n` };
      const { first, details, rows } = await tallied(files, question, choosing([['text', 'contains', 'FAIL']]), {
        mode: 'list',
      });
      expect(first).toMatch(/^20 of 401 lines contain `FAIL`/);
      expect(details).toEqual(
        Array.from({ length: 20 }, (_, n) => `test.log:${20 * n + 1}: FAIL test/case${20 * n}.test.ts`),
      );
      expect(rows).toHaveLength(20);
    },
  );

  it('counts a stack trace with its entry, and says so', async () => {
    const trace = `2024-03-05 10:00:01 ERROR no\njava.io.IOException: no\n\tat a.B.c(B.java:1)\n`;
    const files = { 'a.log': `${trace}${stamp(2)} INFO yes\n${trace}` };
    const { first } = await tallied(files, 'How many errors?', choosing([['level', '=', 'ERROR']]));
    expect(first).toBe('2 of 3 entries have `level` = `ERROR`.');
  });

  it('groups, the commonest first', async () => {
    const { first, rows } = await tallied(REQUESTS, 'Requests per status?', choosing([], 'count', 'status'));
    expect(first).toBe('`200` 1,960, `500` 40: lines for each `status` (2 values), in all 2,000 lines.');
    expect(rows).toEqual([
      { status: '200', count: 1960 },
      { status: '500', count: 40 },
    ]);
  });

  it.each(['Which minute was the busiest?', 'Anfragen pro Minute?', '每分钟有多少请求？'])(
    'groups times in the steps of %s',
    async (question) => {
      const { first } = await tallied(REQUESTS, question, choosing([], 'count', 'timestamp'));
      expect(first).toMatch(/^`2024-03-05 10:00` 60, .* `2024-03-05 10:33` 20: lines for each `minute` \(34 values\)/);
    },
  );

  it('does not find an address in a longer one, nor a word in its opposite', async () => {
    const files = { 'a.log': 'valid user 10.0.0.1\ninvalid user 10.0.0.1\nvalid user 10.0.0.12\n' };
    const where: Where = [
      ['text', 'contains', 'valid user'],
      ['text', 'contains', '10.0.0.1'],
    ];
    expect((await tallied(files, 'How many valid user lines have 10.0.0.1?', choosing(where))).first).toMatch(
      /^1 of 3/,
    );
  });

  it('takes another figure when the field was one of other lines', async () => {
    const files = { 'a.log': linesOf(40, (n) => `${stamp(n)} ${n < 10 ? `build took ${n}` : `GET /a time=${n}`}`) };
    const model = writing("SELECT COUNT(*) FROM log WHERE message LIKE '%GET%' AND took > 35", { part: '10' });
    expect((await tallied(files, 'How many GET took over 35?', model)).first).toMatch(/^4 of 40 lines/);
  });
});

describe('tables and objects', () => {
  const orders = Array.from({ length: 600 }, (_, id) => ({
    id,
    date: stamp(id * 86_400).slice(0, 10),
    total: id % 22 === 5 && id < 599 ? 950.5 + id : 950 - id,
    buyer: { land: id % 3 ? 'DE' : 'FR' },
  }));

  it.each([
    ['orders.jsonl', orders.map((order) => JSON.stringify(order)).join('\n'), 6],
    ['orders.json', JSON.stringify(orders, null, 2), 42],
    ['orders.json', JSON.stringify({ page: 1, data: orders }), 1],
  ])('lists the objects of %s', async (name, text, line) => {
    const { first, rows } = await tallied(
      { [name]: text },
      'List all with a total above 950',
      choosing([['total', '>', 950]], 'list'),
    );
    expect(first).toBe('27 of 600 objects have `total` > 950.');
    expect(rows).toHaveLength(27);
    expect(rows[0]).toEqual({ _file: name, _line: line, id: 5, date: '2024-03-10', total: 955.5, 'buyer.land': 'DE' });
  });

  it.each<[string, Where, number]>([
    [
      'From March 10 to March 12, 2024?',
      [
        ['date', '>', '2024-03-10'],
        ['date', '<', '2024-03-12'],
      ],
      3,
    ],
    [
      'From March 10 to March 12, 2024?',
      [
        ['date', '>=', '2024-03-10 00:00'],
        ['date', '<', '2024-03-13'],
      ],
      3,
    ],
    ['In April 2024?', [['date', '=', '2024-04-01']], 30],
    [
      'In April 2024?',
      [
        ['date', '>=', '2024-04-01'],
        ['date', '<', '2024-05-01'],
      ],
      30,
    ],
    [
      'In 2024?',
      [
        ['date', '>=', '2024-01-01'],
        ['date', '<', '2025-01-01'],
      ],
      302,
    ],
    ['Am 5. Juni?', [['date', '=', '2024-06-05']], 2],
    [
      'Am 5. Juni?',
      [
        ['month', '=', 6],
        ['day', '=', 5],
      ],
      2,
    ],
  ])('takes a date as the question gives it: %s %j', async (question, where, count) => {
    const files = { 'orders.jsonl': orders.map((order) => JSON.stringify(order)).join('\n') };
    expect((await tallied(files, question, choosing(where))).first).toMatch(new RegExp(`^${count} [^.]*\\.$`));
  });

  it('adds up decimal commas, and names what it could not read', async () => {
    const { first, lead } = await tallied(SHOP, 'Summe der Preise?', choosing([], 'sum(price)'));
    expect(first).toBe(
      '1,218 € is the sum of `price` in the 4 of 6 rows that have a value for it. 1 value could not be read.',
    );
    expect(lead).toContain(
      'Left out: 1 row with no `price`, and 1 row whose `price` cannot be read or compared, such as `ask us`.',
    );
  });

  it.each<[Where, string, string | null, string]>([
    [[['city', '!=', 'Bonn']], 'count', null, '4 of 6 rows have `city` other than `Bonn`.'],
    [
      [
        ['city', '=', 'Ulm'],
        ['city', '=', 'Kiel'],
      ],
      'count',
      null,
      '4 of 6 rows have `city` = `Ulm` or `Kiel`.',
    ],
    [[['price', '=', null]], 'count', null, '1 of 6 rows have no `price`.'],
    [[['city', '=', 'Kiel']], 'count', 'item', '1 of 6 rows have `city` = `Kiel`. All have `item` = `oil`.'],
    [[], 'unique(item)', null, '3 is the number of distinct values of `item` in all 6 rows.'],
    [
      [],
      'min(price)',
      null,
      '3.25 € is the smallest `price` in the 4 of 6 rows that have a value for it, at shop.csv:3',
    ],
    [[], 'median(price)', null, '7.125 € is the median'],
    [[], 'avg(price)', 'city', '`Bonn` 601.875 €, `Kiel` 10.25 €, `Ulm` 4 €: the average of `price` for each `city`'],
  ])('computes %j %s', async (where, select, group, start) => {
    expect((await tallied(SHOP, '?', choosing(where, select, group))).first).toContain(start);
  });

  it('says how it read a figure or a date that can be read two ways, and gives the other result', async () => {
    const files = { 'a.csv': 'when;amount\n01/02/2024;1.234\n02/03/2024;2.000\n01/04/2024;5\n' };
    const sum = await tallied(files, 'Sum?', choosing([], 'sum(amount)'));
    expect(sum.first).toMatch(/^8\.234 .* this reads \d\.\d{3} with "\." as the decimal mark/);
    expect(sum.lead).toMatch(/with "," as the decimal mark: 3,239 is the sum/);
    const dated = await tallied(files, 'How many in January 2024?', choosing([['_when', '=', '2024-01']]));
    expect(dated.first).toMatch(/^2 of 3 rows have `when` in 2024-01\. .* as month\/day\/year/);
    expect(dated.lead).toContain('as day/month/year: no row passes');
  });

  it('takes the order of a date from the rows that settle it', async () => {
    const files = { 'a.csv': 'when,n\n01/02/2024,1\n25/02/2024,2\n02/01/2024,3\n' };
    const { first } = await tallied(files, 'February 2024?', choosing([['_when', '=', '2024-02']]));
    expect(first).toBe('2 of 3 rows have `when` in 2024-02.');
  });
});

describe('what is not known', () => {
  it('names a figure that is left out, though the name of the file has it too', async () => {
    const files = { 'server_2k.log': linesOf(9, (n) => `10:00:0${n} WARN cannot reach peer ${n % 3}`) };
    const { first } = await tallied(
      files,
      'How often is peer 2 out of reach?',
      choosing([['message', 'contains', 'reach']]),
    );
    expect(first).toMatch(/^9 of 9 .* takes no account of `2`/);
  });

  it('never adds up the ids of processes for an amount that the log lacks', async () => {
    const files = {
      'a.log': linesOf(20, (n) => `Jun 22 13:16:${10 + n} combo ftpd[${900 + n}]: connection from afar`),
    };
    const model = choosing([['message', 'contains', 'connection']], 'sum(received)', null, {
      part: '900',
      topic: 'same',
    });
    expect((await tallied(files, 'How much did the connections download?', model)).first).toMatch(/^No figure/);
  });

  it('adds a category that the filter leaves out, and names the other parts of the question', async () => {
    const { first } = await tallied(SHOP, 'How much tea was sold in Ulm for over 3?', choosing([['item', '=', 'tea']]));
    expect(first).toBe(
      '2 of 6 rows have `item` = `tea` and have `city` = `Ulm`. This takes no account of `3`, `sold` in the question.',
    );
  });

  it.each<[Where, string, string]>([
    [[], 'avg(weight)', 'the records have no field `weight`'],
    [[['organic', '=', 'yes']], 'count', 'the records have no field `organic`'],
    [[['item', '=', 'coffee']], 'count', 'none of the 6 rows have `item` = `coffee`'],
    [[['price', '>', 5000]], 'max(price)', 'no rows have `price` > 5,000'],
  ])('gives no figure, and not 0: %j %s', async (where, select, cause) => {
    const { first } = await tallied(SHOP, 'How much organic coffee?', choosing(where, select));
    expect(first).toContain(`No figure: ${cause}`);
  });

  it('gives 0 where the records were compared, or the words were quoted', async () => {
    const slow = await tallied(REQUESTS, 'Over 9 s?', choosing([['duration', '>', 9]]));
    expect(slow.first).toBe('0 of 2,000 lines have `duration` > 9,000 ms.');
    const quoted = await tallied(REQUESTS, 'How many say "Panic"?', choosing([['text', 'contains', 'Panic']]));
    expect(quoted.first).toBe('0 of 2,000 lines contain `Panic`.');
  });

  it("gives the candidates' counts when there is no model, no time or no usable reply", async () => {
    const question = 'How many took longer than 900 ms?';
    for (const { first, details } of [
      await tallied(REQUESTS, question),
      await tallied(REQUESTS, question, choosing([]), { hasTimeFor: () => false }),
      await tallied(REQUESTS, question, () => Promise.resolve('103')),
    ]) {
      expect(first).toMatch(/^No figure: .*(none was chosen|chose no filter)/);
      expect(details).toContain('103 have `duration` > 900 ms');
    }
  });
});

describe('match', () => {
  it('needs no model', async () => {
    const files = { 'a.ts': '// TODO a, TODO b\nrun();\n', 'b.ts': '// todo\n', 'c.ts': '// TODO\n' };
    const { lead, details } = await tallied(files, '', undefined, { match: 'TODO', mode: 'list' });
    expect(lead.split('\n')).toEqual([
      '2 of 4 lines match /TODO/.',
      'It occurs 3 times in them.',
      'They are in 2 of 3 files.',
      'Other counts: 3 match in any case.',
    ]);
    expect(details).toEqual(['a.ts:1: // TODO a, TODO b', 'c.ts:1: // TODO']);
  });

  it('leaves the model the rest, among the records that match', async () => {
    const { first } = await tallied(REQUESTS, 'How many took over 900 ms?', choosing([['duration', '>', 900]]), {
      match: ' 500 ',
    });
    expect(first).toBe('3 of 2,000 lines match / 500 / and have `duration` > 900 ms.');
  });

  it('groups by what it captures', async () => {
    const { first } = await tallied(REQUESTS, 'Per code?', choosing([], 'count', 'match'), { match: ' (\\d)\\d\\d ' });
    expect(first).toMatch(/^`2` 1,960, `5` 40:/);
  });
});

describe('source files', () => {
  const files = {
    'a.py':
      'import redis\n# TODO x\ndef test_a():\n    pass\ndef test_b():\n    latest = redis.get()\ndef help():\n    pass\n',
    'b.py': '# TODO y\n# a test of mastodon\n',
    'c.py': 'import redis\n',
  };

  it.each<[string, string, string, string]>([
    ['How many TODOs are there?', 'TODOs', 'count', '2 of 11 lines contain `TODO`'],
    ['How many test functions are there?', 'def test', 'count', '2 of 11 lines contain `def test`'],
    ['How many files mention redis?', 'redis', 'unique(file)', '2 is the number of distinct values of `file`'],
  ])('%s', async (question, phrase, select, start) => {
    expect((await tallied(files, question, choosing([['text', 'contains', phrase]], select))).first).toContain(start);
  });
});

describe('meaning', () => {
  const review = (n: number): string =>
    n % 4 ? `I like it more than my other ${n % 20} ones` : `The parcel was ${n % 20} days late again`;
  const files = { 'reviews.csv': `id,review\n${linesOf(60, (n) => `${n},${review(n)}`)}` };
  const question = 'How many reviews complain about delivery?';
  const modelOf = (judged: string[]) => (prompt: Prompt) => {
    const records = [...prompt.messages.at(-1)!.content.matchAll(/^(\d+)\. (.*)$/gm)];
    if (records.length === 0) return choosing([['topic', '=', 'delivery']], 'count', null, { by: 'meaning' })(prompt);
    judged.push(...records.map(([, , text]) => text!));
    return Promise.resolve(
      JSON.stringify(Object.fromEntries(records.map(([, n, text]) => [n, /late/.test(text!) ? 'yes' : 'no']))),
    );
  };

  it('has each distinct record judged once, and adds up', async () => {
    const judged: string[] = [];
    const { first, isPartial } = await tallied(files, question, modelOf(judged));
    expect(first).toBe(`15 of 60 rows were judged by the model to fit \`${question}\`.`);
    expect([judged.length, isPartial]).toEqual([20, false]);
  });

  it.each([
    ['meaning', '15 of 60 rows were judged by the model to fit `How many reviews complain about delivery?`.'],
    ['word', '15 of 60 rows contain `late` (any case, from the start of a word) in `review`.'],
  ])('asks whether a word will do, and goes by %s', async (by, line) => {
    const replies = [choosing([['review', 'contains', 'late']]), () => Promise.resolve(JSON.stringify({ by }))];
    const ask = (prompt: Prompt) => (replies.shift() ?? modelOf([]))(prompt);
    expect((await tallied(files, question, ask, { terms: ['late'] })).first).toBe(line);
  });

  it('gives a lower bound when the time runs out', async () => {
    const judged: string[] = [];
    const { first, isPartial } = await tallied(files, question, modelOf(judged), {
      hasTimeFor: () => judged.length === 0,
    });
    expect(first).toMatch(/^At least 6 of 60 rows .* 36 rows were not judged\.$/);
    expect(isPartial).toBe(true);
  });
});
