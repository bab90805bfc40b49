import { lettersOf } from '../../../../contract/text.ts';
import type { Code } from '../../../workspace/syntax/code.ts';
import { bodyOf, type Declaration } from '../../../workspace/syntax/declarations.ts';
import { holds } from '../../../workspace/syntax/range.ts';
import type { StepOf } from '../plan/step.ts';
import { isDistinctive, shownOf, type File } from './file.ts';
import type { Site, Slot } from './site.ts';
import { chosenDeclarations } from './undocumented.ts';

const PYTHON_DEFAULTS: [value: RegExp, type: string][] = [
  [/^(True|False)$/, 'bool'],
  [/^-?\d+$/, 'int'],
  [/^-?\d+\.\d+$/, 'float'],
  [/^["']/, 'str'],
];
const PYTHON_RETURNS = new Map(
  Object.entries({
    __str__: 'str',
    __repr__: 'str',
    __len__: 'int',
    __hash__: 'int',
    __bool__: 'bool',
    __eq__: 'bool',
    __contains__: 'bool',
  }),
);

/** The parameters and results that have no type, in Python and TypeScript. */
export function untypedIn(file: File, step: StepOf<'types'>): Site[] {
  const { what, typed: given } = step;
  const { code, declarations } = file;
  const defersHints = code.language !== 'python' || /^from __future__ import .*annotations/m.test(code.text);
  const words = new Set(code.tokens.map(({ text }) => text));
  const typeNames = [...words].filter((word) => /^\p{Lu}[\p{L}\p{N}]*\p{Ll}[\p{L}\p{N}]*$/u.test(word));
  const typed = typedParameters(file);
  // `monkeypatch` is a `MonkeyPatch`, but `path` need not be a `Path`.
  const namesakeOf = (name: string): string | undefined =>
    typeNames.find((type) => isDistinctive(type) && lettersOf(type) === lettersOf(name));
  return chosenDeclarations(file, ['function'], step).flatMap((declaration): Site[] => {
    const { name, parameters: open, line } = declaration;
    const close = code.tokens[open ?? -1]?.partner;
    if (close === undefined) return [];
    const about = code.spanOf(line);
    if (code.language !== 'python' && code.language !== 'typescript')
      return [{ ...about, kind: 'left', why: 'types are added in Python and TypeScript only' }];
    const hasResult =
      code.language === 'python'
        ? code.at(close + 1) === '-'
        : code.at(close + 1) === ':' || name === 'constructor' || code.at(declaration.nameAt - 1) === 'set';
    const slots = [
      ...(what === 'returns' ? [] : code.itemsIn(open!).flatMap((item) => parameterSlot(code, item))).map((slot) => ({
        ...slot,
        elsewhere: typed.get(slot.name),
        known: slot.known ?? namesakeOf(slot.name),
      })),
      ...(what === 'parameters' || hasResult
        ? []
        : [{ name: 'return', at: code.tokens[close]!.to, known: knownResult(file, declaration) }]),
    ].flatMap((slot) => (!given ? slot : slot.name === given.name ? { ...slot, known: given.type } : []));
    const later = defersHints
      ? []
      : declarations.filter(({ kind, to }) => kind === 'class' && to > declaration.from).map((each) => each.name);
    const isAsync = /\basync\b/.test(code.line(line));
    const shown =
      (declaration.parent?.kind === 'class' ? `${code.line(declaration.parent.line).trim()} …\n` : '') +
      shownOf(code, declaration);
    return slots.length > 0
      ? [{ kind: 'types', ...code.rangeOf(open!, close), about, name, slots, later, typeNames, isAsync, shown }]
      : [];
  });
}

/** The type of each parameter that has the same one wherever the file gives it. */
function typedParameters({ code, declarations }: File): Map<string, string | undefined> {
  const types = new Map<string, string | undefined>();
  for (const { parameters } of declarations)
    for (const [first, last] of parameters === undefined ? [] : code.itemsIn(parameters)) {
      const [, name, type] =
        /^([\w$]+) ?: ?([^=\n]+?) ?(?:=(?!>).*)?$/s.exec(code.slice(code.rangeOf(first, last))) ?? [];
      if (name) types.set(name, !types.has(name) || types.get(name) === type ? type : undefined);
    }
  return types;
}

function parameterSlot(code: Code, [first, last]: [number, number]): Slot[] {
  let index = first;
  while (index < last && /^([*.]|public|private|protected|readonly)$/.test(code.at(index))) index++;
  const name = code.at(index);
  if (code.at(index + 1) === '?') index++;
  if (!/^[\p{L}_$]/u.test(name) || /^(self|cls|mcs|this)$/.test(name) || (index < last && code.at(index + 1) === ':'))
    return [];
  const slot = { name, at: code.tokens[index]!.to };
  if (index + 2 > last || code.language !== 'python') return [slot];
  const value = code.slice(code.rangeOf(index + 2, last));
  const tightEquals = code.text[slot.at] === '=' && code.text[slot.at + 1] !== ' ' ? slot.at : undefined;
  return [
    {
      ...slot,
      known: PYTHON_DEFAULTS.find(([shape]) => shape.test(value))?.[1],
      mayBeNone: value === 'None',
      tightEquals,
    },
  ];
}

/** A function that hands nothing back needs no model to say so. */
function knownResult({ code, declarations }: File, declaration: Declaration): string | undefined {
  const isPython = code.language === 'python';
  if (isPython && PYTHON_RETURNS.has(declaration.name)) return PYTHON_RETURNS.get(declaration.name);
  const close = code.tokens[declaration.parameters!]!.partner!;
  const body = bodyOf(code, declaration);
  if (body === undefined || (!isPython && body > close + 3)) return undefined;
  const inner = declarations.filter(({ parent }) => parent === declaration);
  const last = code.indexAt(declaration.to);
  for (let index = body; index < last; index++) {
    const hasValue = code.at(index) === 'return' && !code.endsLine(index) && !/^(;|None)$/.test(code.at(index + 1));
    const isStub = isPython && /^(yield|NotImplementedError)$/.test(code.at(index));
    if ((hasValue || isStub || code.at(index) === 'yield') && !inner.some((each) => holds(each, code.tokens[index]!)))
      return undefined;
  }
  if (isPython) return code.at(last - 1) === '.' ? undefined : 'None';
  return 'void';
}
