import type { Code } from '../../../workspace/syntax/code.ts';
import { isData, isProse } from '../../../workspace/syntax/language.ts';
import type { Range } from '../../../workspace/syntax/range.ts';
import { isCapitalised } from '../members/value.ts';
import type { StepOf } from '../plan/step.ts';
import { hitsOf } from './file.ts';

/** Where a name stands, apart from longer names and from the names of files, packages and modules. */
export function hitsOfName(code: Code, name: string, what: StepOf<'rename'>['what']): Range[] {
  // In Ruby, `empty?` is another name than `empty`.
  const isLonger = ({ to }: Range): boolean =>
    code.language === 'ruby' && !code.literalAt(to) && /^[?!](?!=)/.test(code.text.slice(to, to + 2));
  // Nor is a Rust module the function or value that it is named after.
  const isModule = ({ from, to }: Range): boolean =>
    code.language === 'rust' &&
    !/^(any|class)$/.test(what) &&
    /^\p{Ll}/u.test(name) &&
    (code.at(code.indexAt(from) - 1) === 'mod' || /^::[^<]/.test(code.text.slice(to, to + 3)));
  return hitsOf(code.text, name).filter(
    (hit) => !isInPath(code, hit, name) && !isLonger(hit) && !isModule(hit) && !isPackage(code, hit),
  );
}

function isInPath(code: Code, hit: Range, name: string): boolean {
  if (name.includes('/') || (!code.literalAt(hit.from) && !isProse(code.language) && !isData(code.language)))
    return false;
  const [before, after] = [code.text.slice(Math.max(0, hit.from - 2), hit.from), code.text.slice(hit.to, hit.to + 6)];
  return /[\w.]\/$/.test(before) || /^(\/[\w.]|\.([cm]?[jt]sx?|py|go|rs|rb|java|md|json|html|css)\b)/.test(after);
}

/** A part of a Java package's name, such as `charset` in `java.nio.charset.Charset`. */
function isPackage(code: Code, { from, to }: Range): boolean {
  if (code.language !== 'java' || isCapitalised(code.text[from]!)) return false;
  const before = code.text.slice(code.lines[code.lineOf(from)]!.from, from).slice(-200);
  if (/^package /.test(before)) return true;
  return code.text[to] === '.' && /(^import (static )?|(?<![\w.])(javax?|com|org)\.)([a-z]\w*\.)*$/.test(before);
}
