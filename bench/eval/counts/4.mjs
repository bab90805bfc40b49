// Counting questions that the engine may be tuned on. A model wrote them.
import { stripVTControlCharacters } from 'node:util';
import {
  captured,
  commonest,
  count,
  counted,
  distinct,
  found,
  grep,
  mean,
  none,
  numbers,
  total,
} from '../count-data.mjs';

const all = () => true;
const of =
  (reduce, name, test = all) =>
  (rows) =>
    reduce(numbers(rows.filter(test), name));
const plain = (answer) => (lines) => answer(lines.map(stripVTControlCharacters));
const max = (values) => values.reduce((a, b) => Math.max(a, b));
const min = (values) => values.reduce((a, b) => Math.min(a, b));
/** Each value of `group` with a figure for its rows, the largest first. */
const per = (group, answer) => (rows) =>
  [...new Set(rows.map((row) => row[group]))]
    .map((name) => [name, answer(rows.filter((row) => row[group] === name))])
    .sort((a, b) => b[1] - a[1]);

export const CASES = {
  'loghub:Mac/Mac_2k.log': [
    ['How many Cocoa scripting errors did Microsoft Word log?', grep(/Microsoft Word.*Cocoa scripting error/)],
    [
      'Which process is the noisiest, by number of lines?',
      (lines) => commonest(captured(lines, /^\w+ +\d+ \S+ \S+ ([^[]+)\[/)),
    ],
    ['Count the kernel messages on Jul 4', grep(/^Jul {2}4 \S+ \S+ kernel\[/)],
    [
      'Combien de noms d’hôte différents apparaissent comme source dans ce journal ?',
      (lines) => distinct(lines.map((line) => line.split(/ +/)[3])),
    ],
    ['How many times was network-outbound denied?', grep(/deny(\(1\))? network-outbound/)],
    ['number of entries on July 3 between 10:00 and 14:00', grep(/^Jul {2}3 1[0-3]:/)],
    ['How many kernel panics were caused by the NVIDIA driver?', none],
  ],
  'ci:cases/v2/dev/moby-buildx-bake-v2-001/raw.log': [
    ['How many lines have level=error?', grep(/level=error/)],
    ['How many times did buildkit log "removed snapshot"?', grep(/removed snapshot/)],
  ],
  'ci:cases/v2/dev/pnpm-jest-config-v2-001/raw.log': [
    ['Count the test files that jest marked PASS.', plain(grep(/^\S+ PASS /))],
    [
      'How many PASS suites took more than 60 s?',
      plain(count((line) => /^\S+ PASS .*\(([\d.]+) s\)/.exec(line)?.[1] > 60)),
    ],
    ['How much did this CI run cost in dollars?', none],
  ],
  'ci:cases/dev/pytest-pandas-001/raw.log': [
    ['How many FAILED lines are there for test_rank.py?', plain(grep(/FAILED .*test_rank\.py/))],
  ],
  'ci:cases/dev/mypy-pandas-001/raw.log': [
    ['Сколько строк содержат ошибку [no-untyped-call]?', grep(/\[no-untyped-call\]/)],
  ],
  'ci:cases/v2/dev/pip-pytest-network-github-v2-001/raw.log': [
    ['How many tests PASSED on worker gw2?', grep(/\[gw2\].*PASSED/)],
  ],
  'loghub:OpenSSH/OpenSSH_2k.log': [
    [
      'How many distinct IPs had a failed password?',
      (lines) => distinct(captured(lines, /Failed password.* from ([\d.]+)/)),
    ],
    [
      'Failed passwords for root from 183.62.140.253: how many?',
      grep(/Failed password for root from 183\.62\.140\.253/),
    ],
    [
      'In the "Invalid user" lines, which username is tried most?',
      (lines) => commonest(captured(lines, /Invalid user (\S+)/)),
    ],
  ],
  'loghub:Zookeeper/Zookeeper_2k.log': [
    ['¿Cuántas sesiones expiraron?', grep(/Expiring session/)],
    [
      'How many WARN or ERROR entries are there from 2015-07-30 onwards?',
      count((line) => line >= '2015-07-30' && / - (WARN|ERROR) /.test(line)),
    ],
    ['Which day has the most log entries?', (lines) => commonest(lines.map((line) => line.slice(0, 10)))],
    ['What was the peak heap usage in MB?', none],
  ],
  'loghub:Proxifier/Proxifier_2k.log': [
    ['What is the most bytes received on a single connection?', found(max, /(\d+) bytes (?:\([^)]*\) )?received/)],
    ['How many connections closed with 0 bytes received?', grep(/, 0 bytes received/)],
    ['Dropbox.exe のエラーは何件ありますか？', grep(/Dropbox\.exe.* error /)],
  ],
  'loghub:Spark/Spark_2k.log': [
    [
      'On average, how many ms did it take to read a broadcast variable?',
      found(mean, /Reading broadcast variable \d+ took (\d+) ms/),
    ],
    ['How many partitions were not found and had to be computed?', grep(/not found, computing it/)],
  ],
  'loghub:BGL/BGL_2k.log': [
    [
      'Count FATAL entries, excluding the data TLB error interrupts.',
      count((line) => / FATAL /.test(line) && !/data TLB error interrupt/.test(line)),
    ],
  ],
  'loghub:Apache/Apache_2k.log': [
    ['Wie viele verschiedene Client-IPs kommen vor?', (lines) => distinct(captured(lines, /\[client ([\d.]+)\]/))],
    ['how many times did a mod_jk child end up in error state 7', grep(/error state 7\b/)],
  ],
  'vega:data/stocks.csv': [
    ['What is the highest price AAPL reached?', of(max, 'price', (row) => row.symbol === 'AAPL')],
    ['Average price per symbol', per('symbol', of(mean, 'price'))],
    ['In how many months was AMZN under $20?', count((row) => row.symbol === 'AMZN' && row.price < 20)],
    [
      'Qual foi o preço médio da IBM em 2008?',
      of(mean, 'price', (row) => row.symbol === 'IBM' && row.date.endsWith('2008')),
    ],
    ['What was the total trading volume of MSFT?', none],
  ],
  'vega:data/disasters.csv': [
    [
      'How many people died in earthquakes since 2000, that year included?',
      of(total, 'Deaths', (row) => row.Entity === 'Earthquake' && row.Year >= 2000),
    ],
    [
      'Count the years in which floods killed more than 10k people.',
      count((row) => row.Entity === 'Flood' && row.Deaths > 1e4),
    ],
    ['Quanti valori distinti ha la colonna Entity?', (rows) => distinct(rows.map((row) => row.Entity))],
    [
      'Total deaths from drought in the 1980s',
      of(total, 'Deaths', (row) => row.Entity === 'Drought' && /^198/.test(row.Year)),
    ],
  ],
  'vega:data/zipcodes.csv': [
    ['How many zip codes are in CA or NV?', count((row) => ['CA', 'NV'].includes(row.state))],
    [
      'Which county in TX has the most zip codes?',
      (rows) => commonest(rows.filter((row) => row.state === 'TX').map((row) => row.county)),
    ],
    [
      'How many different states have a city named Springfield?',
      (rows) => distinct(rows.filter((row) => row.city === 'Springfield').map((row) => row.state)),
    ],
    ['How many rows have a zip_code starting with 902?', count((row) => row.zip_code.startsWith('902'))],
    ['What is the total population of the NY zip codes?', none],
  ],
  'vega:data/unemployment-across-industries.json': [
    ['What was the peak unemployment rate in Construction?', of(max, 'rate', (row) => row.series === 'Construction')],
    ['How many records from 2009 have a rate of at least 10?', count((row) => row.year === 2009 && row.rate >= 10)],
    [
      '2005 年制造业（Manufacturing）的平均失业率是多少？',
      of(mean, 'rate', (row) => row.series === 'Manufacturing' && row.year === 2005),
    ],
    ['how many records are in this file?', (rows) => rows.length],
  ],
  'seaborn:flights.csv': [
    ['How many passengers flew in 1955?', of(total, 'passengers', (row) => row.year === '1955')],
    [
      'Which month has the most passengers, summed over all years?',
      (rows) => per('month', of(total, 'passengers'))(rows).slice(0, 1),
    ],
    ['Wie viele Monate hatten weniger als 150 Passagiere?', count((row) => row.passengers < 150)],
  ],
  'seaborn:seaice.csv': [
    ['Minimum extent in 2012?', of(min, 'Extent', (row) => row.Date.startsWith('2012'))],
    [
      'On how many days after 2015-06-30 was the extent below 5?',
      count((row) => row.Date > '2015-06-30' && row.Extent < 5),
    ],
    ['평균 얼음 두께는 얼마인가요?', none],
  ],
  'seaborn:exercise.csv': [
    [
      'Median pulse while running',
      of(
        (values) => mean(values.sort((a, b) => a - b).slice((values.length - 1) >> 1, (values.length >> 1) + 1)),
        'pulse',
        (row) => row.kind === 'running',
      ),
    ],
    [
      'I need to know how many measurements on the low fat diet show a pulse over 100.',
      count((row) => row.diet === 'low fat' && row.pulse > 100),
    ],
    [
      'For the rows with pulse >= 100, give the count by kind.',
      (rows) => counted(rows.filter((row) => row.pulse >= 100).map((row) => row.kind)),
    ],
  ],
  'vega:data/flights-airport.csv': [
    ['Sum the count column for routes into SFO.', of(total, 'count', (row) => row.destination === 'SFO')],
    ['Which origin has the most routes?', (rows) => commonest(rows.map((row) => row.origin))],
    [
      'Combien de lignes ont un count compris entre 1000 et 2000 inclus ?',
      count((row) => row.count >= 1000 && row.count <= 2000),
    ],
  ],
};
