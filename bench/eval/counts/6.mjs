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
  none,
  of,
  total,
} from '../count-data.mjs';

export const CASES = {
  'loghub:Thunderbird/Thunderbird_2k.log': [
    ['How many times did gmetad get no answer from a datasource?', grep(/gmetad.*got not answer from any/)],
    [
      'How many different hosts logged an ntpd "synchronized to" message?',
      (lines) => distinct(captured(lines, /^(?:\S+ ){3}(\S+) .*ntpd.*synchronized to/)),
    ],
    ['Combien de lignes proviennent de l’hôte tbird-sm1 ?', count((line) => line.split(' ')[3] === 'tbird-sm1')],
  ],
  'loghub:HealthApp/HealthApp_2k.log': [
    ['Which component has the most entries?', (lines) => commonest(lines.map((line) => line.split('|')[1]))],
    [
      'Count the onStandStepChanged lines with a value above 3700.',
      count((line) => /onStandStepChanged (\d+)/.exec(line)?.[1] > 3700),
    ],
    ['What is the largest totalAltitude reported?', found(max, /totalAltitude=(\d+)/)],
    ['How many hours of deep sleep were recorded?', none],
  ],
  'loghub:Windows/Windows_2k.log': [
    ['Lines per component (CBS or CSI), please.', (lines) => counted(captured(lines, /^\S+ \S+ \w+ +(\w+) /))],
    [
      'How many sessions did WindowsUpdateAgent initialize on 2016-09-28?',
      grep(/^2016-09-28 .*initialized by client WindowsUpdateAgent/),
    ],
    ['有多少条关于无法识别的 packageExtended 属性的警告？', grep(/Unrecognized packageExtended attribute/)],
  ],
  'loghub:Mac/Mac_2k.log': [
    ['how many lines did corecaptured write', grep(/^(?:\S+ +){4}corecaptured\[/)],
    ['How many entries are there on July 6 before 08:00?', grep(/^Jul {2}6 0[0-7]:/)],
    ['¿Cuántas páginas se imprimieron en total?', none],
  ],
  'loghub:HPC/HPC_2k.log': [
    ['How often did a power supply (psu) fail?', grep(/psu failure/)],
    ["What's the average ambient value over all lines that give one?", found(mean, /ambient=(\d+)/)],
    ['Wie viele Zeilen melden „Fan speeds“?', grep(/Fan speeds/)],
  ],
  'loghub:BGL/BGL_2k.log': [
    ['Add up the numbers in the "generated N core files" messages.', found(total, /generated (\d+) core files/)],
  ],
  'ci:cases/stress/pytest-sklearn-stress-002/raw.log': [
    ['How many packages have a "Setting up" line from apt?', grep(/^\S+ Setting up \S+ \(/)],
  ],
  'ci:cases/v2/stress/cpython-tcl-windows-matrix-v2-001/raw.log': [
    ['What was the highest load avg during the tests?', found(max, /load avg: ([\d.]+)/)],
    [
      'Count the "Found running process" lines that are not about svchost.exe.',
      count((line) => /Found running process/.test(line) && !/svchost\.exe/i.test(line)),
    ],
  ],
  'vega:data/weather.csv': [
    [
      'On how many days did New York get above 30 degrees (temp_max)?',
      count((row) => row.location === 'New York' && row.temp_max > 30),
    ],
    [
      'Total precipitation in New York from 2014-06-01 through 2014-08-31',
      of(
        total,
        'precipitation',
        (row) => row.location === 'New York' && row.date >= '2014-06-01' && row.date <= '2014-08-31',
      ),
    ],
    [
      'Give the mean wind for each location.',
      (rows) => ['Seattle', 'New York'].map((name) => [name, of(mean, 'wind', (row) => row.location === name)(rows)]),
    ],
    ['Какая самая низкая temp_min была в 2015 году?', of(min, 'temp_min', (row) => row.date.startsWith('2015'))],
    ['What was the average humidity in Seattle?', none],
  ],
  'vega:data/la-riots.csv': [
    ['Break the deaths down by race.', (rows) => counted(rows.map((row) => row.race))],
    ['In how many different neighborhoods did someone die?', (rows) => distinct(rows.map((row) => row.neighborhood))],
    ['Quantos homens com mais de 40 anos morreram?', count((row) => row.gender === 'Male' && row.age > 40)],
    ['Which type of death is the most common?', (rows) => commonest(rows.map((row) => row.type))],
  ],
  'vega:data/political-contributions.json': [
    [
      'Sum of total receipts for the REP candidates',
      of(total, 'Total_Receipts', (row) => row.Party_Affiliation === 'REP'),
    ],
    ['List the candidates whose ending cash is more than 1,000', count((row) => row.Ending_Cash > 1000)],
    ['How old are the candidates on average?', none],
  ],
  'vega:data/co2-concentration.csv': [
    ['How many monthly readings have a CO2 value of 400 or more?', count((row) => row.CO2 >= 400)],
    ['1990年の CO2 の平均値はいくつですか？', of(mean, 'CO2', (row) => row.Date.startsWith('1990'))],
  ],
  'vega:data/iowa-electricity.csv': [
    [
      "What's the most that renewables generated in a single year?",
      of(max, 'net_generation', (row) => row.source === 'Renewables'),
    ],
    ['Wie hoch war der durchschnittliche Strompreis?', none],
  ],
  'seaborn:fmri.csv': [
    ['how many unique subjects', (rows) => distinct(rows.map((row) => row.subject))],
    [
      'Leaving out the cue events, how many frontal rows have a negative signal?',
      count((row) => row.event !== 'cue' && row.region === 'frontal' && row.signal < 0),
    ],
  ],
  'seaborn:car_crashes.csv': [
    [
      'Quanti stati hanno un ins_premium compreso tra 800 e 1000?',
      count((row) => row.ins_premium >= 800 && row.ins_premium <= 1000),
    ],
    ['avg insurance losses where total is over 20?', of(mean, 'ins_losses', (row) => row.total > 20)],
  ],
};
