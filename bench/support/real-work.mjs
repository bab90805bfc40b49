// The kinds of job that Homeswarm is given, on other people's files from node_modules. No two rounds share an input.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGES = ['vary', 'fresh', 'etag', 'statuses', 'parseurl', 'range-parser', 'http-errors', 'proxy-addr'];
const QUESTIONS = [
  'What is the exit code of an InvalidArgumentError?',
  'How wide is the help when no width is given?',
  'What is the largest edit distance at which a similar command is suggested?',
  'Which prefix marks a negated option?',
  'What does a name that ends in three dots mean for an argument?',
  'Which file extensions are tried for an executable subcommand?',
  'Which signals are passed on to a subcommand?',
  'What are the default flags of the version option?',
];
const COUNTS = ['text', 'image', 'audio', 'video', 'font', 'model', 'message', 'application'];
const TOPICS = ['rivers', 'bread', 'compilers', 'winter', 'trains', 'bees', 'maps', 'glass'];
const RELEASE = {
  type: 'object',
  properties: { version: { type: 'string' }, date: { type: 'string' }, first_change: { type: 'string' } },
  required: ['version', 'date', 'first_change'],
};

export const ROUNDS = PACKAGES.length;

const read = (path) => readFileSync(join('node_modules', path), 'utf8');

/** The `index`th run of whole blocks that has at least `characters`. */
function runOf(blocks, characters, index) {
  const runs = [''];
  for (const block of blocks) {
    if (runs.at(-1).length >= characters) runs.push('');
    runs.push(`${runs.pop()}${block}\n\n`);
  }
  return runs[index];
}

/** Writes the files of a round, and gives its jobs: tool calls, or a `prompt` with the tokens to write for it. */
export function jobsOf(round, project) {
  const file = (name, text) => (writeFileSync(join(project, `${round}-${name}`), text), [`${round}-${name}`]);
  mkdirSync(join(project, 'commander'), { recursive: true });
  cpSync('node_modules/commander/lib', join(project, 'commander'), { recursive: true });
  const types = Object.entries(JSON.parse(read('mime-db/db.json'))).map(
    ([name, { source = '', extensions = [] }]) => `${name.replace('/', ',')},${source},${extensions.length}`,
  );
  const paragraphs = read('commander/Readme.md').split('\n\n');
  const prose = paragraphs.filter((paragraph) => /^[A-Z][^`|]{80,}$/.test(paragraph));
  const functions = read(`${PACKAGES[round]}/index.js`).match(/^function [^]*?^\}/gm);
  const releases = read(`${PACKAGES[round]}/HISTORY.md`).split(/\n+(?=\d+\.\d+\.\d+\s)/);
  const methods = read('commander/lib/help.js').match(/^ {2}\w+\(.*\{$[^]{0,700}?^ {2}\}/gm);
  return {
    answering: ['ask_files', { mode: 'answer', question: QUESTIONS[round], files: ['commander'] }],
    choosing: [
      'ask_files',
      {
        question: `How many ${COUNTS[round]} types have more than one extension?`,
        files: file('types.csv', ['type,subtype,source,extensions', ...types].join('\n')),
      },
    ],
    editing: [
      'edit_files',
      {
        instruction: 'Rewrite each function declaration as a const with an arrow function',
        files: file('index.js', runOf(functions, 500, 0)),
        apply: false,
      },
    ],
    extraction: [
      'ask_files',
      { question: 'List each release.', schema: RELEASE, files: file('HISTORY.md', releases.slice(0, 4).join('\n\n')) },
    ],
    translation: [
      'delegate_task',
      { prompt: 'Translate this into German.', files: file('guide.md', runOf(prose, 300, round)), temperature: 0 },
    ],
    rewriting: [
      'delegate_task',
      {
        prompt: 'Give this code again with double quotes for single ones, and let for const. Reply with the code only.',
        files: file('help.js', runOf(methods, 600, round)),
        temperature: 0,
      },
    ],
    writing: { prompt: `Write a long essay about ${TOPICS[round]}.`, tokens: 160 },
    reading: { prompt: `${runOf(paragraphs, 2000, round + 2)}Is this about a library? Answer yes or no.`, tokens: 8 },
  };
}
