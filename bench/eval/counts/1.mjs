// Counting questions that the engine may be tuned on. A model wrote them.
import { captured, commonest, count, counted, grep, mean, none, numbers, total } from '../count-data.mjs';

const took = (line) => Number(/ time: ([\d.]+)/.exec(line)?.[1]);

export const CASES = {
  'loghub:Apache/Apache_2k.log': [
    ['How many errors are in the log?', grep(/\[error\]/)],
    ['Wie viele Zeilen enthalten "Directory index forbidden"?', grep(/Directory index forbidden/)],
    ['How many entries were logged on December 5?', grep(/^\[Mon Dec 05/)],
    ['How many TLS handshakes timed out?', none],
  ],
  'loghub:OpenSSH/OpenSSH_2k.log': [
    ['How many failed password attempts were there?', grep(/Failed password/)],
    [
      'Which IP address has the most failed passwords?',
      (lines) => commonest(captured(lines, /Failed password.* from ([\d.]+)/)),
    ],
    ['Count the lines between 09:00 and 09:30.', grep(/^Dec 10 09:[0-2]/)],
    ['有多少行提到 173.234.31.186？', grep(/173\.234\.31\.186/)],
    ['Wie oft wurde ein möglicher Einbruchsversuch gemeldet?', grep(/POSSIBLE BREAK-IN/)],
  ],
  'loghub:OpenStack/OpenStack_2k.log': [
    ['How many requests returned 404?', grep(/status: 404/)],
    ['How many GET requests took longer than 0.3 seconds?', count((line) => /"GET /.test(line) && took(line) > 0.3)],
    ['Number of requests per status', (lines) => counted(captured(lines, /status: (\d+)/))],
    ['最慢的请求用了多长时间？', (lines) => Math.max(...lines.map(took).filter(Boolean))],
  ],
  'loghub:Hadoop/Hadoop_2k.log': [
    ['How many lines are not INFO?', count((line) => line.split(' ')[2] !== 'INFO')],
    ['How often did renewing the lease fail?', grep(/Failed to renew lease/)],
    ['18:06 到 18:08 之间有多少条警告？', grep(/^\S+ 18:0[67]\S+ WARN/)],
    ['Wie viele Benutzer haben ihr Passwort geändert?', none],
  ],
  'seaborn:titanic.csv': [
    ['How many women over 30 survived?', count((row) => row.sex === 'female' && row.age > 30 && row.survived === '1')],
    ['Wie viele Passagiere der ersten Klasse gab es?', count((row) => row.pclass === '1')],
    ['For how many passengers is the age missing?', count((row) => row.age === '')],
    ['How many passengers were left-handed?', none],
  ],
  'seaborn:tips.csv': [
    [
      'What is the average tip of smokers?',
      (rows) =>
        mean(
          numbers(
            rows.filter((row) => row.smoker === 'Yes'),
            'tip',
          ),
        ),
    ],
    ['Wie viele Rechnungen lagen über 30,50 $?', count((row) => row.total_bill > 30.5)],
    [
      '星期六的小费总额是多少？',
      (rows) =>
        total(
          numbers(
            rows.filter((row) => row.day === 'Sat'),
            'tip',
          ),
        ),
    ],
  ],
  'seaborn:taxis.csv': [
    ['List the rides with a total of at least $100', count((row) => row.total >= 100)],
    [
      'How many different pickup zones are there?',
      (rows) => new Set(rows.map((row) => row.pickup_zone).filter(Boolean)).size,
    ],
    [
      'How many cash rides were picked up from March 10 to March 12, 2019?',
      count((row) => row.payment === 'cash' && /^2019-03-1[012]/.test(row.pickup)),
    ],
    ["What is the drivers' average age?", none],
  ],
  'vega:data/cars.json': [
    ['How many cars are not from the USA?', count((car) => car.Origin !== 'USA')],
    [
      'What does the lightest Japanese car weigh?',
      (cars) =>
        Math.min(
          ...numbers(
            cars.filter((car) => car.Origin === 'Japan'),
            'Weight_in_lbs',
          ),
        ),
    ],
  ],
};
