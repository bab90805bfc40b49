import type { Code } from '../../../workspace/syntax/code.ts';
import { commentAbove, type Declaration } from '../../../workspace/syntax/declarations.ts';
import { holds, rangeAt, type Range } from '../../../workspace/syntax/range.ts';
import { variablesOf } from '../../../workspace/syntax/variables.ts';
import { Values } from '../members/values.ts';
import type { StepOf } from '../plan/step.ts';
import { commentsToRemove } from './comment-removals.ts';
import { deletion, listDeletions } from './deletions.ts';
import { callAt, isBareBody, type Span } from './call-removals.ts';
import { argumentsIn, deadBranches, passedIn, type Callee } from './argument-removals.ts';
import { importsToRemove } from './import-removals.ts';
import { declarationAt, declaredAt, hasTerm, hitsOf, isInScope, shownOf, withDoc, type File } from './file.ts';
import { importsIn } from './imports.ts';
import { lastLineOfBlock, sitesAt } from './lines.ts';
import type { Decided, Site } from './site.ts';

type Target = StepOf<'remove'>['targets'][number];

/** Code takes out what is a whole statement, definition, comment or item of a list. Any other part goes to the model. */
export async function removalsIn(
  file: File,
  { targets, clues = [], isDescribed, reimported }: StepOf<'remove'>,
  callees: Callee[],
): Promise<Site[]> {
  const { code } = file;
  const items = new Map<number, Set<number>>();
  const removeItem = (open: number, position: number): void =>
    void items.set(open, (items.get(open) ?? new Set<number>()).add(position));
  const parts: (Range & { term: string })[] = [];
  const importLines = importsIn(code);
  const hitsFor = ({ what, find }: Target): Range[] =>
    (find ? hitsOf(code.text, find) : (file.matched ?? [])).filter(
      ({ from, to }) => !code.literalAt(from) || what === 'line' || what === 'part' || code.literalAt(from)!.to < to,
    );
  const sites = targets.flatMap(({ what, find }): Site[] => {
    if (what === 'import' || what === 'argument') return [];
    if (what === 'comment' || what === 'docstring') return commentsToRemove(file, what, find);
    if (what === 'definition') return isDescribed ? described(file) : definitions(file, find);
    const statements = hitsFor({ what, find })
      .filter((hit) => isInScope(file, hit))
      .flatMap((hit) => {
        if (what === 'call' && rangeAt(importLines, hit.from)) return [];
        const whole = what !== 'part' && statementAt(file, hit, what);
        const item = (whole === undefined || what === 'part') && itemAt(code, hit);
        if (item) removeItem(...item);
        else if (whole === undefined || what === 'part') parts.push({ ...hit, term: find });
        return whole || [];
      });
    return file.matched ? statements : singledOut(code, statements, clues);
  });
  const rest = parts.filter((part) => !sites.some((site) => holds(site, part)));
  const uses = targets
    .flatMap(({ what, find }) => (what === 'definition' && nameIn(find) ? hitsOf(code.text, nameIn(find)!) : []))
    .filter((hit) => !code.literalAt(hit.from) && !sites.some((site) => holds(site, hit)))
    .map((hit): Site => ({ ...hit, kind: 'left', why: `${code.slice(hit)} is still named here` }));
  sites.push(
    ...targets
      .flatMap((target) => (target.what === 'argument' ? deadBranches(file, target.find) : []))
      .filter((dead) => !sites.some((site) => holds(site, dead))),
  );
  const used = targets.flatMap((target) =>
    target.what === 'argument' ? argumentsIn(file, hitsFor(target), sites, removeItem) : [],
  );
  const doubted = passedIn(file, callees, removeItem);
  const methods = new Set(callees.flatMap(({ name, owner }) => (owner ? name : [])));
  const values = methods.size > 0 && new Values(file, (await variablesOf(code.path, code.text)) ?? []);
  function methodCallAt(open: number): Decided['call'] {
    const name = code.at(open - 1);
    if (!values || !methods.has(name) || declaredAt(file, open - 1)) return undefined;
    const receiver = code.at(open - 2) === '.' ? code.at(open - 3) : undefined;
    return { name, label: code.path, holder: values.holderOf(open - 1), receiver };
  }
  const imports = await importsToRemove(
    code,
    targets.filter(({ what }) => what === 'import').map(({ find }) => find),
    reimported,
  );
  return [
    ...sites,
    ...uses,
    ...used,
    ...doubted,
    ...imports,
    ...[...items].flatMap(([open, positions]) =>
      listDeletions(code, open, positions).map((site) => ({ ...site, call: methodCallAt(open) })),
    ),
    ...sitesAt(file, rest),
  ];
}

/** The list that a hit is a whole item of, and its position there. The arguments of a call are no such list. */
function itemAt(code: Code, hit: Range): [open: number, position: number] | undefined {
  const [first, last] = [code.indexAt(hit.from), code.indexAt(hit.to - 1)];
  const open = code.tokens[first]?.parent;
  if (open === undefined || code.literalAt(hit.from)?.kind === 'comment') return undefined;
  const follows = open > 0 && !code.startsLine(open) && /[\w)\]]$/.test(code.at(open - 1)) && code.touches(open);
  const position = code.itemsIn(open).findIndex((item) => item[0] === first && item[1] === last);
  const isWhole =
    code.slice(code.rangeOf(first, last)).replace(/^["']|["']$/g, '') === code.slice(hit).replace(/^["']|["']$/g, '');
  const isList = code.at(open) === '[' || code.itemsIn(open).length > 1;
  return position !== -1 && isWhole && isList && !follows ? [open, position] : undefined;
}

/** Where only some of the statements have a clue, or what is imported from it, the others stay. */
function singledOut(code: Code, statements: Site[], clues: string[]): Site[] {
  const imports = importsIn(code).map((each) => code.slice(each));
  const terms = clues.flatMap((clue) => [
    clue,
    ...imports.flatMap(
      (line) => (hasTerm(line, clue) && /([\w$]+)\s*(?:=\s*require|from\s*['"])/.exec(line)?.[1]) || [],
    ),
  ]);
  const clueIn = (site: Site): string | undefined => terms.find((term) => hasTerm(code.slice(site), term));
  const clue = statements.map(clueIn).find(Boolean);
  return statements.map((site) =>
    !clue || clueIn(site) ? site : { ...(site.about ?? site), kind: 'left', why: `it stays, since it has no ${clue}` },
  );
}

const nameIn = (term: string): string | undefined => /[\p{L}\p{N}_$]+(?=[?!]?(\(.*)?$)/u.exec(term)?.[0];

function definitions(file: File, name: string): Site[] {
  const { declarations, scopes } = file;
  const own = nameIn(name);
  if (!own && !scopes && !file.matched) return [];
  if (own && !declarations.some((each) => each.name === own)) return localDefinitions(file, own);
  return declarations
    .filter((each) => (own ? each.name === own : !scopes || scopes.includes(each)) && isInScope(file, each))
    .map((each) => {
      const site = withoutDefinition(file.code, each);
      // A pattern may pick a definition by its annotations or its documentation.
      const head = { from: withDoc(each).from, to: Math.max(site.about!.to, each.doc?.to ?? 0) };
      return file.matched && !own ? { ...site, about: head } : site;
    });
}

/** The statements that declare a function's own variable, and nothing else. */
const localDefinitions = (file: File, name: string): Site[] =>
  hitsOf(file.code.text, name).flatMap((hit) => {
    const { code } = file;
    const index = code.indexAt(hit.from);
    const isDeclared =
      /^(var|let|const)$/.test(code.at(index - 1)) && code.startsLine(index - 1) && /^[=:;]$/.test(code.at(index + 1));
    const isAlone = (): boolean => code.itemsIn(index, code.endOfStatement(index) + 1).length === 1;
    return (
      (isDeclared &&
        !code.literalAt(hit.from) &&
        isInScope(file, hit) &&
        isAlone() &&
        statementAt(file, hit, 'line')) ||
      []
    );
  });

/** What holds other definitions is not offered beside them. */
function described(file: File): Site[] {
  const holders = new Set(
    file.declarations.map(({ parent }) => (/^(class|block)$/.test(parent?.kind ?? '') ? parent : undefined)),
  );
  return file.declarations
    .filter((each) => !holders.has(each) && (!each.parent || holders.has(each.parent)) && isInScope(file, each))
    .map((each) => withoutDefinition(file.code, each));
}

const withoutDefinition = (code: Code, { from, to, kind, line }: Declaration): Site => ({
  ...deletion(
    code,
    { from: commentAbove(code, code.lineOf(from))?.from ?? from, to },
    { withGap: kind !== 'constant' },
  ),
  about: code.spanOf(line),
  shown: code.line(line),
});

/** False where the hit is not what is to go, and undefined where it is only part of a statement. */
function statementAt(file: File, hit: Range, what: Target['what']): Site[] | false | undefined {
  const { code } = file;
  const literal = code.literalAt(hit.from);
  const line = code.lineOf(hit.from);
  if (literal?.kind === 'comment') return isDirective(code.slice(hit)) && [deletion(code, literal)];
  if (literal?.kind === 'docstring' || (literal && code.lineOf(literal.from) < line)) return false;
  // A whole function or class goes only when it is asked for as one.
  const declared = declaredAt(file, code.indexAt(hit.to - 1));
  if (declared && !literal && (what === 'call' || declared.kind !== 'constant')) return false;
  const span =
    decoratorAt(code, hit) ??
    (what === 'call' ? callAt(code, hit) : isAfterName(file, hit) ? undefined : lineAt(code, line));
  if (!span) return undefined;
  const [first, last] = span;
  if (hasOtherBranch(code, span))
    return [{ ...hit, kind: 'left', why: 'it has another branch, so say what is to stay' }];
  const range = code.rangeOf(first, last);
  const shown = shownOf(code, code.spanOf(line, code.tokens[last]!.line));
  const filler = fillerFor(code, first);
  return [
    { ...(filler ? { kind: 'decided' as const, ...range, text: filler } : deletion(code, range)), about: hit, shown },
  ];
}

/** One branch of an `if` is no reason to remove the others. */
const hasOtherBranch = (code: Code, [first, last]: Span): boolean =>
  code.at(first) === 'if' &&
  code.tokens
    .slice(first, last)
    .some(
      ({ text, line }) =>
        /^(else|elif|elsif)$/.test(text) && code.indentOf(line) === code.indentOf(code.tokens[first]!.line),
    );

/** A parameter or a `throws` clause is a part of a definition's first line, and no reason to remove all that is under it. */
function isAfterName(file: File, hit: Range): boolean {
  const { kind = '', nameAt = -1 } = declarationAt(file, hit) ?? {};
  const name = file.code.tokens[nameAt];
  return /^(function|method|class)$/.test(kind) && name?.line === file.code.lineOf(hit.from) && name.to <= hit.from;
}

/** What must stand in for a statement that is the whole body of an `if` or a loop. */
function fillerFor(code: Code, first: number): string | undefined {
  if (code.language === 'python') return code.at(first - 1) === ':' && !code.startsLine(first) ? 'pass' : undefined;
  return isBareBody(code, first) ? '{}' : undefined;
}

/** A decorator, annotation or attribute ends with its arguments, whatever follows on its line. */
function decoratorAt(code: Code, hit: Range): Span | undefined {
  if (!/^(python|java|kotlin|javascript|typescript|rust|php)$/.test(code.language)) return undefined;
  const endOf = (first: number): number | undefined => {
    const open = first + (code.at(first + 1) === '!' ? 2 : 1);
    if (code.at(first) === '#' && code.at(open) === '[') return code.tokens[open]!.partner;
    if (code.at(first) !== '@') return undefined;
    let last = first + 1;
    while (code.at(last + 1) === '.') last += 2;
    return code.at(last + 1) === '(' && !code.endsLine(last) ? code.tokens[last + 1]!.partner : last;
  };
  const index = code.indexAt(hit.from);
  for (let first = index; first >= 0; first--) {
    const last = endOf(first);
    if (last !== undefined && last >= index) return [first, last];
    if (code.startsLine(first)) break;
  }
  return undefined;
}

/** A line with what is under it, if that is one statement. */
function lineAt(code: Code, line: number): Span | undefined {
  const first = code.indexAt(code.lines[line]!.from);
  const last = code.indexAt(code.lines[lastLineOfBlock(code, first)]!.to - 1) - 1;
  if (code.tokens[last]!.parent !== code.tokens[first]!.parent) return undefined;
  const hasClauses = code.language === 'go' && /^(if|for|switch)$/.test(code.at(first));
  for (let index = first; index < last && !hasClauses; index = Math.max(index + 1, code.tokens[index]!.partner ?? 0))
    if (code.at(index) === ';' && !code.endsLine(index)) return undefined;
  return code.language === 'json' && code.at(last) !== ',' ? undefined : [first, last];
}

/** As `noqa` and `eslint-disable` are: a comment that tools read. */
const isDirective = (term: string): boolean => /^(#|\/\/|\/\*)|\w[-:]\w|:$|noqa|nolint/.test(term);
