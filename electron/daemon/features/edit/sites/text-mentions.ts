import type { Literal } from '../../../workspace/syntax/literal.ts';
import { holds, type Range } from '../../../workspace/syntax/range.ts';
import { declarationAt, withDoc, type File } from './file.ts';
import type { Mention } from './site.ts';

/** What a name in a comment or a string seems to stand for. `locals` are the file's variables of that name. */
export function inText(
  file: File,
  hit: Range,
  literal: Literal,
  locals: Range[],
): Pick<Mention, 'role'> & Partial<Mention> {
  const { code } = file;
  const around = declarationAt(file, hit);
  const hasLocal = around && locals.some((each) => holds(around, each));
  const role = literal.kind === 'string' ? 'string' : 'comment';
  // A compiled language looks a member up only by reflection.
  const mayLookUp = !/^(go|java|rust)$/.test(code.language) || /Field|Method/.test(code.line(code.lineOf(hit.from)));
  return {
    role,
    receiver: /(\w+)(?:[.#]|::)$/.exec(code.text.slice(Math.max(0, hit.from - 100), hit.from))?.[1],
    isMarked: isMarked(file, hit, literal),
    localIn: hasLocal ? (around.kind === 'class' ? 'class' : 'function') : undefined,
    isWholeString:
      role === 'string' && mayLookUp && code.slice(literal.whole ?? literal).slice(1, -1) === code.slice(hit),
  };
}

function isMarked(file: File, hit: Range, literal: Literal): boolean {
  const { code } = file;
  if (literal.kind === 'string') {
    const open = code.tokens[code.indexAt(hit.from)]!.parent ?? 0;
    return literal.to - literal.from === hit.to - hit.from + 2 && code.at(open - 2) === '__all__';
  }
  const before = code.text.slice(code.lines[code.lineOf(hit.from)]!.from, hit.from).slice(-100);
  const after = code.text.slice(hit.to, hit.to + 2);
  const around = declarationAt(file, hit);
  const opensDoc =
    around?.name === code.slice(hit) && withDoc(around).from === hit.from - before.length && !/\w/.test(before);
  const isTagged = /([@:]param( \{.*\})?|\{@\w+|:type) $|[`#[+]$|\w\.$/.test(before);
  return opensDoc || isTagged || /^(\(|`)/.test(after) || (/^\s+$/.test(before) && /^(:| \()/.test(after));
}
