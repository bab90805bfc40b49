// The types of a file: which of them a place is in, and what they are made from.
import type { Code } from '../../../workspace/syntax/code.ts';
import { bodyOf, type Declaration } from '../../../workspace/syntax/declarations.ts';
import { declarationAt, type File } from '../sites/file.ts';
import { typeAt } from './spelled-types.ts';
import { isWord } from './value.ts';

export const SELF = /^(self|this|cls|Self)$/;

/** The type that a declaration is, or that it adds to from outside, as a Go method, an `impl` or `A.prototype.f` does. */
export function typeNameOf(code: Code, { kind, name, nameAt, line, parent }: Declaration): string | undefined {
  if (kind === 'class' || (code.language === 'rust' && /^\s*(unsafe )?impl\b/.test(code.line(line)))) return name;
  if (kind !== 'method') return undefined;
  if (code.language === 'go') return /^func \((?:\w+ )?\*?(\w+)/.exec(code.line(line))?.[1];
  const holder = code.at(nameAt - (code.at(nameAt - 2) === 'prototype' ? 4 : 2));
  return code.at(nameAt - 1) === '.' && !SELF.test(holder) && !parent ? holder : undefined;
}

/** What Java's `new Base() {` makes at this brace: a type with a name of our making, and its base. */
export function anonymousAt(code: Code, open: number): [name: string, base: string] | undefined {
  if (code.language !== 'java' || code.at(open) !== '{' || code.at(open - 1) !== ')') return undefined;
  let last = (code.tokens[open - 1]!.partner ?? 0) - 1;
  if (code.at(last) === '>') last = (code.angleOf(last, -1) ?? 0) - 1;
  let first = last;
  while (code.at(first - 1) === '.') first -= 2;
  return code.at(first - 1) === 'new' ? [`${code.path}:${open}`, code.at(last)] : undefined;
}

/** The types that a place is in, from the inside out. */
export function holdersAt(file: File, from: number): string[] {
  const { code } = file;
  const found: [from: number, name: string][] = [];
  for (let own = declarationAt(file, { from, to: from }); own; own = own.parent) {
    const name = typeNameOf(code, own);
    if (name) found.push([own.from, name]);
  }
  for (let open = code.tokens[code.indexAt(from)]?.parent; open !== undefined; open = code.tokens[open]!.parent) {
    const [name] = anonymousAt(code, open) ?? [];
    if (name) found.push([code.tokens[open]!.from, name]);
  }
  return found.sort(([one], [other]) => other - one).map(([, name]) => name);
}

/** The types whose members a type has too: its bases, traits and mixins, and what it embeds or is another name for. */
export function basesOf(code: Code, declaration: Declaration): string[] {
  const { nameAt, line, kind } = declaration;
  if (code.language === 'rust' && kind === 'block') return /(\w+)(?:<.*>)? for /.exec(code.line(line))?.slice(1) ?? [];
  if (kind !== 'class') return [];
  if (code.language === 'ruby' || code.language === 'go') {
    const pattern =
      code.language === 'go'
        ? /(?:^\s+\*?|^type \w+ = )(?:\w+\.)?(\w+)(?:\[.*\])?[ \t]*(?:$|\/\/|`)/gm
        : /(?:^\s*(?:include|extend|prepend)|\bclass \S+ <) (?:\w*::)*(\p{Lu}\w*)/gmu;
    return [...code.slice(declaration).matchAll(pattern)].map(([, name]) => name!);
  }
  const isAlias = code.at(nameAt - 1) === 'type';
  const end = (isAlias ? undefined : bodyOf(code, declaration)) ?? code.indexAt(declaration.to);
  const bases: string[] = [];
  for (let at = nameAt + 1; at < end && code.at(at) !== 'permits'; at++) {
    const isList = code.at(at) === '(' && code.language === 'python';
    if (isList || /^(extends|implements|[,:=&|+])$/.test(code.at(at))) {
      const isSetting = code.language === 'python' && (code.at(at) === '=' || code.at(at + 2) === '=');
      // One side of a union is read alone.
      const base = code.at(at + 2) === '|' && isWord(code.at(at + 1)) ? code.at(at + 1) : typeAt(code, at + 1)?.type;
      if (base && !isSetting) bases.push(base);
    } else at = (code.at(at) === '<' ? code.angleOf(at) : undefined) ?? Math.max(at, code.tokens[at]!.partner ?? 0);
  }
  return bases;
}
