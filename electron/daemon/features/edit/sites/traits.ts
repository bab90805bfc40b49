// What a declaration says of itself that a rename must heed.
import { posix } from 'node:path';
import type { Code } from '../../../workspace/syntax/code.ts';
import type { Declaration } from '../../../workspace/syntax/declarations.ts';
import { isJavaScript } from '../../../workspace/syntax/language.ts';
import { isCapitalised } from '../members/value.ts';
import { declarationAt, declaredAt, moduleNamesOf, type File } from './file.ts';
import type { Mention } from './site.ts';

/** Of the name that a token declares. */
export function traitsAt(file: File, index: number, { role, receiver }: Partial<Mention>): Partial<Mention> {
  const { code } = file;
  const token = code.tokens[index]!;
  const declared = declaredAt(file, index);
  const head = declared ? code.text.slice(declared.from, token.from) : '';
  const isPublicClass = declared?.kind === 'class' && declared.isPublic;
  return {
    modules: role === 'top' ? moduleNamesOf(code) : undefined,
    reach: role === 'member' ? reachOf(code, index) : undefined,
    isCallable: declared?.parameters !== undefined && !/property\b|\.setter\b|\b[gs]et $/.test(head),
    isOverride: /@[Oo]verride\b|\boverride /.test(head),
    isOfInstance: isJavaScript(code.language) && (receiver === 'this' || isInClass(code, declarationAt(file, token))),
    namesFile: isPublicClass && code.language === 'java' && posix.parse(code.path).name === token.text,
  };
}

/** Where a member can be used, if not everywhere. */
function reachOf(code: Code, index: number): Mention['reach'] {
  const { text, line, from } = code.tokens[index]!;
  const head = code.text.slice(code.lines[line]!.from, from);
  if (code.language === 'go') return isCapitalised(text) ? undefined : 'folder';
  const isRustField = code.language === 'rust' && head.trim() === '' && code.at(index + 1) === ':';
  return isRustField ? 'folder' : /\bprivate |#$/.test(head) && code.language !== 'ruby' ? 'file' : undefined;
}

const isInClass = (code: Code, own: Declaration | undefined): boolean =>
  own !== undefined && (code.at(own.nameAt - 1) === 'class' || isInClass(code, own.parent));

/** A fixture, or a test, which takes fixtures by their names. */
export const isInjected = ({ code }: File, own: Declaration | undefined): boolean =>
  own !== undefined &&
  code.language === 'python' &&
  (own.name.startsWith('test') ||
    /^\s*@(pytest\.)?fixture\b/m.test(code.text.slice(own.from, code.lines[own.line]!.from)));
