import { expect, it } from 'vitest';
import { tallied, writing } from './job.ts';

const SALES = {
  'sales.csv': `Order,Town,Sold on,Price (USD),Paid,Zip,名前
1,Ulm,2023-12-30 09:00,10,yes,89073,茶
2,Ulm,2024-01-05 09:30,20,no,89075,米
3,Bonn,2024-01-05 14:00,30,yes,53111,茶
4,Kiel Nord,2024-02-11 09:10,40,yes,24103,茶
5,Ulm,2024-02-12 18:00,,no,89073,米
`,
};
const ask = async (sql: string, question = '?'): Promise<string> =>
  (await tallied(SALES, question, writing(sql))).first;

it.each<[string, number, string?]>([
  ["town = 'ulm' OR price_usd >= 40", 4],
  ["NOT (town = 'Ulm' OR town = 'Bonn')", 1],
  ["(town = 'Ulm' AND paid = 'no') OR (town = 'Bonn' AND paid = 'yes')", 3],
  ['price_usd NOT BETWEEN 15 AND 35', 2],
  ['25 < price_usd', 2],
  ['price_usd IS NULL', 1],
  ['paid = 1', 3],
  ['paid', 3],
  ['paid IS FALSE', 2],
  ['LOWER(`town`) = "ulm"', 3],
  ["town LIKE '%Nord'", 1],
  ["zip LIKE '890%'", 3],
  ["名前 = '茶'", 3],
  ['_order > 3', 2],
  ['price_usd > _order', 4],
  ['price_usd - _order >= 27', 2],
  ['YEAR(sold_on) = 2024', 4, '2024?'],
  ["strftime('%Y-%m', sold_on) = '2024-02'", 2, 'February 2024?'],
  ['EXTRACT(HOUR FROM sold_on) = 9', 3, '9?'],
  ["sold_on LIKE '2024-01-05%'", 2, '2024-01-05?'],
  ["DATE(sold_on) IN ('2023-12-30', '2024-02-12')", 2, '2023-12-30, 2024-02-12?'],
  ["TIME(sold_on) BETWEEN '09:00:00' AND '09:29:59'", 2, 'From 09:00 to 09:30?'],
])('counts where %s', async (filter, count, question) => {
  expect(await ask(`SELECT COUNT(*) FROM sales WHERE ${filter}; -- so many`, question)).toMatch(
    new RegExp(`^${count} of 5`),
  );
});

it.each([
  ['SELECT town, COUNT(*) AS n FROM sales GROUP BY 1 ORDER BY n LIMIT 1', '`Bonn` 1, `Kiel Nord` 1, `Ulm` 3:'],
  ['SELECT town FROM sales GROUP BY town ORDER BY SUM(price_usd) DESC', '`Kiel Nord` 40,'],
  [
    'SELECT town FROM sales GROUP BY town HAVING COUNT(*) > 1',
    '1 value of `Town` with `rows` > 1, in all 5 rows: `Ulm` 3',
  ],
  ['SELECT YEAR(sold_on), MONTH(sold_on), COUNT(*) FROM sales GROUP BY 1, 2', '`2024-01` 2, `2024-02` 2, `2023-12` 1:'],
  ['SELECT COUNT(*) FROM (SELECT DISTINCT town FROM sales) AS t', '3 is the number of distinct values of `Town`'],
  ['SELECT town FROM sales ORDER BY price_usd DESC LIMIT 1', '40 is the largest `Price (USD)`'],
  ['SELECT * FROM sales WHERE price_usd = (SELECT MIN(price_usd) FROM sales)', '10 is the smallest'],
  ['SELECT AVG(100.0 * price_usd / _order) FROM sales', '10 is the average of `Price (USD) / Order`'],
  ['SELECT SUM(price_usd * 1024) FROM sales', '100 is the sum of `Price (USD)`'],
  ['SELECT COUNT(*), ROUND(AVG(price_usd), 2) FROM sales', '25 is the average'],
  ["SELECT SUM(CASE WHEN town = 'Ulm' THEN price_usd ELSE 0 END) FROM sales", '30 is the sum'],
  ["SELECT COUNT(*) * 100.0 / (SELECT COUNT(*) FROM sales) FROM sales WHERE town = 'Ulm'", '60%: 3 of 5 rows have'],
  [
    "SELECT 100.0 * SUM(CASE WHEN paid = 'no' THEN 1 ELSE 0 END) / COUNT(*) FROM sales WHERE town = 'Ulm'",
    '66.67%: 2 of the 3 rows that have `Town` = `Ulm` also have `Paid` = `no`',
  ],
])('%s', async (sql, start) => {
  expect((await ask(sql)).slice(0, start.length)).toBe(start);
});

it.each([
  'SELECT MAX(price_usd) - MIN(price_usd) FROM sales',
  'SELECT AVG(price_usd * town) FROM sales',
  'SELECT COUNT(*) FROM sales WHERE price_usd / 10 > 2',
  'SELECT COUNT(*) FROM sales WHERE price_usd > (SELECT AVG(price_usd) FROM sales)',
  'SELECT COUNT(*) FROM sales GROUP BY town, paid',
  'SELECT COUNT(*) FROM sales a JOIN sales b ON a.zip = b.zip',
  'SELECT town FROM sales ORDER BY price_usd LIMIT 1 OFFSET 1',
  'SELECT COUNT(*) FROM sales WHERE LENGTH(town) > 3',
  'SELECT COUNT(discount) FROM sales',
  "SELECT town FROM sales GROUP BY town HAVING town = 'Ulm'",
  'SELECT town FROM sales GROUP BY town HAVING COUNT(*) > 1 AND COUNT(*) < 3',
  'SELECT weight FROM sales',
  'DROP TABLE sales',
  'There are five.',
])('gives no figure rather than that of a part of the query: %s', async (sql) => {
  expect(await ask(sql)).toMatch(/^No figure: /);
});
