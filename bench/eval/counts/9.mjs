// Counting questions that a model wrote without seeing the engine.
import { captured, commonest, count, counted, found, grep, mean, numbers, total } from '../count-data.mjs';

const of = (reduce, name, test) => (rows) => reduce(numbers(rows.filter(test), name));
const values = (reduce, name, test) => (rows) => reduce(rows.filter(test).map((row) => row[name]));
const texts = (reduce, pattern) => (lines) => reduce(captured(lines, pattern));
const per = (name, answer) => (rows) =>
  [...new Set(rows.map((row) => row[name]))].map((key) => [key, answer(rows.filter((row) => row[name] === key))]);
const largest = (answer) => (rows) =>
  answer(rows)
    .sort((a, b) => b[1] - a[1])
    .slice(0, 1);
const distinct = (list) => new Set(list).size;
const max = (list) => Math.max(...list);
const min = (list) => Math.min(...list);

export const CASES = {
  'loghub:Android/Android_2k.log': [
    ['How many debug-level (D) lines did the process with PID 1702 write?', grep(/^\S+ \S+ +1702 +\d+ D /)],
  ],
  'loghub:Apache/Apache_2k.log': [
    [
      'Combien de fois « workerEnv.init() ok » apparaît-il le 5 décembre avant midi ?',
      grep(/^\[Mon Dec 05 (?:0\d|1[01]):.*workerEnv\.init\(\) ok/),
    ],
  ],
  'loghub:BGL/BGL_2k.log': [
    [
      'What is the biggest number of floating point alignment exceptions that a single line reports?',
      found(max, /(\d+) floating point alignment exceptions/),
    ],
    [
      'Count the "generating core" messages dated 2005-06-14 through 2005-07-09, both days included.',
      count((line) => {
        const date = line.split(' ')[2];
        return date >= '2005.06.14' && date <= '2005.07.09' && line.includes('generating core');
      }),
    ],
  ],
  'loghub:HDFS/HDFS_2k.log': [
    [
      'Of the "Received block" lines, how many give a size other than 67108864?',
      count((line) => line.includes('Received block') && !/ of size 67108864\b/.test(line)),
    ],
    ['dfs.FSNamesystem 组件在 081111 这一天写了多少行日志？', grep(/^081111 (?:\S+ ){3}dfs\.FSNamesystem:/)],
  ],
  'loghub:HPC/HPC_2k.log': [
    ['How many different nodes were reported as "configured out"?', texts(distinct, /^\d+ (\S+) .* configured out/)],
  ],
  'loghub:Hadoop/Hadoop_2k.log': [
    [
      'In how many "Recalculating schedule" lines is the headroom memory above 0?',
      count((line) => /Recalculating schedule, headroom=<memory:(\d+)/.exec(line)?.[1] > 0),
    ],
    ['Break down the entries logged before 18:07:00 by level.', texts(counted, /^\S+ 18:0[0-6]:\S+ (\w+) /)],
  ],
  'loghub:HealthApp/HealthApp_2k.log': [
    [
      'Lines from Step_ExtSDM between 22:20:00 and 22:59:59 on December 23: how many?',
      grep(/^20171223-22:[2-5]\d:[^|]*\|Step_ExtSDM\|/),
    ],
  ],
  'loghub:Linux/Linux_2k.log': [
    [
      'How many ftpd connections came from addresses that begin with 211. or 218.?',
      grep(/ ftpd\[\d+\]: connection from 21[18]\./),
    ],
    [
      'Wie viele Sitzungen wurden im Juli für den Benutzer cyrus oder news geschlossen?',
      grep(/^Jul .*session closed for user (?:cyrus|news)\b/),
    ],
  ],
  'loghub:Mac/Mac_2k.log': [
    [
      'The scheduler keeps saying "the start time isn\'t for N seconds". How many times is N more than 3600?',
      count((line) => /start time isn't for (\d+) seconds/.exec(line)?.[1] > 3600),
    ],
  ],
  'loghub:OpenSSH/OpenSSH_2k.log': [
    [
      'Ignoring 103.99.0.122, how many "Failed password for invalid user" lines are left?',
      count((line) => line.includes('Failed password for invalid user') && !line.includes(' 103.99.0.122 ')),
    ],
  ],
  'loghub:OpenStack/OpenStack_2k.log': [
    [
      'How many seconds went into deallocating networks, all instances added together?',
      found(total, /Took ([\d.]+) seconds to deallocate network/),
    ],
    ['mean response time in seconds of the DELETE requests', found(mean, /"DELETE .* time: ([\d.]+)/)],
  ],
  'loghub:Proxifier/Proxifier_2k.log': [
    [
      'Add up the bytes sent over the connections that closed on July 27 (07.27).',
      found(total, /^\[07\.27 .* close, (\d+) bytes/),
    ],
  ],
  'loghub:Spark/Spark_2k.log': [
    ['¿En cuántas líneas "Times:" es negativo el valor de boot?', grep(/Times: .*boot = -\d/)],
  ],
  'loghub:Thunderbird/Thunderbird_2k.log': [
    [
      'I need to know how many sweeps (NEW SWEEP) started at 12:08:00 or later.',
      count((line) => line.includes('NEW SWEEP') && line.split(' ')[6] >= '12:08:00'),
    ],
  ],
  'loghub:Zookeeper/Zookeeper_2k.log': [
    [
      'Which client IP shows up most in the "Accepted socket connection" lines? Ignore the port.',
      texts(commonest, /Accepted socket connection from \/([\d.]+):/),
    ],
  ],
  'seaborn:tips.csv': [
    [
      'For parties of 3 or more, sum the total bill for each day.',
      per(
        'day',
        of(total, 'total_bill', (row) => row.size >= 3),
      ),
    ],
  ],
  'seaborn:mpg.csv': [
    [
      "What's the best mpg among the non-US cars of model years 74 to 78 inclusive?",
      of(max, 'mpg', (row) => row.origin !== 'usa' && row.model_year >= 74 && row.model_year <= 78),
    ],
  ],
  'seaborn:planets.csv': [
    [
      'Count the rows with a recorded distance under 50, per detection method.',
      values(counted, 'method', (row) => row.distance !== '' && row.distance < 50),
    ],
  ],
  'seaborn:penguins.csv': [
    [
      'Quanto pesa, in grammi, il maschio più leggero dell’isola Biscoe?',
      of(min, 'body_mass_g', (row) => row.sex === 'MALE' && row.island === 'Biscoe'),
    ],
  ],
  'seaborn:taxis.csv': [
    [
      'How many rides started in Manhattan and ended in Brooklyn or the Bronx?',
      count((row) => row.pickup_borough === 'Manhattan' && ['Brooklyn', 'Bronx'].includes(row.dropoff_borough)),
    ],
    [
      'Total fare (the fare column) of the rides picked up on 2019-03-15 from 18:00 until the end of that day?',
      of(total, 'fare', (row) => row.pickup >= '2019-03-15 18' && row.pickup < '2019-03-16'),
    ],
  ],
  'seaborn:diamonds.csv': [
    [
      'Among diamonds priced above $15,000, which clarity grade is the most frequent?',
      values(commonest, 'clarity', (row) => row.price > 15000),
    ],
  ],
  'seaborn:seaice.csv': [
    [
      'Какова средняя площадь льда (Extent) за сентябрь 2007 года?',
      of(mean, 'Extent', (row) => row.Date.startsWith('2007-09')),
    ],
  ],
  'seaborn:titanic.csv': [
    [
      'How many third-class passengers known to be younger than 18 did not survive?',
      count((row) => row.class === 'Third' && row.age !== '' && row.age < 18 && row.survived === '0'),
    ],
  ],
  'vega:data/sp500-2000.csv': [
    [
      'On how many trading days of 2011 did the index close higher than it opened?',
      count((row) => row.date.startsWith('2011') && +row.close > +row.open),
    ],
  ],
  'vega:data/weather.csv': [
    [
      '2013 年にシアトルで降水量が 10 を超えた日は何日ありましたか？',
      count((row) => row.location === 'Seattle' && row.date.startsWith('2013') && row.precipitation > 10),
    ],
  ],
  'vega:data/disasters.csv': [
    [
      'Leaving out "All natural disasters", which kind of disaster killed the most people in total from 1990 through 1999?',
      largest(
        per(
          'Entity',
          of(total, 'Deaths', (row) => row.Entity !== 'All natural disasters' && row.Year.startsWith('199')),
        ),
      ),
    ],
  ],
  'vega:data/birdstrikes.csv': [
    [
      'At how many different airports was there a strike at dusk or dawn in 2001?',
      values(
        distinct,
        'Airport Name',
        (row) => ['Dusk', 'Dawn'].includes(row['Time of day']) && row['Flight Date'].startsWith('2001'),
      ),
    ],
  ],
  'vega:data/airports.csv': [
    [
      'number of airports in AK with a longitude below -160',
      count((row) => row.state === 'AK' && row.longitude < -160),
    ],
  ],
  'vega:data/flights-10k.json': [
    [
      'Take the flights leaving DFW that cover at least 1,000 miles. What is their average delay?',
      of(mean, 'delay', (row) => row.origin === 'DFW' && row.distance >= 1000),
    ],
    [
      'Which destination received the most flights in the first ten days of March 2001?',
      values(commonest, 'destination', (row) => row.date >= '2001/03/01' && row.date < '2001/03/11'),
    ],
  ],
  'vega:data/movies.json': [
    [
      'How many PG-13 movies released in 2004 grossed over $50 million in the US?',
      count((row) => row['MPAA Rating'] === 'PG-13' && row['Release Date'].endsWith('2004') && row['US Gross'] > 50e6),
    ],
    [
      'Tell me the largest production budget of any movie whose major genre is Western.',
      of(max, 'Production Budget', (row) => row['Major Genre'] === 'Western'),
    ],
  ],
  'vega:data/football.json': [
    [
      'Quantos jogos terminaram 0 a 0 no ano de 2014?',
      count((row) => row.date.startsWith('2014') && row.home_score === 0 && row.away_score === 0),
    ],
  ],
  'vega:data/income.json': [
    [
      'In how many of the rows for the south region is the income group "<10000" with a pct of 0.09 or more?',
      count((row) => row.region === 'south' && row.group === '<10000' && row.pct >= 0.09),
    ],
  ],
};
