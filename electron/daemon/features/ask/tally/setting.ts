import type { Profile } from './profile.ts';
import type { Wording } from './question.ts';
import type { Survey } from './survey-job.ts';

/** The model asked for something that the data does not have. The message says what. */
export class NothingFits extends Error {
  /** A field that none of the records in question has. Another may do in its place. */
  readonly misfit: string | undefined;
  constructor(message: string, misfit?: string) {
    super(message);
    this.misfit = misfit;
  }
}

/** All that is known before the model chooses. */
export interface Setting {
  question: string;
  wording: Wording;
  survey: Survey;
  /** The fields by the names that the model knows. */
  columns?: Map<string, Profile>;
}
