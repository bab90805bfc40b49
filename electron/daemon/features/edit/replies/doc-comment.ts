import * as z from 'zod';
import { shapedAs } from '../../../inference/replies/own-schema.ts';
import { isJavaScript, lineCommentOf, type Language } from '../../../workspace/syntax/language.ts';
import { Refusal } from '../../../workspace/writing/replacements.ts';
import { indented } from '../sites/insertions.ts';
import type { Undocumented } from '../sites/site.ts';
import { answerTo, dedented, fenced, type Asking } from './question.ts';
import { wrapped } from './wrap.ts';

const WIDTH = 88;
const QUOTES = 6;
const AS_TEXT = shapedAs(z.object({ doc: z.string() }));

/** The model gives the words alone. Code makes a comment of them that nothing in them can end. */
export function docComment(asking: Asking, site: Undocumented): Promise<string> {
  const { instruction, language } = asking;
  const rules = `Request: ${instruction}\n\nWrite the documentation for the code that you get, as plain text without comment marks. Say what it does in at most 12 words, unless the request asks for more. Reply with JSON: {"doc":"…"}`;
  const subject = `${fenced(site.shown, language)}\nDocument ${site.name || 'this file'}, briefly.`;
  let mayShorten = language === 'python';
  return answerTo(asking, { rules, subject, ...AS_TEXT }, (reply) => {
    const text = wordsIn((JSON.parse(reply) as { doc: string }).doc, site);
    if (!/\p{L}\S*\s+\S*\p{L}|\p{sc=Han}{2}/u.test(text)) throw new Refusal('it has no sentence');
    // A quotation mark in the words ends the JSON string early.
    if (/[(,=]$/.test(text)) throw new Refusal('it breaks off. Use no quotation marks');
    if (text.length > 2000) throw new Refusal('it is too long');
    // A docstring's summary is not wrapped, and a linter refuses a long line.
    const isTooWide = !/\n|\. \p{Lu}/u.test(text) && site.indent.length + text.length + QUOTES > WIDTH;
    if (isTooWide && mayShorten) {
      mayShorten = false;
      throw new Refusal('it does not fit on one line. Use at most 8 words');
    }
    return `${indented(commentOf(language === 'go' ? startingWith(site.name, text) : text, site, language), site.indent)}\n`;
  });
}

/** Without the marks and the code that a model gives all the same. */
function wordsIn(doc: string, { shown, name }: Undocumented): string {
  const code = new Set(shown.split('\n').map((line) => line.trim()));
  const inner = /("""|''')([^]*?)\1/.exec(doc)?.[2] ?? /\/\*\*?([^]*?)\*\//.exec(doc)?.[1] ?? doc;
  const lines = inner.split(/\r\n|[\n\r\u2028\u2029]/).filter((line) => !line.trim() || !code.has(line.trim()));
  const [first = '', ...rest] = lines.map((line) =>
    line.replace(/^\s*(\/\/[/!]?|\*(?= |$)|#(?= )|```\w*$) ?/, '').trimEnd(),
  );
  const isOwnIndent = /:$/.test(first);
  const sentence = first.trim().replace(/^(\w+)\(.*\)( -> [^:]+)?: /, (whole, own) => (own === name ? '' : whole));
  return `${sentence}\n${isOwnIndent ? rest.join('\n') : (rest[0] === '' ? '\n' : '') + dedented(rest.join('\n'))}`.trim();
}

/** Go's comments start with the name that they are about. */
function startingWith(name: string, text: string): string {
  const rest = text.replace(
    /^(The |This )?(\w+ )?`?(\w+\.)?(\w+)(\(\))?`?( (method|function|type|struct))?:?/,
    (whole, ...parts: string[]) => (parts[3] === name ? name : whole),
  );
  if (!name || new RegExp(`^${name}\\b`).test(rest)) return rest;
  return `${name} ${/^An? /.test(rest) ? 'is ' : ''}${rest.replace(/^(This (method|function) )?(\p{Lu}(?!\p{Lu}))?/u, (_, __, ___, letter = '') => (letter as string).toLowerCase())}`;
}

function commentOf(text: string, { name, indent }: Undocumented, language: Language): string {
  const linesAt = (margin: number): string[] =>
    text.split('\n').flatMap((line) => wrapped(line, WIDTH - indent.length - margin));
  const marked = (mark: string): string =>
    linesAt(mark.length + 1)
      .map((line) => `${mark} ${line}`.trimEnd())
      .join('\n');
  if (language === 'python') {
    const safe = text.replaceAll('\\', '\\\\').replace(/"(?="|$)/g, '\\"');
    return `"""${safe}${safe.includes('\n') ? '\n' : ''}"""`;
  }
  if (isJavaScript(language) || ['java', 'php', 'kotlin', 'cpp', 'css'].includes(language)) {
    const lines = linesAt(7).map((line) =>
      line.replaceAll('*/', '* /').replaceAll('/*', '/ *').replaceAll('\\u', '\\ u'),
    );
    return lines.length === 1
      ? `/** ${lines[0]} */`
      : ['/**', ...lines.map((line) => ` * ${line}`.trimEnd()), ' */'].join('\n');
  }
  const mark =
    language === 'rust' && !name
      ? '//!'
      : ['rust', 'csharp', 'swift'].includes(language)
        ? '///'
        : lineCommentOf(language);
  if (!mark) throw new Refusal('this kind of file has no doc comments');
  return marked(mark);
}
