import * as z from 'zod';
import { shapedAs } from '../../../inference/replies/own-schema.ts';
import type { Splice } from '../../../workspace/syntax/range.ts';
import { Refusal } from '../../../workspace/writing/replacements.ts';
import type { Slot, Untyped } from '../sites/site.ts';
import { knownNames } from './type-names.ts';
import { answerTo, fenced, type Asking } from './question.ts';

const AS_SIGNATURE = shapedAs(z.object({ signature: z.string() }));
const TYPE = /^[\p{L}\p{N}_$.,|&<>[\]"' ]+$|^[({].*[\p{L})}\]]$/u;

/** The model names the types that the code does not give away. Code puts them in, and touches nothing else. */
export async function typeHints(asking: Asking, site: Untyped): Promise<Splice[]> {
  const open = site.slots.filter(({ known }) => !known);
  const withKnownNames = await knownNames(site, asking);
  const splicesOf = (types: Map<string, string>): Splice[] =>
    site.slots.flatMap((slot) => hint(asking, site, slot, slot.known ?? withKnownNames(types.get(slot.name)!, slot)));
  if (open.length === 0) return splicesOf(new Map());
  const rules = `You get a function. Give its signature with a type for each parameter and the result. Reply with JSON: {"signature":"…"}`;
  const usual = open.flatMap(({ name, elsewhere }) => (elsewhere ? `${name}: ${elsewhere}` : []));
  const hints = usual.length > 0 ? `\nElsewhere in the file: ${usual.join(', ')}` : '';
  const subject = `${fenced(site.shown, asking.language)}${hints}\nRequest: ${asking.instruction}\nGive the signature of ${site.name}.`;
  // Told what its signature lacks, a model gives the same one again. A form has a place for each type.
  const otherwise = {
    rules: 'You get a function. Give the type of each parameter, and of its result as "return". Reply with JSON.',
    ...shapedAs(z.object(Object.fromEntries(open.map(({ name }) => [name, z.string().min(1).max(100)])))),
  };
  return answerTo(asking, { rules, subject, ...AS_SIGNATURE, otherwise }, (reply) => {
    const form = JSON.parse(reply) as Record<string, string>;
    const types = form.signature?.includes('(') ? typesIn(form.signature) : new Map(Object.entries(form));
    const lacking = open.find(({ name }) => !types.get(name));
    if (lacking) throw new Refusal(`it has no type for ${lacking.name}`);
    return splicesOf(types);
  });
}

/** By the name of each parameter, and `return`. */
function typesIn(signature: string): Map<string, string> {
  const parts = [''];
  let [depth, end] = [0, signature.length];
  for (const { 0: piece, index } of signature.slice(signature.indexOf('(') + 1).matchAll(/=>|"[^"]*"|'[^']*'|[^]/g)) {
    depth += Number(/^[([{<]$/.test(piece)) - Number(/^[)\]}>]$/.test(piece));
    if (depth < 0) {
      end = signature.indexOf('(') + index + 2;
      break;
    }
    if (piece === ',' && depth === 0) parts.push('');
    else parts[parts.length - 1] += piece;
  }
  const parameters = parts.flatMap((part): [string, string][] => {
    const [, name, type] = /([\p{L}\p{N}_$]+)\?? ?:(.*?)(?:=(?!>).*)?$/su.exec(part) ?? [];
    return name ? [[name, type!.trim()]] : [];
  });
  const result = /^\s*(?:->|:|=>(?! ?\{))(.*)/.exec(signature.slice(end))?.[1] ?? '';
  return new Map([
    ...parameters,
    [
      'return',
      result
        .replace(/\s*(:( .*)?|=> ?\{?|\{( ?\.*\s*\})?|;)?\s*$/, (tail) =>
          result.includes('{ ') && tail.includes('}') ? tail : '',
        )
        .trim(),
    ],
  ]);
}

function hint({ language }: Asking, { later, isAsync }: Untyped, slot: Slot, given: string): Splice[] {
  const { name, at, mayBeNone, tightEquals } = slot;
  let type = given;
  if (
    !TYPE.test(type) ||
    /[\n;#]|\w +\w/.test(
      type
        .replace(/\b(keyof|typeof|readonly|asserts) | is(?= )/g, (word) => (word === ' is' ? '|' : ''))
        .replace(/\{.*\}/, ''),
    )
  )
    throw new Refusal(`"${given.slice(0, 40)}" is no type`);
  if (language !== 'python') {
    if (name === 'return' && isAsync && !/^(Promise|Async)/.test(type)) type = `Promise<${type}>`;
    return [{ from: at, to: at, text: `: ${type}` }];
  }
  // The built-in collections need no import.
  type = type
    .replace(/\b(?:typing\.)?(List|Dict|Set|Tuple)\b/g, (_, own: string) => own.toLowerCase())
    .replace(/\bany\b/g, 'Any');
  if (mayBeNone && !/None|Optional|^(Any|object)$/.test(type)) type = `Optional[${type}]`;
  if (!/["']/.test(type) && type.split(/\W+/).some((word) => later.includes(word))) type = `"${type}"`;
  if (name === 'return') return [{ from: at, to: at, text: ` -> ${type}` }];
  return [
    tightEquals === undefined
      ? { from: at, to: at, text: `: ${type}` }
      : { from: at, to: at + 1, text: `: ${type} = ` },
  ];
}
