// Plain scans of public data, which give the right answers to the counting questions.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';

export const count = (test) => (records) => records.filter(test).length;
export const grep = (pattern) => count((line) => pattern.test(line));
export const captured = (lines, pattern) => lines.flatMap((line) => pattern.exec(line)?.[1] ?? []);
export const numbers = (rows, name) =>
  rows.flatMap((row) => (row[name] === '' || row[name] === null ? [] : +row[name]));
export const total = (values) => values.reduce((sum, value) => sum + value, 0);
export const mean = (values) => total(values) / values.length;
export const none = () => null;

/** Each value with its count, the commonest first. */
export function counted(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

export const commonest = (values) => counted(values).slice(0, 1);

/** `files` maps "checkout:path" to questions, each with the function that answers it. */
export function casesOf(files, folders) {
  return Object.entries(files).flatMap(([name, questions]) => {
    const [checkout, inside] = name.split(':');
    const path = join(folders[checkout], inside);
    const text = readFileSync(path, 'utf8');
    const records = path.endsWith('.csv')
      ? parse(text, { columns: true })
      : path.endsWith('.json')
        ? JSON.parse(text)
        : text.trimEnd().split(/\r?\n/);
    return questions.map(([question, answer]) => ({ path, question, expected: answer(records) }));
  });
}

/** `expected` is a figure, pairs of a name and its figure, or null where the data holds no answer. */
export function verdictOn(firstLine, expected) {
  if (/^No (figure|answer)/.test(firstLine)) return expected === null ? 'right' : 'told-no-figure';
  if (expected === null) return 'wrong';
  const startsWith = (text, figure) => {
    const first = /-?\d[\d,]*(\.\d+)?/.exec(text)?.[0].replaceAll(',', '');
    return Math.abs(first - figure) < (Number.isInteger(figure) ? 1e-9 : 0.0051);
  };
  if (!Array.isArray(expected)) return /^-?\d/.test(firstLine) && startsWith(firstLine, expected) ? 'right' : 'wrong';
  const after = (name) => firstLine.toLowerCase().split(`\`${name}\``.toLowerCase())[1] ?? '';
  const leads = expected.length > 1 || firstLine.toLowerCase().startsWith(`\`${expected[0][0]}\``.toLowerCase());
  return leads && expected.every(([name, figure]) => startsWith(after(name), figure)) ? 'right' : 'wrong';
}

export const of =
  (reduce, name, test = () => true) =>
  (rows) =>
    reduce(numbers(rows.filter(test), name));
export const found = (reduce, pattern) => (lines) => reduce(captured(lines, pattern).map(Number));
export const distinct = (values) => new Set(values).size;
export const max = (values) => Math.max(...values);
export const min = (values) => Math.min(...values);
