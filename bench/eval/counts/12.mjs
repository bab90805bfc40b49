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

const inLines = (reduce, pattern) => (lines) => reduce(captured(lines, pattern));
const inColumn = (reduce, name, test) => (rows) => reduce(rows.filter(test).map((row) => row[name]));
const above = (limit) => count((value) => value > limit);

export const CASES = {
  'loghub:Android/Android_2k.log': [
    [
      'How many lines did PowerManagerService write during the minute 16:15?',
      grep(/^\S+ 16:15:\S+ +\d+ +\d+ \w PowerManagerService:/),
    ],
  ],
  'loghub:Apache/Apache_2k.log': [
    [
      'How many times did a mod_jk child end up in error state 7 or higher?',
      found(above(6), /workerEnv in error state (\d+)/),
    ],
    ['Which browser did most of our visitors use?', none],
  ],
  'loghub:BGL/BGL_2k.log': [
    [
      'On how many different nodes was an instruction cache parity error corrected?',
      inLines(distinct, /^(?:\S+ ){3}(\S+) .*instruction cache parity error corrected/),
    ],
  ],
  'loghub:HDFS/HDFS_2k.log': [
    ['number of blocks allocated for files under /user/root/rand/', grep(/allocateBlock: \/user\/root\/rand\//)],
    ['Quantas linhas "Deleting block" foram registradas em 10 de novembro de 2008?', grep(/^081110 .*Deleting block/)],
  ],
  'loghub:HPC/HPC_2k.log': [
    [
      'How many different nodes detected an available network connection?',
      inLines(distinct, /NIFF: node (\S+) has detected an available/),
    ],
  ],
  'loghub:Hadoop/Hadoop_2k.log': [
    [
      'The job lost touch with the resource manager. How often was ERROR IN CONTACTING RM logged before 18:08?',
      grep(/^\S+ 18:0[0-7]:.*ERROR IN CONTACTING RM/),
    ],
  ],
  'loghub:Linux/Linux_2k.log': [
    ['Wie oft ist die Kerberos-Authentifizierung fehlgeschlagen?', grep(/Kerberos authentication failed/)],
    ['How many FTP connections came in on July 17?', grep(/^Jul 17 .*ftpd\[\d+\]: connection from/)],
  ],
  'loghub:Mac/Mac_2k.log': [
    [
      'How often did the sandbox deny network-outbound to com.apple.Addres on July 3? Only the "Sandbox:" lines, please.',
      grep(/^Jul +3 .*Sandbox: com\.apple\.Addres.* network-outbound/),
    ],
  ],
  'loghub:OpenSSH/OpenSSH_2k.log': [
    [
      'How many different usernames did 187.141.143.180 fail a password for?',
      inLines(distinct, /Failed password for (?:invalid user )?(\S+) from 187\.141\.143\.180 /),
    ],
  ],
  'loghub:OpenStack/OpenStack_2k.log': [
    [
      'How long did the quickest instance build take, in seconds?',
      found(min, /Took ([\d.]+) seconds to build instance/),
    ],
    ['Break down the POST requests by status code.', inLines(counted, /"POST .* status: (\d+)/)],
  ],
  'loghub:Proxifier/Proxifier_2k.log': [
    [
      'What is the most bytes that Dropbox.exe sent over a single connection?',
      found(max, /\] Dropbox\.exe .* close, (\d+) bytes/),
    ],
  ],
  'loghub:Spark/Spark_2k.log': [
    [
      'All told, how many bytes of results did the tasks of stage 29.0 send to the driver?',
      found(total, /in stage 29\.0 .* (\d+) bytes result sent to driver/),
    ],
    ['PythonRunner の Times 行にある finish の平均値はいくつですか？', found(mean, /Times: .*finish = (\d+)/)],
  ],
  'loghub:Thunderbird/Thunderbird_2k.log': [
    ['How many DHCPDISCOVER requests ran into "no free leases"?', grep(/DHCPDISCOVER.*no free leases/)],
  ],
  'loghub:Windows/Windows_2k.log': [['What was the average download speed of the updates, in Mbit/s?', none]],
  'loghub:Zookeeper/Zookeeper_2k.log': [
    [
      'From which address did we get the most "Received connection request" messages? Ignore the port.',
      inLines(commonest, /Received connection request \/([\d.]+)/),
    ],
  ],
  'seaborn:diamonds.csv': [
    [
      "What's the cheapest color D diamond with IF clarity going for?",
      of(min, 'price', (row) => row.color === 'D' && row.clarity === 'IF'),
    ],
  ],
  'seaborn:geyser.csv': [
    ['mean waiting time for the short eruptions', of(mean, 'waiting', (row) => row.kind === 'short')],
  ],
  'seaborn:healthexp.csv': [
    [
      'In how many years did the USA spend more than 5,000 dollars?',
      count((row) => row.Country === 'USA' && +row.Spending_USD > 5000),
    ],
  ],
  'seaborn:seaice.csv': [
    ['How large did the ice extent get at its peak in 1998?', of(max, 'Extent', (row) => row.Date.startsWith('1998'))],
  ],
  'seaborn:taxis.csv': [
    [
      'Where do cash riders get dropped off most often? Give me the zone.',
      inColumn(commonest, 'dropoff_zone', (row) => row.payment === 'cash'),
    ],
    ['How many credit card rides left no tip at all?', count((row) => row.payment === 'credit card' && +row.tip === 0)],
  ],
  'seaborn:tips.csv': [
    [
      '¿Cuánto suman las propinas de las cenas del sábado?',
      of(total, 'tip', (row) => row.day === 'Sat' && row.time === 'Dinner'),
    ],
    ['How many tables ordered a dessert?', none],
  ],
  'seaborn:titanic.csv': [
    [
      'For the passengers travelling alone, give me the head count in each class (First, Second, Third).',
      inColumn(counted, 'class', (row) => row.alone === 'True'),
    ],
  ],
  'vega:data/birdstrikes.csv': [
    [
      'How many different aircraft models had a strike in Texas?',
      inColumn(distinct, 'Aircraft Make Model', (row) => row['Origin State'] === 'Texas'),
    ],
  ],
  'vega:data/cars.json': [
    [
      'Quelle est la puissance moyenne des voitures japonaises à 4 cylindres ?',
      of(mean, 'Horsepower', (row) => row.Origin === 'Japan' && row.Cylinders === 4),
    ],
  ],
  'vega:data/disasters.csv': [
    [
      'How many people did volcanic activity kill from 1950 through 1999?',
      of(total, 'Deaths', (row) => row.Entity === 'Volcanic activity' && +row.Year >= 1950 && +row.Year <= 1999),
    ],
  ],
  'vega:data/flights-5k.json': [
    [
      'How many flights into Atlanta (ATL) in February were early, with a negative delay?',
      count((row) => row.destination === 'ATL' && row.date.startsWith('2001/02') && row.delay < 0),
    ],
    ['Which airline operated the most flights?', none],
  ],
  'vega:data/football.json': [
    [
      'How many goals did Juventus score in its away games?',
      of(total, 'away_score', (row) => row.away_team === 'Juventus'),
    ],
  ],
  'vega:data/gapminder-health-income.csv': [
    ['Сколько стран с населением больше 50 миллионов человек?', count((row) => +row.population > 50e6)],
  ],
  'vega:data/movies.json': [
    [
      'Which distributor has put out the most musicals?',
      inColumn(commonest, 'Distributor', (row) => row['Major Genre'] === 'Musical'),
    ],
    [
      'How many PG-13 films have no Rotten Tomatoes rating?',
      count((row) => row['MPAA Rating'] === 'PG-13' && row['Rotten Tomatoes Rating'] === null),
    ],
  ],
  'vega:data/sp500-2000.csv': [
    [
      'What was the average opening level of the index in the second half of 2003?',
      of(mean, 'open', (row) => row.date >= '2003-07' && row.date < '2004'),
    ],
  ],
  'vega:data/weather.csv': [
    [
      'How cold did it get in New York on the coldest day of 2015? I mean the minimum temperature.',
      of(min, 'temp_min', (row) => row.location === 'New York' && row.date.startsWith('2015')),
    ],
  ],
};
