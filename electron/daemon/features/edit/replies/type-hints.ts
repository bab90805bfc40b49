import * as z from 'zod';
import { shapedAs } from '../../../inference/replies/own-schema.ts';
import type { Splice } from '../../../workspace/syntax/range.ts';
import { Refusal } from '../../../workspace/writing/replacements.ts';
import type { Slot, Untyped } from '../sites/site.ts';
import { answerTo, fenced, type Asking } from './question.ts';

const TYPE = /^[\p{L}\p{N}_$.,|&<>[\]"' ]+$|^[({].*[\p{L})}\]]$/u;

/** The model names the types that the code does not give away. Code puts them in, and touches nothing else. */
export function typeHints(asking: Asking, site: Untyped): Promise<Splice[]> {
  const open = site.slots.filter(({ known }) => !known);
  const splicesOf = (types: Record<string, string>): Splice[] =>
    site.slots.flatMap((slot) => hint(asking, site, slot, slot.known ?? types[slot.name]!));
  if (open.length === 0) return Promise.resolve(splicesOf({}));
  const shape = shapedAs(z.object(Object.fromEntries(open.map(({ name }) => [name, z.string().max(200)]))));
  const rules = `Request: ${asking.instruction}\n\nWork out the types for the function that you get. Reply with JSON that has a type annotation for each key.`;
  const subject = `${fenced(site.shown, asking.language)}\nKeys: ${open.map(({ name }) => name).join(', ')}`;
  return answerTo(asking, { rules, subject, ...shape }, (reply) =>
    splicesOf(JSON.parse(reply) as Record<string, string>),
  );
}

function hint({ language }: Asking, { later, isAsync }: Untyped, slot: Slot, given: string): Splice[] {
  const { name, at, mayBeNone, tightEquals } = slot;
  let type = given.replace(new RegExp(`^\\s*(${name.replaceAll('$', '\\$')}\\s*)?(:|->)`), '').trim();
  if (
    !TYPE.test(type) ||
    /[\n;#]|\w +\w/.test(type.replace(/\b(keyof|typeof|readonly|is) /g, '').replace(/\{.*\}/, ''))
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
