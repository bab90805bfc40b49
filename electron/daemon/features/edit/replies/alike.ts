import type { Lines } from '../sites/site.ts';
import { wordsOf } from './merge.ts';

/** So many sites of a kind must have been changed in the same way before the rest follow without the model. */
export const PRECEDENTS = 3;

/** `old` stands `lead` characters before a hit, and becomes `text`. */
interface Rule {
  lead: number;
  old: string;
  text: string;
}

/** Sites are of one kind when the instruction can tell nothing of one that it cannot tell of the other. */
export function kindOfSite(site: Lines, instruction: string): string {
  const mentioned = new Set(wordsOf(instruction));
  const words = new Set(wordsOf(site.text).filter((word) => mentioned.has(word)));
  return JSON.stringify([
    site.hits.map(({ from, to }) => site.text.slice(from, to)),
    site.place,
    site.arity,
    [...words],
  ]);
}

/** The one replacement that all these changes come to, if there is one. */
export function ruleOf(changes: [site: Lines, text: string | undefined][]): Rule | undefined {
  const rules = changes.map(([site, text]) =>
    text === undefined || text === site.text || site.hits.length !== 1 ? undefined : windowOf(site, text),
  );
  return rules.every((rule) => rule && JSON.stringify(rule) === JSON.stringify(rules[0])) ? rules[0] : undefined;
}

function windowOf({ text: old, hits: [hit] }: Lines, text: string): Rule {
  let [start, end] = [0, 0];
  while (start < hit!.from && old[start] === text[start]) start++;
  while (end < old.length - hit!.to && end < text.length - start && old.at(-1 - end) === text.at(-1 - end)) end++;
  return {
    lead: hit!.from - start,
    old: old.slice(start, old.length - end),
    text: text.slice(start, text.length - end),
  };
}

/** Undefined when the site does not have the text that the rule replaces. */
export function byRule({ lead, old, text }: Rule, site: Lines): string | undefined {
  const start = site.hits[0]!.from - lead;
  if (start < 0 || !site.text.startsWith(old, start)) return undefined;
  return site.text.slice(0, start) + text + site.text.slice(start + old.length);
}
