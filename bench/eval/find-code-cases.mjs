// Questions about three Python repositories, from SWE-QA-Bench (github.com/peng-weihan/SWE-QA-Bench, Apache-2.0).
import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join, relative } from 'node:path';

export const REPOSITORIES = ['pytest', 'pylint', 'sphinx'];

/** The ranking was tuned on pytest, on every third question about the others, and on every second case of the rest. */
function split(cases) {
  const rest = cases.filter(({ repository, index }) => repository !== 'pytest' && index % 3 !== 0);
  const unseen = new Set(rest.filter((_, position) => position % 2 === 0));
  return cases.map((each) => ({ ...each, split: unseen.has(each) ? 'unseen' : 'tuned' }));
}

/** As paths from `root`, with forward slashes. */
export const filesUnder = (root) =>
  readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(root, join(entry.parentPath, entry.name)).replaceAll('\\', '/'))
    .filter((path) => !path.startsWith('.git/'))
    .sort();

/** A file of the package itself, and not one of its tests, docs or examples. */
export const isSource = (path) => /^(src|pylint|sphinx)\/.*\.py$/.test(path);

/** The first Python file that an answer names: by its path, or by an ending that only one path has. */
function firstFileIn(answer, files) {
  for (const [name] of answer.matchAll(/[\w./-]+\.py\b/g)) {
    const fitting = files.includes(name) ? [name] : files.filter((path) => path.endsWith(`/${name}`));
    if (fitting.length === 1) return fitting[0];
  }
}

/**
 * `checkout` is a checkout of SWE-QA-Bench that has each repository in `repos/NAME`, at the commit that its
 * repo_commit.txt gives. A question whose answer names no file is left out.
 * @returns {{ id: string, root: string, question: string, answer: string, file: string, split: 'tuned' | 'unseen' }[]}
 */
export function codeCases(checkout) {
  const cases = REPOSITORIES.flatMap((repository) => {
    const folder = join(checkout, 'repos', repository);
    if (!existsSync(folder))
      throw new Error(`There is no ${folder}. Check ${repository} out there, at the commit in repo_commit.txt.`);
    const root = realpathSync(folder);
    const files = filesUnder(root);
    return readFileSync(join(checkout, 'Benchmark', `${repository}.jsonl`), 'utf8')
      .trim()
      .split('\n')
      .map((line, index) => {
        const { question, answer } = JSON.parse(line);
        return {
          id: `${repository}-${index + 1}`,
          repository,
          index,
          root,
          question,
          answer,
          file: firstFileIn(answer, files),
        };
      })
      .filter(({ file }) => file);
  });
  return split(cases);
}

/** The place of the right file among the distinct files of a result, from 1. Infinity when it is not there. */
export const rankOf = (file, labels) => [...new Set(labels)].indexOf(file) + 1 || Infinity;
