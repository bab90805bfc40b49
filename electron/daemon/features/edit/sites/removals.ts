import type { Code } from '../../../workspace/syntax/code.ts';
import { commentAbove } from '../../../workspace/syntax/declarations.ts';
import { isJavaScript } from '../../../workspace/syntax/language.ts';
import { holds, rangeAt, type Range } from '../../../workspace/syntax/range.ts';
import type { StepOf } from '../plan/step.ts';
import { commentsToRemove } from './comment-removals.ts';
import { deletion, listDeletions } from './deletions.ts';
import { argumentsIn } from './argument-removals.ts';
import { importsToRemove } from './import-removals.ts';
import { hitsOf, isInScope, shownOf, type File } from './file.ts';
import { importsIn } from './imports.ts';
import { lastLineOfBlock, sitesAt } from './lines.ts';
import type { Site } from './site.ts';

type Target = StepOf<'remove'>['targets'][number];

/** Code takes out what is a whole statement, definition, comment or item of a list. Any other part goes to the model. */
export async function removalsIn(file: File, { targets }: StepOf<'remove'>): Promise<Site[]> {
  const { code } = file;
  const items = new Map<number, Set<number>>();
  const removeItem = (open: number, position: number): void =>
    void items.set(open, (items.get(open) ?? new Set<number>()).add(position));
  const parts: (Range & { term: string })[] = [];
  const sites = targets.flatMap(({ what, find }): Site[] => {
    if (what === 'import') return [];
    if (what === 'comment' || what === 'docstring') return commentsToRemove(file, what, find);
    const all = find ? hitsOf(code.text, find) : (file.matched ?? []);
    const hits = all.filter(
      ({ from, to }) => !code.literalAt(from) || what === 'line' || what === 'part' || code.literalAt(from)!.to < to,
    );
    if (what === 'definition') return definitions(file, find);
    if (what === 'argument') return (argumentsIn(file, hits, removeItem), []);
    return hits
      .filter((hit) => isInScope(file, hit))
      .flatMap((hit) => {
        const whole = what !== 'part' && statementAt(file, hit, what);
        if (whole === undefined || what === 'part') parts.push({ ...hit, term: find });
        return whole || [];
      });
  });
  const rest = parts.filter((part) => !sites.some((site) => holds(site, part)));
  const imports = await importsToRemove(
    code,
    targets.filter(({ what }) => what === 'import').map(({ find }) => find),
  );
  return [
    ...sites,
    ...imports,
    ...[...items].flatMap(([open, positions]) => listDeletions(code, open, positions)),
    ...sitesAt(file, rest),
  ];
}

function definitions(file: File, name: string): Site[] {
  const { code, declarations, scopes } = file;
  const own = /[\p{L}\p{N}_$]+(?=[?!]?(\(.*)?$)/u.exec(name)?.[0];
  const named = declarations.filter(
    (each) => (own ? each.name === own : !scopes || scopes.includes(each)) && isInScope(file, each),
  );
  if (!own && !scopes && !file.matched) return [];
  return named.map((each) => ({
    ...deletion(
      code,
      { from: commentAbove(code, code.lineOf(each.from))?.from ?? each.from, to: each.to },
      { withGap: each.kind !== 'constant' },
    ),
    about: code.spanOf(each.line),
    shown: shownOf(code, each),
  }));
}

/** False where the hit is not what is to go, and undefined where it is only part of a statement. */
function statementAt(file: File, hit: Range, what: Target['what']): Site[] | false | undefined {
  const { code } = file;
  const literal = code.literalAt(hit.from);
  const line = code.lineOf(hit.from);
  if (literal?.kind === 'comment') return isDirective(code.slice(hit)) && [deletion(code, literal)];
  const index = code.indexAt(hit.from);
  if (
    what === 'call' &&
    (file.declarations.some(({ nameAt }) => nameAt === code.indexAt(hit.to - 1)) || rangeAt(importsIn(code), hit.from))
  )
    return false;
  const first = code.indexAt(code.lines[line]!.from);
  const lead = code.text.slice(code.tokens[first]!.from, code.tokens[index]!.from);
  if (what === 'call' && !/^(await |defer |void )?([\w$]+(\.|->|::))*$/.test(lead)) return undefined;
  if (literal?.kind === 'docstring' || (literal && code.lineOf(literal.from) < line)) return false;
  const mayHaveBody = what === 'line' && !/^(@|#\[)/.test(code.line(line).trim());
  const last = mayHaveBody
    ? code.indexAt(code.lines[lastLineOfBlock(code, first)]!.to - 1) - 1
    : code.endOfStatement(first);
  const range = code.rangeOf(first, last);
  if (!isOneStatement(code, first, last, what)) return undefined;
  const shown = shownOf(code, code.spanOf(line, code.tokens[last]!.line));
  const opener = code.tokens[first - 1]?.partner ?? first;
  const isSoleBody =
    code.language !== 'python' &&
    code.language !== 'ruby' &&
    (code.at(first - 1) === 'else' || (code.at(first - 1) === ')' && /^(if|for|while)$/.test(code.at(opener - 1))));
  return [
    { ...(isSoleBody ? { kind: 'decided' as const, ...range, text: '{}' } : deletion(code, range)), about: hit, shown },
  ];
}

/** As `noqa` and `eslint-disable` are: a comment that tools read. */
const isDirective = (term: string): boolean => /^(#|\/\/|\/\*)|\w[-:]\w|:$|noqa|nolint/.test(term);

function isOneStatement(code: Code, first: number, last: number, what: Target['what']): boolean {
  const { parent } = code.tokens[first]!;
  if (code.tokens[last]!.parent !== parent) return false;
  for (let index = first; index < last; index = Math.max(index + 1, code.tokens[index]!.partner ?? 0))
    if (code.at(index) === ';' && !code.endsLine(index)) return false;
  if (what !== 'call') return !(code.language === 'json' && code.at(last) !== ',');
  const isInBlock = parent === undefined || (code.at(parent) === '{' && code.language !== 'python');
  const isValue =
    code.at(last) === ',' ||
    (first > 0 && (code.goesOn(first - 1) || (isJavaScript(code.language) && /^[>|&?]$/.test(code.at(first - 1)))));
  return isInBlock && !isValue;
}
