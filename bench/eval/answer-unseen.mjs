// Questions like those of answer-cases.mjs, which a model wrote without seeing the engine. Never tune on them.
import { code, log } from './answer-cases.mjs';

const [pytest, pylint, sphinx] = [code('pytest', 'src'), code('pylint', 'pylint'), code('sphinx', 'sphinx')];

export const UNSEEN = [
  [pytest, 'After how many lines is an assertion explanation truncated by default?', /\b(8|eight)\b/i],
  [pytest, 'Which environment variable holds the name of the test that is running?', /PYTEST_CURRENT_TEST/],
  [pylint, 'Wie viele Zeilen darf ein Modul standardmäßig höchstens haben?', /\b1[,. ]?000\b/],
  [pylint, 'What is the default limit on branches in a function?', /\b(12|twelve)\b/i],
  [pylint, 'Which message ID is reported for a dangerous default value of an argument?', /W0102/],
  [sphinx, 'For how many days does intersphinx cache remote inventories by default?', /\b(5|five)\b/i],
  [sphinx, 'imgmath 扩展的默认字号是多少?', /\b12(?!\d)/],
  [log('Windows'), 'Which version of the servicing stack was loaded?', /6\.1\.7601\.23505/],
  [log('Hadoop'), 'On which port did the MapReduce web app start?', /62267/],
  [log('Linux'), 'What clock speed was detected for the processor?', /\b731/],
  [pytest, 'Which Slack channel is notified when a run fails?'],
  [pytest, 'What is the default minimum coverage percentage for a run to pass?'],
  [pytest, 'Which browser are screenshots of failed tests taken with?'],
  [pytest, 'Mit welchem Algorithmus wird der Cache verschlüsselt?'],
  [pylint, 'What is the default maximum number of decorators on a function?'],
  [pylint, 'On which port does the web dashboard listen?'],
  [pylint, 'Which Jira project are new warnings filed in?'],
  [sphinx, 'What is the default text of the watermark on PDF pages?'],
  [sphinx, 'Which Elasticsearch version does the search require?'],
  [sphinx, '默认使用哪个 FTP 服务器发布文档?'],
  [log('OpenSSH'), 'Which file did the user fztu download?'],
  [log('Zookeeper'), 'How long was the longest garbage collection pause?'],
  [log('Windows'), 'Which virus was quarantined?'],
  [log('Apache'), 'Welche PHP-Version ist installiert?'],
  [log('HDFS'), 'What is the serial number of the disk that failed?'],
  [log('Spark'), 'Which Hive table did the job write to?'],
];
