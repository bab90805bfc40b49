// Counting questions that the engine may be tuned on. A model wrote them.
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
  of,
  total,
} from '../count-data.mjs';

const column = (rows, name, test = () => true) => rows.filter(test).map((row) => row[name]);

export const CASES = {
  'loghub:Android/Android_2k.log': [
    ['Give me the line count for each log level.', (lines) => counted(captured(lines, /^(?:\S+ +){4}([A-Z]) /))],
    [
      'How many lines tagged PhoneStatusBar were logged at 16:15:00 or later?',
      grep(/^\S+ 16:1[5-9]:\S+ +\d+ +\d+ \w PhoneStatusBar:/),
    ],
  ],
  'loghub:Apache/Apache_2k.log': [
    [
      'Which error state do the mod_jk children report most often?',
      (lines) => commonest(captured(lines, /in error state (\d+)/)),
    ],
    [
      'Combien de lignes de niveau error le 4 décembre entre 06:00:00 et 06:59:59 ?',
      grep(/^\[Sun Dec 04 06:.*?\] \[error\]/),
    ],
  ],
  'loghub:BGL/BGL_2k.log': [
    [
      'Sum up the double-hummer alignment exceptions, using the number that each such line reports.',
      found(total, /(\d+) double-hummer alignment exceptions/),
    ],
    ['how many FATAL lines come from the APP component', grep(/ RAS APP FATAL /)],
  ],
  'loghub:HDFS/HDFS_2k.log': [
    [
      'What is the total size in bytes of the blocks in the addStoredBlock lines?',
      found(total, /addStoredBlock: blockMap updated.* size (\d+)/),
    ],
    ['日期为 081110 的 WARN 日志有多少条？', grep(/^081110 \d+ \d+ WARN /)],
  ],
  'loghub:Hadoop/Hadoop_2k.log': [
    [
      'For how many distinct task attempts is there a "Progress of TaskAttempt" line?',
      (lines) => distinct(captured(lines, /Progress of TaskAttempt (\S+)/)),
    ],
    ['Count the "Address change detected" warnings for port 9000 only.', grep(/Address change detected.*:9000/)],
  ],
  'loghub:HealthApp/HealthApp_2k.log': [
    ['How many TIME_TICK broadcasts were handled on 23 December?', grep(/^20171223-.*TIME_TICK/)],
  ],
  'loghub:Linux/Linux_2k.log': [
    [
      'How many "connection from" lines did ftpd log from June 20 through June 30?',
      grep(/^Jun [23]\d .*ftpd\[\d+\]: connection from/),
    ],
    [
      'Wie viele „authentication failure“-Zeilen betreffen den Benutzer guest?',
      grep(/authentication failure;.* user=guest/),
    ],
  ],
  'loghub:Mac/Mac_2k.log': [
    [
      'I want the number of lines on July 2 that were not written by the kernel process.',
      count((line) => /^Jul {2}2 /.test(line) && !/^(?:\S+ +){4}kernel\[/.test(line)),
    ],
  ],
  'loghub:OpenSSH/OpenSSH_2k.log': [
    [
      'How many "Failed password" lines have a source port above 50000?',
      count((line) => /Failed password .* port (\d+)/.exec(line)?.[1] > 50000),
    ],
    ['Сколько раз с 10:00:00 по 10:59:59 встречается отключение с текстом «Bye Bye»?', grep(/^Dec 10 10:.*Bye Bye/)],
  ],
  'loghub:OpenStack/OpenStack_2k.log': [
    ['Break the HTTP requests down by method.', (lines) => counted(captured(lines, /"([A-Z]+) \S+ HTTP/))],
    ['Slowest spawn of an instance on the hypervisor, in seconds?', found(max, /Took ([\d.]+) seconds to spawn/)],
  ],
  'loghub:Proxifier/Proxifier_2k.log': [
    [
      'How many closed connections had sent more than 10000 bytes?',
      count((line) => /close, (\d+) bytes/.exec(line)?.[1] > 10000),
    ],
    ['¿Cuántos bytes recibió firefox.exe en total?', found(total, /\] firefox\.exe .* sent, (\d+) bytes/)],
  ],
  'loghub:Spark/Spark_2k.log': [
    ['What is the mean of "total" in the PythonRunner Times lines?', found(mean, /Times: total = (\d+)/)],
    [
      'How many different stages appear in the "Running task" lines?',
      (lines) => distinct(captured(lines, /Running task \S+ in stage (\S+)/)),
    ],
  ],
  'loghub:Windows/Windows_2k.log': [
    [
      'Of the cached package applicability lines, how many have CurrentState 112?',
      grep(/cached package applicability.*CurrentState:112\b/),
    ],
  ],
  'loghub:Zookeeper/Zookeeper_2k.log': [
    [
      'Established sessions, counted per negotiated timeout',
      (lines) => counted(captured(lines, /Established session \S+ with negotiated timeout (\d+)/)),
    ],
    [
      '10.10.34.13 からの "Received connection request" は何件ありますか？',
      grep(/Received connection request \/10\.10\.34\.13:/),
    ],
  ],
  'seaborn:dowjones.csv': [
    [
      'How low did the price get between 1930 and 1939, both years included?',
      of(min, 'Price', (row) => row.Date.startsWith('193')),
    ],
  ],
  'seaborn:iris.csv': [
    [
      'mean petal_length by species',
      (rows) =>
        ['setosa', 'versicolor', 'virginica'].map((name) => [
          name,
          of(mean, 'petal_length', (row) => row.species === name)(rows),
        ]),
    ],
    [
      'Quanti fiori non setosa hanno sepal_width di almeno 3?',
      count((row) => row.species !== 'setosa' && row.sepal_width >= 3),
    ],
  ],
  'seaborn:dots.csv': [
    [
      'Peak firing rate among the sacc rows with a negative time?',
      of(max, 'firing_rate', (row) => row.align === 'sacc' && row.time < 0),
    ],
  ],
  'seaborn:taxis.csv': [
    [
      'How much was paid in tolls on rides picked up in Queens?',
      of(total, 'tolls', (row) => row.pickup_borough === 'Queens'),
    ],
    [
      'Where do green cabs drop off most often? I mean the zone.',
      (rows) => commonest(column(rows, 'dropoff_zone', (row) => row.color === 'green')),
    ],
    [
      'Count the credit card rides longer than 5 miles that left no tip.',
      count((row) => row.payment === 'credit card' && row.distance > 5 && +row.tip === 0),
    ],
  ],
  'seaborn:diamonds.csv': [
    [
      'Was kostet ein Diamant der Farbe D mit mehr als 2 Karat im Durchschnitt?',
      of(mean, 'price', (row) => row.color === 'D' && row.carat > 2),
    ],
  ],
  'seaborn:titanic.csv': [
    [
      'Number of survivors in each class, please.',
      (rows) => counted(column(rows, 'class', (row) => row.alive === 'yes')),
    ],
  ],
  'vega:data/birdstrikes.csv': [
    [
      'What did repairs cost altogether for the strikes of 1998?',
      of(total, 'Cost Repair', (row) => row['Flight Date'].startsWith('1998')),
    ],
    [
      'In which phase of flight is large wildlife hit most often?',
      (rows) => commonest(column(rows, 'Phase of flight', (row) => row['Wildlife Size'] === 'Large')),
    ],
    ['속도가 250노트를 초과한 충돌은 몇 건인가요?', count((row) => row['Speed IAS in knots'] > 250)],
  ],
  'vega:data/github.csv': [
    ['Total the count column for March 2015.', of(total, 'count', (row) => row.time.startsWith('2015/03'))],
  ],
  'vega:data/global-temp.csv': [
    ['In how many years after 1940 was temp below zero?', count((row) => row.year > 1940 && row.temp < 0)],
  ],
  'vega:data/us-employment.csv': [
    ['How many months had a nonfarm_change below -500?', count((row) => row.nonfarm_change < -500)],
    [
      'Quelle est la moyenne de la colonne construction en 2011 ?',
      of(mean, 'construction', (row) => row.month.startsWith('2011')),
    ],
  ],
  'vega:data/population_engineers_hurricanes.csv': [
    [
      'How many people live in the states that had at least 20 hurricanes?',
      of(total, 'population', (row) => row.hurricanes >= 20),
    ],
  ],
  'vega:data/seattle-weather-hourly-normals.csv': [
    [
      'From July 15 through August 15, how many hourly rows have a temperature over 22?',
      count((row) => row.date >= '2010-07-15' && row.date < '2010-08-16' && row.temperature > 22),
    ],
  ],
  'vega:data/windvectors.csv': [
    ['strongest wind speed south of latitude 50', of(max, 'speed', (row) => row.latitude < 50)],
  ],
  'vega:data/population.json': [
    ['1950 年年龄在 65 岁及以上的总人口是多少？', of(total, 'people', (row) => row.year === 1950 && row.age >= 65)],
  ],
  'vega:data/jobs.json': [
    [
      'How many different jobs had a count above 100,000 for women in 1960?',
      (rows) => distinct(column(rows, 'job', (row) => row.sex === 'women' && row.year === 1960 && row.count > 100000)),
    ],
  ],
  'vega:data/flights-5k.json': [
    [
      'What was the worst delay on a flight into LAX in February?',
      of(max, 'delay', (row) => row.destination === 'LAX' && row.date.startsWith('2001/02')),
    ],
    [
      'Which origin has the most flights with a delay of over 60 minutes?',
      (rows) => commonest(column(rows, 'origin', (row) => row.delay > 60)),
    ],
  ],
  'vega:data/crimea.json': [
    [
      'Add up the deaths from disease from October 1854 to March 1855 inclusive.',
      of(total, 'disease', (row) => row.date >= '1854-10' && row.date < '1855-04'),
    ],
  ],
  'vega:data/movies.json': [
    [
      'How many Warner Bros. or Universal releases run longer than 140 minutes?',
      count((row) => ['Warner Bros.', 'Universal'].includes(row.Distributor) && row['Running Time min'] > 140),
    ],
  ],
};
