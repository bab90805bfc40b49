// Questions that the engine may be tuned on, in the form of answer-cases.mjs. A model wrote them.
import { code, log } from '../answer-cases.mjs';

const [pytest, pylint, sphinx] = [code('pytest', 'src'), code('pylint', 'pylint'), code('sphinx', 'sphinx')];

export const CASES = [
  [pytest, 'Which JUnit XML schema family is emitted if I configure nothing?', /xunit2/],
  [pytest, 'Name of the file in which the cache keeps the tests that failed last time', /lastfailed/],
  [pylint, 'How many local variables can a function have before it is flagged?', /\b(15|fifteen)\b/i],
  [pylint, '¿Cuál es el código del mensaje broad-exception-caught?', /W0718/],
  [pylint, "what's the default for max-nested-blocks", /\b(5|five)\b/i],
  [sphinx, 'After how many seconds does linkcheck time out on a request by default?', /\b30\b/],
  [sphinx, 'graphviz 拡張のデフォルトの出力形式は何ですか？', /png/i],
  [log('OpenStack'), 'How much total memory does the compute node have?', /(?<!\d)64,?172/],
  [log('Hadoop'), 'What is the most memory that a container can be given on this cluster?', /(?<!\d)8,?192|\b8 ?GB/],
  [log('Proxifier'), 'Which proxy does putty.exe go through?', /socks\.cse\.cuhk\.edu\.hk/],
  [pytest, 'Which environment variable holds the Sentry DSN for crash reports?'],
  [pytest, 'What is the default memory limit per test?'],
  [pytest, 'Into how many shards is the suite split by default?'],
  [pytest, 'Quelle image Docker sert à isoler les tests ?'],
  [pytest, 'Which header carries the API key when results are uploaded?'],
  [pylint, 'Which SARIF version does the SARIF reporter write?'],
  [pylint, 'After how many days do cached results expire?'],
  [pylint, 'what is the default cap on the number of lambdas in a module'],
  [pylint, 'Как называется метрика Prometheus для числа предупреждений?'],
  [sphinx, 'What is the largest image file size that the HTML builder accepts?'],
  [sphinx, 'Which port does the live-reload server use?'],
  [sphinx, 'Which config value sets the Algolia index name?'],
  [sphinx, 'Com qual chave GPG os arquivos EPUB são assinados?'],
  [log('OpenStack'), 'Which tenant exceeded its quota?'],
  [log('OpenStack'), 'Which version of libvirt is running?'],
  [log('Android'), 'What is the SSID of the Wi-Fi network that the phone joined?'],
  [log('Mac'), 'Why did the Time Machine backup fail?'],
  [log('Hadoop'), 'Which Kerberos principal did the job log in as?'],
  [log('Proxifier'), 'Für welchen Host war das Zertifikat ungültig?'],
  [log('HealthApp'), "What was the user's resting heart rate?"],
];
