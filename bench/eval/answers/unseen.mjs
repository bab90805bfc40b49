// Questions that a model wrote without seeing the engine. Never tune on them.
import { code, log, repo } from '../answer-cases.mjs';

const [pytest, pylint, sphinx] = [code('pytest', 'src'), code('pylint', 'pylint'), code('sphinx', 'sphinx')];
const [hugo, gson, express] = [repo('hugo', '.'), repo('gson', 'gson/src/main'), repo('express', 'lib')];
const [ky, semver] = [repo('ky', 'source'), repo('semver', 'src')];
const rails = (gem) => repo('rails', `${gem}/lib`);

export const CASES = [
  [
    hugo,
    'Which colour scheme do highlighted code blocks get if I set none?',
    /monokai/i,
    /Style: +"monokai"|[Dd]efault is `monokai`|style: monokai/,
  ],
  [repo('hugo', 'related'), 'default threshold for a page to count as related', /\b80\b/, /Threshold: 80/],
  [gson, 'How many characters does the buffer of JsonReader hold?', /\b1[,. ]?024\b/, /BUFFER_SIZE = 1024/],
  [
    rails('actionmailbox'),
    'How long are processed inbound emails kept before they are destroyed?',
    /\b(30|thirty)[ .]days/i,
    /incinerate_after.*30\.days/,
  ],
  [
    rails('activemodel'),
    'Wie viele Bytes darf ein Passwort bei has_secure_password höchstens haben?',
    /\b72\b/,
    /MAX_PASSWORD_LENGTH_ALLOWED = 72|72 bytes/,
  ],
  [
    rails('activerecord'),
    'I asked has_secure_token for a 10-character token. Which error will I get?',
    /MinimumLengthError/,
    /raise MinimumLengthError/,
  ],
  [
    express,
    'Which setting decides how many parts of the host name req.subdomains drops?',
    /subdomain offset/i,
    /subdomain offset/,
  ],
  [
    ky,
    'Quelle est la plus grande valeur acceptée pour timeout ?',
    /2[,._ ]?147[,._ ]?483[,._ ]?647/,
    /maxSafeTimeout = 2_147_483_647|greater than 2147483647/,
  ],
  [
    semver,
    'Which error kind does the parser return for a version number like 01?',
    /LeadingZero/,
    /ErrorKind::LeadingZero/,
  ],
  [pytest, 'To which site does --pastebin upload the report?', /bpa\.st|bpaste/, /bpa\.st|bpaste\.net/],
  [pytest, 'saferepr 默认把对象的 repr 截断到多少个字符？', /\b240\b/, /DEFAULT_REPR_MAX_SIZE = 240/],
  [pylint, "What's the message ID for using a bare except?", /W0702/, /"W0702": \(/],
  [
    sphinx,
    'In which file does the HTML builder record the hash of the configuration it was built with?',
    /\.buildinfo/,
    /\.buildinfo/,
  ],
  [log('Hadoop'), 'How many task failures are tolerated per node?', /\b(3|three)\b/i, /maxTaskFailuresPerNode is 3/],
  [log('Spark'), 'What address does the executor use to reach the driver?', /10\.10\.34\.11/, /Connecting to driver: /],
  [
    log('Zookeeper'),
    '¿Cuántas instantáneas conserva la purga automática?',
    /\b(3|tres|three)\b/i,
    /snapRetainCount set to 3/,
  ],
  [log('Linux'), 'Why was ACPI turned off?', /bios.*(2000|old)|old.*bios/i, /ACPI disabled because/],
  [log('Linux'), 'which compiler version built the kernel', /3\.3\.3/, /gcc version 3\.3\.3/],
  [
    log('Thunderbird'),
    'Which RAID level does the MegaRAID logical drive use?',
    /RAID[ -]?1\b|level 1\b|^\W*1\b/i,
    /LD 0 RAID1/,
  ],
  [
    log('OpenStack'),
    'For which host was the instance usage audit run?',
    /cp-1\.slowvm1/,
    /Running instance usage audit for host/,
  ],
  [repo('hugo', 'markup'), 'Which dictionary is used to hyphenate rendered paragraphs?'],
  [gson, 'After how many seconds does a cached type adapter expire?'],
  [rails('actionmailer'), 'What is the default DKIM selector for outgoing mail?'],
  [express, 'Wie heißt das Cookie, in dem das CSRF-Token gespeichert wird?'],
  [ky, 'How long are DNS lookups cached by default?'],
  [pytest, 'Which option sets how many mutants are generated for each test?'],
  [sphinx, 'С какой скоростью по умолчанию озвучивается аудиоверсия документации?'],
  [log('Hadoop'), 'Which compression codec was used for the map output?'],
  [log('OpenSSH'), 'What is the fingerprint of the public key that was accepted?'],
  [log('HealthApp'), 'Which model of smartwatch was paired with the phone?'],
];
