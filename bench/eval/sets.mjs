import { readdirSync } from 'node:fs';

/**
 * The cases of a folder beside this file, set by set. `unseen.mjs` is for scores alone. Once someone has seen its results and
 * changed the engine, it gets the next number and may be tuned on.
 * @param {'answers' | 'counts' | 'edits'} folder
 * @param {string} part `tuned` or `unseen`
 */
export function setsIn(folder, part) {
  if (!['tuned', 'unseen'].includes(part)) throw new Error('--part is tuned or unseen.');
  const names = readdirSync(new URL(folder, import.meta.url))
    .map((file) => file.replace(/\.mjs$/, ''))
    .filter((name) => (name === 'unseen') === (part === 'unseen'))
    .sort((a, b) => a - b);
  return Promise.all(names.map(async (name) => ({ name, cases: (await import(`./${folder}/${name}.mjs`)).CASES })));
}
