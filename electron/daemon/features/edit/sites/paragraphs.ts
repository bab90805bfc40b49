import type { Code } from '../../../workspace/syntax/code.ts';
import { isData, isProse } from '../../../workspace/syntax/language.ts';
import { holds, type Range } from '../../../workspace/syntax/range.ts';
import type { StepOf } from '../plan/step.ts';
import { bodiesOf, commentsIn, type Comment } from './comments.ts';
import { declarationAt, hasTerm, isDocComment, isInScope, type File } from './file.ts';
import { importsIn } from './imports.ts';
import type { Prose } from './site.ts';

/** What starts an item and is not to be reworded: a bullet, or a tag with its name. */
const LABEL =
  /^([-*+•]\s+|\d+[.)]\s+|#+\s+|@(param|arg|throws|exception|property)\s+(\{.*?\}\s+)?\S+\s+(- )?|@\w+\s+(\{.*?\}\s+)?|:[\w ]+:\s+|(TODO|FIXME|XXX|NOTE|HACK)(\(.*?\))?:?\s+|Deprecated:\s+|\*{0,2}[a-z_]\w*( \(.*?\))?:\s+)/;
/** The code that an entry of a list explains, or a link that is called as its target is. */
const TERM = /^(`[^`]+`|\[`[^`]+`\]\([^)]*\)|\[([\w./-]+)\]\(([^)]*\/)?\2\/?\))( [-–—]|:) +(?=\S)/;
const MARKUP =
  /^(>>>|\.\.\.( |$)|\.\. |\$ |[A-Z]\w*:$|\w+::$|@\w+$|\S+:\/\/\S+$|\[.+\]: \S+$|\w+ : \S)|^[^\p{L}\p{N}]*$/u;
/** What follows these tags is names, paths or code. */
const NO_PROSE =
  /^@(example|author|since|version|see|copyright|license|name|module|alias|memberof|package|extends|type)$/;
const STATEMENT = /^(import [\w.]+$|from \S+ import |[\w.[\]]+ [-+:]?= |[\w.]+\(.*\)$|def \w+\()/;
/** A sentence too may end in a semicolon or a `{@link}`. */
const endsAsCode = (text: string): boolean =>
  /[{};]$/.test(text) && !/^[^=(]*(\p{L},? \p{L}+,? \p{L}[^=(]*[;}]|\p{L} \{[^{}]+\})$/u.test(text);

/** The paragraphs of a document, or of a program's comments or strings. Marks, tags and code are in none. */
export async function paragraphsIn(file: File, { what, find, language }: StepOf<'reword'>): Promise<Prose[]> {
  const { code } = file;
  const holdsTerm = (text: string): boolean => find.length === 0 || find.some((term) => hasTerm(text, term, 'i'));
  const isAboutValues = what === 'strings' || (what === 'text' && isData(code.language));
  const all = isProse(code.language)
    ? await inDocument(code, Boolean(language))
    : isAboutValues
      ? inStrings(code)
      : inComments(file, what, find.length > 0);
  return all.filter((each) => {
    const context = isAboutValues
      ? code.spanOf(
          code.tokens[code.tokens[code.indexAt(each.from)]?.parent ?? -1]?.line ?? code.lineOf(each.from),
          code.lineOf(each.to),
        )
      : each;
    return (
      /\p{L}{2}/u.test(each.text) &&
      isInScope(file, each) &&
      holdsTerm(code.slice(isData(code.language) ? code.spanOf(code.lineOf(each.from)) : context))
    );
  });
}

function inComments(file: File, what: StepOf<'reword'>['what'], isPointedAt: boolean): Prose[] {
  const { code, matched } = file;
  const isWanted = (each: Comment): boolean =>
    what === 'docstrings' ? isDocComment(file, each) : what !== 'comments' || each.kind === 'comment' || isPointedAt;
  return commentsIn(code)
    .filter((each) => isWanted(each) && (!each.isProtected || isPointedAt || matched))
    .flatMap((comment) => {
      const closer = /(\*\/|-->|"""|''')$/.exec(code.slice(comment))?.[0];
      const ofPackage =
        code.language === 'go' ? /^\npackage (\w+)/.exec(code.text.slice(comment.to, comment.to + 100)) : null;
      const name = ofPackage ? `Package ${ofPackage[1]}` : declarationAt(file, comment)?.name;
      return paragraphsOf(code, bodiesOf(code, comment)).map((each) => ({
        ...each,
        closer,
        ...(each.text.startsWith(`${name} `) && { name }),
      }));
    });
}

function paragraphsOf(code: Code, bodies: Range[]): Prose[] {
  const columnOf = ({ from }: Range): number =>
    code.text.slice(code.lines[code.lineOf(from)]!.from, from).replaceAll('\t', '    ').length;
  const groups: Range[][] = [[]];
  let [isFenced, isExample, margin, tag] = [false, false, Infinity, ''];
  bodies.forEach((body, at) => {
    const text = code.slice(body);
    const startsBlock = at === 0 || bodies[at - 1]!.from === bodies[at - 1]!.to;
    if (text.startsWith('```')) isFenced = !isFenced;
    if (text && startsBlock) isExample = columnOf(body) > margin && !LABEL.test(text);
    if (text.startsWith('>>>')) isExample = true;
    tag = /^@\w+/.exec(text)?.[0] ?? tag;
    if (text) margin = Math.min(margin, columnOf(body));
    const label = LABEL.exec(text)?.[0] ?? '';
    // Tools know the sections of a docstring by their English names.
    const isSection =
      !isProse(code.language) && /^\w+( \w+)?$/.test(text) && /^-{3,}$/.test(code.slice(bodies[at + 1] ?? body));
    const isCode = isFenced || isExample || NO_PROSE.test(tag) || STATEMENT.test(text) || endsAsCode(text);
    const isSkipped = isCode || isSection || MARKUP.test(text);
    if (isSkipped || label) groups.push([]);
    if (!isSkipped) groups.at(-1)!.push({ from: body.from + label.length, to: body.to });
  });
  return groups.filter(({ length }) => length > 0).map((lines) => proseOf(code, lines));
}

function proseOf(code: Code, lines: Range[]): Prose {
  const [first, second] = lines as [Range, Range?];
  const margin = second && code.text.slice(code.lines[code.lineOf(second.from)]!.from, second.from);
  const range = { from: first.from, to: lines.at(-1)!.to };
  return { ...range, kind: 'prose', text: code.slice(range), margin };
}

async function inDocument(code: Code, isTranslation: boolean): Promise<Prose[]> {
  const bodyOf = (range: Range, marks: RegExp): Range => {
    const text = code.slice(range);
    return { from: range.from + marks.exec(text)![0].length, to: range.from + text.trimEnd().length };
  };
  if (code.language !== 'markdown')
    return paragraphsOf(
      code,
      code.lines.map((_, line) => bodyOf(code.spanOf(line), /^([ \t]*(?=\S))?/)),
    );
  const { parser, GFM } = await import('@lezer/markdown');
  const start = /^(---|\+\+\+)\n[^]*?\n\1\n/.exec(code.text)?.[0].length ?? 0;
  const found: Prose[] = [];
  parser
    .configure(GFM)
    .parse(code.text)
    .iterate({
      from: start,
      enter({ name, from, to }) {
        if (!/^(Paragraph|Task|TableCell|\w+Heading\d)$/.test(name) || from < start) return;
        const [first, last] = [code.lineOf(from), code.lineOf(to - 1) - (name.startsWith('Setext') ? 1 : 0)];
        const lines = Array.from({ length: last - first + 1 }, (_, at) => code.spanOf(first + at));
        const marks = name === 'Task' ? /^(\[.\])?[\s>]*/ : name.startsWith('ATX') ? /^#+\s*/ : /^[\s>]*/;
        const bodies = lines.map((line) =>
          bodyOf({ from: Math.max(from, line.from), to: Math.min(to, line.to) }, marks),
        );
        if (isTranslation) bodies[0]!.from += TERM.exec(code.slice(bodies[0]!))?.[0].length ?? 0;
        const prose = { ...proseOf(code, bodies), closer: name === 'TableCell' ? '|' : undefined };
        if (/\p{L}{2}/u.test(prose.text.replace(/`[^`]*`|\S+:\/\/\S+|<[^>]*>|\]\([^)]*\)/g, ''))) found.push(prose);
      },
    });
  return found;
}

function inStrings(code: Code): Prose[] {
  const imports = importsIn(code);
  const wholes = [...new Set(code.literals.flatMap(({ kind, whole }) => (kind === 'string' && whole ? [whole] : [])))];
  const quoted = wholes.flatMap((whole): Prose[] => {
    const [, opener, closer] = /^(\w*("""|'''|["'`]))[^]*\2$/.exec(code.slice(whole)) ?? [];
    const isKey = isData(code.language) && /^\s*[:=]/.test(code.text.slice(whole.to, whole.to + 20));
    if (!opener || isKey || imports.some((each) => holds(each, whole))) return [];
    const range = { from: whole.from + opener.length, to: whole.to - closer!.length };
    const text = code.slice(range);
    // In a program, a single word is as likely a key as a message.
    return isData(code.language) || /\p{L}\S* +\S*\p{L}|\p{sc=Han}/u.test(text)
      ? [{ ...range, kind: 'prose', text, closer }]
      : [];
  });
  if (code.language !== 'yaml' && code.language !== 'ini') return quoted;
  const bare = [
    ...code.text.matchAll(/^([ \t]*(?:- )?[\w.-]+ ?[:=] ?)(?!(?:true|false|null)$)(\p{L}(?:(?! #).)*)/gmu),
  ].map(({ 1: key, 2: value, index }): Prose => {
    const [from, text] = [index + key!.length, value!.trimEnd()];
    return { kind: 'prose', from, to: from + text.length, text };
  });
  return [...quoted, ...bare];
}
