// Questions that the engine may be tuned on, in the form of answer-cases.mjs. A model wrote them.
// Each fact has a fourth element: a pattern for the line that holds the answer.
import { code, log, repo } from '../answer-cases.mjs';

const [pytest, pylint, sphinx] = [code('pytest', 'src'), code('pylint', 'pylint'), code('sphinx', 'sphinx')];
const [hugo, gson, express] = [repo('hugo', '.'), repo('gson', 'gson/src/main'), repo('express', 'lib')];
const [ky, semver] = [repo('ky', 'source'), repo('semver', 'src')];
const rails = (gem) => repo('rails', `${gem}/lib`);

export const CASES = [
  [
    hugo,
    'Which env var overrides the number of workers, which otherwise follows the CPU count?',
    /HUGO_NUMWORKERMULTIPLIER/,
    /Getenv\("HUGO_NUMWORKERMULTIPLIER"\)/,
  ],
  [
    repo('hugo', 'resources'),
    "I'm fingerprinting an asset without naming an algorithm. Which hash do I get?",
    /sha-?256/i,
    /defaultHashAlgo = "sha256"/,
  ],
  [
    repo('hugo', 'tpl'),
    'largest number of elements seq will generate',
    /\b1[,._ ]?000[,._ ]?000\b|\b(1|one) million/i,
    /maxSeqSize = 1000000/,
  ],
  [
    repo('hugo', 'hugolib'),
    'Wie heißt die Sperrdatei, die gleichzeitige Builds verhindert?',
    /\.hugo_build\.lock/,
    /\.hugo_build\.lock/,
  ],
  [
    gson,
    'How deeply can arrays and objects be nested before the reader gives up, by default?',
    /\b255\b/,
    /DEFAULT_NESTING_LIMIT = 255|default nesting limit is/,
  ],
  [
    gson,
    'What does JsonWriter.close() throw if the document is incomplete?',
    /\bIOException/,
    /new IOException\("Incomplete document"\)/,
  ],
  [
    repo('gson', '.'),
    "Which major version does JavaVersion fall back to when it can't parse the version string?",
    /\b(6|six)\b/i,
    /return 6; \/\/ Choose minimum/,
  ],
  [
    rails('activerecord'),
    'Two processes load the same row and both save it, with optimistic locking on. What error does the second one get?',
    /StaleObjectError/,
    /raise ActiveRecord::StaleObjectError|Raises? .*StaleObjectError/,
  ],
  [
    rails('activerecord'),
    'find_each default batch size?',
    /\b1[,._ ]?000\b/,
    /def find_each\(.*batch_size: 1000|size of the batch\. Defaults to 1000/,
  ],
  [
    rails('actionpack'),
    '¿Cuántos bytes puede ocupar una cookie como máximo?',
    /\b4[,. ]?096\b|\b4 ?Ki?B/i,
    /MAX_COOKIE_SIZE = 4096/,
  ],
  [
    repo('rails', '.'),
    'How long do Active Storage service URLs stay valid by default?',
    /\b(5|five)[ .]min|\b300 s/i,
    /service_urls_expire_in, default: 5\.minutes/,
  ],
  [
    express,
    'Which kind of error does res.status(1000) throw?',
    /RangeError/,
    /throw new RangeError\(`Invalid status code|@throws \{RangeError\}/,
  ],
  [express, 'which header does req.xhr look at', /X-Requested-With/i, /this\.get\('X-Requested-With'\)/],
  [
    repo('express', '.'),
    'Quel est le parseur de query string utilisé par défaut ?',
    /\bsimple\b|querystring/,
    /this\.set\('query parser', 'simple'\)/,
  ],
  [
    ky,
    'How long does a request wait before timing out if I pass no options?',
    /\b10[,._ ]?000\b|\b10 ?s/,
    /timeout: options\.timeout \?\? 10_000|@default 10000/,
  ],
  [ky, 'Which function estimates how many bytes a FormData upload has?', /getBodySize/, /export const getBodySize/],
  [
    semver,
    'Is there a cap on how many comma-separated comparators one requirement can have? What is it?',
    /\b32\b/,
    /MAX_COMPARATORS: usize = 32/,
  ],
  [
    semver,
    'Which method compares two versions while ignoring build metadata?',
    /cmp_precedence/,
    /pub fn cmp_precedence/,
  ],
  [
    pytest,
    'Which environment variable lets me add extra command-line options to every run?',
    /PYTEST_ADDOPTS/,
    /environ\.get\("PYTEST_ADDOPTS"|"PYTEST_ADDOPTS", "Extra command/,
  ],
  [
    pytest,
    'approx() 默认的相对容差是多少？',
    /1e-0?6|0\.000001\b/i,
    /DEFAULT_RELATIVE_TOLERANCE.*1e-6|tolerance.*``1e-6``|``1e-6`` \(i\.e\./,
  ],
  [pylint, 'In which file is the duplicate-code checker implemented?', /symilar\.py/, /^class SimilaritiesChecker\(/],
  [pylint, 'too-many-public-methods: default threshold', /\b(20|twenty)\b/i, /"default": 20,/],
  [sphinx, 'At what column does the plain text writer wrap its lines?', /\b70\b/, /^MAXWIDTH = 70/],
  [
    sphinx,
    "I need the helper that gives the relative URL from one page to another. What's it called?",
    /relative_uri/,
    /^def relative_uri\(/,
  ],
  [log('Zookeeper'), 'Which ZooKeeper release is this?', /3\.4\.5/, /zookeeper\.version=3\.4\.5/],
  [log('Zookeeper'), 'tickTime?', /\b2,?000\b/, /tickTime set to 2000/],
  [
    log('Hadoop'),
    'How many bytes of input did the job have?',
    /1,?256,?521,?728/,
    /Input size for job .* = 1256521728/,
  ],
  [log('Hadoop'), 'Which version of the embedded web server was used?', /6\.1\.26/, /jetty-6\.1\.26/],
  [log('Spark'), 'On which host did the executor start?', /mesos-slave-07/, /Starting executor ID 5 on host/],
  [log('Linux'), 'Какая модель процессора установлена в этой машине?', /Pentium III/i, /CPU: Intel Pentium III/],
  [log('Linux'), 'Somebody logged in as root at the console. On which terminal?', /tty2/, /ROOT LOGIN ON tty2/],
  [
    log('Thunderbird'),
    'At what speed did the eth0 link come up?',
    /\b1,?000 ?Mb|\b1 ?Gb/i,
    /eth0: .*Link is Up 1000 Mbps/,
  ],
  [
    log('BGL'),
    'Which executable could not be loaded because it was too large?',
    /taddriver/,
    /taddriver\.32\.exe: program image too big/,
  ],
  [
    log('OpenSSH'),
    'ログインに成功した接続の送信元 IP アドレスは？',
    /119\.137\.62\.142/,
    /Accepted password for fztu from/,
  ],
  [
    log('Windows'),
    'What HRESULT came back when the backup log cab could not be created?',
    /0x80070001|ERROR_INVALID_FUNCTION/,
    /Failed to create backup log cab/,
  ],
  [
    log('HealthApp'),
    'What error message did the bulk save of health data fail with?',
    /ERR_DATA_INSERT/,
    /bulkSaveDetailHiHealthData fail/,
  ],
  [repo('hugo', 'commands'), "Which flag sets the password for the dev server's basic auth?"],
  [gson, 'Which environment variable turns on pretty printing?'],
  [rails('activejob'), 'What is the name of the default dead-letter queue?'],
  [express, 'How many requests per minute does the built-in rate limiter allow?'],
  [ky, 'Nach wie vielen Fehlern öffnet der Circuit Breaker?'],
  [semver, 'Which function checks whether a version has been yanked?'],
  [log('Thunderbird'), 'Which GPU model was detected at boot?'],
  [log('BGL'), 'Which job scheduler queue was drained?'],
];
