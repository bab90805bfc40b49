import type { Code } from '../../../workspace/syntax/code.ts';
import { bodyOf, type Declaration } from '../../../workspace/syntax/declarations.ts';
import { isData, isProse } from '../../../workspace/syntax/language.ts';
import type { Range } from '../../../workspace/syntax/range.ts';
import type { StepOf } from '../plan/step.ts';
import { hitsOf, isInScope, shownOf, type File } from './file.ts';
import { addedImport, extendedImport, importsIn, startOf } from './imports.ts';
import { lastLineOfBlock } from './lines.ts';
import type { Site } from './site.ts';

interface Place {
  at: number;
  indent: string;
  about?: Range;
  shown: string;
}

/** Unlike an item of a list or a link of a chain, it cannot stand inside another statement. */
const STATEMENT = /;$|^[\w.]+\(.*\)$|^\w[\w.]* :?= .*[^,]$|^(return|raise|defer|assert|if) /s;

export const indented = (text: string, indent: string): string => text.replace(/^(?=.)/gm, indent);

/** Text that the instruction spells out goes in as it is, unless it is there already. A model writes any other. */
export function insertionsIn(file: File, step: StepOf<'insert'>): Site[] {
  const { code } = file;
  const text = step.text.trim();
  if (step.where === 'imports' && text) {
    // Go lists its imports without the keyword.
    const bare = (statement: string): string => statement.replace(/^import |[\s;]/g, '').replaceAll("'", '"');
    const isThere = importsIn(code).some((each) => bare(code.slice(each)) === bare(text));
    if (isThere || (code.text.includes(`${text}\n`) && text.includes('\n'))) return [];
    return (extendedImport(code, text) ?? [addedImport(code, text)]).map((splice) => ({ ...splice, kind: 'decided' }));
  }
  return placesFor(file, step).flatMap(({ at, indent, about, shown }): Site[] => {
    const from = Math.min(at, code.text.length);
    if (!text) return [{ kind: 'gap', from, to: from, about, indent, shown }];
    const lines = `${indented(text, indent)}\n`;
    const isThere =
      `${code.text.slice(from, from + lines.length)}\n`.startsWith(lines) ||
      `\n${code.text.slice(Math.max(0, from - lines.length - 1), from)}`.endsWith(`\n${lines}`);
    return isThere ? [] : [{ kind: 'decided', from, to: from, about, text: lines }];
  });
}

function placesFor(file: File, { where, find, text }: StepOf<'insert'>): Place[] {
  const { code, scopes, matched } = file;
  const whole = { indent: '', shown: shownOf(code, { from: 0, to: code.text.length }) };
  if (where === 'imports') return [{ ...whole, at: addedImport(code, 'import').from }];
  if ((where === 'top' || where === 'end') && !scopes)
    return [{ ...whole, at: where === 'top' ? startOf(code) : code.text.length }];
  const hits = matched ?? find.flatMap((term) => hitsOf(code.text, term));
  if ((matched || find.length > 0) && (where === 'before' || where === 'after')) {
    const inCode = hits.filter((hit) => isInScope(file, hit) && code.literalAt(hit.from)?.kind !== 'comment');
    const firstLineOf = ({ from }: Range): number =>
      STATEMENT.test(text.trim()) ? startOfStatement(code, code.indexAt(from)) : code.lineOf(from);
    return [...new Set(inCode.map(firstLineOf))].map((line) => {
      const last = lastLineOfBlock(code, code.indexAt(code.lines[line]!.from));
      const at = where === 'before' ? code.lines[line]!.from : code.lines[last]!.to;
      return {
        at,
        indent: code.indentOf(line),
        about: code.spanOf(line, STATEMENT.test(text.trim()) ? last : line),
        shown: shownOf(code, code.spanOf(line, last)),
      };
    });
  }
  const functions = file.declarations.filter(
    ({ kind, line }) =>
      (kind === 'function' || kind === 'method') &&
      (find.length === 0 || hits.some(({ from }) => code.lineOf(from) === line)),
  );
  return (scopes ?? functions).flatMap((each) => {
    const place = { about: code.spanOf(each.line), shown: shownOf(code, each), indent: code.indentOf(each.line) };
    if (where === 'before' || where === 'after')
      return [{ ...place, at: where === 'before' ? each.from : each.to + 1 }];
    const inner = bodyLines(code, each);
    return inner ? [{ ...place, indent: inner.indent, at: where === 'end' ? inner.to : inner.from }] : [];
  });
}

/** The first line of the statement that a token is in. */
function startOfStatement(code: Code, index: number): number {
  const { line } = code.tokens[index]!;
  if (isProse(code.language) || isData(code.language)) return line;
  for (let at = index; ;) {
    const { parent, partner = at } = code.tokens[at]!;
    const isInList = parent !== undefined && !holdsStatements(code, parent);
    const goesOn =
      (at > 0 && code.goesOn(at - 1)) ||
      /^[|?]$/.test(code.at(at - 1)) ||
      /^[:&|]\S? /.test(code.line(code.tokens[at]!.line).trim());
    if (isInList) at = parent;
    else if (partner < at) at = partner;
    else if (at > 0 && (!code.startsLine(at) || (goesOn && code.language !== 'ruby'))) at--;
    else return code.tokens[at]!.line;
  }
}

/** A block, or one of Go's lists of declarations. */
function holdsStatements(code: Code, open: number): boolean {
  const before = code.at(open - 1);
  if (code.at(open) !== '{') return code.language === 'go' && /^(import|const|var|type)$/.test(before);
  if (code.language === 'python' || /^([=(,[?\]]|return)$/.test(before)) return false;
  // Go's literal touches its type. Others start with a key.
  const isLiteral = code.language === 'go' && code.touches(open);
  return (
    !isLiteral && !(code.at(open + 2) === ':' && !/^[:=]$/.test(code.at(open + 3)) && /^(:|\p{Lu}\w*)$/u.test(before))
  );
}

/** The lines of a body, after its docstring. */
function bodyLines(code: Code, declaration: Declaration): (Range & { indent: string }) | undefined {
  const open = code.language === 'ruby' ? code.endOfStatement(declaration.nameAt) : bodyOf(code, declaration);
  const first = code.tokens[(open ?? -2) + 1];
  if (!first || !code.endsLine(open!)) return undefined;
  const isPython = code.language === 'python';
  const head = isPython && declaration.doc ? declaration.doc.to : code.tokens[open!]!.from;
  const to = isPython ? declaration.to + 1 : code.lines[code.lineOf(declaration.to)]!.from;
  return { from: code.lines[code.lineOf(head)]!.to, to, indent: code.indentOf(first.line) };
}
