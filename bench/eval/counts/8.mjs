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

export const CASES = {
  'loghub:Android/Android_2k.log': [
    ['Wie viele Zeilen mit dem Tag PhoneStatusBar haben das Level I?', grep(/^(?:\S+ +){4}I PhoneStatusBar:/)],
  ],
  'loghub:Apache/Apache_2k.log': [
    [
      'How many "Found child" messages name a scoreboard slot of 10 or higher?',
      count((line) => /Found child \d+ in scoreboard slot (\d+)/.exec(line)?.[1] >= 10),
    ],
    [
      'How many [error] lines were written on Dec 4 at 17:00:00 or later that day?',
      grep(/^\[Sun Dec 04 (?:1[7-9]|2\d):.*?\] \[error\]/),
    ],
  ],
  'loghub:BGL/BGL_2k.log': [
    [
      'Sum the counts in the "N double-hummer alignment exceptions" lines.',
      found(total, /(\d+) double-hummer alignment exceptions/),
    ],
    ['¿Cuántas líneas FATAL son de noviembre de 2005?', grep(/^\S+ \d+ 2005\.11\.\d\d (?:\S+ ){5}FATAL /)],
  ],
  'loghub:HDFS/HDFS_2k.log': [
    ['What is the smallest block size in an addStoredBlock line?', found(min, /addStoredBlock: .* size (\d+)/)],
    ['Give me the number of lines for each log level.', (lines) => counted(lines.map((line) => line.split(' ')[3]))],
  ],
  'loghub:Hadoop/Hadoop_2k.log': [
    [
      'How many different task attempts reported their progress ("Progress of TaskAttempt")?',
      (lines) => distinct(captured(lines, /Progress of TaskAttempt (\S+)/)),
    ],
    [
      'count "Address change detected" from 18:07:00 up to but not including 18:09:00',
      grep(/^\S+ 18:0[78]:.*Address change detected/),
    ],
  ],
  'loghub:HealthApp/HealthApp_2k.log': [
    [
      'totalCalories が 130000 を超えている行は何行ありますか？',
      count((line) => /totalCalories=(\d+)/.exec(line)?.[1] > 130000),
    ],
  ],
  'loghub:Linux/Linux_2k.log': [
    [
      'How many authentication failures in June were for user=root?',
      grep(/^Jun .*authentication failure;.* user=root\b/),
    ],
    [
      'Among the July authentication failures that name a user, which user is the most common?',
      (lines) => commonest(captured(lines, /^Jul .*authentication failure;.* user=(\S+)/)),
    ],
  ],
  'loghub:OpenSSH/OpenSSH_2k.log': [
    [
      'How many "Received disconnect" lines give a reason other than Bye Bye?',
      count((line) => /Received disconnect/.test(line) && !/Bye Bye/.test(line)),
    ],
    ["What's the highest port number in a Failed password line?", found(max, /Failed password .* port (\d+)/)],
  ],
  'loghub:OpenStack/OpenStack_2k.log': [
    [
      'Quelle est la durée maximale, en secondes, pour « spawn the instance on the hypervisor » ?',
      found(max, /Took ([\d.]+) seconds to spawn the instance/),
    ],
    [
      'I need the number of responses with status 200 whose len is under 1000.',
      count((line) => /status: 200 len: (\d+)/.exec(line)?.[1] < 1000),
    ],
  ],
  'loghub:Proxifier/Proxifier_2k.log': [
    ['How many connections did firefox.exe open through the proxy?', grep(/\] firefox\.exe .* open through proxy/)],
  ],
  'loghub:Spark/Spark_2k.log': [
    ['Average of the total value in the "Times:" lines?', found(mean, /Times: total = (\d+)/)],
  ],
  'loghub:Thunderbird/Thunderbird_2k.log': [
    [
      'Split the ntpd "synchronized to" messages by stratum.',
      (lines) => counted(captured(lines, /synchronized to \S+ stratum (\d+)/)),
    ],
  ],
  'loghub:Zookeeper/Zookeeper_2k.log': [
    ['How often could a channel to server 3 not be opened?', grep(/Cannot open channel to 3 /)],
  ],
  'seaborn:taxis.csv': [
    [
      'How much was paid in tolls altogether on rides picked up in Queens?',
      of(total, 'tolls', (row) => row.pickup_borough === 'Queens'),
    ],
    [
      'Which dropoff zone is the most frequent for green cabs?',
      (rows) => commonest(rows.filter((row) => row.color === 'green').map((row) => row.dropoff_zone)),
    ],
  ],
  'seaborn:iris.csv': [
    [
      'mean petal length per species',
      (rows) =>
        ['setosa', 'versicolor', 'virginica'].map((name) => [
          name,
          of(mean, 'petal_length', (row) => row.species === name)(rows),
        ]),
    ],
  ],
  'seaborn:dowjones.csv': [
    ['What was the highest price before 1930?', of(max, 'Price', (row) => row.Date < '1930')],
    [
      'Сколько месяцев с 1950 по 1959 год включительно цена была выше 400?',
      count((row) => row.Date.startsWith('195') && row.Price > 400),
    ],
  ],
  'seaborn:dots.csv': [
    [
      'Count the rows where align is sacc, choice is T2 and the firing rate is at least 30.',
      count((row) => row.align === 'sacc' && row.choice === 'T2' && row.firing_rate >= 30),
    ],
  ],
  'seaborn:diamonds.csv': [
    [
      'How cheap is the cheapest Ideal cut diamond of at least 1 carat?',
      of(min, 'price', (row) => row.cut === 'Ideal' && row.carat >= 1),
    ],
  ],
  'seaborn:titanic.csv': [
    [
      'Tally the survivors by class (First, Second, Third).',
      (rows) => counted(rows.filter((row) => row.survived === '1').map((row) => row.class)),
    ],
    [
      'Qual foi a tarifa média dos passageiros que embarcaram em Cherbourg?',
      of(mean, 'fare', (row) => row.embark_town === 'Cherbourg'),
    ],
  ],
  'vega:data/birdstrikes.csv': [
    [
      'Total repair cost of the strikes with large wildlife, please.',
      of(total, 'Cost Repair', (row) => row['Wildlife Size'] === 'Large'),
    ],
    [
      'In which phase of flight did the most strikes of 1995 happen?',
      (rows) =>
        commonest(rows.filter((row) => row['Flight Date'].startsWith('1995')).map((row) => row['Phase of flight'])),
    ],
  ],
  'vega:data/global-temp.csv': [
    ['1950 年以后（不含 1950 年）有多少年的 temp 小于 0？', count((row) => row.year > 1950 && row.temp < 0)],
  ],
  'vega:data/us-employment.csv': [
    ['In how many months did nonfarm_change show a loss of more than 500?', count((row) => row.nonfarm_change < -500)],
  ],
  'vega:data/seattle-weather-hourly-normals.csv': [
    [
      'What is the average temperature from July 1 through July 15, both days included?',
      of(mean, 'temperature', (row) => row.date >= '2010-07-01' && row.date < '2010-07-16'),
    ],
  ],
  'vega:data/windvectors.csv': [
    [
      'Wie hoch ist die größte Geschwindigkeit (speed) bei einer latitude über 55?',
      of(max, 'speed', (row) => row.latitude > 55),
    ],
  ],
  'vega:data/population.json': [
    [
      'Add up the people aged 65 or older in the year 2000, both sexes.',
      of(total, 'people', (row) => row.year === 2000 && row.age >= 65),
    ],
  ],
  'vega:data/flights-5k.json': [
    [
      'How many February flights had a negative delay?',
      count((row) => row.date.startsWith('2001/02') && row.delay < 0),
    ],
    [
      'From how many different origins is there a flight to LAS?',
      (rows) => distinct(rows.filter((row) => row.destination === 'LAS').map((row) => row.origin)),
    ],
  ],
  'vega:data/population_engineers_hurricanes.csv': [
    [
      'combined population of the states with 10 or more hurricanes',
      of(total, 'population', (row) => row.hurricanes >= 10),
    ],
  ],
  'vega:data/cars.json': [
    [
      'Among the cars with 6 or 8 cylinders, how many weigh less than 3,500 lbs?',
      count((row) => [6, 8].includes(row.Cylinders) && row.Weight_in_lbs < 3500),
    ],
  ],
};
