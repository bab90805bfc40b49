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
  max,
  mean,
  min,
  none,
  of,
  total,
} from '../count-data.mjs';

const plain = (answer) => (lines) => answer(lines.map(stripVTControlCharacters));

export const CASES = {
  'loghub:Android/Android_2k.log': [
    ['How many lines in this logcat come from PowerManagerService?', grep(/ [A-Z] PowerManagerService:/)],
    ['Count the warnings (level W).', grep(/^\S+ \S+ +\d+ +\d+ W /)],
    ['Which tag logs the most?', (lines) => commonest(captured(lines, /^\S+ \S+ +\d+ +\d+ [A-Z] ([^:]+):/))],
    ['¿Cuántas líneas se registraron entre las 16:14:00 y las 16:15:00?', grep(/^03-17 16:14:/)],
    [
      'How many times did caller 10113 get told it does not hold REAL_GET_TASKS?',
      grep(/caller 10113 does not hold REAL_GET_TASKS/),
    ],
    ['How many megabytes of mobile data were downloaded?', none],
  ],
  'ci:cases/dev/cargo-tokio-001/raw.log': [
    ['How many tests have a PASS line, over both nextest runs?', plain(grep(/^\S+ +PASS \[/))],
    [
      'Count the PASS lines where the test took longer than 1 second.',
      plain(count((line) => /^\S+ +PASS \[ *([\d.]+)s\]/.exec(line)?.[1] > 1)),
    ],
  ],
  'ci:cases/v2/stress/airflow-precommit-tsc-middle-v2-001/raw.log': [
    ['how many hook result lines say Passed', grep(/Passed/)],
  ],
  'ci:cases/v2/stress/rust-compiletest-wasm-exceptions-asm-v2-001/raw.log': [
    ['How many [run-make] tests were ignored?', plain(grep(/ test \[run-make\] .* \.\.\. ignored/))],
  ],
  'loghub:OpenStack/OpenStack_2k.log': [
    [
      'How long did it take to build an instance on average, in seconds?',
      found(mean, /Took ([\d.]+) seconds to build instance/),
    ],
    ['DELETE リクエストは何件ありますか？', grep(/"DELETE /)],
    ['Add up the response sizes (len) of the POST requests.', found(total, /"POST .* len: (\d+)/)],
  ],
  'loghub:Linux/Linux_2k.log': [
    [
      'From how many different IP addresses did ftpd get a connection?',
      (lines) => distinct(captured(lines, /ftpd\[\d+\]: connection from ([\d.]+)/)),
    ],
    ['Сколько раз logrotate завершился аварийно в июле?', grep(/^Jul .*logrotate: ALERT exited abnormally/)],
    ['Sessions opened, grouped by user', (lines) => counted(captured(lines, /session opened for user (\S+)/))],
  ],
  'loghub:Hadoop/Hadoop_2k.log': [
    [
      'What is the largest number of seconds in the "Failed to renew lease" messages?',
      found(max, /Failed to renew lease .* for (\d+) seconds/),
    ],
    [
      'Count ERROR entries from 18:09:00 onwards.',
      count((line) => line.split(' ')[2] === 'ERROR' && line.split(' ')[1] > '18:09:00'),
    ],
  ],
  'loghub:HDFS/HDFS_2k.log': [
    ['How often did a datanode hit an exception while serving a block?', grep(/Got exception while serving/)],
    ['Quelle est la latence moyenne du réseau, en millisecondes ?', none],
  ],
  'vega:data/football.json': [
    [
      'How many Serie A matches had the home team score 4 or more?',
      count((row) => row.division === 'Serie A' && row.home_score >= 4),
    ],
    ['Matches per division, please.', (rows) => counted(rows.map((row) => row.division))],
    [
      'Quanti gol ha segnato in totale la Juventus in casa?',
      of(total, 'home_score', (row) => row.home_team === 'Juventus'),
    ],
    [
      'How many games were played from 2015-03-01 through 2015-04-15?',
      count((row) => row.date >= '2015-03-01' && row.date <= '2015-04-15'),
    ],
    ['How many red cards were given in 2016?', none],
  ],
  'vega:data/sp500-2000.csv': [
    ['What was the lowest close in 2009?', of(min, 'close', (row) => row.date.startsWith('2009'))],
    ['On how many trading days did volume exceed 8 billion?', count((row) => row.volume > 8e9)],
    [
      'Wie hoch war der durchschnittliche Eröffnungskurs im Oktober 2008?',
      of(mean, 'open', (row) => row.date.startsWith('2008-10')),
    ],
    ['What was the average dividend yield in 2010?', none],
  ],
  'vega:data/gapminder-health-income.csv': [
    ['Total population of the south_asia region', of(total, 'population', (row) => row.region === 'south_asia')],
    [
      'Count countries with income under 5000 and health above 70.',
      count((row) => row.income < 5000 && row.health > 70),
    ],
    ['哪个地区的国家最多？', (rows) => commonest(rows.map((row) => row.region))],
  ],
  'vega:data/barley.json': [
    ['How many unique varieties were grown?', (rows) => distinct(rows.map((row) => row.variety))],
    [
      "What's the best yield recorded at Morris in 1932?",
      of(max, 'yield', (row) => row.site === 'Morris' && row.year === 1932),
    ],
    ['Quanto choveu em média em Duluth?', none],
  ],
  'seaborn:glue.csv': [
    [
      'Give the mean score for each encoder type.',
      (rows) => ['Transformer', 'LSTM'].map((name) => [name, of(mean, 'Score', (row) => row.Encoder === name)(rows)]),
    ],
    ['Leaving out the CoLA task, how many scores are below 70?', count((row) => row.Task !== 'CoLA' && row.Score < 70)],
    [
      'How many different models are from 2018?',
      (rows) => distinct(rows.filter((row) => row.Year === '2018').map((row) => row.Model)),
    ],
  ],
  'seaborn:geyser.csv': [
    ['List the eruptions with a waiting time of 90 or more', count((row) => row.waiting >= 90)],
    ['avg duration of the short eruptions?', of(mean, 'duration', (row) => row.kind === 'short')],
  ],
};
