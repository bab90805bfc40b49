// What a caller has without Homeswarm. Each takes a repository, and gives a function from a question to ranked files.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesUnder } from './find-code-cases.mjs';

const textsUnder = (root) =>
  filesUnder(root)
    .map((path) => ({ path, text: readFileSync(join(root, path), 'utf8') }))
    .filter(({ text }) => !text.includes('\0'));

const ranked = (files, scoreOf) =>
  files
    .map((file) => ({ path: file.path, score: scoreOf(file) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ path }) => path);

const piecesOf = (text) =>
  text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z]{2,}/g) ?? [];

/** Over the whole files that `isKept` picks, with names split into their words, and with the usual constants. */
export function bm25(root, isKept) {
  const files = textsUnder(root)
    .filter(({ path }) => isKept(path))
    .map(({ path, text }) => {
      const words = piecesOf(`${path} ${text}`);
      const counts = new Map();
      for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
      return { path, counts, length: words.length };
    });
  const usualLength = files.reduce((total, { length }) => total + length, 0) / files.length;
  return (question) => {
    const terms = [...new Set(piecesOf(question))].map((word) => {
      const holders = files.filter(({ counts }) => counts.has(word)).length;
      return { word, rarity: Math.log(1 + (files.length - holders + 0.5) / (holders + 0.5)) };
    });
    return ranked(files, ({ counts, length }) =>
      terms.reduce((total, { word, rarity }) => {
        const count = counts.get(word) ?? 0;
        return total + (rarity * count * 2.2) / (count + 1.2 * (0.25 + (0.75 * length) / usualLength));
      }, 0),
    );
  };
}

/** Greps for the question's names, or else its three longest words. Files with most of them, and most hits, lead. */
export function grep(root) {
  const files = textsUnder(root);
  return (question) => {
    const words = [...new Set(question.match(/\w+/g))];
    const names = words.filter((word) => /_|.[A-Z]/.test(word));
    const wanted = names.length > 0 ? names : words.sort((a, b) => b.length - a.length).slice(0, 3);
    return ranked(files, ({ text }) => {
      const hits = wanted.map((word) => text.split(word).length - 1).filter(Boolean);
      return hits.length * 1e6 + hits.reduce((total, count) => total + count, 0);
    });
  };
}
