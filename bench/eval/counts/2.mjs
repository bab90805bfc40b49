// Counting questions that the engine may be tuned on. A model wrote them.
import { captured, commonest, count, counted, grep, mean, none, numbers, total } from '../count-data.mjs';

export const CASES = {
  'loghub:Linux/Linux_2k.log': [
    ['How many authentication failures are there?', grep(/authentication failure/)],
    ['Wie viele Sitzungen wurden geöffnet?', grep(/session opened/)],
    ['Count the entries of July 10.', grep(/^Jul 10/)],
    ['Which rhost appears most often?', (lines) => commonest(captured(lines, /rhost=(\S+)/))],
    ['How many print jobs were cancelled?', none],
  ],
  'loghub:Zookeeper/Zookeeper_2k.log': [
    ['How many warnings were logged?', grep(/ - WARN /)],
    ['每个日志级别各有多少行？', (lines) => counted(captured(lines, / - ([A-Z]+) /))],
    ['How many times was a connection broken?', grep(/Connection broken/)],
    ['Wie viele Einträge gibt es zwischen 19:20 und 19:30 Uhr?', grep(/^\S+ 19:2/)],
  ],
  'loghub:HDFS/HDFS_2k.log': [
    ['有多少行包含 "Deleting block"？', grep(/Deleting block/)],
    ['How many lines do not mention PacketResponder?', count((line) => !/PacketResponder/.test(line))],
    ['How many lines report a size below 10,000,000?', count((line) => Number(/ size (\d+)/.exec(line)?.[1]) < 1e7)],
    ['有多少次数据库死锁？', none],
  ],
  'loghub:Proxifier/Proxifier_2k.log': [
    ['How many lines from chrome.exe report an error?', grep(/chrome\.exe.* error /)],
    [
      'What is the total of bytes sent?',
      (lines) => total(captured(lines, /(\d+) bytes (\([^)]*\) )?sent/).map(Number)),
    ],
  ],
  'seaborn:penguins.csv': [
    ['How many Adelie penguins live on Dream?', count((row) => row.species === 'Adelie' && row.island === 'Dream')],
    ['Wie viele Weibchen wiegen mehr als 4500 g?', count((row) => row.sex === 'FEMALE' && row.body_mass_g > 4500)],
    [
      'Mean flipper length of Gentoo penguins?',
      (rows) =>
        mean(
          numbers(
            rows.filter((row) => row.species === 'Gentoo'),
            'flipper_length_mm',
          ),
        ),
    ],
    ['How many of the penguins have laid eggs?', none],
  ],
  'seaborn:diamonds.csv': [
    ['List the diamonds of 4 carats or more', count((row) => row.carat >= 4)],
    ['最贵的钻石价格是多少？', (rows) => numbers(rows, 'price').reduce((a, b) => Math.max(a, b))],
    ['Welcher Schliff kommt am häufigsten vor?', (rows) => commonest(rows.map((row) => row.cut))],
  ],
  'vega:data/seattle-weather.csv': [
    ['On how many days in 2012 was the weather snow?', count((row) => row.weather === 'snow' && row.date < '2013')],
    ['最高气温超过 30 度的有多少天？', count((row) => row.temp_max > 30)],
    [
      'How much precipitation fell in March 2014?',
      (rows) =>
        total(
          numbers(
            rows.filter((row) => row.date.startsWith('2014-03')),
            'precipitation',
          ),
        ),
    ],
    ['Wie hoch war die durchschnittliche Luftfeuchtigkeit?', none],
  ],
  'vega:data/flights-2k.json': [
    [
      'How many flights out of ORD were delayed by more than 15 minutes?',
      count((row) => row.origin === 'ORD' && row.delay > 15),
    ],
    ['How many distinct destinations are served?', (rows) => new Set(rows.map((row) => row.destination)).size],
    [
      'How many flights have a distance between 500 and 1,000 miles?',
      count((row) => row.distance >= 500 && row.distance <= 1000),
    ],
  ],
  'vega:data/birdstrikes.csv': [
    [
      'How many strikes in Texas happened at night?',
      count((row) => row['Origin State'] === 'Texas' && row['Time of day'] === 'Night'),
    ],
  ],
  'loghub:BGL/BGL_2k.log': [
    ['How many entries have the level FATAL?', grep(/ FATAL /)],
    ['Wie viele Einträge stammen aus dem August 2005?', grep(/^\S+ \d+ 2005\.08\./)],
    ['How often was an instruction cache parity error corrected?', grep(/instruction cache parity error corrected/)],
    ['Break the lines down by severity level.', (lines) => counted(lines.map((line) => line.split(' ')[8]))],
    ['How many emails were sent to the administrators?', none],
  ],
  'loghub:Spark/Spark_2k.log': [
    ['How many tasks finished?', grep(/Finished task/)],
    [
      'How many bytes of results were sent to the driver altogether?',
      (lines) => total(captured(lines, /(\d+) bytes result sent/).map(Number)),
    ],
    [
      'How many times did reading a broadcast variable take more than 20 ms?',
      count((line) => Number(/Reading broadcast variable \d+ took (\d+) ms/.exec(line)?.[1]) > 20),
    ],
    ['有多少行提到 MemoryStore？', grep(/MemoryStore/)],
    ['Wie viele Rechnungen wurden storniert?', none],
  ],
  'loghub:Windows/Windows_2k.log': [
    ['Number of lines logged from 02:00 to 03:00 on September 29', grep(/^2016-09-29 02:/)],
    ['Wie oft konnte ein Paket intern nicht geöffnet werden?', grep(/Failed to internally open package/)],
    ['Which HRESULT code comes up the most?', (lines) => commonest(captured(lines, /HRESULT = (0x[\da-f]+)/))],
    ['Count the lines that do not contain WindowsUpdateAgent.', count((line) => !/WindowsUpdateAgent/.test(line))],
    ['How many USB drives were plugged in?', none],
  ],
  'seaborn:planets.csv': [
    [
      'How many planets were found by the transit method after 2010?',
      count((row) => row.method === 'Transit' && row.year > 2010),
    ],
    ['In welchem Jahr wurden die meisten Planeten entdeckt?', (rows) => commonest(rows.map((row) => row.year))],
    ['How many planets have no mass recorded?', count((row) => row.mass === '')],
    ['What is the longest orbital period?', (rows) => Math.max(...numbers(rows, 'orbital_period'))],
    ['这些行星的平均表面温度是多少？', none],
  ],
  'vega:data/movies.json': [
    [
      'How many R-rated movies have an IMDB rating of at least 8?',
      count((row) => row['MPAA Rating'] === 'R' && row['IMDB Rating'] >= 8),
    ],
    [
      'What did the films directed by Steven Spielberg gross worldwide in total?',
      (rows) =>
        total(
          numbers(
            rows.filter((row) => row.Director === 'Steven Spielberg'),
            'Worldwide Gross',
          ),
        ),
    ],
    [
      'Average IMDB rating of horror movies?',
      (rows) =>
        mean(
          numbers(
            rows.filter((row) => row['Major Genre'] === 'Horror'),
            'IMDB Rating',
          ),
        ),
    ],
    ['制作预算超过 1 亿美元的电影有多少部？', count((row) => row['Production Budget'] > 1e8)],
    ['How many of the movies won an Oscar?', none],
  ],
  'vega:data/airports.csv': [
    ['Which state has the most airports?', (rows) => commonest(rows.map((row) => row.state))],
    ['List the airports in the city of Houston, TX', count((row) => row.city === 'Houston' && row.state === 'TX')],
    ['How many airports lie between latitude 40 and 45?', count((row) => row.latitude >= 40 && row.latitude <= 45)],
    ['How many different countries appear?', (rows) => new Set(rows.map((row) => row.country)).size],
    ['How many airports have "Municipal" in their name?', count((row) => row.name.includes('Municipal'))],
  ],
};
