import { termsOf } from '../../../workspace/search/terms.ts';

/** Shorter ones, such as "of" and "in", are shared by chance. */
const SHORTEST_TERM = 3;

/** Words of a count of any kind, in English since the model gives its search words so. They name no subject. */
const ANY_COUNT = new Set(
  termsOf(
    'line entry row record log logged message event item count number total sum average mean median max maximum min ' +
      'minimum highest lowest largest smallest most least more less than over under above below between not without ' +
      'time often many much different distinct unique mention contain report occur appear happen return missing ' +
      'percent how what which the are was were did does there that this with for from has have had and all per',
  ),
);

export const stems = (text: string): string => termsOf(text).join(' ');

export const telling = (text: string): string[] =>
  termsOf(text).filter((term) => term.length >= SHORTEST_TERM || /[^a-z]/.test(term));

/** The terms that say what is counted. */
export const subjectOf = (text: string): string[] => telling(text).filter((term) => !ANY_COUNT.has(term));

export const namesRecords = (word: string): boolean => /^(line|row|record|message|log)s?$|^entr(y|ies)$/i.test(word);
