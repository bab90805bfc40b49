import type { Profile } from './profile.ts';
import type { Wording } from './question.ts';
import type { Survey } from './survey-job.ts';

/** The model asked for something that the data does not have. The message says what. */
export class NothingFits extends Error {}

/** All that is known before the model chooses. */
export interface Setting {
  question: string;
  wording: Wording;
  survey: Survey;
  /** The fields by the names that the model knows. */
  columns?: Map<string, Profile>;
}
