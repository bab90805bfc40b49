import { literalPattern } from '../../../../contract/text.ts';
import { isJavaScript, languageOf, type Language } from '../../../workspace/syntax/language.ts';
import { holds, type Range } from '../../../workspace/syntax/range.ts';
import { holdersAt, SELF } from '../members/holders.ts';
import type { StepOf } from '../plan/step.ts';
import { deletion } from './deletions.ts';
import { hasTerm, isInScope, moduleNamesOf, type File } from './file.ts';
import { importsIn } from './imports.ts';
import { lastLineOfBlock } from './lines.ts';
import type { Site } from './site.ts';

/** A function that loses parameters which calls may pass by position. */
export interface Callee {
  name: string;
  path: string;
  positions: number[];
  /** How many arguments a call of this function can have. */
  least: number;
  most: number;
  /** What may stand before the dot of such a call. Absent for a method. */
  modules?: string[];
  /** The type whose method it is. */
  owner?: string;
}

type Remove = (open: number, position: number) => void;

/**
 * An argument goes from the parameters of functions, and from the calls that name it. Returns the functions that keep it,
 * since they use it in a line that is not among those `gone`.
 */
export function argumentsIn(file: File, hits: Range[], gone: Site[], remove: Remove): Site[] {
  const { code, declarations } = file;
  const isNamedBy = ([first]: [number, number], index: number): boolean =>
    first === index || (first + 1 === index && code.at(first) === '*');
  const owners = new Map(declarations.map((each) => [each.parameters, each]));
  const found: { hit: Range; item: Range; open: number; position: number; isParameter: boolean }[] = [];
  for (const hit of hits) {
    const index = code.indexAt(hit.from);
    const open = code.tokens[index]!.parent;
    if (open === undefined) continue;
    const items = code.itemsIn(open);
    const position = items.findIndex(([first, last]) => first <= index && index <= last);
    const owner = owners.has(open);
    const isMeant = isInScope(file, hit) || file.scopeNames.includes(code.at(open - 1));
    if (position === -1 || !isMeant) continue;
    const [first, last] = items[position]!;
    const isParameter = owner && (isNamedBy(items[position]!, index) || last === index);
    const isPassed = code.at(open) !== '[' && first === index && (/^[=:]$/.test(code.at(index + 1)) || first === last);
    const isStatement = code.at(open) === '{' && items.length === 1 && code.at(index + 1) === '=';
    if ((!isParameter && !isPassed) || isStatement) continue;
    found.push({ hit, item: code.rangeOf(first, last), open, position, isParameter });
  }
  const uses = hits.filter((hit) => {
    const index = code.indexAt(hit.from);
    const isOwn = found.some(({ item }) => holds(item, hit)) || gone.some((site) => holds(site, hit));
    return !isOwn && code.at(index - 1) !== '.';
  });
  const kept = found.filter(
    ({ open, isParameter }) => isParameter && uses.some((use) => holds(owners.get(open)!, use)),
  );
  for (const { open, position, isParameter } of found.filter((each) => !kept.includes(each))) {
    remove(open, position);
    // Python's `*` may not come last.
    const items = code.itemsIn(open);
    const before = items[position - 1];
    const isStar = before && before[0] === before[1] && code.at(before[0]) === '*';
    if (isParameter && isStar && position === items.length - 1) remove(open, position - 1);
  }
  const stopsFile = found.some(({ isParameter }) => !isParameter);
  return kept.map(({ hit, open }) => ({
    ...hit,
    kind: 'left',
    why: `${owners.get(open)!.name} still uses ${code.slice(hit)}`,
    stopsFile,
  }));
}

/** The blocks that run only if a parameter is passed. Without it they are dead, since its default value is false. */
export function deadBranches(file: File, name: string): Site[] {
  const { code, declarations } = file;
  const word = literalPattern(name);
  const isOff = new RegExp(`^${word}(:[^=]+)? ?= ?(None|False|false|null|nil|undefined|''|"")$`);
  const test = new RegExp(`^if \\(?${word}( is not None)?\\)?( ?[:{])?$`);
  return declarations.flatMap((each) => {
    const items = each.parameters === undefined || !isInScope(file, each) ? [] : code.itemsIn(each.parameters);
    const parameter = items.map((item) => code.slice(code.rangeOf(...item))).find((text) => isOff.test(text));
    // The function may give it another value.
    if (!parameter || new RegExp(`^\\s*${word} *\\S{0,2}= .*[^,\\n]$`, 'm').test(code.slice(each))) return [];
    const blocks: Site[] = [];
    for (let line = each.line; line <= code.lineOf(each.to); line++) {
      const head = code.line(line).trim();
      if (!test.test(head) || (head.includes(' is not ') && !parameter.endsWith('None'))) continue;
      const block = code.spanOf(line, lastLineOfBlock(code, code.indexAt(code.lines[line]!.from)));
      const hasOtherBranch = new RegExp(`^${code.indentOf(line)}(\\} )?el(se|s?if)\\b`, 'm').test(code.slice(block));
      if (!hasOtherBranch) blocks.push(deletion(code, block));
    }
    return blocks;
  });
}

/** The functions whose parameters `sites` take out. */
export function calleesIn(file: File, { targets }: StepOf<'remove'>, sites: Site[]): Callee[] {
  const { code, declarations } = file;
  const names = targets.filter(({ what, find }) => what === 'argument' && find).map(({ find }) => find);
  const gone = new Set(sites.flatMap(({ kind, about }) => (kind === 'decided' ? [about?.from] : [])));
  return (names.length > 0 ? declarations : []).flatMap(({ name, kind, parent, parameters: open, nameAt }) => {
    const items = (open === undefined ? [] : code.itemsIn(open))
      .map((item) => code.rangeOf(...item))
      .filter((item) => !/^&?(mut )?(self|cls)$|^\/$/.test(code.slice(item)));
    const texts = items.map((item) => code.slice(item));
    const most = texts.some((text) => /^\*\w|\.\.\./.test(text)) ? Infinity : items.length;
    const isConstructor = /^(__init__|constructor)$/.test(name) && parent !== undefined;
    const modules = moduleNamesOf(code);
    const positions = items.flatMap((item, position) => {
      const goes = names.some((each) => hasTerm(texts[position]!, each)) && gone.has(item.from);
      return goes && !texts.slice(0, position + 1).some((text) => text.startsWith('*')) ? [position] : [];
    });
    // Java tells functions of one name apart by their parameters.
    const least = code.language === 'java' && most !== Infinity ? most : 0;
    const own = isConstructor
      ? { name: parent.name, modules }
      : kind === 'method' && name !== parent?.name
        ? { name, owner: holdersAt(file, code.tokens[nameAt]!.from)[0] }
        : { name, modules: kind === 'method' ? undefined : modules };
    return positions.length > 0 ? [{ ...own, path: code.path, positions, least, most }] : [];
  });
}

/** Takes arguments out of the calls that pass them by position, and returns the calls that may be of another function. */
export function passedIn({ code, declarations }: File, all: Callee[], remove: Remove): Site[] {
  const family = (language: Language): Language => (isJavaScript(language) ? 'javascript' : language);
  const callees = all.filter(({ path }) => family(languageOf(path)) === family(code.language));
  if (callees.length === 0) return [];
  const imports = importsIn(code)
    .map((each) => code.slice(each))
    .join('\n');
  const declared = new Set(declarations.map(({ parameters }) => parameters));
  return code.tokens.flatMap(({ text, from, to }, at): Site[] => {
    const named = callees.filter(({ name }) => name === text);
    if (named.length === 0 || code.at(at + 1) !== '(' || declared.has(at + 1)) return [];
    const items = code.itemsIn(at + 1);
    const hasReceiver = code.at(at - 1) === '.';
    const isOwn = (!hasReceiver || SELF.test(code.at(at - 2))) && declarations.some(({ name }) => name === text);
    const fitting = named.filter(
      ({ path, least, most }) => (!isOwn || path === code.path) && least <= items.length && items.length <= most,
    );
    const isByName = ([first]: [number, number]): boolean =>
      code.at(first + 1) === '=' && !/^[=>]$/.test(code.at(first + 2));
    const passed = fitting.map(({ positions }) =>
      positions.filter((position) => items[position] && !isByName(items[position])),
    );
    if (passed.flat().length === 0) return [];
    const isInDoubt =
      new Set(passed.map(String)).size > 1 ||
      items.some(([first]) => /^[*.]$/.test(code.at(first)) && code.at(first + 1) !== '*') ||
      (hasReceiver &&
        fitting.every(({ modules }) =>
          modules
            ? !modules.includes(code.at(at - 2))
            : /^\p{Ll}/u.test(code.at(at - 2)) && hasTerm(imports, code.at(at - 2)),
        ));
    if (isInDoubt) return [{ kind: 'left', from, to, why: `this call of ${text} may pass the argument too` }];
    for (const position of passed[0]!) remove(at + 1, position);
    return [];
  });
}
