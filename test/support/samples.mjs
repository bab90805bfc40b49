// Seeded inputs whose answers are known by construction, for tests, benchmarks and the evaluation.

export function randomSource(seed) {
  let state = seed;
  const next = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const between = (least, most) => least + Math.floor(next() * (most - least + 1));
  return { next, between, pick: (items) => items[between(0, items.length - 1)] };
}

/** A service's log of about `bytes`, with each of `rare` (a message) once. Returns the text and their line numbers. */
export function serviceLog(bytes, rare = [], seed = 1) {
  const { next, between, pick } = randomSource(seed);
  const id = () => between(0x10000000, 0x7fffffff).toString(16);
  const kinds = [
    () =>
      `INFO http ${pick(['GET', 'GET', 'POST'])} /api/${pick(['orders', 'users', 'items'])}/${between(1, 90_000)} status=${next() < 0.97 ? 200 : 404} took=${between(2, 400)}ms req=${id()}`,
    () => `DEBUG cache ${pick(['hit', 'hit', 'miss'])} key=session:${id()} ttl=${between(1, 3600)}`,
    () => `INFO worker-${between(1, 4)} finished job ${between(1, 999_999)} in ${between(10, 900)}ms`,
    () => `WARN pool slow query took ${between(500, 1200)}ms rows=${between(1, 5000)}`,
  ];
  const messages = [];
  for (let size = 0; size < bytes; size += messages.at(-1).length + 26)
    messages.push(kinds[Math.floor(next() ** 2 * kinds.length)]());
  const lines = rare.map((message, index) => {
    const place = Math.floor((messages.length * (index + 0.5 + next() / 3)) / (rare.length + 0.2));
    messages[place] = message;
    return place + 1;
  });
  const stamped = messages.map(
    (message, index) => `${new Date(Date.UTC(2026, 2, 1) + index * 937).toISOString()} ${message}\n`,
  );
  return { text: stamped.join(''), lines };
}

/** A small module of plausible code. */
export function codeFile(index, extra = '') {
  const { between, pick } = randomSource(index + 7);
  const noun = pick(['order', 'invoice', 'parcel', 'ticket', 'report', 'profile']);
  return `import { oldLog } from './log.js';
${extra}
export function total${index}(${noun}s) {
  oldLog('summing ${noun}s');
  return ${noun}s.reduce((sum, ${noun}) => sum + ${noun}.amount, ${between(0, 9)});
}

export function newest${index}(${noun}s) {
  return ${noun}s.toSorted((a, b) => b.time - a.time)[0];
}
`;
}
