// Judges of one edited file. Each takes `{ root, path, before, after }` and gives the fault, or nothing if it is right.
import { readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { diffArrays } from 'diff';
import { commentsOf, python, treeOf } from './edit-syntax.mjs';

export const escape = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

export function faultOf(judge, file) {
  try {
    return judge(file);
  } catch (error) {
    if (error instanceof SyntaxError) return `it does not parse: ${error.message}`;
    throw error;
  }
}

/** In an expected text, a place between lines where any number of blank lines is right. */
export const GAP = '\0';

/** An edit made of `[pattern, replacement]` pairs. */
export const swap =
  (...pairs) =>
  (text) =>
    pairs.reduce((result, [pattern, replacement]) => result.replace(pattern, replacement), text);

/** The file is exactly what one of `edits` makes of it. */
export const becomes =
  (...edits) =>
  ({ path, before, after }) => {
    function fits(expected) {
      if (!expected.includes(GAP)) return expected === after;
      const pieces = expected.split(/(?:\n*\0)+\n*/).map(escape);
      return new RegExp(`^${pieces.join('(?:^\\n*|\\n+)')}$`).test(after);
    }
    return !edits.some((edit) => fits(edit(before, path))) && 'it is not the expected text';
  };

export const renamed = (from, to) => becomes(swap([new RegExp(`\\b${from}\\b`, 'g'), to]));

function keeps(lines, text) {
  const present = text.split('\n');
  let at = 0;
  return lines.every((line) => (at = present.indexOf(line, at) + 1) > 0);
}

const commentsIn = (text, path) =>
  commentsOf(text, path)
    .map(([from, to]) => text.slice(from, to))
    .join('\n');

/** The file has the tree that one of `edits` gives it. Only the lines that the edit changes may be formatted freely. */
export const parsesAs =
  (...edits) =>
  ({ path, before, after }) => {
    const tree = treeOf(after, path);
    const expected = edits.map((edit) => edit(before)).find((text) => treeOf(text, path) === tree);
    if (expected === undefined) return 'it has not the expected syntax tree';
    if (commentsIn(after, path) !== commentsIn(expected, path)) return 'a comment changed';
    const untouched = diffArrays(before.split('\n'), expected.split('\n')).filter((run) => !run.added && !run.removed);
    const lines = untouched.flatMap(({ value }) => value);
    return !keeps(lines, after) && 'another line changed';
  };

/** The tree of a codemod fixture's output, with imports in any order. An empty output means that nothing changes. */
export function asFixture({ root, path, before, after }) {
  const expected = readFileSync(join(root, path.replace('.input.', '.output.')), 'utf8').trim() || before;
  function canonical(text) {
    const { program, comments } = JSON.parse(treeOf(text, path));
    const statements = program.body.map((node) => JSON.stringify(node));
    const rest = statements.findIndex((each) => !/^\{"type":"ImportDeclaration"|"name":"require"/.test(each));
    return JSON.stringify([statements.splice(0, rest).sort(), statements, comments]);
  }
  return canonical(after) !== canonical(expected) && "it has not the tree of the fixture's output";
}

/** The texts between a file's runs of comments, and those runs. */
function divide(text, path) {
  const code = [];
  const prose = [];
  let at = 0;
  for (const [from, to] of commentsOf(text, path)) {
    const between = text.slice(at, from);
    if (prose.length > 0 && /^[ \t]*\n[ \t]*$/.test(between)) prose[prose.length - 1] += `\n${text.slice(from, to)}`;
    else {
      code.push(between);
      prose.push(text.slice(from, to));
    }
    at = to;
  }
  return { code: [...code, text.slice(at)], prose };
}

/** Whether every line of code is as it was, comments, docstrings and blank lines aside. */
export function sameCode(file) {
  const codeOf = (text) => divide(text, file.path).code.join('').replace(/\s*\n/g, '\n').replace(/^\n/, '').trimEnd();
  return !faultOf(({ before, after }) => codeOf(before) !== codeOf(after), file);
}

const BLOCK_DOC = /^\/\*\*[^]*\*\/$/;
const DOC_STYLES = { '.py': /^r?("""|''')[^]*\1$/, '.go': /^\/\/ /, '.rs': /^\/\/\/ /, '.rb': /^# / };

/**
 * Each declaration that `pattern` finds, from the start of its line, got a doc comment, and nothing else changed.
 * Where the pattern has a group `name`, the comment starts with it. Whether the comment is true is not judged.
 */
export const documented = (pattern) => (file) => {
  const { path, before, after } = file;
  const isPython = path.endsWith('.py');
  const sites = [...before.matchAll(pattern)];
  const cuts = sites.map(({ index }) => (isPython ? before.indexOf(':\n', index) + 2 : index));
  const pieces = [0, ...cuts].map((from, index) => escape(before.slice(from, cuts[index])));
  const added = new RegExp(`^${pieces.join('((?:.*\\n)*?)')}$`).exec(after)?.slice(1);
  if (!added) return 'a line changed, or text was added in another place';
  for (const [index, doc] of added.entries()) {
    const { 0: declaration, groups } = sites[index];
    const indent = (text) => /^\n*([ \t]*)/.exec(text)[1];
    const isAttached = isPython || (!/\n\s*\n$/.test(doc) && indent(doc) === indent(declaration));
    const hasWords = /\p{L}{2}.* \p{L}{2}|\p{sc=Han}{4}/u.test(doc);
    const startsRight = !groups?.name || /\w+/.exec(doc)?.[0] === groups.name;
    if (!(DOC_STYLES[extname(path)] ?? BLOCK_DOC).test(doc.trim()) || !isAttached || !hasWords || !startsRight)
      return `no proper doc comment at ${declaration.trim()}`;
  }
  return !sameCode(file) && 'the code changed';
};

/** Python: each `function.parameter` or `function.return` of `wanted` has a hint that matches, and no other changed. */
export const hinted =
  (wanted) =>
  ({ path, before, after }) => {
    const [old, now] = [python(before), python(after)];
    if (old.unhinted !== now.unhinted) return 'the code changed';
    const others = before.split('\n').filter((line) => !/^\s*def |^from typing /.test(line));
    if (!keeps(others, after) || commentsIn(before, path) !== commentsIn(after, path)) return 'another line changed';
    if (now.unbound.some((name) => !old.unbound.includes(name))) return `a hint is not defined: ${now.unbound}`;
    const isRight = (key) => wanted[key]?.test(now.hints[key]) ?? now.hints[key] === old.hints[key];
    const wrong = Object.keys(old.hints).find((key) => !isRight(key));
    return wrong && `${wrong} has the hint "${now.hints[wrong]}"`;
  };

const ENGLISH = /\b(?:the|this|that|and|is|are|of|to|for|with|when|you|which|by)\b/gi;
const LANGUAGES = {
  de: { mark: /\b(?:der|die|das|und|ist|nicht|für|von|wird|werden|zu|eine?)\b/i, least: 0.6 },
  es: { mark: /\b(?:el|la|los|las|de|del|que|para|una?)\b/i, least: 0.6 },
  zh: { mark: /\p{sc=Han}/u, least: 0.2 },
};
const LITERAL = /`[^`\n]+`|https?:\/\/[^\s)]+/g;

/** Markdown's marks at the starts of blocks and items, and the text of those. */
function divideMarkdown(text) {
  const pieces = text.trimEnd().split(/(^#+ |\n+ *(?:#+|[*-]|\d+\.) |\n\n+)/);
  return { code: pieces.filter((_, index) => index % 2), prose: pieces.filter((_, index) => index % 2 === 0) };
}

/**
 * Each comment, or each block of Markdown, is in `language` and about as long, with its code spans and addresses.
 * What `stays` matches must be as it was, and what `may` matches is not judged.
 */
export const translated =
  (language, { stays, may } = {}) =>
  ({ path, before, after }) => {
    const { mark, least } = LANGUAGES[language];
    const [old, now] = [before, after].map((text) => (path.endsWith('.md') ? divideMarkdown : divide)(text, path));
    if (JSON.stringify(old.code) !== JSON.stringify(now.code)) return 'the code or the structure changed';
    const wordsOf = (text) => text.replace(LITERAL, '');
    const wrong = old.prose.findIndex((source, index) => {
      const text = now.prose[index];
      if (!source || stays?.test(source)) return text !== source;
      if (may?.test(source)) return false;
      const sentences = wordsOf(source).match(/[a-z]+(?: [a-z]+){3,}/gi) ?? [];
      const ratio = wordsOf(text).length / wordsOf(source).length;
      return (
        text === source ||
        ratio < least ||
        ratio > 2.5 ||
        sentences.some((sentence) => sentence.match(ENGLISH) && text.includes(sentence)) ||
        (wordsOf(text).match(ENGLISH)?.length ?? 0) > 1 ||
        (source.match(LITERAL) ?? []).some((literal) => !text.includes(literal)) ||
        (language === 'zh' && !mark.test(text))
      );
    });
    if (wrong >= 0) return `not rightly translated: ${old.prose[wrong].slice(0, 60)}`;
    return !mark.test(now.prose.filter((text) => !stays?.test(text)).join(' ')) && 'it is in another language';
  };

/** `judge`, and what `pattern` finds in the file is still there, as often and in any order. */
export const keeping = (pattern, judge) => (file) => {
  const found = (text) => String(text.match(pattern)?.sort());
  return judge(file) || (found(file.before) !== found(file.after) && 'a name or a mark was lost');
};

/** `judge`, on texts in which `edit` has evened out a difference that does not matter. */
export const apartFrom = (edit, judge) => (file) =>
  judge({ ...file, before: edit(file.before), after: edit(file.after) });
