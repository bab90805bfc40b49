// Reads a type where the code spells it out. Undefined is for one that could be anything, or one of several.
import type { Code } from '../../../workspace/syntax/code.ts';
import { BASIC, isWord, type Named } from './value.ts';

const PREFIX = /^([&*?|]|mut|dyn|impl|const|readonly)$/;
/** These have the members of their first argument. */
const WRAPPER =
  /^(Box|Rc|Arc|Pin|Promise|Readonly|Partial|Required|NonNullable|Omit|Pick|Final|ClassVar|Annotated|[Tt]ype)$/;
/** Other collections hold what their last argument names, as a map does. */
const HOLDS_FIRST = /^(Result|(Async)?Generator)$/;
export const BASICS =
  /^(str|[Ss]tring|bytes?|rune|char|u?int\d*|[uif]\d+|number|float\d*|bool(ean)?|list|dict|set|tuple)$/;
const OPEN = /^([Aa]ny|[Oo]bject|unknown|interface|struct|func|typeof|keyof|var|Union|Callable)$/;
const NOTHING = /^(None|null|undefined)$/;

/** The type that starts at a token. `own` is what `Self` means there. */
export function typeAt(code: Code, first: number, own?: string): Named | undefined {
  let at = first;
  while (PREFIX.test(code.at(at)) || (code.language === 'go' && code.at(at) === '.') || code.at(at) === "'")
    at += code.at(at) === "'" ? 2 : 1;
  const quoted = code.language === 'python' && /^["'](?:\w+\.)*(\w+)(?: \| None)?["']$/.exec(code.at(at));
  if (quoted) return { type: quoted[1]! };
  const brackets = code.tokens[code.at(at) === 'map' ? at + 1 : at];
  if (brackets?.text === '[' && /^(go|rust)$/.test(code.language))
    return { type: BASIC, element: typeAt(code, (code.language === 'go' ? (brackets.partner ?? at) : at) + 1, own) };
  if (!isWord(code.at(at))) return undefined;
  while (/^(\.|::)[\p{L}_]/u.test(code.text.slice(code.tokens[at]!.to, code.tokens[at]!.to + 3)))
    at += code.at(at + 1) === '.' ? 2 : 3;

  const name = code.at(at);
  const close = closerOfArguments(code, at + 1);
  const types = close === undefined ? [] : code.itemsIn(at + 1, close).map(([start]) => typeAt(code, start, own));
  const next = (close ?? at) + 1;
  if (code.at(next) === '|' && /^(python|typescript)$/.test(code.language) && !NOTHING.test(code.at(next + 1)))
    return undefined;
  const type = namedType(name, types, code, own);
  if (code.at(next) === '[' && code.language === 'typescript' && code.at(next + 1) !== ']') return undefined;
  return code.at(next) === '[' && code.at(next + 1) === ']' ? { type: BASIC, element: type } : type;
}

function closerOfArguments(code: Code, open: number): number | undefined {
  if (code.at(open) === '<') return code.angleOf(open);
  return code.at(open) === '[' && /^(python|go)$/.test(code.language) ? code.tokens[open]!.partner : undefined;
}

function namedType(name: string, types: (Named | undefined)[], code: Code, own?: string): Named | undefined {
  if (name === 'Self' || name === 'this') return own ? { type: own } : undefined;
  if (OPEN.test(name) || NOTHING.test(name)) return undefined;
  if (types.length > 0 && (WRAPPER.test(name) || (name === 'Optional' && code.language === 'python'))) return types[0];
  return { type: BASICS.test(name) ? BASIC : name, element: types.at(HOLDS_FIRST.test(name) ? 0 : -1) };
}

/** The type that stands before a name, as in Java. */
export function typeBefore(code: Code, name: number, own?: string): Named | undefined {
  let at = name - 1;
  while (/^[[\].]$/.test(code.at(at))) at--;
  const isVariadic = code.at(at + 1) === '.';
  if (code.at(at) === '>') at = (code.angleOf(at, -1) ?? 0) - 1;
  if (!isWord(code.at(at)) || /^(return|else|case|new)$/.test(code.at(at))) return undefined;
  const type = typeAt(code, at, own);
  return isVariadic ? { type: BASIC, element: type } : type;
}
