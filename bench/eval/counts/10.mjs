// Counting questions that a model wrote without seeing the engine.
import {
  captured,
  commonest,
  count,
  counted,
  distinct,
  found,
  grep,
  max,
  mean,
  min,
  none,
  of,
  total,
} from '../count-data.mjs';

const values = (reduce, name, test) => (rows) => reduce(rows.filter(test).map((row) => row[name]));
const texts = (reduce, pattern) => (lines) => reduce(captured(lines, pattern));
const per = (name, answer) => (rows) =>
  [...new Set(rows.map((row) => row[name]))].map((key) => [key, answer(rows.filter((row) => row[name] === key))]);
const largest = (answer) => (rows) =>
  answer(rows)
    .sort((a, b) => b[1] - a[1])
    .slice(0, 1);

export const CASES = {
  'loghub:Android/Android_2k.log': [
    ['How many different tags logged at least one line at level W?', texts(distinct, /^\S+ \S+ +\d+ +\d+ W ([^:]+):/)],
  ],
  'loghub:Apache/Apache_2k.log': [
    ['How often did jk2_init() fail to find a child in the scoreboard?', grep(/Can't find child \d+ in scoreboard/)],
  ],
  'loghub:BGL/BGL_2k.log': [
    ['Which node has the most FATAL entries?', texts(commonest, /^(?:\S+ ){3}(\S+) (?:\S+ ){4}FATAL /)],
  ],
  'loghub:HDFS/HDFS_2k.log': [
    [
      'Wie oft war die Verifikation eines Blocks erfolgreich („Verification succeeded“)?',
      grep(/Verification succeeded/),
    ],
    ['What was the average CPU temperature of the datanodes?', none],
  ],
  'loghub:HPC/HPC_2k.log': [
    ['count the temperature lines from gige devices that say critical', grep(/ gige temperature .* critical/)],
  ],
  'loghub:Hadoop/Hadoop_2k.log': [
    [
      'How many times did the client log "Retrying connect to server" before 18:08:00?',
      grep(/^\S+ 18:0[0-7]:.*Retrying connect to server/),
    ],
  ],
  'loghub:Linux/Linux_2k.log': [
    ['7 月份出现了多少次 "check pass; user unknown"？', grep(/^Jul .*check pass; user unknown/)],
  ],
  'loghub:Mac/Mac_2k.log': [
    ['Give me the number of lines that Safari itself logged, as the process.', grep(/^\w+ +\d+ \S+ \S+ Safari\[\d+\]/)],
  ],
  'loghub:OpenSSH/OpenSSH_2k.log': [
    [
      'How many distinct addresses appear in the "Did not receive identification string" messages?',
      texts(distinct, /Did not receive identification string from (\S+)/),
    ],
    ['How many gigabytes did users upload over SFTP?', none],
  ],
  'loghub:OpenStack/OpenStack_2k.log': [
    [
      'On average, how many seconds does it take to destroy an instance on the hypervisor?',
      found(mean, /Took ([\d.]+) seconds to destroy the instance/),
    ],
    ['POST requests from 00:05:00 up to but not including 00:10:00: how many?', grep(/^\S+ \S+ 00:0[5-9]:.*"POST /)],
  ],
  'loghub:Proxifier/Proxifier_2k.log': [
    [
      'How many connections had received more than 100000 bytes when they closed?',
      count((line) => /sent, (\d+) bytes.* received/.exec(line)?.[1] > 100000),
    ],
  ],
  'loghub:Spark/Spark_2k.log': [
    [
      'Wie viele ms hat das Lesen der Broadcast-Variablen insgesamt gedauert?',
      found(total, /Reading broadcast variable \d+ took (\d+) ms/),
    ],
  ],
  'loghub:Windows/Windows_2k.log': [
    ['How many lines did the CSI component write on 2016-09-29?', grep(/^2016-09-29 \S+ \w+ +CSI /)],
  ],
  'loghub:Zookeeper/Zookeeper_2k.log': [
    ['For August 2015 only, show the number of entries at each level.', texts(counted, /^2015-08-\S+ \S+ - (\w+) /)],
  ],
  'ci:cases/dev/mypy-pandas-001/raw.log': [
    [
      'How many of the [attr-defined] errors are in _arrow_string_mixins.py?',
      grep(/_arrow_string_mixins\.py:.*\[attr-defined\]/),
    ],
  ],
  'ci:cases/v2/stress/numpy-pytest-segfault-argsort-v2-001/raw.log': [
    ['How many build steps compiled a C++ object? Plain C objects do not count.', grep(/Compiling C\+\+ object/)],
  ],
  'ci:cases/dev/jest-nextjs-001/raw.log': [
    [
      'What is the longest time, in seconds, in a "Finished release in" line?',
      found(max, /Finished release in ([\d.]+)s/),
    ],
  ],
  'seaborn:tips.csv': [
    ['How many lunch bills came with a tip of $4 or more?', count((row) => row.time === 'Lunch' && row.tip >= 4)],
  ],
  'seaborn:penguins.csv': [
    [
      'Average bill length of the females, by species',
      per(
        'species',
        of(mean, 'bill_length_mm', (row) => row.sex === 'FEMALE'),
      ),
    ],
  ],
  'seaborn:taxis.csv': [
    [
      'What is the longest distance of a ride that was paid in cash?',
      of(max, 'distance', (row) => row.payment === 'cash'),
    ],
    ['从 JFK Airport 上车的行程一共收了多少小费？', of(total, 'tip', (row) => row.pickup_zone === 'JFK Airport')],
  ],
  'seaborn:diamonds.csv': [
    ['How many rows have a 0 in x, y or z?', count((row) => [row.x, row.y, row.z].some((size) => +size === 0))],
    ['How many of the diamonds were mined in Botswana?', none],
  ],
  'seaborn:titanic.csv': [
    [
      'Wie alt war der älteste Mann, der überlebt hat?',
      of(max, 'age', (row) => row.sex === 'male' && row.survived === '1'),
    ],
  ],
  'seaborn:mpg.csv': [
    [
      'count the cars whose name starts with ford and that weigh over 3000',
      count((row) => row.name.startsWith('ford') && row.weight > 3000),
    ],
  ],
  'seaborn:glue.csv': [
    [
      'What is the lowest score that a Transformer model got on the RTE task?',
      of(min, 'Score', (row) => row.Encoder === 'Transformer' && row.Task === 'RTE'),
    ],
  ],
  'vega:data/seattle-weather.csv': [
    [
      'From 2013-11-01 through 2014-02-28, on how many days did temp_min drop below zero?',
      count((row) => row.date >= '2013-11-01' && row.date <= '2014-02-28' && row.temp_min < 0),
    ],
  ],
  'vega:data/birdstrikes.csv': [
    [
      'Which operator has the highest sum of Cost Total $?',
      largest(per('Aircraft Airline Operator', of(total, 'Cost Total $'))),
    ],
    [
      'Split the strikes in California by wildlife size.',
      values(counted, 'Wildlife Size', (row) => row['Origin State'] === 'California'),
    ],
  ],
  'vega:data/zipcodes.csv': [
    [
      'I need the number of different counties that the zip codes of Ohio (OH) cover.',
      values(distinct, 'county', (row) => row.state === 'OH'),
    ],
  ],
  'vega:data/flights-20k.json': [
    [
      'How many flights from SEA to SFO or LAX had a delay of at least 30 minutes?',
      count((row) => row.origin === 'SEA' && ['SFO', 'LAX'].includes(row.destination) && row.delay >= 30),
    ],
    ['What did a ticket from BOS cost on average?', none],
  ],
  'vega:data/movies.json': [
    [
      'How many comedies (major genre Comedy) have no director listed?',
      count((row) => row['Major Genre'] === 'Comedy' && row.Director === null),
    ],
    [
      'Which major genre has the most movies with a Rotten Tomatoes rating of 90 or higher?',
      values(commonest, 'Major Genre', (row) => row['Rotten Tomatoes Rating'] >= 90),
    ],
  ],
  'vega:data/football.json': [
    [
      'In how many matches played in 2016 did the away team win?',
      count((row) => row.date.startsWith('2016') && row.away_score > row.home_score),
    ],
  ],
  'vega:data/countries.json': [
    [
      '2000 年有多少个国家的预期寿命（life_expect）超过 75 岁？',
      count((row) => row.year === 2000 && row.life_expect > 75),
    ],
  ],
  'vega:data/sp500-2000.csv': [
    [
      'Mean closing price in the first quarter of 2015, please.',
      of(mean, 'close', (row) => row.date >= '2015-01-01' && row.date < '2015-04-01'),
    ],
  ],
};
