// Counting questions that a model wrote without seeing the engine.
import { captured, commonest, count, distinct, found, grep, max, mean, none, of, total } from '../count-data.mjs';

const inLines = (reduce, pattern) => (lines) => reduce(captured(lines, pattern));
const inColumn = (reduce, name, test) => (rows) => reduce(rows.filter(test).map((row) => row[name]));
const above = (limit) => count((value) => value > limit);

export const CASES = {
  'loghub:Apache/Apache_2k.log': [
    ['How many error-level entries did we get on Monday, Dec 5?', grep(/^\[Mon Dec 05 [^\]]+\] \[error\]/)],
  ],
  'loghub:BGL/BGL_2k.log': [['number of entries with severity SEVERE', grep(/^(?:\S+ ){8}SEVERE /)]],
  'loghub:HDFS/HDFS_2k.log': [
    ['How many times was a block added to the invalidSet on November 11?', grep(/^081111 .*is added to invalidSet/)],
    ['Combien de lignes de niveau WARN ont été écrites le 9 novembre 2008 ?', grep(/^081109 \d+ \d+ WARN /)],
  ],
  'loghub:Hadoop/Hadoop_2k.log': [
    ['Which thread wrote the most WARN lines?', inLines(commonest, /^\S+ \S+ WARN \[([^\]]+)\]/)],
    [
      'Between 18:07:00 and 18:08:59, how many times did renewing the lease fail?',
      grep(/^\S+ 18:0[78]:.*Failed to renew lease/),
    ],
  ],
  'loghub:HealthApp/HealthApp_2k.log': [
    ["What's the highest step count that onStandStepChanged reported?", found(max, /\|onStandStepChanged (\d+)/)],
  ],
  'loghub:Linux/Linux_2k.log': [
    ['¿Cuántas veces se abrió una sesión para el usuario cyrus?', grep(/session opened for user cyrus /)],
    ['How many megabytes did the FTP clients download in total?', none],
  ],
  'loghub:OpenSSH/OpenSSH_2k.log': [
    [
      'Which IP address is behind most of the POSSIBLE BREAK-IN ATTEMPT warnings?',
      inLines(commonest, /\[([\d.]+)\] failed - POSSIBLE BREAK-IN ATTEMPT/),
    ],
    [
      'I want to block everyone who tried to log in as admin. From how many different IPs did a password for admin fail?',
      inLines(distinct, /Failed password for (?:invalid user )?admin from (\S+)/),
    ],
  ],
  'loghub:OpenStack/OpenStack_2k.log': [
    [
      'On average, how many seconds does it take to deallocate the network for an instance?',
      found(mean, /Took ([\d.]+) seconds to deallocate network/),
    ],
    ['How many GET requests were slower than 0.35 seconds?', found(above(0.35), /"GET .* time: ([\d.]+)/)],
  ],
  'loghub:Proxifier/Proxifier_2k.log': [
    [
      'Add up the bytes sent over all of the connections that chrome.exe closed.',
      found(total, /\] chrome\.exe .* close, (\d+) bytes/),
    ],
  ],
  'loghub:Spark/Spark_2k.log': [
    ['Wie viele Tasks wurden dem Executor ab 20:11:00 Uhr zugewiesen?', grep(/^\S+ 20:11:.*Got assigned task/)],
    ['How long was the longest garbage collection pause on this executor?', none],
  ],
  'loghub:Thunderbird/Thunderbird_2k.log': [
    [
      'How many distinct hosts synchronized their clock to 10.100.20.250?',
      inLines(distinct, /^(?:\S+ ){3}(\S+) .* ntpd\[\d+\]: synchronized to 10\.100\.20\.250,/),
    ],
  ],
  'loghub:Zookeeper/Zookeeper_2k.log': [
    ['How often could the server not open a channel to peer 2?', grep(/Cannot open channel to 2 /)],
  ],
  'seaborn:taxis.csv': [
    [
      'What did the fares come to altogether for rides dropped off in the Bronx?',
      of(total, 'fare', (row) => row.dropoff_borough === 'Bronx'),
    ],
    [
      'How many trips started from March 11 through March 17, 2019?',
      count((row) => row.pickup >= '2019-03-11' && row.pickup < '2019-03-18'),
    ],
    ['What is the average star rating that passengers gave the green cabs?', none],
  ],
  'seaborn:diamonds.csv': [
    ['Heaviest stone we have for under $2,000: how many carats is it?', of(max, 'carat', (row) => +row.price < 2000)],
    ['净度为 VVS1 的钻石平均价格是多少？', of(mean, 'price', (row) => row.clarity === 'VVS1')],
  ],
  'seaborn:mpg.csv': [
    ['How many European cars weigh more than 3000 lbs?', count((row) => row.origin === 'europe' && +row.weight > 3000)],
  ],
  'seaborn:penguins.csv': [
    [
      'Quelle est la longueur moyenne du bec des manchots de l’île Torgersen ?',
      of(mean, 'bill_length_mm', (row) => row.island === 'Torgersen'),
    ],
  ],
  'seaborn:planets.csv': [
    [
      'In which year were the most planets found by the transit method (just "Transit")?',
      inColumn(commonest, 'year', (row) => row.method === 'Transit'),
    ],
    ['For how many planets is the orbital period missing?', count((row) => row.orbital_period === '')],
  ],
  'seaborn:titanic.csv': [
    [
      'Of the passengers who boarded at Queenstown, how many did not survive?',
      count((row) => row.embark_town === 'Queenstown' && row.survived === '0'),
    ],
  ],
  'vega:data/airports.csv': [
    [
      'How many different cities in Oregon (OR) have an airport?',
      inColumn(distinct, 'city', (row) => row.state === 'OR'),
    ],
    ['How many airports have a runway longer than 3,000 metres?', none],
  ],
  'vega:data/birdstrikes.csv': [
    [
      'Which airport reports the most strikes at night?',
      inColumn(commonest, 'Airport Name', (row) => row['Time of day'] === 'Night'),
    ],
    [
      'total repair cost of the strikes that happened during the landing roll',
      of(total, 'Cost Repair', (row) => row['Phase of flight'] === 'Landing Roll'),
    ],
  ],
  'vega:data/flights-2k.json': [
    ['What was the worst delay on a flight into Phoenix (PHX)?', of(max, 'delay', (row) => row.destination === 'PHX')],
    [
      'How many destinations can you reach from DFW in this data?',
      inColumn(distinct, 'destination', (row) => row.origin === 'DFW'),
    ],
  ],
  'vega:data/movies.json': [
    [
      'Give me the mean IMDB rating of the films Ridley Scott directed.',
      of(mean, 'IMDB Rating', (row) => row.Director === 'Ridley Scott'),
    ],
    [
      'How many movies had a production budget of at least 150 million dollars?',
      count((row) => row['Production Budget'] >= 150e6),
    ],
  ],
  'vega:data/seattle-weather.csv': [
    [
      'An wie vielen Tagen im Jahr 2013 lag die Tiefsttemperatur unter null Grad?',
      count((row) => row.date.startsWith('2013') && +row.temp_min < 0),
    ],
    [
      'How much precipitation fell in total in November 2015?',
      of(total, 'precipitation', (row) => row.date.startsWith('2015-11')),
    ],
  ],
};
