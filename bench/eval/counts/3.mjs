// Counting questions that the engine may be tuned on. A model wrote them.
import { captured, commonest, count, counted, grep, mean, none, numbers, total } from '../count-data.mjs';

export const CASES = {
  'loghub:HPC/HPC_2k.log': [
    ['How many times does "Linkerror event interval expired" show up?', grep(/Linkerror event interval expired/)],
    [
      'How many ambient temperature readings were above 32?',
      count((line) => Number(/ambient=(\d+)/.exec(line)?.[1]) > 32),
    ],
    ['Wie oft wurde der Status "not responding" gemeldet?', grep(/not responding/)],
    ['Count the warnings from gige7.', grep(/ gige7 .*warning/)],
    ['How many kilowatt-hours did the cluster consume?', none],
  ],
  'loghub:Thunderbird/Thunderbird_2k.log': [
    ['Which host wrote the most lines?', (lines) => commonest(lines.map((line) => line.split(' ')[3]))],
    ['How many messages came in at or after 12:05:00 but before 12:10:00?', grep(/^(\S+ ){6}12:0[5-9]:/)],
    [
      'Which time server did ntpd synchronize to most often?',
      (lines) => commonest(captured(lines, /ntpd.*synchronized to ([^,]+),/)),
    ],
    ['root 用户的会话一共打开了多少次？', grep(/session opened for user root/)],
    ['How many of the servers are still under warranty?', none],
  ],
  'loghub:HealthApp/HealthApp_2k.log': [
    ['how many lines did Step_SPUtils log', grep(/\|Step_SPUtils\|/)],
    [
      'What is the highest totalCalories value in the log?',
      (lines) => Math.max(...captured(lines, /totalCalories=(\d+)/).map(Number)),
    ],
    ['Wie viele Einträge gibt es vom 24. Dezember 2017?', grep(/^20171224-/)],
    ['How often did Step_StandReportReceiver get a SCREEN_ON action?', grep(/\|Step_StandReportReceiver\|.*SCREEN_ON/)],
    ['用户的平均血压是多少？', none],
  ],
  'seaborn:mpg.csv': [
    ['Give me the number of cars per origin.', (rows) => counted(rows.map((row) => row.origin))],
    ['How many four-cylinder cars get more than 30 mpg?', count((row) => +row.cylinders === 4 && row.mpg > 30)],
    [
      'Wie viel wiegen die Autos aus Japan im Durchschnitt?',
      (rows) =>
        mean(
          numbers(
            rows.filter((row) => row.origin === 'japan'),
            'weight',
          ),
        ),
    ],
    ['How much horsepower does the most powerful car have?', (rows) => Math.max(...numbers(rows, 'horsepower'))],
    ['How many of these cars have an automatic transmission?', none],
  ],
  'seaborn:healthexp.csv': [
    [
      "Add up Germany's spending for 2010 through 2019.",
      (rows) =>
        total(
          numbers(
            rows.filter((row) => row.Country === 'Germany' && row.Year >= 2010 && row.Year <= 2019),
            'Spending_USD',
          ),
        ),
    ],
    [
      'In how many years did Japan have a life expectancy of 82 or more?',
      count((row) => row.Country === 'Japan' && row.Life_Expectancy >= 82),
    ],
    [
      'What was the mean life expectancy across the countries in 2020?',
      (rows) =>
        mean(
          numbers(
            rows.filter((row) => +row.Year === 2020),
            'Life_Expectancy',
          ),
        ),
    ],
    ['数据里一共有多少个不同的国家？', (rows) => new Set(rows.map((row) => row.Country)).size],
    ['Wie viele Krankenhausbetten hatte Frankreich im Jahr 2015?', none],
  ],
  'vega:data/gapminder.json': [
    [
      'What was the combined population of all listed countries in 2000?',
      (rows) =>
        total(
          numbers(
            rows.filter((row) => row.year === 2000),
            'pop',
          ),
        ),
    ],
    [
      'In 2005, how many countries had a fertility rate below 2?',
      count((row) => row.year === 2005 && row.fertility < 2),
    ],
    ['Which cluster has the most records?', (rows) => commonest(rows.map((row) => row.cluster))],
    ["What's the lowest life expectancy on record here?", (rows) => Math.min(...numbers(rows, 'life_expect'))],
    ['What was the average GDP per capita in 1990?', none],
  ],
};
