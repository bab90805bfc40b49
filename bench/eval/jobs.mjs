// Seeded jobs whose answers are known by construction. Each makes about `tokens` of input, and scores a result from 0 to 1.
// `place`, from 0 to 1, is where in the input a single fact goes.
import { pathToFileURL } from 'node:url';
import { join } from 'node:path';
import { randomSource, serviceLog } from '../../test/support/samples.mjs';

const NAMES =
  'Ada Bruno Chen Dara Emil Farah Goran Hana Ivo Jun Kira Leon Mina Nils Oona Pavel Rosa Sven Tala Uma'.split(' ');
const NOUNS = 'order invoice parcel ticket report profile coupon review basket vendor refund payout'.split(' ');
const SMALL_TALK = [
  'The team met in the small room and went through the open points of last week.',
  'There was a long discussion about the new office plants, with no decision.',
  'The printer on the second floor is working again after the repair.',
  'Everyone agreed that the weekly meeting should stay on Tuesdays.',
  'The draft of the newsletter still needs a better title and a picture.',
  'Visitors must now sign in at the front desk before they come upstairs.',
];

const times = (count, make) => Array.from({ length: Math.max(1, Math.round(count)) }, (_, index) => make(index));
const object = (properties) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const holds = (expected) => (text) => Number(new RegExp(`(?<![\\w:])${expected}(?![\\w:])`).test(text));

function rareEvent({ seed, place }) {
  const { between, pick } = randomSource(seed);
  const events = [
    (value = `sd${pick(['c', 'f', 'k'])}${between(1, 9)}`) => [
      `ERROR storage write failed on disk ${value}`,
      'Which disk had a failed write?',
      value,
    ],
    (value = pick(NAMES).toLowerCase()) => [
      `WARN auth account locked for user ${value} after too many attempts`,
      'Whose account was locked?',
      value,
    ],
    (value = `${pick(NOUNS)}s.example.org`) => [
      `ERROR tls certificate expired for ${value}`,
      'Which certificate expired?',
      value,
    ],
  ].map((event) => event());
  const asked = events[seed % events.length];
  const messages = events.filter((event) => event !== asked).map(([message]) => message);
  const log = serviceLog(2 ** 21, messages.toSpliced(Math.floor(place * 3), 0, asked[0]), seed);
  return { files: { 'app.log': log.text }, question: asked[1], score: holds(asked[2]) };
}

const helper = (
  noun,
  index,
  { between, pick },
) => `export function ${pick(['total', 'sum', 'count'])}${noun}${index}(items) {
  const recent = items.filter((item) => item.age < ${between(2, 90)});
  return recent.reduce((sum, item) => sum + item.${pick(['amount', 'weight', 'price'])}, 0);
}
`;

function factInCode({ seed, tokens, place }) {
  const random = randomSource(seed);
  const value = random.between(101, 989);
  const [name, question] = [
    ['UPLOAD_TIMEOUT_SECONDS', 'After how many seconds does an upload time out?'],
    ['METRICS_PORT', 'Which port are metrics served on?'],
    ['MAX_BASKET_ITEMS', 'What is the most items that a basket may hold?'],
  ][seed % 3];
  const count = Math.ceil(tokens / 400);
  const files = times(count, (file) => {
    const noun = NOUNS[file % NOUNS.length];
    const constant =
      file === Math.floor(place * count)
        ? `${name} = ${value}`
        : `${noun.toUpperCase()}_PAGE_SIZE = ${random.between(10, 99)}`;
    return [
      `src/${String(file).padStart(3, '0')}-${noun}.js`,
      [`export const ${constant};\n`, ...times(7, (index) => helper(noun, index, random))].join('\n'),
    ];
  });
  return { files: Object.fromEntries(files), question, score: holds(value) };
}

function extraction({ seed, tokens }) {
  const { between, pick } = randomSource(seed);
  const truth = [];
  const files = times(tokens / 330, (file) => {
    const lines = times(18, () => pick(SMALL_TALK));
    for (const at of [between(0, 8), between(9, 17)]) {
      truth.push({ name: NAMES[(truth.length + seed) % NAMES.length], amount: between(12, 980) });
      lines[at] = `${truth.at(-1).name} was refunded ${truth.at(-1).amount} euros for travel.`;
    }
    return [`minutes/${String(file).padStart(3, '0')}.txt`, `${lines.join('\n')}\n`];
  });
  const schema = object({ name: { type: 'string' }, amount: { type: 'integer' } });
  const keyOf = ({ name, amount }) => `${name}:${amount}`;
  // The harmonic mean of precision and recall, so that neither inventing nor skipping pays.
  const score = (rows) =>
    (2 * truth.filter((record) => rows.map(keyOf).includes(keyOf(record))).length) / (truth.length + rows.length);
  return {
    files: Object.fromEntries(files),
    question: 'Extract every refund: who got it and the amount.',
    schema,
    score,
  };
}

function classification({ seed, tokens }) {
  const { pick } = randomSource(seed);
  const complaints = {
    billing: [
      'I was charged twice for my subscription this month.',
      'My invoice shows the wrong amount and I want my money back.',
    ],
    shipping: [
      'My parcel has not arrived and the tracking has not moved for a week.',
      'The courier left the package at the wrong address.',
    ],
    login: [
      'I cannot sign in because my password is not accepted.',
      'The reset link for my account has expired and I am locked out.',
    ],
  };
  const truth = times(tokens / 200, (file) => [
    `tickets/${String(file).padStart(3, '0')}.txt`,
    pick(Object.keys(complaints)),
  ]);
  const letter = (label) =>
    `Hello,\n${pick(complaints[label])}\nPlease help.\n${pick(NAMES)}\n\nP.S. ${times(10, () => pick(SMALL_TALK)).join(' ')}\n`;
  return {
    files: Object.fromEntries(truth.map(([name, label]) => [name, letter(label)])),
    question: "Is the customer's problem about billing, shipping or login?",
    schema: object({ topic: { enum: Object.keys(complaints) } }),
    perFile: true,
    score: (rows) =>
      truth.filter(([name, label]) => rows.find((row) => row._file === name)?.topic === label).length / truth.length,
  };
}

function edit({ seed, tokens }) {
  const random = randomSource(seed);
  const [instruction, passes] = [
    ['Change the value of TIMEOUT from 30 to 60.', (module) => module.TIMEOUT === 60 && module.wait() === 60_000],
    ['Rename the function wait to delay.', (module) => module.delay?.() === 30_000 && !module.wait],
  ][seed % 2];
  const files = times(tokens / 220, (file) => {
    const helpers = times(3, (index) => helper(NOUNS[file % NOUNS.length], index, random));
    return [
      `src/m${file}.mjs`,
      ['export const TIMEOUT = 30;\n', 'export function wait() {\n  return TIMEOUT * 1000;\n}\n', ...helpers].join(
        '\n',
      ),
    ];
  });
  /** Each file is loaded and run: the change must work, and the rest of the file must be as it was. */
  async function score(folder) {
    const results = files.map(async ([name, original]) => {
      const module = await import(pathToFileURL(join(folder, name))).catch(() => undefined);
      const others = Object.entries(module ?? {}).filter(([key]) => /\d$/.test(key));
      return others.length === 3 && others.every(([, kept]) => original.includes(String(kept))) && passes(module);
    });
    return (await Promise.allSettled(results)).filter(({ value }) => value).length / files.length;
  }
  return { files: Object.fromEntries(files), instruction, score };
}

export const KINDS = { logs: rareEvent, facts: factInCode, extraction, classification, edits: edit };
