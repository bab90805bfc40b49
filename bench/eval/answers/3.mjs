// Questions that the engine may be tuned on, in the form of answer-cases.mjs. A model wrote them.
import { code, log, repo } from '../answer-cases.mjs';

const [pytest, pylint, sphinx] = [code('pytest', 'src'), code('pylint', 'pylint'), code('sphinx', 'sphinx')];
const [hugo, gson, express] = [repo('hugo', '.'), repo('gson', 'gson/src/main'), repo('express', 'lib')];
const [ky, semver] = [repo('ky', 'source'), repo('semver', 'src')];
const rails = (gem) => repo('rails', `${gem}/lib`);

export const CASES = [
  [
    hugo,
    'Which port does the development server listen on by default?',
    /\b1313\b/,
    /"port", "p", 1313|--port .*default 1313/,
  ],
  [
    repo('hugo', 'deploy'),
    'How many remote files will a deploy delete at most, unless I raise the limit?',
    /\b256\b/,
    /MaxDeletes: +256/,
  ],
  [
    gson,
    "What's the longest number string, in characters, that gets parsed into a BigDecimal?",
    /\b10[,._ ]?000\b/,
    /MAX_NUMBER_STRING_LENGTH = 10_000/,
  ],
  [
    gson,
    'Welche Exception wirft JsonArray.getAsString(), wenn das Array mehr als ein Element hat?',
    /IllegalStateException/,
    /IllegalStateException\("Array must have size 1|IllegalStateException if the array is empty or has more/,
  ],
  [
    rails('actionpack'),
    'Which error is raised when the Client-Ip and X-Forwarded-For headers disagree?',
    /IpSpoofAttackError/,
    /raise IpSpoofAttackError/,
  ],
  [
    rails('activejob'),
    'retry_on: how many attempts by default',
    /\b(5|five)\b/i,
    /def retry_on\(.*attempts: 5|default: 5 attempts/,
  ],
  [
    rails('activerecord'),
    'What is the table called in which the environment name of a database is stored?',
    /ar_internal_metadata/,
    /internal_metadata_table_name.*"ar_internal_metadata"/,
  ],
  [
    express,
    'If I redirect without giving a status, which code is sent?',
    /\b302\b/,
    /var status = 302|defaulting to 302/,
  ],
  [
    express,
    'req.protocol はプロキシを信頼している場合、どのヘッダーを参照しますか？',
    /X-Forwarded-Proto/i,
    /X-Forwarded-Proto/,
  ],
  [
    ky,
    'How much of an error response body is read before giving up on it?',
    /\b10 ?Mi?B|\b10 mega|10 ?[*×x] ?1024 ?[*×x] ?1024|10,?485,?760/i,
    /maxErrorResponseBodySize = 10|10 MiB/,
  ],
  [
    ky,
    'Which function turns a numeric retry option into the full retry settings object?',
    /normalizeRetryOptions/,
    /export const normalizeRetryOptions/,
  ],
  [
    semver,
    'A requirement such as "1.2" has no operator. Which one is assumed?',
    /caret|\^/i,
    /const DEFAULT: Self = Op::Caret/,
  ],
  [
    pytest,
    'Which env var moves the root under which tmp_path directories get created?',
    /PYTEST_DEBUG_TEMPROOT/,
    /environ\.get\("PYTEST_DEBUG_TEMPROOT"\)|"PYTEST_DEBUG_TEMPROOT", "/,
  ],
  [
    pytest,
    'Is there a helper that tells whether we are on a continuous integration system? Name?',
    /running_on_ci/,
    /^def running_on_ci/,
  ],
  [
    pylint,
    '¿Cuántas sentencias puede tener una función como máximo, por defecto?',
    /\b50\b|cincuenta/i,
    /"default": 50,/,
  ],
  [sphinx, 'default depth of the EPUB table of contents', /\b(3|three)\b/i, /'epub_tocdepth', 3/],
  [
    log('Hadoop'),
    'On which port does the job reach the ResourceManager when it first connects?',
    /\b8030\b/,
    /ResourceManager at msra-sa-41\S+:8030/,
  ],
  [
    log('Spark'),
    'Which port did the block transfer service get?',
    /\b40984\b/,
    /NettyBlockTransferService' on port 40984|Server created on 40984/,
  ],
  [log('Zookeeper'), 'Where is Java installed on the server?', /java-7-openjdk-amd64/, /java\.home=/],
  [log('Linux'), 'Quelle est la taille du cache L2 du processeur ?', /\b256 ?K/i, /CPU: L2 cache: 256K/],
  [log('Thunderbird'), 'xinetd version?', /2\.3\.13/, /xinetd Version 2\.3\.13/],
  [log('Android'), 'One of the app processes died. Which one?', /mobileqq:qzone/, /Process \S+ \(pid 12236\) has died/],
  [log('Mac'), 'How long did it take to read the hibernation image?', /\b197\b/, /Hibernate read took 197 ms/],
  [
    log('HDFS'),
    'To which datanode was 10.250.14.38 asked to replicate a block?',
    /10\.251\.122\.38/,
    /to replicate blk_\S+ to datanode/,
  ],
  [repo('hugo', 'deploy'), 'How many earlier releases are kept for rollback?'],
  [repo('hugo', 'resources'), 'Which codec are videos transcoded to by default?'],
  [gson, 'What is the default maximum number of elements in a JSON array?'],
  [gson, 'Under which logger name are unknown fields reported?'],
  [rails('actioncable'), 'How many channels may one connection subscribe to by default?'],
  [rails('activestorage'), 'Quel antivirus analyse les fichiers téléversés ?'],
  [express, 'Above what size are responses gzipped?'],
  [express, 'default WebSocket ping interval'],
  [ky, 'Which environment variable sets the HTTP proxy?'],
  [ky, '连接池默认最多保持多少个连接？'],
  [semver, 'Which function bumps a version to the next minor release?'],
  [pytest, 'Which flag sets the seed for shuffling the order of tests?'],
  [pylint, "What's the default limit on the number of imports in a module?"],
  [sphinx, 'Which template does the DOCX builder use by default?'],
  [log('Zookeeper'), 'What maximum heap size was the JVM started with?'],
  [log('Mac'), 'Which printer was the document sent to?'],
  [log('Linux'), 'Wie groß ist die Swap-Partition?'],
  [log('Apache'), 'Which browser did the client with the forbidden directory request use?'],
  [log('HPC'), 'Which firmware version do the switch modules run?'],
  [log('Spark'), 'Which Scala version is the executor running?'],
];
