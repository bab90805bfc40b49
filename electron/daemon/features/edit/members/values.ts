import { getOrCreate } from '../../../../contract/maps.ts';
import type { Code } from '../../../workspace/syntax/code.ts';
import type { Declaration } from '../../../workspace/syntax/declarations.ts';
import { isJavaScript } from '../../../workspace/syntax/language.ts';
import type { Variable } from '../../../workspace/syntax/variable.ts';
import { declarationAt, declaredAt, type File } from '../sites/file.ts';
import { holdersAt, SELF } from './holders.ts';
import { BASICS, typeAt, typeBefore } from './spelled-types.ts';
import { BASIC, elementOf, isCapitalised, isWord, memberOf, type Named, type Value } from './value.ts';

/** How many members of a chain, or variables behind one another, are followed. */
const MOST_STEPS = 20;
const TYPE_FIRST = /^(java|csharp|cpp)$/;
const NO_VALUE = /^(None|True|False|null|nil|undefined|lambda|function|func|async|if|match|not|yield)$/;

/** Follows the expressions of one file back to where a type is spelled out, or to a name that another file may declare. */
export class Values {
  readonly #code: Code;
  readonly #byPlace: Map<number, Variable>;
  readonly #declarations = new Map<string, Variable[]>();
  readonly #known = new Map<number, Value | undefined>();
  #depth = 0;

  constructor(
    private readonly file: File,
    variables: Variable[],
  ) {
    this.#code = file.code;
    this.#byPlace = new Map(variables.map((each) => [each.from, each]));
    for (const each of variables) if (each.declares) getOrCreate(this.#declarations, keyOf(each), () => []).push(each);
  }

  /** What the name at a token is a member of: what stands before its dot, the object that it is a key of, or its class. */
  holderOf(index: number): Value | undefined {
    const code = this.#code;
    const name = code.at(index - 1) === '#' ? index - 1 : index;
    const last = this.#beforeDot(name);
    if (last === undefined) return this.#own(index, true);
    const first = this.#startOf(last);
    return first === undefined ? undefined : this.#valueAt(first, last);
  }

  /** The object, struct or pattern in these braces. */
  literalAt(open: number | undefined): Value | undefined {
    const code = this.#code;
    if (open === undefined || !/^[{[]$/.test(code.at(open))) return undefined;
    const [before, { parent, partner = open }] = [code.at(open - 1), code.tokens[open]!];
    if (code.language === 'rust') return typeAt(code, open - 1, this.#own(open)?.type);
    if (code.language === 'go') {
      if (/^[{,:]$/.test(before)) return elementOf(this.literalAt(parent));
      let first = open - 1;
      while (code.touches(first) && /^[\p{L}\d_.*[\]]/u.test(code.at(first - 1))) first--;
      return typeAt(code, first);
    }
    const after = code.at(partner + 1);
    const isPattern = /^(const|let|var)$/.test(before) || (code.at(parent ?? -1) === '(' && /^[(,]$/.test(before));
    if (/^(as|satisfies)$/.test(after) || (after === ':' && isPattern)) return typeAt(code, partner + 2);
    if (after === '=') return isPattern ? this.#valueAt(partner + 2) : undefined;
    if (after === 'of') return elementOf(this.#valueAt(partner + 2));
    return this.#expectedAt(open, partner);
  }

  /** The type of what is declared at a token. That of a function is its result's. */
  declaredAt(index: number): Value | undefined {
    if (this.#known.has(index) || this.#depth > MOST_STEPS) return this.#known.get(index);
    // Its own value may name it again.
    this.#known.set(index, undefined);
    this.#depth++;
    const declaration = declaredAt(this.file, index);
    const isFunction = declaration?.parameters !== undefined && this.#code.at(index + 1) !== ':';
    const value = isFunction ? this.#resultOf(declaration) : this.#variableAt(index);
    this.#depth--;
    this.#known.set(index, value);
    return value;
  }

  /** The types of a script's parameters, which tell what an object that is passed must be, or of a Rust variant's. */
  parametersAt(index: number): (Value | undefined)[] | undefined {
    const code = this.#code;
    const declaration = declaredAt(this.file, index);
    if (code.language === 'rust' && !declaration && code.at(index + 1) === '(')
      return code.itemsIn(index + 1).map(([first]) => typeAt(code, first));
    const parameters = declaration?.parameters;
    if (parameters === undefined || code.language !== 'typescript') return undefined;
    return code.itemsIn(parameters).map(([first, last]) => {
      let at = first;
      while (at < last && code.at(at) !== ':') at = Math.max(at, code.tokens[at]!.partner ?? 0) + 1;
      return at < last ? typeAt(code, at + 1) : undefined;
    });
  }

  #own(index: number, withOuter = false): Named | undefined {
    const [type, ...outer] = holdersAt(this.file, this.#code.tokens[index]!.from);
    return type === undefined ? undefined : { type, ...(withOuter && this.#code.language === 'java' && { outer }) };
  }

  /** The last token before the `.`, `::` or `->` that leads to a name. */
  #beforeDot(index: number): number | undefined {
    const [first, second] = [this.#code.at(index - 2), this.#code.at(index - 1)];
    if (second === '.') return first === '.' ? undefined : index - (first === '&' ? 3 : 2);
    const isArrow = first + second === '->' && /^(cpp|php)$/.test(this.#code.language);
    return first + second === '::' || isArrow ? index - 3 : undefined;
  }

  /** The first token of a chain of members, calls and subscripts. */
  #startOf(last: number): number | undefined {
    const code = this.#code;
    for (let at = last, steps = 0; at >= 0 && steps < 3 * MOST_STEPS; steps++) {
      const { text, partner = at } = code.tokens[at]!;
      if (/^[!?.]$/.test(text)) at--;
      else if (partner < at) {
        if (!code.touches(partner) || !/^[\p{L}\d_$)\].>!]/u.test(code.at(partner - 1))) return partner;
        at = code.at(partner - 1) === '>' ? (code.angleOf(partner - 1, -1) ?? 0) - 1 : partner - 1;
      } else {
        const name = /^[#@]$/.test(code.at(at - 1)) ? at - 1 : at;
        const before = this.#beforeDot(name);
        if (before === undefined) return name;
        at = before;
      }
    }
    return undefined;
  }

  /** Undefined for an expression with an operator. It ends at `last`, or else with its statement or item. */
  #valueAt(start: number, last = Infinity): Value | undefined {
    const code = this.#code;
    let at = start;
    while (/^([&*]|mut|await|new)$/.test(code.at(at)) && !(isWord(code.at(at)) && code.touches(at + 1))) at++;
    const token = code.tokens[at];
    if (!token) return undefined;
    if (code.language === 'go') {
      if (/^(make|new)$/.test(token.text) && code.at(at + 1) === '(') return typeAt(code, at + 2);
      if (/^(\[|map)$/.test(token.text)) return typeAt(code, at);
    }
    if (token.text === 'cast' && code.language === 'python') return typeAt(code, at + 2);
    const end = Math.max(at, token.partner ?? 0);
    if (token.text === '(' && TYPE_FIRST.test(code.language) && end < last && /^[\p{L}(]/u.test(code.at(end + 1)))
      return typeAt(code, at + 1);
    let value = this.#startingValue(at);
    at = token.text === '@' ? at + 2 : end + 1;
    for (let steps = 0; at <= last && at < code.tokens.length; steps++) {
      const { text, partner = at } = code.tokens[at]!;
      const dotted = at + (text === '.' ? 1 : 2);
      const isPrivate = code.at(dotted) === '#';
      const name = dotted + Number(isPrivate);
      if (steps > MOST_STEPS) return undefined;
      if (text === 'as') return typeAt(code, at + 1);
      if (text === '.' && code.at(name) === '(' && code.language === 'go') {
        value = code.at(name + 1) === 'type' ? undefined : typeAt(code, name + 1);
        at = (code.tokens[name]!.partner ?? name) + 1;
      } else if (isWord(code.at(name)) && this.#beforeDot(dotted) === at - 1) {
        value = memberOf(value, code.at(name));
        at = name + 1;
      } else if (code.touches(at) && /^[([{<!?]$/.test(text)) {
        const isSlice = text === '[' && code.slice(code.rangeOf(at, partner)).includes(':');
        if (text === '[' && !isSlice) value = elementOf(value);
        if (text === '?' && code.language === 'rust') value = memberOf(value, 'unwrap');
        if (text === '!' && code.language === 'rust') value = undefined;
        at = ((text === '<' ? code.angleOf(at) : partner) ?? at) + 1;
      } else
        return /^[,;:)\]{}]$/.test(text) || (code.startsLine(at) && /^[\p{L}_$@#]/u.test(text)) ? value : undefined;
    }
    return value;
  }

  #startingValue(index: number): Value | undefined {
    const code = this.#code;
    const { text, from, partner } = code.tokens[index]!;
    if (text === '(') return this.#valueAt(index + 1, (partner ?? 0) - 1);
    if (code.literalAt(from) || (text === '[' && partner !== index + 1)) return { type: BASIC };
    if (SELF.test(text)) return this.#own(index);
    const own = (member: string): Value | undefined => memberOf(this.#own(index, true), member);
    if (text === 'super') return own('super');
    if (text === '@') return own(code.at(index + 1));
    if (!isWord(text) || NO_VALUE.test(text)) return undefined;
    const variable = this.#byPlace.get(from);
    if (!variable?.binding && BASICS.test(text) && code.language !== 'java') return { type: BASIC };
    if (variable?.binding === 'local') return this.#localAt(variable, index);
    if (code.language === 'java' && (variable?.binding === 'member' || !/^\p{Lu}.*\p{Ll}/u.test(text)))
      return own(text);
    if (!variable && !isCapitalised(text)) return undefined;
    return { member: text, isImported: variable?.binding === 'import' };
  }

  /** In Python, each assignment declares. */
  #localAt(variable: Variable, use: number): Value | undefined {
    const code = this.#code;
    const all = this.#declarations.get(keyOf(variable)) ?? [];
    const own = all.findLast(({ from }) => code.lineOf(from) < code.lineOf(variable.from)) ?? all[0];
    if (!own) return undefined;
    const index = code.indexAt(own.from);
    const isSwitch = code.language === 'go' && /\.\(type\) \{/.test(code.line(code.tokens[index]!.line));
    if (!isSwitch) return this.declaredAt(index);
    // It has the type of the case that it is used in.
    const head = new RegExp(`^${code.indentOf(code.tokens[index]!.line)}(case|default)\\b`);
    let line = code.tokens[use]!.line;
    while (line > code.tokens[index]!.line && !head.test(code.line(line))) line--;
    return /^\s*case [^,]+:/.test(code.line(line)) ? typeAt(code, code.indexAt(code.lines[line]!.from) + 1) : undefined;
  }

  #resultOf({ nameAt, parameters }: Declaration): Value | undefined {
    const code = this.#code;
    const own = this.#own(nameAt)?.type;
    if (TYPE_FIRST.test(code.language)) return typeBefore(code, nameAt, own);
    const next = (code.tokens[parameters!]!.partner ?? 0) + 1;
    if (code.language === 'go') {
      const isNamed = code.at(next) === '(' && code.tokens[next + 2] && !code.touches(next + 2);
      return code.startsLine(next) ? undefined : typeAt(code, next + Number(code.at(next) === '(') + Number(isNamed));
    }
    if (code.at(next) + code.at(next + 1) === '->') return typeAt(code, next + 2, own);
    return code.at(next) === ':' && code.language !== 'python' ? typeAt(code, next + 1, own) : undefined;
  }

  #variableAt(index: number): Value | undefined {
    const code = this.#code;
    if (code.language === 'go') return this.#goVariableAt(index);
    const { parent, from } = code.tokens[index]!;
    const before = code.at(index - 1);
    if (TYPE_FIRST.test(code.language) && before !== 'var') return typeBefore(code, index);
    if (this.#byPlace.get(from)?.isShorthand) return memberOf(this.literalAt(parent), code.at(index));
    if (code.language === 'rust' && code.at(parent ?? -1) === '(' && isCapitalised(code.at(parent! - 1)))
      return this.#unpackedAt(index, parent!);
    const next = index + (/^[?!]$/.test(code.at(index + 1)) ? 2 : 1);
    if (/^(for|const|let|&|mut)$/.test(before) && code.at(next) === (isJavaScript(code.language) ? 'of' : 'in'))
      return elementOf(this.#valueAt(next + 1));
    // One of several that are unpacked, or what `with` and `lambda` name.
    const isItem = before === ',' && parent === undefined;
    if (isItem || /^(as|lambda|\*)$/.test(before)) return undefined;
    if (code.at(next) === ':') return code.at(next + 1) === '=' ? this.#valueAt(next + 2) : this.#typeAfter(next);
    // A default value is only one of those that a parameter takes.
    const isParameter = code.at(parent ?? -1) === '(' && !/^(const|let|var)$/.test(before);
    return code.at(next) === '=' && !isParameter ? this.#valueAt(next + 1) : undefined;
  }

  #typeAfter(colon: number): Value | undefined {
    return typeAt(this.#code, colon + 1, this.#own(colon)?.type);
  }

  /** As in Rust's `Some(a) = list.pop()` and `Shape::Circle(a) =>`. */
  #unpackedAt(index: number, open: number): Value | undefined {
    const code = this.#code;
    const after = (code.tokens[open]!.partner ?? open) + 1;
    if (/^(Some|Ok)$/.test(code.at(open - 1)))
      return code.at(after) === '=' && code.at(after + 1) !== '>'
        ? memberOf(this.#valueAt(after + 1), 'unwrap')
        : undefined;
    const of = this.#valueAt(this.#startOf(open - 1) ?? open - 1, open - 1);
    return of && { argument: code.itemsIn(open).findIndex(([, last]) => last >= index), of };
  }

  /** As in `a, b T`, `a, err := f()` and `for _, a := range list`. */
  #goVariableAt(index: number): Value | undefined {
    const code = this.#code;
    let next = index + 1;
    while (code.at(next) === ',') next += 2;
    if (!/^[:=]$/.test(code.at(next))) return typeAt(code, next);
    const first = next + (code.at(next) === ':' ? 2 : 1);
    const isFirst = code.at(index - 1) !== ',';
    if (code.at(first) === 'range') return isFirst ? undefined : elementOf(this.#valueAt(first + 1));
    return isFirst ? this.#valueAt(first) : undefined;
  }

  /** The type that the code around an expression asks of it. */
  #expectedAt(first: number, last: number): Value | undefined {
    const code = this.#code;
    const { parent } = code.tokens[first]!;
    const before = code.at(first - 1);
    if (before === 'return') {
      const around = declarationAt(this.file, code.tokens[first]!);
      return around?.parameters === undefined ? undefined : this.declaredAt(around.nameAt);
    }
    if (before === '=') {
      const { line } = code.tokens[first - 1]!;
      let name = code.indexAt(code.lines[line]!.from);
      while (/^(export|const|let|var|private|protected|public|static|readonly|#)$/.test(code.at(name))) name++;
      return code.at(name + 1) === ':' ? this.#typeAfter(name + 1) : this.#valueAt(name, first - 2);
    }
    if (parent === undefined) return undefined;
    if (before === ':' && /^[{,]$/.test(code.at(first - 3)))
      return memberOf(this.literalAt(parent), code.at(first - 2));
    if (!/^[,([]$/.test(before) || !/^[,)\]]$/.test(code.at(last + 1))) return undefined;
    if (code.at(parent) === '[') return elementOf(this.literalAt(parent));
    const callee = code.touches(parent) && isWord(code.at(parent - 1)) ? this.#startOf(parent - 1) : undefined;
    const of = callee === undefined ? undefined : this.#valueAt(callee, parent - 1);
    return of && { argument: code.itemsIn(parent).findIndex(([start]) => start === first), of };
  }
}

const keyOf = ({ name, scope }: Variable): string => `${name} ${scope?.from}`;
