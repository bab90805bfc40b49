import type { Code } from '../../../workspace/syntax/code.ts';
import type { Declaration } from '../../../workspace/syntax/declarations.ts';
import { holds } from '../../../workspace/syntax/range.ts';
import type { Variable } from '../../../workspace/syntax/variable.ts';

export const SELF = /^(self|this|cls|Self)$/;

const TYPE_BEFORE = /(\p{Lu}\w+)(?:<[^=;()]*>)? $/u;
/** As in `a: &Cache`, `a *pkg.Cache`, `a = new Cache()` and `a := NewCache()`. */
const TYPE_AFTER =
  /^(?:\??: | (?=[*\w])| :?= (?=.*[({])(?:new )?)(?:[&*]|'\w+ |mut |dyn |(?:Box|Rc|Arc)<|Optional\[|[a-z]\w*\.|New)*(\p{Lu}\p{Ll}\w*)/u;

/** The type that a variable's declaration spells out. `namesakes` are all variables of its name. */
export function typeOf(code: Code, variable: Variable, namesakes: Variable[]): string | undefined {
  const own = namesakes.filter(
    ({ declares, scope }) => declares && scope?.from === variable.scope?.from && holds(scope!, variable),
  );
  const declared = own.findLast(({ from }) => from <= variable.from) ?? own[0];
  if (!declared) return undefined;
  const line = code.spanOf(code.lineOf(declared.from));
  const before =
    code.language === 'java' ? TYPE_BEFORE.exec(code.text.slice(line.from, declared.from).slice(-100)) : null;
  const type = (before ?? TYPE_AFTER.exec(code.text.slice(declared.to, line.to).slice(0, 100)))?.[1];
  return type === 'Self' ? undefined : type;
}

/** The type that a declaration is or belongs to: its class, or what Go's receiver or Rust's `impl` names. */
export function ownerOf(code: Code, declaration: Declaration | undefined): string | undefined {
  if (!declaration || declaration.kind === 'class') return declaration?.name;
  const head = /^func \((?:\w+ )?\*?(\w+)|^\s*impl(?:<.*?>)? (?:.* for )?(\w+)/.exec(code.line(declaration.line));
  return head ? (head[1] ?? head[2]) : ownerOf(code, declaration.parent);
}
