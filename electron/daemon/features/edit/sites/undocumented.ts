import { bodyOf, commentAbove, type Declaration } from '../../../workspace/syntax/declarations.ts';
import { isJavaScript } from '../../../workspace/syntax/language.ts';
import { typeNameOf } from '../members/holders.ts';
import type { StepOf } from '../plan/step.ts';
import { commentsIn } from './comments.ts';
import { declarationAt, hasTerm, isInScope, shownOf, type File } from './file.ts';
import { firstLineOfCode } from './imports.ts';
import type { Site } from './site.ts';

type Choice = Pick<StepOf<'document'>, 'which' | 'isTopLevel' | 'keywords'>;

/** Those that the step names, or else those of the wanted kinds. A class that it names stands for its methods, if methods are wanted. */
export function chosenDeclarations(file: File, kinds: string[], step: Choice): Declaration[] {
  const chosen = ofKinds(file, kinds, step);
  const isMarked = ({ line }: Declaration): boolean =>
    (step.keywords ?? []).some((keyword) => hasTerm(file.code.line(line), keyword));
  const marked = new Set(chosen.filter(isMarked).map(({ kind }) => kind));
  return chosen.filter((each) => !marked.has(each.kind) || isMarked(each));
}

function ofKinds(file: File, kinds: string[], { which, isTopLevel }: Choice): Declaration[] {
  const { declarations, scopes, code } = file;
  // An exported function is no method, unless the language exports those too.
  const hasMethods =
    kinds.includes('function') && !isTopLevel && !(which === 'only public' && isJavaScript(code.language));
  const isWanted = ({ kind, isPublic }: Declaration): boolean =>
    (kinds.includes(kind) || (kind === 'method' && hasMethods)) &&
    (which === 'all' || isPublic === (which === 'only public'));
  const isLocal = ({ parent }: Declaration): boolean =>
    // What a Go type holds is a field, or a method of an interface.
    (code.language !== 'python' || Boolean(isTopLevel)) &&
    parent !== undefined &&
    (code.language === 'go' || !/^(class|block)$/.test(parent.kind));
  if (!scopes) return declarations.filter((each) => isWanted(each) && !isLocal(each));
  const wantsMembers = kinds.includes('method') || kinds.includes('function') || !kinds.includes('class');
  return scopes.flatMap((scope) => {
    const isHolder = scope.kind === 'class' || scope.kind === 'block';
    const held = declarations.filter(
      (each) =>
        isHolder && (each.parent === scope || (each.kind === 'method' && typeNameOf(code, each) === scope.name)),
    );
    const members = held.filter(isWanted);
    const namesMembers = held.some((each) => scopes.includes(each));
    if (namesMembers) return kinds.includes('class') && scope.kind === 'class' ? [scope] : [];
    if (!wantsMembers || members.length === 0) return scope.kind === 'block' ? [] : [scope];
    return kinds.includes('class') && scope.kind === 'class' ? [scope, ...members] : members;
  });
}

export function undocumentedIn(file: File, step: StepOf<'document'>): Site[] {
  const { code } = file;
  if (step.fields) return undocumentedFields(file, step.fields);
  const sites = chosenDeclarations(file, step.what, step).flatMap((declaration): Site[] => {
    const { name, line, doc } = declaration;
    const about = code.spanOf(line);
    const site = { kind: 'doc' as const, name, about, shown: shownOf(code, declaration) };
    if (doc && isDoc(file, code.slice(doc).trimStart()))
      return file.scopes?.includes(declaration)
        ? [{ ...about, kind: 'left', why: `${name} has its documentation already` }]
        : [];
    if (!file.scopes && /^(function|method)$/.test(declaration.parent?.kind ?? ''))
      return [{ ...about, kind: 'left', why: 'a nested function is documented only when you name it' }];
    if (code.language !== 'python') {
      // A directive is about the line under it.
      let first = code.lineOf(declaration.from);
      while (doc && first > code.lineOf(doc.from) && isForNextLine(code.line(first - 1))) first--;
      const { from } = code.lines[first]!;
      return [{ ...site, from, to: from, indent: code.indentOf(first) }];
    }
    const colon = bodyOf(code, declaration);
    if (colon === undefined || declaration.kind === 'constant') return [];
    if (!code.endsLine(colon))
      return [{ ...about, kind: 'left', why: `the body of ${name} is on the line of its name` }];
    const from = code.lines[code.tokens[colon]!.line]!.to;
    return [{ ...site, from, to: from, indent: code.indentOf(code.tokens[colon + 1]?.line ?? line) }];
  });
  return [...(step.what.includes('module') && !file.scopes ? undocumentedModule(file) : []), ...sites];
}

/** The members of a class, struct or interface in braces that are no functions or types. */
function undocumentedFields(file: File, names: string[]): Site[] {
  const { code, declarations } = file;
  const bodies = new Map(declarations.flatMap((each) => (each.kind === 'class' ? [[bodyOf(code, each), each]] : [])));
  return code.tokens.flatMap((token, index): Site[] => {
    const owner = token.parent === undefined ? undefined : bodies.get(token.parent);
    if (!owner || !code.startsLine(index) || (code.goesOn(index - 1) && !/^[{,]$/.test(code.at(index - 1)))) return [];
    const [about, own] = [code.spanOf(token.line), declarationAt(file, token)];
    const line = code.line(token.line).trim();
    // Java's enums have fields and methods too.
    const isEnum = code.at(owner.nameAt - 1) === 'enum' && code.language !== 'java';
    const name = (code.language === 'go' ? /^\w+(?=\s)/ : isEnum ? /^\w+/ : /^[^(@#]*?([\w$]+)(?=[?!]?\s*[:=;])/)
      .exec(line)
      ?.at(-1);
    const above = commentAbove(code, token.line);
    if (!name || (own !== owner && own?.kind !== 'constant') || (above && isDoc(file, code.slice(above)))) return [];
    if (!isInScope(file, token) || (names.length > 0 && !names.includes(name))) return [];
    const shown = `${code.line(owner.line).trim()} …\n${line}`;
    return [{ kind: 'doc', name, about, shown, from: about.from, to: about.from, indent: code.indentOf(token.line) }];
  });
}

const isForNextLine = (line: string): boolean =>
  /^\s*(\/\/(go:|nolint)|\/[/*].*(-next-line|-ignore|@ts-expect-error))/.test(line);

function isDoc({ code: { language } }: File, comment: string): boolean {
  if (language === 'rust' || language === 'csharp') return /^\/(\/\/|\*\*)/m.test(comment);
  return isJavaScript(language) || ['java', 'php', 'kotlin'].includes(language)
    ? comment.includes('/**')
    : !/^\W*(go:|nolint|rubocop:).*$/.test(comment);
}

function undocumentedModule({ code }: File): Site[] {
  const [first] = code.tokens;
  if (!first) return [];
  const hasOne =
    code.language === 'python'
      ? code.literalAt(first.from)?.kind === 'docstring'
      : commentsIn(code).some(({ to, isProtected }) => to <= first.from && !isProtected);
  const { from } = code.lines[['python', 'go'].includes(code.language) ? first.line : firstLineOfCode(code)]!;
  const shown = shownOf(code, { from, to: code.text.length });
  return hasOne ? [] : [{ kind: 'doc', name: '', from, to: from, indent: '', shown }];
}
