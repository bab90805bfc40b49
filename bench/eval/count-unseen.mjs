// Counting questions on other files, which a model wrote without seeing the engine. Never tune on them.
import { captured, commonest, count, counted, grep, mean, none, numbers, total } from './count-data.mjs';

export const UNSEEN = {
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
