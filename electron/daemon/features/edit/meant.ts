import { HomeswarmError } from '../../../contract/errors.ts';
import { clip, formatCount } from '../../../contract/text.ts';
import { termsOf } from '../../workspace/search/terms.ts';
import { holds } from '../../workspace/syntax/range.ts';
import type { Draft } from './draft.ts';
import { remainsOf } from './matches.ts';
import type { Ask } from './model.ts';
import type { Decision } from './replies/decide.ts';
import { verdictsOn } from './replies/pick.ts';

const SHOWN_CHARACTERS = 160;
const MOST_DEFINITIONS = 40;

/**
 * Keeps those sites of a removal that the instruction describes: by `must_not_remain` where that matches any, or else by the
 * model. Returns whether the choice is a guess, which nothing but the model backs.
 */
export async function keepMeant(
  decisions: Map<Draft, Decision[]>,
  { instruction, mustNotRemain }: { instruction: string; mustNotRemain?: string },
  ask: Ask,
  isAnyDefinition: boolean,
): Promise<boolean> {
  const offered = [...decisions].flatMap(([draft, own]) =>
    own.flatMap((decision) => {
      const { site } = decision;
      return site.kind === 'decided' && site.shown !== undefined ? [{ draft, decision, site }] : [];
    }),
  );
  const remains = await remainsOf(mustNotRemain, [...decisions.keys()]);
  // A definition is not meant for a word somewhere in its body.
  const banned = offered.map(({ draft, site }) =>
    remains.get(draft)?.some((hit) => holds(isAnyDefinition ? site.about! : site, hit)),
  );
  const places = offered.map(({ draft, site }) => placeOf(draft.text, (site.about ?? site).from, site.shown!));
  const isPicked = !banned.includes(true);
  if (isPicked && isAnyDefinition && offered.length > MOST_DEFINITIONS)
    throw new HomeswarmError(
      'too_large',
      `The instruction names nothing that these files define, and ${formatCount(offered.length)} definitions are too many to choose from. Name what is to go, or give match.`,
    );
  const verdicts = isPicked
    ? await verdictsOn(ask, instruction, places)
    : banned.map((isBanned) => (isBanned ? 'meant' : 'not meant'));
  const dropped = new Set<Decision>();
  offered.forEach(({ decision, site }, at) => {
    const { from, to } = site.about ?? site;
    if (verdicts[at] === 'not meant') dropped.add(decision);
    else if (verdicts[at] === 'meant') decision.site = { ...site, isPicked };
    else decision.site = { kind: 'left', from, to, why: 'the model was not sure that it is meant' };
  });
  for (const [draft, own] of decisions)
    decisions.set(
      draft,
      own.filter((decision) => !dropped.has(decision)),
    );
  const terms = places.map((place) => new Set(termsOf(place)));
  const singlesOut = (word: string): boolean =>
    word.length > 2 && terms.every((own, at) => own.has(word) === (verdicts[at] === 'meant'));
  const isChoice = verdicts.includes('meant') && (isAnyDefinition || verdicts.some((verdict) => verdict !== 'meant'));
  return isPicked && isChoice && !termsOf(instruction).some(singlesOut);
}

/** A place on one line, with the line that it stands under. */
function placeOf(text: string, at: number, shown: string): string {
  const start = text.lastIndexOf('\n', at - 1) + 1;
  const depth = text.slice(start, start + 200).search(/\S/);
  const above = text
    .slice(Math.max(0, start - 4000), start)
    .split('\n')
    .findLast((line) => /\w/.test(line) && line.search(/\S/) < depth);
  const inLine = (code: string, most: number): string => clip(code.replace(/\s+/g, ' ').trim(), most);
  return inLine(shown, SHOWN_CHARACTERS) + (above ? `  (inside: ${inLine(above, SHOWN_CHARACTERS / 2)})` : '');
}
